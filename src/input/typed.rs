//! Reads a [`JsonNode`] into any serde type, as leniently as Vintage Story does: keys in any
//! letter case, numbers and booleans in quotes, `null` for "not given".

use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use super::{InputError, JsonNode, Value};

impl JsonNode {
    /// Reads this value, which errors call `name`.
    pub(crate) fn read<T: DeserializeOwned>(&self, name: &str) -> Result<T, InputError> {
        T::deserialize(NodeDeserializer(self)).map_err(|error| {
            let path = format!("{name}{}", error.path);
            let cause = format!("{} {}", path.trim_start_matches('.'), error.cause);
            error.place.as_deref().unwrap_or(self).error(cause.trim_start())
        })
    }

    /// Reads the member `key`, if it is given.
    pub(crate) fn field<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, InputError> {
        self.given(key).map(|node| node.read(key)).transpose()
    }

    /// Reads a member that is one of a few words, in lower case and without stray spaces.
    pub(crate) fn keyword(&self, key: &str) -> Result<Option<String>, InputError> {
        Ok(self.field::<String>(key)?.map(|word| word.trim().to_lowercase()))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
struct ReadError {
    cause: String,
    path: String,
    /// The position of the innermost value at fault, as a node without content.
    place: Option<Box<JsonNode>>,
}

impl ReadError {
    /// Adds a key or an index to the front of the path, as the error passes outward.
    fn within(mut self, step: impl fmt::Display, node: &JsonNode) -> Self {
        self.path = format!("{step}{}", self.path);
        self.place.get_or_insert_with(|| Box::new(node.with_value(Value::Null)));
        self
    }
}

impl de::Error for ReadError {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self { cause: cause.to_string(), path: String::new(), place: None }
    }

    fn missing_field(field: &'static str) -> Self {
        Self::custom(format!("needs the key {field}"))
    }
}

#[derive(Clone, Copy)]
struct NodeDeserializer<'a>(&'a JsonNode);

impl NodeDeserializer<'_> {
    fn must_be(self, expected: impl fmt::Display) -> ReadError {
        de::Error::custom(format!("must be {expected}, not {}", self.0))
    }

    fn number(self) -> Option<f64> {
        match &self.0.value {
            Value::Number(number) => Some(*number),
            Value::String(text) => text.trim().parse().ok(),
            _ => None,
        }
        .filter(|number| number.is_finite())
    }

    fn whole_number(self, min: f64, max: f64) -> Result<f64, ReadError> {
        match self.number().filter(|number| number.fract() == 0.0) {
            Some(number) if (min..=max).contains(&number) => Ok(number),
            Some(_) => Err(self.must_be(format!("from {min} to {max}"))),
            None => Err(self.must_be("a whole number")),
        }
    }

    fn expect_object(self) -> Result<(), ReadError> {
        match self.0.value {
            Value::Object(_) => Ok(()),
            _ => Err(self.must_be("an object in { }")),
        }
    }
}

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $type:ty),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
            visitor.$visit(self.whole_number(<$type>::MIN as f64, <$type>::MAX as f64)? as $type)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for NodeDeserializer<'_> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match &self.0.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Number(value) => visitor.visit_f64(*value),
            Value::String(text) => visitor.visit_str(text),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    whole_numbers!(
        deserialize_i32 visit_i32 i32, deserialize_i64 visit_i64 i64,
        deserialize_u32 visit_u32 u32, deserialize_u64 visit_u64 u64
    );

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_f64(self.number().ok_or_else(|| self.must_be("a number"))?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let value = match &self.0.value {
            Value::Bool(value) => Some(*value),
            Value::String(text) => text.trim().to_ascii_lowercase().parse().ok(),
            _ => None,
        };
        visitor.visit_bool(value.ok_or_else(|| self.must_be("true or false"))?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match &self.0.value {
            Value::String(text) => visitor.visit_str(text),
            Value::Number(_) | Value::Bool(_) => visitor.visit_string(self.0.to_string()),
            _ => Err(self.must_be("text in quotes")),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match &self.0.value {
            Value::Array(items) => visitor.visit_seq(Items(items.iter().enumerate())),
            _ => Err(self.must_be("a list in [ ]")),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        match &self.0.value {
            Value::Array(items) if items.len() == len => self.deserialize_seq(visitor),
            _ => Err(self.must_be(format!("a list of {len}"))),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.expect_object()?;
        visitor.visit_map(Members { rest: self.0.members(), current: None })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.expect_object()?;
        let given = fields.iter().filter_map(|&field| Some((field, self.0.given(field)?)));
        visitor.visit_map(Members { rest: given, current: None })
    }

    serde::forward_to_deserialize_any! {
        i8 i16 u8 u16 f32 char str bytes byte_buf unit unit_struct newtype_struct tuple_struct
        enum identifier ignored_any
    }
}

struct Items<I>(I);

impl<'de, 'a, I: Iterator<Item = (usize, &'a JsonNode)>> de::SeqAccess<'de> for Items<I> {
    type Error = ReadError;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, ReadError> {
        let Some((index, node)) = self.0.next() else { return Ok(None) };
        let item = seed.deserialize(NodeDeserializer(node));
        item.map(Some).map_err(|error| error.within(format_args!("[{index}]"), node))
    }
}

struct Members<'a, I> {
    rest: I,
    current: Option<(&'a str, &'a JsonNode)>,
}

impl<'de, 'a, I: Iterator<Item = (&'a str, &'a JsonNode)>> de::MapAccess<'de> for Members<'a, I> {
    type Error = ReadError;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, ReadError> {
        self.current = self.rest.next();
        self.current.map(|(key, _)| seed.deserialize(StrDeserializer::new(key))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, ReadError> {
        let (key, node) = self.current.expect("serde asks for a key before its value");
        seed.deserialize(NodeDeserializer(node))
            .map_err(|error| error.within(format_args!(".{key}"), node))
    }
}

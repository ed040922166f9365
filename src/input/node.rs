//! A JSON value that knows its place in its file.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{FilePosition, InputError, Lookups};

#[derive(Clone, Debug)]
pub(crate) struct JsonNode {
    pub(crate) value: Value,
    pub(super) file: Arc<String>,
    pub(super) line: u32,
    pub(super) column: u32,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    Array(Vec<JsonNode>),
    /// In file order, which `…ByType` patterns depend on.
    Object(Box<IndexMap<String, JsonNode>>),
}

impl Value {
    /// About the memory that it takes in a node, without its items and members.
    pub(crate) fn own_bytes(&self) -> usize {
        size_of::<JsonNode>()
            + match self {
                Self::Null | Self::Bool(_) | Self::Number(_) => 0,
                Self::String(text) => 32 + text.len(),
                Self::Array(_) => 32,
                Self::Object(_) => 176,
            }
    }

    /// About the memory that a member takes besides its value.
    pub(crate) fn key_bytes(key: &str) -> usize {
        80 + key.len()
    }
}

impl JsonNode {
    /// About the memory that it takes, with its items and members.
    pub(crate) fn bytes(&self) -> usize {
        let inner: usize = match &self.value {
            Value::Array(items) => items.iter().map(Self::bytes).sum(),
            _ => self.members().map(|(key, node)| Value::key_bytes(key) + node.bytes()).sum(),
        };
        self.value.own_bytes() + inner
    }

    /// The member with this key in any letter case. Of several, the last counts.
    pub(crate) fn get(&self, key: &str) -> Option<&JsonNode> {
        self.last_of(&[key]).map(|(_, node)| node)
    }

    /// The last member with any of these keys, which are names of one value.
    pub(crate) fn last_of(&self, keys: &[&str]) -> Option<(&str, &JsonNode)> {
        keys.iter().for_each(|key| self.note_lookup(key));
        self.members().rfind(|(name, _)| keys.iter().any(|key| name.eq_ignore_ascii_case(key)))
    }

    fn note_lookup(&self, key: &str) {
        Lookups::note(
            || self.position(),
            |object| {
                if !object.was_asked(key) {
                    object.asked.push(key.to_owned());
                }
                for (name, node) in self.members() {
                    if !object.members.contains_key(name) {
                        object.members.insert(name.to_owned(), node.position());
                    }
                }
            },
        );
    }

    /// Like [`JsonNode::get`], but `null` counts as absent.
    pub(crate) fn given(&self, key: &str) -> Option<&JsonNode> {
        self.get(key).filter(|node| !node.is_null())
    }

    pub(crate) fn require(&self, key: &str) -> Result<&JsonNode, InputError> {
        self.given(key).ok_or_else(|| self.error(format!("the key {key} is missing")))
    }

    /// The members of an object; nothing for any other value.
    pub(crate) fn members(&self) -> impl DoubleEndedIterator<Item = (&str, &JsonNode)> {
        let members = match &self.value {
            Value::Object(members) => Some(members.iter()),
            _ => None,
        };
        members.into_iter().flatten().map(|(key, node)| (key.as_str(), node))
    }

    /// The items of this array, which errors call `name`.
    pub(crate) fn items(&self, name: &str) -> Result<&[JsonNode], InputError> {
        match &self.value {
            Value::Array(items) => Ok(items),
            _ => Err(self.error(format!("{name} must be a list in [ ], not {self}"))),
        }
    }

    pub(crate) fn expect_object(&self, name: &str) -> Result<&JsonNode, InputError> {
        match self.value {
            Value::Object(_) => Ok(self),
            _ => Err(self.error(format!("{name} must be an object in {{ }}, not {self}"))),
        }
    }

    /// A node with another value, and with this one's file and position.
    pub(crate) fn with_value(&self, value: Value) -> Self {
        Self { value, file: self.file.clone(), ..*self }
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn file(&self) -> &str {
        &self.file
    }

    pub(crate) fn line(&self) -> u32 {
        self.line
    }

    pub(crate) fn position(&self) -> FilePosition {
        FilePosition { file: self.file.clone(), line: self.line, column: self.column }
    }

    #[cfg(feature = "server")]
    pub(crate) fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Bool(value) => (*value).into(),
            Value::Number(value) if value.fract() == 0.0 && value.abs() < 1e15 => {
                (*value as i64).into()
            }
            Value::Number(value) => (*value).into(),
            Value::String(text) => text.as_str().into(),
            Value::Array(items) => items.iter().map(Self::to_json).collect(),
            Value::Object(members) => {
                Lookups::note(|| self.position(), |object| object.is_passed_on = true);
                members.iter().map(|(key, node)| (key.clone(), node.to_json())).collect()
            }
        }
    }

    /// An error that points at this value.
    pub(crate) fn error(&self, cause: impl fmt::Display) -> InputError {
        self.position().error(cause)
    }
}

/// A short description for error messages.
impl fmt::Display for JsonNode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Value::Null => f.write_str("null"),
            Value::Bool(value) => write!(f, "{value}"),
            Value::Number(value) if value.abs() >= 1e16 => write!(f, "{value:e}"),
            Value::Number(value) => write!(f, "{value}"),
            Value::String(text) => write!(f, "{:?}", text.chars().take(60).collect::<String>()),
            Value::Array(items) => write!(f, "a list of {}", items.len()),
            Value::Object(_) => f.write_str("an object"),
        }
    }
}

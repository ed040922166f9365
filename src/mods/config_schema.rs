//! The part of JSON Schema that a script's config is checked against.
//!
//! Values are read as leniently as the server's own settings: keys and words in any letter case,
//! numbers and booleans in quotes. The script gets them as the schema spells and types them.

use serde::Deserialize;
use serde_json::Value as Json;

use super::hints::likely_name;
use crate::input::{InputError, JsonNode, Value};

const TYPES: [&str; 6] = ["boolean", "integer", "number", "string", "array", "object"];
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "type", "enum", "minimum", "maximum", "minItems", "maxItems", "items", "properties",
    "required", "additionalProperties",
    // These only inform an editor.
    "$schema", "$id", "$comment", "title", "description", "default", "examples",
];
/// Of a schema's keys, of its choices, and of the errors and the warnings in one config.
const MAX_LISTED: usize = 256;

pub(super) struct Schema {
    kind: Option<&'static str>,
    choices: Option<Vec<Json>>,
    bounds: SchemaBounds,
    items: Option<Box<Self>>,
    properties: Vec<(String, Self)>,
    required: Vec<String>,
    other_keys: OtherKeys,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SchemaBounds {
    minimum: Option<f64>,
    maximum: Option<f64>,
    min_items: Option<f64>,
    max_items: Option<f64>,
}

/// What becomes of a key that `properties` does not list.
enum OtherKeys {
    Allowed,
    Warned,
    Refused,
    Checked(Box<Schema>),
}

#[derive(Default)]
pub(super) struct SchemaProblems {
    pub(super) errors: Vec<InputError>,
    pub(super) warnings: Vec<InputError>,
}

impl Schema {
    pub(super) fn read(
        node: &JsonNode,
        warnings: &mut Vec<InputError>,
    ) -> Result<Self, InputError> {
        for (keyword, value) in node.expect_object("a schema")?.members() {
            if !KEYWORDS.iter().any(|known| known.eq_ignore_ascii_case(keyword)) {
                warnings.push(value.error(format!("{keyword:.60} is not checked by the server")));
            }
        }
        let known_type = |word: String| {
            let cause = format!("type must be one of {}, not {word:.60}", TYPES.join(", "));
            let place = node.get("type").unwrap_or(node);
            TYPES.into_iter().find(|known| *known == word).ok_or_else(|| place.error(cause))
        };
        let mut inner = |node: &JsonNode| Self::read(node, warnings);
        let listed =
            node.given("properties").map(|it| it.expect_object("properties")).transpose()?;
        let properties = listed.into_iter().flat_map(JsonNode::members);
        let properties = properties.map(|(name, node)| Ok((name.to_owned(), inner(node)?)));
        let properties = properties.collect::<Result<Vec<_>, InputError>>()?;
        let other_keys = match node.given("additionalProperties") {
            None if listed.is_some() => OtherKeys::Warned,
            None | Some(JsonNode { value: Value::Bool(true), .. }) => OtherKeys::Allowed,
            Some(JsonNode { value: Value::Bool(false), .. }) => OtherKeys::Refused,
            Some(schema) => OtherKeys::Checked(Box::new(inner(schema)?)),
        };
        let choices = node.given("enum").map(|list| list.items("enum")).transpose()?;
        let required: Vec<String> = node.field("required")?.unwrap_or_default();
        if properties.len().max(required.len()).max(choices.map_or(0, <[_]>::len)) > MAX_LISTED {
            let cause = format!("it lists more keys or choices than the limit of {MAX_LISTED}");
            return Err(node.error(cause));
        }
        Ok(Self {
            kind: node.keyword("type")?.map(known_type).transpose()?,
            choices: choices.map(|list| list.iter().map(JsonNode::to_json).collect()),
            bounds: node.read("")?,
            items: node.given("items").map(inner).transpose()?.map(Box::new),
            properties,
            required,
            other_keys,
        })
    }

    /// The value for the script, which is of use only if no error was found. `path` names it.
    pub(super) fn check(&self, node: &JsonNode, path: &str, problems: &mut SchemaProblems) -> Json {
        if problems.errors.len() >= MAX_LISTED {
            return Json::Null;
        }
        self.checked(node, path, problems).unwrap_or_else(|error| {
            problems.errors.push(error);
            Json::Null
        })
    }

    fn checked(
        &self,
        node: &JsonNode,
        path: &str,
        problems: &mut SchemaProblems,
    ) -> Result<Json, InputError> {
        let name = if path.is_empty() { "the config" } else { path };
        let number = |number: f64| node.with_value(Value::Number(number)).to_json();
        let value = match (self.kind, &node.value) {
            (Some("boolean"), _) => node.read::<bool>(name)?.into(),
            (Some("integer"), _) => node.read::<i64>(name)?.into(),
            (Some("number"), _) => number(node.read(name)?),
            (Some("string"), _) => node.read::<String>(name)?.into(),
            (Some("array"), _) | (None, Value::Array(_)) => self.list(node, name, problems)?,
            (Some("object"), _) | (None, Value::Object(_)) => {
                self.object(node.expect_object(name)?, path, problems)
            }
            _ => node.to_json(),
        };
        let SchemaBounds { minimum, maximum, .. } = self.bounds;
        if let Some(range) = value.as_f64().and_then(|it| missed_range(it, minimum, maximum)) {
            return Err(node.error(format!("{name} must be {range}, not {node}")));
        }
        let Some(choices) = &self.choices else { return Ok(value) };
        let is_same_word = |choice: &&Json| {
            let words = choice.as_str().zip(value.as_str());
            words.is_some_and(|(choice, typed)| choice.eq_ignore_ascii_case(typed.trim()))
        };
        let exact = choices.iter().find(|choice| **choice == value);
        exact.or_else(|| choices.iter().find(is_same_word)).cloned().ok_or_else(|| {
            let listed = choices.iter().map(Json::to_string).collect::<Vec<_>>().join(", ");
            node.error(format!("{name} must be one of {listed:.300}, not {node}"))
        })
    }

    fn list(
        &self,
        node: &JsonNode,
        name: &str,
        problems: &mut SchemaProblems,
    ) -> Result<Json, InputError> {
        let (items, SchemaBounds { min_items, max_items, .. }) = (node.items(name)?, &self.bounds);
        if let Some(range) = missed_range(items.len() as f64, *min_items, *max_items) {
            return Err(node.error(format!("{name} must have {range} items, not {}", items.len())));
        }
        let Some(schema) = &self.items else { return Ok(node.to_json()) };
        let check = |(index, item)| schema.check(item, &format!("{name}[{index}]"), problems);
        Ok(items.iter().enumerate().map(check).collect())
    }

    fn object(&self, node: &JsonNode, path: &str, problems: &mut SchemaProblems) -> Json {
        let path_of = |key: &str| format!("{path}.{key:.60}").trim_start_matches('.').to_owned();
        let missing = self.required.iter().filter(|key| node.given(key).is_none());
        problems
            .errors
            .extend(missing.map(|key| node.error(format!("{} is missing", path_of(key)))));

        let mut members = serde_json::Map::new();
        for (key, value) in node.members().filter(|(key, it)| *key != "$schema" && !it.is_null()) {
            let listed = self.properties.iter().find(|(own, _)| own.eq_ignore_ascii_case(key));
            let unknown = |list: &mut Vec<InputError>| {
                if list.len() < MAX_LISTED {
                    let cause = format!("{} is not a setting{}", path_of(key), self.hint(key));
                    list.push(value.error(cause));
                }
            };
            let (key, checked) = match (listed, &self.other_keys) {
                (Some((own, schema)), _) => {
                    (own.as_str(), schema.check(value, &path_of(own), problems))
                }
                (None, OtherKeys::Checked(schema)) => {
                    (key, schema.check(value, &path_of(key), problems))
                }
                (None, OtherKeys::Allowed) => (key, value.to_json()),
                (None, OtherKeys::Warned) => {
                    unknown(&mut problems.warnings);
                    (key, value.to_json())
                }
                (None, OtherKeys::Refused) => {
                    unknown(&mut problems.errors);
                    continue;
                }
            };
            members.insert(key.to_owned(), checked);
        }
        members.into()
    }

    /// Names the listed key that a mistyped one was likely meant to be.
    fn hint(&self, key: &str) -> String {
        let likely = likely_name(key, self.properties.iter().map(|(own, _)| own.as_str()));
        likely.map(|own| format!("; did you mean {own}?")).unwrap_or_default()
    }
}

/// The range in words, if a number lies outside it.
fn missed_range(number: f64, min: Option<f64>, max: Option<f64>) -> Option<String> {
    match (min, max) {
        (Some(min), Some(max)) if number < min || number > max => {
            Some(format!("from {min} to {max}"))
        }
        (Some(min), _) if number < min => Some(format!("at least {min}")),
        (_, Some(max)) if number > max => Some(format!("at most {max}")),
        _ => None,
    }
}

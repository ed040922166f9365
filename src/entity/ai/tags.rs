//! Entity tags, and the conditions on them by which a task chooses its targets.

use crate::input::{InputError, JsonNode, Value};

/// For one entity, and for all parts of one condition.
const MAX_TAGS: usize = 256;

pub(super) enum TagCondition {
    Has(String),
    All(Vec<TagCondition>),
    Any(Vec<TagCondition>),
    Not(Box<TagCondition>),
}

/// The array `tags` of an entity's file.
pub(crate) fn read_tags(entity: &JsonNode) -> Result<Vec<String>, InputError> {
    let tags: Vec<String> = entity.field("tags")?.unwrap_or_default();
    if tags.len() > MAX_TAGS {
        return Err(too_many(entity.require("tags")?));
    }
    Ok(tags)
}

fn too_many(node: &JsonNode) -> InputError {
    node.error(format!("there are more tags than the limit of {MAX_TAGS}"))
}

impl TagCondition {
    /// A list of tags means all of them, and a list of lists any of those. An object has `allOf`
    /// or `anyOf`, and `noneOf`. `None` if the condition names no tag.
    pub(super) fn read(node: &JsonNode) -> Result<Option<Self>, InputError> {
        let mut parts_left = MAX_TAGS;
        Self::read_part(node, &mut parts_left)
    }

    fn read_part(node: &JsonNode, parts_left: &mut usize) -> Result<Option<Self>, InputError> {
        *parts_left = parts_left.checked_sub(1).ok_or_else(|| too_many(node))?;
        let mut list = |list: Option<&JsonNode>, join: fn(Vec<Self>) -> Self| {
            let mut parts = Vec::new();
            for item in list.map_or(Ok(&[][..]), |list| list.items("a list of tags"))? {
                parts.extend(Self::read_part(item, parts_left)?);
            }
            Ok::<_, InputError>((!parts.is_empty()).then(|| join(parts)))
        };
        match &node.value {
            Value::Array(items) if items.iter().all(|item| item.as_str().is_some()) => {
                list(Some(node), Self::All)
            }
            Value::Array(_) => list(Some(node), Self::Any),
            Value::Object(_) => {
                let all = list(node.given("allOf"), Self::All)?;
                let any = list(node.given("anyOf"), Self::Any)?;
                let none =
                    list(node.given("noneOf"), |parts| Self::Not(Box::new(Self::Any(parts))))?;
                let parts: Vec<_> = [all, any, none].into_iter().flatten().collect();
                Ok((!parts.is_empty()).then_some(Self::All(parts)))
            }
            _ => Ok(Some(Self::Has(node.read("a tag")?))),
        }
    }

    pub(super) fn holds_for(&self, tags: &[String]) -> bool {
        match self {
            Self::Has(wanted) => tags.iter().any(|tag| tag.eq_ignore_ascii_case(wanted)),
            Self::All(parts) => parts.iter().all(|part| part.holds_for(tags)),
            Self::Any(parts) => parts.iter().any(|part| part.holds_for(tags)),
            Self::Not(part) => !part.holds_for(tags),
        }
    }
}

//! Makes one variant's own JSON from its type's: picks `…ByType` values, fills `{placeholders}`.

use indexmap::IndexMap;

use super::variants::Variant;
use crate::input::{InputError, JsonNode, Value};
use crate::mods::assets::merge::merge;
use crate::mods::codes::MAX_CODE_BYTES;
use crate::mods::pattern;

const SUFFIX: &str = "bytype";

/// The members of `root` named in `keys` (all, if it is empty), as they are for one variant.
pub(crate) fn resolved(
    root: &JsonNode,
    keys: &[&str],
    variant: &Variant,
) -> Result<JsonNode, InputError> {
    let wanted = root.members().filter(|(key, _)| is_among(keys, key));
    Ok(root.with_value(resolve_members(wanted, variant)?))
}

fn is_among(keys: &[&str], key: &str) -> bool {
    let key = plain_key(key).unwrap_or(key);
    keys.is_empty() || keys.iter().any(|wanted| wanted.eq_ignore_ascii_case(key))
}

/// An upper bound on the work of [`resolved`] for one variant, in bytes copied or compared. It lets
/// the loader refuse a file that would take too long.
pub(crate) fn effort(root: &JsonNode, keys: &[&str]) -> usize {
    let of = |(key, node)| if is_among(keys, key) { member_effort(key, node) } else { key.len() };
    root.members().map(of).sum()
}

fn member_effort(key: &str, node: &JsonNode) -> usize {
    if plain_key(key).is_none() {
        return Value::key_bytes(key) + value_effort(node);
    }
    let tries: usize = node.members().map(|(pattern, _)| pattern::effort(pattern)).sum();
    let chosen = node.members().map(|(_, choice)| value_effort(choice)).max();
    Value::key_bytes(key) + tries + chosen.unwrap_or(0)
}

fn value_effort(node: &JsonNode) -> usize {
    let inner = match &node.value {
        Value::String(text) => text.matches('{').count() * MAX_CODE_BYTES,
        Value::Array(items) => items.iter().map(value_effort).sum(),
        _ => node.members().map(|(key, member)| member_effort(key, member)).sum(),
    };
    node.value.own_bytes() + inner
}

/// The key that a `…ByType` key gives the value of.
pub(crate) fn plain_key(key: &str) -> Option<&str> {
    let (plain, suffix) = key.split_at_checked(key.len().checked_sub(SUFFIX.len())?)?;
    suffix.eq_ignore_ascii_case(SUFFIX).then_some(plain)
}

fn resolve(node: &JsonNode, variant: &Variant) -> Result<JsonNode, InputError> {
    Ok(node.with_value(match &node.value {
        Value::String(text) => Value::String(fill_placeholders(text, variant)),
        Value::Array(items) => {
            Value::Array(items.iter().map(|item| resolve(item, variant)).collect::<Result<_, _>>()?)
        }
        Value::Object(_) => resolve_members(node.members(), variant)?,
        plain => plain.clone(),
    }))
}

fn resolve_members<'a>(
    members: impl Iterator<Item = (&'a str, &'a JsonNode)>,
    variant: &Variant,
) -> Result<Value, InputError> {
    let (mut resolved, mut choices) = (IndexMap::new(), Vec::new());
    for (key, node) in members {
        match plain_key(key) {
            Some(plain) => choices.push((plain, node.expect_object(key)?)),
            None => _ = resolved.insert(key.to_owned(), resolve(node, variant)?),
        }
    }
    for (key, choice) in choices {
        if let Some((_, chosen)) =
            choice.members().find(|(pattern, _)| pattern::matches(pattern, &variant.path))
        {
            let chosen = resolve(chosen, variant)?;
            resolved
                .entry(key.to_owned())
                .and_modify(|plain| merge(plain, &chosen))
                .or_insert(chosen);
        }
    }
    Ok(Value::Object(Box::new(resolved)))
}

fn fill_placeholders(text: &str, variant: &Variant) -> String {
    let mut parts = text.split('{');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let state = part.split_once('}').and_then(|(names, rest)| {
            let (_, state) = variant
                .states
                .iter()
                .find(|(group, _)| names.split('|').any(|name| name == group))?;
            Some((state.as_str(), rest))
        });
        let (head, rest) = state.unwrap_or(("{", part));
        filled.extend([head, rest]);
    }
    filled
}

//! Makes one variant's own JSON from its type's: picks `…ByType` values, fills `{placeholders}`.

use indexmap::IndexMap;

use super::pattern;
use super::variants::Variant;
use crate::json::{InputError, Node, Value};

const SUFFIX: &str = "bytype";

/// The members of `root` named in `keys` (all, if it is empty), as they are for one variant.
pub(super) fn resolved(root: &Node, keys: &[&str], variant: &Variant) -> Result<Node, InputError> {
    let wanted = |key: &str| {
        let key = plain_key(key).unwrap_or(key);
        keys.is_empty() || keys.iter().any(|wanted| wanted.eq_ignore_ascii_case(key))
    };
    Ok(root.with_value(resolve_members(root.members().filter(|(key, _)| wanted(key)), variant)?))
}

fn plain_key(key: &str) -> Option<&str> {
    let (plain, suffix) = key.split_at_checked(key.len().checked_sub(SUFFIX.len())?)?;
    suffix.eq_ignore_ascii_case(SUFFIX).then_some(plain)
}

fn resolve(node: &Node, variant: &Variant) -> Result<Node, InputError> {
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
    members: impl Iterator<Item = (&'a str, &'a Node)>,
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

/// Merges objects key by key, joining the arrays within them. Anything else is replaced.
pub(super) fn merge(base: &mut Node, over: &Node) {
    let (Value::Object(members), Value::Object(additions)) = (&mut base.value, &over.value) else {
        return base.clone_from(over);
    };
    for (key, addition) in additions.iter() {
        match (members.get_mut(key), &addition.value) {
            (Some(_), Value::Null) => {}
            (Some(Node { value: Value::Array(items), .. }), Value::Array(more)) => {
                items.extend_from_slice(more)
            }
            (Some(member), _) => merge(member, addition),
            (None, _) => _ = members.insert(key.clone(), addition.clone()),
        }
    }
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

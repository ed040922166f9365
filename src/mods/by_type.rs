//! Makes one variant's own JSON from its type's: picks `…ByType` values, fills `{placeholders}`.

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
    let members = root
        .members()
        .filter(|(key, _)| wanted(key))
        .map(|(key, node)| (key.to_owned(), node.clone()));
    let mut node = root.with_value(Value::Object(Box::new(members.collect())));
    resolve(&mut node, variant)?;
    Ok(node)
}

fn plain_key(key: &str) -> Option<&str> {
    let (plain, suffix) = key.split_at_checked(key.len().checked_sub(SUFFIX.len())?)?;
    suffix.eq_ignore_ascii_case(SUFFIX).then_some(plain)
}

fn resolve(node: &mut Node, variant: &Variant) -> Result<(), InputError> {
    match &mut node.value {
        Value::String(text) if text.contains('{') => *text = fill_placeholders(text, variant),
        Value::Array(items) => items.iter_mut().try_for_each(|item| resolve(item, variant))?,
        Value::Object(members) => {
            let choices: Vec<_> =
                members.extract_if(.., |key, _| plain_key(key).is_some()).collect();
            for (key, choice) in choices {
                let mut options = choice.expect_object(&key)?.members();
                let Some((_, chosen)) =
                    options.find(|(pattern, _)| pattern::matches(pattern, &variant.path))
                else {
                    continue;
                };
                let plain = members.entry(plain_key(&key).unwrap_or(&key).to_owned());
                plain.and_modify(|plain| merge(plain, chosen)).or_insert_with(|| chosen.clone());
            }
            members.values_mut().try_for_each(|member| resolve(member, variant))?;
        }
        _ => {}
    }
    Ok(())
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

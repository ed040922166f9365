//! The two ways in which the game lays one piece of JSON over another.

use std::collections::HashMap;

use crate::input::{JsonNode, Value};

/// Merges objects key by key, joining the arrays within them. Anything else is replaced.
pub(crate) fn merge(base: &mut JsonNode, over: &JsonNode) {
    let (Value::Object(members), Value::Object(additions)) = (&mut base.value, &over.value) else {
        return base.clone_from(over);
    };
    for (key, addition) in additions.iter() {
        match (members.get_mut(key), &addition.value) {
            (Some(_), Value::Null) => {}
            (Some(JsonNode { value: Value::Array(items), .. }), Value::Array(more)) => {
                items.extend_from_slice(more)
            }
            (Some(member), _) => merge(member, addition),
            (None, _) => _ = members.insert(key.clone(), addition.clone()),
        }
    }
}

/// Objects merge key by key in any letter case. Arrays are replaced, and `null` changes nothing.
pub(crate) fn inherit(parent: JsonNode, child: JsonNode) -> JsonNode {
    let place = child.with_value(Value::Null);
    match (parent.value, child.value) {
        (Value::Object(mut members), Value::Object(own)) => {
            let keys = members.keys().enumerate().rev();
            let mut places: HashMap<_, _> =
                keys.map(|(index, key)| (key.to_ascii_lowercase(), index)).collect();
            for (key, value) in *own {
                let index = *places.entry(key.to_ascii_lowercase()).or_insert(members.len());
                match members.get_index_mut(index) {
                    Some(_) if value.is_null() => {}
                    Some((_, member)) => {
                        *member = inherit(std::mem::replace(member, place.clone()), value);
                    }
                    None => _ = members.insert(key, value),
                }
            }
            place.with_value(Value::Object(members))
        }
        (_, own) => place.with_value(own),
    }
}

//! The operations of a JSON patch, at a JSON pointer. Keys are case-sensitive here.

use percent_encoding::percent_decode_str;

use super::merge::merge;
use crate::input::{JsonNode, Value};

/// Keeps patches that copy a value into itself, over and over, from exhausting the stack.
const MAX_PATCHED_DEPTH: usize = 256;

/// The keys and indices of a pointer. As in the game, text before the first slash is dropped.
fn steps(pointer: &str) -> Vec<String> {
    pointer
        .split('/')
        .skip(1)
        .map(|step| {
            percent_decode_str(step).decode_utf8_lossy().replace("~1", "/").replace("~0", "~")
        })
        .collect()
}

fn find<'a>(root: &'a mut JsonNode, steps: &[String]) -> Result<&'a mut JsonNode, String> {
    steps.iter().enumerate().try_fold(root, |node, (depth, step)| {
        let child = match &mut node.value {
            Value::Object(members) => members.get_mut(step),
            Value::Array(items) => step.parse().ok().and_then(|index: usize| items.get_mut(index)),
            _ => None,
        };
        child.ok_or_else(|| format!("/{} does not exist", steps[..=depth].join("/")))
    })
}

/// The value that holds the pointer's target, and the last step.
fn parent<'a>(root: &'a mut JsonNode, pointer: &str) -> Result<(&'a mut JsonNode, String), String> {
    let mut steps = steps(pointer);
    let last = steps.pop().ok_or("the path names nothing inside the file")?;
    Ok((find(root, &steps)?, last))
}

fn is_position(step: &str) -> bool {
    step == "-" || step.parse::<i64>().is_ok()
}

fn insert(parent: &mut JsonNode, step: &str, values: Vec<JsonNode>) -> Result<(), String> {
    let Value::Array(items) = &mut parent.value else {
        return Err(format!("{step} is a place in a list, but there is {parent}"));
    };
    let index = if step == "-" {
        Some(items.len())
    } else {
        step.parse().ok().filter(|index| *index <= items.len())
    };
    let index = index.ok_or_else(|| format!("{step} is beyond the list of {}", items.len()))?;
    items.splice(index..index, values);
    Ok(())
}

pub(crate) fn add(root: &mut JsonNode, pointer: &str, value: JsonNode) -> Result<(), String> {
    let (parent, step) = parent(root, pointer)?;
    match &mut parent.value {
        _ if is_position(&step) => return insert(parent, &step, vec![value]),
        Value::Object(members) => members.insert(step, value),
        _ => return Err(format!("the key {step} cannot be set in {parent}")),
    };
    Ok(())
}

pub(crate) fn add_merge(root: &mut JsonNode, pointer: &str, value: JsonNode) -> Result<(), String> {
    let steps = steps(pointer);
    let existing =
        find(root, &steps).ok().filter(|_| !steps.last().is_some_and(|last| is_position(last)));
    match (existing, &value.value) {
        (Some(JsonNode { value: Value::Array(items), .. }), Value::Array(more)) => {
            items.extend_from_slice(more)
        }
        (Some(JsonNode { value: Value::Array(_), .. }), _) => {
            return Err(format!("{pointer} is a list, so the value must be one too"));
        }
        (Some(object @ JsonNode { value: Value::Object(_), .. }), Value::Object(_)) => {
            merge(object, &value)
        }
        (Some(JsonNode { value: Value::Object(_), .. }), _) => {}
        _ => return add(root, pointer, value),
    }
    Ok(())
}

pub(crate) fn add_each(root: &mut JsonNode, pointer: &str, value: JsonNode) -> Result<(), String> {
    match (parent(root, pointer)?, value.value) {
        ((parent, step), Value::Array(values)) if is_position(&step) => {
            insert(parent, &step, values)
        }
        _ => Err("addeach needs a list, and a path that ends in an index or -".into()),
    }
}

pub(crate) fn replace(root: &mut JsonNode, pointer: &str, value: JsonNode) -> Result<(), String> {
    find(root, &steps(pointer)).map(|target| *target = value)
}

pub(crate) fn remove(root: &mut JsonNode, pointer: &str) -> Result<(), String> {
    find(root, &steps(pointer))?;
    let (parent, step) = parent(root, pointer)?;
    match (&mut parent.value, step.parse()) {
        (Value::Array(items), Ok(index)) => _ = items.remove(index),
        (Value::Object(members), _) => _ = members.shift_remove(&step),
        _ => {}
    }
    Ok(())
}

pub(crate) fn get<'a>(root: &'a mut JsonNode, pointer: &str) -> Result<&'a JsonNode, String> {
    find(root, &steps(pointer)).map(|node| &*node)
}

pub(crate) fn check_depth(pointer: &str, value: &JsonNode) -> Result<(), String> {
    let fits = steps(pointer).len() + depth(value) <= MAX_PATCHED_DEPTH;
    fits.then_some(()).ok_or_else(|| {
        format!("the result would nest deeper than the limit of {MAX_PATCHED_DEPTH}")
    })
}

fn depth(node: &JsonNode) -> usize {
    let items = if let Value::Array(items) = &node.value { &items[..] } else { &[] };
    let children = items.iter().chain(node.members().map(|(_, member)| member));
    1 + children.map(depth).max().unwrap_or(0)
}

//! The operations of a JSON patch, at a JSON pointer. Keys are case-sensitive here.

use super::by_type::merge;
use crate::json::{Node, Value};

/// Keeps patches that copy a value into itself, over and over, from exhausting the stack.
const MAX_PATCHED_DEPTH: usize = 256;

/// Text before the first slash is dropped.
fn steps(pointer: &str) -> Vec<String> {
    pointer
        .split('/')
        .skip(1)
        .map(|step| percent_decoded(step).replace("~1", "/").replace("~0", "~"))
        .collect()
}

fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        let escape = part
            .split_at_checked(2)
            .and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest)));
        let (byte, rest) = escape.unwrap_or((b'%', part));
        bytes.push(byte);
        bytes.extend(rest.bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn find<'a>(root: &'a mut Node, steps: &[String]) -> Result<&'a mut Node, String> {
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
fn parent<'a>(root: &'a mut Node, pointer: &str) -> Result<(&'a mut Node, String), String> {
    let mut steps = steps(pointer);
    let last = steps.pop().ok_or("the path names nothing inside the file")?;
    Ok((find(root, &steps)?, last))
}

fn is_position(step: &str) -> bool {
    step == "-" || step.parse::<i64>().is_ok()
}

fn insert(parent: &mut Node, step: &str, values: Vec<Node>) -> Result<(), String> {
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

pub(super) fn add(root: &mut Node, pointer: &str, value: Node) -> Result<(), String> {
    let (parent, step) = parent(root, pointer)?;
    match &mut parent.value {
        _ if is_position(&step) => return insert(parent, &step, vec![value]),
        Value::Object(members) => members.insert(step, value),
        _ => return Err(format!("the key {step} cannot be set in {parent}")),
    };
    Ok(())
}

pub(super) fn add_merge(root: &mut Node, pointer: &str, value: Node) -> Result<(), String> {
    let steps = steps(pointer);
    let existing =
        find(root, &steps).ok().filter(|_| !steps.last().is_some_and(|last| is_position(last)));
    match (existing, &value.value) {
        (Some(Node { value: Value::Array(items), .. }), Value::Array(more)) => {
            items.extend_from_slice(more)
        }
        (Some(Node { value: Value::Array(_), .. }), _) => {
            return Err(format!("{pointer} is a list, so the value must be one too"));
        }
        (Some(object @ Node { value: Value::Object(_), .. }), Value::Object(_)) => {
            merge(object, &value)
        }
        (Some(Node { value: Value::Object(_), .. }), _) => {}
        _ => return add(root, pointer, value),
    }
    Ok(())
}

pub(super) fn add_each(root: &mut Node, pointer: &str, value: Node) -> Result<(), String> {
    match (parent(root, pointer)?, value.value) {
        ((parent, step), Value::Array(values)) if is_position(&step) => {
            insert(parent, &step, values)
        }
        _ => Err("addeach needs a list, and a path that ends in an index or -".into()),
    }
}

pub(super) fn replace(root: &mut Node, pointer: &str, value: Node) -> Result<(), String> {
    find(root, &steps(pointer)).map(|target| *target = value)
}

pub(super) fn remove(root: &mut Node, pointer: &str) -> Result<(), String> {
    find(root, &steps(pointer))?;
    let (parent, step) = parent(root, pointer)?;
    match (&mut parent.value, step.parse()) {
        (Value::Array(items), Ok(index)) => _ = items.remove(index),
        (Value::Object(members), _) => _ = members.shift_remove(&step),
        _ => {}
    }
    Ok(())
}

pub(super) fn get<'a>(root: &'a mut Node, pointer: &str) -> Result<&'a Node, String> {
    find(root, &steps(pointer)).map(|node| &*node)
}

pub(super) fn check_depth(pointer: &str, value: &Node) -> Result<(), String> {
    let fits = steps(pointer).len() + depth(value) <= MAX_PATCHED_DEPTH;
    fits.then_some(()).ok_or_else(|| {
        format!("the result would nest deeper than the limit of {MAX_PATCHED_DEPTH}")
    })
}

fn depth(node: &Node) -> usize {
    let items = if let Value::Array(items) = &node.value { &items[..] } else { &[] };
    let children = items.iter().chain(node.members().map(|(_, member)| member));
    1 + children.map(depth).max().unwrap_or(0)
}

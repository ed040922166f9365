//! Reads a file of requests: JSON Lines, or a Moving AI scenario file.

use std::collections::HashSet;
use std::path::Path;

use super::tell;
use crate::json::{self, InputError, Value};
use crate::mods::{Content, Query};
use crate::world::{Cell, read_scenarios};

/// `template` has the values for what a request leaves out, and `max` is the world's last cell.
pub(super) fn read(
    path: &Path,
    template: &Query,
    content: &Content,
    max: Cell,
) -> Result<Vec<Query>, InputError> {
    let (text, file) = (json::read_text(path)?, path.display().to_string());
    if let Some(scenarios) = read_scenarios(&text, &file) {
        let scenarios = scenarios?;
        if let Some([width, height]) =
            scenarios.iter().map(|one| one.map_size).find(|size| *size != [max.x + 1, max.z + 1])
        {
            tell(
                "warning",
                &format!(
                    "{file} is for a map of {width} by {height}, and this world is of another size"
                ),
            );
        }
        return Ok(scenarios
            .iter()
            .map(|one| template.clone().between(one.from, one.to))
            .collect());
    }
    let nodes = json::parse_sequence(&text, &file)?;
    let requests = nodes.iter().flat_map(|node| match &node.value {
        Value::Array(items) => items,
        _ => std::slice::from_ref(node),
    });
    let mut told = HashSet::new();
    let mut ignored = |key: &str, warning: InputError| {
        if told.insert(key.to_owned()) {
            tell("warning", &warning);
        }
    };
    requests.map(|node| template.read(node, content, &mut ignored)).collect()
}

//! Reads a file of requests: JSON Lines, or a Moving AI scenario file.

use std::collections::HashSet;
use std::path::Path;

use super::tell;
use crate::json::{self, InputError};
use crate::mods::{Content, Query};
use crate::world::{Cell, read_scenarios};

const MAX_REQUESTS: usize = 2_000_000;
const MAX_KEYS_WARNED_OF: usize = 20;

/// `template` has the values for what a request leaves out, and `max` is the world's last cell.
pub(super) fn read(
    path: &Path,
    template: &Query,
    content: &Content,
    max: Cell,
) -> Result<Vec<Query>, InputError> {
    let (text, file) = (json::read_text(path)?, path.display().to_string());
    let too_many = format!("holds more requests than the limit of {MAX_REQUESTS}");
    if let Some(scenarios) = read_scenarios(&text, &file) {
        let scenarios = scenarios?;
        if scenarios.len() > MAX_REQUESTS {
            return Err(InputError::new(file, too_many));
        }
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
    let (mut told, mut count) = (HashSet::new(), 0);
    let mut ignored = |key: &str, warning: InputError| {
        if told.len() < MAX_KEYS_WARNED_OF && told.insert(key.to_owned()) {
            tell("warning", &warning);
        }
    };
    let (queries, repeats) = json::parse_sequence(&text, &file, |node| {
        count += 1;
        match count {
            ..=MAX_REQUESTS => template.read(&node, content, &mut ignored),
            _ => Err(node.error(&too_many)),
        }
    })?;
    repeats.iter().for_each(|repeat| tell("warning", repeat));
    if queries.is_empty() {
        tell("warning", &InputError::new(file, "holds no request"));
    }
    Ok(queries)
}

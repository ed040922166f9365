//! Reads a file of requests: JSON Lines, or a Moving AI scenario file.

use std::collections::HashSet;
use std::path::Path;

use super::expectations::Expectation;
use super::tell;
use crate::formats::read_scenarios;
use crate::input::{self, InputError};
use crate::mods::Content;
use crate::nav::Body;
use crate::query::{BodyOptions, Query};
use crate::world::Cell;

const MAX_REQUESTS: usize = 2_000_000;
const MAX_KEYS_WARNED_OF: usize = 20;
/// The width and the height of the flier in a `.3dscen`.
const FLIER_SIZE: f64 = 0.6;

/// `template` has the values for what a request leaves out, `flags` are those that made its body,
/// and `max` is the world's last cell. `expectations`, if given, gets each request's.
pub(super) fn read(
    path: &Path,
    template: &Query,
    flags: &BodyOptions,
    content: &Content,
    max: Cell,
    mut expectations: Option<&mut Vec<Expectation>>,
) -> Result<Vec<Query>, InputError> {
    let text = input::read_text(path)?;
    let file = path.display().to_string();
    let too_many = format!("holds more requests than the limit of {MAX_REQUESTS}");
    if let Some(scenarios) = read_scenarios(&text, &file) {
        let scenarios = scenarios?;
        if scenarios.len() > MAX_REQUESTS {
            return Err(InputError::new(file, too_many));
        }
        let mut sizes = scenarios.iter().filter_map(|one| one.map_size);
        if let Some([width, height]) = sizes.find(|size| *size != [max.x + 1, max.z + 1]) {
            let warning = format!(
                "{file} is for a map of {width} by {height}, and this world is of another size"
            );
            tell("warning", &warning);
        }
        if let Some(expectations) = expectations {
            let expected = scenarios.iter().map(|one| Expectation::of_scenario(one, &file));
            *expectations = expected.collect::<Result<_, _>>()?;
        }
        let mut template = template.clone();
        if scenarios.iter().any(|one| one.map_size.is_none()) {
            let flier = Body::new(FLIER_SIZE, FLIER_SIZE).and_then(|body| body.with_flight(true));
            template.request.body = flier.expect("a land creature of this size can fly");
            template =
                template.with_body(flags, content).map_err(|it| InputError::new(file, it))?;
        }
        let queries = scenarios.iter().map(|one| template.clone().between(one.from, one.to));
        return Ok(queries.collect());
    }
    let (mut told, mut count) = (HashSet::new(), 0);
    let mut ignored = |key: &str, warning: InputError| {
        if told.len() < MAX_KEYS_WARNED_OF && told.insert(key.to_owned()) {
            tell("warning", &warning);
        }
    };
    let (queries, repeats) = input::parse_sequence(&text, &file, |node| {
        count += 1;
        if count > MAX_REQUESTS {
            return Err(node.error(&too_many));
        }
        let query = template.read(&node, content, &mut ignored)?;
        if let Some(expectations) = &mut expectations {
            expectations.push(Expectation::read(&node, &mut ignored)?);
        }
        Ok(query)
    })?;
    repeats.iter().for_each(|repeat| tell("warning", repeat));
    if queries.is_empty() {
        tell("warning", &InputError::new(file, "holds no request"));
    }
    Ok(queries)
}

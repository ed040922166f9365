//! Numbers in a creature's JSON that are read, and cannot be what the author meant.

use super::findings::Findings;
use crate::input::{JsonNode, Lookups, Value};
use crate::mods::creatures::entity_json::is_enabled;

const ABOVE_ZERO: [&str; 2] = ["maxhealth", "movespeed"];
/// Parts of the keys whose values are never negative.
const AMOUNTS: [&str; 6] = ["speed", "range", "radius", "cooldown", "duration", "chance"];

/// Checks an object or a list, and all that it holds.
pub(super) fn check(node: &JsonNode, lookups: &Lookups, findings: &mut Findings) {
    if let Value::Array(items) = &node.value {
        let enabled = items.iter().filter(|item| is_enabled(item));
        return enabled.for_each(|item| check(item, lookups, findings));
    }
    // Real mods give a variant an empty range of climates so that it never spawns.
    let members = node.members().filter(|(key, _)| !key.eq_ignore_ascii_case("spawnConditions"));
    members.for_each(|(_, member)| check(member, lookups, findings));
    // What a script makes of its keys is not known.
    let Some(object) = lookups.of(&node.position()).filter(|it| !it.is_passed_on) else { return };
    let number = |key: &str| {
        let given = node.given(key).filter(|_| object.was_asked(key))?;
        Some((given.read::<f64>(key).ok()?, given.position()))
    };
    for key in &object.asked {
        let Some((value, at)) = number(key) else { continue };
        let plain = key.to_lowercase();
        let upper_key = key.replace("min", "max").replace("Min", "Max");
        let cause = if value <= 0.0 && ABOVE_ZERO.contains(&plain.as_str()) {
            format!("{key} should be above 0, not {value}")
        } else if value < 0.0 && AMOUNTS.iter().any(|part| plain.contains(part)) {
            format!("{key} should be at least 0, not {value}")
        } else if let Some((upper, _)) = number(&upper_key).filter(|(upper, _)| *upper < value) {
            format!("{key} is {value}, which is above the {upper} of {upper_key}")
        } else {
            continue;
        };
        findings.warn(at, cause);
    }
}

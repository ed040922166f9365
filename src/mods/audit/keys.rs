//! The keys that no reader has asked for.

use indexmap::IndexSet;

use super::findings::Findings;
use crate::input::{FilePosition, JsonNode, Lookups, ObjectLookups, Value};
use crate::mods::hints::likely_name;
use crate::mods::types::by_type::plain_key;

/// For one creature, behaviour or task.
const MAX_LISTED: usize = 200;
/// Their contents are reported as behaviours and as tasks.
const REPORTED_APART: [&str; 3] = ["server.behaviors", "behaviorConfigs", "aitasks"];

/// Each without its `ByType`.
pub(super) fn unread(object: &ObjectLookups) -> impl Iterator<Item = (&str, &FilePosition)> {
    let members = object.members.iter().map(|(key, at)| (plain_key(key).unwrap_or(key), at));
    members.filter(|(key, _)| !object.was_asked(key))
}

/// Warns of each unread key that resembles one which was asked for and is not there.
pub(super) fn warn_of_near_misses(lookups: &Lookups, findings: &mut Findings) {
    for object in lookups.objects() {
        let given = || object.members.keys().map(|key| plain_key(key).unwrap_or(key));
        let mut lacking = Vec::from_iter(object.asked.iter().map(String::as_str));
        lacking.retain(|asked| !given().any(|key| key.eq_ignore_ascii_case(asked)));
        for (key, at) in unread(object) {
            let Some(likely) = likely_name(key, lacking.iter().copied()) else { continue };
            if !(object.is_passed_on && findings.is_in_a_script(key)) {
                findings
                    .warn(at.clone(), format!("the key {key} is ignored; did you mean {likely}?"));
            }
        }
    }
}

/// The dotted paths of the keys without an effect, in an object and in what is read of its members.
pub(super) fn ignored(node: &JsonNode, lookups: &Lookups) -> Vec<String> {
    let mut paths = IndexSet::new();
    add_ignored(node, "", lookups, &mut paths);
    listed(paths)
}

pub(super) fn listed(paths: impl IntoIterator<Item = String>) -> Vec<String> {
    paths.into_iter().take(MAX_LISTED).collect()
}

fn add_ignored(node: &JsonNode, prefix: &str, lookups: &Lookups, paths: &mut IndexSet<String>) {
    if let Value::Array(items) = &node.value {
        return items.iter().for_each(|item| add_ignored(item, prefix, lookups, paths));
    }
    let Some(object) = lookups.of(&node.position()).filter(|it| !it.is_passed_on) else { return };
    for (key, member) in node.members() {
        let path = format!("{prefix}{key:.80}");
        if !object.was_asked(key) {
            paths.insert(path);
        } else if !REPORTED_APART.iter().any(|apart| apart.eq_ignore_ascii_case(&path)) {
            add_ignored(member, &format!("{path}."), lookups, paths);
        }
    }
}

//! For each creature type: what is simulated, what is approximated and what is ignored.

use std::collections::HashSet;

use super::keys;
use crate::input::{JsonNode, Lookups};
use crate::mods::Content;
use crate::mods::creatures::entity_json::{behaviours, is_enabled};
use crate::mods::creatures::tasks::task_entries;
use crate::mods::report::{PartReport, Support};

/// The behaviours that `creature_type` reads, and how each differs from the game's if it does.
pub(super) const READ: [(&str, Option<&str>); 5] = [
    ("controlledphysics", None),
    ("health", None),
    ("despawn", None),
    ("taskai", None),
    ("emotionstates", Some("only a wound or a meal brings one on")),
];

/// The game's behaviours whose work is done here for every creature, whatever their keys say.
pub(super) const ALWAYS_ON: [(&str, &str); 4] = [
    ("passivephysics", "every body falls and floats"),
    ("repulseagents", "all creatures push each other aside"),
    ("ellipsoidalrepulseagents", "all creatures push each other aside"),
    ("floatupwhenstuck", "every body is lifted out of a block"),
];

/// Any other `class` is C#.
const PLAIN_CLASSES: [&str; 3] = ["Entity", "EntityAgent", "EntityPlayer"];

/// Completes the creatures' reports. `entities` has the JSON of each type, by its index.
pub(super) fn describe(content: &mut Content, entities: &[JsonNode], lookups: &Lookups) {
    let Content { report, spawn_rules, .. } = content;
    let rules = HashSet::from_iter(spawn_rules.iter().map(|rule| (&*rule.code, rule.at_worldgen)));
    for creature in report.mods.iter_mut().flat_map(|one| &mut one.creatures) {
        let entity = &entities[creature.index];
        for (task, entry) in creature.tasks.iter_mut().zip(enabled_tasks(entity)) {
            if task.status != Support::Skipped {
                task.ignored_keys = keys::ignored(&entry, lookups);
            }
        }
        creature.behaviors = behaviour_reports(entity, lookups);
        creature.spawning = spawning(entity, &creature.code, &rules);
        creature.ignored_keys = other_ignored_keys(entity, lookups);
    }
}

/// In the order of a creature's task reports.
pub(super) fn enabled_tasks(entity: &JsonNode) -> impl Iterator<Item = JsonNode> {
    task_entries(entity).unwrap_or_default().into_iter().filter(is_enabled)
}

/// The enabled entries of `server.behaviors`, with their codes.
pub(super) fn listed_behaviours(entity: &JsonNode) -> impl Iterator<Item = (&str, &JsonNode)> {
    let list = entity.given("server").and_then(|server| server.given("behaviors"));
    let entries = list.and_then(|list| list.items("").ok()).unwrap_or_default();
    let enabled = entries.iter().filter(|entry| is_enabled(entry));
    enabled.map(|entry| (entry.given("code").and_then(JsonNode::as_str).unwrap_or_default(), entry))
}

fn behaviour_reports(entity: &JsonNode, lookups: &Lookups) -> Vec<PartReport> {
    let mut reports = Vec::new();
    for (code, difference) in READ {
        for (index, entry) in behaviours(entity, code).into_iter().flatten().enumerate() {
            let status = if difference.is_some() { Support::Approximated } else { Support::Run };
            let mut ignored_keys = keys::ignored(&entry, lookups);
            // The code is read before an entry is merged over its `behaviorConfigs`.
            ignored_keys.retain(|key| !key.eq_ignore_ascii_case("code"));
            reports.push(match index == 0 || code == "despawn" {
                true => PartReport { ignored_keys, ..PartReport::new(code, status, difference) },
                false => PartReport::new(code, Support::Skipped, Some("only the first counts")),
            });
        }
    }
    for (code, _) in listed_behaviours(entity) {
        if let Some((_, note)) = ALWAYS_ON.iter().find(|(known, _)| *known == code) {
            reports.push(PartReport::new(code, Support::Approximated, Some(note)));
        } else if READ.iter().all(|(known, _)| *known != code) {
            reports.push(PartReport::new(code, Support::Skipped, None));
        }
    }
    reports
}

/// `rules` has the code and `at_worldgen` of each rule that is in force.
fn spawning(entity: &JsonNode, code: &str, rules: &HashSet<(&str, bool)>) -> Vec<PartReport> {
    let conditions = entity.given("server").and_then(|server| server.given("spawnConditions"));
    let reports = [("runtime", false), ("worldgen", true)].map(|(name, at_worldgen)| {
        conditions?.given(name)?;
        Some(match rules.contains(&(code, at_worldgen)) {
            true => PartReport::new(name, Support::Run, None),
            false => PartReport::new(name, Support::Skipped, Some("the climate does not suit it")),
        })
    });
    reports.into_iter().flatten().collect()
}

/// Those outside the behaviours and the tasks.
fn other_ignored_keys(entity: &JsonNode, lookups: &Lookups) -> Vec<String> {
    // `entity` has only the members that the server resolves, but the record has the file's.
    let in_file = lookups.of(&entity.position()).into_iter().flat_map(keys::unread);
    let class = entity.given("class").and_then(JsonNode::as_str);
    let class = class.filter(|class| !PLAIN_CLASSES.contains(class)).map(|_| "class".to_owned());
    let listed = HashSet::<_>::from_iter(listed_behaviours(entity).map(|(code, _)| code));
    let configs = entity.given("behaviorConfigs").into_iter().flat_map(JsonNode::members);
    let unused = configs.filter(|(code, _)| !listed.contains(code));

    let paths = class
        .into_iter()
        .chain(keys::listed(in_file.map(|(key, _)| format!("{key:.80}"))))
        .chain(keys::ignored(entity, lookups))
        .chain(unused.map(|(code, _)| format!("behaviorConfigs.{code:.80}")));
    keys::listed(indexmap::IndexSet::<_>::from_iter(paths))
}

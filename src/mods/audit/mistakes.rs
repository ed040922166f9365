//! Names in a creature's JSON that mean nothing, here or to the game.

use std::collections::HashSet;

use super::creatures::{ALWAYS_ON, READ, enabled_tasks, listed_behaviours};
use super::findings::Findings;
use super::{game, keys, values};
use crate::input::{JsonNode, Lookups, Value};
use crate::mods::Content;
use crate::mods::codes::split_domain;
use crate::mods::creatures::entity_json::{behaviour, own_keys};
use crate::mods::creatures::tasks::NEEDS_CODE;
use crate::mods::hints::{likely_name, one_slip_from};
use crate::mods::report::{PartReport, Support};

/// Keys that are often put too far out, and where each belongs.
const HOMES: [(&str, &str); 4] = [
    ("behaviors", "server"),
    ("spawnConditions", "server"),
    ("aitasks", "the behaviour taskai"),
    ("pathfinding", "the attributes at the top of the file"),
];
const CREATURE_TYPES: &str = "Default LandCreature Humanoid HeatProofCreature SeaCreature";
const TARGET_KEYS: [&str; 4] =
    ["entityCodes", "entityCode", "skipEntityCodes", "stopOnNearbyEntityCodes"];

/// `entities` has the JSON of each type, by its index.
pub(super) fn check_creatures(
    content: &Content,
    entities: &[JsonNode],
    lookups: &Lookups,
    findings: &mut Findings,
) {
    let codes = content.creature_types().iter().map(|kind| split_domain(&kind.code).1);
    let (codes, mut seen) = (Vec::from_iter(codes), HashSet::new());
    for creature in content.report.mods.iter().flat_map(|one| &one.creatures) {
        let entity = &entities[creature.index];
        // Variants share their objects, which are checked once.
        if seen.insert(entity.position()) {
            check_homes(entity, lookups, findings);
        }
        check_own_keys(entity, lookups, findings);
        check_behaviours(entity, findings);
        check_has_tasks(entity, lookups, findings);
        // A behaviour is read after it has been merged over its `behaviorConfigs`.
        let merged = READ.iter().filter_map(|(code, _)| behaviour(entity, code).ok()?);
        merged.for_each(|merged| values::check(&merged, lookups, findings));
        values::check(entity, lookups, findings);
        for (task, entry) in creature.tasks.iter().zip(enabled_tasks(entity)) {
            check_task(task, &entry, lookups, findings);
            let targets = targets(&entry).filter(|target| seen.insert(target.position()));
            targets.for_each(|target| check_target(target, &codes, findings));
        }
    }
}

pub(super) fn check_populations(content: &Content, tables: &[JsonNode], findings: &mut Findings) {
    let herds = tables.iter().flat_map(|table| table.items("").unwrap_or_default());
    for code in herds.filter_map(|herd| herd.given("code")) {
        if let Some(Err(cause)) = code.as_str().map(|code| content.first_creature(code)) {
            findings.warn(code.position(), cause);
        }
    }
}

fn check_homes(entity: &JsonNode, lookups: &Lookups, findings: &mut Findings) {
    let objects = [entity].into_iter().chain(entity.given("server"));
    for (key, at) in objects.filter_map(|it| lookups.of(&it.position())).flat_map(keys::unread) {
        if let Some((_, home)) = HOMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(key)) {
            findings.warn(at.clone(), format!("{key} is ignored here: it belongs in {home}"));
        }
    }
}

fn check_own_keys(entity: &JsonNode, lookups: &Lookups, findings: &mut Findings) {
    let Some(own) = own_keys(entity).and_then(|own| lookups.of(&own.position())) else { return };
    for (key, at) in keys::unread(own) {
        let known = own.asked.join(", ");
        findings
            .warn(at.clone(), format!("{key:.80} is not a key of pathfinding; there are {known}"));
    }
}

/// For a name that is neither this server's nor the game's.
fn warn_of_unknown(sort: &str, name: &JsonNode, likely: Option<&str>, findings: &mut Findings) {
    let why = match likely {
        Some(likely) => format!("; did you mean {likely}?"),
        None if findings.may_be_for_code(&name.position()) => return,
        None => ": it is not known as one of the game's, and the mod has no C#".into(),
    };
    findings.warn(name.position(), format!("the {sort} {name} is ignored{why}"));
}

fn check_behaviours(entity: &JsonNode, findings: &mut Findings) {
    let own = || READ.map(|(code, _)| code).into_iter().chain(ALWAYS_ON.map(|(code, _)| code));
    for (code, entry) in listed_behaviours(entity) {
        if own().all(|known| known != code) && !game::has(game::BEHAVIOURS, code) {
            let name = entry.given("code").unwrap_or(entry);
            warn_of_unknown("behaviour", name, likely_name(code, own()), findings);
        }
    }
    let ai = behaviour(entity, "taskai").ok().flatten();
    let Some(given) = ai.as_ref().and_then(|ai| ai.given("aiCreatureType")) else { return };
    if given.as_str().is_some_and(|name| CREATURE_TYPES.split(' ').all(|known| known != name)) {
        let known = CREATURE_TYPES.replace(' ', ", ");
        let cause =
            format!("{given} is ignored: aiCreatureType is one of {known}, in that letter case");
        findings.warn(given.position(), cause);
    }
}

fn check_has_tasks(entity: &JsonNode, lookups: &Lookups, findings: &mut Findings) {
    let Ok(Some(ai)) = behaviour(entity, "taskai") else { return };
    // The record has the keys of all variants, of which some may be meant to have no tasks.
    let Some(object) = lookups.of(&ai.position()) else { return };
    if object.members.keys().any(|key| key.to_lowercase().starts_with("aitasks")) {
        return;
    }
    match ai.members().find(|(_, member)| matches!(member.value, Value::Array(_))) {
        Some((key, list)) => findings.warn(
            list.position(),
            format!("the key {key:.80} is ignored, so taskai has no tasks; did you mean aitasks?"),
        ),
        None if findings.may_be_for_code(&ai.position()) => {}
        None => findings.warn(ai.position(), "taskai has no tasks: it lacks aitasks".into()),
    }
}

fn check_task(task: &PartReport, entry: &JsonNode, lookups: &Lookups, findings: &mut Findings) {
    let (Some(object), Some(name)) = (lookups.of(&entry.position()), entry.given("code")) else {
        return;
    };
    let code = task.code.as_str();
    if task.note.as_deref() == Some(NEEDS_CODE) {
        let likely = likely_name(code, game::TASKS.split_whitespace());
        if likely.is_none() && findings.is_in_a_script(&format!("task(\"{code}\"")) {
            let cause = format!(
                "the task {name} is ignored: a script defines it, but no config/stratum-tasks.json \
                 has {name}: \"script\""
            );
            findings.warn(name.position(), cause);
        }
        warn_of_unknown("task", name, likely, findings);
    } else if object.is_passed_on && !findings.is_in_a_script(code) {
        findings.warn(name.position(), format!("the task {name} never runs: no script names it"));
    } else if task.status != Support::Skipped && game::has(game::TASKS_WITH_KNOWN_KEYS, code) {
        for (key, at) in keys::unread(object) {
            if !game::has(game::TASK_KEYS, key) && !findings.may_be_for_code(at) {
                let cause = format!(
                    "the key {key:.80} is ignored: {code} has none such, here or in the game"
                );
                findings.warn(at.clone(), cause);
            }
        }
    }
}

/// The codes by which a task names other creatures.
fn targets(task: &JsonNode) -> impl Iterator<Item = &JsonNode> {
    TARGET_KEYS.iter().filter_map(|key| task.given(key)).flat_map(|given| match &given.value {
        Value::Array(items) => items,
        _ => std::slice::from_ref(given),
    })
}

/// A target may be a creature that no loaded mod defines, so only a near miss draws a warning.
fn check_target(target: &JsonNode, codes: &[&str], findings: &mut Findings) {
    let typed = target.as_str().unwrap_or_default().to_lowercase();
    let typed = split_domain(&typed).1;
    let stem = typed.trim_end_matches('*');
    if codes.iter().any(|code| *code == typed || stem != typed && code.starts_with(stem)) {
        return;
    }
    let has_variants = |code: &&str| code.strip_prefix(typed).is_some_and(|it| it.starts_with('-'));
    let (family, rest) = typed.split_at(typed.find(['-', '*']).unwrap_or(typed.len()));
    let families = || codes.iter().filter_map(|code| code.split('-').next());
    let likely = if codes.iter().any(has_variants) {
        format!("{typed}-*")
    } else if families().any(|known| known == family) {
        return;
    } else {
        let Some(likely) = one_slip_from(family, families()) else { return };
        format!("{likely}{rest:.80}")
    };
    findings
        .warn(target.position(), format!("{target} matches no creature; did you mean {likely}?"));
}

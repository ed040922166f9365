//! A creature type's AI tasks: which run, which are approximated, and why the rest are skipped.

use std::collections::HashMap;

use super::entity_json::{behaviour, is_enabled};
use super::task_aliases::TaskAliases;
use crate::entity::{CreatureType, TargetType, TaskConfig};
use crate::input::{InputError, JsonNode};
use crate::mods::report::{PartReport, Support};

/// Keys of the game's tasks that change where a creature goes, and that have no effect here.
const IGNORED_KEYS: [&str; 4] =
    ["aiCreatureType", "jumpAtTarget", "leapAtTarget", "preferredLightLevel"];
/// Why a task of an unknown code is skipped.
pub(crate) const NEEDS_CODE: &str = "it needs a mod's C#";

#[derive(Default)]
pub(crate) struct Tasks {
    pub(crate) runnable: Vec<TaskConfig>,
    pub(crate) reports: Vec<PartReport>,
    pub(crate) errors: Vec<InputError>,
}

pub(crate) fn task_entries(entity: &JsonNode) -> Result<Vec<JsonNode>, InputError> {
    match behaviour(entity, "taskai")?.as_ref().and_then(|ai| ai.given("aitasks")) {
        Some(list) => list.items("aitasks").map(<[JsonNode]>::to_vec),
        None => Ok(Vec::new()),
    }
}

/// `types` are all creature types by their indices, and `mod_of_file` has the modid for the name
/// of each mod's file.
pub(crate) fn tasks(
    entity: &JsonNode,
    kind: &CreatureType,
    types: &[TargetType],
    aliases: &TaskAliases,
    mod_of_file: &HashMap<&str, &str>,
) -> Tasks {
    let mut tasks = Tasks::default();
    let has_diet = entity
        .given("attributes")
        .is_some_and(|attributes| attributes.given("creatureDiet").is_some());
    let entries = task_entries(entity).unwrap_or_else(|error| {
        tasks.errors.push(error);
        Vec::new()
    });
    for entry in entries.iter().filter(|entry| is_enabled(entry)) {
        let code = entry.given("code").and_then(JsonNode::as_str).unwrap_or_default();
        let skipped = |reason: &str| (Support::Skipped, Some(reason.to_owned()));
        let (status, note) = match read_task(code, entry, types, kind.index, aliases) {
            Ok(None) => skipped(why_skipped(code)),
            Ok(Some((task, _))) if let Some(reason) = task.unfit_for(&kind.body) => skipped(reason),
            Ok(Some((task, _))) if task.travels() && !kind.has_paths() => {
                skipped("in the water, only a SeaCreature or one with swimsUp gets paths")
            }
            Ok(Some(_)) if classic_code(code) == "seekfoodandeat" && !has_diet => {
                skipped("no creatureDiet")
            }
            Ok(Some((mut task, note))) => {
                task.modid = mod_of_file.get(entry.file()).map(ToString::to_string);
                tasks.runnable.push(task);
                (if note.is_some() { Support::Approximated } else { Support::Run }, note)
            }
            Err(error) => {
                tasks.errors.push(error.followed_by("the task is skipped"));
                skipped("its JSON is wrong")
            }
        };
        tasks.reports.push(PartReport::new(code, status, note.as_deref()));
    }
    tasks
}

fn classic_code(code: &str) -> &str {
    code.strip_suffix("-r").unwrap_or(code)
}

/// For a code that is neither a built-in task nor has an alias.
fn why_skipped(code: &str) -> &'static str {
    match classic_code(code) {
        "cometoowner" | "stayclosetoguardedentity" | "seektargetingentity" => "it needs an owner",
        "followleadholder" => "it needs a lead",
        "gotoentity" | "lookatentity" => "the game starts it only from C#, as in a dialogue",
        "useinventory" | "eathelditem" => "there are no items",
        "throwatentity" | "shootatentity" | "turretmode" => "there are no projectiles",
        "bellalarm" => "it only spawns other creatures",
        "butterflyrest" | "butterflychase" | "butterflyflee" | "butterflyfeedonflowers" => {
            "of the game's butterfly tasks, only butterflywander is built in"
        }
        _ => NEEDS_CODE,
    }
}

/// How a built-in task differs from the game's, if it does.
fn difference(code: &str, entry: &JsonNode) -> Option<String> {
    // Not `given`, which would have `check` count the key as read.
    let is_set = |key: &&str| {
        let member = entry.members().rfind(|(name, _)| name.eq_ignore_ascii_case(key));
        member.is_some_and(|(_, value)| !value.is_null() && value.read("") != Ok(false))
    };
    match classic_code(code) {
        "seekfoodandeat" => Some("eats at food blocks, without using them up".into()),
        "seekblockandlay" => Some("visits a nest once a day, without hunger or eggs".into()),
        "flydiveattack" | "flyswoopattack" => Some("as seekentity and meleeattack".into()),
        _ => IGNORED_KEYS.into_iter().find(is_set).map(|key| format!("without {key}")),
    }
}

/// The task, and how it differs from the game's if it does.
fn read_task(
    code: &str,
    entry: &JsonNode,
    types: &[TargetType],
    own: usize,
    aliases: &TaskAliases,
) -> Result<Option<(TaskConfig, Option<String>)>, InputError> {
    if let Some(task) = TaskConfig::read(code, entry, types, own)? {
        return Ok(Some((task, difference(code, entry))));
    }
    let Some((stand_in, entry)) = aliases.resolve(code, entry) else { return Ok(None) };
    let Some(task) = TaskConfig::read(stand_in, &entry, types, own)? else {
        let cause =
            format!("stratum-tasks.json maps {code} to {stand_in}, which is not a built-in task");
        return Err(entry.error(cause));
    };
    Ok(Some((task, (stand_in != "script").then(|| format!("as {stand_in}")))))
}

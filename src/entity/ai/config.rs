//! Reads one entry of a creature's `aitasks`.

use std::sync::Arc;

use super::circle::Circle;
use super::conditions::Conditions;
use super::flee::Flee;
use super::fly_wander::FlyWander;
use super::follow::Follow;
use super::idle::Idle;
use super::leave_water::LeaveWater;
use super::melee::Melee;
use super::return_to_water::ReturnToWater;
use super::scripted::ScriptTask;
use super::seek::Seek;
use super::stay_in_range::StayInRange;
use super::swoop::Swoop;
use super::targets::{Candidates, TargetType};
use super::visit_block::VisitBlock;
use super::wander::Wander;
use super::{AiTask, Dialect};
use crate::entity::daylight::SECONDS_PER_HOUR;
use crate::input::{InputError, JsonNode};
use crate::nav::Body;

const SLOTS: f64 = 8.0;
/// The default `executionChance` of every task whose code ends in `-r`.
const REWRITTEN_CHANCE: f64 = 0.1;

pub(crate) struct TaskConfig {
    pub(super) code: String,
    /// The mod whose file or patch holds its entry, unless that is the game.
    pub(crate) modid: Option<String>,
    pub(super) slot: u8,
    pub(super) priority: f64,
    pub(super) priority_for_cancel: f64,
    /// The chance, each tick, that its start test is run.
    pub(super) chance: f64,
    /// The shortest and the longest pause after the task ends, in milliseconds.
    pub(super) cooldown: (f64, f64),
    pub(super) first_cooldown: (f64, f64),
    pub(super) conditions: Conditions,
    pub(super) task: Box<dyn AiTask>,
    /// The task's JSON entry, if a script runs it.
    pub(super) script: Option<Arc<serde_json::Value>>,
}

/// A task, and the default `executionChance` of its classic form.
type TaskAndChance = (Box<dyn AiTask>, f64);

/// The built-in task with this name.
fn read_task(
    name: &str,
    node: &JsonNode,
    dialect: Dialect,
    types: Candidates,
) -> Result<Option<TaskAndChance>, InputError> {
    Ok(Some(match name {
        "idle" => (Box::new(Idle::read(node, dialect, types)?), 1.0),
        "lookaround" => (Box::new(Idle::read_look_around(node, dialect, types)?), 1.0),
        "wander" => (Box::new(Wander::read(node, dialect)?), 0.02),
        "seekentity" => (Box::new(Seek::read(node, dialect, types)?), 0.1),
        "fleeentity" => (Box::new(Flee::read(node, dialect, types)?), 0.1),
        "meleeattack" => (Box::new(Melee::read(node, dialect, types)?), 1.0),
        "stayclosetoentity" => (Box::new(Follow::read(node, dialect, types)?), 0.01),
        "stayinrange" => (Box::new(StayInRange::read(node, dialect, types)?), 0.1),
        "getoutofwater" => (Box::new(LeaveWater::read(node, dialect)?), 0.04),
        "seekfoodandeat" => (Box::new(VisitBlock::read_food(node, dialect)?), 0.995),
        "seekblockandlay" => (Box::new(VisitBlock::read_nest(node)?), 1.0),
        _ if dialect == Dialect::Rewritten => return Ok(None),
        "flywander" => (Box::new(node.read::<FlyWander>("")?), 1.0),
        "flycircle" => (Box::new(Circle::read(node)?), 1.0),
        "flycircleifentity" => (Box::new(Circle::read_with_target(node, types, false)?), 1.0),
        "flycircletarget" => (Box::new(Circle::read_with_target(node, types, true)?), 1.0),
        "flydiveattack" | "flyswoopattack" => (Box::new(Swoop::read(node, types)?), 0.1),
        "butterflywander" => (Box::new(Wander::read_butterfly(node)?), 1.0),
        "fishmovefast" => (Box::new(Wander::read(node, dialect)?), 0.015),
        "fishoutofwater" => (Box::new(ReturnToWater::read(node)?), 1.0),
        "script" => (Box::new(ScriptTask), 0.1),
        _ => return Ok(None),
    }))
}

/// For the classic `wander` and `fishmovefast`, `wanderChance` is the old name of the same value,
/// and the later of the two keys wins.
fn execution_chance(
    name: &str,
    node: &JsonNode,
    dialect: Dialect,
) -> Result<Option<f64>, InputError> {
    let has_old_name = matches!(name, "wander" | "fishmovefast") && dialect == Dialect::Classic;
    let keys: &[_] =
        if has_old_name { &["executionChance", "wanderChance"] } else { &["executionChance"] };
    node.last_of(keys).map_or(Ok(None), |(key, value)| value.read(key))
}

/// The value of the first of these keys that is given.
fn first_of(node: &JsonNode, keys: &[&str]) -> Result<Option<f64>, InputError> {
    keys.iter().find(|key| node.given(key).is_some()).map_or(Ok(None), |key| node.field(key))
}

/// The shortest and the longest cooldown, in milliseconds.
fn cooldown(name: &str, node: &JsonNode, dialect: Dialect) -> Result<(f64, f64), InputError> {
    let is_classic = dialect == Dialect::Classic;
    if is_classic && matches!(name, "wander" | "fleeentity" | "getoutofwater") {
        return Ok((0.0, 0.0));
    }
    let (min_keys, max_keys): (&[_], &[_]) = match dialect {
        Dialect::Classic => (&["mincooldown", "minCooldownMs"], &["maxcooldown", "maxCooldownMs"]),
        Dialect::Rewritten => (&["minCooldownMs"], &["maxCooldownMs"]),
    };
    let min = first_of(node, min_keys)?.unwrap_or(0.0);
    let max = first_of(node, max_keys)?.unwrap_or(100.0);
    if is_classic && !matches!(name, "seekfoodandeat" | "seekblockandlay") {
        return Ok((min, max));
    }
    // The task waits for both cooldowns, the one in milliseconds and the one in game hours.
    let hours =
        |key| Ok::<f64, InputError>(node.field(key)?.unwrap_or(0.0) * SECONDS_PER_HOUR * 1000.0);
    Ok((min.max(hours("minCooldownHours")?), max.max(hours("maxCooldownHours")?)))
}

impl TaskConfig {
    /// Whether it is a scripted task, and not among those that running scripts have defined.
    pub(super) fn lacks_script(&self, scripted_tasks: &[String]) -> bool {
        let code = self.script.as_ref().map(|entry| entry["code"].as_str());
        code.is_some_and(|code| !scripted_tasks.iter().any(|defined| Some(&**defined) == code))
    }

    pub(crate) fn travels(&self) -> bool {
        self.task.travels()
    }

    /// Why a body cannot do the task, if it cannot.
    pub(crate) fn unfit_for(&self, body: &Body) -> Option<&'static str> {
        self.task.unfit_for(body)
    }

    /// In words, what has to hold for the task to start.
    pub(super) fn needs(&self) -> String {
        let conditions = self.conditions.describe();
        std::iter::once(self.task.needs()).chain(conditions).collect::<Vec<_>>().join(" and ")
    }

    /// Reads an entry as the built-in task `kind`; `None` if there is no such task. `types` are
    /// all creature types by their indices, and `own` is the index of the one that has the entry.
    pub(crate) fn read(
        kind: &str,
        node: &JsonNode,
        types: &[TargetType],
        own: usize,
    ) -> Result<Option<Self>, InputError> {
        let code: String = node.require("code")?.read("code")?;
        let (name, dialect) = match kind.strip_suffix("-r") {
            Some(name) => (name, Dialect::Rewritten),
            None => (kind, Dialect::Classic),
        };
        let Some((task, classic_chance)) =
            read_task(name, node, dialect, Candidates { all: types, own })?
        else {
            return Ok(None);
        };
        let slot = node.field("slot")?.unwrap_or(0.0);
        if !(0.0..SLOTS).contains(&slot) {
            return Err(node
                .require("slot")?
                .error(format!("slot must be from 0 to 7, not {slot}")));
        }
        let priority = node.field("priority")?.unwrap_or(0.0);
        let usual_chance =
            if dialect == Dialect::Classic { classic_chance } else { REWRITTEN_CHANCE };
        let cooldown = cooldown(name, node, dialect)?;
        Ok(Some(Self {
            code,
            modid: None,
            slot: slot as u8,
            priority,
            priority_for_cancel: node.field("priorityForCancel")?.unwrap_or(priority),
            chance: execution_chance(name, node, dialect)?.unwrap_or(usual_chance) * task.chance(),
            conditions: if kind == "lookaround" {
                Conditions::default()
            } else {
                Conditions::read(node, dialect)?
            },
            script: (kind == "script").then(|| Arc::new(node.to_json())),
            cooldown,
            first_cooldown: (
                first_of(node, &["initialMinCooldown", "initialMinCooldownMs"])?
                    .unwrap_or(cooldown.0),
                first_of(node, &["initialMaxCooldown", "initialMaxCooldownMs"])?
                    .unwrap_or(cooldown.1),
            ),
            task,
        }))
    }
}

//! Reads one entry of a creature's `aitasks`.

use std::sync::Arc;

use serde::Deserialize;

use super::conditions::{Conditions, SECONDS_PER_HOUR};
use super::targets::Targets;
use super::{AiTask, eat, flee, follow, idle, leave_water, melee, scripted, seek, wander};
use crate::json::{InputError, Node};

const SLOTS: f64 = 8.0;

pub(crate) struct TaskConfig {
    pub(super) code: String,
    pub(super) slot: u8,
    pub(super) priority: f64,
    pub(super) priority_for_cancel: f64,
    /// The chance, each tick, that its start test is run.
    pub(super) chance: f64,
    /// The shortest and the longest, in milliseconds.
    pub(super) cooldown: (f64, f64),
    pub(super) first_cooldown: (f64, f64),
    pub(super) conditions: Conditions,
    pub(super) task: Box<dyn AiTask>,
    /// Its JSON, if a script runs it.
    pub(super) script: Option<Arc<serde_json::Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Schedule {
    slot: f64,
    priority: f64,
    priority_for_cancel: Option<f64>,
    execution_chance: Option<f64>,
    wander_chance: Option<f64>,
    mincooldown: Option<f64>,
    maxcooldown: Option<f64>,
    min_cooldown_ms: Option<f64>,
    max_cooldown_ms: Option<f64>,
    mincooldown_hours: f64,
    maxcooldown_hours: f64,
    initial_min_cooldown: Option<f64>,
    initial_max_cooldown: Option<f64>,
}

impl TaskConfig {
    pub(crate) fn travels(&self) -> bool {
        self.task.travels()
    }

    /// What has to be so for it to start.
    pub(super) fn needs(&self) -> String {
        let conditions = self.conditions.describe();
        std::iter::once(self.task.needs()).chain(conditions).collect::<Vec<_>>().join(" and ")
    }

    /// Reads an entry as the built-in task `kind`; `None` if there is no such task. `creatures`
    /// holds the code of every type, without its domain, in the order of their indices.
    pub(crate) fn read(
        kind: &str,
        node: &Node,
        creatures: &[&str],
    ) -> Result<Option<Self>, InputError> {
        let code: String = node.require("code")?.read("code")?;
        let targets = || Targets::read(node, creatures);
        let (task, default_chance): (Box<dyn AiTask>, _) = match kind {
            "idle" | "lookaround" => (Box::new(idle::Idle::read(node, creatures)?), 1.0),
            "stayclosetoentity" => (Box::new(follow::Follow::read(node, creatures)?), 0.01),
            "getoutofwater" => (Box::new(node.read::<leave_water::LeaveWater>("")?), 0.04),
            "seekfoodandeat" => (Box::new(node.read::<eat::Eat>("")?), 0.995),
            "script" => (Box::new(scripted::Scripted), 0.1),
            "wander" => (Box::new(node.read::<wander::Wander>("")?), 1.0),
            "seekentity" => (Box::new(seek::Seek { targets: targets()?, ..node.read("")? }), 0.1),
            "fleeentity" => (Box::new(flee::Flee { targets: targets()?, ..node.read("")? }), 0.1),
            "meleeattack" => {
                (Box::new(melee::Melee { targets: targets()?, ..node.read("")? }), 1.0)
            }
            _ => return Ok(None),
        };
        let schedule: Schedule = node.read("")?;
        if !(0.0..SLOTS).contains(&schedule.slot) {
            return Err(node
                .require("slot")?
                .error(format!("slot must be from 0 to 7, not {}", schedule.slot)));
        }
        let cooldown = match kind {
            "wander" | "fleeentity" | "getoutofwater" => (0.0, 0.0),
            "seekfoodandeat" if schedule.maxcooldown_hours > 0.0 => {
                [schedule.mincooldown_hours, schedule.maxcooldown_hours]
                    .map(|hours| hours * SECONDS_PER_HOUR * 1000.0)
                    .into()
            }
            _ => (
                schedule.mincooldown.or(schedule.min_cooldown_ms).unwrap_or(0.0),
                schedule.maxcooldown.or(schedule.max_cooldown_ms).unwrap_or(100.0),
            ),
        };
        Ok(Some(Self {
            code,
            slot: schedule.slot as u8,
            priority: schedule.priority,
            priority_for_cancel: schedule.priority_for_cancel.unwrap_or(schedule.priority),
            chance: schedule.execution_chance.unwrap_or(default_chance)
                * task.chance()
                * if kind == "wander" { schedule.wander_chance.unwrap_or(0.02) } else { 1.0 },
            conditions: if kind == "lookaround" { Conditions::default() } else { node.read("")? },
            script: (kind == "script").then(|| Arc::new(node.to_json())),
            cooldown,
            first_cooldown: (
                schedule.initial_min_cooldown.unwrap_or(cooldown.0),
                schedule.initial_max_cooldown.unwrap_or(cooldown.1),
            ),
            task,
        }))
    }
}

//! Reads one entry of a creature's `aitasks`.

use serde::Deserialize;

use super::targets::Targets;
use super::{AiTask, flee, idle, melee, seek, wander};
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
    pub(super) task: Box<dyn AiTask>,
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
    initial_min_cooldown: Option<f64>,
    initial_max_cooldown: Option<f64>,
}

impl TaskConfig {
    /// `None` for a code that names no built-in task. `creatures` holds the code of every
    /// type, without its domain, in the order of their indices.
    pub(crate) fn read(node: &Node, creatures: &[&str]) -> Result<Option<Self>, InputError> {
        let code: String = node.require("code")?.read("code")?;
        let schedule: Schedule = node.read("")?;
        let targets = || Targets::read(node, creatures);
        let (task, default_chance): (Box<dyn AiTask>, _) = match code.as_str() {
            "idle" => (Box::new(node.read::<idle::Idle>("")?), 1.0),
            "wander" => {
                (Box::new(node.read::<wander::Wander>("")?), schedule.wander_chance.unwrap_or(0.02))
            }
            "seekentity" => (Box::new(seek::Seek { targets: targets()?, ..node.read("")? }), 0.1),
            "fleeentity" => (Box::new(flee::Flee { targets: targets()?, ..node.read("")? }), 0.1),
            "meleeattack" => {
                (Box::new(melee::Melee { targets: targets()?, ..node.read("")? }), 1.0)
            }
            _ => return Ok(None),
        };
        if !(0.0..SLOTS).contains(&schedule.slot) {
            return Err(node
                .require("slot")?
                .error(format!("slot must be from 0 to 7, not {}", schedule.slot)));
        }
        let cooldown = match code.as_str() {
            "wander" | "fleeentity" => (0.0, 0.0),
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
            chance: schedule.execution_chance.unwrap_or(default_chance),
            cooldown,
            first_cooldown: (
                schedule.initial_min_cooldown.unwrap_or(cooldown.0),
                schedule.initial_max_cooldown.unwrap_or(cooldown.1),
            ),
            task,
        }))
    }
}

//! `getoutofwater`: makes for dry ground.

use std::time::Duration;

use glam::DVec3;

use super::{AiTask, Dialect, Memory, TARGET_CHECK_INTERVAL, TaskContext, TaskRun, TaskStatus};
use crate::entity::ground::dry_point;
use crate::input::{InputError, JsonNode};
use crate::world::Cell;

const TRIES: u32 = 10;
const SEARCH_DEPTH: u32 = 3500;

pub(super) struct LeaveWater {
    movespeed: f64,
    range: f64,
}

impl LeaveWater {
    pub(super) fn read(node: &JsonNode, dialect: Dialect) -> Result<Self, InputError> {
        let range = match dialect {
            Dialect::Classic => 25.0,
            Dialect::Rewritten => node.field("minimumRangeToSeekLand")?.unwrap_or(50.0),
        };
        Ok(Self { movespeed: node.field("movespeed")?.unwrap_or(0.06), range })
    }
}

impl AiTask for LeaveWater {
    fn travels(&self) -> bool {
        true
    }

    fn needs(&self) -> String {
        format!("wet feet and a bank within {} blocks", self.range)
    }

    fn consider(&self, _memory: &Memory, context: &mut TaskContext) -> Option<TaskRun> {
        let tries = if context.is_in_water() && !context.body.lives_in_water() { TRIES } else { 0 };
        let aim = (1..=tries).find_map(|attempt| {
            let [x, z] =
                context.random.offset(1.0, self.range * f64::from(attempt) / f64::from(TRIES));
            let place = Cell::containing((context.own.position + DVec3::new(x, 0.0, z)).into());
            dry_point(context.blocks, context.body, place, 3.0, context.colliders)
        })?;
        Some(TaskRun { ends_at: Duration::MAX, aim, ..TaskRun::default() })
    }

    fn begin(&self, run: &mut TaskRun, context: &mut TaskContext) {
        context.walk_to(run.aim, 0, SEARCH_DEPTH, self.movespeed);
    }

    fn next_step(&self, _run: &TaskRun, now: Duration) -> Duration {
        now + TARGET_CHECK_INTERVAL
    }

    fn step(
        &self,
        _run: &mut TaskRun,
        _memory: &mut Memory,
        context: &mut TaskContext,
    ) -> TaskStatus {
        if context.is_in_water() && context.navigator.result().is_none() {
            TaskStatus::Continue
        } else {
            TaskStatus::Done
        }
    }
}

//! `flydiveattack` and `flyswoopattack`: flies to a target as `seekentity` does, and strikes it once
//! as `meleeattack` does. The game's dive and its way back up are not copied.

use std::time::Duration;

use super::melee::Melee;
use super::seek::Seek;
use super::targets::Candidates;
use super::{AiTask, Dialect, Memory, TaskContext, TaskRun, TaskStatus, needs_flight};
use crate::input::{InputError, JsonNode};
use crate::nav::Body;

pub(super) struct Swoop {
    seek: Seek,
    melee: Melee,
}

impl Swoop {
    pub(super) fn read(node: &JsonNode, types: Candidates) -> Result<Self, InputError> {
        let mut seek = Seek::read(node, Dialect::Classic, types)?;
        seek.seeking_range = node.field("seekingRangeHor")?.unwrap_or(seek.seeking_range);
        Ok(Self { seek, melee: Melee::read(node, Dialect::Classic, types)? })
    }
}

impl AiTask for Swoop {
    fn travels(&self) -> bool {
        true
    }

    fn unfit_for(&self, body: &Body) -> Option<&'static str> {
        needs_flight(body)
    }

    fn needs(&self) -> String {
        self.seek.needs()
    }

    fn consider(&self, memory: &Memory, context: &mut TaskContext) -> Option<TaskRun> {
        self.seek.consider(memory, context)
    }

    fn begin(&self, run: &mut TaskRun, context: &mut TaskContext) {
        self.seek.begin(run, context);
    }

    fn next_step(&self, run: &TaskRun, now: Duration) -> Duration {
        self.seek.next_step(run, now)
    }

    fn step(
        &self,
        run: &mut TaskRun,
        memory: &mut Memory,
        context: &mut TaskContext,
    ) -> TaskStatus {
        match self.melee.strike(run.target, context) {
            true => TaskStatus::DoneFor(self.melee.duration),
            false => self.seek.step(run, memory, context),
        }
    }
}

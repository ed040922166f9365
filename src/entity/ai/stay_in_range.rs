//! `stayinrange`: keeps a target between two distances, as an archer does.

use std::time::Duration;

use super::targets::{Candidates, Targets};
use super::{AiTask, Dialect, Memory, TARGET_CHECK_INTERVAL, TaskContext, TaskRun, TaskStatus};
use crate::entity::navigation::MoveResult;
use crate::input::{InputError, JsonNode};

const SEARCH_DEPTH: u32 = 3500;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(4);

pub(super) struct StayInRange {
    targets: Targets,
    movespeed: f64,
    search_range: f64,
    nearest: f64,
    farthest: f64,
}

impl StayInRange {
    pub(super) fn read(
        node: &JsonNode,
        dialect: Dialect,
        types: Candidates,
    ) -> Result<Self, InputError> {
        let number = |key, default: f64| node.field(key).map(|value| value.unwrap_or(default));
        let (search_range, nearest, farthest) = match dialect {
            Dialect::Classic => {
                let (range, tolerance) =
                    (number("targetRange", 15.0)?, number("targetRangeTolerance", 2.0)?);
                (number("searchRange", 25.0)?, range - tolerance, range + tolerance)
            }
            Dialect::Rewritten => (
                number("seekingRange", 25.0)?,
                number("targetRangeMin", 15.0)?,
                number("targetRangeMax", 25.0)?,
            ),
        };
        let targets = Targets::read(node, dialect, types)?;
        Ok(Self { targets, movespeed: number("movespeed", 0.02)?, search_range, nearest, farthest })
    }
}

impl AiTask for StayInRange {
    fn travels(&self) -> bool {
        true
    }

    fn needs(&self) -> String {
        let Self { search_range, nearest, farthest, .. } = self;
        format!("a target within {search_range} blocks that is not {nearest} to {farthest} away")
    }

    fn pause_between_tests(&self) -> Duration {
        self.targets.search_pause
    }

    fn consider(&self, memory: &Memory, context: &mut TaskContext) -> Option<TaskRun> {
        let target = self.targets.nearest(self.search_range, memory, context)?;
        let distance = target.position.distance(context.own.position);
        let is_retreating = distance < self.nearest;
        (is_retreating || distance > self.farthest).then(|| TaskRun {
            ends_at: Duration::MAX,
            target: target.key,
            aim: target.position,
            is_retreating,
            ..TaskRun::default()
        })
    }

    fn begin(&self, run: &mut TaskRun, context: &mut TaskContext) {
        if run.is_retreating {
            // The goal counts from the target's cell, so ask for one block more.
            context.walk_away(run.aim, self.nearest + 1.0, SEARCH_DEPTH, self.movespeed);
        } else {
            context.walk_to(run.aim, 1, SEARCH_DEPTH, self.movespeed);
        }
    }

    fn next_step(&self, _run: &TaskRun, now: Duration) -> Duration {
        now + TARGET_CHECK_INTERVAL
    }

    fn step(
        &self,
        run: &mut TaskRun,
        _memory: &mut Memory,
        context: &mut TaskContext,
    ) -> TaskStatus {
        let Some(target) = context.grid.get(run.target) else { return TaskStatus::Done };
        let distance = target.position.distance(context.own.position);
        let is_in_range =
            if run.is_retreating { distance >= self.nearest } else { distance <= self.farthest };
        match context.navigator.result() {
            _ if is_in_range => TaskStatus::Done,
            None => TaskStatus::Continue,
            Some(MoveResult::Arrived) => TaskStatus::Done,
            Some(_) => TaskStatus::DoneFor(PAUSE_AFTER_FAILURE),
        }
    }
}

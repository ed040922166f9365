//! `stayclosetoentity`: catches up with a companion that has got too far away.

use std::time::Duration;

use glam::DVec3;

use super::targets::{Candidates, Targets};
use super::{
    AiTask, Dialect, Effect, Memory, TARGET_CHECK_INTERVAL, TaskContext, TaskRun, TaskStatus,
};
use crate::entity::ground::dry_point;
use crate::entity::navigation::MoveResult;
use crate::input::{InputError, JsonNode};
use crate::world::Cell;

const LONGEST_WALK: Duration = Duration::from_secs(30);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(4);

/// The least and the greatest distance from the companion at which a teleport ends.
const TELEPORT_GAP: (f64, f64) = (2.0, 4.5);

pub(super) struct Follow {
    companions: Targets,
    movespeed: f64,
    search_range: f64,
    /// It sets out beyond `start_distance`, and stops within `stop_distance`.
    start_distance: f64,
    stop_distance: f64,
    /// It asks for a new path when the companion has moved this far.
    replan_distance: f64,
    /// Beyond this distance it teleports to the companion.
    teleport_range: Option<f64>,
    only_if_lower_id: bool,
    search_depth: u32,
}

impl Follow {
    pub(super) fn read(
        node: &JsonNode,
        dialect: Dialect,
        types: Candidates,
    ) -> Result<Self, InputError> {
        let number = |key, default: f64| node.field(key).map(|value| value.unwrap_or(default));
        let teleports = node.field("allowTeleport")?.unwrap_or(false);
        let (companions, replan_distance) = match dialect {
            Dialect::Classic => {
                let code: Option<String> = node.field("entityCode")?;
                (Targets::with_codes(code.as_slice(), types), 3.0)
            }
            Dialect::Rewritten => (
                Targets::read(node, dialect, types)?,
                number("minDistanceToRetarget", 3.0)?.max(1.0),
            ),
        };
        let (range_key, range) = dialect.pick(("searchRange", 8.0), ("seekingRange", 25.0));
        let start_key = dialect.pick("maxDistance", "minRangeToTrigger");
        // A path ends within a cell of its goal, so a companion nearer than 2 blocks is reached.
        let stop_distance = dialect.pick(3.0, 2.0);
        Ok(Self {
            companions,
            movespeed: number("movespeed", 0.03)?,
            search_range: number(range_key, range)?,
            start_distance: number(start_key, 0.0)?.max(stop_distance),
            stop_distance,
            replan_distance,
            teleport_range: teleports.then_some(number("teleportAfterRange", 30.0)?),
            only_if_lower_id: node.field("onlyIfLowerId")?.unwrap_or(false),
            search_depth: node.field("searchDepth")?.unwrap_or(1000),
        })
    }

    /// Tries one random place beside a companion that is beyond the teleport range.
    fn teleport_point(&self, companion: DVec3, context: &mut TaskContext) -> Option<DVec3> {
        if companion.distance(context.own.position) <= self.teleport_range? {
            return None;
        }
        let [x, z] = context.random.offset(TELEPORT_GAP.0, TELEPORT_GAP.1);
        let cell = Cell::containing((companion + DVec3::new(x, 0.0, z)).into());
        dry_point(context.blocks, &context.body.opens_doors(false), cell, 2.0, context.colliders)
    }
}

impl AiTask for Follow {
    fn travels(&self) -> bool {
        true
    }

    fn needs(&self) -> String {
        format!("a companion {} to {} blocks away", self.start_distance, self.search_range)
    }

    fn pause_between_tests(&self) -> Duration {
        self.companions.search_pause
    }

    fn consider(&self, memory: &Memory, context: &mut TaskContext) -> Option<TaskRun> {
        let companion = self.companions.nearest(self.search_range, memory, context)?;
        let may_follow = !self.only_if_lower_id || companion.id < context.own.id;
        (may_follow && companion.position.distance(context.own.position) > self.start_distance)
            .then(|| TaskRun {
                ends_at: context.now + LONGEST_WALK,
                target: companion.key,
                aim: companion.position,
                ..TaskRun::default()
            })
    }

    fn begin(&self, run: &mut TaskRun, context: &mut TaskContext) {
        context.walk_to(run.aim, 1, self.search_depth, self.movespeed);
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
        let Some(there) = context.grid.get(run.target).map(|companion| companion.position) else {
            return TaskStatus::Done;
        };
        if let Some(point) = self.teleport_point(there, context) {
            context.cause(Effect::Teleport(point));
            return TaskStatus::Done;
        }
        match context.navigator.result() {
            _ if there.distance(context.own.position) <= self.stop_distance => TaskStatus::Done,
            None | Some(MoveResult::Arrived) if there.distance(run.aim) > self.replan_distance => {
                run.aim = there;
                self.begin(run, context);
                TaskStatus::Continue
            }
            None => TaskStatus::Continue,
            Some(MoveResult::Arrived) => TaskStatus::Done,
            Some(_) => TaskStatus::DoneFor(PAUSE_AFTER_FAILURE),
        }
    }
}

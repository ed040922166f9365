//! `seekentity`: hunts a target down, asking for a new path only when it has moved on.

use std::time::Duration;

use glam::DVec3;

use super::targets::{Candidates, Targets};
use super::{
    AiTask, Dialect, Effect, Memory, TARGET_CHECK_INTERVAL, TaskContext, TaskRun, TaskStatus,
    millis,
};
use crate::entity::navigation::MoveResult;
use crate::input::{InputError, JsonNode};

/// A chase ends only when the target is this many times the seeking range away.
const PERSISTENCE: f64 = 1.5;

/// How long a hunter that has given up runs away.
const RETREAT_TIME: Duration = Duration::from_secs(9);

pub(super) struct Seek {
    targets: Targets,
    movespeed: f64,
    pub(super) seeking_range: f64,
    max_follow_time: Duration,
    pause_after_failure: Duration,
    search_depth: u32,
    /// It asks for a new path when the target has moved this far, but at most this often.
    replan_distance: f64,
    replan_pause: Duration,
    /// How far its herd hears the alarm, if it raises one.
    alarm_range: Option<f64>,
    flees_without_path: bool,
}

impl Seek {
    pub(super) fn read(
        node: &JsonNode,
        dialect: Dialect,
        types: Candidates,
    ) -> Result<Self, InputError> {
        let number = |key, default: f64| node.field(key).map(|value| value.unwrap_or(default));
        let seconds = |key, default| number(key, default).map(|seconds| millis(seconds * 1000.0));
        let seeking_range = number("seekingRange", 25.0)?;
        let raises_alarm = node.field("alarmHerd")?.unwrap_or(false);
        let common = Self {
            targets: Targets::read(node, dialect, types)?,
            movespeed: number("movespeed", 0.02)?,
            seeking_range,
            max_follow_time: seconds(dialect.pick("maxFollowTime", "maxFollowTimeSec"), 60.0)?,
            pause_after_failure: Duration::ZERO,
            search_depth: node.field("searchDepth")?.unwrap_or(3500),
            replan_distance: 3.0,
            replan_pause: Duration::from_millis(750),
            alarm_range: raises_alarm.then_some(seeking_range),
            flees_without_path: false,
        };
        if dialect == Dialect::Classic {
            return Ok(Self {
                pause_after_failure: millis(number("searchWaitMs", 4000.0)?),
                ..common
            });
        }
        let alarm_range = node.field("herdAlarmRange")?.filter(|range: &f64| *range > 0.0);
        Ok(Self {
            pause_after_failure: common.targets.search_pause,
            replan_distance: number("minDistanceToUpdatePath", 3.0)?,
            replan_pause: seconds("pathUpdateCooldownSec", 0.75)?,
            alarm_range: raises_alarm.then_some(alarm_range.unwrap_or(seeking_range)),
            flees_without_path: node.field("fleeIfCantReach")?.unwrap_or(true),
            ..common
        })
    }

    fn head_for(&self, aim: DVec3, run: &mut TaskRun, context: &mut TaskContext) {
        (run.aim, run.acts_at) = (aim, context.now + self.replan_pause);
        context.walk_to(aim, 1, self.search_depth, self.movespeed);
    }
}

impl AiTask for Seek {
    fn travels(&self) -> bool {
        true
    }

    fn needs(&self) -> String {
        format!("a target within {} blocks", self.seeking_range)
    }

    fn answers_alarms(&self) -> bool {
        true
    }

    fn pause_between_tests(&self) -> Duration {
        self.targets.search_pause
    }

    fn consider(&self, memory: &Memory, context: &mut TaskContext) -> Option<TaskRun> {
        let target = match memory.alarm.and_then(|key| context.grid.get(key)) {
            Some(target) => *target,
            None => {
                let target = self.targets.nearest(self.seeking_range, memory, context)?;
                if let Some(range) = self.alarm_range {
                    context.cause(Effect::AlarmHerd { target: target.key, range });
                }
                target
            }
        };
        // The target of an alarm may be beyond the seeking range from the start.
        let range = self.seeking_range.max(target.position.distance(context.own.position));
        Some(TaskRun {
            ends_at: context.now + self.max_follow_time,
            target: target.key,
            aim: target.position,
            distance: range * PERSISTENCE,
            ..TaskRun::default()
        })
    }

    fn begin(&self, run: &mut TaskRun, context: &mut TaskContext) {
        self.head_for(run.aim, run, context);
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
        if run.is_retreating {
            let is_over = !context.navigator.is_underway();
            return if is_over {
                TaskStatus::DoneFor(self.pause_after_failure)
            } else {
                TaskStatus::Continue
            };
        }
        let Some(target) = context.grid.get(run.target).map(|target| target.position) else {
            return TaskStatus::Done;
        };
        let moved = target.distance(run.aim);
        match context.navigator.result() {
            _ if target.distance(context.own.position) > run.distance => {
                return TaskStatus::Done;
            }
            Some(MoveResult::Arrived) if moved >= 1.0 => self.head_for(target, run, context),
            None if moved >= self.replan_distance && context.now >= run.acts_at => {
                self.head_for(target, run, context)
            }
            Some(MoveResult::Arrived) | None => {}
            Some(MoveResult::NoPath(_)) if self.flees_without_path => {
                run.is_retreating = true;
                run.ends_at = run.ends_at.min(context.now + RETREAT_TIME);
                context.walk_away(target, self.seeking_range, self.search_depth, self.movespeed);
            }
            Some(_) => return TaskStatus::DoneFor(self.pause_after_failure),
        }
        TaskStatus::Continue
    }
}

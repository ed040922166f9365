//! `fleeentity`: takes the cheapest path to anywhere far enough from a threat.

use std::time::Duration;

use glam::Vec3Swizzles;
use serde::Deserialize;

use super::targets::{Candidates, Targets};
use super::{AiTask, Dialect, Memory, TaskContext, TaskRun, TaskStatus, millis};
use crate::entity::daylight::DAY_LIGHT;
use crate::entity::navigation::MoveResult;
use crate::input::{InputError, JsonNode};

/// A path that gains fewer blocks than this on the threat is not worth a search.
const LEAST_GAIN: f64 = 2.0;
/// How often a fleeing creature measures its distance to the threat.
const SAFETY_CHECK_INTERVAL: Duration = Duration::from_millis(500);
const CORNERED_PAUSE: Duration = Duration::from_secs(3);

#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Flee {
    #[serde(skip)]
    targets: Targets,
    movespeed: f64,
    seeking_range: f64,
    fleeing_distance: Option<f64>,
    flee_duration_ms: f64,
    search_depth: u32,
    cancel_on_hurt: bool,
    /// It flees only in at least this share of full daylight.
    min_day_light: f64,
    ignore_deep_day_light: bool,
    /// How long it runs on after the threat is gone, in milliseconds.
    #[serde(skip)]
    run_on_ms: f64,
}

impl Default for Flee {
    fn default() -> Self {
        Self {
            targets: Targets::default(),
            movespeed: 0.02,
            seeking_range: 25.0,
            fleeing_distance: None,
            flee_duration_ms: 9000.0,
            search_depth: 3500,
            cancel_on_hurt: false,
            min_day_light: -1.0,
            ignore_deep_day_light: false,
            run_on_ms: 0.0,
        }
    }
}

impl Flee {
    pub(super) fn read(
        node: &JsonNode,
        dialect: Dialect,
        types: Candidates,
    ) -> Result<Self, InputError> {
        let run_on_ms = match dialect {
            Dialect::Classic => 0.0,
            Dialect::Rewritten => node.field("fleeDurationWhenTargetLost")?.unwrap_or(5000.0),
        };
        Ok(Self { targets: Targets::read(node, dialect, types)?, run_on_ms, ..node.read("")? })
    }

    fn is_too_dark(&self, context: &TaskContext) -> bool {
        self.min_day_light > 0.0 && context.light_level() / DAY_LIGHT < self.min_day_light
    }

    fn is_too_deep(&self, context: &TaskContext) -> bool {
        self.min_day_light > 0.0
            && self.ignore_deep_day_light
            && context.own.position.y < f64::from(context.sea_level - 2)
    }

    fn safe_distance(&self) -> f64 {
        self.fleeing_distance.unwrap_or(self.seeking_range + 15.0)
    }
}

impl AiTask for Flee {
    fn travels(&self) -> bool {
        true
    }

    fn needs(&self) -> String {
        let light = if self.min_day_light > 0.0 { " and daylight" } else { "" };
        format!("a threat within {} blocks{light}", self.seeking_range)
    }

    fn pause_between_tests(&self) -> Duration {
        self.targets.search_pause
    }

    fn consider(&self, memory: &Memory, context: &mut TaskContext) -> Option<TaskRun> {
        if self.is_too_deep(context) || self.is_too_dark(context) {
            return None;
        }
        let threat =
            self.targets.nearest(self.seeking_range.min(self.safe_distance()), memory, context)?;
        let ends_at = context.now + millis(self.flee_duration_ms);
        Some(TaskRun {
            ends_at,
            target: threat.key,
            aim: threat.position,
            distance: self.safe_distance(),
            ..TaskRun::default()
        })
    }

    fn begin(&self, run: &mut TaskRun, context: &mut TaskContext) {
        context.walk_away(run.aim, run.distance, self.search_depth, self.movespeed);
    }

    fn next_step(&self, _run: &TaskRun, now: Duration) -> Duration {
        now + SAFETY_CHECK_INTERVAL
    }

    fn step(
        &self,
        run: &mut TaskRun,
        memory: &mut Memory,
        context: &mut TaskContext,
    ) -> TaskStatus {
        if self.is_too_dark(context) {
            return TaskStatus::Done;
        }
        let Some(threat) = context.grid.get(run.target) else {
            run.ends_at = run.ends_at.min(context.now + millis(self.run_on_ms));
            return if context.navigator.is_underway() {
                TaskStatus::Continue
            } else {
                TaskStatus::Done
            };
        };
        let distance = threat.position.xz().distance(context.own.position.xz());
        match context.navigator.result() {
            _ if distance > self.safe_distance() => TaskStatus::Done,
            _ if self.cancel_on_hurt && memory.was_hurt_since(run.started_at) => TaskStatus::Done,
            None => TaskStatus::Continue,
            Some(MoveResult::Arrived) => TaskStatus::Done,
            // No place far enough away can be reached, as in a pen: ask for a shorter distance.
            Some(MoveResult::NoPath(_)) if run.distance > distance + LEAST_GAIN * 1.5 => {
                let gain = ((run.distance - distance) / 4.0).max(LEAST_GAIN);
                (run.aim, run.distance) = (threat.position, distance + gain);
                self.begin(run, context);
                TaskStatus::Continue
            }
            Some(_) => TaskStatus::DoneFor(CORNERED_PAUSE),
        }
    }
}

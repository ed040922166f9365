//! `flywander`: flies to a point at a set distance from itself or its spawn point, and at a set
//! height above the ground.

use std::time::Duration;

use glam::DVec3;
use serde::Deserialize;

use super::{AiTask, Memory, TaskContext, TaskRun, TaskStatus, needs_flight};
use crate::nav::Body;

const TRIES: usize = 9;
const PAUSE_WITHOUT_A_POINT: Duration = Duration::from_millis(250);

#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct FlyWander {
    movespeed: f64,
    radius: f64,
    height: f64,
    /// A point nearer to the creature than this is taken only if there is no other.
    min_distance: f64,
    stay_near_spawn: bool,
    search_depth: u32,
}

impl Default for FlyWander {
    fn default() -> Self {
        Self {
            movespeed: 0.04,
            radius: 10.0,
            height: 5.0,
            min_distance: 10.0,
            stay_near_spawn: false,
            search_depth: 3500,
        }
    }
}

impl AiTask for FlyWander {
    fn travels(&self) -> bool {
        true
    }

    fn unfit_for(&self, body: &Body) -> Option<&'static str> {
        needs_flight(body)
    }

    fn needs(&self) -> String {
        format!("its turn and open air {} blocks away", self.radius)
    }

    fn pause_between_tests(&self) -> Duration {
        PAUSE_WITHOUT_A_POINT
    }

    fn consider(&self, memory: &Memory, context: &mut TaskContext) -> Option<TaskRun> {
        let here = context.own.position;
        let centre = if self.stay_near_spawn { memory.home } else { here };
        let radius = self.radius * memory.roaming;
        // A point is moved to the middle of its cell, which may bring it up to a block nearer.
        let far_enough = self.min_distance * memory.roaming - 1.0;
        let mut aim = None;
        for _ in 0..TRIES {
            let [x, z] = context.random.offset(radius, radius);
            aim = context.air_point(centre + DVec3::new(x, 0.0, z), self.height).or(aim);
            if aim.is_some_and(|aim| aim.distance(here) >= far_enough) {
                break;
            }
        }
        Some(TaskRun { ends_at: Duration::MAX, aim: aim?, ..TaskRun::default() })
    }

    fn begin(&self, run: &mut TaskRun, context: &mut TaskContext) {
        context.walk_to(run.aim, 0, self.search_depth, self.movespeed);
    }

    fn step(
        &self,
        _run: &mut TaskRun,
        memory: &mut Memory,
        context: &mut TaskContext,
    ) -> TaskStatus {
        memory.end_wander(context.navigator)
    }
}

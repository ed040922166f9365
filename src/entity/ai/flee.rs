//! `fleeentity`: takes the cheapest path to anywhere far enough from a threat.

use std::time::Duration;

use glam::Vec3Swizzles;
use serde::Deserialize;

use super::targets::Targets;
use super::{AiTask, Memory, Run, Senses, Step, millis, speed};
use crate::entity::traveller::{Errand, Finish};
use crate::pathfinding::Goal;
use crate::world::Cell;

/// A shorter flight than this is not worth a search.
const LEAST_GAIN: f64 = 2.0;
/// How often it looks whether it is safe yet.
const LOOK_BACK: Duration = Duration::from_millis(500);
const CORNERED_PAUSE: Duration = Duration::from_secs(3);

#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Flee {
    #[serde(skip)]
    pub(super) targets: Targets,
    pub(super) movespeed: f64,
    pub(super) seeking_range: f64,
    pub(super) fleeing_distance: Option<f64>,
    pub(super) flee_duration_ms: f64,
    pub(super) search_depth: u32,
    pub(super) cancel_on_hurt: bool,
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
        }
    }
}

impl Flee {
    fn safe_distance(&self) -> f64 {
        self.fleeing_distance.unwrap_or(self.seeking_range + 15.0)
    }
}

impl AiTask for Flee {
    fn travels(&self) -> bool {
        true
    }

    fn needs(&self) -> String {
        format!("a threat within {} blocks", self.seeking_range)
    }

    fn consider(&self, memory: &Memory, senses: &mut Senses) -> Option<Run> {
        let threat =
            self.targets.nearest(self.seeking_range.min(self.safe_distance()), memory, senses)?;
        let ends_at = senses.now + millis(self.flee_duration_ms);
        Some(Run {
            ends_at,
            target: threat.key,
            aim: threat.position,
            distance: self.safe_distance(),
            acts_at: senses.now,
        })
    }

    fn begin(&self, run: &mut Run, senses: &mut Senses) {
        let goal = Goal::AwayFrom(Cell::containing(run.aim.into()), run.distance);
        senses.traveller.go(Errand {
            goal,
            tolerance: 0,
            search_depth: self.search_depth,
            speed: speed(self.movespeed),
        });
    }

    fn next_step(&self, _run: &Run, now: Duration) -> Duration {
        now + LOOK_BACK
    }

    fn step(&self, run: &mut Run, memory: &mut Memory, senses: &mut Senses) -> Step {
        let Some(threat) = senses.crowd.get(run.target) else { return Step::Done };
        let distance = threat.position.xz().distance(senses.own.position.xz());
        match senses.traveller.finish() {
            _ if distance > self.safe_distance() => Step::Done,
            _ if self.cancel_on_hurt && memory.was_hurt_since(run.acts_at) => Step::Done,
            None => Step::Continue,
            Some(Finish::Arrived) => Step::Done,
            // Shut in, it settles for the far side of its pen.
            Some(Finish::NoPath(_)) if run.distance > distance + LEAST_GAIN * 1.5 => {
                (run.aim, run.distance) =
                    (threat.position, distance + ((run.distance - distance) / 4.0).max(LEAST_GAIN));
                self.begin(run, senses);
                Step::Continue
            }
            Some(_) => Step::GiveUp(CORNERED_PAUSE),
        }
    }
}

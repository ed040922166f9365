//! `seekentity`: hunts a target down, asking for a new path only when it has moved on.

use std::time::Duration;

use glam::DVec3;
use serde::Deserialize;

use super::targets::Targets;
use super::{AiTask, GLANCE, Memory, Run, Senses, Step, millis};
use crate::entity::traveller::Finish;

const REPLAN_PAUSE: Duration = Duration::from_millis(750);
const REPLAN_DISTANCE: f64 = 3.0;
/// A target escapes only once it is this much farther away than it can be noticed.
const PERSISTENCE: f64 = 1.5;

#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Seek {
    #[serde(skip)]
    pub(super) targets: Targets,
    pub(super) movespeed: f64,
    pub(super) seeking_range: f64,
    /// In seconds.
    pub(super) max_follow_time: f64,
    pub(super) search_wait_ms: f64,
    pub(super) search_depth: u32,
}

impl Default for Seek {
    fn default() -> Self {
        Self {
            targets: Targets::default(),
            movespeed: 0.02,
            seeking_range: 25.0,
            max_follow_time: 60.0,
            search_wait_ms: 4000.0,
            search_depth: 3500,
        }
    }
}

impl Seek {
    fn head_for(&self, aim: DVec3, run: &mut Run, senses: &mut Senses) {
        (run.aim, run.acts_at) = (aim, senses.now + REPLAN_PAUSE);
        senses.walk_to(aim, 1, self.search_depth, self.movespeed);
    }
}

impl AiTask for Seek {
    fn travels(&self) -> bool {
        true
    }

    fn needs(&self) -> String {
        format!("a target within {} blocks", self.seeking_range)
    }

    fn consider(&self, memory: &Memory, senses: &mut Senses) -> Option<Run> {
        let target = self.targets.nearest(self.seeking_range, memory, senses)?;
        let ends_at = senses.now + millis(self.max_follow_time * 1000.0);
        Some(Run { ends_at, target: target.key, aim: target.position, ..Run::default() })
    }

    fn begin(&self, run: &mut Run, senses: &mut Senses) {
        self.head_for(run.aim, run, senses);
    }

    fn next_step(&self, _run: &Run, now: Duration) -> Duration {
        now + GLANCE
    }

    fn step(&self, run: &mut Run, _memory: &mut Memory, senses: &mut Senses) -> Step {
        let Some(target) = senses.crowd.get(run.target).map(|target| target.position) else {
            return Step::Done;
        };
        let moved = target.distance(run.aim);
        match senses.traveller.finish() {
            _ if target.distance(senses.own.position) > self.seeking_range * PERSISTENCE => {
                return Step::Done;
            }
            Some(Finish::Arrived) if moved >= 1.0 => self.head_for(target, run, senses),
            None if moved >= REPLAN_DISTANCE && senses.now >= run.acts_at => {
                self.head_for(target, run, senses)
            }
            Some(Finish::Arrived) | None => {}
            Some(_) => return Step::GiveUp(millis(self.search_wait_ms)),
        }
        Step::Continue
    }
}

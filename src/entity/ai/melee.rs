//! `meleeattack`: strikes once at a target that is in reach and in sight.

use std::time::Duration;

use glam::Vec3Swizzles;
use serde::Deserialize;

use super::targets::Targets;
use super::{AiTask, Blow, GLANCE, Memory, Run, Senses, Step, millis};
use crate::entity::crowd::Sighting;
use crate::nav::line_is_clear;

const NOTICE_RANGE: f64 = 3.0;

#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Melee {
    #[serde(skip)]
    pub(super) targets: Targets,
    pub(super) damage: f64,
    pub(super) min_dist: f64,
    pub(super) min_ver_dist: f64,
    pub(super) attack_duration_ms: f64,
    pub(super) damage_player_at_ms: f64,
}

impl Default for Melee {
    fn default() -> Self {
        Self {
            targets: Targets::default(),
            damage: 2.0,
            min_dist: 2.0,
            min_ver_dist: 1.0,
            attack_duration_ms: 1500.0,
            damage_player_at_ms: 1000.0,
        }
    }
}

impl Melee {
    /// Reach is measured from the attacker's middle to the target's box.
    fn can_hit(&self, target: &Sighting, senses: &Senses) -> bool {
        let apart = target.middle() - senses.own.middle();
        apart.xz().length() - target.width / 2.0 <= self.min_dist
            && apart.y.abs() - target.height / 2.0 <= self.min_ver_dist
            && line_is_clear(
                senses.blocks,
                senses.own.middle().into(),
                target.middle().into(),
                None,
            )
    }
}

impl AiTask for Melee {
    fn travels(&self) -> bool {
        false
    }

    fn pause_between_tests(&self) -> Duration {
        GLANCE
    }

    fn consider(&self, memory: &Memory, senses: &mut Senses) -> Option<Run> {
        let target = self
            .targets
            .nearest(NOTICE_RANGE, memory, senses)
            .filter(|target| self.can_hit(target, senses))?;
        let (ends_at, acts_at) = (
            senses.now + millis(self.attack_duration_ms),
            senses.now + millis(self.damage_player_at_ms),
        );
        Some(Run { ends_at, acts_at, target: target.key, ..Run::default() })
    }

    fn next_step(&self, run: &Run, _now: Duration) -> Duration {
        run.acts_at
    }

    fn step(&self, run: &mut Run, _memory: &mut Memory, senses: &mut Senses) -> Step {
        if senses.now >= run.acts_at {
            run.acts_at = Duration::MAX;
            if senses.crowd.get(run.target).is_some_and(|target| self.can_hit(target, senses)) {
                senses.blows.push(Blow {
                    attacker: senses.own.key,
                    victim: run.target,
                    damage: self.damage,
                });
            }
        }
        Step::Continue
    }
}

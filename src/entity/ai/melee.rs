//! `meleeattack`: strikes once at a target that is in reach and in sight.

use std::time::Duration;

use glam::Vec3Swizzles;

use super::targets::{Candidates, Targets};
use super::{
    AiTask, Dialect, Effect, Memory, TARGET_CHECK_INTERVAL, TaskContext, TaskRun, TaskStatus,
    millis,
};
use crate::entity::EntityKey;
use crate::entity::spatial_grid::GridEntry;
use crate::input::{InputError, JsonNode};
use crate::nav::line_is_clear;

/// The classic task looks no further than this for a target.
const NOTICE_RANGE: f64 = 3.0;

pub(super) struct Melee {
    targets: Targets,
    damage: f64,
    notice_range: f64,
    reach: f64,
    vertical_reach: f64,
    pub(super) duration: Duration,
    /// The hit lands at the first moment between these two at which the target is in reach.
    damage_window: [Duration; 2],
    least_cooldown: Duration,
}

impl Melee {
    pub(super) fn read(
        node: &JsonNode,
        dialect: Dialect,
        types: Candidates,
    ) -> Result<Self, InputError> {
        let number = |key, default: f64| node.field(key).map(|value| value.unwrap_or(default));
        let targets = Targets::read(node, dialect, types)?;
        if dialect == Dialect::Classic {
            return Ok(Self {
                targets,
                damage: number("damage", 2.0)?,
                notice_range: NOTICE_RANGE,
                reach: number("minDist", 2.0)?,
                vertical_reach: number("minVerDist", 1.0)?,
                duration: millis(number("attackDurationMs", 1500.0)?),
                damage_window: [millis(number("damagePlayerAtMs", 1000.0)?); 2],
                least_cooldown: Duration::ZERO,
            });
        }
        let duration = millis(number("attackDurationMs", 1000.0)?);
        Ok(Self {
            targets,
            damage: number("damage", 0.0)?,
            notice_range: number("seekingRange", 25.0)?,
            reach: number("maxAttackDistance", 2.0)?,
            vertical_reach: number("maxAttackVerticalDistance", 1.0)?,
            duration,
            damage_window: node.field("damageWindowMs")?.unwrap_or([0.0, f64::MAX]).map(millis),
            least_cooldown: duration,
        })
    }

    /// Hits the victim if it is in reach, and tells whether it was.
    pub(super) fn strike(&self, victim: EntityKey, context: &mut TaskContext) -> bool {
        let hits = context.grid.get(victim).is_some_and(|target| self.can_hit(target, context));
        if hits {
            context.cause(Effect::Attack { victim, damage: self.damage });
        }
        hits
    }

    /// Reach is measured from the attacker's middle to the target's box.
    fn can_hit(&self, target: &GridEntry, context: &TaskContext) -> bool {
        let apart = target.middle() - context.own.middle();
        apart.xz().length() - target.width / 2.0 <= self.reach
            && apart.y.abs() - target.height / 2.0 <= self.vertical_reach
            && line_is_clear(
                context.blocks,
                context.own.middle().into(),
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
        TARGET_CHECK_INTERVAL.max(self.targets.search_pause)
    }

    fn least_cooldown(&self) -> Duration {
        self.least_cooldown
    }

    fn consider(&self, memory: &Memory, context: &mut TaskContext) -> Option<TaskRun> {
        let target = self
            .targets
            .nearest(self.notice_range, memory, context)
            .filter(|target| self.can_hit(target, context))?;
        let ends_at = context.now + self.duration;
        let acts_at = context.now + self.damage_window[0];
        Some(TaskRun { ends_at, acts_at, target: target.key, ..TaskRun::default() })
    }

    fn next_step(&self, run: &TaskRun, _now: Duration) -> Duration {
        run.acts_at
    }

    fn step(
        &self,
        run: &mut TaskRun,
        _memory: &mut Memory,
        context: &mut TaskContext,
    ) -> TaskStatus {
        if context.now < run.acts_at {
            return TaskStatus::Continue;
        }
        if self.strike(run.target, context) {
            run.acts_at = Duration::MAX;
        } else {
            let next_try = context.now + TARGET_CHECK_INTERVAL;
            let is_in_window = next_try <= run.started_at + self.damage_window[1];
            run.acts_at = if is_in_window { next_try } else { Duration::MAX };
        }
        TaskStatus::Continue
    }
}

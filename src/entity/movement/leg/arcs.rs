//! The legs that leave the ground: jumps and links. A jump's arc stays in the headroom that the
//! rules found clear.

use glam::DVec3;

use super::{HOP_SPEED, Leg, LegKind, MoveBudget, along};
use crate::entity::TICK_SECONDS;
use crate::entity::movement::MovementContext;
use crate::entity::movement::physics::{Motion, Surroundings};
use crate::nav::{Body, HalfMove, JUMP_HEADROOM, LinkKind};
use crate::world::EPSILON;

/// In blocks a second.
const JUMP_SPEED: f64 = 7.0;
/// The top of a jump along a link is this share of its length above the straight line.
const JUMP_ARC: f64 = 0.25;

impl Leg {
    /// Checks a jump after a change to the blocks, given the heights that the rules give now. A
    /// body in mid-air flies on as long as its arc is clear. False if the jump ends here.
    pub(in crate::entity::movement) fn revise_jump(
        &mut self,
        halves: Option<[HalfMove; 2]>,
        body: &Body,
        position: DVec3,
        context: &mut MovementContext,
    ) -> bool {
        let level = self.halves[1].level;
        match self.kind {
            LegKind::Jump(_) if halves.is_some_and(|[_, last]| last.level == level) => true,
            LegKind::Jump(done) | LegKind::SpoiltJump(done) if done > 0.0 && done < 1.0 => {
                (self.kind, self.to.y) = (LegKind::SpoiltJump(done), level);
                let ahead = body.bounds(position.into()).union(&body.bounds(self.to.into()));
                let arc = ahead.between(level, level + body.height + JUMP_HEADROOM);
                context.stays_clear(body, &arc)
            }
            _ => false,
        }
    }

    /// Rises to the jump's level, crosses in an arc above that, and drops. The rules have found all
    /// of that space clear.
    pub(super) fn jump(
        &mut self,
        motion: &mut Motion,
        body: &Body,
        budget: &mut MoveBudget,
    ) -> bool {
        let (LegKind::Jump(done) | LegKind::SpoiltJump(done)) = &mut self.kind else { return true };
        if !std::mem::take(&mut budget.vertical) {
            return false;
        }
        let (level, distance) = (self.halves[1].level, std::mem::take(&mut budget.distance));
        if *done >= 1.0 {
            motion.fall(Surroundings { body, colliders: &[] }, self.to.y);
        } else if *done == 0.0 && motion.position.y < level {
            motion.position.y = level.min(motion.position.y + HOP_SPEED * TICK_SECONDS);
        } else {
            let (start, end) = (self.from.with_y(level), self.to.with_y(level));
            *done += distance.max(JUMP_SPEED * TICK_SECONDS) / start.distance(end);
            motion.position = along_arc(start, end, JUMP_HEADROOM, *done);
            motion.fall_speed = 0.0;
        }
        *done >= 1.0 && motion.position.y <= self.to.y + EPSILON
    }

    pub(super) fn cross(
        &mut self,
        kind: LinkKind,
        done: f64,
        motion: &mut Motion,
        budget: &MoveBudget,
    ) -> bool {
        let length = self.from.distance(self.to).max(EPSILON);
        let (distance, arc) = match kind {
            LinkKind::Teleport => (length, 0.0),
            LinkKind::Rope => (budget.distance, 0.0),
            LinkKind::Jump => (budget.distance.max(JUMP_SPEED * TICK_SECONDS), JUMP_ARC * length),
        };
        let done = done + distance / length;
        (self.kind, motion.fall_speed) = (LegKind::Link(kind, done), 0.0);
        motion.position = along_arc(self.from, self.to, arc, done);
        done >= 1.0
    }
}

/// A share of the way along a parabola whose top is `height` above the straight line.
fn along_arc(from: DVec3, to: DVec3, height: f64, share: f64) -> DVec3 {
    let rise = 4.0 * height * share * (1.0 - share);
    if share >= 1.0 { to } else { along(from, to, share) + DVec3::Y * rise }
}

//! Walks one move, through the physics, at the heights that the rules gave for it.
//!
//! The body hops up to each half's level and sinks no lower than its landing. Apart from that,
//! gravity and collision act as ever, and it never leaves the straight line between the stances.

use glam::{DVec3, Vec3Swizzles};

use super::TICK_SECONDS;
use super::physics::{Collider, Motion};
use crate::nav::{Body, HalfMove, Rules};
use crate::world::{Aabb, EPSILON};

/// In blocks a second.
const HOP_SPEED: f64 = 7.5;
const LADDER_SPEED: f64 = 3.0;

pub(super) struct Leg {
    pub(super) from: DVec3,
    pub(super) to: DVec3,
    pub(super) halves: [HalfMove; 2],
    /// At the end of a path the body lands; on the way it may run on while it drops.
    must_land: bool,
    half: usize,
    hopping: bool,
}

/// What a body may still do in this tick.
pub(super) struct Stride {
    pub(super) distance: f64,
    pub(super) vertical: bool,
}

impl Leg {
    pub(super) fn new(from: DVec3, to: DVec3, halves: [HalfMove; 2], must_land: bool) -> Self {
        Self { from, to, halves, must_land, half: 0, hopping: true }
    }

    /// All the space that the body may pass through.
    pub(super) fn bounds(&self, body: &Body) -> Aabb {
        let [first, second] = self.halves;
        let bounds = body.bounds(self.from.into()).union(&body.bounds(self.to.into()));
        bounds.between(
            bounds.bottom().min(first.landing),
            first.level.max(second.level) + body.height,
        )
    }

    /// Tells whether the leg is done.
    pub(super) fn advance(
        &mut self,
        motion: &mut Motion,
        collider: Collider,
        stride: &mut Stride,
    ) -> bool {
        if self.from.xz() == self.to.xz() {
            return self.climb(motion, collider, stride);
        }
        while self.advance_half(motion, collider, stride) {
            if self.half == 1 {
                return !self.must_land || motion.position.y <= self.to.y + EPSILON;
            }
            (self.half, self.hopping) = (1, true);
        }
        false
    }

    fn climb(&self, motion: &mut Motion, collider: Collider, stride: &mut Stride) -> bool {
        let (y, reach) = (motion.position.y, LADDER_SPEED * TICK_SECONDS);
        motion.fall_speed = 0.0;
        if std::mem::take(&mut stride.vertical) {
            motion.move_to_height(collider, self.to.y.clamp(y - reach, y + reach));
        }
        motion.position.y == self.to.y
    }

    fn advance_half(
        &mut self,
        motion: &mut Motion,
        collider: Collider,
        stride: &mut Stride,
    ) -> bool {
        let HalfMove { level, landing } = self.halves[self.half];
        let end = if self.half == 0 { self.from.xz().midpoint(self.to.xz()) } else { self.to.xz() };
        let y = motion.position.y;
        self.hopping &= y < level - EPSILON;
        if std::mem::take(&mut stride.vertical) {
            if self.hopping {
                motion.fall_speed = 0.0;
                motion.move_to_height(collider, level.min(y + HOP_SPEED * TICK_SECONDS));
            } else {
                motion.fall(collider, if y > level + EPSILON { level } else { landing });
            }
        }

        // Off the level, it goes on only where the way to the level stays open.
        let (body, y) = (collider.body, motion.position.y);
        let ahead = body.bounds(motion.position.into()).union(&body.bounds([end.x, y, end.y]));
        let too_low = self.hopping && level - y > body.height;
        let too_high = y > level + EPSILON
            && !Rules::new(body, collider.pieces).is_clear(&ahead.between(level, ahead.top()));
        if too_low || too_high {
            return false;
        }
        let left_over = motion.move_toward(collider, end, stride.distance);
        self.hopping |= left_over.is_none();
        stride.distance = left_over.unwrap_or(0.0);
        motion.position.xz() == end && y >= landing - EPSILON
    }
}

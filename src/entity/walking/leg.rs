//! Walks one move, at the heights that the rules gave for it, or crosses one link.
//!
//! The body hops up to each half's level and sinks no lower than its landing. Apart from that,
//! gravity and collision act as ever, and it never leaves the straight line between the stances.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Terrain;
use super::physics::{Collider, Motion};
use crate::entity::TICK_SECONDS;
use crate::nav::{Body, HalfMove, LinkKind, Piece, Rules, gather};
use crate::world::{Aabb, EPSILON};

/// In blocks a second.
const HOP_SPEED: f64 = 7.5;
const LADDER_SPEED: f64 = 3.0;
const JUMP_SPEED: f64 = 7.0;
/// The top of a jump is this share of its length above the straight line.
const JUMP_ARC: f64 = 0.25;

pub(super) struct Leg {
    pub(super) from: DVec3,
    pub(super) to: DVec3,
    /// At the end of a path the body lands; on the way it may run on while it drops.
    pub(super) runs_on: bool,
    gait: Gait,
    /// How far it bears to the side at the middle, to get past another.
    lean: DVec2,
    halves: [HalfMove; 2],
    half: u8,
    hopping: bool,
}

#[derive(Clone, Copy)]
enum Gait {
    /// The rules have found the whole way clear at the height of the feet, so no box matters.
    Level,
    Uneven,
    /// With the share of the way that is done. The link vouches for it, whatever the blocks.
    Link(LinkKind, f64),
}

/// What a body may still do in this tick.
pub(super) struct Stride {
    pub(super) distance: f64,
    pub(super) vertical: bool,
}

impl Leg {
    pub(super) fn new(from: DVec3, to: DVec3, halves: [HalfMove; 2]) -> Self {
        let (gait, lean) = (Gait::Uneven, DVec2::ZERO);
        Self { from, to, runs_on: false, gait, lean, halves, half: 0, hopping: true }
    }

    pub(super) fn across(from: DVec3, to: DVec3, link: LinkKind) -> Self {
        let halves = [HalfMove { level: to.y, landing: to.y }; 2];
        Self { gait: Gait::Link(link, 0.0), ..Self::new(from, to, halves) }
    }

    pub(super) fn is_link(&self) -> bool {
        matches!(self.gait, Gait::Link(..))
    }

    pub(super) fn is_uneven(&self) -> bool {
        matches!(self.gait, Gait::Uneven)
    }

    pub(super) fn is_half_done(&self, position: DVec3) -> bool {
        (position - self.from.midpoint(self.to)).xz().dot((self.to - self.from).xz()) > 0.0
    }

    fn is_level(&self) -> bool {
        let y = self.to.y;
        self.from.y == y && self.halves.iter().all(|half| half.level == y && half.landing == y)
    }

    /// All the space that the body may pass through.
    pub(super) fn bounds(&self, body: &Body) -> Aabb {
        let [first, second] = self.halves;
        let bounds = body.bounds(self.from.into()).union(&body.bounds(self.to.into()));
        bounds.union(&bounds.moved([self.lean.x, 0.0, self.lean.y])).between(
            bounds.bottom().min(first.landing),
            first.level.max(second.level) + body.height,
        )
    }

    /// Bears to the right on the way, as far as its own cells and the blocks allow.
    pub(super) fn keep_right(&mut self, body: &Body, terrain: &mut Terrain) {
        let slack = (f64::from(body.cells()) - body.width) / 2.0;
        let right = (self.to - self.from).xz().perp().normalize_or_zero() * slack;
        for lean in [right, right / 3.0] {
            self.lean = lean;
            if !self.is_link() && self.is_level() && terrain.stays_clear(body, &self.bounds(body)) {
                return;
            }
        }
        self.lean = DVec2::ZERO;
    }

    /// Where the body is when it has come this far along the straight line.
    pub(super) fn leaning(&self, position: DVec3) -> DVec3 {
        if self.lean == DVec2::ZERO {
            return position;
        }
        let done = position.distance(self.from) / self.to.distance(self.from);
        let aside = self.lean * (4.0 * done.min(1.0 - done)).clamp(0.0, 1.0);
        position + DVec3::new(aside.x, 0.0, aside.y)
    }

    /// Takes on the heights that the rules give after a change to the blocks.
    pub(super) fn revise(&mut self, halves: [HalfMove; 2], body: &Body, terrain: &mut Terrain) {
        self.halves = halves;
        if self.lean != DVec2::ZERO {
            self.keep_right(body, terrain);
        }
    }

    /// Finds what the body could touch from here on, so that walking reads no block.
    pub(super) fn survey(
        &mut self,
        body: &Body,
        position: DVec3,
        terrain: &mut Terrain,
        solids: &mut Vec<Piece>,
    ) {
        if self.is_link() {
            return;
        } else if self.is_level() && position.y == self.to.y {
            self.gait = Gait::Level;
            return;
        }
        let space = self.bounds(body).union(&body.bounds(position.into()));
        gather(terrain.blocks, body, &space, terrain.pieces);
        let near = space.grown(4.0 * EPSILON);
        solids.clear();
        solids.extend(
            terrain.pieces.iter().filter(|it| it.blocks_the_way() && it.bounds.overlaps(&near)),
        );
        (self.gait, self.half) = (Gait::Uneven, self.half.max(self.is_half_done(position).into()));
    }

    /// Tells whether the leg is done.
    pub(super) fn advance(
        &mut self,
        motion: &mut Motion,
        collider: Collider,
        stride: &mut Stride,
    ) -> bool {
        match self.gait {
            Gait::Level => return self.glide(motion, stride),
            Gait::Link(kind, done) => return self.cross(kind, done, motion, stride),
            Gait::Uneven if self.from.xz() != self.to.xz() => {}
            Gait::Uneven if collider.body.lives_in_water() => return self.glide(motion, stride),
            Gait::Uneven => return self.climb(motion, collider, stride),
        }
        while self.advance_half(motion, collider, stride) {
            if self.half == 1 {
                return self.runs_on || motion.position.y <= self.to.y + EPSILON;
            }
            (self.half, self.hopping) = (1, true);
        }
        false
    }

    fn glide(&self, motion: &mut Motion, stride: &mut Stride) -> bool {
        let length = motion.position.distance(self.to);
        let arrives = length <= stride.distance;
        motion.position =
            if arrives { self.to } else { motion.position.lerp(self.to, stride.distance / length) };
        (motion.fall_speed, stride.distance) = (0.0, (stride.distance - length).max(0.0));
        arrives
    }

    fn cross(&mut self, kind: LinkKind, done: f64, motion: &mut Motion, stride: &Stride) -> bool {
        let length = self.from.distance(self.to).max(EPSILON);
        let (distance, arc) = match kind {
            LinkKind::Teleport => (length, 0.0),
            LinkKind::Rope => (stride.distance, 0.0),
            LinkKind::Jump => (stride.distance.max(JUMP_SPEED * TICK_SECONDS), JUMP_ARC * length),
        };
        let done = done + distance / length;
        let on_the_way = self.from.lerp(self.to, done) + DVec3::Y * 4.0 * arc * done * (1.0 - done);
        (self.gait, motion.fall_speed) = (Gait::Link(kind, done), 0.0);
        motion.position = if done >= 1.0 { self.to } else { on_the_way };
        done >= 1.0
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
        let HalfMove { level, landing } = self.halves[usize::from(self.half)];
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

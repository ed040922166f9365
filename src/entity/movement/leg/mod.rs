//! Makes one move or one jump, at the heights that the rules gave for it, or crosses one link.
//!
//! The body hops up to each half's level and sinks no lower than its landing. Apart from that,
//! gravity and collision act as ever.

mod arcs;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::MovementContext;
use super::context::is_within_a_move;
use super::physics::{Motion, Surroundings};
use crate::entity::TICK_SECONDS;
use crate::nav::{Body, Collider, HalfMove, JUMP_HEADROOM, LinkKind, Rules, gather};
use crate::world::{Aabb, EPSILON};

/// In blocks a second.
const HOP_SPEED: f64 = 7.5;
const LADDER_SPEED: f64 = 3.0;

pub(super) struct Leg {
    pub(super) from: DVec3,
    pub(super) to: DVec3,
    /// Another move follows, so this one may end while the body is still dropping.
    pub(super) runs_on: bool,
    kind: LegKind,
    /// Where it ends, if it follows a straight line of the path in place of the line between its
    /// stances.
    line_end: Option<DVec3>,
    /// The sideways offset at the middle of the move, for squeezing past another body.
    lean: DVec2,
    halves: [HalfMove; 2],
    half: u8,
    hopping: bool,
}

#[derive(Clone, Copy)]
enum LegKind {
    /// A level move or a flier's. The whole way has been found clear, so no box matters.
    Glide,
    Uneven,
    /// With the share of the arc that is done.
    Jump(f64),
    /// A jump that an edit has spoilt in mid-air. It ends with its arc, and gravity does the rest.
    SpoiltJump(f64),
    /// A link, with the share of the way that is done. Blocks are not checked along a link.
    Link(LinkKind, f64),
}

/// What a body may still do in this tick.
pub(super) struct MoveBudget {
    pub(super) distance: f64,
    pub(super) vertical: bool,
}

impl Leg {
    pub(super) fn new(from: DVec3, to: DVec3, halves: [HalfMove; 2]) -> Self {
        let kind =
            if is_within_a_move(from, to.xz()) { LegKind::Uneven } else { LegKind::Jump(0.0) };
        let (line_end, lean) = (None, DVec2::ZERO);
        Self { from, to, runs_on: false, kind, line_end, lean, halves, half: 0, hopping: true }
    }

    pub(super) fn across(from: DVec3, to: DVec3, link: LinkKind) -> Self {
        let halves = [HalfMove { level: to.y, landing: to.y }; 2];
        Self { kind: LegKind::Link(link, 0.0), ..Self::new(from, to, halves) }
    }

    pub(super) fn is_link(&self) -> bool {
        matches!(self.kind, LegKind::Link(..))
    }

    pub(super) fn is_jump(&self) -> bool {
        matches!(self.kind, LegKind::Jump(_) | LegKind::SpoiltJump(_))
    }

    /// Whether `to` is known to be a stance. A link's far end may have been built over.
    pub(super) fn ends_on_a_stance(&self) -> bool {
        !matches!(self.kind, LegKind::Link(..) | LegKind::SpoiltJump(_))
    }

    /// Whether it drops further than the body may onto dry ground.
    pub(super) fn is_dive(&self, body: &Body) -> bool {
        self.halves.iter().any(|half| half.level - half.landing > body.fall + EPSILON)
    }

    pub(super) fn is_uneven(&self) -> bool {
        matches!(self.kind, LegKind::Uneven)
    }

    pub(super) fn is_half_done(&self, position: DVec3) -> bool {
        (position - self.from.midpoint(self.to)).xz().dot((self.to - self.from).xz()) > 0.0
    }

    fn is_level(&self) -> bool {
        let y = self.to.y;
        matches!(self.kind, LegKind::Glide | LegKind::Uneven)
            && self.from.y == y
            && self.halves.iter().all(|half| half.level == y && half.landing == y)
    }

    /// Whether a body at `position` gets to the end in a straight line.
    pub(super) fn can_glide(&self, body: &Body, position: DVec3) -> bool {
        body.flies && !self.is_link() || self.is_level() && position.y == self.to.y
    }

    pub(super) fn line_end(&self) -> Option<DVec3> {
        self.line_end
    }

    pub(super) fn end_at(&mut self, point: DVec3) {
        self.line_end = Some(point);
    }

    /// For a leg that is done. If no other starts now, it goes on until the body is on its last
    /// stance. Tells whether it is there already.
    pub(super) fn finish(&mut self, position: DVec3) -> bool {
        self.runs_on = false;
        match &mut self.line_end {
            Some(end) => {
                *end = self.to;
                position == self.to
            }
            None => position.y <= self.to.y + EPSILON,
        }
    }

    /// All the space that the body may pass through.
    pub(super) fn bounds(&self, body: &Body) -> Aabb {
        let [first, second] = self.halves;
        let ends = [self.from, self.to, self.line_end.unwrap_or(self.to)];
        let [from, to, end] = ends.map(|at| body.bounds(at.into()));
        let bounds = from.union(&to).union(&end);
        let headroom = if self.is_jump() { JUMP_HEADROOM } else { 0.0 };
        bounds.union(&bounds.moved([self.lean.x, 0.0, self.lean.y])).between(
            bounds.bottom().min(first.landing),
            bounds.top().max(first.level.max(second.level) + body.height + headroom),
        )
    }

    /// Curves the move to the right, as far as the body stays in its own cells and clear of blocks.
    pub(super) fn keep_right(&mut self, body: &Body, context: &mut MovementContext) {
        let slack = (f64::from(body.cells()) - body.width) / 2.0;
        let right = (self.to - self.from).xz().perp().normalize_or_zero() * slack;
        for lean in [right, right / 3.0] {
            self.lean = lean;
            if self.is_level() && context.stays_clear(body, &self.bounds(body)) {
                return;
            }
        }
        self.lean = DVec2::ZERO;
    }

    /// The position with the sideways curve added, given one on the straight line.
    pub(super) fn leaning(&self, position: DVec3) -> DVec3 {
        if self.lean == DVec2::ZERO {
            return position;
        }
        let done = position.distance(self.from) / self.to.distance(self.from);
        let aside = self.lean * (4.0 * done.min(1.0 - done)).clamp(0.0, 1.0);
        position + DVec3::new(aside.x, 0.0, aside.y)
    }

    /// Takes on the heights that the rules give after a change to the blocks.
    pub(super) fn revise(
        &mut self,
        halves: [HalfMove; 2],
        body: &Body,
        context: &mut MovementContext,
    ) {
        self.halves = halves;
        if self.lean != DVec2::ZERO {
            self.keep_right(body, context);
        }
    }

    /// Collects the boxes that the body could touch on the rest of the leg into `solids`, so that
    /// no block is read while it walks.
    pub(super) fn survey(
        &mut self,
        body: &Body,
        position: DVec3,
        context: &mut MovementContext,
        solids: &mut Vec<Collider>,
    ) {
        if self.is_link() || self.is_jump() {
            return;
        } else if self.can_glide(body, position) {
            self.kind = LegKind::Glide;
            return;
        }
        let space = self.bounds(body).union(&body.bounds(position.into()));
        gather(context.blocks, body, &space, context.colliders);
        let near = space.grown(4.0 * EPSILON);
        solids.clear();
        solids.extend(
            context.colliders.iter().filter(|it| it.blocks_the_way() && it.bounds.overlaps(&near)),
        );
        (self.kind, self.half) =
            (LegKind::Uneven, self.half.max(self.is_half_done(position).into()));
    }

    /// Tells whether the leg is done.
    pub(super) fn advance(
        &mut self,
        motion: &mut Motion,
        surroundings: Surroundings,
        budget: &mut MoveBudget,
    ) -> bool {
        match self.kind {
            LegKind::Glide => return self.glide(motion, budget),
            LegKind::Jump(_) | LegKind::SpoiltJump(_) => {
                return self.jump(motion, surroundings.body, budget);
            }
            LegKind::Link(kind, done) => return self.cross(kind, done, motion, budget),
            LegKind::Uneven if self.from.xz() != self.to.xz() => {}
            LegKind::Uneven if surroundings.body.lives_in_water() => {
                return self.glide(motion, budget);
            }
            LegKind::Uneven => return self.climb(motion, surroundings, budget),
        }
        while self.advance_half(motion, surroundings, budget) {
            if self.half == 1 {
                return self.runs_on || motion.position.y <= self.to.y + EPSILON;
            }
            (self.half, self.hopping) = (1, true);
        }
        false
    }

    fn glide(&self, motion: &mut Motion, budget: &mut MoveBudget) -> bool {
        let end = self.line_end.unwrap_or(self.to);
        let length = motion.position.distance(end);
        let arrives = length <= budget.distance;
        motion.position =
            if arrives { end } else { along(motion.position, end, budget.distance / length) };
        (motion.fall_speed, budget.distance) = (0.0, (budget.distance - length).max(0.0));
        arrives
    }

    fn climb(
        &self,
        motion: &mut Motion,
        surroundings: Surroundings,
        budget: &mut MoveBudget,
    ) -> bool {
        let (y, reach) = (motion.position.y, LADDER_SPEED * TICK_SECONDS);
        motion.fall_speed = 0.0;
        if std::mem::take(&mut budget.vertical) {
            motion.move_to_height(surroundings, self.to.y.clamp(y - reach, y + reach));
        }
        motion.position.y == self.to.y
    }

    fn advance_half(
        &mut self,
        motion: &mut Motion,
        surroundings: Surroundings,
        budget: &mut MoveBudget,
    ) -> bool {
        let HalfMove { level, landing } = self.halves[usize::from(self.half)];
        let end = if self.half == 0 { self.from.xz().midpoint(self.to.xz()) } else { self.to.xz() };
        let y = motion.position.y;
        self.hopping &= y < level - EPSILON;
        if std::mem::take(&mut budget.vertical) {
            if self.hopping {
                motion.fall_speed = 0.0;
                motion.move_to_height(surroundings, level.min(y + HOP_SPEED * TICK_SECONDS));
            } else {
                motion.fall(surroundings, if y > level + EPSILON { level } else { landing });
            }
        }

        // Do not move sideways while the body is far below the half-move's level, or above it with
        // something in the way of coming down.
        let (body, y) = (surroundings.body, motion.position.y);
        let ahead = body.bounds(motion.position.into()).union(&body.bounds([end.x, y, end.y]));
        let too_low = self.hopping && level - y > body.height;
        let too_high = y > level + EPSILON
            && !Rules::new(body, surroundings.colliders)
                .is_clear(&ahead.between(level, ahead.top()));
        if too_low || too_high {
            return false;
        }
        let left_over = motion.move_toward(surroundings, end, budget.distance);
        self.hopping |= left_over.is_none();
        budget.distance = left_over.unwrap_or(0.0);
        motion.position.xz() == end && y >= landing - EPSILON
    }
}

/// A share of the way between two points. `lerp` would turn a height of 3 at both ends into
/// 2.9999999999999996, which a client that rounds down takes to be inside the floor.
fn along(from: DVec3, to: DVec3, share: f64) -> DVec3 {
    from + (to - from) * share
}

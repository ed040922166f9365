//! The live blocks, and what walkers ask of them.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{DoorTracker, Reservations};
use crate::nav::{Body, Collider, DIRECTIONS, Iteration, Move, MoveFinder, Rules, gather};
use crate::util::Random;
use crate::world::{Aabb, Blocks, Cell, EPSILON};

pub(crate) struct MovementContext<'a> {
    pub(crate) blocks: &'a Blocks,
    /// Only its regions are read, to keep side steps out of excluded ones.
    pub(crate) iteration: &'a Iteration,
    pub(crate) colliders: &'a mut Vec<Collider>,
    pub(crate) doors: &'a mut DoorTracker,
    pub(crate) reservations: &'a mut Reservations,
    pub(crate) random: &'a mut Random,
}

/// A move leads to a neighbouring centre. Only a jump leads further.
pub(super) fn is_within_a_move(from: DVec3, to: DVec2) -> bool {
    (to - from.xz()).abs().max_element() <= 1.0 + EPSILON
}

/// The centres that one move could take a body to.
pub(super) fn centres_around(body: &Body, from: DVec3) -> impl Iterator<Item = DVec2> {
    let [x, z] = body.anchor(from.into());
    let centres = DIRECTIONS.into_iter().map(move |[dx, dz]| body.centre([x + dx, z + dz]).into());
    centres.filter(move |centre| is_within_a_move(from, *centre))
}

impl MovementContext<'_> {
    pub(super) fn rules<'a>(&'a mut self, body: &'a Body, space: &Aabb) -> Rules<'a> {
        gather(self.blocks, body, space, self.colliders);
        Rules::new(body, self.colliders)
    }

    /// The move or the jump from one stance to another.
    pub(super) fn move_between(&mut self, body: &Body, from: DVec3, to: DVec3) -> Option<Move> {
        let span = (to - from).abs();
        if body.flies {
            let space = body.bounds(from.into()).union(&body.bounds(to.into()));
            let is_near = span.max_element() <= 1.0 + EPSILON;
            return is_near
                .then(|| self.rules(body, &space).move_between(from.into(), to.into()))?;
        } else if !is_within_a_move(from, to.xz()) {
            let is_in_range = span.xz().max_element() <= f64::from(body.jump) + 1.0 + EPSILON;
            return is_in_range.then(|| self.move_in_reach(body, from, to))?;
        }
        let plain = MoveFinder::new(self.blocks, body).plain_move_between(from.into(), to.into());
        if plain.is_some() {
            return plain;
        }
        // Most other moves stay between the heights of their ends, so try with the few blocks there
        // before gathering all that a move can reach.
        let heights = from.y.min(to.y)..=from.y.max(to.y);
        let between = body.bounds(from.into()).union(&body.bounds(to.into()));
        let is_plain = |found: &Move| {
            let mut all = found.halves.iter().flat_map(|half| [half.level, half.landing]);
            found.doors.is_empty() && all.all(|y| heights.contains(&y))
        };
        let found = self.rules(body, &between).move_between(from.into(), to.into());
        if found.as_ref().is_some_and(is_plain) {
            return found;
        }
        self.move_in_reach(body, from, to)
    }

    fn move_in_reach(&mut self, body: &Body, from: DVec3, to: DVec3) -> Option<Move> {
        self.rules(body, &body.reach(from.into(), to.xz().into()))
            .move_between(from.into(), to.into())
    }

    /// The closed doors that a body would stand in at a stance. `None` if it is no stance.
    pub(super) fn doors_at(&mut self, body: &Body, stance: DVec3) -> Option<Vec<Cell>> {
        let bounds = body.bounds(stance.into());
        self.rules(body, &bounds).stance(stance.into())?;
        let closed = self
            .colliders
            .iter()
            .filter(|collider| collider.is_solid_now() && collider.bounds.overlaps(&bounds));
        Some(closed.filter_map(|collider| Some(collider.door?.door)).collect())
    }

    /// Whether a space is free, whichever way any door swings.
    pub(super) fn stays_clear(&mut self, body: &Body, space: &Aabb) -> bool {
        gather(self.blocks, body, space, self.colliders);
        !self
            .colliders
            .iter()
            .any(|collider| collider.blocks_the_way() && collider.bounds.overlaps(space))
    }
}

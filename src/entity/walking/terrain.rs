//! The live blocks, and what walkers ask of them.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::leg::Leg;
use super::{Doors, Spots};
use crate::entity::CreatureType;
use crate::nav::{Body, DIRECTIONS, Iteration, Move, Piece, Rules, gather};
use crate::world::{Aabb, Blocks, Cell, EPSILON, Random};

pub(in crate::entity) struct Terrain<'a> {
    pub(in crate::entity) blocks: &'a Blocks,
    /// For its regions.
    pub(in crate::entity) iteration: &'a Iteration,
    pub(in crate::entity) pieces: &'a mut Vec<Piece>,
    pub(in crate::entity) doors: &'a mut Doors,
    pub(in crate::entity) spots: &'a mut Spots,
    pub(in crate::entity) random: &'a mut Random,
}

fn is_within_a_move(from: DVec3, to: DVec2) -> bool {
    (to - from.xz()).abs().max_element() <= 1.0 + EPSILON
}

/// The centres that one move could take a body to.
pub(super) fn centres_around(body: &Body, from: DVec3) -> impl Iterator<Item = DVec2> {
    let [x, z] = body.anchor(from.into());
    let centres = DIRECTIONS.into_iter().map(move |[dx, dz]| body.centre([x + dx, z + dz]).into());
    centres.filter(move |centre| is_within_a_move(from, *centre))
}

impl Terrain<'_> {
    fn rules<'a>(&'a mut self, body: &'a Body, space: &Aabb) -> Rules<'a> {
        gather(self.blocks, body, space, self.pieces);
        Rules::new(body, self.pieces)
    }

    pub(super) fn move_between(&mut self, body: &Body, from: DVec3, to: DVec3) -> Option<Move> {
        is_within_a_move(from, to.xz()).then_some(())?;
        // Most moves stay between the heights of their ends, and so depend on few blocks.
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
        self.rules(body, &body.reach(from.into(), to.xz().into()))
            .move_between(from.into(), to.into())
    }

    /// The closed doors that a body would stand in at a stance. `None` if it is no stance.
    pub(super) fn doors_at(&mut self, body: &Body, stance: DVec3) -> Option<Vec<Cell>> {
        let bounds = body.bounds(stance.into());
        self.rules(body, &bounds).stance(stance.into())?;
        let closed = self
            .pieces
            .iter()
            .filter(|piece| piece.is_solid_now() && piece.bounds.overlaps(&bounds));
        Some(closed.filter_map(|piece| Some(piece.door?.door)).collect())
    }

    /// Whether a space is free, whichever way any door swings.
    pub(super) fn stays_clear(&mut self, body: &Body, space: &Aabb) -> bool {
        gather(self.blocks, body, space, self.pieces);
        !self.pieces.iter().any(|piece| piece.blocks_the_way() && piece.bounds.overlaps(space))
    }

    /// Whether a creature may make a move that no search has given it: it enters no region that
    /// it excludes, and passes no door that is open only for the moment.
    fn permits(&self, kind: &CreatureType, leg: &Leg) -> bool {
        let (body, from, to) = (&kind.body, leg.from.into(), leg.to.into());
        self.iteration.overlays.barrier(body, &kind.layers, from, to).is_none()
            && self.doors.held_open_in(&leg.bounds(body)).is_none()
    }

    /// Whether a creature could go from one stance to another without a search.
    pub(super) fn connects(&mut self, kind: &CreatureType, from: DVec3, to: DVec3) -> bool {
        self.move_between(&kind.body, from, to)
            .is_some_and(|found| self.permits(kind, &Leg::new(from, to, found.halves)))
    }

    /// The move from a stance to a centre, if it is fit for stepping aside: it opens no door,
    /// and leads into no water from dry ground.
    pub(super) fn side_step(&mut self, kind: &CreatureType, from: DVec3, to: DVec2) -> Option<Leg> {
        let rules = self.rules(&kind.body, &kind.body.reach(from.into(), to.into()));
        let mut plain = None;
        rules.moves(from.into(), to.into(), |found| {
            plain = plain.take().or(found.doors.is_empty().then_some(found));
        });
        let found = plain?;
        let to = DVec3::new(to.x, found.landing(), to.y);
        let (start, end) = (rules.stance(from.into())?, rules.stance(to.into())?);
        Some(Leg::new(from, to, found.halves))
            .filter(|leg| (start.in_water || !end.in_water) && self.permits(kind, leg))
    }
}

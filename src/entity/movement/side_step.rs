//! The moves that a body makes without a search, to get out of another's way.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::avoidance::Avoidance;
use super::context::is_within_a_move;
use super::leg::Leg;

impl Avoidance<'_, '_> {
    /// Whether a creature may make a move that no search has given it: it enters no region that
    /// it excludes, and passes no door that is open only for the moment.
    fn permits(&self, leg: &Leg) -> bool {
        let (body, from, to) = (self.body, leg.from.into(), leg.to.into());
        self.context.iteration.overlays.barrier(body, self.layers, from, to).is_none()
            && self.context.doors.held_open_in(&leg.bounds(body)).is_none()
    }

    /// Whether a creature could go from one stance to another without a search, and so without
    /// a jump.
    pub(super) fn connects(&mut self, from: DVec3, to: DVec3) -> bool {
        is_within_a_move(from, to.xz())
            && self
                .context
                .move_between(self.body, from, to)
                .is_some_and(|found| self.permits(&Leg::new(from, to, found.halves)))
    }

    /// The first of the moves along single axes that lead to a stance diagonally ahead. A slim body
    /// on a straight line passes corners that are too near for the diagonal move.
    pub(super) fn step_past_corner(&mut self, from: DVec3, to: DVec3) -> Option<Leg> {
        (0..3).filter(|&axis| from[axis] != to[axis]).find_map(|axis| {
            let mut between = from;
            between[axis] = to[axis];
            let found = self.context.move_between(self.body, from, between)?;
            let leg = Leg::new(from, between, found.halves);
            let is_fit =
                leg.can_glide(self.body, from) && found.doors.is_empty() && self.permits(&leg);
            (is_fit && (between == to || self.step_past_corner(between, to).is_some()))
                .then_some(leg)
        })
    }

    /// The move from a stance to a centre, if it is fit for stepping aside: it opens no door,
    /// and leads into no water from dry ground.
    pub(super) fn side_step(&mut self, from: DVec3, to: DVec2) -> Option<Leg> {
        if self.body.flies {
            let to = DVec3::new(to.x, from.y, to.y);
            let found = self.context.move_between(self.body, from, to)?;
            return Some(Leg::new(from, to, found.halves)).filter(|leg| self.permits(leg));
        }
        let rules = self.context.rules(self.body, &self.body.reach(from.into(), to.into()));
        let mut plain = None;
        rules.moves(from.into(), to.into(), |found| {
            if plain.is_none() && found.doors.is_empty() {
                plain = Some(found);
            }
        });
        let found = plain?;
        let to = DVec3::new(to.x, found.landing(), to.y);
        let (start, end) = (rules.stance(from.into())?, rules.stance(to.into())?);
        Some(Leg::new(from, to, found.halves))
            .filter(|leg| (start.in_water || !end.in_water) && self.permits(leg))
    }
}

//! Moves straight up and down: on a ladder, or through water.

use super::boxes::{HalfMove, Move, Rules};
use super::collider::ColliderKind;
use super::cost::{COST_UNIT, DOOR_COST};
use super::sea::cell_bottom;
use super::stance::{Edge, Stance};
use crate::world::{Aabb, EPSILON};

impl Rules<'_> {
    /// Whether a land creature gets from one height to another by a ladder.
    pub(super) fn has_ladder_between(&self, start: &Aabb, end: &Aabb) -> bool {
        let is_on_ladder = |bounds| self.feet_are_in(bounds, ColliderKind::Ladder);
        let climbs = self.body.climbs && !self.body.lives_in_water();
        climbs && (is_on_ladder(start) || is_on_ladder(end))
    }

    /// Whether it gets there by swimming.
    fn has_water_between(&self, start: &Aabb, end: &Aabb) -> bool {
        if self.body.lives_in_water() {
            return self.sea_stance(end).is_some();
        }
        let is_in_water = |bounds: &Aabb| {
            let is_at_cell_bottom = bounds.bottom() - cell_bottom(bounds.bottom()) <= EPSILON;
            is_at_cell_bottom && self.feet_are_in(bounds, ColliderKind::Water)
        };
        self.body.swims_up && is_in_water(start) && is_in_water(end)
    }

    /// The move from one stance to another of its column, at the height `to`.
    pub(crate) fn climb(&self, from: [f64; 3], to: f64) -> Option<Move> {
        let (start, end) = (self.body.bounds(from), self.body.bounds([from[0], to, from[2]]));
        let has_hold =
            || self.has_ladder_between(&start, &end) || self.has_water_between(&start, &end);
        if (from[1] - to).abs() > 1.0 + EPSILON || !has_hold() {
            return None;
        }
        let shaft = start.union(&end);
        let doors = self.doors_in(&shaft);
        let door_cost = (doors.len() - self.doors_in(&start).len()) as u32 * DOOR_COST;
        let halves =
            [HalfMove { level: from[1].max(to), landing: to }, HalfMove { level: to, landing: to }];
        self.with_open(&doors).is_clear(&shaft).then_some(Move { halves, doors, door_cost })
    }

    /// Appends every such move from a stance.
    pub(super) fn climbs(&self, from: &Stance, edges: &mut Vec<Edge>) {
        let body = self.body;
        let near = from.feet - 1.0..from.feet + 1.0 + 2.0 * EPSILON;
        for to in self.stances_within(body.centre(from.anchor), near) {
            if !to.is_at(from)
                && (body.swims || !to.afloat)
                && let Some(climb) = self.climb(from.position(body), to.feet)
            {
                let cost = COST_UNIT + self.climb_penalty(from, &to) + climb.door_cost;
                edges.push(Edge { to, cost, direction: None });
            }
        }
    }

    fn climb_penalty(&self, from: &Stance, to: &Stance) -> u32 {
        let [start, end] = [from, to].map(|stance| self.body.bounds(stance.position(self.body)));
        if self.body.lives_in_water() {
            to.penalty
        } else if self.has_ladder_between(&start, &end) {
            0
        } else {
            self.water_cost(&end).unwrap_or(0)
        }
    }
}

//! The rules for a flier: it has a stance at every whole height at which it is in the open air,
//! and moves to the 26 around that.

use std::ops::Range;

use super::boxes::{HalfMove, Move, Rules};
use super::collider::{Collider, ColliderKind};
use super::cost::units;
use super::finder::MoveFinder;
use super::stance::{Edge, Stance};
use crate::world::{Aabb, EPSILON, round_down};

impl Collider {
    pub(crate) fn stops_fliers(&self) -> bool {
        self.blocks_the_way() || self.kind == ColliderKind::Water
    }
}

/// The offsets of a cell and of the 26 around it.
fn offsets() -> impl Iterator<Item = [i32; 3]> {
    (0..27).map(|i| [i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1])
}

impl Rules<'_> {
    /// Whether a space holds no box, liquid or fire.
    pub(crate) fn is_open_air(&self, space: &Aabb) -> bool {
        !self.column(space).any(|it| it.stops_fliers() && it.bounds.overlaps_on(space, 1))
    }

    /// The colliders do not tell of the world's height, which a [`MoveFinder`] adds.
    pub(super) fn flight_stance(&self, position: [f64; 3]) -> Option<Stance> {
        let feet = position[1].round();
        let is_whole = (position[1] - feet).abs() <= EPSILON;
        (is_whole && self.is_open_air(&self.body.bounds(position)))
            .then(|| Stance::at(self.body.anchor(position), feet))
    }

    pub(super) fn flight(&self, from: [f64; 3], to: [f64; 3]) -> Option<Move> {
        let space = self.body.bounds(from).union(&self.body.bounds(to));
        self.is_open_air(&space).then(|| Move::across(HalfMove { level: to[1], landing: to[1] }))
    }
}

impl MoveFinder<'_> {
    /// The heights of the feet at which all of the body is inside the world.
    pub(crate) fn flight_heights(&self) -> Range<i32> {
        let world = self.blocks.heights();
        world.start..round_down(f64::from(world.end) - self.body.height + EPSILON) + 1
    }

    pub(super) fn flight_stances(
        &mut self,
        anchor: [i32; 2],
        cells: Range<i32>,
        found: &mut Vec<Stance>,
    ) {
        let (body, allowed) = (self.body, self.flight_heights());
        let heights = cells.start.max(allowed.start)..cells.end.min(allowed.end);
        if heights.is_empty() {
            return;
        }
        let at = |y: i32| Stance::at(anchor, y.into()).position(body);
        self.gather(&body.bounds(at(heights.start)).union(&body.bounds(at(heights.end - 1))));
        let rules = Rules::new(body, &self.colliders);
        found.extend(heights.filter_map(|y| rules.flight_stance(at(y))));
    }

    /// Appends the moves from a stance, each of which also leads back.
    pub(crate) fn flights(&mut self, from: &Stance, edges: &mut Vec<Edge>) {
        let ends = self.flights_from(from.position(self.body), from);
        for (to, length) in ends.into_iter().filter(|(to, _)| !to.is_at(from)) {
            edges.push(Edge { to, cost: units(length), direction: None });
        }
    }

    /// The nearest stance that a body at `position` can fly straight to.
    pub(super) fn flight_stance_beside(&mut self, position: [f64; 3]) -> Option<Stance> {
        let nearest = Stance::at(self.body.anchor(position), position[1].round());
        let ends = self.flights_from(position, &nearest).into_iter();
        ends.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(stance, _)| stance)
    }

    /// Those of the 27 stances around `middle` that lie open from a position, and how far each is.
    fn flights_from(&mut self, start: [f64; 3], middle: &Stance) -> Vec<(Stance, f64)> {
        let (body, allowed) = (self.body, self.flight_heights());
        self.gather(&body.bounds(middle.position(body)).grown(1.0));
        let rules = Rules::new(body, &self.colliders);
        let end = |[x, y, z]: [i32; 3]| {
            let anchor = [middle.anchor[0] + x, middle.anchor[1] + z];
            let to = Stance::at(anchor, middle.feet + f64::from(y));
            let end = to.position(body);
            let length = (0..3).map(|i| (end[i] - start[i]).powi(2)).sum::<f64>().sqrt();
            let is_open = allowed.contains(&to.cell_y()) && rules.flight(start, end).is_some();
            is_open.then_some((to, length))
        };
        offsets().filter_map(end).collect()
    }
}

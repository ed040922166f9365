//! The rules for a body that lives in water: it has a stance in every cell of it, and neither
//! steps nor falls.

use super::boxes::{HalfMove, Rules};
use super::collider::ColliderKind;
use super::stance::Stance;
use crate::world::{Aabb, EPSILON};

pub(super) fn cell_bottom(y: f64) -> f64 {
    (y + EPSILON).floor()
}

impl Rules<'_> {
    /// Whether there is water at the feet in every column of a space.
    fn is_all_water(&self, space: &Aabb) -> bool {
        let columns =
            |axis: usize| (space.max[axis] - EPSILON).ceil() - (space.min[axis] + EPSILON).floor();
        self.at_feet(space, ColliderKind::Water).count() as f64 == columns(0) * columns(2)
    }

    pub(super) fn sea_stance(&self, bounds: &Aabb) -> Option<Stance> {
        let feet = cell_bottom(bounds.bottom());
        let water = self.water_cost(bounds)?;
        let anchor = self.body.anchor(bounds.centre());
        let penalty = water.max(self.hindrance(bounds));
        let stance = Stance { anchor, feet, penalty, in_water: true, afloat: false };
        (bounds.bottom() - feet <= EPSILON && self.is_all_water(bounds)).then_some(stance)
    }

    pub(super) fn sea_half_move(&self, sweep: &Aabb) -> Option<HalfMove> {
        let level = cell_bottom(sweep.bottom());
        let space = sweep.between(level, sweep.top());
        (self.is_all_water(&space) && self.is_clear(&space))
            .then_some(HalfMove { level, landing: level })
    }

    /// It stays in its cell of water, drops into the topmost below, or is stranded.
    pub(super) fn sea_rest(&self, bounds: &Aabb) -> (f64, bool) {
        let (own, ground) = (cell_bottom(bounds.bottom()), self.top_below(bounds));
        let waters = self.column(bounds).filter(|collider| collider.kind == ColliderKind::Water);
        let below = waters.filter(|collider| collider.bounds.bottom() <= own);
        let cell = below.map(|collider| own.min(collider.bounds.top() - 1.0)).reduce(f64::max);
        match cell.filter(|&y| y >= ground.y - EPSILON) {
            Some(y) => (y, true),
            None => (ground.y, ground.firm),
        }
    }
}

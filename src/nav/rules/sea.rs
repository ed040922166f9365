//! The rules for a body that lives in water: it has a stance in every cell of it, and neither
//! steps nor falls.

use super::{HalfMove, Rules, Stance};
use crate::nav::Kind;
use crate::world::{Aabb, EPSILON};

fn cell_bottom(y: f64) -> f64 {
    (y + EPSILON).floor()
}

impl Rules<'_> {
    /// Whether there is water at the feet in every column of a space.
    fn is_all_water(&self, space: &Aabb) -> bool {
        let columns =
            |axis: usize| (space.max[axis] - EPSILON).ceil() - (space.min[axis] + EPSILON).floor();
        self.at_feet(space, Kind::Water).count() as f64 == columns(0) * columns(2)
    }

    pub(super) fn sea_stance(&self, bounds: &Aabb) -> Option<Stance> {
        let feet = cell_bottom(bounds.bottom());
        let toll = self.at_feet(bounds, Kind::Water).map(|piece| piece.cost).max()?;
        let stance = Stance { feet, toll, in_water: true, afloat: false };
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
        let waters = self.column(bounds).filter(|piece| piece.kind == Kind::Water);
        let below = waters.filter(|piece| piece.bounds.bottom() <= own);
        let cell = below.map(|piece| own.min(piece.bounds.top() - 1.0)).reduce(f64::max);
        match cell.filter(|&y| y >= ground.y - EPSILON) {
            Some(y) => (y, true),
            None => (ground.y, ground.firm),
        }
    }
}

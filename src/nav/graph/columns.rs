//! Sets of the columns in a tile's grid.

use super::position::{GRID, TilePos};
use crate::nav::rules::BodyClass;
use crate::world::Area;

/// A row of bits for each z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::nav) struct ColumnSet(pub(in crate::nav) [u64; GRID]);

impl ColumnSet {
    pub(in crate::nav) const NONE: Self = Self([0; GRID]);
    pub(in crate::nav) const ALL: Self = Self([(1 << GRID) - 1; GRID]);

    /// The anchors whose moves could depend on blocks in `changed`.
    pub(in crate::nav) fn affected(
        tile: TilePos,
        changed: Area,
        class: BodyClass,
        spill: i32,
    ) -> Option<Self> {
        let (corner, margin) = (tile.grid_corner(), spill + i32::from(class.jump));
        let [xs, zs] = [0, 1].map(|i| {
            let first = changed.min[i] - i32::from(class.width) - margin;
            let last = changed.max[i] + 1 + margin;
            [first, last + 1].map(|value| (value - corner[i]).clamp(0, GRID as i32) as usize)
        });
        let mut rows = [0; GRID];
        rows[zs[0]..zs[1]].fill((1 << xs[1]) - (1 << xs[0]));
        Some(Self(rows)).filter(|columns| *columns != Self::NONE)
    }

    pub(in crate::nav) fn with_neighbours(&self) -> Self {
        Self(std::array::from_fn(|z| {
            let rows = self.0[z.saturating_sub(1)] | self.0[z] | self.0[(z + 1).min(GRID - 1)];
            (rows << 1 | rows | rows >> 1) & Self::ALL.0[z]
        }))
    }

    pub(in crate::nav) fn contains(&self, column: usize) -> bool {
        self.0[column / GRID] >> (column % GRID) & 1 == 1
    }

    pub(in crate::nav) fn insert(&mut self, column: usize) {
        self.0[column / GRID] |= 1 << (column % GRID);
    }

    pub(in crate::nav) fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(row, more)| *row |= more);
    }
}

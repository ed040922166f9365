//! Sets of the columns in a tile's grid.

use super::tile::GRID;
use super::{Body, TilePos};
use crate::world::Area;

/// A row of bits for each z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Columns(pub(super) [u64; GRID]);

impl Columns {
    pub(super) const NONE: Self = Self([0; GRID]);
    pub(super) const ALL: Self = Self([(1 << GRID) - 1; GRID]);

    /// The anchors whose moves could depend on blocks in `changed`.
    pub(super) fn affected(
        tile: TilePos,
        changed: &[Area],
        body: &Body,
        spill: i32,
    ) -> Option<Self> {
        let corner = tile.grid_corner();
        let mut rows = [0; GRID];
        for area in changed {
            let [xs, zs] = [0, 1].map(|i| {
                let (first, last) = (area.min[i] - body.cells() - spill, area.max[i] + 1 + spill);
                [first, last + 1].map(|value| (value - corner[i]).clamp(0, GRID as i32) as usize)
            });
            rows[zs[0]..zs[1]].iter_mut().for_each(|row| *row |= (1 << xs[1]) - (1 << xs[0]));
        }
        Some(Self(rows)).filter(|columns| *columns != Self::NONE)
    }

    pub(super) fn with_neighbours(&self) -> Self {
        Self(std::array::from_fn(|z| {
            let rows = self.0[z.saturating_sub(1)] | self.0[z] | self.0[(z + 1).min(GRID - 1)];
            (rows << 1 | rows | rows >> 1) & Self::ALL.0[z]
        }))
    }

    pub(super) fn contains(&self, column: usize) -> bool {
        self.0[column / GRID] >> (column % GRID) & 1 == 1
    }

    pub(super) fn insert(&mut self, column: usize) {
        self.0[column / GRID] |= 1 << (column % GRID);
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(row, more)| *row |= more);
    }

    /// In ascending order.
    pub(super) fn iter(self) -> impl Iterator<Item = usize> {
        (0..GRID).flat_map(move |z| {
            let rest =
                std::iter::successors(Some(self.0[z]), |bits| Some(bits & bits.wrapping_sub(1)));
            rest.take_while(|bits| *bits != 0)
                .map(move |bits| z * GRID + bits.trailing_zeros() as usize)
        })
    }
}

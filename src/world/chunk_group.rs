//! The unit in which land is loaded and unloaded.

use super::{Area, Cell, ChunkPos, MAX_HEIGHT};

/// 2 × 2 chunks, which is 32 × 32 columns. That is the size of a navigation tile, so a tile never
/// has to be built again for land that arrives in parts. Its coordinates count groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ChunkGroup(pub(crate) [i32; 2]);

impl ChunkGroup {
    pub(crate) const SIDE: i32 = 32;

    pub(crate) fn of(cell: Cell) -> Self {
        Self([cell.x >> 5, cell.z >> 5])
    }

    pub(crate) fn at(position: impl Into<[f64; 3]>) -> Self {
        Self::of(Cell::containing(position.into()))
    }

    pub(crate) fn of_chunk(at: ChunkPos) -> Self {
        Self([at.x >> 1, at.z >> 1])
    }

    /// The groups that have any of an area's columns.
    pub(crate) fn over(Area { min, max }: Area) -> impl Iterator<Item = Self> {
        let along = move |axis: usize| min[axis] >> 5..=max[axis] >> 5;
        along(1).flat_map(move |z| along(0).map(move |x| Self([x, z])))
    }

    pub(crate) fn chunks(self) -> [ChunkPos; 4] {
        let [x, z] = self.0.map(|value| value << 1);
        [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]].map(|[x, z]| ChunkPos::new(x, z))
    }

    /// Its lowest and its highest cell, over every height.
    pub(crate) fn corners(self) -> (Cell, Cell) {
        let [x, z] = self.0.map(|value| value << 5);
        (Cell::new(x, -MAX_HEIGHT, z), Cell::new(x | 31, MAX_HEIGHT, z | 31))
    }

    /// The groups that come within `blocks` of some column of this one. Each has a rank for
    /// loading, which is about the number of groups that are nearer.
    pub(crate) fn around(self, blocks: u32) -> impl Iterator<Item = (Self, u32)> {
        let [x, z] = self.0;
        let reach = blocks.div_ceil(Self::SIDE as u32) as i32;
        let gap = |groups: i32| groups.unsigned_abs().saturating_sub(1) * Self::SIDE as u32;
        (-reach..=reach)
            .flat_map(move |dz| (-reach..=reach).map(move |dx| (dx, dz)))
            .filter(move |(dx, dz)| gap(*dx).pow(2) + gap(*dz).pow(2) < blocks.pow(2).max(1))
            .map(move |(dx, dz)| (Self([x + dx, z + dz]), 3 * (dx * dx + dz * dz) as u32))
    }
}

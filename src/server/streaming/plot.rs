//! The unit in which land is loaded and unloaded.

use crate::world::{Area, Cell, MAX_HEIGHT};

/// 32 × 32 columns: four chunks, and one tile of the navigation map, which is thus built once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::server) struct Plot(pub(in crate::server) [i32; 2]);

impl Plot {
    pub(in crate::server) const SIDE: i32 = 32;

    pub(in crate::server) fn of(cell: Cell) -> Self {
        Self([cell.x >> 5, cell.z >> 5])
    }

    pub(in crate::server) fn at(position: impl Into<[f64; 3]>) -> Self {
        Self::of(Cell::containing(position.into()))
    }

    pub(in crate::server) fn of_chunk(at: [i32; 2]) -> Self {
        Self(at.map(|value| value >> 1))
    }

    /// Those that have any of an area's columns.
    pub(in crate::server) fn over(Area { min, max }: Area) -> impl Iterator<Item = Self> {
        let along = move |axis: usize| min[axis] >> 5..=max[axis] >> 5;
        along(1).flat_map(move |z| along(0).map(move |x| Self([x, z])))
    }

    pub(in crate::server) fn chunks(self) -> [[i32; 2]; 4] {
        let [x, z] = self.0.map(|value| value << 1);
        [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]]
    }

    /// Its first and its last column, over every height.
    pub(in crate::server) fn corners(self) -> (Cell, Cell) {
        let [x, z] = self.0.map(|value| value << 5);
        (Cell::new(x, -MAX_HEIGHT, z), Cell::new(x | 31, MAX_HEIGHT, z | 31))
    }

    /// Those that may come within `blocks` of a place in this one, each with a rank that is
    /// about how many of them are nearer.
    pub(super) fn around(self, blocks: u32) -> impl Iterator<Item = (Self, u32)> {
        let (reach, [x, z]) = (blocks.div_ceil(Self::SIDE as u32) as i32, self.0);
        let gap = |plots: i32| ((plots.unsigned_abs().max(1) - 1) * Self::SIDE as u32).pow(2);
        (-reach..=reach)
            .flat_map(move |dz| (-reach..=reach).map(move |dx| (dx, dz)))
            .filter(move |(dx, dz)| gap(*dx) + gap(*dz) < blocks.pow(2).max(1))
            .map(move |(dx, dz)| (Self([x + dx, z + dz]), 3 * (dx * dx + dz * dz) as u32))
    }
}

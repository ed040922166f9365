//! The address of one chunk.

use std::fmt;

use super::{Area, Cell, Section};

/// A chunk of 16 × 16 columns. Its coordinates count chunks, not blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ChunkPos {
    pub(crate) x: i32,
    pub(crate) z: i32,
}

impl ChunkPos {
    pub(crate) const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    /// The chunk that holds a cell.
    pub(crate) fn of(cell: Cell) -> Self {
        Self::of_column(cell.x, cell.z)
    }

    /// The chunk that holds the column of blocks at `x` and `z`.
    pub(crate) fn of_column(x: i32, z: i32) -> Self {
        Self::new(x >> 4, z >> 4)
    }

    pub(crate) fn offset(self, x: i32, z: i32) -> Self {
        Self::new(self.x + x, self.z + z)
    }

    /// The chunk's north-west cell at the height `y`.
    pub(crate) fn corner(self, y: i32) -> Cell {
        Cell::new(self.x << 4, y, self.z << 4)
    }

    pub(crate) fn area(self) -> Area {
        let (first, last) = (self.corner(0), Section::SIZE - 1);
        Area::between(first, first.offset(last, 0, last))
    }

    /// The rectangle of chunks from this one to `last`, row by row.
    pub(crate) fn through(self, last: Self) -> impl Iterator<Item = Self> {
        (self.z..=last.z).flat_map(move |z| (self.x..=last.x).map(move |x| Self::new(x, z)))
    }

    /// This chunk and its eight neighbours.
    pub(crate) fn with_neighbours(self) -> impl Iterator<Item = Self> {
        self.offset(-1, -1).through(self.offset(1, 1))
    }
}

impl fmt::Display for ChunkPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.z)
    }
}

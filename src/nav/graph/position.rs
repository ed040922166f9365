//! The addresses of tiles, and of the nodes in them.

use crate::world::{Area, Blocks, ChunkPos, Column};

/// A tile is this many columns a side.
pub(crate) const TILE_SIZE: i32 = 32;
/// The side of a tile's grid: its own columns, and a ring of ghosts around them.
pub(crate) const GRID: usize = TILE_SIZE as usize + 2;

/// The x and z of a tile, counted in tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TilePos(pub(crate) [i32; 2]);

/// A node is a tile and an index in it, so no edit renumbers another tile's nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeId {
    pub(crate) tile: TilePos,
    pub(crate) index: u32,
}

impl TilePos {
    #[inline(always)]
    pub(crate) fn of(column: [i32; 2]) -> Self {
        Self(column.map(|value| value.div_euclid(TILE_SIZE)))
    }

    /// The tile of a world column, and that column's place in its grid.
    #[inline(always)]
    pub(crate) fn locate(column: [i32; 2]) -> (Self, [u8; 2]) {
        (Self::of(column), column.map(|value| value.rem_euclid(TILE_SIZE) as u8 + 1))
    }

    /// The tiles that have any of these columns.
    pub(in crate::nav) fn over(area: Area) -> impl Iterator<Item = Self> {
        let (Self(first), Self(last)) = (Self::of(area.min), Self::of(area.max));
        (first[1]..=last[1]).flat_map(move |z| (first[0]..=last[0]).map(move |x| Self([x, z])))
    }

    pub(crate) fn origin(self) -> [i32; 2] {
        self.0.map(|value| value * TILE_SIZE)
    }

    /// Its own columns.
    pub(crate) fn area(self) -> Area {
        Area { min: self.origin(), max: self.origin().map(|value| value + TILE_SIZE - 1) }
    }

    /// The world column at 0, 0 of the grid.
    pub(crate) fn grid_corner(self) -> [i32; 2] {
        self.origin().map(|value| value - 1)
    }

    pub(crate) fn offset(self, [x, z]: [i32; 2]) -> Self {
        Self([self.0[0] + x, self.0[1] + z])
    }

    /// Whether any of its chunks is loaded. Otherwise it has no stances.
    pub(crate) fn is_loaded(self, blocks: &Blocks) -> bool {
        let first = ChunkPos::of_column(self.origin()[0], self.origin()[1]);
        first.through(first.offset(1, 1)).any(|at| matches!(blocks.chunk(at), Column::Loaded(_)))
    }
}

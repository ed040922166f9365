//! The stances and moves of one body in 32 × 32 columns, as flat arrays.
//!
//! A ring of *ghosts* repeats the stances just beyond the edge. Every move therefore ends
//! inside its own tile, and no edit renumbers another tile's nodes. A ghost has just the steps
//! that stay within the ring.

use std::ops::Range;
use std::sync::OnceLock;

use super::COST_UNIT;
use super::aids::TileAids;
use super::columns::Columns;
use super::components::Components;
use crate::world::EPSILON;

pub(super) const SIDE: i32 = 32;
/// The side with the ring of ghosts.
pub(super) const GRID: usize = SIDE as usize + 2;
/// Keeps the distance between neighbouring nodes within an `i16`.
pub(super) const MAX_STANCES_IN_COLUMN: usize = 900;

/// Straight ones first. The search takes the last of equal moves, which is then the longer.
pub(crate) const DIRECTIONS: [[i32; 2]; 8] =
    [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];
pub(crate) const MOVE_COSTS: [u32; 8] = {
    let (straight, diagonal) = (COST_UNIT, COST_UNIT / 70 * 99);
    [straight, straight, straight, straight, diagonal, diagonal, diagonal, diagonal]
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TilePos(pub(crate) [i32; 2]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeId {
    pub(crate) tile: TilePos,
    pub(crate) index: u32,
}

#[derive(Debug)]
pub(crate) struct Tile {
    /// Differs between any two builds that differ.
    pub(crate) version: u64,
    pub(crate) graph: Graph,
    /// The version that it was patched from, and the columns whose moves may differ from that.
    pub(super) patch: Option<(u64, Box<Columns>)>,
    pub(super) components: OnceLock<Components>,
    /// They follow from the graph alone, so the builder may add them at any time.
    pub(crate) aids: OnceLock<Box<TileAids>>,
}

/// Nodes are ordered by z, then x, then height.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Graph {
    /// The first node of each column of the grid, and the number of nodes.
    pub(super) starts: Vec<u32>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) feet: Vec<f64>,
    /// What a move onto each node costs beyond its length.
    pub(crate) tolls: Vec<u32>,
    /// Ordered by `from`.
    pub(super) extras: Vec<ExtraMove>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Node {
    /// For each direction, the target's index less this node's. 0 is no move.
    pub(crate) steps: [i16; 8],
    /// The column in the grid, where the tile's own are 1 to 32.
    pub(crate) x: u8,
    pub(crate) z: u8,
    pub(super) flags: u8,
}

/// A move with a cost of its own: on a ladder, or through a door.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ExtraMove {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) cost: u32,
}

/// The column of the grid that lies in a direction from another.
pub(super) fn neighbour(column: usize, [x, z]: [i32; 2]) -> usize {
    column.wrapping_add_signed((z * GRID as i32 + x) as isize)
}

impl Tile {
    /// After an edit they are found only when a search needs them, which is rarely before the
    /// tile's next edit.
    pub(crate) fn components(&self) -> &Components {
        self.components.get_or_init(|| Components::of_graph(&self.graph))
    }

    /// Whether the moves from a column of the grid may differ from those in an earlier version.
    pub(crate) fn may_differ(&self, version: u64, [x, z]: [u8; 2]) -> bool {
        let patch = self.patch.as_ref().filter(|(patched, _)| *patched == version);
        patch.is_none_or(|(_, columns)| columns.contains(z as usize * GRID + x as usize))
    }

    pub(crate) fn has_components(&self) -> bool {
        self.components.get().is_some()
    }

    pub(super) fn bytes(&self) -> usize {
        let Graph { starts, nodes, feet, tolls, extras } = &self.graph;
        let arrays = [
            size_of_val(&**starts),
            size_of_val(&**nodes),
            size_of_val(&**feet),
            size_of_val(&**tolls),
            size_of_val(&**extras),
        ];
        size_of::<Self>()
            + arrays.iter().sum::<usize>()
            + self.components.get().map_or(0, Components::bytes)
            + self.aids.get().map_or(0, |aids| aids.bytes())
    }
}

impl TilePos {
    pub(crate) fn of(column: [i32; 2]) -> Self {
        Self(column.map(|value| value.div_euclid(SIDE)))
    }

    /// The tile of a world column, and that column's place in its grid.
    #[inline(always)]
    pub(crate) fn locate(column: [i32; 2]) -> (Self, [u8; 2]) {
        (Self::of(column), column.map(|value| value.rem_euclid(SIDE) as u8 + 1))
    }

    pub(crate) fn origin(self) -> [i32; 2] {
        self.0.map(|value| value * SIDE)
    }

    /// The world column at 0, 0 of the grid.
    pub(crate) fn grid_corner(self) -> [i32; 2] {
        self.origin().map(|value| value - 1)
    }

    pub(crate) fn offset(self, [x, z]: [i32; 2]) -> Self {
        Self([self.0[0] + x, self.0[1] + z])
    }
}

impl Node {
    pub(super) const GHOST: u8 = 1;
    /// Some step ends on a toll.
    pub(super) const TOLLS: u8 = 2;
    pub(super) const EXTRAS: u8 = 4;
    pub(super) const FRONTIER: u8 = 8;
    pub(super) const AFLOAT: u8 = 16;

    /// All its moves are steps that cost just their length.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.flags == 0
    }

    #[inline(always)]
    pub(crate) fn is_ghost_at([x, z]: [u8; 2]) -> bool {
        x.wrapping_sub(1) | z.wrapping_sub(1) >= SIDE as u8
    }

    pub(crate) fn is_ghost(&self) -> bool {
        self.flags & Self::GHOST != 0
    }

    /// A move might lead from it into a chunk that is not loaded.
    pub(crate) fn is_frontier(&self) -> bool {
        self.flags & Self::FRONTIER != 0
    }

    pub(crate) fn is_afloat(&self) -> bool {
        self.flags & Self::AFLOAT != 0
    }

    pub(super) fn column(&self) -> usize {
        self.z as usize * GRID + self.x as usize
    }
}

/// Where a ghost's real node is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Crossing {
    /// The offset of the neighbouring tile.
    pub(crate) side: [i8; 2],
    /// In that tile's grid.
    pub(crate) column: [u8; 2],
    layer: u16,
}

impl Crossing {
    /// For the ghost in a column of the grid that has `layer` others below it.
    #[inline(always)]
    pub(crate) fn new(column: [u8; 2], layer: u16) -> Self {
        let own = column.map(|value| i32::from(value) - 1);
        let side = own.map(|value| value.div_euclid(SIDE) as i8);
        Self { side, column: own.map(|value| value.rem_euclid(SIDE) as u8 + 1), layer }
    }
}

impl Graph {
    pub(super) fn column(&self, column: usize) -> Range<u32> {
        self.starts[column]..self.starts[column + 1]
    }

    /// The nodes anchored at a world column of this tile, from the bottom up.
    pub(super) fn nodes_at(&self, anchor: [i32; 2]) -> Range<u32> {
        let [x, z] = anchor.map(|value| value.rem_euclid(SIDE) as usize + 1);
        self.column(z * GRID + x)
    }

    pub(super) fn has_feet_at(&self, index: u32, y: f64) -> bool {
        (self.feet[index as usize] - y).abs() <= EPSILON
    }

    pub(crate) fn crossing(&self, ghost: u32) -> Crossing {
        let node = &self.nodes[ghost as usize];
        Crossing::new([node.x, node.z], (ghost - self.starts[node.column()]) as u16)
    }

    /// The node of this tile that a neighbour's ghost repeats.
    pub(crate) fn arrival(&self, crossing: Crossing) -> u32 {
        self.starts[crossing.column[1] as usize * GRID + crossing.column[0] as usize]
            + u32::from(crossing.layer)
    }

    pub(super) fn extras_of(&self, index: u32) -> &[ExtraMove] {
        if self.nodes[index as usize].flags & Node::EXTRAS == 0 {
            return &[];
        }
        let extras = &self.extras[self.extras.partition_point(|extra| extra.from < index)..];
        &extras[..extras.partition_point(|extra| extra.from == index)]
    }

    /// Every move from a node, as its target and its whole cost.
    pub(crate) fn moves(&self, index: u32) -> impl Iterator<Item = (u32, u32)> {
        let steps = self.nodes[index as usize].steps.into_iter().zip(MOVE_COSTS);
        let steps = steps.filter(|(step, _)| *step != 0).map(move |(step, length)| {
            let to = index.wrapping_add_signed(step.into());
            (to, length + self.tolls[to as usize])
        });
        steps.chain(self.extras_of(index).iter().map(|extra| (extra.to, extra.cost)))
    }
}

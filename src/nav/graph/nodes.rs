//! The stances and moves of one body in 32 × 32 columns, as flat arrays.
//!
//! A ring of *ghosts* repeats the stances just beyond the edge. Every move but a jump therefore
//! ends inside its own tile, and no edit renumbers another tile's nodes. A ghost has just the
//! steps that stay within the ring.

use std::ops::Range;

use super::position::{GRID, TILE_SIZE};
use crate::nav::rules::{MOVE_COSTS, Stance};
use crate::world::EPSILON;

/// Nodes are ordered by z, then x, then height.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Graph {
    /// The first node of each column of the grid, and the number of nodes.
    pub(in crate::nav) starts: Vec<u32>,
    pub(crate) nodes: Vec<GraphNode>,
    pub(crate) feet: Vec<f64>,
    /// What a move onto each node costs beyond its length.
    pub(crate) penalties: Vec<u32>,
    /// Ordered by `from`.
    pub(in crate::nav) extras: Vec<ExtraMove>,
    /// Likewise.
    pub(in crate::nav) far_jumps: Vec<FarJump>,
    /// How many columns away the body's longest move ends.
    pub(in crate::nav) longest_move: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GraphNode {
    /// For each direction, the target's index less this node's. 0 is no move.
    pub(crate) steps: [i16; 8],
    /// The column in the grid, where the tile's own are 1 to 32.
    pub(crate) x: u8,
    pub(crate) z: u8,
    pub(in crate::nav) flags: u8,
}

/// A move with a cost of its own: a jump, or one on a ladder or through a door.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::nav) struct ExtraMove {
    pub(in crate::nav) from: u32,
    pub(in crate::nav) to: u32,
    pub(in crate::nav) cost: u32,
}

/// A jump that ends beyond the ring of ghosts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FarJump {
    pub(in crate::nav) from: u32,
    pub(crate) to: Stance,
    pub(crate) cost: u32,
    pub(in crate::nav) crossing: Crossing,
}

impl GraphNode {
    pub(in crate::nav) const GHOST: u8 = 1;
    /// Some step ends on a penalty.
    pub(in crate::nav) const PENALTIES: u8 = 2;
    pub(in crate::nav) const EXTRAS: u8 = 4;
    pub(in crate::nav) const FRONTIER: u8 = 8;
    pub(in crate::nav) const AFLOAT: u8 = 16;

    /// All its moves are steps that cost just their length.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.flags == 0
    }

    /// It is no ghost, and no move but its steps could lead from it.
    #[inline]
    pub(crate) fn has_only_steps(&self) -> bool {
        self.flags & !(Self::PENALTIES | Self::AFLOAT) == 0
    }

    #[inline(always)]
    pub(crate) fn is_ghost_at([x, z]: [u8; 2]) -> bool {
        x.wrapping_sub(1) | z.wrapping_sub(1) >= TILE_SIZE as u8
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

    pub(in crate::nav) fn column(&self) -> usize {
        self.z as usize * GRID + self.x as usize
    }
}

/// Where a ghost's real node is, or the end of a far jump.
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
        Self::beyond(column.map(|value| i32::from(value) - 1), layer)
    }

    /// For a stance in a column that is counted from the tile's origin.
    #[inline(always)]
    pub(super) fn beyond(own: [i32; 2], layer: u16) -> Self {
        let side = own.map(|value| value.div_euclid(TILE_SIZE) as i8);
        Self { side, column: own.map(|value| value.rem_euclid(TILE_SIZE) as u8 + 1), layer }
    }
}

impl Graph {
    pub(in crate::nav) fn column(&self, column: usize) -> Range<u32> {
        self.starts[column]..self.starts[column + 1]
    }

    /// The nodes in a column of the grid, from the bottom up.
    #[inline(always)]
    pub(crate) fn nodes_in(&self, [x, z]: [u8; 2]) -> Range<u32> {
        self.column(usize::from(z) * GRID + usize::from(x))
    }

    /// The node of a stance that is known to exist in a column of the grid.
    #[inline]
    pub(crate) fn node_at(&self, column: [u8; 2], feet: f64) -> Option<u32> {
        let mut nodes = self.nodes_in(column);
        // Most columns have one stance, and to read its height is to wait for memory.
        if nodes.len() == 1 { nodes.next() } else { nodes.find(|&i| self.has_feet_at(i, feet)) }
    }

    pub(in crate::nav) fn bytes(&self) -> usize {
        size_of_val(&*self.starts)
            + size_of_val(&*self.nodes)
            + size_of_val(&*self.feet)
            + size_of_val(&*self.penalties)
            + size_of_val(&*self.extras)
            + size_of_val(&*self.far_jumps)
    }

    pub(in crate::nav) fn has_feet_at(&self, index: u32, y: f64) -> bool {
        (self.feet[index as usize] - y).abs() <= EPSILON
    }

    pub(crate) fn crossing(&self, ghost: u32) -> Crossing {
        let node = &self.nodes[ghost as usize];
        Crossing::new([node.x, node.z], (ghost - self.starts[node.column()]) as u16)
    }

    /// The node of this tile that a neighbour's ghost repeats.
    pub(crate) fn arrival(&self, crossing: Crossing) -> u32 {
        self.nodes_in(crossing.column).start + u32::from(crossing.layer)
    }

    pub(in crate::nav) fn extras_of(&self, index: u32) -> &[ExtraMove] {
        if self.nodes[index as usize].flags & GraphNode::EXTRAS == 0 {
            return &[];
        }
        let extras = &self.extras[self.extras.partition_point(|extra| extra.from < index)..];
        &extras[..extras.partition_point(|extra| extra.from == index)]
    }

    pub(crate) fn far_jumps_of(&self, index: u32) -> &[FarJump] {
        let jumps = &self.far_jumps[self.far_jumps.partition_point(|jump| jump.from < index)..];
        &jumps[..jumps.partition_point(|jump| jump.from == index)]
    }

    /// Every move from a node but its far jumps, as its target and its whole cost.
    pub(crate) fn moves(&self, index: u32) -> impl Iterator<Item = (u32, u32)> {
        let steps = self.nodes[index as usize].steps.into_iter().zip(MOVE_COSTS);
        let steps = steps.filter(|(step, _)| *step != 0).map(move |(step, length)| {
            let to = index.wrapping_add_signed(step.into());
            (to, length + self.penalties[to as usize])
        });
        steps.chain(self.extras_of(index).iter().map(|extra| (extra.to, extra.cost)))
    }
}

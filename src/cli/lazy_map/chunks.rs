//! The part of a world that has been read, and the shapes in which more is asked for.

use std::collections::HashSet;
use std::sync::Arc;

use crate::world::store::ChunkStore;
use crate::world::{Block, BlockSource, Blocks, Cell, ChunkState, Column, Section};

/// 32 × 32 columns: a navigation tile, and a column of Vintage Story's chunks.
pub(super) type Tile = [i32; 2];

pub(super) struct Chunks {
    pub(super) store: Arc<dyn ChunkStore>,
    /// A damaged chunk is marked as unloaded.
    pub(super) blocks: Blocks,
    pub(super) read: HashSet<Tile>,
    pub(super) bytes: usize,
}

impl BlockSource for Chunks {
    fn chunk(&self, x: i32, z: i32) -> ChunkState {
        let is_unread = || !self.read.contains(&[x >> 5, z >> 5]);
        match self.blocks.column(x, z) {
            Column::Loaded(chunk) => ChunkState::Loaded(chunk.heights()),
            Column::Unloaded => ChunkState::Unloaded,
            Column::Absent if is_unread() && self.store.may_hold(Blocks::chunk_of(x, z)) => {
                ChunkState::Unloaded
            }
            Column::Absent => ChunkState::Absent,
        }
    }

    fn section(&self, origin: Cell) -> Section {
        self.blocks.section(origin).cloned().unwrap_or_else(|| Section::filled(Block::air()))
    }
}

pub(super) fn tiles_between(min: Cell, max: Cell) -> impl Iterator<Item = Tile> {
    (min.z >> 5..=max.z >> 5).flat_map(move |z| (min.x >> 5..=max.x >> 5).map(move |x| [x, z]))
}

pub(super) fn tiles_around(cell: Cell, margin: i32) -> impl Iterator<Item = Tile> {
    let shifted = |by| Cell::new(cell.x.saturating_add(by), 0, cell.z.saturating_add(by));
    tiles_between(shifted(-margin), shifted(margin))
}

/// Along the straight line between two cells.
pub(super) fn corridor(from: Cell, to: Cell, margin: i32) -> impl Iterator<Item = Tile> {
    let steps = from.x.abs_diff(to.x).max(from.z.abs_diff(to.z)) / 16 + 1;
    (0..steps).flat_map(move |step| {
        let (from, to, share) = (from.corner(), to.corner(), f64::from(step) / f64::from(steps));
        let point = std::array::from_fn(|i| from[i] + (to[i] - from[i]) * share);
        tiles_around(Cell::containing(point), margin)
    })
}

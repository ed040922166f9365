//! The part of a world that has been read.

use std::collections::HashSet;
use std::sync::Arc;

use crate::world::store::ChunkStore;
use crate::world::{
    Block, BlockSource, Blocks, Cell, ChunkGroup, ChunkPos, ChunkState, Column, Section,
};

pub(super) struct LoadedChunks {
    pub(super) store: Arc<dyn ChunkStore>,
    /// A damaged chunk is marked as unloaded.
    pub(super) blocks: Blocks,
    pub(super) read: HashSet<ChunkGroup>,
    /// An estimate of the memory that they take.
    pub(super) bytes: usize,
}

impl BlockSource for LoadedChunks {
    fn chunk(&self, x: i32, z: i32) -> ChunkState {
        let is_unread = || !self.read.contains(&ChunkGroup::of(Cell::new(x, 0, z)));
        match self.blocks.column(x, z) {
            Column::Loaded(chunk) => ChunkState::Loaded(chunk.heights()),
            Column::Unloaded => ChunkState::Unloaded,
            Column::Absent if is_unread() && self.store.may_hold(ChunkPos::of_column(x, z)) => {
                ChunkState::Unloaded
            }
            Column::Absent => ChunkState::Absent,
        }
    }

    fn section(&self, origin: Cell) -> Section {
        self.blocks.section(origin).cloned().unwrap_or_else(|| Section::filled(Block::air()))
    }
}

//! The land of a world that starts empty. A chunk exists from its first block until it is
//! forgotten, and stays in memory for all that time.

use rustc_hash::FxHashSet;

use super::Level;
use crate::world::{Block, Cell, Chunk, ChunkPos, Column, Section};

const MAX_CHUNKS: usize = 65_536;

pub(in crate::server) struct Uploads {
    /// A new chunk. All of them share its sections until they are written to.
    air: Chunk,
    /// How many chunks the world has.
    pub(in crate::server) count: usize,
    /// The chunks that have been made since the streamer last looked.
    pub(in crate::server) created: Vec<ChunkPos>,
}

impl Level {
    /// From now on the loaded land is all that there is, and a block put elsewhere makes a chunk.
    pub(in crate::server) fn accept_uploads(&mut self) {
        let (min, max) = self.world.bounds();
        let height = (max.y - min.y + 1) / Section::SIZE;
        let sections = vec![Section::filled(Block::air()); height as usize];
        self.uploads = Some(Uploads {
            air: Chunk { bottom: min.y, sections },
            count: self.world.blocks().loaded_chunks().count(),
            created: Vec::new(),
        });
        self.tracker.stop_tracking();
    }

    /// Where the live map opens: at the home, or else amid the land that has been sent.
    pub(crate) fn map_centre(&self) -> Cell {
        let sent = self.uploads.iter().flat_map(|_| self.world.blocks().loaded_chunks());
        let mut sent: Vec<_> = sent.collect();
        sent.sort_unstable();
        sent.get(sent.len() / 2).map_or(self.home, |at| at.corner(self.home.y).offset(8, 0, 8))
    }

    /// Whether a block put in this cell would be the first of its chunk.
    pub(in crate::server) fn is_unsent(&self, cell: Cell) -> bool {
        self.uploads.is_some()
            && self.is_in_bounds(cell)
            && matches!(self.world.blocks().column(cell.x, cell.z), Column::Absent)
    }

    /// An error if blocks in these cells would make more chunks than the limit allows.
    pub(crate) fn check_room(&self, cells: impl IntoIterator<Item = Cell>) -> Result<(), String> {
        let Some(uploads) = &self.uploads else { return Ok(()) };
        let unsent = cells.into_iter().filter(|cell| self.is_unsent(*cell));
        let new: FxHashSet<_> = unsent.map(ChunkPos::of).collect();
        match uploads.count + new.len() {
            ..=MAX_CHUNKS => Ok(()),
            count => Err(format!(
                "{count} chunks are more than the limit of {MAX_CHUNKS}; /api/forget frees some"
            )),
        }
    }

    pub(super) fn create_chunk_if_unsent(&mut self, cell: Cell) {
        if self.is_unsent(cell)
            && let Some(uploads) = self.uploads.as_mut().filter(|all| all.count < MAX_CHUNKS)
        {
            let at = ChunkPos::of(cell);
            self.world.blocks_mut().load(at, uploads.air.clone());
            uploads.count += 1;
            uploads.created.push(at);
            self.note_chunk_change(at);
        }
    }

    /// The chunk must be loaded.
    pub(in crate::server) fn forget_chunk(&mut self, at: ChunkPos) {
        if let Some(uploads) = &mut self.uploads {
            uploads.count -= 1;
            self.world.blocks_mut().remove(at);
            self.note_chunk_change(at);
        }
    }

    fn note_chunk_change(&mut self, at: ChunkPos) {
        let (min, max) = self.world.bounds();
        let (first, last) = (at.corner(min.y), at.corner(max.y).offset(15, 0, 15));
        self.map.area_changed(first, last);
        self.entities.disturb(first, last);
        self.changed_chunks.insert(at);
    }
}

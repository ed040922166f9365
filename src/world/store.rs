//! Where chunks come from: any world source, read one chunk at a time and never written.
//!
//! Only `format`, `bounds`, `may_hold` and `whole` are free of I/O, so only they may be called on
//! the tick thread.

use super::{BlockCatalog, Cell, Chunk, ChunkPos, Column, SpawnPoint, World};
use crate::input::InputError;

pub(crate) trait ChunkStore: Send + Sync {
    fn format(&self) -> &'static str;

    /// The lowest and the highest cell. The box may be enormous, and mostly without chunks.
    fn bounds(&self) -> (Cell, Cell);

    /// False only where there is surely no chunk.
    fn may_hold(&self, at: ChunkPos) -> bool;

    /// `None` where there is no chunk, or an unfinished one. Heights differ between chunks.
    /// An error names the file and the chunk, and leaves the other chunks readable.
    fn read(&self, at: ChunkPos, catalog: &dyn BlockCatalog) -> Result<Option<Chunk>, InputError>;

    /// What the world says about where players start. By default that is its middle.
    fn spawn_point(&self) -> SpawnPoint {
        let (min, max) = self.bounds();
        SpawnPoint::above(min.x.midpoint(max.x), min.z.midpoint(max.z))
    }

    /// Where the first player's feet belong: on dry ground, if there is any.
    fn spawn(&self, catalog: &dyn BlockCatalog) -> Cell {
        let point = self.spawn_point();
        let found = point.resolve(self.chunks(), |at| self.read(at, catalog).ok().flatten());
        found.unwrap_or(Cell::new(point.x, self.bounds().1.y, point.z))
    }

    /// The height of the sea's surface. A schematic stands on ground at that height.
    fn sea_level(&self) -> i32 {
        0
    }

    /// Every chunk that it may hold, in an order that is quick to read.
    fn chunks(&self) -> Box<dyn Iterator<Item = ChunkPos> + '_> {
        let (min, max) = self.bounds();
        Box::new(ChunkPos::of(min).through(ChunkPos::of(max)).filter(|at| self.may_hold(*at)))
    }

    /// A fault that belongs to no one chunk, and may hide some from [`chunks`](Self::chunks).
    fn damage(&self) -> Option<InputError> {
        None
    }

    /// The world, if its format is one that is read all at once.
    fn whole(&self) -> Option<&World> {
        None
    }
}

pub(crate) struct InMemoryStore(pub(crate) World);

impl ChunkStore for InMemoryStore {
    fn format(&self) -> &'static str {
        self.0.file.as_ref().map_or("memory", |file| file.format)
    }

    fn bounds(&self) -> (Cell, Cell) {
        self.0.bounds()
    }

    fn may_hold(&self, at: ChunkPos) -> bool {
        matches!(self.0.blocks().chunk(at), Column::Loaded(_))
    }

    fn read(&self, at: ChunkPos, _: &dyn BlockCatalog) -> Result<Option<Chunk>, InputError> {
        Ok(match self.0.blocks().chunk(at) {
            Column::Loaded(chunk) => Some(chunk.clone()),
            Column::Unloaded | Column::Absent => None,
        })
    }

    fn whole(&self) -> Option<&World> {
        Some(&self.0)
    }
}

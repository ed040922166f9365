//! Where chunks come from: any world source, read one chunk at a time and never written.
//!
//! A chunk is 16 × 16 columns, and its address is `[x >> 4, z >> 4]`. Only `format`, `bounds`,
//! `may_hold` and `whole` are free of I/O, so only they may be called on the tick thread.

use std::path::Path;
use std::sync::Arc;

use super::dry_ground::ground_near;
use super::formats::Opened;
#[cfg(feature = "server")]
pub(crate) use super::formats::SAVE_APPLICATION_ID;
use super::{BlockCatalog, Cell, Chunk, Column, World, formats};
use crate::json::InputError;

pub(crate) trait ChunkStore: Send + Sync {
    fn format(&self) -> &'static str;

    /// The lowest and the highest cell. The box may be enormous, and mostly without chunks.
    fn bounds(&self) -> (Cell, Cell);

    /// False only where there is surely no chunk.
    fn may_hold(&self, at: [i32; 2]) -> bool;

    /// `None` where there is no chunk, or an unfinished one. Heights differ between chunks.
    /// An error names the file and the chunk, and leaves the other chunks readable.
    fn read(&self, at: [i32; 2], catalog: &dyn BlockCatalog) -> Result<Option<Chunk>, InputError>;

    /// Where the first player's feet belong: on dry ground, if there is any.
    fn spawn(&self, catalog: &dyn BlockCatalog) -> Cell {
        let (min, max) = self.bounds();
        ground_near(self, [min.x.midpoint(max.x), min.z.midpoint(max.z)], catalog)
    }

    /// Every chunk that it may hold, in an order that is quick to read.
    fn chunks(&self) -> Box<dyn Iterator<Item = [i32; 2]> + '_> {
        let (min, max) = self.bounds();
        let rows = (min.z >> 4..=max.z >> 4)
            .flat_map(move |z| (min.x >> 4..=max.x >> 4).map(move |x| [x, z]));
        Box::new(rows.filter(|at| self.may_hold(*at)))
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

/// Opens a world file or folder of any format.
pub(crate) fn open(
    path: &Path,
    catalog: &dyn BlockCatalog,
) -> Result<Arc<dyn ChunkStore>, InputError> {
    Ok(match formats::open_any(path, catalog)? {
        Opened::Whole(world) => Arc::new(Whole(world)),
        Opened::ByChunk(store) => store,
    })
}

pub(crate) struct Whole(pub(crate) World);

impl ChunkStore for Whole {
    fn format(&self) -> &'static str {
        self.0.file.as_ref().map_or("memory", |file| file.format)
    }

    fn bounds(&self) -> (Cell, Cell) {
        self.0.bounds()
    }

    fn may_hold(&self, at: [i32; 2]) -> bool {
        matches!(self.0.blocks().chunk(at), Column::Loaded(_))
    }

    fn read(&self, at: [i32; 2], _: &dyn BlockCatalog) -> Result<Option<Chunk>, InputError> {
        Ok(match self.0.blocks().chunk(at) {
            Column::Loaded(chunk) => Some(chunk.clone()),
            Column::Unloaded | Column::Absent => None,
        })
    }

    fn whole(&self) -> Option<&World> {
        Some(&self.0)
    }
}

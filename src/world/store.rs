//! Where chunks come from: any world source, read one chunk at a time and never written.
//!
//! A chunk is 16 × 16 columns, and its address is `[x >> 4, z >> 4]`. Only `format`, `bounds`,
//! `may_hold` and `whole` are free of I/O, so only they may be called on the tick thread.

use std::collections::BinaryHeap;
use std::path::Path;
use std::sync::Arc;

use super::formats::Opened;
#[cfg(feature = "server")]
pub(crate) use super::formats::SAVE_APPLICATION_ID;
use super::{Block, BlockCatalog, Blocks, Cell, Chunk, Column, Fluid, World, formats};
use crate::json::InputError;

/// How many chunks are read in search of dry land.
const MAX_SPAWN_READS: usize = 2048;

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

/// A place on open, dry ground, in the chunk nearest to a column that is mostly land.
pub(super) fn ground_near(
    store: &(impl ChunkStore + ?Sized),
    [x, z]: [i32; 2],
    catalog: &dyn BlockCatalog,
) -> Cell {
    let centre = Blocks::chunk_of(x, z);
    let mut nearest = BinaryHeap::new();
    for at in store.chunks() {
        let distance: i64 = (0..2).map(|i| i64::from(at[i] - centre[i]).pow(2)).sum();
        nearest.push((distance, at));
        if nearest.len() > MAX_SPAWN_READS {
            nearest.pop();
        }
    }
    let mut fallback = None;
    for (_, at) in nearest.into_sorted_vec() {
        let Ok(Some(chunk)) = store.read(at, catalog) else { continue };
        let corner = Cell::new(at[0] << 4, 0, at[1] << 4);
        let tops: Vec<_> =
            corner.through(corner.offset(15, 0, 15)).map(|cell| top(&chunk, cell)).collect();
        fallback = fallback.or(Some(tops[0].0));
        let mut dry: Vec<Cell> = tops.iter().filter(|top| top.1).map(|top| top.0).collect();
        if dry.len() * 2 >= tops.len() {
            // Above this height are roofs and treetops, and below it pits.
            dry.sort_by_key(|cell| cell.y);
            let y = dry[dry.len() / 8].y;
            let level = dry.into_iter().filter(|cell| cell.y == y);
            let offset =
                |cell: &Cell| u64::from(cell.x.abs_diff(x)) + u64::from(cell.z.abs_diff(z));
            return level.min_by_key(offset).expect("the height is that of one of them");
        }
    }
    fallback.unwrap_or(Cell::new(x, store.bounds().1.y, z))
}

/// The cell above all that a column holds, and whether one can stand there.
fn top(chunk: &Chunk, column: Cell) -> (Cell, bool) {
    let (mut y, mut is_dry_floor) = (chunk.bottom, false);
    chunk.runs(column.x, column.z, chunk.heights(), |block: &Block, heights| {
        let shape = block.shape();
        if (shape.is_solid() || shape.fluid != Fluid::None) && !block.is_outside() {
            (y, is_dry_floor) = (heights.end, shape.steppable && shape.fluid == Fluid::None);
        }
    });
    (Cell { y, ..column }, is_dry_floor)
}

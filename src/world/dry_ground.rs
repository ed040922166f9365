//! Finds dry ground for the first players to stand on.

use std::collections::BinaryHeap;

use super::store::ChunkStore;
use super::{Block, BlockCatalog, Blocks, Cell, Chunk, Fluid};

/// How many chunks are read in search of dry land.
const MAX_SPAWN_READS: usize = 2048;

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

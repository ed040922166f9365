//! What the formats that are read a chunk at a time have in common.

use std::path::Path;

use crate::input::InputError;
use crate::world::store::ChunkStore;
use crate::world::{BlockCatalog, Cell, Chunk};

/// A world is refused when this many of its chunks, from all over it, are unreadable.
const CHUNKS_TRIED: usize = 1024;

/// Names a chunk as its game does, and by its first block.
pub(super) fn chunk_error(file: &Path, at: &[i32], side: i32, cause: &str) -> InputError {
    let scaled = |by: i32| at.iter().map(|n| (n * by).to_string()).collect::<Vec<_>>().join(",");
    let chunk = format!("chunk {} (blocks from {})", scaled(1), scaled(side));
    InputError::new(file.display(), format!("{chunk}: {cause}"))
}

/// An error if the whole world seems unreadable, as one of an unsupported version is.
pub(super) fn first_sound_chunk(
    store: &dyn ChunkStore,
    catalog: &dyn BlockCatalog,
) -> Result<Option<Chunk>, InputError> {
    let (mut fault, mut has_sound_chunks) = (None, false);
    for at in store.chunks().step_by(store.chunks().count().div_ceil(CHUNKS_TRIED).max(1)) {
        match store.read(at, catalog) {
            Ok(Some(chunk)) => return Ok(Some(chunk)),
            Ok(None) => has_sound_chunks = true,
            Err(error) => fault = fault.or(Some(error)),
        }
    }
    fault.filter(|_| !has_sound_chunks).map_or(Ok(None), Err)
}

/// The smallest box around both.
pub(super) fn enclosing(so_far: Option<(Cell, Cell)>, (min, max): (Cell, Cell)) -> (Cell, Cell) {
    so_far.map_or((min, max), |(low, high)| (low.span(min).0, high.span(max).1))
}

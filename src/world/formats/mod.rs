//! World files, which are only ever read.
//!
//! The content decides the format. The file's name counts only where the content is too damaged
//! to tell. The binary formats need the crates of the `server` feature.

#[cfg(feature = "server")]
mod binary;
mod block_entity;
mod moving_ai;
mod recipe;
mod schematic;

use std::path::Path;
use std::sync::Arc;

#[cfg(feature = "server")]
pub(crate) use binary::{Building, Census, SAVE_APPLICATION_ID};
pub(crate) use moving_ai::read_scenarios;

use super::store::ChunkStore;
use super::{BlockCatalog, Blocks, Cell, Chunk, World};
use crate::json::{self, InputError};

/// The most that is loaded at once: 2,048 × 2,048 columns, which can take 1.5 GB.
const MAX_LOADED_CHUNKS: usize = 1 << 14;
/// For a schematic: as many as a cube of 512 blocks a side has.
const MAX_SECTIONS: usize = 1 << 15;
const MAX_PALETTE: usize = u16::MAX as usize;

pub(super) enum Opened {
    Whole(World),
    #[cfg_attr(not(feature = "server"), expect(dead_code))]
    ByChunk(Arc<dyn ChunkStore>),
}

pub(super) fn open_any(path: &Path, catalog: &dyn BlockCatalog) -> Result<Opened, InputError> {
    #[cfg(feature = "server")]
    if let Some(opened) = binary::open(path, catalog)? {
        return Ok(opened);
    }
    let (text, file) = (json::read_text(path)?, path.display().to_string());
    let start = text.trim_start();
    if start.get(..4).is_some_and(|word| word.eq_ignore_ascii_case("type")) {
        moving_ai::read_map(&text, &file, catalog).map(Opened::Whole)
    } else if start.is_empty() || start.starts_with(['{', '/']) {
        Ok(Opened::Whole(schematic::read(&json::parse(&text, &file)?, catalog)?.0))
    } else {
        let others = if cfg!(feature = "server") {
            ", nor a Vintage Story save, a Minecraft region or a Sponge schematic"
        } else {
            "; other formats need the feature `server`"
        };
        let cause = format!(
            "is neither a Vintage Story schematic (JSON) nor a Moving AI map \
             (\"type octile\"){others}"
        );
        Err(InputError::new(file, cause).on_line(1))
    }
}

/// Loads all of a world. One unreadable chunk fails it.
pub(super) fn open(path: &Path, catalog: &dyn BlockCatalog) -> Result<World, InputError> {
    let store = match open_any(path, catalog)? {
        Opened::Whole(world) => return Ok(world),
        Opened::ByChunk(store) => store,
    };
    let error = |cause: String| InputError::new(path.display(), cause);
    if store.chunks().nth(MAX_LOADED_CHUNKS).is_some() {
        let limit = format!("the limit of {MAX_LOADED_CHUNKS} chunks for loading a world at once");
        return Err(error(format!("is larger than {limit}")));
    }
    let (mut blocks, mut bounds) = (Blocks::default(), None);
    for at in store.chunks() {
        if let Some(chunk) = store.read(at, catalog)? {
            bounds = Some(enclosing(bounds, chunk_bounds(at, &chunk)));
            blocks.load(at, chunk);
        }
    }
    store.damage().map_or(Ok(()), Err)?;
    let (min, max) = bounds.ok_or_else(|| error("holds no finished chunks".into()))?;
    Ok(World::from_blocks(blocks, min, max))
}

fn chunk_bounds([x, z]: [i32; 2], chunk: &Chunk) -> (Cell, Cell) {
    let min = Cell::new(x << 4, chunk.bottom, z << 4);
    (min, Cell { y: chunk.heights().end - 1, ..min.offset(15, 0, 15) })
}

/// The smallest box around both.
fn enclosing(so_far: Option<(Cell, Cell)>, (min, max): (Cell, Cell)) -> (Cell, Cell) {
    so_far.map_or((min, max), |(low, high)| (low.span(min).0, high.span(max).1))
}

#[cfg(test)]
mod tests;

//! Opens a world with the reader that its format needs.

use std::path::Path;
use std::sync::Arc;

use super::chunks::enclosing;
use super::limits::MAX_LOADED_CHUNKS;
#[cfg(feature = "server")]
use super::{anvil::Anvil, detect::Format, nbt_schematic, vcdbs::GameSave};
use super::{moving_ai, moving_ai_voxels, vs_schematic};
use crate::input::{self, InputError};
use crate::world::store::{ChunkStore, InMemoryStore};
use crate::world::{BlockCatalog, Blocks, Cell, Chunk, ChunkPos, World};

enum OpenedWorld {
    Whole(World),
    #[cfg_attr(not(feature = "server"), expect(dead_code))]
    ByChunk(Arc<dyn ChunkStore>),
}

impl World {
    /// Loads all of a world, and never writes to it: a Vintage Story schematic or a Moving AI
    /// map, and with the feature `server` a Vintage Story save, a Minecraft world, or a Sponge,
    /// Litematica or structure file. The catalog is asked for a Minecraft block with its state,
    /// such as `minecraft:oak_slab[type=top,waterlogged=false]`.
    ///
    /// # Errors
    /// Any part of the world is unreadable or unsupported, or it has more than 16,384 chunks
    /// of 16 × 16 columns.
    pub fn open(path: &Path, catalog: &dyn BlockCatalog) -> Result<Self, InputError> {
        let store = match open_any(path, catalog)? {
            OpenedWorld::Whole(world) => return Ok(world),
            OpenedWorld::ByChunk(store) => store,
        };
        let error = |cause: String| InputError::new(path.display(), cause);
        if store.chunks().nth(MAX_LOADED_CHUNKS).is_some() {
            let limit =
                format!("the limit of {MAX_LOADED_CHUNKS} chunks for loading a world at once");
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
}

/// Opens a world file or folder of any format, to be read a chunk at a time.
pub(crate) fn open_store(
    path: &Path,
    catalog: &dyn BlockCatalog,
) -> Result<Arc<dyn ChunkStore>, InputError> {
    Ok(match open_any(path, catalog)? {
        OpenedWorld::Whole(world) => Arc::new(InMemoryStore(world)),
        OpenedWorld::ByChunk(store) => store,
    })
}

/// The body of a request that gives none. In Minecraft's worlds it steps as high as that game's
/// mobs plan to, which takes it from a dirt path or soul sand onto the next full block.
#[cfg(feature = "server")]
pub(crate) fn default_body(store: &dyn ChunkStore) -> crate::nav::Body {
    const MINECRAFT_STEP: f64 = 1.125;
    let (format, body) = (store.format(), crate::nav::Body::default());
    if format == super::anvil::FORMAT || nbt_schematic::FORMATS.contains(&format) {
        return body.with_step(MINECRAFT_STEP).expect("the step is within the limit");
    }
    body
}

#[cfg(feature = "server")]
fn open_any(path: &Path, catalog: &dyn BlockCatalog) -> Result<OpenedWorld, InputError> {
    Ok(match Format::of(path) {
        Format::Anvil => OpenedWorld::ByChunk(Arc::new(Anvil::open(path, catalog)?)),
        Format::GameSave => OpenedWorld::ByChunk(Arc::new(GameSave::open(path, catalog)?)),
        Format::NbtSchematic => OpenedWorld::Whole(nbt_schematic::read(path, catalog)?.0),
        Format::Text => open_text(path, catalog)?,
        Format::Refused(cause) => return Err(InputError::new(path.display(), cause)),
    })
}

#[cfg(not(feature = "server"))]
use open_text as open_any;

fn open_text(path: &Path, catalog: &dyn BlockCatalog) -> Result<OpenedWorld, InputError> {
    let (text, file) = (input::read_text(path)?, path.display().to_string());
    let start = text.trim_start();
    let begins =
        |word: &str| start.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
    if begins("type") {
        moving_ai::read_map(&text, &file, catalog).map(OpenedWorld::Whole)
    } else if begins("voxel") {
        let lines = moving_ai::numbered_lines(&text);
        moving_ai_voxels::read_map(lines, &file, catalog).map(OpenedWorld::Whole)
    } else if start.is_empty() || start.starts_with(['{', '/']) {
        Ok(OpenedWorld::Whole(vs_schematic::read(&input::parse(&text, &file)?, catalog)?.0))
    } else {
        let others = if cfg!(feature = "server") {
            ", nor a Vintage Story save, a Minecraft region or a Minecraft schematic"
        } else {
            "; other formats need the feature `server`"
        };
        let cause = format!(
            "is neither a Vintage Story schematic (JSON) nor a Moving AI map \
             (\"type octile\" or \"voxel\"){others}"
        );
        Err(InputError::new(file, cause).on_line(1))
    }
}

fn chunk_bounds(at: ChunkPos, chunk: &Chunk) -> (Cell, Cell) {
    let min = at.corner(chunk.bottom);
    (min, Cell { y: chunk.heights().end - 1, ..min.offset(15, 0, 15) })
}

//! The binary world formats, and what tells them apart.

mod anvil;
mod building;
mod census;
mod nbt;
mod sections;
mod sponge;
mod unpack;
mod vcdbs;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub(crate) use building::Building;
pub(crate) use census::Census;

use super::Opened;
use crate::json::InputError;
use crate::world::store::ChunkStore;
use crate::world::{Block, BlockCatalog, Chunk};

/// What marks a SQLite file as a server's own save, at byte 68.
pub(crate) const SAVE_APPLICATION_ID: [u8; 4] = *b"STRH";
const MINECRAFT_AIR: &str = "minecraft:air";
const MAX_STATE_BYTES: usize = 1024;
/// A world is refused when this many of its chunks, from all over it, are unreadable.
const CHUNKS_TRIED: usize = 1024;

enum Format {
    Anvil,
    GameSave,
    Sponge,
    Text,
    /// Known, but not read, for this reason.
    Refused(&'static str),
}

impl Format {
    fn of(path: &Path) -> Self {
        let mut start = Vec::new();
        // What is taken from a pipe would be lost to the reader, which also tells any error.
        if path.is_file() {
            File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start)).ok();
        }
        let begins = |starts: &[&[u8]]| starts.iter().any(|magic| start.starts_with(magic));
        // The sector numbers in a region's table are small, and no text has two zeros in a row.
        let is_region_table = start.len() == 4096
            && start.iter().step_by(4).all(|byte| *byte == 0)
            && start.windows(2).any(|pair| pair == [0, 0]);
        let is_text = || {
            let text = crate::json::decode(&start).trim_start().to_ascii_lowercase();
            ["{", "/", "type"].iter().any(|opening| text.starts_with(opening))
        };
        let is_named = |extension| has_extension(path, extension) && path.is_file() && !is_text();
        match () {
            () if path.is_dir() => Self::Anvil,
            () if begins(&[b"SQLite format 3\0"]) => match start.get(68..72) {
                Some(id) if id == SAVE_APPLICATION_ID => Self::Refused(
                    "is a stratum-host save, which holds only the changes to a world; give it to \
                     the server as --save",
                ),
                _ => Self::GameSave,
            },
            () if begins(&[b"PK\x03\x04"]) => Self::Refused("is a zip archive; unpack it first"),
            () if begins(&[unpack::GZIP_MAGIC, b"\x0a\0\x09Schematic", b"\x0a\0\0\x0a"]) => {
                Self::Sponge
            }
            () if is_named("mcr") => Self::Refused(anvil::MC_REGION),
            () if is_named("vcdbs") => Self::GameSave,
            () if is_named("schem") => Self::Sponge,
            () if is_named("mca") || is_region_table => Self::Anvil,
            () => Self::Text,
        }
    }
}

/// `None` if it is in none of these formats.
pub(super) fn open(path: &Path, catalog: &dyn BlockCatalog) -> Result<Option<Opened>, InputError> {
    Ok(Some(match Format::of(path) {
        Format::Anvil => Opened::ByChunk(Arc::new(anvil::Anvil::open(path, catalog)?)),
        Format::Refused(cause) => return Err(InputError::new(path.display(), cause)),
        Format::GameSave => Opened::ByChunk(Arc::new(vcdbs::GameSave::open(path, catalog)?)),
        Format::Sponge => Opened::Whole(sponge::read(path, catalog)?),
        Format::Text => return Ok(None),
    }))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Names a chunk as its game does, and by its first block.
fn chunk_error(file: &Path, at: &[i32], side: i32, cause: &str) -> InputError {
    let scaled = |by: i32| at.iter().map(|n| (n * by).to_string()).collect::<Vec<_>>().join(",");
    let chunk = format!("chunk {} (blocks from {})", scaled(1), scaled(side));
    InputError::new(file.display(), format!("{chunk}: {cause}"))
}

/// An error if the whole world seems unreadable, as one of an unsupported version is.
fn first_sound_chunk(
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

/// The block for a state such as `minecraft:oak_slab[type=top]`, unless that is malformed.
fn minecraft_block(state: &str, catalog: &dyn BlockCatalog) -> Option<Block> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-./:[]=,".contains(&byte);
    if !(1..=MAX_STATE_BYTES).contains(&state.len()) || !state.bytes().all(is_allowed) {
        return None;
    }
    Some(match state.contains(':') {
        true => catalog.block(state),
        false => catalog.block(&format!("minecraft:{state}")),
    })
}
#[cfg(test)]
mod tests;

//! The save: one SQLite file with all that differs from the world's source.
//!
//! Nothing here is called on the tick thread while it ticks. A [`Snapshot`] is written in one
//! transaction, so the file always holds one whole moment. `docs/saves.md` states the format,
//! which is promised for ever.

mod backup;
mod chunks;
mod database;
mod file;
#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod overlays;
mod salvage;
mod schema;
mod tables;
mod verify;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

pub(super) use file::SaveFile;
pub(crate) use salvage::salvage;
use serde_json::Value;

use crate::entity::SavedEntity;
use crate::nav::{Link, Region};
use crate::world::{Chunk, ChunkGroup, ChunkPos};
use crate::worldgen::EmptyWorld;

pub(super) const EXTENSION: &str = "stratum";

type SaveError = Box<dyn std::error::Error>;

/// What a save's unchanged chunks come from.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Origin {
    Terrain { seed: u64, size: u32, generator: u32 },
    File { format: String, name: String },
    Empty(EmptyWorld),
}

/// An entity, with the part of the population that it counts toward.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct EntityRecord {
    pub(super) entity: SavedEntity,
    pub(super) herd: Option<Arc<str>>,
}

/// What belongs to no chunk. All of it is read at the start, and written by every save.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Globals {
    pub(super) clock: Duration,
    /// No entity has had a higher id.
    pub(super) last_entity_id: u64,
    pub(super) links: Vec<(String, Link)>,
    pub(super) regions: Vec<(String, Region)>,
    pub(super) script_data: BTreeMap<String, Arc<Value>>,
}

/// The world between two ticks.
#[derive(Default)]
pub(super) struct Snapshot {
    pub(super) globals: Globals,
    /// The chunks that have changed since the last save.
    pub(super) chunks: Vec<(ChunkPos, Chunk)>,
    /// The chunks that the world no longer has.
    pub(super) forgotten: Vec<ChunkPos>,
    /// The groups whose entities `entities` replaces.
    pub(super) groups: Vec<ChunkGroup>,
    pub(super) entities: Vec<EntityRecord>,
    /// The server stops after this one, so it will give out no more ids.
    pub(super) is_last: bool,
}

#[cfg(test)]
mod tests;

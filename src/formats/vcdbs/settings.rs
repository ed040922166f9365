//! The `gamedata` row: the map's size, the spawn point, and the code of each block id.

use prost::Message;
use rustc_hash::FxHashMap;

use super::database::Database;
use crate::world::SpawnPoint;

const MAX_BYTES: i64 = 256 << 20;
/// The most entries in the mod data, and in the table of block ids. An empty entry takes two bytes
/// in the file but fifty in memory.
const MAX_ENTRIES: usize = 2_000_000;

#[derive(Message)]
struct GameData {
    #[prost(int32, tag = "1")]
    size_x: i32,
    #[prost(int32, tag = "2")]
    size_y: i32,
    #[prost(int32, tag = "3")]
    size_z: i32,
    #[prost(message, repeated, tag = "11")]
    mod_data: Vec<ModData>,
    #[prost(message, optional, tag = "40")]
    spawn: Option<DefaultSpawn>,
}

#[derive(Message)]
struct ModData {
    #[prost(bytes = "vec", tag = "1")]
    key: Vec<u8>,
    #[prost(bytes = "vec", tag = "2")]
    value: Vec<u8>,
}

#[derive(Message)]
struct DefaultSpawn {
    #[prost(int32, tag = "1")]
    x: i32,
    #[prost(int32, optional, tag = "2")]
    y: Option<i32>,
    #[prost(int32, tag = "3")]
    z: i32,
}

#[derive(Message)]
struct BlockIds {
    #[prost(map = "int32, string", tag = "1")]
    codes: std::collections::HashMap<i32, String>,
}

/// The two lists, counted without keeping their entries.
#[derive(Message)]
struct ModDataCount {
    #[prost(message, repeated, tag = "11")]
    entries: Vec<()>,
}

#[derive(Message)]
struct BlockIdCount {
    #[prost(message, repeated, tag = "1")]
    entries: Vec<()>,
}

pub(super) struct SaveSettings {
    pub(super) height: i32,
    pub(super) spawn: SpawnPoint,
    /// The code of each block id, with its domain.
    pub(super) codes: FxHashMap<i32, String>,
}

impl SaveSettings {
    pub(super) fn read(database: &Database) -> Result<Self, String> {
        let tables = "SELECT count(*) FROM sqlite_master WHERE name IN ('gamedata', 'chunk')";
        let tables = database.first_row(tables, [], |row| row.get::<_, i64>(0));
        database.check_unchanged()?;
        if tables? != Some(2) {
            return Err("lacks its tables: it is cut off, or not a Vintage Story save".into());
        }
        let lost = |cause: String| format!("its table of block ids cannot be read: {cause}");
        let damaged = |error| lost(format!("it is damaged ({error})"));
        let bytes = database.blob("gamedata", [], MAX_BYTES).map_err(lost)?.unwrap_or_default();
        let check_count = |entries: Vec<()>| match entries.len() {
            ..=MAX_ENTRIES => Ok(()),
            _ => Err(lost(format!("it has more entries than the limit of {MAX_ENTRIES}"))),
        };
        check_count(ModDataCount::decode(&bytes[..]).map_err(damaged)?.entries)?;
        let data = GameData::decode(&bytes[..]).map_err(damaged)?;
        let table = data.mod_data.iter().find(|entry| entry.key == b"BlockIDs");
        let table = table.ok_or_else(|| lost("gamedata has no entry BlockIDs".into()))?;
        check_count(BlockIdCount::decode(&table.value[..]).map_err(damaged)?.entries)?;
        let codes = BlockIds::decode(&table.value[..]).map_err(damaged)?.codes.into_iter();
        let with_domain = |code: String| match code.contains(':') {
            true => code,
            false => format!("game:{code}"),
        };
        Ok(Self {
            height: data.size_y,
            spawn: match data.spawn {
                Some(DefaultSpawn { x, y, z }) => SpawnPoint { y, ..SpawnPoint::above(x, z) },
                None => SpawnPoint::above(data.size_x / 2, data.size_z / 2),
            },
            codes: codes.map(|(id, code)| (id, with_domain(code))).collect(),
        })
    }
}

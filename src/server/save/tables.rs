//! Reads a save's rows, and writes a snapshot into them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::database::is_damage;
use super::overlays::{SavedLink, SavedRegion};
use super::schema::{CHUNKS, ENTITIES, GROUPS, LINKS, REGIONS, SCRIPT_DATA, Table, WORLD};
use super::{EntityRecord, Globals, SaveError, SaveFile, Snapshot, chunks};
use crate::entity::SavedEntity;
use crate::input::InputError;
use crate::nav::OverlayError;
use crate::world::ChunkGroup;
use crate::world::{BlockCatalog, Chunk, ChunkPos};

/// While a server runs, its save counts this many more ids as used, so that those given out
/// just before a crash are not given again after it.
const SPARE_IDS: u64 = 1_000_000;

const WRONG_CHECKSUM: &str = "it fails its checksum";

impl SaveFile {
    pub(in crate::server) fn globals(&self) -> Result<Globals, InputError> {
        let select = "SELECT clock_ms, last_entity_id FROM world";
        let (clock_ms, last_entity_id) = self
            .database
            .query_row(select, [], |row| Ok((count(row, 0)?, count(row, 1)?)))
            .map_err(|cause| self.unreadable("the world's clock and last id", cause))?;
        Ok(Globals {
            clock: Duration::from_millis(clock_ms),
            last_entity_id,
            links: self.named("links", SavedLink::link)?,
            regions: self.named("regions", SavedRegion::region)?,
            script_data: self.named("script_data", |value| Ok(Arc::new(value)))?,
        })
    }

    fn named<Saved: DeserializeOwned, T, All: FromIterator<(String, T)>>(
        &self,
        table: &str,
        convert: impl Fn(Saved) -> Result<T, OverlayError>,
    ) -> Result<All, InputError> {
        let rows: Vec<(String, String)> = self
            .rows(&format!("SELECT name, json FROM {table}"), [], |row| row.try_into())
            .map_err(|cause| self.unreadable(format!("the table {table}"), cause))?;
        let read = |json: &str| Ok::<_, SaveError>(convert(serde_json::from_str(json)?)?);
        let entries = rows.into_iter().map(|(name, json)| match read(&json) {
            Ok(value) => Ok((name, value)),
            Err(cause) => Err(self.unreadable(format!("{name:?} in the table {table}"), cause)),
        });
        entries.collect()
    }

    fn rows<T, All: FromIterator<T>>(
        &self,
        select: &str,
        parameters: impl rusqlite::Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<All> {
        self.database.prepare_cached(select)?.query_map(parameters, read)?.collect()
    }

    /// How many entities each herd has, wherever they are.
    pub(in crate::server) fn herds(&self) -> Result<HashMap<String, u32>, InputError> {
        let select = "SELECT herd, count(*) FROM entities WHERE herd IS NOT NULL GROUP BY herd";
        self.rows(select, [], |row| row.try_into())
            .map_err(|cause| self.unreadable("the herds", cause))
    }

    /// The groups of which it has a chunk.
    pub(in crate::server) fn changed_groups(&self) -> Result<Vec<ChunkGroup>, InputError> {
        let select = "SELECT DISTINCT x >> 1, z >> 1 FROM chunks";
        self.rows(select, [], |row| Ok(ChunkGroup([row.get(0)?, row.get(1)?])))
            .map_err(|cause| self.unreadable("the list of chunks", cause))
    }

    /// A changed chunk. `None` if the save does not have it.
    pub(in crate::server) fn chunk(
        &self,
        at: ChunkPos,
        catalog: &dyn BlockCatalog,
    ) -> Result<Option<Chunk>, InputError> {
        let read = || -> Result<_, SaveError> {
            let select =
                format!("SELECT data, {} FROM chunks WHERE x = ? AND z = ?", CHUNKS.is_sound());
            let mut select = self.database.prepare_cached(&select)?;
            match select
                .query_row([at.x, at.z], |row| <(Vec<u8>, bool)>::try_from(row))
                .optional()?
            {
                Some((data, true)) => Ok(Some(chunks::decode(&data, catalog)?)),
                Some((_, false)) => Err(WRONG_CHECKSUM.into()),
                None => Ok(None),
            }
        };
        read().map_err(|cause| self.unreadable(format!("the chunk {at}"), cause))
    }

    /// `None` if the group has never been loaded.
    pub(in crate::server) fn entities(
        &self,
        group: ChunkGroup,
    ) -> Result<Option<Vec<EntityRecord>>, InputError> {
        let read = || -> Result<_, SaveError> {
            let select = format!(
                "SELECT id, code, x, y, z, home_x, home_y, home_z, health, herd, data, {}
                 FROM entities WHERE plot_x = ? AND plot_z = ?",
                ENTITIES.is_sound()
            );
            let rows: Vec<(_, bool)> =
                self.rows(&select, group.0, |row| Ok((record(row)?, row.get(11)?)))?;
            if rows.iter().any(|(_, is_sound)| !is_sound) {
                return Err(WRONG_CHECKSUM.into());
            }
            rows.iter().try_for_each(|(record, _)| check_data(&record.entity))?;
            let mut visited =
                self.database.prepare_cached("SELECT 1 FROM plots WHERE x = ? AND z = ?")?;
            let is_known = !rows.is_empty() || visited.exists(group.0)?;
            Ok(is_known.then(|| rows.into_iter().map(|(record, _)| record).collect()))
        };
        let first = group.chunks()[0];
        read().map_err(|cause| self.unreadable(format!("the entities at the chunk {first}"), cause))
    }

    /// Sets ids aside for a run that has just begun; see [`SPARE_IDS`].
    pub(in crate::server) fn reserve_ids(&self) -> rusqlite::Result<()> {
        let update = "UPDATE world SET last_entity_id = last_entity_id + ?";
        let transaction = self.database.unchecked_transaction()?;
        transaction.execute(update, [SPARE_IDS.cast_signed()])?;
        WORLD.seal(&transaction)?;
        transaction.commit()
    }

    /// All of it is durable when this succeeds, and none of it is there when it fails.
    pub(in crate::server) fn write(&mut self, snapshot: &Snapshot) -> Result<(), InputError> {
        if let Some(damage) = self.damage.get() {
            return Err(damage.clone());
        } else if !self.path.exists() {
            return Err(InputError::new(self.path.display(), "has been moved or deleted"));
        }
        write(&mut self.database, snapshot, self.written_ms).map_err(|cause| {
            match cause.downcast_ref().is_some_and(is_damage) {
                true => self.note_damage(cause.to_string()),
                false => {
                    InputError::new(self.path.display(), format!("cannot be written: {cause}"))
                }
            }
        })?;
        self.written_ms = snapshot.globals.clock.as_millis() as i64;
        Ok(())
    }
}

fn count(row: &Row, column: usize) -> rusqlite::Result<u64> {
    match row.get(column)? {
        value @ 0..0x2000_0000_0000_0000_i64 => Ok(value.cast_unsigned()),
        value => Err(rusqlite::Error::IntegralValueOutOfRange(column, value)),
    }
}

fn record(row: &Row) -> rusqlite::Result<EntityRecord> {
    let place = |x| Ok::<_, rusqlite::Error>([row.get(x)?, row.get(x + 1)?, row.get(x + 2)?]);
    let (id, code, health) = (count(row, 0)?, row.get(1)?, row.get(8)?);
    let entity =
        SavedEntity { id, code, position: place(2)?, home: place(5)?, health, data: row.get(10)? };
    Ok(EntityRecord { entity, herd: row.get(9)? })
}

/// Only a row that was edited by hand can fail this.
fn check_data(SavedEntity { id, data, .. }: &SavedEntity) -> Result<(), String> {
    let by_modid = data.as_deref().map(serde_json::from_str::<HashMap<String, IgnoredAny>>);
    let checked = by_modid.transpose().map(drop);
    checked.map_err(|cause| format!("the data of the entity {id} is no JSON object: {cause}"))
}

/// A snapshot holds only the changes since the last one, whose time was `written_ms`. So it is
/// refused if the file has gone back to before that.
pub(super) fn write(
    database: &mut Connection,
    snapshot: &Snapshot,
    written_ms: i64,
) -> Result<(), SaveError> {
    let Snapshot { globals, .. } = snapshot;
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // A damaged row gives an error here, before it could get a new checksum.
    let select = format!("SELECT clock_ms FROM world WHERE {}", WORLD.is_sound());
    let found: i64 = transaction.query_row(&select, [], |row| row.get(0))?;
    if found < written_ms {
        return Err("an older save has been copied over it; restart the server to use that".into());
    }
    let last_id = globals.last_entity_id + if snapshot.is_last { 0 } else { SPARE_IDS };
    transaction.execute(
        "UPDATE world SET clock_ms = ?, last_entity_id = ?",
        [globals.clock.as_millis() as i64, last_id.cast_signed()],
    )?;
    WORLD.seal(&transaction)?;
    for (ChunkPos { x, z }, chunk) in &snapshot.chunks {
        let data = chunks::encode(chunk).map_err(|cause| format!("the chunk {x},{z}: {cause}"))?;
        transaction.prepare_cached(&CHUNKS.replace())?.execute((x, z, data))?;
    }
    for ChunkPos { x, z } in &snapshot.forgotten {
        transaction.prepare_cached("DELETE FROM chunks WHERE x = ? AND z = ?")?.execute((x, z))?;
    }
    write_entities(&transaction, snapshot)?;
    let links = globals.links.iter().map(|(name, link)| (name, SavedLink::of(link)));
    replace_named(&transaction, &LINKS, links)?;
    let regions = globals.regions.iter().map(|(name, region)| (name, SavedRegion::of(region)));
    replace_named(&transaction, &REGIONS, regions)?;
    let script_data = globals.script_data.iter().map(|(modid, value)| (modid, &**value));
    replace_named(&transaction, &SCRIPT_DATA, script_data)?;
    Ok(transaction.commit()?)
}

fn write_entities(database: &Connection, snapshot: &Snapshot) -> rusqlite::Result<()> {
    let mut visit = database.prepare(&GROUPS.replace())?;
    let mut clear = database.prepare("DELETE FROM entities WHERE plot_x = ? AND plot_z = ?")?;
    for group in &snapshot.groups {
        visit.execute(group.0)?;
        clear.execute(group.0)?;
    }
    let mut insert = database.prepare(&ENTITIES.replace())?;
    for EntityRecord { entity, herd } in &snapshot.entities {
        let SavedEntity { id, code, position: [x, y, z], home, health, data } = entity;
        let [plot_x, plot_z] = ChunkGroup::of_chunk(entity.chunk()).0;
        let id = id.cast_signed();
        let [home_x, home_y, home_z] = home;
        insert.execute(params![
            id, plot_x, plot_z, code, x, y, z, home_x, home_y, home_z, health, herd, data
        ])?;
    }
    Ok(())
}

fn replace_named<'a>(
    database: &Connection,
    table: &Table,
    entries: impl Iterator<Item = (&'a String, impl Serialize)>,
) -> Result<(), SaveError> {
    database.execute(&format!("DELETE FROM {}", table.name), [])?;
    let mut insert = database.prepare(&table.replace())?;
    for (name, value) in entries {
        insert.execute((name, serde_json::to_string(&value)?))?;
    }
    Ok(())
}

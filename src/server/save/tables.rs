//! Reads a save's rows, and writes a snapshot into them.

use std::collections::HashMap;
use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::overlays::{SavedLink, SavedRegion};
use super::{Globals, Record, SaveFile, Snapshot, chunks};
use crate::entity::SavedEntity;
use crate::json::InputError;
use crate::nav::OverlayError;
use crate::server::streaming::Plot;
use crate::world::{BlockCatalog, Chunk};

/// While a server runs, its save counts this many more ids as used, so that those given out
/// just before a crash are not given again after it.
const SPARE_IDS: u64 = 1_000_000;

type Failure = Box<dyn Error>;

impl SaveFile {
    pub(in crate::server) fn globals(&self) -> Result<Globals, InputError> {
        let select = "SELECT clock_ms, last_entity_id FROM world";
        let (clock_ms, last_entity_id) = self
            .database
            .query_row(select, [], |row| Ok((count(row, 0)?, count(row, 1)?)))
            .map_err(|cause| self.damaged("the world's clock and last id", cause))?;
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
            .map_err(|cause| self.damaged(format!("the table {table}"), cause))?;
        let read = |json: &str| Ok::<_, Failure>(convert(serde_json::from_str(json)?)?);
        let entries = rows.into_iter().map(|(name, json)| match read(&json) {
            Ok(value) => Ok((name, value)),
            Err(cause) => Err(self.damaged(format!("{name:?} in the table {table}"), cause)),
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
            .map_err(|cause| self.damaged("the herds", cause))
    }

    /// `None` if nobody has changed it.
    pub(in crate::server) fn chunk(
        &self,
        at: [i32; 2],
        catalog: &dyn BlockCatalog,
    ) -> Result<Option<Chunk>, InputError> {
        let read = || -> Result<_, Failure> {
            let mut select =
                self.database.prepare_cached("SELECT data FROM chunks WHERE x = ? AND z = ?")?;
            let data: Option<Vec<u8>> = select.query_row(at, |row| row.get(0)).optional()?;
            Ok(data.map(|data| chunks::decode(&data, catalog)).transpose()?)
        };
        read().map_err(|cause| self.damaged(format!("the chunk {},{}", at[0], at[1]), cause))
    }

    /// `None` if the plot has never been loaded.
    pub(in crate::server) fn entities(
        &self,
        plot: Plot,
    ) -> Result<Option<Vec<Record>>, InputError> {
        let read = || {
            let mut known =
                self.database.prepare_cached("SELECT 1 FROM plots WHERE x = ? AND z = ?")?;
            let select = "SELECT id, code, x, y, z, home_x, home_y, home_z, health, herd
                          FROM entities WHERE plot_x = ? AND plot_z = ?";
            let records: Vec<_> = self.rows(select, plot.0, record)?;
            Ok((known.exists(plot.0)? || !records.is_empty()).then_some(records))
        };
        let [x, z] = plot.chunks()[0];
        read().map_err(|cause: rusqlite::Error| {
            self.damaged(format!("the entities at the chunk {x},{z}"), cause)
        })
    }

    /// Sets ids aside for a run that has just begun; see [`SPARE_IDS`].
    pub(in crate::server) fn reserve_ids(&self) -> rusqlite::Result<()> {
        let update = "UPDATE world SET last_entity_id = last_entity_id + ?";
        self.database.execute(update, [SPARE_IDS.cast_signed()]).map(drop)
    }

    /// All of it is durable when this succeeds, and none of it is there when it fails.
    pub(in crate::server) fn write(&mut self, snapshot: &Snapshot) -> Result<(), InputError> {
        if !self.path.exists() {
            return Err(InputError::new(self.path.display(), "has been moved or deleted"));
        }
        write(&mut self.database, snapshot, self.written_ms).map_err(|cause| {
            InputError::new(self.path.display(), format!("cannot be written: {cause}"))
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

fn record(row: &Row) -> rusqlite::Result<Record> {
    let place = |x| Ok::<_, rusqlite::Error>([row.get(x)?, row.get(x + 1)?, row.get(x + 2)?]);
    let (id, code, health) = (count(row, 0)?, row.get(1)?, row.get(8)?);
    let entity = SavedEntity { id, code, position: place(2)?, home: place(5)?, health };
    Ok(Record { entity, herd: row.get(9)? })
}

/// A snapshot holds only what has changed since the one of `written_ms`, so it needs that one.
pub(super) fn write(
    database: &mut Connection,
    snapshot: &Snapshot,
    written_ms: i64,
) -> Result<(), Failure> {
    let Snapshot { globals, .. } = snapshot;
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let found: i64 = transaction.query_row("SELECT clock_ms FROM world", [], |row| row.get(0))?;
    if found < written_ms {
        return Err("an older save has been copied over it; restart the server to use that".into());
    }
    let last_id = globals.last_entity_id + if snapshot.is_last { 0 } else { SPARE_IDS };
    transaction.execute(
        "UPDATE world SET clock_ms = ?, last_entity_id = ?",
        [globals.clock.as_millis() as i64, last_id.cast_signed()],
    )?;
    for ([x, z], chunk) in &snapshot.chunks {
        let data = chunks::encode(chunk).map_err(|cause| format!("the chunk {x},{z}: {cause}"))?;
        transaction
            .prepare_cached("REPLACE INTO chunks VALUES (?, ?, ?)")?
            .execute((x, z, data))?;
    }
    write_entities(&transaction, snapshot)?;
    let links = globals.links.iter().map(|(name, link)| (name, SavedLink::of(link)));
    replace_named(&transaction, "links", links)?;
    let regions = globals.regions.iter().map(|(name, region)| (name, SavedRegion::of(region)));
    replace_named(&transaction, "regions", regions)?;
    let script_data = globals.script_data.iter().map(|(modid, value)| (modid, &**value));
    replace_named(&transaction, "script_data", script_data)?;
    Ok(transaction.commit()?)
}

fn write_entities(database: &Connection, snapshot: &Snapshot) -> rusqlite::Result<()> {
    let mut visit = database.prepare("INSERT OR IGNORE INTO plots VALUES (?, ?)")?;
    let mut clear = database.prepare("DELETE FROM entities WHERE plot_x = ? AND plot_z = ?")?;
    for plot in &snapshot.plots {
        visit.execute(plot.0)?;
        clear.execute(plot.0)?;
    }
    let mut insert =
        database.prepare("REPLACE INTO entities VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    for Record { entity, herd } in &snapshot.entities {
        let SavedEntity { id, code, position: [x, y, z], home, health } = entity;
        let ([plot_x, plot_z], id) = (Plot::of_chunk(entity.chunk()).0, id.cast_signed());
        let [home_x, home_y, home_z] = home;
        insert.execute(params![
            id, plot_x, plot_z, code, x, y, z, home_x, home_y, home_z, health, herd
        ])?;
    }
    Ok(())
}

fn replace_named<'a>(
    database: &Connection,
    table: &str,
    entries: impl Iterator<Item = (&'a String, impl Serialize)>,
) -> Result<(), Failure> {
    database.execute(&format!("DELETE FROM {table}"), [])?;
    let mut insert = database.prepare(&format!("INSERT INTO {table} VALUES (?, ?)"))?;
    for (name, value) in entries {
        insert.execute((name, serde_json::to_string(&value)?))?;
    }
    Ok(())
}

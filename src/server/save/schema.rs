//! The save's tables. Version 2 adds a checksum to every row, and scripts' data to each entity.
//!
//! A new save is made as version 1 and then upgraded, so every save of one version has the same
//! schema, whatever its history.

use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::ValueRef;

use crate::formats::SAVE_APPLICATION_ID;

pub(super) const FORMAT_VERSION: u32 = 2;

pub(super) struct Table {
    pub(super) name: &'static str,
    /// All but `checksum`. The first `key_columns` of them tell its rows apart.
    pub(super) columns: &'static str,
    pub(super) key_columns: usize,
}

pub(super) const WORLD: Table = Table {
    name: "world",
    columns: "source, name, seed, size, generator, clock_ms, last_entity_id",
    key_columns: 1,
};
pub(super) const CHUNKS: Table = Table { name: "chunks", columns: "x, z, data", key_columns: 2 };
/// The chunk groups that have been loaded.
pub(super) const GROUPS: Table = Table { name: "plots", columns: "x, z", key_columns: 2 };
pub(super) const ENTITIES: Table = Table {
    name: "entities",
    columns: "id, plot_x, plot_z, code, x, y, z, home_x, home_y, home_z, health, herd, data",
    key_columns: 1,
};
pub(super) const LINKS: Table = Table { name: "links", columns: "name, json", key_columns: 1 };
pub(super) const REGIONS: Table = Table { name: "regions", columns: "name, json", key_columns: 1 };
pub(super) const SCRIPT_DATA: Table =
    Table { name: "script_data", columns: "name, json", key_columns: 1 };
pub(super) const TABLES: [Table; 7] =
    [WORLD, CHUNKS, GROUPS, ENTITIES, LINKS, REGIONS, SCRIPT_DATA];

impl Table {
    pub(super) fn column_count(&self) -> usize {
        self.columns.split(',').count()
    }

    /// SQL for its columns in a save of some version, with NULL for one that came later.
    pub(super) fn columns_in(&self, version: u32) -> String {
        match version == 1 && self.name == ENTITIES.name {
            true => self.columns.replace("data", "NULL"),
            false => self.columns.into(),
        }
    }

    /// SQL that is true for a row whose values are as they were written. A row without a checksum
    /// counts as sound, so that an operator can edit one.
    pub(super) fn is_sound(&self) -> String {
        format!("(checksum IS NULL OR checksum = row_checksum({}))", self.columns)
    }

    /// SQL that writes a row with its checksum. Its parameters are the other columns.
    pub(super) fn replace(&self) -> String {
        let numbers: Vec<_> =
            (1..=self.column_count()).map(|number| format!("?{number}")).collect();
        let values = numbers.join(", ");
        format!("REPLACE INTO {} VALUES ({values}, row_checksum({values}))", self.name)
    }

    /// Gives every row the checksum of the values that it has now.
    pub(super) fn seal(&self, database: &Connection) -> rusqlite::Result<()> {
        let Self { name, columns, .. } = self;
        database.execute_batch(&format!("UPDATE {name} SET checksum = row_checksum({columns})"))
    }
}

/// Defines the SQL function `row_checksum` for one connection.
pub(super) fn define_checksum(database: &Connection) -> rusqlite::Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    database.create_scalar_function("row_checksum", -1, flags, |values| Ok(checksum(values)))
}

/// Part of the format: `docs/saves.md` states it.
fn checksum(values: &Context) -> u32 {
    let mut crc = crc32fast::Hasher::new();
    for index in 0..values.len() {
        let (tag, number, bytes): (u8, u64, &[u8]) = match values.get_raw(index) {
            ValueRef::Null => (0, 0, &[]),
            ValueRef::Integer(value) => (1, value.cast_unsigned(), &[]),
            // SQLite reads -0.0 back as 0.0, and adding 0.0 makes the same change.
            ValueRef::Real(value) => (2, (value + 0.0).to_bits(), &[]),
            ValueRef::Text(text) => (3, text.len() as u64, text),
            ValueRef::Blob(blob) => (4, blob.len() as u64, blob),
        };
        crc.update(&[tag]);
        crc.update(&number.to_le_bytes());
        crc.update(bytes);
    }
    crc.finalize()
}

/// Makes the empty tables of a version.
pub(super) fn create(database: &Connection, version: u32) -> rusqlite::Result<()> {
    database.pragma_update(None, "application_id", i32::from_be_bytes(SAVE_APPLICATION_ID))?;
    database.pragma_update(None, "user_version", 1)?;
    database.execute_batch(include_str!("schema.sql"))?;
    if version > 1 { upgrade(database) } else { Ok(()) }
}

/// From version 1 to version 2. The caller provides the transaction.
pub(super) fn upgrade(database: &Connection) -> rusqlite::Result<()> {
    database.execute_batch("ALTER TABLE entities ADD COLUMN data TEXT")?;
    for table in &TABLES {
        database
            .execute_batch(&format!("ALTER TABLE {} ADD COLUMN checksum INTEGER", table.name))?;
        table.seal(database)?;
    }
    database.pragma_update(None, "user_version", FORMAT_VERSION)
}

pub(super) fn version(database: &Connection) -> rusqlite::Result<u32> {
    database.pragma_query_value(None, "user_version", |row| row.get(0))
}

//! Reads all of a save to see whether it is whole, and finds the newest backup that is.
//!
//! SQLite's integrity check covers the structure: pages, indexes, and so the presence of every row.
//! The checksums cover the values. Version 1 has checksums only inside its chunks.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row};

use super::database::{SaveFault, check_header, check_version, connect_read_only};
use super::schema::{self, CHUNKS, TABLES, Table};
use super::{EXTENSION, chunks};

/// How a backup's name gives its time, after the save's name and a dash.
pub(super) const TIME_FORMAT: &str = "%Y-%m-%d_%H-%M-%S";

/// Checks a file without changing it.
pub(super) fn verify_file(path: &Path) -> Result<(), SaveFault> {
    check_header(path)?;
    verify(&connect_read_only(path)?, path)
}

pub(super) fn verify(database: &Connection, path: &Path) -> Result<(), SaveFault> {
    // This first read rolls back what a crash has left half written, so the length comes after it.
    let version = schema::version(database)?;
    check_version(version)?;
    check_length(database, path)?;
    check_schema(database, version)?;
    let verdict: String = database.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        let finding = verdict.lines().last().unwrap_or_default();
        return Err(SaveFault::Damaged(format!("SQLite's check says: {finding:.200}")));
    }
    let worlds: u32 = database.query_row("SELECT count(*) FROM world", [], |row| row.get(0))?;
    if worlds != 1 {
        return Err(SaveFault::Damaged(format!("its table world has {worlds} rows, not one")));
    }
    TABLES.iter().try_for_each(|table| check_rows(database, table, version))
}

/// SQLite reads the missing end of a last page as zeros, and does not complain.
fn check_length(database: &Connection, path: &Path) -> Result<(), SaveFault> {
    let number = |name| database.pragma_query_value(None, name, |row| row.get::<_, u32>(0));
    let expected = u64::from(number("page_count")?) * u64::from(number("page_size")?);
    match fs::metadata(path)?.len() {
        length if length < expected => {
            Err(SaveFault::Damaged(format!("it has {length} of its {expected} bytes")))
        }
        _ => Ok(()),
    }
}

/// Tables and indexes that an operator has added do no harm, but triggers would run in a save.
fn check_schema(database: &Connection, version: u32) -> Result<(), SaveFault> {
    let model = Connection::open_in_memory()?;
    schema::define_checksum(&model)?;
    schema::create(&model, version)?;
    let found = definitions(database)?;
    if let Some([kind, name, ..]) = definitions(&model)?.difference(&found).next() {
        return Err(SaveFault::Damaged(format!("its {kind} {name} is missing or altered")));
    }
    match found.iter().find(|[kind, ..]| kind == "trigger") {
        Some([_, name, ..]) => Err(SaveFault::Damaged(format!("it has a trigger, {name:.80}"))),
        None => Ok(()),
    }
}

/// The kind, name, table and SQL of each table and index. Line ends and indents are left out.
fn definitions(database: &Connection) -> rusqlite::Result<BTreeSet<[String; 4]>> {
    let mut select =
        database.prepare("SELECT type, name, tbl_name, ifnull(sql, '') FROM sqlite_schema")?;
    let rows = select.query_map([], |row| {
        let sql: String = row.get(3)?;
        Ok([row.get(0)?, row.get(1)?, row.get(2)?, sql.split_whitespace().collect()])
    })?;
    rows.collect()
}

fn check_rows(database: &Connection, table: &Table, version: u32) -> Result<(), SaveFault> {
    let columns = columns_with_soundness(table, version);
    let mut select =
        database.prepare(&format!("SELECT {columns} FROM {} NOT INDEXED", table.name))?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        if !is_row_sound(row, table, version)? {
            return Err(SaveFault::Damaged(format!("{} fails its checksum", row_name(row, table))));
        }
    }
    Ok(())
}

/// SQL for all of a table's columns, and after them the column that [`is_row_sound`] reads.
pub(super) fn columns_with_soundness(table: &Table, version: u32) -> String {
    let is_sound = if version == 1 { "1".into() } else { table.is_sound() };
    format!("{}, {is_sound}", table.columns_in(version))
}

pub(super) fn is_row_sound(row: &Row, table: &Table, version: u32) -> rusqlite::Result<bool> {
    if version == 1 && table.name == CHUNKS.name {
        return Ok(row.get_ref(2)?.as_blob().is_ok_and(|data| chunks::unpack(data).is_ok()));
    }
    row.get(table.column_count())
}

/// Such as `the row 3,-1 of the table chunks`.
pub(super) fn row_name(row: &Row, table: &Table) -> String {
    let key = (0..table.key_columns).map(|column| match row.get_ref(column) {
        Ok(ValueRef::Integer(number)) => number.to_string(),
        Ok(ValueRef::Text(text)) => {
            format!("\"{:.80}\"", String::from_utf8_lossy(text).escape_debug().to_string())
        }
        _ => "?".into(),
    });
    format!("the row {} of the table {}", key.collect::<Vec<_>>().join(","), table.name)
}

/// The latest of a save's backups that is whole.
pub(super) fn newest_good_backup(save: &Path, folder: &Path) -> Option<PathBuf> {
    let prefix = format!("{}-", save.file_stem()?.to_string_lossy());
    let dated = |path: PathBuf| {
        let name = path.file_name()?.to_string_lossy();
        let rest = name.strip_prefix(&prefix)?.strip_suffix(EXTENSION)?.strip_suffix('.')?;
        let (time, attempt) = rest.split_at_checked("2000-01-01_00-00-00".len())?;
        let time = jiff::civil::DateTime::strptime(TIME_FORMAT, time).ok()?;
        let attempt: u32 =
            if attempt.is_empty() { 1 } else { attempt.strip_prefix('_')?.parse().ok()? };
        Some((time, attempt, path.clone()))
    };
    let mut backups: Vec<_> =
        fs::read_dir(folder).ok()?.filter_map(|entry| dated(entry.ok()?.path())).collect();
    backups.sort_unstable();
    backups
        .into_iter()
        .rev()
        .map(|(.., path)| path)
        .find(|path| path.is_file() && verify_file(path).is_ok())
}

//! Copies what can still be read of a damaged save into a new one.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use rusqlite::{Connection, Statement, params_from_iter};

use super::SaveError;
use super::database::{SaveFault, check_header, connect, connect_read_only, publish, with_suffix};
use super::schema::{self, FORMAT_VERSION, GROUPS, TABLES, Table, WORLD};
use super::verify::{columns_with_soundness, is_row_sound, row_name};
use crate::input::InputError;

/// More rows than one page holds.
const SINGLE_STEPS: u32 = 1000;

/// What became of one table.
pub(crate) struct SalvagedTable {
    pub(crate) name: &'static str,
    pub(crate) rows: u32,
    /// A sentence for each row or stretch that was lost, or is in doubt.
    pub(crate) losses: Vec<String>,
}

/// The damaged file is only read, and no file is overwritten.
pub(crate) fn salvage(damaged: &Path, new: &Path) -> Result<Vec<SalvagedTable>, InputError> {
    let hopeless = |cause: &dyn std::fmt::Display| {
        InputError::new(damaged.display(), format!("cannot be salvaged: {cause}"))
    };
    check_header(damaged).map_err(|fault| match fault {
        SaveFault::Damaged(cause) => hopeless(&cause),
        SaveFault::Foreign => hopeless(&"it is not a stratum-host save"),
        other => InputError::new(damaged.display(), other),
    })?;
    if new.exists() {
        return Err(InputError::new(new.display(), "exists already; name a new file"));
    }
    let partial = with_suffix(new, ".partial");
    let unwritten = |cause| InputError::new(new.display(), format!("cannot be written: {cause}"));
    fs::File::create_new(&partial).map_err(unwritten)?;
    let copied = copy(damaged, &partial).map_err(|cause| hopeless(&cause));
    let published =
        copied.and_then(|tables| publish(&partial, new).map(|()| tables).map_err(unwritten));
    published.inspect_err(|_| _ = fs::remove_file(&partial))
}

fn copy(damaged: &Path, new: &Path) -> Result<Vec<SalvagedTable>, SaveError> {
    let source = connect_read_only(damaged)?;
    // This makes SQLite read a file that is shorter than its header says. It still cannot write.
    source.execute_batch("PRAGMA writable_schema = ON")?;
    let version = schema::version(&source)?;

    let mut target = connect(new)?;
    let transaction = target.transaction()?;
    schema::create(&transaction, FORMAT_VERSION)?;
    let tables = TABLES.iter().map(|table| copy_table(&source, &transaction, table, version));
    let tables = tables.collect::<rusqlite::Result<Vec<_>>>()?;
    if tables.iter().any(|table| table.name == WORLD.name && table.rows != 1) {
        return Err("the row that names its world cannot be read".into());
    }
    transaction.commit()?;
    Ok(tables)
}

/// Copies one table's sound rows.
struct TableCopy<'a> {
    source: &'a Connection,
    insert: Statement<'a>,
    table: &'a Table,
    version: u32,
    losses: BTreeSet<String>,
    /// The rowid of the last row that a scan has read.
    position: i64,
}

/// Why a scan ended early.
enum ScanError {
    Read(rusqlite::Error),
    Write(rusqlite::Error),
}

fn copy_table(
    source: &Connection,
    target: &Connection,
    table: &Table,
    version: u32,
) -> rusqlite::Result<SalvagedTable> {
    let insert = target.prepare(&table.replace())?;
    let mut copy =
        TableCopy { source, insert, table, version, losses: BTreeSet::new(), position: 0 };
    // A scan ends at the first damaged page, so the next one comes from the other end.
    if table.name == GROUPS.name {
        // This table has no rowid.
        if !copy.scan("0", "")? {
            copy.scan("0", "ORDER BY x DESC, z DESC")?;
        }
    } else if !copy.scan("rowid", "")? {
        copy.skip_over_damage()?;
        copy.scan("rowid", "ORDER BY rowid DESC")?;
    }
    let rows =
        target.query_row(&format!("SELECT count(*) FROM {}", table.name), [], |row| row.get(0))?;
    Ok(SalvagedTable { name: table.name, rows, losses: copy.losses.into_iter().collect() })
}

impl TableCopy<'_> {
    /// Goes on behind each damaged stretch. It tries the following rowids one by one, and after many
    /// failures in ever longer strides.
    fn skip_over_damage(&mut self) -> rusqlite::Result<()> {
        let (mut from, mut failures) = (self.position, 0_u32);
        while let Some(stride) = 2_i64.checked_pow(failures.saturating_sub(SINGLE_STEPS))
            && let Some(next) = from.checked_add(stride)
        {
            if self.scan("rowid", &format!("WHERE rowid >= {next}"))? {
                break;
            }
            failures = if self.position >= next { 0 } else { failures + 1 };
            from = self.position.max(next);
        }
        Ok(())
    }

    /// Tells whether the scan reached its end. An error is the new file's.
    fn scan(&mut self, rowid: &str, clause: &str) -> rusqlite::Result<bool> {
        let (name, columns) = (self.table.name, columns_with_soundness(self.table, self.version));
        match self.copy_rows(&format!("SELECT {columns}, {rowid} FROM {name} NOT INDEXED {clause}"))
        {
            Ok(()) => Ok(true),
            Err(ScanError::Write(error)) => Err(error),
            Err(ScanError::Read(cause)) => {
                self.losses.insert(format!("a part of the table {name} cannot be read: {cause}"));
                Ok(false)
            }
        }
    }

    fn copy_rows(&mut self, select: &str) -> Result<(), ScanError> {
        let table = self.table;
        let mut select = self.source.prepare(select).map_err(ScanError::Read)?;
        let mut rows = select.query([]).map_err(ScanError::Read)?;
        while let Some(row) = rows.next().map_err(ScanError::Read)? {
            self.position = row.get(table.column_count() + 1).map_err(ScanError::Read)?;
            if !is_row_sound(row, table, self.version).map_err(ScanError::Read)? {
                // Without the world's row there is no save at all, so that one is kept regardless.
                if table.name != WORLD.name {
                    self.losses.insert(format!(
                        "{} fails its checksum, and is left out",
                        row_name(row, table)
                    ));
                    continue;
                }
                self.losses.insert("the world's source, time or last id may be wrong".into());
            }
            let values = (0..table.column_count()).map(|column| row.get_ref_unwrap(column));
            match self.insert.execute(params_from_iter(values)) {
                Ok(_) => {}
                Err(error) if is_wrong_value(&error) => {
                    self.losses.insert(format!(
                        "{} has a value of the wrong type, and is left out",
                        row_name(row, table)
                    ));
                }
                Err(error) => return Err(ScanError::Write(error)),
            }
        }
        Ok(())
    }
}

fn is_wrong_value(error: &rusqlite::Error) -> bool {
    use rusqlite::ErrorCode::{ConstraintViolation, TypeMismatch};
    matches!(error.sqlite_error_code(), Some(ConstraintViolation | TypeMismatch))
}

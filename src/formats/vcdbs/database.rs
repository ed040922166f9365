//! Reads a game's SQLite file without leaving a trace, and as it was at one moment.
//!
//! SQLite's usual read-only mode makes side files and takes locks. Here it does neither, so
//! nothing holds a running game back. Instead, every read is followed by a look at whether the
//! game has since overwritten anything that the snapshot is made of.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, OptionalExtension, Params, Row};

const WAL_HEADER: u64 = 32;
/// Longer than a step of the clock that dates files.
const CLOCK_STEP: Duration = Duration::from_millis(20);
const NO_LOCKS: &str = if cfg!(windows) { "win32-none" } else { "unix-none" };
const IN_USE: &str = "a running game is writing to the save; stop the game, or open a backup of it";
const HALF_WRITTEN: &str = "a game is writing to the save, or crashed while it did (there is a \
                            -journal file); let the game close it, or open a backup";

pub(super) struct Database {
    connection: Connection,
    path: PathBuf,
    stamp: Stamp,
}

/// A game appends to the write-ahead log, which harms no snapshot. It overwrites the main file
/// at a checkpoint, and the log only after giving it a new header.
#[derive(PartialEq)]
struct Stamp {
    main: Option<(u64, Option<SystemTime>)>,
    log_header: Option<Vec<u8>>,
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn main_stamp(path: &Path) -> Option<(u64, Option<SystemTime>)> {
    path.metadata().ok().map(|about| (about.len(), about.modified().ok()))
}

/// The first bytes of a side file, if it has any.
fn side_file(path: &Path, suffix: &str) -> Result<Option<Vec<u8>>, String> {
    let (path, mut header) = (beside(path, suffix), Vec::new());
    if path.is_file() {
        File::open(&path)
            .and_then(|file| file.take(WAL_HEADER).read_to_end(&mut header))
            .map_err(|error| format!("its {suffix} file cannot be read: {error}"))?;
    }
    Ok(Some(header).filter(|header| header.iter().any(|byte| *byte != 0)))
}

fn uri(path: &Path, query: &str) -> String {
    let escaped = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    format!("file:{escaped}?{query}")
}

impl Database {
    pub(super) fn open(path: &Path) -> Result<Self, String> {
        // Side files lie beside a link's target.
        let path = path.canonicalize().map_err(|error| format!("cannot be read: {error}"))?;
        let stamp = Stamp { main: main_stamp(&path), log_header: side_file(&path, "-wal")? };
        if side_file(&path, "-journal")?.is_some() {
            return Err(HALF_WRITTEN.into());
        }
        // File times are coarse. If the file has only just been written, wait, so that any further
        // write gets a different time and is noticed.
        let modified = stamp.main.and_then(|(_, modified)| modified);
        if modified.is_some_and(|time| time.elapsed().is_ok_and(|age| age < CLOCK_STEP)) {
            std::thread::sleep(CLOCK_STEP);
        }
        let query = match stamp.log_header {
            Some(_) => format!("vfs={NO_LOCKS}"),
            None => "immutable=1".to_owned(),
        };
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let connect = || {
            let connection = Connection::open_with_flags(uri(&path, &query), flags)?;
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
            // Without this, SQLite refuses all of a file that is shorter than its header says.
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, true)?;
            // The index of the log is then kept in memory, and not in a -shm file.
            connection
                .execute_batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA cell_size_check = ON")?;
            Ok(connection)
        };
        Ok(Self { connection: connect().map_err(describe)?, path, stamp })
    }

    /// An error unless all that has been read so far belongs to the snapshot.
    pub(super) fn check_unchanged(&self) -> Result<(), String> {
        let log_is_same = self.stamp.log_header.is_none()
            || side_file(&self.path, "-wal").is_ok_and(|header| header == self.stamp.log_header);
        if log_is_same && main_stamp(&self.path) == self.stamp.main {
            return Ok(());
        }
        Err(IN_USE.into())
    }

    /// The caller has to [check](Self::check_unchanged) before it relies on the answer.
    pub(super) fn first_row<T>(
        &self,
        query: &str,
        parameters: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>, String> {
        let mut statement = self.connection.prepare_cached(query).map_err(describe)?;
        statement.query_row(parameters, read).optional().map_err(describe)
    }

    /// The `data` of the first of some rows, unless it is longer than `limit`.
    pub(super) fn blob(
        &self,
        rows: &str,
        parameters: impl Params,
        limit: i64,
    ) -> Result<Option<Vec<u8>>, String> {
        let query = format!(
            "SELECT octet_length(data), \
             CASE WHEN octet_length(data) <= {limit} THEN data END FROM {rows}"
        );
        let row =
            self.first_row(&query, parameters, |row| Ok((row.get::<_, i64>(0)?, row.get(1)?)));
        self.check_unchanged()?;
        match row? {
            Some((length, None)) => {
                Err(format!("it claims {length} bytes, more than the limit of {} MB", limit >> 20))
            }
            row => Ok(row.and_then(|(_, data)| data)),
        }
    }
}

fn describe(error: rusqlite::Error) -> String {
    format!("the database is damaged or cut off ({error})")
}

//! Opening a save: whether the file is one, whether it is free, and whose world it holds.
//!
//! A file that is not a save of a known format never reaches SQLite, which might leave a
//! journal beside it, or roll one back into it.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, ErrorCode, OpenFlags, params};

use super::Origin;
use crate::json::InputError;
use crate::world::store::SAVE_APPLICATION_ID as APPLICATION_ID;

pub(in crate::server) const EXTENSION: &str = "stratum";
const FORMAT_VERSION: u32 = 1;
const SQLITE_HEADER_BYTES: u64 = 100;

pub(in crate::server) struct SaveFile {
    pub(super) database: Connection,
    pub(super) path: PathBuf,
    /// The game's time in the last snapshot that the file is known to hold.
    pub(super) written_ms: i64,
    /// The system frees the lock however the process ends.
    _lock: File,
}

impl SaveFile {
    /// Opens a save, or makes one for `origin`.
    pub(in crate::server) fn open(path: &Path, origin: &Origin) -> Result<Self, InputError> {
        let error = |cause: String| InputError::new(path.display(), cause);
        check_header(path).map_err(error)?;
        let (real, lock) = lock(path).map_err(error)?;
        let unopened = |cause: rusqlite::Error| match cause.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt) => {
                error(format!("is damaged or cut off ({cause}). Copy a backup over it"))
            }
            _ => error(format!("cannot be opened: {cause}")),
        };
        let mut database = connect(&real).map_err(unopened)?;
        match database.pragma_query_value(None, "user_version", |row| row.get(0)) {
            Ok(0) => {
                create(&mut database, origin).map_err(unopened)?;
                log::info!("Began a new save, {}", path.display());
            }
            version => check_version(version.map_err(unopened)?).map_err(error)?,
        }
        let clock = database.query_row("SELECT clock_ms FROM world", [], |row| row.get(0));
        let written_ms = clock.map_err(unopened)?;
        Ok(Self { database, path: path.to_owned(), written_ms, _lock: lock })
    }

    pub(in crate::server) fn path(&self) -> &Path {
        &self.path
    }

    pub(in crate::server) fn origin(&self) -> Result<Origin, InputError> {
        let select = "SELECT source, name, seed, size, generator FROM world";
        let origin = self.database.query_row(select, [], |row| {
            let format: String = row.get(0)?;
            Ok(if format == "terrain" {
                let seed = row.get::<_, i64>(2)?.cast_unsigned();
                Origin::Terrain { seed, size: row.get(3)?, generator: row.get(4)? }
            } else {
                Origin::File { format, name: row.get(1)? }
            })
        });
        origin.map_err(|cause| self.damaged("the world's source", cause))
    }

    pub(super) fn damaged(&self, what: impl Display, cause: impl Display) -> InputError {
        InputError::new(self.path.display(), format!("{what} cannot be read: {cause}"))
    }
}

/// A rollback journal keeps the save one file between saves, on any file system. `EXTRA` also
/// syncs the journal's removal, which is the moment of the commit.
pub(super) fn connect(absolute: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::default().difference(OpenFlags::SQLITE_OPEN_URI);
    let database = Connection::open_with_flags(absolute, flags)?;
    database.execute_batch("PRAGMA trusted_schema = OFF; PRAGMA synchronous = EXTRA;")?;
    Ok(database)
}

fn create(database: &mut Connection, origin: &Origin) -> rusqlite::Result<()> {
    let transaction = database.transaction()?;
    transaction.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION_ID))?;
    transaction.pragma_update(None, "user_version", FORMAT_VERSION)?;
    transaction.execute_batch(include_str!("schema.sql"))?;
    match origin {
        Origin::Terrain { seed, size, generator } => transaction.execute(
            "INSERT INTO world (source, seed, size, generator) VALUES ('terrain', ?, ?, ?)",
            params![seed.cast_signed(), size, generator],
        ),
        Origin::File { format, name } => {
            transaction.execute("INSERT INTO world (source, name) VALUES (?, ?)", [format, name])
        }
    }?;
    transaction.commit()
}

fn check_header(path: &Path) -> Result<(), String> {
    let unread = |error: io::Error| format!("cannot be read: {error}");
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Ok(found) if !found.is_file() => return Err("is not a file, so it cannot be a save".into()),
        other => other.map_err(unread)?,
    };
    let (file, mut header) = (File::open(path).map_err(unread)?, Vec::new());
    file.take(SQLITE_HEADER_BYTES).read_to_end(&mut header).map_err(unread)?;
    let word = |at: usize| header.get(at..)?.first_chunk::<4>().copied();
    match (word(60), word(68)) {
        _ if header.is_empty() => Ok(()),
        (Some(version), Some(APPLICATION_ID)) if header.starts_with(b"SQLite format 3\0") => {
            check_version(u32::from_be_bytes(version))
        }
        _ => Err("is not a stratum-host save, and was left as it is. Give --save another name; \
                  a game's own world is opened with --world"
            .into()),
    }
}

fn check_version(version: u32) -> Result<(), String> {
    match version {
        FORMAT_VERSION => Ok(()),
        0 => Err("is damaged: it has no format version".into()),
        newer => Err(format!(
            "has save format version {newer}, which is newer than version {FORMAT_VERSION}, the \
             latest that this stratum-host reads. Use a newer stratum-host; the file was left \
             as it is"
        )),
    }
}

pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Locks a file beside the save's real path, and returns that path too. A lock on the save
/// itself would collide with SQLite's own on some systems.
fn lock(path: &Path) -> Result<(PathBuf, File), String> {
    let unwritten = |error: io::Error| format!("cannot be written: {error}");
    let open = |path: &Path| File::options().create(true).append(true).open(path);
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(unwritten)?;
    let real = open(path).and_then(|_| path.canonicalize()).map_err(unwritten)?;
    let file = open(&with_suffix(&real, ".lock")).map_err(unwritten)?;
    match file.try_lock() {
        Ok(()) => Ok((real, file)),
        Err(TryLockError::WouldBlock) => {
            Err("is in use by another server. Stop that one, or give this one --save FILE or \
                 --save off"
                .into())
        }
        Err(TryLockError::Error(error)) => Err(format!("cannot be locked: {error}")),
    }
}

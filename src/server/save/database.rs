//! Connections to a save's SQLite file, and the check of its header that comes before any.
//!
//! A file that is not a save of a known format never reaches SQLite, which might leave a
//! journal beside it, or roll one back into it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::schema::{self, FORMAT_VERSION};
use crate::formats::SAVE_APPLICATION_ID as APPLICATION_ID;

const SQLITE_HEADER_BYTES: u64 = 100;
const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";

/// Why a save cannot be used.
#[derive(Debug, thiserror::Error)]
pub(super) enum SaveFault {
    #[error("is damaged or cut off ({0}), and was left as it is")]
    Damaged(String),
    #[error(
        "is not a stratum-host save, and was left as it is. Give --save another name; a game's own \
         world is opened with --world"
    )]
    Foreign,
    #[error(
        "has save format version {0}, which is newer than version {FORMAT_VERSION}, the latest that \
         this stratum-host reads. Use a newer stratum-host; the file was left as it is"
    )]
    Newer(u32),
    /// The file may well be sound, as when another program has locked it.
    #[error("cannot be opened: {0}")]
    Unavailable(String),
}

impl From<io::Error> for SaveFault {
    fn from(error: io::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}

impl From<rusqlite::Error> for SaveFault {
    fn from(error: rusqlite::Error) -> Self {
        match is_damage(&error) {
            true => Self::Damaged(format!("{:.200}", error.to_string())),
            false => Self::Unavailable(error.to_string()),
        }
    }
}

/// Whether an error comes from the file's content, and not from a lock, the disk or the system.
pub(super) fn is_damage(error: &rusqlite::Error) -> bool {
    use ErrorCode::{DatabaseCorrupt, NotADatabase, TooBig, Unknown};
    // `Unknown` is SQLite's plain error, such as a missing table. An error without a code is a
    // value of the wrong type.
    error
        .sqlite_error_code()
        .is_none_or(|code| matches!(code, DatabaseCorrupt | NotADatabase | TooBig | Unknown))
}

/// A rollback journal keeps the save one file between saves, on any file system. `EXTRA` also
/// syncs the journal's removal, which is the moment of the commit.
pub(super) fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let database = connect_with(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    database.execute_batch("PRAGMA synchronous = EXTRA")?;
    Ok(database)
}

pub(super) fn connect_read_only(path: &Path) -> rusqlite::Result<Connection> {
    connect_with(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
}

fn connect_with(path: &Path, access: OpenFlags) -> rusqlite::Result<Connection> {
    // SQLite would take a relative path that begins with `file:` for a URI.
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let database = Connection::open_with_flags(absolute, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    database.execute_batch("PRAGMA trusted_schema = OFF")?;
    schema::define_checksum(&database)?;
    Ok(database)
}

pub(super) fn check_header(path: &Path) -> Result<(), SaveFault> {
    let mut header = Vec::new();
    File::open(path)?.take(SQLITE_HEADER_BYTES).read_to_end(&mut header)?;
    let is_short = header.len() < SQLITE_HEADER_BYTES as usize;
    let has_magic = header.iter().zip(SQLITE_MAGIC).all(|(own, expected)| own == expected);
    let word = |at: usize| header.get(at..)?.first_chunk::<4>().copied();
    let has_id = word(68) == Some(APPLICATION_ID);
    let damaged = |cause: &str| Err(SaveFault::Damaged(cause.into()));
    match () {
        () if header.is_empty() => damaged("it is empty"),
        () if is_short && has_magic => damaged("it ends within its header"),
        () if !has_id => Err(SaveFault::Foreign),
        // Bytes 18 and 19 say which kind of journal the file has.
        () if !has_magic || !matches!(header[18..20], [1 | 2, 1 | 2]) => {
            damaged("its header is wrong")
        }
        () => check_version(word(60).map_or(0, u32::from_be_bytes)),
    }
}

pub(super) fn check_version(version: u32) -> Result<(), SaveFault> {
    match version {
        0 => Err(SaveFault::Damaged("it has no format version".into())),
        1..=FORMAT_VERSION => Ok(()),
        newer => Err(SaveFault::Newer(newer)),
    }
}

pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Gives a finished file its name, durably.
pub(super) fn publish(partial: &Path, path: &Path) -> io::Result<()> {
    std::fs::rename(partial, path)?;
    // Syncing the folder makes the new name durable. Not every system can do that.
    let folder = std::path::absolute(path)?.with_file_name(".");
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

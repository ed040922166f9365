//! Opening a save: whether the file is one, whether it is free and whole, and whose world it holds.
//!
//! Once damage has been seen in a save, at the start or later, nothing is written to it.

use std::cell::OnceCell;
use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, params};

use super::database::{SaveFault, check_header, connect, is_damage, publish, with_suffix};
use super::schema::{self, FORMAT_VERSION, WORLD};
use super::verify::{newest_good_backup, verify};
use super::{Origin, SaveError};
use crate::input::InputError;
use crate::worldgen::EmptyWorld;

pub(in crate::server) struct SaveFile {
    pub(super) database: Connection,
    pub(super) path: PathBuf,
    pub(super) backup_folder: PathBuf,
    /// The game's time in the last snapshot that the file is known to hold.
    pub(super) written_ms: i64,
    /// The first damage that has been seen since it was opened, with the advice on it.
    pub(super) damage: OnceCell<InputError>,
    /// The system frees the lock however the process ends.
    _lock: File,
}

impl SaveFile {
    /// Opens a save and checks all of it, or makes one for `origin`. An older one must then be
    /// [upgraded](Self::upgrade).
    pub(in crate::server) fn open(
        path: &Path,
        origin: &Origin,
        backup_folder: &Path,
    ) -> Result<Self, InputError> {
        let refuse = |fault: SaveFault| refusal(path, &fault, backup_folder);
        if path.is_file() {
            check_header(path).map_err(refuse)?;
        } else if path.exists() {
            return Err(InputError::new(path.display(), "is not a file, so it cannot be a save"));
        }
        let (real, lock) = lock(path).map_err(|cause| InputError::new(path.display(), cause))?;
        if !real.exists() {
            create(&real, origin).map_err(|cause| {
                InputError::new(path.display(), format!("cannot be written: {cause}"))
            })?;
            log::info!("Began a new save, {}", path.display());
        }
        let database = connect(&real).map_err(|error| refuse(error.into()))?;
        verify(&database, &real).map_err(refuse)?;
        let clock = database.query_row("SELECT clock_ms FROM world", [], |row| row.get(0));
        Ok(Self {
            written_ms: clock.map_err(|error| refuse(error.into()))?,
            database,
            path: path.to_owned(),
            backup_folder: backup_folder.to_owned(),
            damage: OnceCell::new(),
            _lock: lock,
        })
    }

    /// Brings an older save to the current format, in one transaction. An older stratum-host cannot
    /// read the result, so a backup is made first.
    pub(in crate::server) fn upgrade(&mut self) -> Result<(), InputError> {
        let version = schema::version(&self.database)
            .map_err(|cause| self.unreadable("its version", cause))?;
        if version == FORMAT_VERSION {
            return Ok(());
        }
        match self.back_up(None, || {}) {
            Ok(copy) => {
                log::info!("The save as of format version {version} is kept as {}", copy.display())
            }
            Err(error) => log::warn!("{error}; the save is upgraded without a backup"),
        }
        let upgraded = self.database.transaction().and_then(|transaction| {
            schema::upgrade(&transaction)?;
            transaction.commit()
        });
        upgraded.map_err(|cause| {
            let cause = format!("cannot be upgraded to format version {FORMAT_VERSION}, and was left as it is: {cause}");
            InputError::new(self.path.display(), cause)
        })?;
        log::info!("Upgraded {} to format version {FORMAT_VERSION}", self.path.display());
        Ok(())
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
                let name: String = row.get(1)?;
                match name.parse() {
                    Ok(heights) if format == EmptyWorld::FORMAT => Origin::Empty(heights),
                    _ => Origin::File { format, name },
                }
            })
        });
        origin.map_err(|cause| self.unreadable("the world's source", cause))
    }

    pub(in crate::server) fn is_damaged(&self) -> bool {
        self.damage.get().is_some()
    }

    /// The error for a failed read. Unless the cause is a lock or the disk, the save is damaged.
    pub(super) fn unreadable(&self, what: impl Display, cause: impl Into<SaveError>) -> InputError {
        let cause = cause.into();
        let text = format!("{what} cannot be read: {cause}");
        match cause.downcast_ref().is_none_or(is_damage) {
            true => self.note_damage(text),
            false => InputError::new(self.path.display(), text),
        }
    }

    /// Stops all further writing, and returns the error to show.
    pub(super) fn note_damage(&self, cause: String) -> InputError {
        let fault = SaveFault::Damaged(cause);
        match self.damage.get() {
            Some(_) => InputError::new(self.path.display(), fault),
            None => {
                self.damage.get_or_init(|| refusal(&self.path, &fault, &self.backup_folder)).clone()
            }
        }
    }
}

/// The error for a save that cannot be used, with what the operator can do about it.
fn refusal(path: &Path, fault: &SaveFault, backup_folder: &Path) -> InputError {
    let backup = || newest_good_backup(path, backup_folder);
    let salvage = format!(
        "`stratum-host world salvage {} NEW` copies what can still be read",
        path.display()
    );
    let advice = match fault {
        SaveFault::Damaged(_) => match backup() {
            Some(backup) => format!(
                ". The newest good backup is {}: with the server stopped, copy that over it. Or {salvage}",
                backup.display()
            ),
            None => format!(
                ". It has no good backup in {}. {salvage}, and moving the file away starts a new world",
                backup_folder.display()
            ),
        },
        // Damage to the header looks like either of these.
        SaveFault::Foreign | SaveFault::Newer(_) => backup()
            .map(|backup| {
                format!(". If it is damaged, the newest good backup is {}", backup.display())
            })
            .unwrap_or_default(),
        SaveFault::Unavailable(_) => String::new(),
    };
    InputError::new(path.display(), format!("{fault}{advice}"))
}

/// The file gets its name only when it is whole. So a crash never leaves an empty save, and an
/// empty one is always damage.
fn create(path: &Path, origin: &Origin) -> Result<(), SaveError> {
    let partial = with_suffix(path, ".partial");
    // A journal that a deleted save has left behind would be rolled back into the new one.
    for stale in [with_suffix(path, "-journal"), with_suffix(&partial, "-journal")] {
        fs::remove_file(stale).ok();
    }
    File::create(&partial)?;
    let mut database = connect(&partial)?;
    let transaction = database.transaction()?;
    schema::create(&transaction, FORMAT_VERSION)?;
    match origin {
        Origin::Terrain { seed, size, generator } => transaction.execute(
            "INSERT INTO world (source, seed, size, generator) VALUES ('terrain', ?, ?, ?)",
            params![seed.cast_signed(), size, generator],
        ),
        Origin::File { format, name } => {
            transaction.execute("INSERT INTO world (source, name) VALUES (?, ?)", [format, name])
        }
        Origin::Empty(heights) => transaction.execute(
            "INSERT INTO world (source, name) VALUES (?, ?)",
            [EmptyWorld::FORMAT, &heights.to_string()],
        ),
    }?;
    WORLD.seal(&transaction)?;
    transaction.commit()?;
    drop(database);
    Ok(publish(&partial, path)?)
}

/// The path with its symbolic links followed, though the file itself may not exist yet.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    match path.canonicalize() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => match fs::read_link(path) {
            Ok(target) => real_path(&path.with_file_name("").join(target)),
            Err(_) => std::path::absolute(path),
        },
        found => found,
    }
}

/// Locks a file beside the save's real path, and returns that path too. A lock on the save
/// itself would collide with SQLite's own on some systems.
fn lock(path: &Path) -> Result<(PathBuf, File), String> {
    let unwritten = |error: io::Error| format!("cannot be written: {error}");
    let open = |path: &Path| File::options().create(true).append(true).open(path);
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(unwritten)?;
    let real = real_path(path).map_err(unwritten)?;
    // SQLite would open a read-only file without complaint, and fail only at the first save.
    if real.exists() {
        open(&real).map_err(unwritten)?;
    }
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

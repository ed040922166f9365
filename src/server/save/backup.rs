//! Copies a save while its server runs.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::backup::{Backup, StepResult};

use super::file::{connect, with_suffix};
use super::{EXTENSION, SaveFile, Snapshot, tables};
use crate::json::InputError;

/// A megabyte.
const PAGES_PER_STEP: i32 = 256;

impl SaveFile {
    /// Writes a copy into a folder, under a name that no file has, and returns its path. The
    /// copy has that name only once it is whole. `between_steps` may read the save.
    /// `unsaved` is a snapshot that the save did not take, and goes into the copy.
    pub(in crate::server) fn back_up(
        &self,
        folder: &Path,
        unsaved: Option<&Snapshot>,
        between_steps: impl Fn(),
    ) -> Result<PathBuf, InputError> {
        let error = |cause| InputError::new(folder.display(), format!("takes no backup: {cause}"));
        let path = self.backup_path(folder).map_err(error)?;
        let partial = with_suffix(&path, ".partial");
        let copied = self.copy(&partial, between_steps).and_then(|()| {
            if let Some(snapshot) = unsaved {
                tables::write(&mut connect(&partial.canonicalize()?)?, snapshot, self.written_ms)?;
            }
            fs::rename(&partial, &path)?;
            // Not every system can sync a folder, which makes the new name durable.
            fs::File::open(folder).and_then(|folder| folder.sync_all()).ok();
            Ok(path)
        });
        copied.inspect_err(|_| _ = fs::remove_file(&partial)).map_err(error)
    }

    fn backup_path(&self, folder: &Path) -> Result<PathBuf, Box<dyn Error>> {
        fs::create_dir_all(folder)?;
        let now = "SELECT strftime('%Y-%m-%d_%H-%M-%S', 'now')";
        let time: String = self.database.query_row(now, [], |row| row.get(0))?;
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let names = (1..).map(|attempt| match attempt {
            1 => format!("{stem}-{time}.{EXTENSION}"),
            _ => format!("{stem}-{time}_{attempt}.{EXTENSION}"),
        });
        let is_free = |path: &PathBuf| !path.exists() && !with_suffix(path, ".partial").exists();
        Ok(names.map(|name| folder.join(name)).find(is_free).expect("the names never end"))
    }

    fn copy(&self, to: &Path, between_steps: impl Fn()) -> Result<(), Box<dyn Error>> {
        fs::File::create_new(to)?;
        let mut copy = connect(&to.canonicalize()?)?;
        let backup = Backup::new(&self.database, &mut copy)?;
        loop {
            match backup.step(PAGES_PER_STEP)? {
                StepResult::Done => return Ok(()),
                StepResult::More => between_steps(),
                _ => return Err("another program has locked the save".into()),
            }
        }
    }
}

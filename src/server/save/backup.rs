//! Copies a save while its server runs.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::backup::{Backup, StepResult};

use super::database::{SaveFault, connect, publish, with_suffix};
use super::verify::{TIME_FORMAT, verify_file};
use super::{EXTENSION, SaveError, SaveFile, Snapshot, tables};
use crate::input::InputError;

/// A megabyte.
const PAGES_PER_STEP: i32 = 256;

impl SaveFile {
    /// Writes a copy into the backup folder, under a name that no file has, and returns its path. The
    /// copy has that name only once it is whole. `between_steps` may read the save.
    /// `unsaved` is a snapshot that the save did not take, and goes into the copy.
    pub(in crate::server) fn back_up(
        &self,
        unsaved: Option<&Snapshot>,
        between_steps: impl Fn(),
    ) -> Result<PathBuf, InputError> {
        let folder = &self.backup_folder;
        let error = |cause| InputError::new(folder.display(), format!("takes no backup: {cause}"));
        let path = self.backup_path(folder).map_err(error)?;
        let partial = with_suffix(&path, ".partial");
        let copied = self.copy(&partial, between_steps).and_then(|()| {
            if let Some(snapshot) = unsaved {
                tables::write(&mut connect(&partial)?, snapshot, self.written_ms)?;
            }
            publish(&partial, &path)?;
            Ok(path)
        });
        copied.inspect_err(|_| _ = fs::remove_file(&partial)).map_err(error)
    }

    /// An error if a backup has taken over damage from the save.
    pub(in crate::server) fn check_backup(&self, backup: &Path) -> Result<(), InputError> {
        match verify_file(backup) {
            Err(SaveFault::Damaged(cause)) => {
                self.note_damage(cause.clone());
                let advice = "`stratum-host world salvage` copies what can still be read of it";
                Err(InputError::new(
                    backup.display(),
                    format!("is damaged like the save ({cause}); {advice}"),
                ))
            }
            other => other.map_err(|fault| InputError::new(backup.display(), fault)),
        }
    }

    fn backup_path(&self, folder: &Path) -> Result<PathBuf, SaveError> {
        fs::create_dir_all(folder)?;
        let time = jiff::Timestamp::now().strftime(TIME_FORMAT);
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let names = (1..).map(|attempt| match attempt {
            1 => format!("{stem}-{time}.{EXTENSION}"),
            _ => format!("{stem}-{time}_{attempt}.{EXTENSION}"),
        });
        let is_free = |path: &PathBuf| !path.exists() && !with_suffix(path, ".partial").exists();
        Ok(names.map(|name| folder.join(name)).find(is_free).expect("the names never end"))
    }

    fn copy(&self, to: &Path, between_steps: impl Fn()) -> Result<(), SaveError> {
        fs::File::create_new(to)?;
        let mut copy = connect(to)?;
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

//! `/stratum set`: the one change that the server makes to the operator's file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::keys::{Field, Key};
use super::read::{MAX_FILE_MB, Reading};
use crate::json::{self, Document, InputError};

/// A key, and a value that it can take.
pub(crate) struct Assignment {
    pub(super) key: &'static Key,
    pub(super) value: String,
}

impl Assignment {
    pub(crate) fn new(path: &str, typed: &str) -> Result<Self, String> {
        let key = Key::named(path)?;
        let (value, expected) = match key.field {
            Field::Flag(_) => {
                let flag = typed.to_lowercase().parse::<bool>().ok();
                (flag.map(|flag| flag.to_string()), "true or false".into())
            }
            Field::Count(_, max) => {
                let count = typed.parse::<u32>().ok().filter(|count| *count <= max);
                (count.map(|count| count.to_string()), format!("a whole number from 0 to {max}"))
            }
        };
        let wrong = || format!("{} must be {expected}, not {typed:.60}", key.path);
        Ok(Self { key, value: value.ok_or_else(wrong)? })
    }

    /// Edits the file whose top level is the section `prefix`, unless that would leave it invalid.
    pub(super) fn write_to(&self, path: &Path, prefix: &str) -> Result<(), InputError> {
        let file = path.display().to_string();
        let cannot =
            |error: io::Error| InputError::new(&file, format!("cannot be changed: {error}"));
        let document = Document::new(&json::read_bytes(path, MAX_FILE_MB)?, &file)?;
        let reading = Reading::of(&document.root, prefix, None);
        let bytes = match reading.given.iter().rfind(|(key, _)| key.path == self.key.path) {
            Some((_, node)) => document.replacing(node, &self.value),
            None => {
                let names: Vec<_> = self.key.path[prefix.len()..].split('.').collect();
                document.adding(&names, &self.value)
            }
        };
        match Reading::of(&Document::new(&bytes, &file)?.root, prefix, None).errors.pop() {
            Some(error) => Err(error),
            None => replace(path, &bytes).map_err(cannot),
        }
    }
}

/// By rename where that can be done, so that a crash or a full disk leaves the old file whole.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    // A rename would also replace a file that the operator has made read-only.
    let mut original = File::options().write(true).open(&path)?;
    let temporary = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let renamed =
        write_like(&original, &temporary, bytes).and_then(|()| fs::rename(&temporary, &path));
    let Err(error) = renamed else { return Ok(()) };
    fs::remove_file(&temporary).ok();
    // The folder is closed to this user, or the file is mounted into a container by itself.
    use io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
    if !matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy) {
        return Err(error);
    }
    original.write_all(bytes)?;
    original.set_len(bytes.len() as u64)
}

fn write_like(original: &File, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (mut file, metadata) = (File::create(path)?, original.metadata()?);
    file.set_permissions(metadata.permissions())?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(&file, Some(metadata.uid()), Some(metadata.gid()))?;
    }
    file.write_all(bytes)?;
    file.sync_all()
}

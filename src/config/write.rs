//! `/stratum set`: the one change that the server makes to the operator's file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::Config;
use super::keys::{ConfigKey, KeyField};
use super::read::{MAX_FILE_MB, ParsedConfig};
use crate::input::{self, Document, InputError};

/// A key, and a value that it can take.
pub(crate) struct Assignment {
    pub(super) key: &'static ConfigKey,
    pub(super) value: String,
}

impl std::fmt::Display for Assignment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} to {}", self.key.path, self.value)
    }
}

impl Assignment {
    pub(crate) fn new(path: &str, typed: &str) -> Result<Self, String> {
        let key = ConfigKey::named(path)?;
        let (value, expected) = match key.field {
            KeyField::Flag(_) => {
                let flag = typed.to_lowercase().parse::<bool>().ok();
                (flag.map(|flag| flag.to_string()), "true or false".into())
            }
            KeyField::Count(_, max) => {
                let count = typed.parse::<u32>().ok().filter(|count| *count <= max);
                (count.map(|count| count.to_string()), format!("a whole number from 0 to {max}"))
            }
        };
        let wrong = || format!("{} must be {expected}, not {typed:.60}", key.path);
        Ok(Self { key, value: value.ok_or_else(wrong)? })
    }

    /// Changes settings in memory, and no file.
    pub(crate) fn apply_to(&self, config: &mut Config) {
        const CHECKED: &str = "the value was checked when the assignment was made";
        match self.key.field {
            KeyField::Flag(field) => *field(config) = self.value.parse().expect(CHECKED),
            KeyField::Count(field, _) => *field(config) = self.value.parse().expect(CHECKED),
        }
    }

    /// Edits the file whose top level is the section `prefix`, unless that would leave it invalid.
    pub(super) fn write_to(&self, path: &Path, prefix: &str) -> Result<(), InputError> {
        let file = path.display().to_string();
        let cannot =
            |error: io::Error| InputError::new(&file, format!("cannot be changed: {error}"));
        let document = Document::new(&input::read_bytes(path, MAX_FILE_MB)?, &file)?;
        let parsed = ParsedConfig::of(&document.root, prefix, None);
        let bytes = match parsed.given.iter().rfind(|(key, _)| key.path == self.key.path) {
            Some((_, node)) => document.replacing(node, &self.value),
            None => {
                let names: Vec<_> = self.key.path[prefix.len()..].split('.').collect();
                document.adding(&names, &self.value)
            }
        };
        match ParsedConfig::of(&Document::new(&bytes, &file)?.root, prefix, None).errors.pop() {
            Some(error) => Err(error),
            None => replace(path, &bytes).map_err(cannot),
        }
    }
}

/// Replaces a file, by rename if possible, so that a crash or a full disk leaves the old one whole.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    // Opening it first refuses a read-only file, which a rename would replace regardless.
    let mut original = File::options().write(true).open(&path)?;
    let temporary = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let renamed =
        write_like(&original, &temporary, bytes).and_then(|()| fs::rename(&temporary, &path));
    let Err(error) = renamed else { return Ok(()) };
    fs::remove_file(&temporary).ok();
    // Write in place if the folder is not writable, or the file alone is mounted into a container.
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

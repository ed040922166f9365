//! The files of one mod, whether it is a folder, a zip or embedded in the binary.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, DirEntry, include_dir};

use crate::json::{self, InputError, Node};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/mods/game");
/// Also ends a loop of symbolic links.
const MAX_FOLDER_DEPTH: usize = 20;
const MAX_FILES: usize = 200_000;
/// For all of a zip, going by the sizes that it states; and for the text that is read from it.
const MAX_UNPACKED_MB: u64 = 1024;
const MAX_TEXT_MB: u64 = 256;

#[derive(Clone)]
pub(super) struct File {
    /// What messages call it.
    pub(super) name: String,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Disk(PathBuf),
    Memory(Arc<[u8]>),
}

/// Its JSON and Luau files, by their paths in lower case with forward slashes.
#[derive(Default)]
pub(super) struct Package {
    pub(super) files: BTreeMap<String, File>,
}

impl File {
    pub(super) fn on_disk(path: PathBuf) -> Self {
        Self { name: path.display().to_string(), content: Content::Disk(path) }
    }

    pub(super) fn in_memory(name: String, bytes: &[u8]) -> Self {
        Self { name, content: Content::Memory(bytes.into()) }
    }

    pub(super) fn text(&self) -> Result<String, InputError> {
        match &self.content {
            Content::Disk(path) => json::read_text(path),
            Content::Memory(bytes) => Ok(json::decode(bytes)),
        }
    }

    pub(super) fn json(&self) -> Result<Node, InputError> {
        json::parse_asset(&self.text()?, &self.name, super::MAX_JSON_MB)
    }

    /// For a file that is only checked or patched, which may be a large model.
    pub(super) fn large_json(&self) -> Result<Node, InputError> {
        json::parse_asset(&self.text()?, &self.name, json::MAX_PARSED_MB)
    }
}

fn key(path: &str) -> Option<String> {
    Some(path.replace('\\', "/").to_lowercase())
        .filter(|key| [".json", ".luau", ".lua"].iter().any(|ending| key.ends_with(ending)))
}

/// A folder's entries by name, without the hidden ones.
pub(super) fn entries(folder: &Path) -> Result<Vec<PathBuf>, InputError> {
    let listing =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listing
        .map_err(|error| InputError::new(folder.display(), format!("cannot be read: {error}")))?;
    paths.retain(|path| {
        path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
    });
    paths.sort();
    Ok(paths)
}

/// The entry of a folder with this name in any letter case.
pub(super) fn child(folder: &Path, name: &str) -> Option<PathBuf> {
    entries(folder)
        .ok()?
        .into_iter()
        .find(|path| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name)))
}

impl Package {
    pub(super) fn built_in() -> Self {
        let (mut package, mut folders) = (Self::default(), vec![&BUILT_IN]);
        while let Some(folder) = folders.pop() {
            for entry in folder.entries() {
                match entry {
                    DirEntry::Dir(inner) => folders.push(inner),
                    DirEntry::File(file) => {
                        let path = file.path().to_string_lossy();
                        let file = File::in_memory(format!("mods/game/{path}"), file.contents());
                        package.files.extend(key(&path).zip(Some(file)));
                    }
                }
            }
        }
        package
    }

    /// A mod's working folder may hold source code and build output too, which is not walked.
    pub(super) fn from_folder(folder: &Path) -> Result<Self, InputError> {
        let mut package = Self::default();
        for name in ["modinfo.json", "config.json", "assets", "scripts"] {
            child(folder, name).map_or(Ok(()), |path| package.add_path(path, name))?;
        }
        Ok(package)
    }

    /// Adds a file, or all that a folder holds, under the path `at`.
    pub(super) fn add_path(&mut self, path: PathBuf, at: &str) -> Result<(), InputError> {
        if at.matches('/').count() > MAX_FOLDER_DEPTH || self.files.len() > MAX_FILES {
            let cause = format!(
                "the mod is beyond the limits of {MAX_FOLDER_DEPTH} nested folders and {MAX_FILES} files"
            );
            return Err(InputError::new(path.display(), cause));
        } else if path.is_dir() {
            for inner in entries(&path)? {
                let at =
                    format!("{at}/{}", inner.file_name().unwrap_or_default().to_string_lossy());
                self.add_path(inner, &at)?;
            }
        } else if let Some(key) = key(at) {
            self.files.insert(key, File::on_disk(path));
        }
        Ok(())
    }

    /// Nothing is unpacked to disk.
    pub(super) fn from_zip(path: &Path) -> Result<Self, InputError> {
        let refuse = |cause: String| InputError::new(path.display(), cause);
        let damaged =
            |error: &dyn std::fmt::Display| refuse(format!("cannot be read as a zip: {error}"));
        let file = fs::File::open(path).map_err(|error| damaged(&error))?;
        let mut archive =
            zip::ZipArchive::new(BufReader::new(file)).map_err(|error| damaged(&error))?;
        if archive.len() > MAX_FILES {
            return Err(refuse(format!("holds more files than the limit of {MAX_FILES}")));
        }
        let too_much_text = || {
            refuse(format!("holds more JSON and script text than the limit of {MAX_TEXT_MB} MB"))
        };
        let (mut package, mut unpacked, mut text_left) =
            (Self::default(), 0_u64, MAX_TEXT_MB << 20);
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(|error| damaged(&error))?;
            let (name, size) =
                (entry.name().map_err(|error| damaged(&error))?.replace('\\', "/"), entry.size());
            unpacked = unpacked.saturating_add(size);
            if entry.enclosed_name().is_none() || name.split('/').any(|part| part == "..") {
                return Err(refuse(format!(
                    "names {name:.200}, but every path in a mod must stay inside it"
                )));
            } else if unpacked > MAX_UNPACKED_MB << 20 {
                return Err(refuse(format!(
                    "unpacks to more than the limit of {MAX_UNPACKED_MB} MB"
                )));
            }
            let name = name.trim_start_matches("./");
            let Some(key) =
                key(name).filter(|_| !name.split('/').any(|part| part.starts_with('.')))
            else {
                continue;
            };
            text_left = text_left.checked_sub(size).ok_or_else(too_much_text)?;
            // The size is only the archive's claim, so the read is held to it.
            let mut bytes = Vec::new();
            entry
                .take(size + 1)
                .read_to_end(&mut bytes)
                .map_err(|error| damaged(&format!("{name}: {error}")))?;
            if bytes.len() as u64 > size {
                return Err(refuse(format!(
                    "{name:.200} unpacks to more than its stated size, which is the limit"
                )));
            }
            package
                .files
                .insert(key, File::in_memory(format!("{}/{name}", path.display()), &bytes));
        }
        Ok(package)
    }
}

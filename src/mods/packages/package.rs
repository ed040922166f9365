//! The files of one mod, whether it is a folder, a zip or embedded in the binary.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use include_dir::{Dir, DirEntry, include_dir};

use crate::input::{self, InputError, JsonNode};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/mods/game");
pub(crate) const ROOT_FILES: [&str; 3] = ["modinfo.json", "config.json", "config.schema.json"];
/// For the parsed JSON of a file that is put to use, and for a type with its parents.
pub(crate) const MAX_JSON_MB: usize = 64;
/// The depth limit also ends a loop of symbolic links.
const MAX_FOLDER_DEPTH: usize = 20;
/// Folders are recorded as deep as `assets/DOMAIN/CATEGORY`.
const RECORDED_DEPTH: usize = 3;
const MAX_FILES: usize = 200_000;
/// The limits on all files of a zip, by the sizes that it states, and on its JSON and scripts.
const MAX_UNPACKED_MB: u64 = 1024;
const MAX_TEXT_MB: u64 = 256;

#[derive(Clone)]
pub(crate) struct ModFile {
    /// The name that messages use for the file.
    pub(crate) name: String,
    content: FileData,
    /// Set when the file, or a clone of it, is read and has bytes that are not text.
    warning: Arc<OnceLock<InputError>>,
}

#[derive(Clone)]
enum FileData {
    Disk(PathBuf),
    Memory(Arc<[u8]>),
}

/// The JSON and Luau files of a mod, by their paths in lower case with forward slashes.
#[derive(Default)]
pub(crate) struct Package {
    pub(crate) files: BTreeMap<String, ModFile>,
    /// Its outer folders by such paths, with the names that messages use for them.
    pub(crate) folders: BTreeMap<String, String>,
    /// Likewise the files that are not kept, at its root and in the folders that are walked.
    pub(crate) other_files: BTreeMap<String, String>,
}

impl ModFile {
    pub(crate) fn on_disk(path: PathBuf) -> Self {
        Self {
            name: path.display().to_string(),
            content: FileData::Disk(path),
            warning: Arc::default(),
        }
    }

    pub(crate) fn in_memory(name: String, bytes: &[u8]) -> Self {
        Self { name, content: FileData::Memory(bytes.into()), warning: Arc::default() }
    }

    pub(crate) fn text(&self) -> Result<String, InputError> {
        let (text, warning) = match &self.content {
            FileData::Disk(path) => {
                input::decode_file(&input::read_bytes(path, input::MAX_FILE_MB)?, &self.name)
            }
            FileData::Memory(bytes) => input::decode_file(bytes, &self.name),
        };
        if let Some(warning) = warning {
            self.warning.get_or_init(|| warning);
        }
        Ok(text)
    }

    /// What reading it has found wrong with its encoding, if it has been read.
    pub(crate) fn warning(&self) -> Option<&InputError> {
        self.warning.get()
    }

    pub(crate) fn json(&self) -> Result<JsonNode, InputError> {
        input::parse_asset(&self.text()?, &self.name, MAX_JSON_MB)
    }

    /// For a file that is only checked or patched, which may be a large model.
    pub(crate) fn large_json(&self) -> Result<JsonNode, InputError> {
        input::parse_asset(&self.text()?, &self.name, input::MAX_PARSED_MB)
    }
}

/// The name under which a file is kept, or `None` if it is neither JSON nor a script.
fn key(path: &str) -> Option<String> {
    Some(path.replace('\\', "/").to_lowercase())
        .filter(|key| [".json", ".luau", ".lua"].iter().any(|ending| key.ends_with(ending)))
}

/// A folder's entries by name, without the hidden ones.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>, InputError> {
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
pub(crate) fn child(folder: &Path, name: &str) -> Option<PathBuf> {
    entries(folder)
        .ok()?
        .into_iter()
        .find(|path| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name)))
}

impl Package {
    pub(crate) fn built_in() -> Self {
        let (mut package, mut folders) = (Self::default(), vec![&BUILT_IN]);
        while let Some(folder) = folders.pop() {
            for entry in folder.entries() {
                match entry {
                    DirEntry::Dir(inner) => folders.push(inner),
                    DirEntry::File(file) => {
                        let path = file.path().to_string_lossy();
                        let file = ModFile::in_memory(format!("mods/game/{path}"), file.contents());
                        package.files.extend(key(&path).zip(Some(file)));
                    }
                }
            }
        }
        package
    }

    /// A mod's working folder may hold source code and build output too, which is not walked.
    pub(crate) fn from_folder(folder: &Path) -> Result<Self, InputError> {
        let mut package = Self::default();
        for inner in entries(folder)? {
            let name = inner.file_name().unwrap_or_default().to_string_lossy();
            if inner.is_dir() {
                package.add_folder(&name, inner.display());
            } else if !ROOT_FILES.contains(&name.to_lowercase().as_str()) {
                package.add_other_file(&name, inner.display());
            }
        }
        for name in ROOT_FILES.into_iter().chain(["assets", "scripts"]) {
            child(folder, name).map_or(Ok(()), |path| package.add_path(path, name))?;
        }
        Ok(package)
    }

    fn add_folder(&mut self, at: &str, name: impl std::fmt::Display) {
        if at.matches('/').count() < RECORDED_DEPTH {
            self.folders.entry(at.to_lowercase()).or_insert_with(|| name.to_string());
        }
    }

    fn add_other_file(&mut self, at: &str, name: impl std::fmt::Display) {
        if self.other_files.len() < MAX_FILES {
            self.other_files.insert(at.to_lowercase(), name.to_string());
        }
    }

    /// The path of every file, kept or not, and the name that messages use for it.
    pub(crate) fn file_names(&self) -> impl Iterator<Item = (&String, &String)> {
        self.files.iter().map(|(path, file)| (path, &file.name)).chain(&self.other_files)
    }

    /// Adds a file, or all that a folder holds, under the path `at`.
    pub(crate) fn add_path(&mut self, path: PathBuf, at: &str) -> Result<(), InputError> {
        if at.matches('/').count() > MAX_FOLDER_DEPTH || self.files.len() > MAX_FILES {
            let cause = format!(
                "the mod is beyond the limits of {MAX_FOLDER_DEPTH} nested folders and {MAX_FILES} files"
            );
            return Err(InputError::new(path.display(), cause));
        } else if path.is_dir() {
            self.add_folder(at, path.display());
            for inner in entries(&path)? {
                let at =
                    format!("{at}/{}", inner.file_name().unwrap_or_default().to_string_lossy());
                self.add_path(inner, &at)?;
            }
        } else if let Some(key) = key(at) {
            self.files.insert(key, ModFile::on_disk(path));
        } else {
            self.add_other_file(at, path.display());
        }
        Ok(())
    }

    /// Nothing is unpacked to disk.
    pub(crate) fn from_zip(path: &Path) -> Result<Self, InputError> {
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
        let mut package = Self::default();
        let (mut unpacked, mut text_left) = (0_u64, MAX_TEXT_MB << 20);
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(|error| damaged(&error))?;
            let name = entry.name().map_err(|error| damaged(&error))?.replace('\\', "/");
            let size = entry.size();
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
            let is_hidden = name.split('/').any(|part| part.starts_with('.'));
            for (end, _) in name.match_indices('/').take(RECORDED_DEPTH).filter(|_| !is_hidden) {
                package
                    .add_folder(&name[..end], format_args!("{}/{}", path.display(), &name[..end]));
            }
            let Some(key) = key(name).filter(|_| !is_hidden) else {
                if !is_hidden && !name.ends_with('/') {
                    package.add_other_file(name, format_args!("{}/{name}", path.display()));
                }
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
                .insert(key, ModFile::in_memory(format!("{}/{name}", path.display()), &bytes));
        }
        Ok(package)
    }
}

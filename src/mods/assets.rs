//! Gathers the JSON files of every mod by their locations, such as `game:entities/wolf`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

use crate::json::{self, InputError, Node};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/mods/game/assets");
/// Also ends a loop of symbolic links.
const MAX_FOLDER_DEPTH: usize = 12;
const CATEGORIES: [&str; 4] = ["blocktypes", "entities", "worldproperties", "config"];

enum Source {
    BuiltIn(&'static include_dir::File<'static>),
    Disk(PathBuf),
}

/// A later mod's file replaces an earlier one's at the same location.
#[derive(Default)]
pub(super) struct Assets {
    files: BTreeMap<String, Source>,
}

/// The location of a file, from its path below `assets`, if it is one that the server reads.
fn location(path: &Path) -> Option<String> {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy().to_lowercase()).collect();
    let [domain, rest @ ..] = &parts[..] else { return None };
    rest.first().filter(|category| CATEGORIES.contains(&category.as_str()))?;
    Some(format!("{domain}:{}", rest.join("/").strip_suffix(".json")?))
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, InputError> {
    let listing =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = listing
        .map_err(|error| InputError::new(folder.display(), format!("cannot be read: {error}")))?;
    paths.sort();
    Ok(paths)
}

fn child(folder: &Path, name: &str) -> Option<PathBuf> {
    entries(folder)
        .ok()?
        .into_iter()
        .find(|path| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name)))
}

impl Assets {
    pub(super) fn built_in() -> Self {
        let (mut assets, mut folders) = (Self::default(), vec![&BUILT_IN]);
        while let Some(folder) = folders.pop() {
            for entry in folder.entries() {
                match entry {
                    DirEntry::Dir(inner) => folders.push(inner),
                    DirEntry::File(file) => {
                        assets.files.extend(location(file.path()).zip(Some(Source::BuiltIn(file))))
                    }
                }
            }
        }
        assets
    }

    /// Adds every mod in a folder of mods, in the order of their names, or the one mod that it is.
    pub(super) fn add_folder(
        &mut self,
        folder: &Path,
        problems: &mut Vec<InputError>,
    ) -> Result<(), InputError> {
        let is_mod = |path: &Path| child(path, "modinfo.json").is_some();
        for path in if is_mod(folder) { vec![folder.to_owned()] } else { entries(folder)? } {
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
                problems.push(InputError::new(
                    path.display(),
                    "zipped mods are not read; unpack it into a folder",
                ));
            } else if let Some(root) = child(&path, "assets").filter(|_| is_mod(&path)) {
                problems.extend(self.add_tree(&root, &root, 0).err());
            }
        }
        Ok(())
    }

    fn add_tree(&mut self, root: &Path, folder: &Path, depth: usize) -> Result<(), InputError> {
        if depth > MAX_FOLDER_DEPTH {
            return Err(InputError::new(
                folder.display(),
                format!("lies deeper than the limit of {MAX_FOLDER_DEPTH} folders"),
            ));
        }
        for path in entries(folder)? {
            if path.is_dir() {
                self.add_tree(root, &path, depth + 1)?;
            } else if let Some(location) = path.strip_prefix(root).ok().and_then(location) {
                self.files.insert(location, Source::Disk(path));
            }
        }
        Ok(())
    }

    /// The locations of one category, in every domain.
    pub(super) fn locations<'a>(&'a self, category: &'a str) -> impl Iterator<Item = &'a str> {
        self.files.keys().map(String::as_str).filter(move |location| {
            super::split_domain(location).1.split('/').next() == Some(category)
        })
    }

    pub(super) fn read(&self, location: &str) -> Result<Node, InputError> {
        match self.files.get(location) {
            Some(Source::BuiltIn(file)) => {
                let name = Path::new("mods/game/assets").join(file.path());
                json::parse(&String::from_utf8_lossy(file.contents()), &name.display().to_string())
            }
            Some(Source::Disk(path)) => {
                json::parse(&json::read_text(path)?, &path.display().to_string())
            }
            None => Err(InputError::new(location, "no mod has this file")),
        }
    }

    pub(super) fn contains(&self, location: &str) -> bool {
        self.files.contains_key(location)
    }
}

//! Tells whether any file that the mod loader reads has changed, without reading the files.
//!
//! File events alone miss changes: behind a symbolic link, in a folder that was deleted and made
//! again, and on network mounts. So the `mods` thread compares fingerprints, and events only make
//! it look sooner.

use std::ffi::OsStr;
use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use crate::mods::ModSources;

/// What the loader reads in a mod's folder. The rest may be source code or build output.
const MOD_PARTS: [&str; 5] =
    ["modinfo.json", "config.json", "config.schema.json", "assets", "scripts"];
const EXTENSIONS: [&str; 3] = ["json", "luau", "zip"];
/// A little deeper than the loader goes.
const MAX_DEPTH: usize = 24;

/// A hash of the names, sizes and times of the mods' files.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ModFingerprint {
    /// Of the scripts' config files.
    config: u64,
    rest: u64,
}

impl ModFingerprint {
    pub(super) fn of(sources: &ModSources) -> Self {
        let (mut config, mut rest) = (DefaultHasher::new(), DefaultHasher::new());
        for root in sources.paths.iter().chain(&sources.config_folder) {
            let walk =
                WalkDir::new(root).follow_links(true).max_depth(MAX_DEPTH).sort_by_file_name();
            // What cannot be read is left out, so that it counts as a change when it comes back.
            for entry in walk.into_iter().filter_entry(|entry| is_visited(entry, root)).flatten() {
                let is_file = entry.file_type().is_file();
                if entry.depth() == 0 || is_file && is_any_of(entry.path().extension(), &EXTENSIONS)
                {
                    let is_config = sources.config_folder.as_ref() == Some(root)
                        || entry.depth() <= 2
                            && entry.file_name().eq_ignore_ascii_case("config.json");
                    let hasher = if is_config { &mut config } else { &mut rest };
                    entry.path().hash(hasher);
                    if is_file && let Ok(metadata) = entry.metadata() {
                        hash_metadata(&metadata, hasher);
                    }
                }
            }
        }
        Self { config: config.finish(), rest: rest.finish() }
    }

    pub(super) fn differs_only_in_config(self, other: Self) -> bool {
        self.rest == other.rest
    }
}

/// `root` is a mod, or a folder of mods.
fn is_visited(entry: &DirEntry, root: &Path) -> bool {
    let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
    let inside = entry.path().strip_prefix(root).unwrap_or(entry.path());
    let is_in_a_part = inside.iter().take(2).any(|name| is_any_of(Some(name), &MOD_PARTS));
    entry.depth() == 0 || !is_hidden && (entry.depth() == 1 || is_in_a_part)
}

fn is_any_of(name: Option<&OsStr>, known: &[&str]) -> bool {
    name.is_some_and(|name| known.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

fn hash_metadata(metadata: &Metadata, hasher: &mut DefaultHasher) {
    (metadata.len(), metadata.modified().ok()).hash(hasher);
    // A copy can have the old file's size and modification time, but not these.
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()).hash(hasher);
    }
}

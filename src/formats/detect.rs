//! Tells a world's format from its first bytes. The file's name counts only where the content
//! is too damaged to tell.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::unpack;

/// What marks a SQLite file as a server's own save, at byte 68.
pub(crate) const SAVE_APPLICATION_ID: [u8; 4] = *b"STRH";
pub(super) const MC_REGION: &str =
    "is from Minecraft 1.1 or older (McRegion), an unsupported version; 1.13 and later are read";

pub(super) enum Format {
    Anvil,
    GameSave,
    NbtSchematic,
    Text,
    /// Known, but not read, for this reason.
    Refused(&'static str),
}

impl Format {
    pub(super) fn of(path: &Path) -> Self {
        let mut start = Vec::new();
        // Peek only at regular files: bytes taken from a pipe would be lost to the reader. An error
        // is ignored here, since the reader reports it.
        if path.is_file() {
            File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start)).ok();
        }
        let begins = |starts: &[&[u8]]| starts.iter().any(|magic| start.starts_with(magic));
        // The sector numbers in a region's table are small, and no text has two zeros in a row.
        let is_region_table = start.len() == 4096
            && start.iter().step_by(4).all(|byte| *byte == 0)
            && start.windows(2).any(|pair| pair == [0, 0]);
        let is_text = || {
            let text = crate::input::decode(&start).trim_start().to_ascii_lowercase();
            ["{", "/", "type", "voxel"].iter().any(|opening| text.starts_with(opening))
        };
        let is_named = |extension| has_extension(path, extension) && path.is_file() && !is_text();
        // A compound without a name, then the type of its first member and a name's high byte.
        let is_unnamed_nbt = matches!(start[..], [10, 0, 0, 1..=12, 0, ..]);
        match () {
            () if path.is_dir() => Self::Anvil,
            () if begins(&[b"SQLite format 3\0"]) => match start.get(68..72) {
                Some(id) if id == SAVE_APPLICATION_ID => Self::Refused(
                    "is a stratum-host save, which holds only the changes to a world; give it to \
                     the server as --save",
                ),
                _ => Self::GameSave,
            },
            () if begins(&[b"PK\x03\x04"]) => Self::Refused("is a zip archive; unpack it first"),
            () if begins(&[unpack::GZIP_MAGIC, b"\x0a\0\x09Schematic"]) => Self::NbtSchematic,
            () if is_named("mcr") => Self::Refused(MC_REGION),
            () if is_named("vcdbs") => Self::GameSave,
            () if is_unnamed_nbt || ["schem", "litematic", "nbt"].into_iter().any(is_named) => {
                Self::NbtSchematic
            }
            () if is_named("mca") || is_region_table => Self::Anvil,
            () => Self::Text,
        }
    }
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

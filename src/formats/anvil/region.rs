//! The region file: a table of 32 × 32 chunks, and each chunk's compressed NBT.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::formats::unpack;
use crate::world::ChunkPos;

const SECTOR: u64 = 4096;
const SLOTS: usize = 1024;
/// The limit for one chunk, packed or unpacked. Real ones unpack to about 50 KB.
const MAX_CHUNK_BYTES: usize = 32 << 20;
/// The farthest region that is read. It is beyond Minecraft's world border, and as far as
/// navigation reaches.
const MAX_REGION: u32 = 1 << 16;
const IN_OWN_FILE: u8 = 128;

pub(super) struct RegionFile {
    pub(super) path: PathBuf,
    /// A bit for each chunk in the table.
    listed: [u32; 32],
}

/// The address of a region file, in regions of 32 × 32 chunks.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RegionPos {
    x: i32,
    z: i32,
}

impl RegionPos {
    pub(super) fn of(chunk: ChunkPos) -> Self {
        Self { x: chunk.x >> 5, z: chunk.z >> 5 }
    }

    pub(super) fn is_within_limit(&self) -> bool {
        self.x.unsigned_abs().max(self.z.unsigned_abs()) < MAX_REGION
    }
}

/// The X and Z of `r.X.Z.mca`.
pub(super) fn named_position(path: &Path) -> Option<RegionPos> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    let (x, z) = name.strip_prefix("r.")?.strip_suffix(".mca")?.split_once('.')?;
    Some(RegionPos { x: x.parse().ok()?, z: z.parse().ok()? }).filter(RegionPos::is_within_limit)
}

fn slot(ChunkPos { x, z }: ChunkPos) -> usize {
    ((z & 31) * 32 + (x & 31)) as usize
}

fn open_file(path: &Path) -> io::Result<(File, u64)> {
    let about = path.metadata()?;
    // Opening a pipe would wait for ever.
    if !about.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    Ok((File::open(path)?, about.len()))
}

impl RegionFile {
    /// Reads the table of chunks. An entry that cannot be read counts as present, so that reading
    /// that chunk reports the error.
    pub(super) fn open(path: &Path) -> Self {
        let mut table = Vec::new();
        let read = open_file(path).and_then(|(file, _)| file.take(SECTOR).read_to_end(&mut table));
        let is_empty = matches!(read, Ok(0));
        let mut listed = [0; 32];
        for slot in 0..SLOTS {
            let is_listed = !is_empty && table.get(4 * slot..4 * slot + 4) != Some(&[0; 4]);
            listed[slot / 32] |= u32::from(is_listed) << (slot % 32);
        }
        Self { path: path.to_owned(), listed }
    }

    pub(super) fn lists(&self, at: ChunkPos) -> bool {
        self.listed[slot(at) / 32] >> (slot(at) % 32) & 1 == 1
    }

    pub(super) fn chunks(&self, region: RegionPos) -> impl Iterator<Item = ChunkPos> {
        let first = ChunkPos::new(region.x * 32, region.z * 32);
        first.through(first.offset(31, 31)).filter(|at| self.lists(*at))
    }

    /// A chunk's NBT. Its place is looked up afresh, because a running game moves chunks.
    pub(super) fn read(&self, at: ChunkPos) -> Result<Option<Vec<u8>>, String> {
        let unreadable = |error| format!("the file cannot be read: {error}");
        let (mut file, size) = open_file(&self.path).map_err(unreadable)?;
        let mut part = |start: u64, length: usize| {
            if start + length as u64 > size {
                let end = start + length as u64;
                return Err(format!(
                    "it needs the file up to byte {end}, but that is cut off at {size}"
                ));
            }
            let mut bytes = vec![0; length];
            let read = file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes));
            read.map(|()| bytes).map_err(unreadable)
        };
        let number = |bytes: &[u8]| bytes.iter().fold(0, |sum, byte| sum << 8 | u64::from(*byte));
        let entry = number(&part(4 * slot(at) as u64, 4)?);
        let start = match entry >> 8 {
            _ if entry == 0 => return Ok(None),
            0 | 1 => return Err("the table is damaged: it puts the chunk in the header".into()),
            sector => sector * SECTOR,
        };
        let head = part(start, 5)?;
        let (length, compression) = (number(&head[..4]), head[4]);
        let packed = match length {
            0 => return Err("it is damaged: its length is 0".into()),
            _ if compression & IN_OWN_FILE != 0 => self.own_file(at)?,
            _ => part(start + 5, allowed(length - 1)?)?,
        };
        match compression & !IN_OWN_FILE {
            1 => unpack::gzip(&packed[..], MAX_CHUNK_BYTES),
            2 => unpack::zlib(&packed, MAX_CHUNK_BYTES),
            3 => Ok(packed),
            4 => unpack::lz4_blocks(&packed, MAX_CHUNK_BYTES),
            127 => Err("it has a mod's own compression (127), which is unsupported".into()),
            other => Err(format!("its compression type {other} is unknown, and unsupported")),
        }
        .map(Some)
    }

    /// Reads a chunk from its own `.mcc` file, where the game puts those over a megabyte.
    fn own_file(&self, ChunkPos { x, z }: ChunkPos) -> Result<Vec<u8>, String> {
        let name = format!("c.{x}.{z}.mcc");
        let (file, size) = open_file(&self.path.with_file_name(&name))
            .map_err(|error| format!("it lies in {name}, which cannot be read: {error}"))?;
        allowed(size)?;
        unpack::bounded(file, MAX_CHUNK_BYTES)
    }
}

fn allowed(length: u64) -> Result<usize, String> {
    usize::try_from(length).ok().filter(|length| *length <= MAX_CHUNK_BYTES).ok_or_else(|| {
        format!("it claims {length} bytes, more than the limit of {} MB", MAX_CHUNK_BYTES >> 20)
    })
}

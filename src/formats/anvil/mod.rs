//! Minecraft Java worlds: a world's folder, its `region` folder, or one region file.

mod chunk;
mod region;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use self::region::{RegionFile, RegionPos};
use super::chunks::{chunk_error, enclosing, first_sound_chunk};
use super::detect::{MC_REGION, has_extension};
use super::nbt::Tag;
use super::unpack;
use crate::input::InputError;
use crate::world::store::ChunkStore;
use crate::world::{BlockCatalog, Cell, Chunk, ChunkPos, SpawnPoint};

pub(super) const FORMAT: &str = "minecraft-anvil";
const REGION_FOLDERS: [&str; 3] = ["region", "dimensions/minecraft/overworld/region", ""];
/// The Nether has bedrock at this height, in every column.
const NETHER_CEILING: i32 = 127;
const MAX_LEVEL_DAT: usize = 32 << 20;

pub(super) struct Anvil {
    regions: BTreeMap<RegionPos, RegionFile>,
    bounds: (Cell, Cell),
    /// From `level.dat`.
    spawn: Option<SpawnPoint>,
    ceiling: Option<i32>,
}

impl Anvil {
    pub(super) fn open(path: &Path, catalog: &dyn BlockCatalog) -> Result<Self, InputError> {
        let regions = if path.is_dir() { regions_in(path)? } else { lone_region(path)? };
        let mut world =
            Self { regions, bounds: Default::default(), spawn: level_spawn(path), ceiling: None };
        let corners = world.chunks().map(|at| at.corner(-64));
        let (mut min, mut max) = corners
            .map(|corner| (corner, corner.offset(15, 383, 15)))
            .reduce(|so_far, next| enclosing(Some(so_far), next))
            .ok_or_else(|| InputError::new(path.display(), "holds no chunks"))?;
        // A data pack can make a world taller.
        if let Some(chunk) = first_sound_chunk(&world, catalog)? {
            (min.y, max.y) = (min.y.min(chunk.bottom), max.y.max(chunk.heights().end - 1));
            let top = chunk
                .section(NETHER_CEILING)
                .map(|section| section.get(Cell::new(0, NETHER_CEILING, 0)));
            if top.is_some_and(|block| block.code() == "minecraft:bedrock") {
                world.ceiling = Some(NETHER_CEILING);
            }
        }
        world.bounds = (min, max);
        Ok(world)
    }

    fn region_of(&self, at: ChunkPos) -> Option<&RegionFile> {
        self.regions.get(&RegionPos::of(at)).filter(|region| region.lists(at))
    }
}

impl ChunkStore for Anvil {
    fn format(&self) -> &'static str {
        FORMAT
    }

    fn bounds(&self) -> (Cell, Cell) {
        self.bounds
    }

    fn sea_level(&self) -> i32 {
        63
    }

    fn may_hold(&self, at: ChunkPos) -> bool {
        self.region_of(at).is_some()
    }

    fn read(&self, at: ChunkPos, catalog: &dyn BlockCatalog) -> Result<Option<Chunk>, InputError> {
        let Some(region) = self.region_of(at) else { return Ok(None) };
        region
            .read(at)
            .and_then(|nbt| nbt.map_or(Ok(None), |nbt| chunk::read(&nbt, at, catalog)))
            .map_err(|cause| chunk_error(&region.path, &[at.x, at.z], 16, &cause))
    }

    fn spawn_point(&self) -> SpawnPoint {
        // Without a spawn point, use the median chunk: a few distant chunks would pull the mean
        // into empty space.
        let median = |axis: fn(ChunkPos) -> i32| {
            let mut values: Vec<i32> = self.chunks().map(axis).collect();
            let middle = values.len() / 2;
            *values.select_nth_unstable(middle).1 * 16 + 8
        };
        let middle = || SpawnPoint::above(median(|at| at.x), median(|at| at.z));
        SpawnPoint { ceiling: self.ceiling, ..self.spawn.unwrap_or_else(middle) }
    }

    fn chunks(&self) -> Box<dyn Iterator<Item = ChunkPos> + '_> {
        Box::new(self.regions.iter().flat_map(|(at, region)| region.chunks(*at)))
    }
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>, InputError> {
    let files = folder.read_dir().and_then(|list| list.map(|entry| Ok(entry?.path())).collect());
    files.map_err(|error| InputError::new(folder.display(), format!("cannot be read: {error}")))
}

fn regions_in(world: &Path) -> Result<BTreeMap<RegionPos, RegionFile>, InputError> {
    let mut cause = "is a folder without Minecraft region files (region/r.X.Z.mca)";
    if world.join("db").is_dir() {
        cause = "is a Minecraft Bedrock world, which is unsupported; Java worlds are read";
    }
    for folder in REGION_FOLDERS.map(|name| world.join(name)).iter().filter(|path| path.is_dir()) {
        let files = files_in(folder)?;
        let regions: BTreeMap<_, _> = files
            .iter()
            .filter_map(|path| Some((region::named_position(path)?, RegionFile::open(path))))
            .collect();
        if !regions.is_empty() {
            return Ok(regions);
        } else if files.iter().any(|path| has_extension(path, "mcr")) {
            cause = MC_REGION;
        }
    }
    Err(InputError::new(world.display(), cause))
}

/// Opens a single region file. If its name does not give its position, its chunks do.
fn lone_region(path: &Path) -> Result<BTreeMap<RegionPos, RegionFile>, InputError> {
    let region = RegionFile::open(path);
    let stated = || {
        let mut slots = region.chunks(RegionPos::default());
        slots.find_map(|slot| chunk::position(&region.read(slot).ok()??))
    };
    let at = region::named_position(path)
        .or_else(|| stated().map(RegionPos::of).filter(RegionPos::is_within_limit));
    Ok([(at.unwrap_or_default(), region)].into())
}

/// The spawn point is a convenience, so a missing or damaged `level.dat` is no error.
fn level_spawn(world: &Path) -> Option<SpawnPoint> {
    let file = File::open(Some(world.join("level.dat")).filter(|path| path.is_file())?).ok()?;
    let nbt = unpack::gzip(BufReader::new(file), MAX_LEVEL_DAT).ok()?;
    let data = Tag::root(&nbt).ok()?.get("Data")?;
    let [x, y, z] = match data.get("spawn").and_then(|spawn| spawn.get("pos")?.ints()) {
        Some(&[x, y, z]) => [x, y, z].map(|bytes| Some(i32::from_be_bytes(bytes))),
        _ => data.pick(["SpawnX", "SpawnY", "SpawnZ"]).map(|tag| tag?.integer()),
    };
    Some(SpawnPoint { y, ..SpawnPoint::above(x?, z?) })
}

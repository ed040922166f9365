//! Minecraft Java worlds: a world's folder, its `region` folder, or one region file.

mod chunk;
mod region;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use self::region::Region;
use super::nbt::Tag;
use super::{chunk_error, first_sound_chunk, unpack};
use crate::json::InputError;
use crate::world::dry_ground::ground_near;
use crate::world::formats::enclosing;
use crate::world::store::ChunkStore;
use crate::world::{BlockCatalog, Cell, Chunk};

const REGION_FOLDERS: [&str; 3] = ["region", "dimensions/minecraft/overworld/region", ""];
const MAX_LEVEL_DAT: usize = 32 << 20;
pub(super) const MC_REGION: &str =
    "is from Minecraft 1.1 or older (McRegion), an unsupported version; 1.13 and later are read";

pub(super) struct Anvil {
    regions: BTreeMap<[i32; 2], Region>,
    bounds: (Cell, Cell),
    /// The x and z of the world's own spawn point.
    spawn: Option<[i32; 2]>,
}

impl Anvil {
    pub(super) fn open(path: &Path, catalog: &dyn BlockCatalog) -> Result<Self, InputError> {
        let regions = if path.is_dir() { regions_in(path)? } else { lone_region(path)? };
        let mut world = Self { regions, bounds: Default::default(), spawn: level_spawn(path) };
        let corners = world.chunks().map(|[x, z]| Cell::new(x << 4, -64, z << 4));
        let (mut min, mut max) = corners
            .map(|corner| (corner, corner.offset(15, 383, 15)))
            .reduce(|so_far, next| enclosing(Some(so_far), next))
            .ok_or_else(|| InputError::new(path.display(), "holds no chunks"))?;
        // A data pack can make a world taller.
        if let Some(chunk) = first_sound_chunk(&world, catalog)? {
            (min.y, max.y) = (min.y.min(chunk.bottom), max.y.max(chunk.heights().end - 1));
        }
        world.bounds = (min, max);
        Ok(world)
    }

    fn region_of(&self, at: [i32; 2]) -> Option<&Region> {
        self.regions.get(&at.map(|value| value >> 5)).filter(|region| region.lists(at))
    }
}

impl ChunkStore for Anvil {
    fn format(&self) -> &'static str {
        "minecraft-anvil"
    }

    fn bounds(&self) -> (Cell, Cell) {
        self.bounds
    }

    fn may_hold(&self, at: [i32; 2]) -> bool {
        self.region_of(at).is_some()
    }

    fn read(&self, at: [i32; 2], catalog: &dyn BlockCatalog) -> Result<Option<Chunk>, InputError> {
        let Some(region) = self.region_of(at) else { return Ok(None) };
        region
            .read(at)
            .and_then(|nbt| nbt.map_or(Ok(None), |nbt| chunk::read(&nbt, at, catalog)))
            .map_err(|cause| chunk_error(&region.path, &at, 16, &cause))
    }

    fn spawn(&self, catalog: &dyn BlockCatalog) -> Cell {
        // The median, because a few far-flung chunks would draw the middle into the void.
        let median = |axis: usize| {
            let mut values: Vec<i32> = self.chunks().map(|at| at[axis]).collect();
            let middle = values.len() / 2;
            *values.select_nth_unstable(middle).1 * 16 + 8
        };
        ground_near(self, self.spawn.unwrap_or_else(|| [median(0), median(1)]), catalog)
    }

    fn chunks(&self) -> Box<dyn Iterator<Item = [i32; 2]> + '_> {
        Box::new(self.regions.iter().flat_map(|(at, region)| region.chunks(*at)))
    }
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>, InputError> {
    let files = folder.read_dir().and_then(|list| list.map(|entry| Ok(entry?.path())).collect());
    files.map_err(|error| InputError::new(folder.display(), format!("cannot be read: {error}")))
}

fn regions_in(world: &Path) -> Result<BTreeMap<[i32; 2], Region>, InputError> {
    let mut cause = "is a folder without Minecraft region files (region/r.X.Z.mca)";
    if world.join("db").is_dir() {
        cause = "is a Minecraft Bedrock world, which is unsupported; Java worlds are read";
    }
    for folder in REGION_FOLDERS.map(|name| world.join(name)).iter().filter(|path| path.is_dir()) {
        let files = files_in(folder)?;
        let regions: BTreeMap<_, _> = files
            .iter()
            .filter_map(|path| Some((region::named_position(path)?, Region::open(path))))
            .collect();
        if !regions.is_empty() {
            return Ok(regions);
        } else if files.iter().any(|path| super::has_extension(path, "mcr")) {
            cause = MC_REGION;
        }
    }
    Err(InputError::new(world.display(), cause))
}

/// A file that has been renamed still knows from its chunks where it lies.
fn lone_region(path: &Path) -> Result<BTreeMap<[i32; 2], Region>, InputError> {
    let region = Region::open(path);
    let stated = || {
        let mut slots = region.chunks([0, 0]);
        slots.find_map(|slot| chunk::position(&region.read(slot).ok()??))
    };
    let at = region::named_position(path)
        .or_else(|| region::within_reach(stated()?.map(|value| value >> 5)));
    Ok([(at.unwrap_or_default(), region)].into())
}

/// The spawn point is a convenience, so a missing or damaged `level.dat` is no error.
fn level_spawn(world: &Path) -> Option<[i32; 2]> {
    let file = File::open(Some(world.join("level.dat")).filter(|path| path.is_file())?).ok()?;
    let nbt = unpack::gzip(BufReader::new(file), MAX_LEVEL_DAT).ok()?;
    let [x, z, spawn] = Tag::root(&nbt).ok()?.get("Data")?.pick(["SpawnX", "SpawnZ", "spawn"]);
    match spawn.and_then(|spawn| spawn.get("pos")?.ints()) {
        Some(&[x, _, z]) => Some([x, z].map(i32::from_be_bytes)),
        _ => Some([x?.integer()?, z?.integer()?]),
    }
}

//! Vintage Story saves (`.vcdbs`). The game's chunks are cubes of 32³ cells, so four of ours
//! share a column of them.

mod cube;
mod database;
mod index;
mod settings;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use self::cube::{Cube, Layer};
use self::database::Database;
use self::index::ChunkIndex;
use self::settings::SaveSettings;
use super::chunks::{chunk_error, enclosing, first_sound_chunk};
use super::sections;
use crate::input::InputError;
use crate::world::store::ChunkStore;
use crate::world::{
    Block, BlockCatalog, Cell, Chunk, ChunkPos, Fitting, Fluid, Placement, Section, Shape,
    SpawnPoint,
};

const MAX_CHUNK_BYTES: i64 = 16 << 20;
/// How many unpacked cubes are cached: at most 8 MB, and enough that the tallest column is unpacked
/// only once for our four chunks in it.
const CUBES_KEPT: usize = 64;

pub(super) struct GameSave {
    path: PathBuf,
    settings: SaveSettings,
    index: ChunkIndex,
    bounds: (Cell, Cell),
    reader: Mutex<CubeReader>,
}

struct CubeReader {
    database: Database,
    /// The cache of unpacked cubes, newest first.
    recent: VecDeque<([i32; 3], Option<Arc<Cube>>)>,
}

fn cube_of(cell: Cell) -> [i32; 3] {
    [cell.x >> 5, cell.y >> 5, cell.z >> 5]
}

/// The game's column of chunks, 32 blocks wide, that holds one of ours.
fn column_of(at: ChunkPos) -> [i32; 2] {
    [at.x >> 1, at.z >> 1]
}

impl GameSave {
    pub(super) fn open(path: &Path, catalog: &dyn BlockCatalog) -> Result<Self, InputError> {
        let error = |cause: String| InputError::new(path.display(), cause);
        let database = Database::open(path).map_err(error)?;
        let (settings, index) =
            (SaveSettings::read(&database).map_err(error)?, ChunkIndex::read(&database));
        database.check_unchanged().map_err(error)?;
        let corners = index.columns().map(|[x, z]| Cell::new(x << 5, 0, z << 5));
        let bounds = corners
            .map(|corner| (corner, corner.offset(31, index.layers * 32 - 1, 31)))
            .reduce(|so_far, next| enclosing(Some(so_far), next))
            .ok_or_else(|| error(index.damage.clone().unwrap_or("holds no chunks".into())))?;
        let reader = Mutex::new(CubeReader { database, recent: VecDeque::new() });
        let save = Self { path: path.to_owned(), settings, index, bounds, reader };
        first_sound_chunk(&save, catalog)?;
        Ok(save)
    }

    fn cube(&self, at @ [x, y, z]: [i32; 3]) -> Result<Option<Arc<Cube>>, String> {
        if !index::is_addressable([x, z]) || !(0..self.index.layers).contains(&y) {
            return Ok(None);
        }
        let CubeReader { database, recent } = &mut *self.reader.lock();
        if let Some((_, cube)) = recent.iter().find(|(kept, _)| *kept == at) {
            return Ok(cube.clone());
        }
        let row = database.blob("chunk WHERE position = ?1", [index::key(at)], MAX_CHUNK_BYTES)?;
        let cube = row.map(|bytes| Cube::read(&bytes).map(Arc::new)).transpose()?;
        recent.truncate(CUBES_KEPT - 1);
        recent.push_front((at, cube.clone()));
        Ok(cube)
    }

    fn block(
        &self,
        layer: &Layer,
        index: u16,
        catalog: &dyn BlockCatalog,
    ) -> Result<Block, String> {
        match layer.id(index) {
            0 => Ok(Block::air().clone()),
            id => match self.settings.codes.get(&id) {
                Some(code) => Ok(catalog.block(code)),
                None => Err(format!("it uses the block id {id}, which the save does not list")),
            },
        }
    }

    fn section(&self, origin: Cell, catalog: &dyn BlockCatalog) -> Result<Option<Section>, String> {
        let Some(cube) = self.cube(cube_of(origin))? else { return Ok(None) };
        let Cube { blocks, fluids, .. } = &*cube;
        if blocks.is_empty() && fluids.is_empty() {
            return Ok(Some(Section::filled(Block::air())));
        }
        let key_at = |cell| u32::from(blocks.index(cell)) << 16 | u32::from(fluids.index(cell));
        let mut to_fit = Vec::new();
        let mut section = sections::from_keys(
            |x, y, z| key_at(origin.offset(x as i32, y as i32, z as i32)),
            |key| {
                let block = self.block(blocks, (key >> 16) as u16, catalog)?;
                let fluid = self.block(fluids, key as u16, catalog)?;
                if block.shape().fitting.depends_on_its_cell() {
                    to_fit.push((key, block.clone(), fluid.clone()));
                }
                Ok::<_, String>(layered(block, fluid))
            },
        )?;
        for (key, block, fluid) in to_fit {
            for cell in origin.through(origin.offset(15, 15, 15)).filter(|at| key_at(*at) == key) {
                let fitted = self.fitted(&cube, cell, &block, catalog)?;
                section.set(cell, &layered(fitted, fluid.clone()));
            }
        }
        Ok(Some(section))
    }

    /// A door, a chiselled block or a part of a multiblock, with the shape that it has here.
    fn fitted(
        &self,
        cube: &Cube,
        cell: Cell,
        block: &Block,
        catalog: &dyn BlockCatalog,
    ) -> Result<Block, String> {
        let placement = |cube: &Cube, cell| match cube.placements.get(&cell) {
            Some(known) => known.clone().ok_or(format!("the block entity at {cell} is damaged")),
            None => Ok(Placement::default()),
        };
        let Fitting::Part(offset) = block.shape().fitting else {
            return Ok(placement(cube, cell)?.apply(block));
        };
        let at = cell.offset(-offset[0], -offset[1], -offset[2]);
        let owner = self.cube(cube_of(at)).ok().flatten().and_then(|cube| {
            let owner = self.block(&cube.blocks, cube.blocks.index(at), catalog).ok()?;
            let needs_entity = owner.shape().fitting.depends_on_its_cell();
            Some((
                if needs_entity { placement(&cube, at).ok()? } else { Placement::default() },
                owner,
            ))
        });
        // If the owner cannot be read, its own chunk reports that. This chunk stays usable, and the
        // part becomes a solid block.
        let (placement, owner) =
            owner.unwrap_or_else(|| (Placement::default(), Block::outside().clone()));
        Ok(placement.part(block.code(), &owner, offset))
    }
}

/// The fluid layer holds liquids, and also ice.
fn layered(block: Block, fluid: Block) -> Block {
    let Shape { fluid: kind, boxes, .. } = fluid.shape();
    if block == *Block::air() || !boxes.is_empty() {
        fluid
    } else if *kind == Fluid::None {
        block
    } else {
        block.standing_in(&fluid)
    }
}

impl ChunkStore for GameSave {
    fn format(&self) -> &'static str {
        "vintagestory-save"
    }

    fn bounds(&self) -> (Cell, Cell) {
        self.bounds
    }

    /// The game's default: 110 in a world that is 256 high.
    fn sea_level(&self) -> i32 {
        (f64::from(self.settings.height) * 110.0 / 256.0) as i32
    }

    fn may_hold(&self, at: ChunkPos) -> bool {
        self.index.may_hold(column_of(at)) || self.index.damage.is_some()
    }

    fn read(&self, at: ChunkPos, catalog: &dyn BlockCatalog) -> Result<Option<Chunk>, InputError> {
        if !self.may_hold(at) || !index::is_addressable(column_of(at)) {
            return Ok(None);
        }
        let origins = (0..self.index.layers * 2).map(|y| at.corner(y << 4));
        let sections = origins.map(|origin| {
            let error = |cause: String| chunk_error(&self.path, &cube_of(origin), 32, &cause);
            self.section(origin, catalog).map_err(error)
        });
        let mut sections = sections.collect::<Result<Vec<_>, _>>()?;
        let Some(highest) = sections.iter().rposition(Option::is_some) else { return Ok(None) };
        // A missing row is land that was never generated, and not air: nobody walks into it.
        let has_lid = (highest as i32 + 1) * 16 < self.settings.height;
        sections.resize(highest + 1 + usize::from(has_lid), None);
        let ungenerated = Section::filled(Block::outside());
        let sections = sections.into_iter().map(|found| found.unwrap_or(ungenerated.clone()));
        Ok(Some(Chunk { bottom: 0, sections: sections.collect() }))
    }

    fn spawn_point(&self) -> SpawnPoint {
        self.settings.spawn
    }

    fn chunks(&self) -> Box<dyn Iterator<Item = ChunkPos> + '_> {
        let quarters = |[x, z]: [i32; 2]| {
            let first = ChunkPos::new(2 * x, 2 * z);
            first.through(first.offset(1, 1))
        };
        Box::new(self.index.columns().flat_map(quarters))
    }

    fn damage(&self) -> Option<InputError> {
        let cause = self.index.damage.as_ref()?;
        Some(InputError::new(self.path.display(), format!("chunks may be missing: {cause}")))
    }
}

//! Seeded terrain: hills, cliffs, caves, lakes, trees and a village.
//!
//! Each chunk follows from the seed, the size and its own place alone, so chunks can be made in
//! any order, and a save need not hold those that nobody has changed.

mod empty;
mod land;
mod trees;
mod village;

pub(crate) use empty::EmptyWorld;
use land::Landscape;
pub(crate) use land::SEA_LEVEL;
use trees::Trees;
use village::Buildings;

use crate::input::InputError;
use crate::world::store::ChunkStore;
use crate::world::{Area, Block, BlockCatalog, Cell, Chunk, ChunkPos, Section, Village, World};

pub(crate) const MIN_SIZE: u32 = 64;
pub(crate) const MAX_SIZE: u32 = 8_192_000;
/// The largest terrain that is made all at once.
const MAX_WHOLE_SIZE: u32 = 4096;
/// Saves record this. Whatever changes a generated block needs a new number, and the old
/// generator kept for the old one.
pub(crate) const GENERATOR_VERSION: u32 = 1;
const HEIGHT: i32 = 256;

pub(crate) struct Terrain {
    max: Cell,
    land: Landscape,
    trees: Trees,
    buildings: Buildings,
}

impl World {
    /// Terrain from a seed, `size` blocks a side (64 to 4,096), with y from 0 to 255.
    pub fn generate(seed: u64, size: u32, catalog: &dyn BlockCatalog) -> Self {
        let terrain = Terrain::new(seed, size.min(MAX_WHOLE_SIZE), catalog);
        let mut world = World::empty(Cell::default(), terrain.max);
        terrain.chunks().for_each(|at| world.blocks_mut().load(at, terrain.chunk(at)));
        world.village = Some(terrain.village());
        world
    }
}

impl Terrain {
    pub(crate) fn new(seed: u64, size: u32, catalog: &dyn BlockCatalog) -> Self {
        let size = size.clamp(MIN_SIZE, MAX_SIZE) as i32;
        let (palette, max) = (Palette(catalog), Cell::new(size - 1, HEIGHT - 1, size - 1));
        let land = Landscape::new(seed, [size / 2; 2], &palette);
        let buildings = Buildings::plan(land.village_centre(), &palette);
        Self { max, land, trees: Trees::new(seed, max.x, &palette), buildings }
    }

    pub(crate) fn village(&self) -> Village {
        self.buildings.village.clone()
    }

    fn chunk(&self, at: ChunkPos) -> Chunk {
        let corner = at.corner(0);
        let last = Cell::new(self.max.x.min(corner.x + 15), 0, self.max.z.min(corner.z + 15));
        let mut chunk =
            ChunkBuilder { area: Area::between(corner, last), sections: self.land.chunk(corner) };
        self.trees.plant(&mut chunk, &self.land);
        self.buildings.raise(&mut chunk);

        let ChunkBuilder { area, mut sections } = chunk;
        if last != corner.offset(15, 0, 15) {
            for section in &mut sections {
                *section = Section::from_fn(corner, |cell| {
                    if area.contains(cell) { section.get(cell) } else { Block::outside() }
                });
            }
        }
        Chunk { bottom: 0, sections }
    }
}

impl ChunkStore for Terrain {
    fn format(&self) -> &'static str {
        "terrain"
    }

    fn bounds(&self) -> (Cell, Cell) {
        (Cell::default(), self.max)
    }

    fn sea_level(&self) -> i32 {
        SEA_LEVEL
    }

    fn may_hold(&self, at: ChunkPos) -> bool {
        let last = ChunkPos::of(self.max);
        (0..=last.x).contains(&at.x) && (0..=last.z).contains(&at.z)
    }

    fn read(&self, at: ChunkPos, _: &dyn BlockCatalog) -> Result<Option<Chunk>, InputError> {
        Ok(self.may_hold(at).then(|| self.chunk(at)))
    }

    fn spawn(&self, _: &dyn BlockCatalog) -> Cell {
        self.buildings.village.centre
    }
}

/// One chunk while it is generated. A block put outside its columns is ignored, since the chunk
/// there places it too.
struct ChunkBuilder {
    area: Area,
    sections: Vec<Section>,
}

impl ChunkBuilder {
    fn block(&self, cell: Cell) -> Option<&Block> {
        let section = self.sections.get(usize::try_from(cell.y >> 4).ok()?)?;
        self.area.contains(cell).then(|| section.get(cell))
    }

    fn put(&mut self, cell: Cell, block: &Block) {
        if self.block(cell).is_some_and(|old| old != block) {
            self.sections[cell.y as usize >> 4].set(cell, block);
        }
    }
}

/// Blocks of the built-in mod, by their codes without the domain.
struct Palette<'a>(&'a dyn BlockCatalog);

impl Palette<'_> {
    fn get(&self, path: &str) -> Block {
        self.0.block(&format!("game:{path}"))
    }
}

#[cfg(test)]
mod tests;

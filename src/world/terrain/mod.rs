//! Seeded terrain: hills, cliffs, caves, lakes, trees and a village.
//!
//! Each chunk follows from the seed, the size and its own place alone, so chunks can be made in
//! any order, and a save need not hold those that nobody has changed.

mod land;
mod trees;
mod village;

use land::Land;
pub(crate) use land::SEA_LEVEL;
use trees::Trees;
use village::Buildings;
pub(crate) use village::Village;

use super::store::ChunkStore;
use super::{Area, Block, BlockCatalog, Cell, Chunk, Section, World};
use crate::json::InputError;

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
    land: Land,
    trees: Trees,
    buildings: Buildings,
}

pub(super) fn generate(seed: u64, size: u32, catalog: &dyn BlockCatalog) -> World {
    let terrain = Terrain::new(seed, size.min(MAX_WHOLE_SIZE), catalog);
    let mut world = World::empty(Cell::default(), terrain.max);
    terrain.chunks().for_each(|at| world.blocks_mut().load(at, terrain.chunk(at)));
    world.village = Some(terrain.village());
    world
}

impl Terrain {
    pub(crate) fn new(seed: u64, size: u32, catalog: &dyn BlockCatalog) -> Self {
        let size = size.clamp(MIN_SIZE, MAX_SIZE) as i32;
        let (palette, max) = (Palette(catalog), Cell::new(size - 1, HEIGHT - 1, size - 1));
        let land = Land::new(seed, [size / 2; 2], &palette);
        let buildings = Buildings::plan(land.village_centre(), &palette);
        Self { max, land, trees: Trees::new(seed, max.x, &palette), buildings }
    }

    pub(crate) fn village(&self) -> Village {
        self.buildings.village.clone()
    }

    fn chunk(&self, [x, z]: [i32; 2]) -> Chunk {
        let corner = Cell::new(x << 4, 0, z << 4);
        let last = Cell::new(self.max.x.min(corner.x + 15), 0, self.max.z.min(corner.z + 15));
        let mut draft =
            Draft { area: Area::between(corner, last), sections: self.land.chunk(corner) };
        self.trees.plant(&mut draft, &self.land);
        self.buildings.raise(&mut draft);

        let Draft { area, mut sections } = draft;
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

    fn may_hold(&self, at: [i32; 2]) -> bool {
        at.iter().all(|value| (0..=self.max.x >> 4).contains(value))
    }

    fn read(&self, at: [i32; 2], _: &dyn BlockCatalog) -> Result<Option<Chunk>, InputError> {
        Ok(self.may_hold(at).then(|| self.chunk(at)))
    }

    fn spawn(&self, _: &dyn BlockCatalog) -> Cell {
        self.buildings.village.centre
    }
}

/// One chunk in the making. What is put beyond its columns is left to the chunks there.
struct Draft {
    area: Area,
    sections: Vec<Section>,
}

impl Draft {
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

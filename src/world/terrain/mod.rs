//! Seeded terrain: hills, cliffs, caves, lakes, trees and a village.

mod land;
mod trees;
mod village;

use std::cell::RefCell;
use std::collections::HashMap;

use land::Land;
pub(crate) use land::SEA_LEVEL;
pub(crate) use village::{Area, Village};

use super::{Block, BlockCatalog, Cell, World};

pub(crate) const MIN_SIZE: u32 = 64;
pub(crate) const MAX_SIZE: u32 = 4096;
const HEIGHT: i32 = 256;

pub(super) fn generate(seed: u64, size: u32, catalog: &dyn BlockCatalog) -> World {
    let size = size.clamp(MIN_SIZE, MAX_SIZE) as i32;
    let palette = Palette { catalog, known: RefCell::default() };
    let land = Land::new(seed, [size / 2; 2], &palette);
    let max = Cell::new(size - 1, HEIGHT - 1, size - 1);
    let mut world = World::from_chunks(Cell::default(), max, |corner| land.chunk(corner));
    trees::plant(&mut world, &land, seed, &palette);
    world.village = Some(village::build(&mut world, land.village_centre(), &palette));
    world
}

/// Blocks of the built-in mod, by their codes without the domain.
struct Palette<'a> {
    catalog: &'a dyn BlockCatalog,
    known: RefCell<HashMap<String, Block>>,
}

impl Palette<'_> {
    fn get(&self, path: &str) -> Block {
        let mut known = self.known.borrow_mut();
        known
            .entry(path.to_owned())
            .or_insert_with(|| self.catalog.block(&format!("game:{path}")))
            .clone()
    }
}

//! A box of blocks, as the NBT schematics of Minecraft hold one, and the world made from it.

use std::collections::BTreeMap;
use std::convert::Infallible;

use rustc_hash::FxHashSet;

use super::limits::{MAX_PALETTE, MAX_SECTIONS};
use super::sections;
use super::surroundings::surroundings;
use crate::world::{Block, Cell, Section, World, WorldFile};

pub(super) const MAX_SIDE: i32 = 4000;
/// The palette index of a cell that the file says nothing about. It reads as air, and placing
/// the schematic leaves the world's block there.
pub(super) const VOID: u16 = 0;

pub(super) struct BlockBox {
    size: Cell,
    /// Each block, and how many cells hold it.
    palette: Vec<(Block, u64)>,
    /// The origins of the sections that are not all void. A tiny file can claim a huge box.
    used_sections: FxHashSet<Cell>,
    /// Palette indices, by y, then z, then x.
    cells: Vec<u16>,
}

impl BlockBox {
    /// A box in which every cell is void.
    pub(super) fn new(size: Cell) -> Result<Self, String> {
        let sides = [size.x, size.y, size.z];
        if sides.iter().any(|side| *side < 0) {
            return Err(format!("its size {size} is negative"));
        } else if sides.iter().any(|side| *side > MAX_SIDE) {
            return Err(format!("its size {size} is beyond the limit of {MAX_SIDE} a side"));
        }
        let sides = sides.map(|side| side as usize);
        if sides.iter().map(|side| side.div_ceil(16)).product::<usize>() > MAX_SECTIONS {
            return Err(format!(
                "its size {size} is beyond the limit of {MAX_SECTIONS} sections of 16³ cells"
            ));
        }
        let cells = vec![VOID; sides.iter().product()];
        Ok(Self {
            size,
            palette: vec![(Block::air().clone(), cells.len() as u64)],
            used_sections: FxHashSet::default(),
            cells,
        })
    }

    pub(super) fn size(&self) -> Cell {
        self.size
    }

    /// Adds a block to the palette, and returns its index.
    pub(super) fn add_to_palette(&mut self, block: Block) -> Result<u16, String> {
        let index = u16::try_from(self.palette.len())
            .map_err(|_| format!("it uses more palette entries than the limit of {MAX_PALETTE}"))?;
        self.palette.push((block, 0));
        Ok(index)
    }

    fn offset_of(&self, Cell { x, y, z }: Cell) -> Option<usize> {
        let size = self.size;
        let is_inside =
            (0..size.x).contains(&x) && (0..size.y).contains(&y) && (0..size.z).contains(&z);
        is_inside.then(|| ((y * size.z + z) * size.x + x) as usize)
    }

    /// The palette index in a cell. Outside the box it is void.
    pub(super) fn get(&self, cell: Cell) -> u16 {
        self.offset_of(cell).map_or(VOID, |offset| self.cells[offset])
    }

    pub(super) fn set(&mut self, cell: Cell, index: u16) -> Result<(), String> {
        let outside = || format!("the cell {cell} lies outside the size {}", self.size);
        let offset = self.offset_of(cell).ok_or_else(outside)?;
        let old = std::mem::replace(&mut self.cells[offset], index);
        self.palette[usize::from(old)].1 -= 1;
        self.palette[usize::from(index)].1 += 1;
        self.used_sections.insert(cell.section_origin());
        Ok(())
    }

    /// The cells that are not void, in no particular order.
    pub(super) fn listed_cells(&self) -> impl Iterator<Item = Cell> {
        let sections = self.used_sections.iter();
        let cells = sections.flat_map(|origin| origin.through(origin.offset(15, 15, 15)));
        cells.filter(|cell| self.get(*cell) != VOID)
    }

    /// The world in which the box stands on flat ground whose top is y = 0.
    pub(super) fn stand_on(&self, ground: &Block, format: &'static str) -> World {
        let (rock, air) = (Section::filled(ground), Section::filled(Block::air()));
        let section = |origin: Cell| match origin.y {
            ..0 => rock.clone(),
            _ if self.used_sections.contains(&origin) => self.section(origin),
            _ => air.clone(),
        };
        let ([west, north], max) = surroundings(self.size);
        let (min, max) = (Cell::new(west, -16, north), Cell { y: max.y | 15, ..max });
        let mut world = World::from_chunks(min, max, |corner| {
            (min.y..max.y).step_by(16).map(|y| section(Cell { y, ..corner })).collect()
        });
        let bounds = (Cell::default(), self.size.offset(-1, -1, -1));
        world.file = Some(WorldFile { format, bounds, blocks: self.count_codes() });
        world
    }

    fn section(&self, origin: Cell) -> Section {
        let index_at = |x, y, z| self.get(origin.offset(x as i32, y as i32, z as i32)).into();
        let block_for = |index: u32| Ok::<_, Infallible>(self.palette[index as usize].0.clone());
        let Ok(section) = sections::from_keys(index_at, block_for);
        section
    }

    fn count_codes(&self) -> BTreeMap<String, u64> {
        let mut by_code = BTreeMap::new();
        for (block, count) in self.palette.iter().skip(1).filter(|(_, count)| *count > 0) {
            *by_code.entry(block.code().to_owned()).or_insert(0) += count;
        }
        by_code
    }
}

/// The cells of a box as the formats list them: x changes fastest, then z, then y.
pub(super) fn cells_in_file_order(size: Cell) -> impl Iterator<Item = Cell> {
    (0..size.y).flat_map(move |y| {
        (0..size.z).flat_map(move |z| (0..size.x).map(move |x| Cell::new(x, y, z)))
    })
}

//! The library's copy of the sections that the game has given it.

use std::ops::Range;

use rustc_hash::FxHashMap;
use stratum_host::pathfinding::Pathfinder;
use stratum_host::world::{Block, BlockSource, Cell, ChunkState, Section};

use crate::status::{Error, Result};

/// The search reads no land beyond 2^25 = 33,554,432.
pub(crate) const MAX_COORDINATE: i32 = 33_000_000;

/// One block's place. Each coordinate is within ±33,000,000.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StratumCell {
    /// East.
    pub x: i32,
    /// Up.
    pub y: i32,
    /// South.
    pub z: i32,
}

impl StratumCell {
    pub(crate) fn checked(self, name: &str) -> Result<Cell> {
        let cell = Cell::new(self.x, self.y, self.z);
        if [cell.x, cell.y, cell.z].iter().all(|v| (-MAX_COORDINATE..=MAX_COORDINATE).contains(v)) {
            return Ok(cell);
        }
        Err(Error::argument(format_args!("{name} is {cell}, which is beyond ±{MAX_COORDINATE}")))
    }
}

impl From<Cell> for StratumCell {
    fn from(Cell { x, y, z }: Cell) -> Self {
        Self { x, y, z }
    }
}

/// Every change is also reported to the pathfinder that reads this land.
pub(crate) struct Land {
    pub(crate) heights: Range<i32>,
    is_complete: bool,
    /// By the x and z of the lowest corner. Each has a place for every section of `heights`, and
    /// at least one section.
    chunks: FxHashMap<[i32; 2], Vec<Option<Section>>>,
    pub(crate) section_count: u64,
    missing: Section,
}

impl Land {
    pub(crate) fn new(heights: Range<i32>, is_complete: bool) -> Self {
        let missing = Section::filled(Block::outside());
        Self { heights, is_complete, chunks: FxHashMap::default(), section_count: 0, missing }
    }

    fn level(&self, y: i32) -> Option<usize> {
        self.heights.contains(&y).then(|| ((y - self.heights.start) / Section::SIZE) as usize)
    }

    fn held(&self, cell: Cell) -> Option<&Section> {
        self.chunks.get(&chunk_of(cell))?[self.level(cell.y)?].as_ref()
    }

    pub(crate) fn insert(&mut self, origin: Cell, section: Section, paths: &mut Pathfinder) {
        let Some(level) = self.level(origin.y) else { return };
        let sections = self.chunks.entry(chunk_of(origin)).or_insert_with(|| {
            paths.area_changed(origin, origin);
            vec![None; self.heights.len() / Section::SIZE as usize]
        });
        self.section_count += u64::from(sections[level].replace(section).is_none());
        paths.block_changed(origin);
    }

    /// Does nothing where no section is held.
    pub(crate) fn set(&mut self, cell: Cell, block: &Block, paths: &mut Pathfinder) {
        if let Some(level) = self.level(cell.y)
            && let Some(sections) = self.chunks.get_mut(&chunk_of(cell))
            && let Some(section) = &mut sections[level]
        {
            paths.set_block(section, cell, block);
        }
    }

    /// Forgets every section that has a cell of the box.
    pub(crate) fn forget(&mut self, min: Cell, max: Cell, paths: &mut Pathfinder) {
        let bottom = self.level(min.y.max(self.heights.start));
        let Some((bottom, top)) = bottom.zip(self.level(max.y.min(self.heights.end - 1))) else {
            return;
        };
        for [x, z] in self.chunks_between(chunk_of(min), chunk_of(max)) {
            let Some(sections) = self.chunks.get_mut(&[x, z]) else { continue };
            for (level, section) in sections.iter_mut().enumerate().take(top + 1).skip(bottom) {
                if section.take().is_some() {
                    self.section_count -= 1;
                    let y = self.heights.start + level as i32 * Section::SIZE;
                    paths.block_changed(Cell::new(x, y, z));
                }
            }
            if sections.iter().all(Option::is_none) {
                self.chunks.remove(&[x, z]);
                // The neighbours' state depends on this chunk too.
                paths.area_changed(Cell::new(x - 1, 0, z - 1), Cell::new(x + 16, 0, z + 16));
            }
        }
    }

    /// At least the held chunks of a rectangle, from the shorter of the two lists.
    fn chunks_between(&self, first: [i32; 2], last: [i32; 2]) -> Vec<[i32; 2]> {
        let [xs, zs] = [0, 1].map(|axis| first[axis]..last[axis] + 1);
        let [columns, rows] = [&xs, &zs].map(|range| range.clone().step_by(16));
        if columns.len().saturating_mul(rows.len()) > self.chunks.len() {
            let held = self.chunks.keys().copied();
            return held.filter(|[x, z]| xs.contains(x) && zs.contains(z)).collect();
        }
        columns.flat_map(|x| rows.clone().map(move |z| [x, z])).collect()
    }
}

fn chunk_of(cell: Cell) -> [i32; 2] {
    [cell.x & !15, cell.z & !15]
}

impl BlockSource for Land {
    /// Only the chunks beside held ones are called unloaded. No search gets farther, and the map
    /// would keep a mark for every chunk that was ever forgotten.
    fn chunk(&self, x: i32, z: i32) -> ChunkState {
        let is_held = |dx: i32, dz: i32| self.chunks.contains_key(&[x + 16 * dx, z + 16 * dz]);
        if is_held(0, 0) {
            ChunkState::Loaded(self.heights.clone())
        } else if !self.is_complete && (-1..=1).any(|dx| (-1..=1).any(|dz| is_held(dx, dz))) {
            ChunkState::Unloaded
        } else {
            ChunkState::Absent
        }
    }

    fn section(&self, origin: Cell) -> Section {
        self.held(origin).unwrap_or(&self.missing).clone()
    }
}

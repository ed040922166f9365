//! Chunks of sections: the storage behind the live world and behind every snapshot of it.

use std::ops::Range;
use std::sync::Arc;

use super::{Block, Cell, EPSILON, Grid, Section};

/// A clone is a snapshot: it shares everything, and later writes do not reach it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Blocks {
    /// `None` marks a chunk that exists but is not loaded.
    chunks: Grid<Option<Arc<Chunk>>>,
    spill: Spill,
}

/// A stack of sections, 16 × 16 columns wide.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    /// The y of the lowest cell, a multiple of 16.
    pub(crate) bottom: i32,
    pub(crate) sections: Vec<Section>,
}

#[derive(Clone, Copy)]
pub(crate) enum Column<'a> {
    Loaded(&'a Chunk),
    Unloaded,
    Absent,
}

/// How many cells beyond its own any box has reached. It never shrinks, so it also covers
/// a block that has just been removed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spill {
    pub(crate) sideways: i32,
    pub(crate) up: i32,
    pub(crate) down: i32,
}

impl Spill {
    fn cover(&mut self, block: &Block) {
        let cells = |reach: f64| (reach - EPSILON).ceil() as i32;
        for bounds in &block.shape().boxes {
            for axis in [0, 2] {
                let reach = (bounds.max[axis] - 1.0).max(-bounds.min[axis]);
                self.sideways = self.sideways.max(cells(reach));
            }
            self.up = self.up.max(cells(bounds.top() - 1.0));
            self.down = self.down.max(cells(-bounds.bottom()));
        }
        if let Some(opened) = &block.shape().opens_to {
            self.cover(opened);
        }
    }
}

impl Chunk {
    pub(crate) fn heights(&self) -> Range<i32> {
        self.bottom..self.bottom + self.sections.len() as i32 * Section::SIZE
    }

    pub(crate) fn section(&self, y: i32) -> Option<&Section> {
        self.sections.get(self.section_index(y)?)
    }

    fn section_index(&self, y: i32) -> Option<usize> {
        self.heights().contains(&y).then(|| ((y - self.bottom) / Section::SIZE) as usize)
    }

    /// Visits the runs of equal blocks in part of one column, from the bottom up.
    pub(crate) fn runs(
        &self,
        x: i32,
        z: i32,
        heights: Range<i32>,
        mut visit: impl FnMut(&Block, Range<i32>),
    ) {
        let (mut y, end) = (heights.start.max(self.bottom), heights.end.min(self.heights().end));
        while y < end {
            let base = y & !15;
            let within = (y - base) as usize..(end - base).min(Section::SIZE) as usize;
            self.sections[((base - self.bottom) >> 4) as usize].runs(
                x,
                z,
                within,
                |block, length| {
                    visit(block, y..y + length as i32);
                    y += length as i32;
                },
            );
        }
    }
}

impl Blocks {
    pub(crate) fn chunk_of(x: i32, z: i32) -> [i32; 2] {
        [x >> 4, z >> 4]
    }

    pub(crate) fn spill(&self) -> Spill {
        self.spill
    }

    pub(crate) fn chunk(&self, at: [i32; 2]) -> Column<'_> {
        match self.chunks.get(at) {
            Some(Some(chunk)) => Column::Loaded(chunk),
            Some(None) => Column::Unloaded,
            None => Column::Absent,
        }
    }

    pub(crate) fn column(&self, x: i32, z: i32) -> Column<'_> {
        self.chunk(Self::chunk_of(x, z))
    }

    pub(crate) fn section(&self, cell: Cell) -> Option<&Section> {
        self.chunks.get(Self::chunk_of(cell.x, cell.z))?.as_ref()?.section(cell.y)
    }

    /// `None` outside the loaded world.
    pub(crate) fn get(&self, cell: Cell) -> Option<&Block> {
        Some(self.section(cell)?.get(cell)).filter(|block| !block.is_outside())
    }

    /// Whether feet can be in this cell: it is loaded, or lies on top of the highest that is.
    pub(crate) fn holds(&self, cell: Cell) -> bool {
        self.get(cell).or_else(|| self.get(Cell { y: cell.y.saturating_sub(1), ..cell })).is_some()
    }

    pub(crate) fn loaded_chunks(&self) -> impl Iterator<Item = [i32; 2]> {
        self.chunks.iter().filter(|(_, chunk)| chunk.is_some()).map(|(at, _)| at)
    }

    pub(crate) fn load(&mut self, at: [i32; 2], chunk: Chunk) {
        chunk.sections.iter().flat_map(Section::palette).for_each(|block| self.spill.cover(block));
        self.chunks.set(at, Some(Some(Arc::new(chunk))));
    }

    pub(crate) fn mark_unloaded(&mut self, at: [i32; 2]) {
        self.chunks.set(at, Some(None));
    }

    pub(crate) fn remove(&mut self, at: [i32; 2]) {
        self.chunks.set(at, None);
    }

    /// Does nothing where no section is loaded.
    pub(crate) fn set(&mut self, cell: Cell, block: &Block) {
        self.spill.cover(block);
        if let Some(section) = self.section_mut(cell) {
            section.set(cell, block);
        }
    }

    /// Swaps the section that holds `cell`, and returns the old one.
    pub(crate) fn replace_section(&mut self, cell: Cell, section: Section) -> Option<Section> {
        section.palette().iter().for_each(|block| self.spill.cover(block));
        Some(std::mem::replace(self.section_mut(cell)?, section))
    }

    fn section_mut(&mut self, cell: Cell) -> Option<&mut Section> {
        let chunk = Arc::make_mut(self.chunks.get_mut(Self::chunk_of(cell.x, cell.z))?.as_mut()?);
        let index = chunk.section_index(cell.y)?;
        chunk.sections.get_mut(index)
    }
}

//! Chunks of sections: the storage behind the live world and behind every snapshot of it.

use std::ops::Range;
use std::sync::Arc;

use super::{Area, Block, Cell, ChunkPos, Section, Spill};
use crate::util::Grid;

/// A clone is a snapshot: it shares everything, and later writes do not reach it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Blocks {
    /// `None` marks a chunk that exists but is not loaded.
    chunks: Grid<Option<Arc<Chunk>>>,
    /// Of every block that it has held, so that it also covers one that has just been removed.
    spill: Spill,
    /// Of every chunk that it has held.
    heights: Range<i32>,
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
    pub(crate) fn spill(&self) -> Spill {
        self.spill
    }

    /// No block lies outside this range of y.
    pub(crate) fn heights(&self) -> Range<i32> {
        self.heights.clone()
    }

    pub(crate) fn chunk(&self, at: ChunkPos) -> Column<'_> {
        match self.chunks.get([at.x, at.z]) {
            Some(Some(chunk)) => Column::Loaded(chunk),
            Some(None) => Column::Unloaded,
            None => Column::Absent,
        }
    }

    pub(crate) fn column(&self, x: i32, z: i32) -> Column<'_> {
        self.chunk(ChunkPos::of_column(x, z))
    }

    pub(crate) fn section(&self, cell: Cell) -> Option<&Section> {
        let at = ChunkPos::of(cell);
        self.chunks.get([at.x, at.z])?.as_ref()?.section(cell.y)
    }

    /// `None` outside the loaded world.
    pub(crate) fn get(&self, cell: Cell) -> Option<&Block> {
        Some(self.section(cell)?.get(cell)).filter(|block| !block.is_outside())
    }

    /// Whether feet can be in this cell: it is loaded, or lies on top of the highest that is.
    pub(crate) fn holds(&self, cell: Cell) -> bool {
        self.get(cell).or_else(|| self.get(Cell { y: cell.y.saturating_sub(1), ..cell })).is_some()
    }

    pub(crate) fn loaded_chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.chunks
            .iter()
            .filter(|(_, chunk)| chunk.is_some())
            .map(|([x, z], _)| ChunkPos::new(x, z))
    }

    /// The loaded chunks that have any of an area's columns.
    pub(crate) fn loaded_chunks_in(&self, area: Area) -> Vec<ChunkPos> {
        const MAX_LOOKED_UP: usize = 4096;
        let [first, last] = [area.min, area.max].map(|[x, z]| ChunkPos::of_column(x, z));
        if first.through(last).nth(MAX_LOOKED_UP).is_none() {
            first.through(last).filter(|at| matches!(self.chunk(*at), Column::Loaded(_))).collect()
        } else {
            self.loaded_chunks().filter(|at| at.area().within(area).is_some()).collect()
        }
    }

    /// The chunks that are loaded, and those that are marked as unloaded.
    pub(crate) fn known_chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.chunks.iter().map(|([x, z], _)| ChunkPos::new(x, z))
    }

    pub(crate) fn load(&mut self, at: ChunkPos, chunk: impl Into<Arc<Chunk>>) {
        let chunk = chunk.into();
        self.spill = chunk.sections.iter().map(Section::spill).fold(self.spill, Spill::max);
        let (old, new) = (self.heights(), chunk.heights());
        self.heights =
            if old.is_empty() { new } else { old.start.min(new.start)..old.end.max(new.end) };
        self.chunks.set([at.x, at.z], Some(Some(chunk)));
    }

    pub(crate) fn mark_unloaded(&mut self, at: ChunkPos) {
        self.chunks.set([at.x, at.z], Some(None));
    }

    pub(crate) fn remove(&mut self, at: ChunkPos) {
        self.chunks.set([at.x, at.z], None);
    }

    /// Does nothing where no section is loaded.
    pub(crate) fn set(&mut self, cell: Cell, block: &Block) {
        self.spill = self.spill.max(block.spill());
        if let Some(section) = self.section_mut(cell) {
            section.set(cell, block);
        }
    }

    /// Swaps the section that holds `cell`, and returns the old one.
    pub(crate) fn replace_section(&mut self, cell: Cell, section: Section) -> Option<Section> {
        self.spill = self.spill.max(section.spill());
        Some(std::mem::replace(self.section_mut(cell)?, section))
    }

    fn section_mut(&mut self, cell: Cell) -> Option<&mut Section> {
        let at = ChunkPos::of(cell);
        let chunk = Arc::make_mut(self.chunks.get_mut([at.x, at.z])?.as_mut()?);
        let index = chunk.section_index(cell.y)?;
        chunk.sections.get_mut(index)
    }
}

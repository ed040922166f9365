//! A cube of 16 × 16 × 16 cells, shared between the world and its snapshots until written.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::masks::{SectionMasks, masks_of, uniform_masks};
use super::{Block, Cell, Spill};

const SIDE: usize = 16;
const VOLUME: usize = SIDE * SIDE * SIDE;

/// 16 × 16 × 16 blocks. A clone shares the storage, so it costs next to nothing.
#[derive(Clone, Debug)]
pub struct Section(Arc<Storage>);

#[derive(Clone, Debug)]
struct Storage {
    palette: Vec<Block>,
    /// Palette indices, a column at a time, because navigation reads columns.
    /// Absent while the first block of the palette fills the section.
    cells: Option<Box<[u16; VOLUME]>>,
    spill: Spill,
    /// Made when a search first reads the section, and then kept up to date.
    masks: OnceLock<Masks>,
}

#[derive(Clone, Debug)]
enum Masks {
    Uniform(&'static SectionMasks),
    Mixed(Box<SectionMasks>),
}

fn column_start(x: i32, z: i32) -> usize {
    ((z & 15) as usize * SIDE + (x & 15) as usize) * SIDE
}

fn index(cell: Cell) -> usize {
    column_start(cell.x, cell.z) + (cell.y & 15) as usize
}

fn palette_index(palette: &mut Vec<Block>, block: &Block) -> u16 {
    let known = palette.iter().position(|known| known == block);
    known.unwrap_or_else(|| {
        palette.push(block.clone());
        palette.len() - 1
    }) as u16
}

impl Section {
    /// The length of an edge, in cells.
    pub const SIZE: i32 = SIDE as i32;

    /// A section of one block throughout.
    pub fn filled(block: &Block) -> Self {
        Self::new(vec![block.clone()], None)
    }

    fn new(palette: Vec<Block>, cells: Option<Box<[u16; VOLUME]>>) -> Self {
        let spill = palette.iter().map(Block::spill).fold(Spill::default(), Spill::max);
        let cells = cells.filter(|_| palette.len() > 1);
        Self(Arc::new(Storage { palette, cells, spill, masks: OnceLock::new() }))
    }

    /// The section whose lowest corner is `origin`, asking `block_at` for each of its cells.
    pub fn from_fn<'a>(origin: Cell, mut block_at: impl FnMut(Cell) -> &'a Block) -> Self {
        let (mut palette, mut cells) = (Vec::new(), Box::new([0; VOLUME]));
        let mut last: Option<(&Block, u16)> = None;
        for (i, cell) in cells.iter_mut().enumerate() {
            let i = i as i32;
            let block = block_at(origin.offset(i >> 4 & 15, i & 15, i >> 8));
            *cell = match last {
                Some((same, index)) if same == block => index,
                _ => last.insert((block, palette_index(&mut palette, block))).1,
            };
        }
        Self::new(palette, Some(cells))
    }

    /// `cells` index the palette, a column at a time: (z × 16 + x) × 16 + y. All are in range.
    pub(crate) fn from_indices(palette: Vec<Block>, cells: Box<[u16; VOLUME]>) -> Self {
        Self::new(palette, Some(cells))
    }

    /// `None` while the first block of the palette fills the section.
    pub(crate) fn indices(&self) -> Option<&[u16; VOLUME]> {
        self.0.cells.as_deref()
    }

    /// Coordinates count modulo 16, here and below.
    pub(crate) fn get(&self, cell: Cell) -> &Block {
        &self.0.palette[self.palette_index_of(cell)]
    }

    pub(crate) fn palette_index_of(&self, cell: Cell) -> usize {
        self.0.cells.as_ref().map_or(0, |cells| cells[index(cell)] as usize)
    }

    pub(crate) fn set(&mut self, cell: Cell, block: &Block) {
        let unused_entries_may_pile_up =
            self.0.palette.len() >= 256 && self.0.palette.len().is_power_of_two();
        if unused_entries_may_pile_up {
            *self = Self::from_fn(Cell::default(), |cell| self.get(cell));
        }
        let Storage { palette, cells, spill, masks } = Arc::make_mut(&mut self.0);
        cells.get_or_insert_with(|| Box::new([0; VOLUME]))[index(cell)] =
            palette_index(palette, block);
        *spill = spill.max(block.spill());
        match masks.get_mut() {
            Some(Masks::Mixed(columns)) => {
                columns[index(cell) / SIDE].set(index(cell) % SIDE, block.mask());
            }
            _ => *masks = OnceLock::new(),
        }
    }

    pub(super) fn spill(&self) -> Spill {
        self.0.spill
    }

    #[inline]
    pub(crate) fn masks(&self) -> &SectionMasks {
        match self.0.masks.get_or_init(|| self.make_masks()) {
            Masks::Uniform(masks) => masks,
            Masks::Mixed(masks) => masks,
        }
    }

    fn make_masks(&self) -> Masks {
        let palette: SmallVec<[_; 32]> = self.palette().iter().map(Block::mask).collect();
        match self.indices() {
            Some(cells) if palette.iter().any(|mask| *mask != palette[0]) => {
                Masks::Mixed(masks_of(&palette, cells))
            }
            _ => Masks::Uniform(uniform_masks(palette[0])),
        }
    }

    /// Every block in the section, and perhaps some that it once held.
    pub(crate) fn palette(&self) -> &[Block] {
        &self.0.palette
    }

    /// Visits the runs of equal blocks in one column, from the bottom up.
    pub(crate) fn runs<'a>(
        &'a self,
        x: i32,
        z: i32,
        y: Range<usize>,
        mut visit: impl FnMut(&'a Block, usize),
    ) {
        let Storage { palette, cells, .. } = &*self.0;
        let Some(cells) = cells else { return visit(&palette[0], y.len()) };
        for run in cells[column_start(x, z)..][y].chunk_by(|a, b| a == b) {
            visit(&palette[run[0] as usize], run.len());
        }
    }

    /// Visits the x and z of each column in which the two sections differ.
    pub(crate) fn differing_columns(&self, other: &Self, mut visit: impl FnMut(i32, i32)) {
        if Arc::ptr_eq(&self.0, &other.0) {
            return;
        }
        let same_indices = self.palette().iter().zip(other.palette()).all(|(a, b)| a == b);
        for (x, z) in (0..256).map(|column| (column & 15, column >> 4)) {
            let same = if same_indices {
                self.column(x, z) == other.column(x, z)
            } else {
                (0..16).map(|y| Cell::new(x, y, z)).all(|cell| self.get(cell) == other.get(cell))
            };
            if !same {
                visit(x, z);
            }
        }
    }

    fn column(&self, x: i32, z: i32) -> &[u16] {
        self.0.cells.as_ref().map_or(&[0; SIDE], |cells| &cells[column_start(x, z)..][..SIDE])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Shape;

    #[test]
    fn a_write_leaves_clones_alone_and_the_palette_stays_small() {
        let before = Section::filled(Block::air());
        let (mut after, cell) = (before.clone(), Cell::new(-1, 3, 18));
        for n in 0..1000 {
            after.set(cell, &Block::new(format!("block-{n}"), Shape::cube()));
        }
        assert_eq!((before.get(cell).code(), after.get(cell).code()), ("game:air", "block-999"));
        assert!(after.palette().len() <= 256);

        let mut changed = Vec::new();
        before.differing_columns(&after, |x, z| changed.push((x, z)));
        assert_eq!(changed, [(15, 2)]);
    }
}

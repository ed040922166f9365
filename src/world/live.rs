//! The live world: the one copy of the blocks that changes.

use std::collections::BTreeMap;

use super::{
    Block, BlockSource, Blocks, Cell, Chunk, ChunkPos, ChunkState, Column, Section, Village,
};

/// A box of blocks held in memory.
#[derive(Debug)]
pub struct World {
    blocks: Blocks,
    min: Cell,
    max: Cell,
    pub(crate) village: Option<Village>,
    pub(crate) file: Option<WorldFile>,
}

/// What a world's file holds, without the ground that it was stood on.
#[derive(Debug)]
pub(crate) struct WorldFile {
    pub(crate) format: &'static str,
    pub(crate) bounds: (Cell, Cell),
    /// How often the file places each code.
    pub(crate) blocks: BTreeMap<String, u64>,
}

impl World {
    /// The box between two cells, with no chunk loaded.
    pub(crate) fn empty(min: Cell, max: Cell) -> Self {
        Self { blocks: Blocks::default(), min, max, village: None, file: None }
    }

    /// The world between two cells, from the sections that `chunk_at` gives for each chunk's
    /// corner, from the bottom up. `min.y` and `max.y + 1` are multiples of 16.
    pub(crate) fn from_chunks(
        min: Cell,
        max: Cell,
        mut chunk_at: impl FnMut(Cell) -> Vec<Section>,
    ) -> Self {
        let mut blocks = Blocks::default();
        let inside =
            |cell: Cell| (min.x..=max.x).contains(&cell.x) && (min.z..=max.z).contains(&cell.z);
        for at in ChunkPos::of(min).through(ChunkPos::of(max)) {
            let corner = at.corner(min.y);
            let mut sections = chunk_at(corner);
            if !inside(corner) || !inside(corner.offset(15, 0, 15)) {
                for section in &mut sections {
                    *section = Section::from_fn(corner, |cell| {
                        if inside(cell) { section.get(cell) } else { Block::outside() }
                    });
                }
            }
            blocks.load(at, Chunk { bottom: min.y, sections });
        }
        Self { blocks, min, max, village: None, file: None }
    }

    pub(crate) fn from_blocks(blocks: Blocks, min: Cell, max: Cell) -> Self {
        Self { blocks, min, max, village: None, file: None }
    }

    /// Air, with `ground` in the 16 layers below y = 0, up to at least `max.y`.
    pub(crate) fn flat(min: [i32; 2], max: Cell, ground: &Block) -> Self {
        let max = Cell { y: max.y | 15, ..max };
        let mut sections = vec![Section::filled(Block::air()); (max.y as usize + 1) / 16];
        sections.insert(0, Section::filled(ground));
        Self::from_chunks(Cell::new(min[0], -16, min[1]), max, |_| sections.clone())
    }

    /// The lowest and the highest cell.
    pub fn bounds(&self) -> (Cell, Cell) {
        (self.min, self.max)
    }

    /// The block in a cell, or `None` outside the world.
    pub fn block(&self, cell: Cell) -> Option<&Block> {
        self.blocks.get(cell)
    }

    /// Puts a block in a cell, and tells whether that changed anything. Outside the world it
    /// does not.
    pub fn set_block(&mut self, cell: Cell, block: &Block) -> bool {
        let changes = self.block(cell).is_some_and(|old| old != block);
        if changes {
            self.blocks.set(cell, block);
        }
        changes
    }

    pub(crate) fn blocks(&self) -> &Blocks {
        &self.blocks
    }

    /// For loading and unloading chunks.
    pub(crate) fn blocks_mut(&mut self) -> &mut Blocks {
        &mut self.blocks
    }
}

impl BlockSource for World {
    fn chunk(&self, x: i32, z: i32) -> ChunkState {
        match self.blocks.column(x, z) {
            Column::Loaded(chunk) => ChunkState::Loaded(chunk.heights()),
            Column::Unloaded => ChunkState::Unloaded,
            Column::Absent => ChunkState::Absent,
        }
    }

    fn section(&self, origin: Cell) -> Section {
        self.blocks.section(origin).cloned().unwrap_or_else(|| Section::filled(Block::air()))
    }
}

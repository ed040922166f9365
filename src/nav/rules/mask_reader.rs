//! Reads the masks of any 16 cells of a column, which may lie in two sections.

use crate::world::masks::{EACH_PLANE, EMPTY_MASKS, SOLID_MASKS, SectionMasks, UNLOADED_MASKS};
use crate::world::{Blocks, ChunkPos, Column, ColumnMask, Section};

const RECENT: usize = 32;

/// Keeps the sections that it read last at hand, since a look-up waits for memory several times.
pub(super) struct MaskReader<'a> {
    blocks: &'a Blocks,
    keys: [u64; RECENT],
    recent: [SectionPair<'a>; RECENT],
}

/// The masks of a section, and of the one above it.
#[derive(Clone, Copy)]
pub(super) struct SectionPair<'a>([&'a SectionMasks; 2]);

/// A range of at most 16 heights, as the bits to take from each of a [`SectionPair`].
#[derive(Clone, Copy)]
pub(super) struct HeightWindow {
    /// The sum of the numbers of the lowest and the highest section, which tells both.
    sections: i32,
    shift: u32,
    from_lower: u64,
    from_upper: u64,
}

impl HeightWindow {
    #[inline(always)]
    pub(super) fn new(bottom: i32, count: u32) -> Self {
        let shift = (bottom & 15) as u32;
        let (wanted, in_lower) = ((1 << count) - 1, 0xFFFF >> shift);
        Self {
            sections: (bottom >> 4) + ((bottom + count as i32 - 1) >> 4),
            shift,
            from_lower: (wanted & in_lower) * EACH_PLANE,
            from_upper: (wanted & !in_lower) * EACH_PLANE,
        }
    }
}

impl SectionPair<'_> {
    /// `column` is `z * 16 + x` within the chunk.
    #[inline(always)]
    pub(super) fn column(self, column: u8, window: HeightWindow) -> ColumnMask {
        let (lower, upper) = (self.0[0][usize::from(column)].0, self.0[1][usize::from(column)].0);
        let lower = (lower >> window.shift) & window.from_lower;
        let upper = (upper << (16 - window.shift)) & window.from_upper;
        ColumnMask(lower | upper)
    }
}

#[inline(always)]
pub(super) fn column_in_chunk([x, z]: [i32; 2]) -> u8 {
    ((z & 15) << 4 | x & 15) as u8
}

impl<'a> MaskReader<'a> {
    pub(super) fn new(blocks: &'a Blocks) -> Self {
        let nothing = SectionPair([&EMPTY_MASKS; 2]);
        Self { blocks, keys: [u64::MAX; RECENT], recent: [nothing; RECENT] }
    }

    #[inline(always)]
    pub(super) fn column(&mut self, column: [i32; 2], window: HeightWindow) -> ColumnMask {
        self.sections(column, window).column(column_in_chunk(column), window)
    }

    /// Fills the start of `columns` with a square of at most 16 a side, row by row from `first`.
    #[inline(always)]
    pub(super) fn square(
        &mut self,
        [x, z]: [i32; 2],
        side: usize,
        window: HeightWindow,
        columns: &mut [ColumnMask],
    ) {
        // It lies in at most 2 × 2 chunks, which are looked up once.
        let [last_x, last_z] = [x + side as i32 - 1, z + side as i32 - 1];
        let chunks = [
            [self.sections([x, z], window), self.sections([last_x, z], window)],
            [self.sections([x, last_z], window), self.sections([last_x, last_z], window)],
        ];
        let (x, z) = ((x & 15) as usize, (z & 15) as usize);
        for dz in 0..side {
            let row = &chunks[(z + dz) >> 4 & 1];
            for dx in 0..side {
                let column = (((z + dz) & 15) << 4 | (x + dx) & 15) as u8;
                columns[dz * side + dx] = row[(x + dx) >> 4 & 1].column(column, window);
            }
        }
    }

    #[inline(always)]
    pub(super) fn sections(&mut self, [x, z]: [i32; 2], window: HeightWindow) -> SectionPair<'a> {
        let (x, z) = (x >> 4, z >> 4);
        // A coordinate has 28 bits, of which the slot tells the lowest two.
        let key = ((x >> 2) as u64) << 38
            | ((z >> 2) as u64 & 0x3FF_FFFF) << 12
            | window.sections as u64 & 0xFFE;
        let slot = (x & 3 | (z & 3) << 2 | (window.sections & 1) << 4) as usize;
        if self.keys[slot] != key {
            self.keys[slot] = key;
            self.look_up(slot, x, z, window.sections);
        }
        self.recent[slot]
    }

    #[inline(never)]
    fn look_up(&mut self, slot: usize, x: i32, z: i32, sections: i32) {
        self.recent[slot] = SectionPair(match self.blocks.chunk(ChunkPos::new(x, z)) {
            Column::Loaded(chunk) => {
                let masks = |y| chunk.section(y).map_or(&EMPTY_MASKS, Section::masks);
                [masks(sections >> 1 << 4), masks((sections + 1) >> 1 << 4)]
            }
            Column::Unloaded => [&UNLOADED_MASKS; 2],
            Column::Absent => [&SOLID_MASKS; 2],
        });
    }
}

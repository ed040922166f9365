//! A section's cells as bits, from which any body's moves over plain cubes follow.

use std::ops::BitOr;

use wide::u16x16;

/// 16 cells of a column, from the bottom up, in four planes of 16 bits. A cell that is in no
/// plane is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ColumnMask(pub(crate) u64);

/// The masks of a section's 256 columns, by `z * 16 + x`.
pub(crate) type SectionMasks = [ColumnMask; 256];

/// A bit at the bottom of each plane.
pub(crate) const EACH_PLANE: u64 = 0x0001_0001_0001_0001;

impl ColumnMask {
    pub(super) const SOLID: u64 = 1;
    pub(super) const WATER: u64 = 1 << 16;
    pub(super) const ODD: u64 = 1 << 32;
    pub(super) const MARKED: u64 = 1 << 48;
    /// What a chunk that is not loaded is read as. No block is both solid and water.
    const UNLOADED: u64 = Self::SOLID | Self::WATER;

    /// Cells that no body enters any part of.
    #[inline(always)]
    pub(crate) fn solid(self) -> u16 {
        self.0 as u16
    }

    /// Water at the usual cost, with nothing in it.
    #[inline(always)]
    pub(crate) fn water(self) -> u16 {
        (self.0 >> 16) as u16
    }

    /// Anything that the masks cannot describe: slabs, fences, doors, ladders, thorns.
    #[inline(always)]
    pub(crate) fn odd(self) -> u16 {
        (self.0 >> 32) as u16
    }

    /// Solid cells whose top has a cost or cannot be stood on. See also
    /// [`with_depths`](Self::with_depths).
    #[inline(always)]
    pub(crate) fn marked(self) -> u16 {
        (self.0 >> 48) as u16
    }

    /// Whether every cell is empty or a cube that costs nothing to stand on.
    #[inline(always)]
    pub(crate) fn is_plain(self) -> bool {
        self.0 >> 16 == 0
    }

    /// Also marks the water that has water above it, on which a swimmer floats.
    #[inline(always)]
    pub(crate) fn with_depths(self) -> Self {
        let depths = self.water() & (self.water() >> 1);
        Self(self.0 | u64::from(depths) << 48)
    }

    #[inline(always)]
    pub(crate) fn only_odd(self) -> Self {
        Self(self.0 & (0xFFFF * Self::ODD))
    }

    /// Replaces the cell at the height `y`, from 0 to 15, with the bottom cell of another mask.
    pub(super) fn set(&mut self, y: usize, cell: Self) {
        self.0 = self.0 & !(EACH_PLANE << y) | cell.0 << y;
    }
}

impl BitOr for ColumnMask {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

const fn filled(cell: u64) -> SectionMasks {
    [ColumnMask(cell * 0xFFFF); 256]
}

pub(crate) static EMPTY_MASKS: SectionMasks = filled(0);
pub(crate) static SOLID_MASKS: SectionMasks = filled(ColumnMask::SOLID);
pub(crate) static UNLOADED_MASKS: SectionMasks = filled(ColumnMask::UNLOADED);

/// The masks of a section whose cells are all alike. Such sections share them.
pub(super) fn uniform_masks(cell: ColumnMask) -> &'static SectionMasks {
    static WATER: SectionMasks = filled(ColumnMask::WATER);
    static MARKED: SectionMasks = filled(ColumnMask::SOLID | ColumnMask::MARKED);
    static ODD: SectionMasks = filled(ColumnMask::ODD);
    match cell.0 {
        0 => &EMPTY_MASKS,
        ColumnMask::SOLID => &SOLID_MASKS,
        ColumnMask::WATER => &WATER,
        ColumnMask::ODD => &ODD,
        _ => &MARKED,
    }
}

/// The masks for cells that index a palette, a column at a time. `palette` has each entry's mask.
pub(super) fn masks_of(palette: &[ColumnMask], cells: &[u16; 4096]) -> Box<SectionMasks> {
    // Most entries are alike, such as the kinds of rock. Only the others are looked for.
    let count = |mask: u64| palette.iter().filter(|entry| entry.0 == mask).count();
    let usual = if count(ColumnMask::SOLID) > count(0) { ColumnMask::SOLID } else { 0 };
    let mut masks = Box::new(filled(usual));
    let (columns, _) = cells.as_chunks::<16>();
    for (index, entry) in (0..).zip(palette).filter(|(_, entry)| entry.0 != usual) {
        let difference = entry.0 ^ usual;
        for (mask, column) in masks.iter_mut().zip(columns) {
            mask.0 ^= u64::from(cells_equal_to(index, column)) * difference;
        }
    }
    masks
}

/// A bit for each cell of the column that holds `index`.
#[inline(always)]
fn cells_equal_to(index: u16, column: &[u16; 16]) -> u16 {
    u16x16::from(*column).simd_eq(u16x16::splat(index)).to_bitmask() as u16
}

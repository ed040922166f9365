//! The limits that several formats share.

/// The most that is loaded at once: 2,048 × 2,048 columns, which can take 1.5 GB.
pub(super) const MAX_LOADED_CHUNKS: usize = 1 << 14;
/// For a schematic: as many as a cube of 512 blocks a side has.
pub(super) const MAX_SECTIONS: usize = 1 << 15;
pub(super) const MAX_PALETTE: usize = u16::MAX as usize;

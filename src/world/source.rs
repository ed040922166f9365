//! The trait through which navigation reads any game's blocks.

use std::ops::Range;

use super::{Cell, Section};

/// No block lies farther than this above or below y = 0.
pub(crate) const MAX_HEIGHT: i32 = 4096;

/// Block storage, read in bulk. It is only ever called on the thread that syncs the map.
///
/// A *chunk* here is 16 × 16 columns. Storage with chunks of another size answers for the
/// part that is asked about.
pub trait BlockSource {
    /// The state of the chunk whose lowest corner is at `x` and `z`, both multiples of 16.
    fn chunk(&self, x: i32, z: i32) -> ChunkState;

    /// The blocks of a loaded chunk from `origin`, whose coordinates are multiples of 16.
    /// [`Section::from_fn`] makes one from any storage.
    fn section(&self, origin: Cell) -> Section;
}

/// Whether a chunk is there to be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChunkState {
    /// It can be read over this range of y, within ±4,096. Above the range is air.
    Loaded(Range<i32>),
    /// It exists, so a path may lead through it, but it is not in memory.
    Unloaded,
    /// It lies beyond the world's edge.
    Absent,
}

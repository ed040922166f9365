//! Carries edits from the game's blocks to the builder's copy of them.
//!
//! The syncing thread notes what changed and reads those sections. The builder compares them
//! with its own, so only real differences cost a rebuild.

use std::collections::BTreeSet;

use crate::world::{
    Area, BlockSource, Blocks, Cell, Chunk, ChunkState, Column, MAX_HEIGHT, Section,
};

/// Chunks farther from the origin than this many blocks are never read.
pub(super) const MAX_COORDINATE: i32 = 1 << 25;

/// The sequence number of an edit. A request can wait for the iteration that holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit(u64);

/// What has changed since the last build began.
#[derive(Debug, Default)]
pub(super) struct Changes {
    pub(super) latest: Edit,
    sections: BTreeSet<Cell>,
    chunks: BTreeSet<[i32; 2]>,
    /// Chunks that new links lead to.
    linked: BTreeSet<[i32; 2]>,
}

pub(super) enum Update {
    Section(Cell, Section),
    Loaded([i32; 2], Chunk),
    Unloaded([i32; 2]),
    Absent([i32; 2]),
    /// A chunk beside a loaded one, or at the end of a link, exists: the world does not end there.
    Adjoins([i32; 2]),
}

impl Changes {
    pub(super) fn block(&mut self, cell: Cell) -> Edit {
        self.sections.insert(Cell::new(cell.x & !15, cell.y & !15, cell.z & !15));
        self.next_edit()
    }

    pub(super) fn area(&mut self, from: Cell, to: Cell) -> Edit {
        let (min, max) = from.span(to);
        let chunks =
            |min: i32, max: i32| min.max(-MAX_COORDINATE) >> 4..=max.min(MAX_COORDINATE) >> 4;
        for z in chunks(min.z, max.z) {
            self.chunks.extend(chunks(min.x, max.x).map(|x| [x, z]));
        }
        self.next_edit()
    }

    pub(super) fn link(&mut self, ends: [Cell; 2]) -> Edit {
        self.linked.extend(ends.map(|end| Blocks::chunk_of(end.x, end.z)));
        self.next_edit()
    }

    pub(super) fn next_edit(&mut self) -> Edit {
        self.latest.0 += 1;
        self.latest
    }

    /// Reads all that has changed, and forgets it.
    pub(super) fn read(&mut self, source: &dyn BlockSource) -> Vec<Update> {
        let (chunks, sections) =
            (std::mem::take(&mut self.chunks), std::mem::take(&mut self.sections));
        let state = |[x, z]: [i32; 2]| source.chunk(x << 4, z << 4);
        let mut updates = Vec::new();
        let mut beside = std::mem::take(&mut self.linked);
        for &at in &chunks {
            updates.push(match state(at) {
                ChunkState::Loaded(heights) => {
                    let around = (0..9).map(|i| [at[0] + i % 3 - 1, at[1] + i / 3 - 1]);
                    beside.extend(around.filter(|other| !chunks.contains(other)));
                    let bottom = heights.start.clamp(-MAX_HEIGHT, MAX_HEIGHT) & !15;
                    let origins = (bottom..heights.end.min(MAX_HEIGHT)).step_by(16);
                    let sections =
                        origins.map(|y| source.section(Cell::new(at[0] << 4, y, at[1] << 4)));
                    Update::Loaded(at, Chunk { bottom, sections: sections.collect() })
                }
                ChunkState::Unloaded => Update::Unloaded(at),
                ChunkState::Absent => Update::Absent(at),
            });
        }
        updates.extend(
            beside.into_iter().filter(|&at| state(at) != ChunkState::Absent).map(Update::Adjoins),
        );
        for origin in sections {
            let at = Blocks::chunk_of(origin.x, origin.z);
            if !chunks.contains(&at)
                && let ChunkState::Loaded(heights) = state(at)
                && (heights.start & !15..heights.end).contains(&origin.y)
            {
                updates.push(Update::Section(origin, source.section(origin)));
            }
        }
        updates
    }
}

impl Update {
    /// Makes the change in `blocks`, and reports the columns that differ for it.
    pub(super) fn apply(self, blocks: &mut Blocks, mut changed: impl FnMut(Area)) {
        let at = match self {
            Self::Section(origin, section) => {
                if let Some(old) = blocks.replace_section(origin, section.clone()) {
                    old.differing_columns(&section, |x, z| {
                        let column = [origin.x + x, origin.z + z];
                        changed(Area { min: column, max: column });
                    });
                }
                return;
            }
            Self::Adjoins(at) if !matches!(blocks.chunk(at), Column::Absent) => return,
            Self::Loaded(at, chunk) => {
                blocks.load(at, chunk);
                at
            }
            Self::Unloaded(at) | Self::Adjoins(at) => {
                blocks.mark_unloaded(at);
                at
            }
            Self::Absent(at) => {
                blocks.remove(at);
                at
            }
        };
        changed(Area { min: at.map(|value| value << 4), max: at.map(|value| (value << 4) + 15) });
    }
}

//! Carries edits from the game's blocks to the builder's copy of them.
//!
//! The syncing thread notes what changed and reads those sections. The builder compares them
//! with its own, so only real differences outdate anything.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::nav::edit::Edit;
use crate::nav::rules::MAX_COORDINATE;
use crate::world::{
    Area, BlockSource, Blocks, Cell, Chunk, ChunkPos, ChunkState, Column, MAX_HEIGHT, Section,
};

/// The source is asked about every chunk of a changed area that has at most this many.
const MAX_CHUNKS_ASKED: i64 = 1 << 20;
/// In a larger area, it reads at most this many chunks that the map did not have.
const MAX_CHUNKS_DISCOVERED: usize = 1 << 14;

/// What has changed since the last build began.
#[derive(Debug, Default)]
pub(in crate::nav) struct Changes {
    pub(in crate::nav) latest: Edit,
    sections: BTreeSet<Cell>,
    /// The first and the last chunk of each.
    areas: BTreeSet<(ChunkPos, ChunkPos)>,
    /// Chunks that new links lead to.
    linked: BTreeSet<ChunkPos>,
}

pub(in crate::nav) enum BlockUpdate {
    Section(Cell, Section),
    Loaded(ChunkPos, Arc<Chunk>),
    Unloaded(ChunkPos),
    Absent(ChunkPos),
}

impl Changes {
    pub(in crate::nav) fn block(&mut self, cell: Cell) -> Edit {
        self.sections.insert(cell.section_origin());
        self.next_edit()
    }

    pub(in crate::nav) fn area(&mut self, from: Cell, to: Cell) -> Edit {
        let (min, max) = from.span(to);
        let readable = Area::around(Cell::default(), MAX_COORDINATE);
        if let Some(Area { min, max }) = Area::between(min, max).within(readable) {
            let [first, last] = [min, max].map(|[x, z]| ChunkPos::of_column(x, z));
            self.areas.insert((first, last));
        }
        self.next_edit()
    }

    pub(in crate::nav) fn link(&mut self, ends: [Cell; 2]) -> Edit {
        self.linked.extend(ends.map(ChunkPos::of));
        self.next_edit()
    }

    pub(in crate::nav) fn next_edit(&mut self) -> Edit {
        self.latest.0 += 1;
        self.latest
    }

    /// Reads all that has changed, and forgets it. `known` is what the map holds so far.
    pub(in crate::nav) fn read(
        &mut self,
        source: &dyn BlockSource,
        known: &Blocks,
    ) -> Vec<BlockUpdate> {
        let mut reader = ChangeReader {
            source,
            known,
            read: FxHashSet::default(),
            adjoining: std::mem::take(&mut self.linked),
            updates: Vec::new(),
        };
        for (first, last) in std::mem::take(&mut self.areas) {
            reader.read_area(first, last);
        }
        reader.mark_adjoining();
        for origin in std::mem::take(&mut self.sections) {
            reader.read_section(origin);
        }
        reader.updates
    }
}

struct ChangeReader<'a> {
    source: &'a dyn BlockSource,
    known: &'a Blocks,
    /// The chunks that have an update.
    read: FxHashSet<ChunkPos>,
    /// Chunks beside a loaded one, or at the end of a link. If they exist, the world does not
    /// end there.
    adjoining: BTreeSet<ChunkPos>,
    updates: Vec<BlockUpdate>,
}

impl ChangeReader<'_> {
    fn state(&self, at: ChunkPos) -> ChunkState {
        let Cell { x, z, .. } = at.corner(0);
        self.source.chunk(x, z)
    }

    fn is_known(&self, at: ChunkPos) -> bool {
        !matches!(self.known.chunk(at), Column::Absent)
    }

    fn read_area(&mut self, first: ChunkPos, last: ChunkPos) {
        let is_inside = |at: &ChunkPos| {
            (first.x..=last.x).contains(&at.x) && (first.z..=last.z).contains(&at.z)
        };
        if i64::from(last.x - first.x + 1) * i64::from(last.z - first.z + 1) > MAX_CHUNKS_ASKED {
            let middle = ChunkPos::new(first.x.midpoint(last.x), first.z.midpoint(last.z));
            let seeds = self.known.known_chunks().chain([middle, ChunkPos::default()]);
            return self.read_outward(seeds.filter(is_inside).collect(), is_inside);
        }
        for at in first.through(last) {
            let is_on_edge = [first.x, last.x].contains(&at.x) || [first.z, last.z].contains(&at.z);
            if self.read_chunk(at) && is_on_edge {
                self.adjoining.extend(at.with_neighbours().filter(|other| !is_inside(other)));
            }
        }
    }

    /// Reads some chunks of an area that is too large to ask about, and the loaded land that
    /// hangs together with them.
    fn read_outward(
        &mut self,
        mut waiting: VecDeque<ChunkPos>,
        is_inside: impl Fn(&ChunkPos) -> bool,
    ) {
        let mut discovered = 0;
        while let Some(at) = waiting.pop_front() {
            let is_new = !matches!(self.known.chunk(at), Column::Loaded(_));
            if !is_inside(&at) || is_new && discovered == MAX_CHUNKS_DISCOVERED {
                self.adjoining.insert(at);
            } else if self.read_chunk(at) {
                discovered += usize::from(is_new);
                waiting.extend(at.with_neighbours());
            }
        }
        if discovered == MAX_CHUNKS_DISCOVERED {
            log::warn!(
                "A changed area of over {MAX_CHUNKS_ASKED} chunks brought {discovered} new ones, \
                 which is the limit. Report loaded land in smaller areas."
            );
        }
    }

    /// Tells whether the chunk is loaded, and had not been read before.
    fn read_chunk(&mut self, at: ChunkPos) -> bool {
        let state = self.state(at);
        if state == ChunkState::Absent && !self.is_known(at) || !self.read.insert(at) {
            return false;
        }
        let is_loaded = matches!(state, ChunkState::Loaded(_));
        self.updates.push(match state {
            ChunkState::Loaded(heights) => {
                let bottom = heights.start.clamp(-MAX_HEIGHT, MAX_HEIGHT) & !15;
                let origins = (bottom..heights.end.min(MAX_HEIGHT)).step_by(16);
                let sections = origins.map(|y| self.source.section(at.corner(y))).collect();
                BlockUpdate::Loaded(at, Arc::new(Chunk { bottom, sections }))
            }
            ChunkState::Unloaded => BlockUpdate::Unloaded(at),
            ChunkState::Absent => BlockUpdate::Absent(at),
        });
        is_loaded
    }

    fn mark_adjoining(&mut self) {
        for at in std::mem::take(&mut self.adjoining) {
            let is_news = !self.is_known(at) && !self.read.contains(&at);
            if is_news && self.state(at) != ChunkState::Absent {
                self.updates.push(BlockUpdate::Unloaded(at));
            }
        }
    }

    fn read_section(&mut self, origin: Cell) {
        let at = ChunkPos::of(origin);
        if !self.read.contains(&at)
            && let ChunkState::Loaded(heights) = self.state(at)
            && (heights.start & !15..heights.end).contains(&origin.y)
        {
            self.updates.push(BlockUpdate::Section(origin, self.source.section(origin)));
        }
    }
}

impl BlockUpdate {
    pub(super) fn chunk(&self) -> ChunkPos {
        match self {
            Self::Section(origin, _) => ChunkPos::of(*origin),
            Self::Loaded(at, _) | Self::Unloaded(at) | Self::Absent(at) => *at,
        }
    }

    /// The smallest area around the columns that it would change in `blocks`, if any.
    pub(super) fn difference(&self, blocks: &Blocks) -> Option<Area> {
        let at = self.chunk();
        let mut changed: Option<Area> = None;
        let mut compare = |old: &Section, new: &Section| {
            old.differing_columns(new, |x, z| {
                let column = Area::around(at.corner(0).offset(x, 0, z), 0);
                changed = Some(changed.map_or(column, |area| area.union(column)));
            });
        };
        match (self, blocks.chunk(at)) {
            (Self::Section(origin, new), _) => compare(blocks.section(*origin)?, new),
            (Self::Loaded(_, new), Column::Loaded(old)) if old.heights() == new.heights() => {
                old.sections.iter().zip(&new.sections).for_each(|(old, new)| compare(old, new));
            }
            (Self::Unloaded(_), Column::Unloaded) => {}
            _ => return Some(at.area()),
        }
        changed
    }

    pub(super) fn apply(&self, blocks: &mut Blocks) {
        match self {
            Self::Section(origin, section) => _ = blocks.replace_section(*origin, section.clone()),
            Self::Loaded(at, chunk) => blocks.load(*at, chunk.clone()),
            Self::Unloaded(at) => blocks.mark_unloaded(*at),
            Self::Absent(at) => blocks.remove(*at),
        }
    }
}

//! The world with its entities and its navigation map.
//!
//! Every block change goes through [`Level`], which tells the map, the creatures nearby, the save
//! and the plug-ins.

mod tracker;
mod uploads;

use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::entity::{Entities, Shelter};
use crate::input::InputError;
use crate::nav::NavMap;
use crate::world::{Area, Block, Cell, ChunkGroup, ChunkPos, Placement, World};
pub(crate) use tracker::ChunkTicket;
pub(super) use tracker::{ChunkTracker, LoadState};
use uploads::Uploads;

/// Plug-ins hear of no more block changes than this in one tick.
pub(super) const MAX_CHANGES_TOLD: usize = 4096;
const MAX_DEFERRED_BLOCKS: usize = 1 << 18;

pub(crate) struct Level {
    pub(crate) world: World,
    pub(crate) map: NavMap,
    pub(crate) entities: Entities,
    /// Where the first players appear. The land around it is always loaded.
    pub(crate) home: Cell,
    /// Set if `home` is under a roof, so that nobody spawns on top of that roof.
    pub(in crate::server) shelter: Option<Shelter>,
    pub(crate) edits: u64,
    /// The cells that have changed since the plug-ins last looked, with what they held.
    pub(in crate::server) changes: Vec<(Cell, Block)>,
    /// The chunks that have changed since the last snapshot for the save.
    pub(in crate::server) changed_chunks: FxHashSet<ChunkPos>,
    /// The chunks that could not be read, and why.
    pub(in crate::server) damaged: FxHashMap<ChunkPos, InputError>,
    pub(in crate::server) tracker: ChunkTracker,
    pub(in crate::server) deferred: Deferred,
    /// Only in a world that starts empty.
    pub(in crate::server) uploads: Option<Uploads>,
}

/// Blocks that were placed in unloaded land. They go in, in order, when that land has loaded.
#[derive(Default)]
pub(in crate::server) struct Deferred {
    groups: FxHashMap<ChunkGroup, Vec<(Cell, Block)>>,
    count: usize,
}

impl Deferred {
    pub(in crate::server) fn groups(&self) -> impl Iterator<Item = ChunkGroup> {
        self.groups.keys().copied()
    }

    pub(in crate::server) fn is_empty(&self) -> bool {
        self.count == 0
    }
}

impl Level {
    pub(in crate::server) fn new(
        world: World,
        map: NavMap,
        entities: Entities,
        home: Cell,
        now: Duration,
    ) -> Self {
        let (min, max) = world.bounds();
        Self {
            world,
            map,
            entities,
            home,
            shelter: None,
            edits: 0,
            changes: Vec::new(),
            changed_chunks: FxHashSet::default(),
            damaged: FxHashMap::default(),
            tracker: ChunkTracker::new(Area::between(min, max), now),
            deferred: Deferred::default(),
            uploads: None,
        }
    }

    /// The world's columns.
    pub(in crate::server) fn area(&self) -> Area {
        let (min, max) = self.world.bounds();
        Area::between(min, max)
    }

    /// Loads the columns between two cells in the background. What is not in the world is left
    /// out. It fails if requests would hold too much land.
    pub(crate) fn load_area(&mut self, from: Cell, to: Cell) -> Result<ChunkTicket, String> {
        let (min, max) = from.span(to);
        let area = Area::between(min, max).within(self.area());
        self.tracker.add_ticket(area.into_iter().flat_map(ChunkGroup::over))
    }

    /// Like [`load_area`](Self::load_area), for the columns of scattered cells.
    pub(crate) fn load_cells(
        &mut self,
        cells: impl IntoIterator<Item = Cell>,
    ) -> Result<ChunkTicket, String> {
        self.tracker.add_ticket(cells.into_iter().map(ChunkGroup::of))
    }

    /// Why no block can be put in a cell, if none can.
    pub(crate) fn missing(&self, cell: Cell) -> Option<String> {
        let (min, max) = self.world.bounds();
        if self.world.block(cell).is_some() {
            None
        } else if self.is_unsent(cell) {
            self.check_room([cell]).err()
        } else if !self.is_in_bounds(cell) {
            let is_for_flag = self.uploads.is_some() && self.area().contains(cell);
            let hint = if is_for_flag { "; --heights sets its y" } else { "" };
            Some(format!("{cell} is outside the world, which runs from {min} to {max}{hint}"))
        } else if !self.tracker.has_blocks(ChunkGroup::of(cell)) {
            Some(format!("{cell} is not loaded"))
        } else if let Some(error) = self.damaged.get(&ChunkPos::of(cell)) {
            Some(format!("{cell} is in damaged land: {error}"))
        } else {
            Some(format!("{cell} is outside the world, which has no chunk there"))
        }
    }

    fn is_in_bounds(&self, cell: Cell) -> bool {
        let (min, max) = self.world.bounds();
        self.area().contains(cell) && (min.y..=max.y).contains(&cell.y)
    }

    /// Whether a cell may have a block that is not in memory.
    pub(crate) fn is_unloaded(&self, cell: Cell) -> bool {
        self.is_in_bounds(cell) && !self.tracker.has_blocks(ChunkGroup::of(cell))
    }

    /// Puts a block in every loaded cell between two, and returns how many that changed.
    pub(crate) fn fill(&mut self, from: Cell, to: Cell, block: &Block) -> u64 {
        let changed = from.through(to).filter(|cell| self.set(*cell, block)).count();
        if changed > 0 {
            self.entities.disturb(from, to);
        }
        changed as u64
    }

    /// Puts each block, as it is, in its cell if that is loaded, and returns how many changed.
    pub(crate) fn set_blocks(&mut self, blocks: impl IntoIterator<Item = (Cell, Block)>) -> u64 {
        let edits_before = self.edits;
        // One box for each group, so that far-apart edits do not disturb all creatures between them.
        let mut changed_boxes = FxHashMap::<ChunkGroup, (Cell, Cell)>::default();
        for (cell, block) in blocks {
            if self.set(cell, &block) {
                let (min, max) = changed_boxes.entry(ChunkGroup::of(cell)).or_insert((cell, cell));
                *min = min.span(cell).0;
                *max = max.span(cell).1;
            }
        }
        for (min, max) in changed_boxes.into_values() {
            self.entities.disturb(min, max);
        }
        self.edits - edits_before
    }

    /// Puts one block in a cell, and its other parts around it if it is a door or a multiblock.
    /// A cell that is not loaded gets its part once it is.
    pub(crate) fn place(&mut self, cell: Cell, block: &Block) {
        for (cell, part) in Placement::default().assemble(cell, block) {
            if !self.is_unloaded(cell) {
                self.fill(cell, cell, &part);
            } else if let Err(error) = self.defer(cell, part) {
                log::warn!("No block was put at {cell}: {error}");
            }
        }
    }

    fn defer(&mut self, cell: Cell, block: Block) -> Result<(), String> {
        if self.deferred.count >= MAX_DEFERRED_BLOCKS {
            return Err(format!("{MAX_DEFERRED_BLOCKS} wait for their chunks, which is the limit"));
        } else if !self.deferred.groups.contains_key(&ChunkGroup::of(cell)) {
            self.load_cells([cell])?;
        }
        self.deferred.groups.entry(ChunkGroup::of(cell)).or_default().push((cell, block));
        self.deferred.count += 1;
        Ok(())
    }

    pub(in crate::server) fn place_deferred(&mut self, group: ChunkGroup) {
        let blocks = self.deferred.groups.remove(&group).unwrap_or_default();
        self.deferred.count -= blocks.len();
        self.set_blocks(blocks);
    }

    fn set(&mut self, cell: Cell, block: &Block) -> bool {
        self.create_chunk_if_unsent(cell);
        let Some(old) = self.world.block(cell).filter(|old| *old != block).cloned() else {
            return false;
        };
        self.world.set_block(cell, block);
        self.map.block_changed(cell);
        self.changed_chunks.insert(ChunkPos::of(cell));
        self.note_change(cell, old);
        true
    }

    fn note_change(&mut self, cell: Cell, old: Block) {
        self.edits += 1;
        if self.changes.len() < MAX_CHANGES_TOLD {
            self.changes.push((cell, old));
        }
    }

    /// Opens and closes doors for creatures. Such doors are saved closed, so no chunk counts as changed.
    pub(in crate::server) fn swing_doors(&mut self) {
        for (cell, old) in self.entities.swing_doors(&mut self.world, &mut self.map) {
            self.note_change(cell, old);
        }
    }
}

//! The blocks, with all that has to hear of every change to them.

use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::plugin::MAX_CHANGES_TOLD;
use super::streaming::{Hold, Plot, Residence};
use crate::entity::Entities;
use crate::json::InputError;
use crate::nav::NavMap;
use crate::world::{Area, Block, Blocks, Cell, Placement, World};

const MAX_DEFERRED_BLOCKS: usize = 1 << 18;

pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) map: NavMap,
    pub(crate) entities: Entities,
    /// Where the first players appear. The land around it is always loaded.
    pub(crate) home: Cell,
    pub(crate) edits: u64,
    /// The cells that have changed since the plug-ins last looked, with what they held.
    pub(super) changes: Vec<(Cell, Block)>,
    /// Since the last snapshot.
    pub(super) changed_chunks: FxHashSet<[i32; 2]>,
    pub(super) damaged: FxHashMap<[i32; 2], InputError>,
    pub(super) residence: Residence,
    pub(super) deferred: Deferred,
}

/// Blocks that were placed where nothing is loaded, in order.
#[derive(Default)]
pub(super) struct Deferred {
    plots: FxHashMap<Plot, Vec<(Cell, Block)>>,
    count: usize,
}

impl Deferred {
    pub(super) fn plots(&self) -> impl Iterator<Item = Plot> {
        self.plots.keys().copied()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }
}

impl Stage {
    pub(super) fn new(
        world: World,
        map: NavMap,
        entities: Entities,
        home: Cell,
        now: Duration,
    ) -> Self {
        let ((min, max), (changes, changed_chunks, damaged, deferred)) =
            (world.bounds(), Default::default());
        let residence = Residence::new(Area::between(min, max), now);
        Self {
            world,
            map,
            entities,
            home,
            edits: 0,
            changes,
            changed_chunks,
            damaged,
            residence,
            deferred,
        }
    }

    /// The world's columns.
    pub(super) fn area(&self) -> Area {
        let (min, max) = self.world.bounds();
        Area::between(min, max)
    }

    /// Loads the columns between two cells in the background. What is not in the world is left
    /// out. It fails if requests would hold too much land.
    pub(crate) fn load_area(&mut self, from: Cell, to: Cell) -> Result<Hold, String> {
        let (min, max) = from.span(to);
        let area = Area::between(min, max).within(self.area());
        self.residence.hold(area.into_iter().flat_map(Plot::over))
    }

    /// The same for the columns of scattered cells.
    pub(crate) fn load_cells(
        &mut self,
        cells: impl IntoIterator<Item = Cell>,
    ) -> Result<Hold, String> {
        self.residence.hold(cells.into_iter().map(Plot::of))
    }

    /// Why a cell has no block, if it has none.
    pub(crate) fn missing(&self, cell: Cell) -> Option<String> {
        let (min, max) = self.world.bounds();
        if self.world.block(cell).is_some() {
            None
        } else if !self.is_in_bounds(cell) {
            Some(format!("{cell} is outside the world, which runs from {min} to {max}"))
        } else if !self.residence.has_blocks(Plot::of(cell)) {
            Some(format!("{cell} is not loaded"))
        } else if let Some(error) = self.damaged.get(&Blocks::chunk_of(cell.x, cell.z)) {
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
        self.is_in_bounds(cell) && !self.residence.has_blocks(Plot::of(cell))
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
        let (before, mut plots) = (self.edits, FxHashMap::<Plot, (Cell, Cell)>::default());
        for (cell, _) in blocks.into_iter().filter(|(cell, block)| self.set(*cell, block)) {
            let (min, max) = plots.entry(Plot::of(cell)).or_insert((cell, cell));
            (*min, *max) = (min.span(cell).0, max.span(cell).1);
        }
        plots.into_values().for_each(|(min, max)| self.entities.disturb(min, max));
        self.edits - before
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
        } else if !self.deferred.plots.contains_key(&Plot::of(cell)) {
            self.load_cells([cell])?;
        }
        self.deferred.plots.entry(Plot::of(cell)).or_default().push((cell, block));
        self.deferred.count += 1;
        Ok(())
    }

    pub(super) fn place_deferred(&mut self, plot: Plot) {
        let blocks = self.deferred.plots.remove(&plot).unwrap_or_default();
        self.deferred.count -= blocks.len();
        self.set_blocks(blocks);
    }

    fn set(&mut self, cell: Cell, block: &Block) -> bool {
        let Some(old) = self.world.block(cell).filter(|old| *old != block).cloned() else {
            return false;
        };
        self.world.set_block(cell, block);
        self.map.block_changed(cell);
        self.changed_chunks.insert(Blocks::chunk_of(cell.x, cell.z));
        self.note_change(cell, old);
        true
    }

    fn note_change(&mut self, cell: Cell, old: Block) {
        self.edits += 1;
        if self.changes.len() < MAX_CHANGES_TOLD {
            self.changes.push((cell, old));
        }
    }

    /// A door that a creature holds open is no change to a save.
    pub(super) fn swing_doors(&mut self) {
        for (cell, old) in self.entities.swing_doors(&mut self.world, &mut self.map) {
            self.note_change(cell, old);
        }
    }
}

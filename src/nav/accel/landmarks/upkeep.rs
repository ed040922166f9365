//! Builds one body's landmarks a step at a time, repairs them after edits, and chooses new ones
//! when the land has changed much.
//!
//! Landmarks need a tile for all loaded land. This lists those that are missing, and waits.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::choice;
use super::tables::{LandmarkBuilder, LandmarkTables};
use crate::nav::accel::{BodyTiles, Tile};
use crate::nav::graph::{ColumnSet, TilePos};
use crate::nav::overlay::Overlays;
use crate::nav::rules::{Body, MoveFinder};

/// Searches must have saved up this much work for each node before worn landmarks are renewed.
const CREDIT_TO_RENEW: i64 = 256;
/// Landmarks that nobody asked for are given up when repairs have overdrawn this much a node, which
/// is about what new ones cost.
const OVERDRAFT: i64 = 80;
const MAX_HUBS: u32 = 4;

pub(in crate::nav) struct LandmarkUpkeep {
    pub(in crate::nav) body: Body,
    /// `NavMap::accelerate` asked for them, so they are kept whatever their repairs cost.
    pub(in crate::nav) is_asked_for: bool,
    /// The work of the searches that landmarks can shorten, less that of the repairs.
    pub(in crate::nav) credit: i64,
    phase: LandmarkPhase,
    builder: LandmarkBuilder,
    /// Each with the tile that was there before an edit, and the columns that the edit affected.
    missing: BTreeMap<TilePos, Option<(Arc<Tile>, ColumnSet)>>,
    /// The tiles in which links' ends have yet to be looked for.
    unlinked: BTreeSet<TilePos>,
    /// The number of nodes when the landmarks were chosen, and whether any has changed since.
    chosen_for: usize,
    is_worn: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum LandmarkPhase {
    /// Measuring from this many hubs, to find the far edges of the land.
    Surveying(u32),
    Building,
    Built,
}

impl LandmarkUpkeep {
    pub(in crate::nav) fn new(body: Body, places: impl Iterator<Item = TilePos>) -> Self {
        Self {
            body,
            is_asked_for: false,
            credit: 0,
            phase: LandmarkPhase::Surveying(0),
            builder: LandmarkBuilder::default(),
            missing: places.map(|at| (at, None)).collect(),
            unlinked: BTreeSet::new(),
            chosen_for: 0,
            is_worn: false,
        }
    }

    /// `None` unless they give a true bound.
    pub(in crate::nav) fn tables(&self) -> Option<&LandmarkTables> {
        let is_current = self.missing.is_empty() && self.unlinked.is_empty();
        let is_ready = self.phase == LandmarkPhase::Built && self.builder.is_settled();
        (is_current && is_ready).then_some(&self.builder.tables)
    }

    pub(in crate::nav) fn bytes(&self) -> usize {
        self.builder.bytes()
    }

    pub(in crate::nav) fn is_worth_keeping(&self) -> bool {
        self.is_asked_for || self.credit >= -OVERDRAFT * self.builder.nodes as i64
    }

    pub(in crate::nav) fn spend(&mut self, work: u64) {
        if self.phase == LandmarkPhase::Built {
            self.credit -= work as i64;
        }
    }

    /// Notes that an edit affects some columns of a tile. `old` is that tile, if it is built.
    pub(in crate::nav) fn outdate(
        &mut self,
        at: TilePos,
        old: Option<&Arc<Tile>>,
        stale: ColumnSet,
    ) {
        let before = || old.map(|tile| (tile.clone(), ColumnSet::NONE));
        if let Some((_, columns)) = self.missing.entry(at).or_insert_with(before) {
            columns.add(&stale);
        }
        self.is_worn = true;
    }

    /// Notes that links may now end on other stances of these tiles.
    pub(in crate::nav) fn relink(&mut self, places: impl IntoIterator<Item = TilePos>) {
        self.unlinked.extend(places);
    }

    pub(in crate::nav) fn first_missing(&self) -> Option<TilePos> {
        self.missing.keys().next().copied()
    }

    /// Takes in a tile that was missing, and is now built or no longer loaded.
    pub(in crate::nav) fn receive(&mut self, tiles: BodyTiles, at: TilePos) {
        let old = self.missing.remove(&at).flatten();
        self.builder.retile(tiles, at, old.as_ref().map(|(tile, stale)| (&tile.graph, *stale)));
    }

    /// Starts again if the land has grown a lot, or if searches have paid for it.
    pub(in crate::nav) fn review(&mut self, tiles: BodyTiles) {
        let nodes = self.builder.nodes;
        let renewal = CREDIT_TO_RENEW * nodes as i64;
        self.credit = self.credit.min(renewal);
        let is_due = nodes > 2 * self.chosen_for || self.is_worn && self.credit == renewal;
        if is_due && nodes > 0 && self.tables().is_some() {
            (self.phase, self.credit) = (LandmarkPhase::Surveying(0), 0);
            self.restart(tiles);
        }
    }

    fn restart(&mut self, tiles: BodyTiles) {
        self.builder.restart(tiles);
        self.unlinked.extend(self.builder.places());
        (self.chosen_for, self.is_worn) = (self.builder.nodes, false);
    }

    /// Does one step, once no tile is missing, and returns its work.
    pub(in crate::nav) fn step(
        &mut self,
        tiles: BodyTiles,
        overlays: &Overlays,
        finder: &mut MoveFinder,
    ) -> u64 {
        if let Some(at) = self.unlinked.pop_first() {
            let ends = overlays.hops_into(at).flat_map(|hop| finder.link_stances(hop.to)).flatten();
            let nodes = ends.filter_map(|stance| tiles.node(&stance));
            nodes.for_each(|node| self.builder.seed_outside(tiles, node));
            return 1 + finder.work;
        } else if !self.builder.is_settled() {
            return self.builder.step(tiles);
        }
        let LandmarkPhase::Surveying(hubs) = self.phase else {
            self.phase = LandmarkPhase::Built;
            return 1;
        };
        let samples = choice::samples(tiles, &self.builder);
        if hubs < MAX_HUBS && choice::add_hub(tiles, &mut self.builder, &samples) {
            self.phase = LandmarkPhase::Surveying(hubs + 1);
        } else {
            self.restart(tiles);
            choice::add_landmarks(tiles, &mut self.builder, samples);
            self.phase = LandmarkPhase::Building;
        }
        self.builder.nodes as u64 / 4
    }
}

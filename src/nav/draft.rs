//! The builder's working copy of the map, from which each iteration is a snapshot.
//!
//! A new body class, and a class's aids, are built a slice at a time between batches of edits,
//! so they never hold up a swap. A class joins the iterations only when it is whole.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::aids::{MAX_NODES, Upkeep};
use super::body::MAX_WIDTH;
use super::changes::Update;
use super::class::Class;
use super::columns::Columns;
use super::overlays::Named;
use super::roster::Ticket;
use super::tile::SIDE;
use super::tile_builder::TileBuilder;
use super::{Edit, Iteration, Overlays, Tile, TilePos};
use crate::threads::panic_message;
use crate::world::{Area, Blocks, Column};

/// One build, as the sync orders it.
pub(super) struct Job {
    pub(super) id: u64,
    pub(super) edit: Edit,
    pub(super) updates: Vec<Update>,
    pub(super) roster: Vec<Arc<Ticket>>,
    pub(super) overlays: Arc<Named>,
    /// The slot that this build fills. Its old content is freed here, off the tick.
    pub(super) slot: Option<Arc<Iteration>>,
}

#[derive(Default)]
pub(super) struct State {
    blocks: Blocks,
    overlays: Arc<Overlays>,
    classes: Vec<Draft>,
    tiles: TileBuilder,
    versions: u64,
}

struct Draft {
    class: Class,
    unbuilt: BTreeSet<TilePos>,
    nodes: usize,
    aids: Upkeep,
}

impl State {
    pub(super) fn apply(&mut self, job: Job) {
        drop(job.slot);
        let relinked = self.overlays.version() != job.overlays.version;
        if relinked {
            self.overlays = Arc::new(Overlays::new(job.overlays));
        }
        let mut changed = BTreeMap::<TilePos, Vec<Area>>::new();
        for update in job.updates {
            update.apply(&mut self.blocks, |area| {
                // The widest body, a box that spills two cells, and the ring of ghosts.
                let first = TilePos::of(area.min.map(|value| value - MAX_WIDTH - 3));
                let last = TilePos::of(area.max.map(|value| value + 4));
                for z in first.0[1]..=last.0[1] {
                    for x in first.0[0]..=last.0[0] {
                        changed.entry(TilePos([x, z])).or_default().push(area);
                    }
                }
            });
        }

        let on_roster = |draft: &Draft| {
            job.roster.iter().any(|ticket| Arc::ptr_eq(ticket, &draft.class.ticket))
        };
        self.classes.retain(on_roster);
        let patch = || changed.iter().for_each(|(tile, areas)| self.patch(*tile, areas));
        if let Err(panic) = catch_unwind(AssertUnwindSafe(patch)) {
            log::error!(
                "A build panicked, so every tile is built anew: {}",
                panic_message(&*panic)
            );
            (self.classes, self.tiles) = Default::default();
        }

        for Draft { class, aids, .. } in &mut self.classes {
            let class = class.view(&self.blocks, &self.overlays);
            let ends = if relinked { self.overlays.hops() } else { &[] }.iter();
            let ends = ends.map(|hop| TilePos::of([hop.to.x, hop.to.z]));
            aids.follow_links(class, changed.keys().copied().chain(ends));
        }

        for ticket in job.roster {
            if !self.classes.iter().any(|draft| Arc::ptr_eq(&ticket, &draft.class.ticket)) {
                let chunks = self.blocks.loaded_chunks();
                let unbuilt =
                    chunks.map(|chunk| TilePos::of(chunk.map(|value| value << 4))).collect();
                let class =
                    Class { ticket, tiles: Default::default(), landmarks: None, has_aids: false };
                self.classes.push(Draft { class, unbuilt, nodes: 0, aids: Upkeep::default() });
            }
        }
    }

    fn patch(&mut self, tile: TilePos, changed: &[Area]) {
        let [x, z] = tile.origin();
        let mut corners =
            (0..SIDE).step_by(16).flat_map(|dz| (0..SIDE).step_by(16).map(move |dx| (dx, dz)));
        if !corners.any(|(dx, dz)| matches!(self.blocks.column(x + dx, z + dz), Column::Loaded(_)))
        {
            return (0..self.classes.len())
                .for_each(|class| self.replace(class, tile, None, Columns::ALL));
        }
        self.tiles.start_tile(&self.blocks, tile);
        for index in 0..self.classes.len() {
            let Draft { class, unbuilt, .. } = &self.classes[index];
            let stale =
                Columns::affected(tile, changed, &class.ticket.body, self.blocks.spill().sideways);
            if let Some(stale) = stale.filter(|_| !unbuilt.contains(&tile)) {
                self.rebuild(index, tile, stale);
            }
        }
    }

    fn rebuild(&mut self, class: usize, tile: TilePos, stale: Columns) {
        let Class { ticket, tiles, .. } = &self.classes[class].class;
        let old = tiles.get(tile.0).map(|old| &old.graph);
        if let Some(graph) =
            self.tiles.build(&self.blocks, &ticket.body, old.map(|old| (old, stale)))
        {
            self.versions += 1;
            let (components, aids) = Default::default();
            let patch = tiles.get(tile.0).map(|old| (old.version, stale.into()));
            let built = Tile { version: self.versions, graph, patch, components, aids };
            if old.is_none() {
                built.components();
            }
            self.replace(class, tile, Some(Arc::new(built)), stale);
        }
    }

    fn replace(&mut self, class: usize, at: TilePos, tile: Option<Arc<Tile>>, stale: Columns) {
        let Draft { class, nodes, aids, .. } = &mut self.classes[class];
        let old = class.tiles.get(at.0).cloned();
        let size =
            |tile: &Option<Arc<Tile>>| tile.as_ref().map_or(0, |tile| tile.graph.nodes.len());
        *nodes = *nodes + size(&tile) - size(&old);
        class.tiles.set(at.0, tile);
        let old = old.as_ref().map(|old| (&old.graph, stale));
        aids.retile(class.view(&self.blocks, &self.overlays), at, old);
    }

    pub(super) fn has_aid_work(&self) -> bool {
        self.classes.iter().any(|draft| draft.aids.has_work())
    }

    /// Builds or repairs each class's aids by about `budget` stances, and tells whether
    /// that made any ready.
    pub(super) fn tend_aids(&mut self, budget: usize) -> bool {
        let (mut completed, mut room) = (false, MAX_NODES);
        // Those that have aids keep their share of the memory.
        let mut order: Vec<_> =
            self.classes.iter_mut().filter(|draft| draft.unbuilt.is_empty()).collect();
        order.sort_by_key(|draft| !draft.aids.is_on());
        for Draft { class, nodes, aids, .. } in order {
            let class = class.view(&self.blocks, &self.overlays);
            aids.review(class, *nodes, *nodes <= room);
            room = room.saturating_sub(if aids.is_on() { *nodes } else { 0 });
            let had_work = aids.has_work();
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| aids.work(class, budget))) {
                log::error!(
                    "Building aids panicked, so they are dropped: {}",
                    panic_message(&*panic)
                );
                *aids = Upkeep::default();
            }
            completed |= had_work && !aids.has_work();
        }
        completed
    }

    pub(super) fn has_unbuilt(&self) -> bool {
        self.classes.iter().any(|draft| !draft.unbuilt.is_empty())
    }

    /// Builds one tile for every class that lacks it, and tells whether that completed any.
    pub(super) fn build_one_unbuilt(&mut self) -> bool {
        let Some(&tile) = self.classes.iter().find_map(|draft| draft.unbuilt.first()) else {
            return false;
        };
        self.tiles.start_tile(&self.blocks, tile);
        let mut completed = false;
        for index in 0..self.classes.len() {
            if self.classes[index].unbuilt.contains(&tile) {
                self.rebuild(index, tile, Columns::ALL);
                let unbuilt = &mut self.classes[index].unbuilt;
                unbuilt.remove(&tile);
                completed |= unbuilt.is_empty();
            }
        }
        completed
    }

    pub(super) fn snapshot(&self, id: u64, edit: Edit) -> Iteration {
        let whole = self.classes.iter().filter(|draft| draft.unbuilt.is_empty());
        let classes = whole
            .map(|draft| Class {
                landmarks: draft.aids.landmarks().cloned(),
                has_aids: draft.aids.is_on(),
                ..draft.class.clone()
            })
            .collect();
        Iteration {
            id,
            edit,
            blocks: self.blocks.clone(),
            classes,
            overlays: self.overlays.clone(),
        }
    }
}

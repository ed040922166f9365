//! Builds the next iteration from the last one and a batch of edits.
//!
//! A new body class is built a few tiles at a time between batches, and joins the iterations
//! only when it is whole, so it never holds up a swap.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use arc_swap::ArcSwapOption;
use parking_lot::Mutex;

use super::body::MAX_WIDTH;
use super::changes::{Rectangle, Update};
use super::class::{Class, Ticket};
use super::components::ComponentFinder;
use super::overlays::Named;
use super::tile_builder::{Columns, TileBuilder};
use super::{Edit, Iteration, Overlays, Tile, TilePos};
use crate::threads::{AsyncServerSystem, Waker, panic_message};
use crate::world::{Blocks, Column};

const TILES_PER_SLICE: usize = 4;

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

/// What the sync and the builder's thread share. With builds in the background, the sync
/// takes none of the locks while the builder could hold it.
#[derive(Default)]
pub(super) struct Workshop {
    /// Filled only while no build is under way, and `ordered` tells the builder when to look.
    job: Mutex<Option<Job>>,
    ordered: AtomicBool,
    pub(super) finished: ArcSwapOption<Iteration>,
    /// A class has become whole, and waits for a build to publish it.
    pub(super) class_finished: AtomicBool,
    waker: ArcSwapOption<Waker>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    blocks: Blocks,
    overlays: Arc<Overlays>,
    classes: Vec<Draft>,
    tiles: TileBuilder,
    components: ComponentFinder,
    versions: u64,
}

struct Draft {
    class: Class,
    unbuilt: BTreeSet<TilePos>,
}

impl Workshop {
    pub(super) fn order(&self, job: Job) {
        *self.job.lock() = Some(job);
        self.ordered.store(true, Ordering::SeqCst);
        if let Some(waker) = &*self.waker.load() {
            waker.wake();
        }
    }

    /// Does the ordered build, if there is one, and tells whether there was.
    fn run_ordered(&self, state: &mut State) -> bool {
        let ordered = self.ordered.swap(false, Ordering::SeqCst);
        let Some(job) = ordered.then(|| self.job.lock().take()).flatten() else { return false };
        let (id, edit) = (job.id, job.edit);
        state.apply(job);
        self.finished.store(Some(Arc::new(state.snapshot(id, edit))));
        true
    }

    /// Sees the build that is under way to its end, on the caller's thread.
    pub(super) fn finish_ordered(&self) {
        self.run_ordered(&mut self.state.lock());
    }

    /// Does a whole build, new classes included, on the caller's thread.
    pub(super) fn build_now(&self, job: Job) -> Iteration {
        let (id, edit) = (job.id, job.edit);
        let mut state = self.state.lock();
        state.apply(job);
        while state.has_unbuilt() {
            state.build_one_unbuilt();
        }
        state.snapshot(id, edit)
    }
}

impl State {
    fn apply(&mut self, job: Job) {
        drop(job.slot);
        if self.overlays.version() != job.overlays.version {
            self.overlays = Arc::new(Overlays::new(job.overlays));
        }
        let mut changed = BTreeMap::<TilePos, Vec<Rectangle>>::new();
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
            (self.classes, self.tiles, self.components) = Default::default();
        }

        for ticket in job.roster {
            if !self.classes.iter().any(|draft| Arc::ptr_eq(&ticket, &draft.class.ticket)) {
                let chunks = self.blocks.loaded_chunks();
                let unbuilt =
                    chunks.map(|chunk| TilePos::of(chunk.map(|value| value << 4))).collect();
                self.classes
                    .push(Draft { class: Class { ticket, tiles: Default::default() }, unbuilt });
            }
        }
    }

    fn patch(&mut self, tile: TilePos, changed: &[Rectangle]) {
        let [x, z] = tile.origin();
        let loaded = |i: i32| {
            matches!(self.blocks.column(x + i % 2 * 16, z + i / 2 * 16), Column::Loaded(_))
        };
        if !(0..4).any(loaded) {
            return self.classes.iter_mut().for_each(|draft| draft.class.tiles.set(tile.0, None));
        }
        self.tiles.start_tile(&self.blocks, tile);
        for index in 0..self.classes.len() {
            let Draft { class, unbuilt } = &self.classes[index];
            let stale =
                Columns::affected(tile, changed, &class.ticket.body, self.blocks.spill().sideways);
            if let Some(stale) = stale.filter(|_| !unbuilt.contains(&tile)) {
                self.rebuild(index, tile, stale);
            }
        }
    }

    fn rebuild(&mut self, class: usize, tile: TilePos, stale: Columns) {
        let Class { ticket, tiles } = &mut self.classes[class].class;
        let old = tiles.get(tile.0).map(|old| &old.graph);
        let graph = self.tiles.build(&self.blocks, &ticket.body, old.map(|old| (old, stale)));
        if old != Some(graph) {
            self.versions += 1;
            let components = self.components.find(graph);
            tiles.set(
                tile.0,
                Some(Arc::new(Tile { version: self.versions, graph: graph.clone(), components })),
            );
        }
    }

    fn has_unbuilt(&self) -> bool {
        self.classes.iter().any(|draft| !draft.unbuilt.is_empty())
    }

    /// Builds one tile for every class that lacks it, and tells whether that completed any.
    fn build_one_unbuilt(&mut self) -> bool {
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

    fn snapshot(&self, id: u64, edit: Edit) -> Iteration {
        let whole = self.classes.iter().filter(|draft| draft.unbuilt.is_empty());
        let classes = whole.map(|draft| draft.class.clone()).collect();
        Iteration {
            id,
            edit,
            blocks: self.blocks.clone(),
            classes,
            overlays: self.overlays.clone(),
        }
    }
}

/// The background half of a [`NavMap`](super::NavMap), for a thread to tick.
pub struct NavBuilder {
    workshop: Arc<Workshop>,
    has_backlog: bool,
    builds: u64,
    busy: Duration,
}

impl NavBuilder {
    pub(super) fn new(workshop: Arc<Workshop>) -> Self {
        Self { workshop, has_backlog: false, builds: 0, busy: Duration::ZERO }
    }
}

impl AsyncServerSystem for NavBuilder {
    fn on_separate_thread_tick(&mut self) {
        let started = Instant::now();
        let mut state = self.workshop.state.lock();
        self.builds += u64::from(self.workshop.run_ordered(&mut state));
        for _ in 0..TILES_PER_SLICE {
            if state.build_one_unbuilt() {
                self.workshop.class_finished.store(true, Ordering::Release);
            }
        }
        self.has_backlog = state.has_unbuilt();
        self.busy += started.elapsed();
    }

    fn off_thread_interval(&self) -> Duration {
        if self.has_backlog { Duration::ZERO } else { Duration::from_secs(1) }
    }

    fn on_thread_start(&mut self, waker: Waker) {
        self.workshop.waker.store(Some(Arc::new(waker)));
    }

    fn report(&mut self, period: Duration) -> Option<String> {
        let busy = 100.0 * std::mem::take(&mut self.busy).div_duration_f64(period);
        Some(format!("{} builds, busy {busy:.0}%", std::mem::take(&mut self.builds)))
    }
}

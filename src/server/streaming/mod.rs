//! Loads land around players, tended creatures and requests, unloads it behind them, and saves.
//!
//! A plot is read on the keeper's thread, put into the world by the tick, and handed to the
//! navigation map a few plots at a tick, so that edits never wait behind a long build. A chunk
//! that has changed stays loaded until a save that holds the change has committed.

mod arrivals;
mod batches;
mod dormant;
mod keeper;
mod plot;
mod residence;
mod saver;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use batches::Batches;
use dormant::Dormant;
pub(super) use keeper::WorldIo;
use keeper::{Done, Orders};
pub(super) use plot::Plot;
pub(crate) use residence::Hold;
use residence::Phase;
pub(super) use residence::Residence;
use rustc_hash::{FxHashMap, FxHashSet};
use saver::Saver;
use serde::Serialize;

use super::Simulation;
use super::save::SaveFile;
use crate::threads::Percentiles;
use crate::world::store::ChunkStore;
use crate::world::{Area, EntityId};

/// A world of no more plots than this, 512 blocks a side, is never unloaded.
const MAX_WHOLE_PLOTS: usize = 256;
const TICKS_PER_SURVEY: u64 = 8;
const MAX_PLOTS_ON_ORDER: usize = 32;
const PLOTS_UNLOADED_PER_TICK: usize = 48;
/// How far land stays loaded around a tended creature, and around the home of a world with
/// players.
const TENDED_DISTANCE: u32 = 64;

pub(super) struct Streamer {
    store: Arc<dyn ChunkStore>,
    orders: Orders,
    plots_on_order: usize,
    batches: Batches,
    /// What the last survey found unwanted since `idle_since`, the longest idle last.
    idle: Vec<Plot>,
    idle_since: Duration,
    dormant: Dormant,
    saver: Saver,
    /// Spawned by a command or a script. With no player, land stays loaded around them.
    pub(super) tended: FxHashSet<EntityId>,
    unknown_creatures: FxHashSet<Arc<str>>,
    ticks: u64,
    loads: u64,
    unloads: u64,
}

/// `world` in the status JSON.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct WorldStats {
    pub(crate) loaded_chunks: u64,
    /// Those whose changes no save holds yet.
    pub(crate) changed_chunks: usize,
    /// Wanted, but not yet loaded and navigable.
    pub(crate) pending_chunks: usize,
    pub(crate) damaged_chunks: usize,
    pub(crate) loads: u64,
    pub(crate) unloads: u64,
    /// Those in memory. A save may hold more.
    pub(crate) dormant_entities: usize,
    pub(crate) saves: u64,
    pub(crate) failed_saves: u64,
    pub(crate) save_ms: Percentiles,
    /// Until a save succeeds again.
    pub(crate) last_save_error: Option<String>,
    /// How far each bot has flown, on average, with `--travel`.
    pub(crate) travelled_blocks: f64,
}

impl Streamer {
    pub(super) fn new(
        store: Arc<dyn ChunkStore>,
        save: Option<SaveFile>,
        backup_folder: PathBuf,
        now: Duration,
    ) -> Self {
        let mut saver = Saver::default();
        (saver.has_save, saver.last_ended) = (save.is_some(), now);
        Self {
            orders: Orders::new(store.clone(), save, backup_folder),
            store,
            saver,
            plots_on_order: 0,
            batches: Batches::default(),
            idle: Vec::new(),
            idle_since: Duration::ZERO,
            dormant: Dormant::default(),
            tended: FxHashSet::default(),
            unknown_creatures: FxHashSet::default(),
            ticks: 0,
            loads: 0,
            unloads: 0,
        }
    }
}

impl Simulation {
    /// The background half of streaming and saving, for the owner to tick.
    pub(super) fn io(&self) -> WorldIo {
        self.streamer.orders.io.clone()
    }

    /// Before the first tick: reads an area, or all of a small world, and waits for that.
    /// Returns the plots that have never been loaded before.
    pub(super) fn load_at_start(&mut self, area: Area) -> Vec<Plot> {
        let (bounds, residence) = (self.stage.area(), &mut self.stage.residence);
        if Plot::over(bounds).nth(MAX_WHOLE_PLOTS).is_none()
            || self.streamer.store.whole().is_some()
        {
            residence.hold_everything();
        }
        Plot::over(area).for_each(|plot| residence.want(plot, 0));
        let plots = residence.next(Phase::Queued, usize::MAX);
        let arrivals = self.streamer.orders.io.read_now(&plots, &self.content);
        arrivals.into_iter().filter_map(|arrival| self.admit(arrival)).collect()
    }

    /// Before the first tick: builds the map where there are entities. The rest streams in.
    pub(super) fn map_at_start(&mut self) {
        let stage = &self.stage;
        let occupied = stage.entities.iter().map(|entity| Plot::at(entity.position()));
        let occupied: FxHashSet<_> = occupied.chain([Plot::of(stage.home)]).collect();
        let mut plots = stage.residence.next(Phase::Present, usize::MAX);
        if self.streamer.store.whole().is_none() {
            plots.retain(|plot| plot.around(32).any(|(near, _)| occupied.contains(&near)));
        }
        self.hand_to_map(plots);
        let map = &mut self.stage.map;
        let in_background = map.use_async_iterations();
        map.set_use_async_iterations(false);
        map.sync(&self.stage.world);
        map.set_use_async_iterations(in_background);
        self.note_navigable();
        self.stage.residence.update_holds();
    }

    /// One tick's share of loading and unloading.
    pub(super) fn stream(&mut self) {
        self.stage.residence.now = self.clock.now();
        self.streamer.ticks += 1;
        self.receive();
        self.note_navigable();
        let residence = &self.stage.residence;
        if self.streamer.ticks.is_multiple_of(TICKS_PER_SURVEY)
            && (residence.pending() > 0 || !residence.holds_everything())
        {
            self.survey();
        }
        self.order_reads();
        let room = self.streamer.batches.room(&self.stage.map);
        self.hand_to_map(self.stage.residence.next(Phase::Present, room));
        self.unload_some();
        self.stage.residence.update_holds();
    }

    fn receive(&mut self) {
        while let Ok(done) = self.streamer.orders.done.try_recv() {
            match done {
                Done::Saved(result) => self.end_save(result),
                Done::Read(arrival) => {
                    self.streamer.plots_on_order -= 1;
                    self.admit(*arrival).into_iter().for_each(|new| self.populate(new));
                }
            }
        }
    }

    fn order_reads(&mut self) {
        let (residence, streamer) = (&mut self.stage.residence, &mut self.streamer);
        for plot in residence.next(Phase::Queued, MAX_PLOTS_ON_ORDER - streamer.plots_on_order) {
            residence.advance(plot, Phase::Reading);
            streamer.orders.read(plot, &self.content);
            streamer.plots_on_order += 1;
        }
    }

    /// Finds out what is wanted, and what has not been for a while.
    fn survey(&mut self) {
        let (stage, streamer, settings) = (&mut self.stage, &mut self.streamer, &self.config.world);
        let (entities, far) = (&stage.entities, settings.load_distance_blocks.max(1));
        let alone = entities.players().is_empty();
        streamer.tended.retain(|id| entities.get(*id).is_some());
        let tended = streamer.tended.iter().copied().filter(|_| alone);
        let tended = tended.chain(entities.ordered()).filter_map(|id| entities.get(id));
        // In a crowd nearly all are active, and so stand on land that a player keeps loaded.
        let covered = !alone && (1..=far).contains(&entities.settings.active_distance_blocks);
        let asked_for = entities.iter().filter(|entity| {
            !(covered && entity.active) && self.population.is_asked_for(entity.id)
        });
        let near = TENDED_DISTANCE.min(far);

        // A later entry for the same plot reaches at least as far.
        let mut centres: FxHashMap<_, _> =
            tended.chain(asked_for).map(|entity| (Plot::at(entity.position()), near)).collect();
        centres.insert(Plot::of(stage.home), if alone { far } else { near });
        centres.extend(entities.players().iter().map(|player| (Plot::at(*player), far)));
        let wanted = centres.into_iter().flat_map(|(plot, distance)| plot.around(distance));
        stage.residence.survey(wanted.chain(stage.deferred.plots().map(|plot| (plot, 0))));

        let patience = Duration::from_secs(settings.unload_after_seconds.into());
        streamer.idle_since = stage.residence.now.saturating_sub(patience);
        let mut idle = stage.residence.idle(streamer.idle_since);
        let all = idle.len();
        idle.retain(|plot| !self.has_unsaved_changes(*plot));
        (self.streamer.saver.plots_held_back, self.streamer.idle) = (all - idle.len(), idle);
    }

    fn has_unsaved_changes(&self, plot: Plot) -> bool {
        let sets = [Some(&self.stage.changed_chunks), self.streamer.saver.writing.as_ref()];
        sets.into_iter().flatten().any(|set| plot.chunks().iter().any(|at| set.contains(at)))
    }

    fn unload_some(&mut self) {
        // More than a batch, so that unloading never falls behind.
        let (mut plots, mut unmapped, most) = (Vec::new(), 0, self.streamer.batches.size() + 1);
        while plots.len() < PLOTS_UNLOADED_PER_TICK
            && unmapped < most
            && let Some(plot) = self.streamer.idle.pop()
        {
            if self.stage.residence.is_idle(plot, self.streamer.idle_since)
                && !self.has_unsaved_changes(plot)
                && let Some(Phase::Present | Phase::Navigable) = self
                    .stage
                    .residence
                    .remove(plot)
                    .inspect(|phase| unmapped += usize::from(*phase == Phase::Navigable))
            {
                plots.push(plot);
            }
        }
        if !plots.is_empty() {
            self.dismiss(&plots);
        }
    }

    pub(crate) fn world_stats(&self) -> WorldStats {
        let (stage, Streamer { saver, loads, unloads, dormant, .. }) =
            (&self.stage, &self.streamer);
        let writing =
            saver.writing.iter().flatten().filter(|at| !stage.changed_chunks.contains(*at));
        WorldStats {
            loaded_chunks: loads - unloads,
            changed_chunks: stage.changed_chunks.len() + writing.count(),
            pending_chunks: stage.residence.pending() * 4,
            damaged_chunks: stage.damaged.len(),
            loads: *loads,
            unloads: *unloads,
            dormant_entities: dormant.len(),
            saves: saver.saves,
            failed_saves: saver.failures,
            save_ms: saver.times.percentiles(),
            last_save_error: saver.error.clone(),
            travelled_blocks: self.travel.mean_distance(),
        }
    }
}

#[cfg(test)]
mod tests;

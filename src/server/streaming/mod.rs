//! Loads land around players and requests, unloads it behind them, and saves.
//!
//! A chunk group is read on the loader's thread, put into the world by the tick, and handed to the
//! navigation map a few groups at a tick, so that edits never wait behind a long build. A chunk
//! that has changed stays loaded until a save that holds the change has committed.

mod batches;
mod context;
mod dormant;
mod groups;
mod loader;
mod saver;
mod stats;
mod uploads;

use std::sync::Arc;
use std::time::Duration;

use batches::Batches;
pub(super) use context::StreamingContext;
use dormant::Dormant;
pub(super) use loader::WorldIo;
use loader::{LoaderChannel, LoaderResult};
use rustc_hash::{FxHashMap, FxHashSet};
use saver::Saver;
pub(crate) use stats::WorldStats;

use super::level::{Level, LoadState};
use super::save::{SaveFile, Snapshot};
use crate::threads::AsyncServerSystem;
use crate::world::store::ChunkStore;
use crate::world::{Area, ChunkGroup, EntityId};
use crate::worldgen::EmptyWorld;

/// A world of no more groups than this, 512 blocks a side, is never unloaded.
const MAX_WHOLE_GROUPS: usize = 256;
/// How often the wanted land is worked out anew.
const TICKS_PER_UPDATE: u64 = 8;
const MAX_OPEN_READS: usize = 32;
const GROUPS_UNLOADED_PER_TICK: usize = 48;
/// How far land stays loaded around the creatures that keep it so, and around the home of a world
/// with players.
const NEAR_DISTANCE: u32 = 64;

pub(super) struct Streamer {
    store: Arc<dyn ChunkStore>,
    channel: LoaderChannel,
    /// How many groups the loader has been asked for, and has not yet delivered.
    open_reads: usize,
    batches: Batches,
    /// The groups that nobody has wanted since `idle_since`, the longest idle last.
    idle: Vec<ChunkGroup>,
    idle_since: Duration,
    pub(super) dormant: Dormant,
    pub(super) saver: Saver,
    /// Spawned by a command or a script. With no player, land stays loaded around them.
    pub(super) hand_spawned: FxHashSet<EntityId>,
    ticks: u64,
    loads: u64,
    unloads: u64,
}

impl Streamer {
    pub(super) fn new(store: Arc<dyn ChunkStore>, save: Option<SaveFile>, now: Duration) -> Self {
        Self {
            saver: Saver::new(save.is_some(), now),
            channel: LoaderChannel::new(store.clone(), save),
            store,
            open_reads: 0,
            batches: Batches::default(),
            idle: Vec::new(),
            idle_since: Duration::ZERO,
            dormant: Dormant::default(),
            hand_spawned: FxHashSet::default(),
            ticks: 0,
            loads: 0,
            unloads: 0,
        }
    }

    /// The background half of streaming and saving, for a thread to tick.
    pub(super) fn io(&self) -> WorldIo {
        self.channel.io.clone()
    }

    /// Before the first tick: reads an area, or all of a small world, and waits for that.
    /// Returns the groups that have never been loaded before.
    pub(super) fn load_at_start(
        &mut self,
        area: Area,
        context: &mut StreamingContext,
    ) -> Vec<ChunkGroup> {
        let is_small = ChunkGroup::over(context.level.area()).nth(MAX_WHOLE_GROUPS).is_none();
        let tracker = &mut context.level.tracker;
        if is_small || self.store.whole().is_some() {
            tracker.hold_everything();
        }
        ChunkGroup::over(area).for_each(|group| tracker.want(group, 0));
        let groups = tracker.next(LoadState::Queued, usize::MAX);
        let loaded = self.channel.io.read_now(&groups, context.content);
        loaded.into_iter().filter_map(|loaded| self.insert_group(loaded, context)).collect()
    }

    /// Before the first tick: builds the map where there are entities. The rest streams in,
    /// unless the world has no source to stream from.
    pub(super) fn map_at_start(&mut self, level: &mut Level) {
        let starts_empty = self.store.format() == EmptyWorld::FORMAT;
        let occupied = level.entities.iter().map(|entity| ChunkGroup::at(entity.position()));
        let occupied: FxHashSet<_> = occupied.chain([ChunkGroup::of(level.home)]).collect();
        let mut groups = level.tracker.next(LoadState::Present, usize::MAX);
        if self.store.whole().is_none() && !starts_empty {
            groups.retain(|group| group.around(32).any(|(near, _)| occupied.contains(&near)));
        }
        self.batches.hand_to_map(groups, level);
        level.map.force_update(&level.world);
        self.batches.collect_built(level);
        level.tracker.update_tickets();
        if starts_empty {
            level.accept_uploads();
        }
    }

    /// One tick's share of loading and unloading.
    pub(super) fn tick(&mut self, context: &mut StreamingContext) {
        context.level.tracker.now = context.clock.now();
        self.ticks += 1;
        self.note_created_chunks(context.level);
        self.receive(context);
        self.batches.collect_built(context.level);

        if !context.level.tracker.is_complete() && self.ticks.is_multiple_of(TICKS_PER_UPDATE) {
            self.update_wanted(context);
            self.update_idle(context);
        }
        self.request_reads(context);

        let room = self.batches.room();
        let groups = context.level.tracker.next(LoadState::Present, room);
        self.batches.hand_to_map(groups, context.level);
        self.unload_some(context);
        context.level.tracker.update_tickets();
    }

    /// Takes a snapshot and has it written, if the timer or a command asks for one.
    pub(super) fn save_if_due(&mut self, context: &mut StreamingContext) {
        if self.saver.is_due(context) {
            let snapshot = self.saver.begin(&mut self.dormant, context);
            self.channel.write(snapshot, self.saver.take_waiters());
        }
    }

    /// Writes the last save on this thread. The loader's thread must have stopped.
    pub(super) fn close(&mut self, context: &mut StreamingContext) -> Result<(), String> {
        if !self.saver.has_save {
            return Ok(());
        }
        let mut io = self.io();
        while self.saver.writing.is_some() || !context.level.deferred.is_empty() {
            self.request_reads(context);
            io.on_separate_thread_tick();
            self.receive(context);
        }
        let snapshot = Snapshot { is_last: true, ..self.saver.begin(&mut self.dormant, context) };
        self.channel.write(snapshot, self.saver.take_waiters());
        io.on_separate_thread_tick();
        self.receive(context);
        self.saver.error.clone().map_or(Ok(()), Err)
    }

    /// Takes all that the loader has finished.
    fn receive(&mut self, context: &mut StreamingContext) {
        while let Ok(result) = self.channel.results.try_recv() {
            match result {
                LoaderResult::Saved(outcome) => self.saver.end(outcome, &mut self.dormant, context),
                LoaderResult::Read(loaded) => {
                    self.open_reads -= 1;
                    if let Some(new_group) = self.insert_group(*loaded, context) {
                        self.populate(new_group, context);
                    }
                }
            }
        }
    }

    fn request_reads(&mut self, context: &mut StreamingContext) {
        let tracker = &mut context.level.tracker;
        for group in tracker.next(LoadState::Queued, MAX_OPEN_READS - self.open_reads) {
            tracker.advance(group, LoadState::Reading);
            self.channel.read(group, context.content);
            self.open_reads += 1;
        }
    }

    /// Tells the tracker which land the players, the home and some creatures keep loaded.
    fn update_wanted(&mut self, context: &mut StreamingContext) {
        let Level { entities, tracker, deferred, home, .. } = &mut *context.level;
        let far = context.settings.load_distance_blocks.max(1);
        let near = NEAR_DISTANCE.min(far);
        let has_players = !entities.players().is_empty();

        self.hand_spawned.retain(|id| entities.get(*id).is_some());
        let hand_spawned = self.hand_spawned.iter().copied().filter(|_| !has_players);
        let commanded = hand_spawned.chain(entities.ordered()).filter_map(|id| entities.get(id));
        // An active creature is then within a player's load distance, which saves looking it up.
        let active_are_covered =
            has_players && (1..=far).contains(&entities.settings.active_distance_blocks);
        let uncovered = entities.iter().filter(|entity| !(active_are_covered && entity.active));
        let from_flags =
            uncovered.filter(|entity| context.spawning.population.is_asked_for(entity.id));

        // The distances rise from line to line, so overwriting an entry never shrinks its reach.
        let creatures = commanded.chain(from_flags);
        let mut centres: FxHashMap<_, _> =
            creatures.map(|entity| (ChunkGroup::at(entity.position()), near)).collect();
        centres.insert(ChunkGroup::of(*home), if has_players { near } else { far });
        centres.extend(entities.players().iter().map(|player| (ChunkGroup::at(*player), far)));

        let around_centres =
            centres.into_iter().flat_map(|(group, distance)| group.around(distance));
        tracker.rerank(around_centres.chain(deferred.groups().map(|group| (group, 0))));
    }

    /// Lists the groups that have been unwanted for long enough to unload.
    fn update_idle(&mut self, context: &StreamingContext) {
        let level = &*context.level;
        let delay = Duration::from_secs(context.settings.unload_after_seconds.into());
        self.idle_since = level.tracker.now.saturating_sub(delay);
        let idle = level.tracker.idle(self.idle_since).into_iter();
        let (unsaved, saved): (Vec<_>, _) =
            idle.partition(|group| self.saver.has_unsaved_changes(*group, level));
        self.saver.groups_held_back = unsaved.len();
        self.idle = saved;
    }

    fn unload_some(&mut self, context: &mut StreamingContext) {
        // One more than is handed to the map in a tick, so that unloading never falls behind.
        let most_mapped = batches::MAX_GROUPS_PER_BATCH + 1;
        let (mut groups, mut mapped) = (Vec::new(), 0);
        while groups.len() < GROUPS_UNLOADED_PER_TICK
            && mapped < most_mapped
            && let Some(group) = self.idle.pop()
        {
            let is_still_idle = context.level.tracker.is_idle(group, self.idle_since);
            if !is_still_idle || self.saver.has_unsaved_changes(group, context.level) {
                continue;
            }
            match context.level.tracker.remove(group) {
                Some(LoadState::Navigable) => {
                    mapped += 1;
                    groups.push(group);
                }
                Some(LoadState::Present) => groups.push(group),
                _ => {}
            }
        }
        if !groups.is_empty() {
            self.remove_groups(&groups, context);
        }
    }
}

#[cfg(test)]
mod tests;

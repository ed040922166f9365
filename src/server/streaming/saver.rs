//! Decides when to save, takes the snapshot, and learns how it went. One save runs at a time.

use std::mem::take;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::keeper::Waiter;
use crate::server::save::{Globals, Record, Snapshot};
use crate::server::{Reply, Simulation};
use crate::threads::{AsyncServerSystem, Timings};
use crate::world::{BlockSource, Cell, Chunk, Column, EntityId};

/// When so many plots would unload but for their changes, a save comes before its time.
const MAX_PLOTS_HELD_BACK: usize = 32;
/// Such saves are this far apart, so a full disk is not tried at every tick.
const EARLY_SAVE_PAUSE: Duration = Duration::from_secs(5);
const MAX_WAITERS: usize = 256;

#[derive(Default)]
pub(super) struct Saver {
    pub(super) has_save: bool,
    /// The chunks of the save that is under way, if one is.
    pub(super) writing: Option<FxHashSet<[i32; 2]>>,
    waiters: Vec<Waiter>,
    pub(super) last_ended: Duration,
    pub(super) plots_held_back: usize,
    pub(super) saves: u64,
    pub(super) failures: u64,
    pub(super) times: Timings,
    pub(super) error: Option<String>,
}

impl Saver {
    fn wait(&mut self, reply: Reply, waiter: fn(Reply) -> Waiter) {
        if !self.has_save {
            reply(Err("this server has no save; start it with --save FILE to have one".into()));
        } else if self.waiters.len() >= MAX_WAITERS {
            reply(Err(format!("{MAX_WAITERS} commands wait for a save, which is the limit")));
        } else {
            self.waiters.push(waiter(reply));
        }
    }
}

impl Simulation {
    /// Replies once all that has happened up to now is durable.
    pub(in crate::server) fn save(&mut self, reply: Reply) {
        self.streamer.saver.wait(reply, Waiter::Save);
    }

    /// Saves, and then copies the save.
    pub(in crate::server) fn back_up(&mut self, reply: Reply) {
        self.streamer.saver.wait(reply, Waiter::Backup);
    }

    /// Called between two ticks.
    pub(in crate::server) fn save_if_due(&mut self) {
        let saver = &self.streamer.saver;
        let since = self.clock.now().saturating_sub(saver.last_ended);
        let interval = Duration::from_secs(self.config.world.save_interval_seconds.into());
        let is_due = !saver.waiters.is_empty()
            || !interval.is_zero() && since >= interval
            || saver.plots_held_back >= MAX_PLOTS_HELD_BACK && since >= EARLY_SAVE_PAUSE;
        if is_due && saver.has_save && saver.writing.is_none() {
            let snapshot = self.snapshot();
            self.streamer.orders.write(snapshot, take(&mut self.streamer.saver.waiters));
        }
    }

    /// Writes the last save on this thread, once the others have stopped.
    pub(in crate::server) fn close(&mut self) -> Result<(), String> {
        if !self.streamer.saver.has_save {
            return Ok(());
        }
        let mut io = self.io();
        while self.streamer.saver.writing.is_some() || !self.stage.deferred.is_empty() {
            self.order_reads();
            io.on_separate_thread_tick();
            self.receive();
        }
        let snapshot = Snapshot { is_last: true, ..self.snapshot() };
        self.streamer.orders.write(snapshot, take(&mut self.streamer.saver.waiters));
        io.on_separate_thread_tick();
        self.receive();
        self.streamer.saver.error.clone().map_or(Ok(()), Err)
    }

    fn snapshot(&mut self) -> Snapshot {
        let (stage, streamer) = (&mut self.stage, &mut self.streamer);
        let changed = streamer.saver.writing.insert(take(&mut stage.changed_chunks));
        let blocks = stage.entities.with_doors_closed(&stage.world);
        let chunks = changed.iter().filter_map(|&at| {
            let Column::Loaded(chunk) = stage.world.blocks().chunk(at) else { return None };
            let origins = chunk.heights().step_by(16).map(|y| Cell::new(at[0] << 4, y, at[1] << 4));
            let sections = origins.map(|origin| blocks.section(origin)).collect();
            Some((at, Chunk { bottom: chunk.bottom, sections }))
        });
        let living = stage
            .entities
            .snapshot()
            .into_iter()
            .map(|entity| Record { herd: self.population.herd_of(EntityId(entity.id)), entity });
        let (plots, dormant) = streamer.dormant.snapshot();
        let links = stage.map.links().filter(|(name, _)| !self.content.declares(name));
        let regions = stage.map.regions().filter(|(name, _)| !self.content.declares(name));
        let globals = Globals {
            clock: self.clock.now(),
            last_entity_id: stage.entities.last_id(),
            links: links.map(|(name, link)| (name.to_owned(), link.clone())).collect(),
            regions: regions.map(|(name, region)| (name.to_owned(), region.clone())).collect(),
            script_data: self.script_data.clone(),
        };
        let (chunks, entities) = (chunks.collect(), living.chain(dormant).collect());
        Snapshot { globals, chunks, plots, entities, is_last: false }
    }

    pub(super) fn end_save(&mut self, result: Result<Duration, String>) {
        let saver = &mut self.streamer.saver;
        let chunks = saver.writing.take().unwrap_or_default();
        (saver.last_ended, saver.plots_held_back) = (self.clock.now(), 0);
        saver.error = result.clone().err();
        if let Ok(time) = result {
            saver.saves += 1;
            saver.times.record(time);
            self.streamer.dormant.committed();
        } else {
            saver.failures += 1;
            self.stage.changed_chunks.extend(chunks);
        }
    }
}

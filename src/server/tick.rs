//! One tick: its phases, in order. `docs/architecture.md` has the same list.

use std::mem::take;
use std::time::Duration;

use super::Server;
use super::level::Level;
use super::plugin::{Plugin, TickEvents};
use super::simulation::Simulation;

impl Server {
    pub(super) fn tick(&mut self) {
        let began = self.simulation.clock.now();
        self.simulation.profiler.start();
        // So that a command sees the figures of the tasks that ended between the ticks.
        self.simulation.queue.collect_receipts();
        self.simulation.profiler.lap("path figures");
        self.read_inbox();
        self.simulation.profiler.lap("commands");
        self.simulation.tick(&mut self.plugins);
        self.plugins.iter_mut().for_each(|plugin| plugin.tend_threads(&mut self.threads));
        self.take_readings();
        self.stats.record_tick(began, self.tick_time, &mut self.simulation);
        self.simulation.level.map.wake_builder();
    }
}

impl Simulation {
    /// The names are those that `/stratum timings` shows.
    pub(super) fn tick(&mut self, plugins: &mut [Box<dyn Plugin>]) {
        let now = self.clock.now();
        self.advance_creatures(now);
        self.phase("made-up load", |it| it.stress.add_load(&mut it.level, &mut it.queue));
        self.phase("block changes", Self::change_blocks);
        self.phase("spawning", |it| {
            it.spawning.tick(&it.content, &mut it.level, &mut it.queue, now)
        });
        self.phase("scripts", |it| it.run_plugins(plugins));
        self.phase("chunks", Self::stream_chunks);
        self.phase("navigation sync", |it| it.nav_sync.run(&mut it.level, &*it.clock));
        self.phase("path figures", |it| it.queue.collect_receipts());
        self.phase("queue", |it| it.queue.maintain());
        self.phase("saving", Self::save_if_due);
    }

    fn phase(&mut self, name: &str, work: impl FnOnce(&mut Self)) {
        work(self);
        self.profiler.lap(name);
    }

    /// Finished paths, AI tasks and movement, which `entity` times under names of its own.
    fn advance_creatures(&mut self, now: Duration) {
        let Level { world, map, entities, .. } = &mut self.level;
        entities.advance(world, map, &mut self.queue, now, &mut self.profiler);
    }

    fn change_blocks(&mut self) {
        self.level.swing_doors();
        self.stress.edits.apply(&mut self.level);
    }

    fn run_plugins(&mut self, plugins: &mut [Box<dyn Plugin>]) {
        let events = TickEvents {
            happenings: take(&mut self.level.entities.happenings),
            changes: take(&mut self.level.changes),
            calls: take(&mut self.level.entities.script_calls),
        };
        for plugin in plugins {
            plugin.tick(self, &events);
        }
    }

    fn stream_chunks(&mut self) {
        let (streamer, mut context) = self.streaming();
        streamer.tick(&mut context);
    }

    fn save_if_due(&mut self) {
        let (streamer, mut context) = self.streaming();
        streamer.save_if_due(&mut context);
    }
}

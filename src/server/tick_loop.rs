//! The server: a simulation, its threads, and the loop that ticks it 30 times a second.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::handle::Message;
use super::memory::MemoryGauge;
use super::simulation::Simulation;
use super::status::{Navigation, Pathfinding, Status};
use super::waiting::Waiting;
use super::{Plugin, ServerHandle, ServerOptions, commands};
use crate::config::{Config, ReloadRequests};
use crate::entity::TICKS_PER_SECOND;
use crate::pathfinding::WorkerPool;
use crate::threads::{AsyncServerSystem, ServerThreads, ThreadHandle, Timings};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
const MESSAGES_PER_TICK: usize = 64;
const OVERLOADED: Duration = Duration::from_millis(500);

/// A world with its creatures and its threads.
pub struct Server {
    // Dropped before the threads, which may be waiting for room in it.
    messages: Option<mpsc::Receiver<Message>>,
    pub(super) simulation: Simulation,
    pub(super) handle: ServerHandle,
    pub(super) reload: Option<ReloadRequests>,
    pub(super) plugins: Vec<Box<dyn Plugin>>,
    pub(super) waiting: Vec<Waiting>,
    pub(super) threads: ServerThreads,
    workers: WorkerPool,
    pub(super) memory: MemoryGauge,
    duration: Option<Duration>,
    ticks: u64,
    tick_times: Timings,
    ticked_for: Duration,
    period: Period,
}

/// What has happened since the tick thread's last line in the log.
#[derive(Default)]
struct Period {
    began: Duration,
    ticks: u64,
    walks_before: u64,
    dropped_before: u64,
    tick_times: Timings,
}

impl Server {
    pub(super) fn new(
        simulation: Simulation,
        options: &ServerOptions,
        stop: Arc<AtomicBool>,
    ) -> Self {
        let (handle, messages) = ServerHandle::new(stop);
        Self {
            messages: Some(messages),
            simulation,
            handle,
            reload: None,
            plugins: Vec::new(),
            waiting: Vec::new(),
            threads: ServerThreads::default(),
            workers: WorkerPool::default(),
            memory: MemoryGauge::default(),
            duration: options.duration,
            ticks: 0,
            tick_times: Timings::default(),
            ticked_for: Duration::ZERO,
            period: Period::default(),
        }
    }

    /// Starts a named thread that ticks `system` until it is removed or the server stops.
    ///
    /// # Errors
    /// The operating system refuses another thread.
    pub fn add_thread(
        &mut self,
        name: &str,
        system: impl AsyncServerSystem,
    ) -> io::Result<ThreadHandle> {
        self.threads.add_thread(name, system)
    }

    pub(crate) fn add_plugin(&mut self, mut plugin: Box<dyn Plugin>) {
        plugin.load(&mut self.simulation);
        self.plugins.push(plugin);
    }

    /// A handle for other threads.
    pub fn handle(&self) -> ServerHandle {
        self.handle.clone()
    }

    /// Ticks on this thread until it is told to stop or its duration is over. Then it stops
    /// its threads, and returns the status JSON.
    pub fn run(mut self) -> String {
        let (entities, workers) =
            (self.simulation.stage.entities.len(), self.workers.stats().len());
        log::info!(
            "Server ready: {entities} entities, {workers} pathfinding threads. Type /help for commands."
        );
        let clock = self.simulation.clock.clone();
        let started = clock.now();
        self.period.began = started;
        let mut due = started;
        while !self.handle.is_stopping()
            && self.duration.is_none_or(|duration| self.ticked_for < duration)
        {
            self.tick();
            // A late tick is not made up for beyond the jitter of one sleep.
            due = (due + TICK).max(clock.now());
            std::thread::sleep(due.saturating_sub(clock.now()));
            self.ticked_for = clock.now() - started;
        }

        log::info!("Stopping");
        self.messages = None;
        self.threads.shut_down();
        self.simulation.queue.maintain();
        self.memory.sample();
        serde_json::to_string_pretty(&self.status())
            .expect("the status holds only numbers and text")
    }

    fn tick(&mut self) {
        let began = self.simulation.clock.now();
        self.poll_waiting();
        let lines: Vec<_> = self.plugins.iter_mut().flat_map(|one| one.take_commands()).collect();
        lines.into_iter().for_each(|(line, reply)| commands::run(self, &line, reply));
        for _ in 0..MESSAGES_PER_TICK {
            match self.messages.as_ref().and_then(|messages| messages.try_recv().ok()) {
                Some(Message::Command(line, reply)) => commands::run(self, &line, reply),
                Some(Message::Config(config)) => self.configure(config),
                Some(Message::Content(content)) => {
                    self.simulation.replace_content(content);
                    self.plugins.iter_mut().for_each(|plugin| plugin.load(&mut self.simulation));
                    log::info!("Reloaded the mods");
                }
                Some(Message::Run(work)) => work(self),
                None => break,
            }
        }
        self.simulation.tick(&mut self.plugins);

        let now = self.simulation.clock.now();
        self.ticks += 1;
        self.tick_times.record(now - began);
        self.period.ticks += 1;
        self.period.tick_times.record(now - began);
        if now - began > OVERLOADED {
            log::warn!(
                "Server overloaded. A tick took {}ms to complete.",
                (now - began).as_millis()
            );
        }
        self.log_period(now);
    }

    fn configure(&mut self, config: Config) {
        self.simulation.configure(config);
        if let Err(error) = self.match_threads_to_config() {
            log::error!(
                "Only {} pathfinding threads could be started: {error}",
                self.workers.stats().len()
            );
        }
    }

    fn report_interval(&self) -> Duration {
        Duration::from_millis(self.simulation.config.thread_report_ms.into())
    }

    pub(super) fn match_threads_to_config(&mut self) -> io::Result<()> {
        self.threads.set_report_interval(self.report_interval());
        self.workers.resize(&self.simulation.queue, &mut self.threads)
    }

    fn log_period(&mut self, now: Duration) {
        if self.report_interval().is_zero() || now - self.period.began < self.report_interval() {
            return;
        }
        let Simulation { stage, queue, .. } = &self.simulation;
        let (walks, dropped) = (stage.entities.stats.walks, queue.stats().dropped.total());
        let next = Period {
            began: now,
            walks_before: walks,
            dropped_before: dropped,
            ..Period::default()
        };
        let period = std::mem::replace(&mut self.period, next);
        log::info!(
            "{} ticks, p99 {:.1} ms, {} entities ({}), {} walks, {} queued, {} dropped",
            period.ticks,
            period.tick_times.percentiles().p99,
            stage.entities.len(),
            stage.entities.census(),
            walks - period.walks_before,
            queue.queued(),
            dropped - period.dropped_before,
        );
    }

    pub(super) fn status(&self) -> Status {
        let Simulation { stage, queue, config, sync_times, edit_to_visible, .. } = &self.simulation;
        let seconds = self.ticked_for.as_secs_f64();
        Status {
            seconds,
            ticks: self.ticks,
            tps: if self.ticks == 0 { 0.0 } else { self.ticks as f64 / seconds },
            tick_ms: self.tick_times.percentiles(),
            entities: stage.entities.len(),
            players: stage.entities.players().len(),
            rss_mb: self.memory.resident_mb(),
            config: config.to_json(),
            threads: self.workers.stats(),
            pathfinding: Pathfinding {
                counts: queue.stats(),
                queued: queue.queued(),
                latency_ms: queue.latency(),
            },
            navigation: Navigation {
                iteration: stage.map.pin().id(),
                edits: stage.edits,
                skipped_syncs: stage.map.skipped_syncs(),
                sync_ms: sync_times.percentiles(),
                edit_to_visible_ms: edit_to_visible.percentiles(),
            },
            creatures: stage.entities.stats,
        }
    }
}

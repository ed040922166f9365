//! The server: a simulation, its threads, and the loop that ticks it, 30 times a second by default.

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::doctor::History;
use super::handle::Message;
use super::memory::MemoryGauge;
use super::path_feed::PathFeed;
use super::simulation::Simulation;
use super::waiting::Waiting;
use super::{Plugin, Reply, ServerHandle, ServerOptions, Status};
use crate::config::ReloadRequests;
use crate::entity::TICKS_PER_SECOND;
use crate::pathfinding::WorkerPool;
use crate::threads::{AsyncServerSystem, ServerThreads, ThreadHandle, Timings};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
const OVERLOADED: Duration = Duration::from_millis(500);

/// Says what is wrong in a part that the server does not know, for `/stratum doctor`.
pub(crate) type Checkup = Box<dyn Fn() -> Vec<String> + Send>;

/// A world with its creatures and its threads.
pub struct Server {
    // Dropped before the threads, which may be waiting for room in it.
    pub(super) messages: Option<mpsc::Receiver<Message>>,
    pub(crate) simulation: Simulation,
    pub(super) handle: ServerHandle,
    pub(super) reload: Option<ReloadRequests>,
    pub(super) plugins: Vec<Box<dyn Plugin>>,
    pub(super) plugin_commands: VecDeque<(String, Reply)>,
    pub(super) waiting: Vec<Waiting>,
    /// The time that the inbox has taken beyond its share.
    pub(super) overspent: Duration,
    pub(super) paths: PathFeed,
    pub(super) threads: ServerThreads,
    pub(super) workers: WorkerPool,
    pub(super) memory: MemoryGauge,
    pub(super) cores: usize,
    pub(crate) checkups: Vec<Checkup>,
    pub(crate) tick_time: Duration,
    duration: Option<Duration>,
    pub(crate) ticks: u64,
    pub(super) tick_times: Timings,
    pub(super) ticked_for: Duration,
    pub(super) history: History,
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
        let (handle, messages, batches) = ServerHandle::new(stop, simulation.content.clone());
        Self {
            messages: Some(messages),
            simulation,
            handle,
            reload: None,
            plugins: Vec::new(),
            plugin_commands: VecDeque::new(),
            waiting: Vec::new(),
            overspent: Duration::ZERO,
            paths: PathFeed::new(batches),
            threads: ServerThreads::default(),
            workers: WorkerPool::default(),
            memory: MemoryGauge::default(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            checkups: Vec::new(),
            tick_time: TICK,
            history: History::default(),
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
    pub fn run(self) -> String {
        self.run_and_save().0
    }

    /// Also tells whether the last save was written.
    pub(crate) fn run_and_save(mut self) -> (String, Result<(), String>) {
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
            due = (due + self.tick_time).max(clock.now());
            self.paths.serve_until(due, &mut self.simulation);
            self.ticked_for = clock.now() - started;
        }

        log::info!("Stopping");
        self.messages = None;
        self.paths.close();
        self.waiting.clear();
        // The report lists the threads as they ran.
        let load = self.status().load;
        self.threads.shut_down();
        let saved = self.simulation.close();
        self.simulation.queue.maintain();
        self.memory.sample();
        let status = serde_json::to_string_pretty(&Status { load, ..self.status() });
        (status.expect("the status holds only numbers and text"), saved)
    }

    pub(super) fn tick(&mut self) {
        let began = self.simulation.clock.now();
        self.simulation.laps.start();
        self.read_inbox();
        self.simulation.laps.lap("commands");
        self.simulation.tick(&mut self.plugins);
        if self.history.is_due(self.ticked_for.as_secs_f64()) {
            self.history.note(self.status());
        }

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

    fn report_interval(&self) -> Duration {
        Duration::from_millis(self.simulation.config.thread_report_ms.into())
    }

    pub(super) fn match_threads_to_config(&mut self) -> io::Result<()> {
        self.threads.set_report_interval(self.report_interval());
        let resized = self.workers.resize(&self.simulation.queue, &mut self.threads);
        self.paths.workers = self.workers.stats().len();
        resized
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
}

//! The tick loop, with its commands, plug-ins, spawning, streaming, saves and statistics.
//!
//! Only the tick thread changes the world and the entities. It never searches, never waits
//! for another thread, and does no I/O: commands and new settings reach it as messages.

mod commands;
mod diagnostics;
#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod handle;
mod inbox;
mod level;
mod nav_sync;
mod options;
mod own_blocks;
mod path_feed;
mod plugin;
mod reply;
mod request_land;
mod save;
mod simulated;
mod simulation;
mod spawning;
mod startup;
mod streaming;
mod stress;
mod tick;
mod tick_loop;
mod waiting;

use std::io;
use std::time::Duration;

pub(crate) use commands::{MAX_LINE_BYTES, is_built_in_command};
pub(crate) use diagnostics::{RecentTasks, Status, with_others};
pub use handle::ServerHandle;
pub(crate) use level::{ChunkTicket, Level};
pub use options::{ServerOptions, StartError};
pub(crate) use own_blocks::OwnBlocks;
pub(crate) use path_feed::{MAX_POINTS, PathBatch};
pub(crate) use plugin::{BackgroundSystemStatus, Plugin, TickEvents};
pub(crate) use reply::{Output, Reply};
pub(crate) use request_land::RequestLand;
#[cfg(fuzzing)]
pub(crate) use save::fuzzing as save_fuzzing;
pub(crate) use save::salvage;
pub(crate) use simulated::{SimulatedServer, SimulatedStart};
pub(crate) use simulation::Simulation;
pub(crate) use startup::load_mods;

use crate::config::ReloadRequests;
use crate::pathfinding::WorkerPool;
use crate::threads::{AsyncServerSystem, ServerThreads, ThreadHandle};

/// A world with its creatures and its threads.
pub struct Server {
    // Declared before `threads`, and so dropped first: a thread may be waiting for room in it.
    inbox: inbox::Inbox,
    pub(crate) simulation: Simulation,
    handle: ServerHandle,
    /// `None` without a config file.
    reload: Option<ReloadRequests>,
    plugins: Vec<Box<dyn Plugin>>,
    waiting: Vec<waiting::WaitingWork>,
    paths: path_feed::PathFeed,
    threads: ServerThreads,
    workers: WorkerPool,
    pub(crate) doctor: diagnostics::Doctor,
    pub(crate) stats: diagnostics::TickStats,
    pub(crate) tick_time: Duration,
    /// How long to run, if not until told to stop.
    duration: Option<Duration>,
}

impl Server {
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

    /// Why a mod's script has stopped, if it has.
    fn trouble(&self, modid: &str) -> Option<&str> {
        self.plugins.iter().find_map(|plugin| plugin.trouble(modid))
    }

    /// A handle for other threads.
    pub fn handle(&self) -> ServerHandle {
        self.handle.clone()
    }

    fn match_threads_to_config(&mut self) -> io::Result<()> {
        self.threads.set_report_interval(self.simulation.config.thread_report_interval());
        self.threads.report_only_news(!self.simulation.config.report_idle_threads);
        let resized = self.workers.resize(&self.simulation.queue, &mut self.threads);
        self.paths.workers = self.workers.stats().len();
        resized
    }
}

#[cfg(test)]
mod tests;

//! The real server on one thread and a simulated clock.
//!
//! After each tick its other threads take their turns, and only then does the clock move. So no
//! work takes any time, and the same inputs give the same history on any machine.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::handle::Message;
use super::startup::{TICK, WorldSetup};
use super::{Output, Server, ServerOptions, Simulation, StartError};
use crate::config::Config;
use crate::entity::{TICKS_PER_SECOND, time_until_hour};
use crate::mods::Content;
use crate::pathfinding::WorkerPool;
use crate::threads::{Clock, ManualClock, ThreadStepper};
use crate::world::World;
use crate::world::store::InMemoryStore;

/// What `WorkerThreads: 0` reckons with, in place of the machine's cores.
const CORES: usize = 4;

/// What a simulated server is given, where a running one reads and watches files.
pub(crate) struct SimulatedStart {
    pub(crate) content: Arc<Content>,
    pub(crate) config: Config,
    /// In place of the world and the save that the options name.
    pub(crate) world: Option<World>,
    /// The clock skips to this hour of the day before anything is spawned.
    pub(crate) hour: Option<f64>,
}

pub(crate) struct SimulatedServer {
    pub(crate) server: Server,
    clock: Arc<ManualClock>,
    stepper: ThreadStepper,
}

impl SimulatedServer {
    pub(crate) fn start(
        options: &ServerOptions,
        SimulatedStart { content, mut config, world, hour }: SimulatedStart,
    ) -> Result<Self, StartError> {
        let opened = match world {
            Some(world) => {
                let village = world.village.clone();
                WorldSetup::unsaved(Arc::new(InMemoryStore(world)), village)
            }
            None => WorldSetup::new(options, &content)?,
        };
        let (clock, stepper) = (Arc::new(ManualClock::default()), ThreadStepper::default());
        clock.advance(opened.globals.clock);
        clock.advance(hour.map_or(Duration::ZERO, |hour| time_until_hour(hour, clock.now())));
        // The threads' regular lines tell of their load, and a simulated thread has none.
        config.thread_report_ms = 0;
        let mut simulation = Simulation::open(opened, content, config, options, clock.clone())?;
        simulation.stepper = Some(stepper.clone());

        let mut server = Server::new(simulation, options, Arc::default());
        server.workers = WorkerPool::for_cores(CORES);
        server.start_simulation_threads()?;
        server.stats.start(clock.now());
        Ok(Self { server, clock, stepper })
    }

    /// The simulated time since the start.
    pub(crate) fn elapsed(&self) -> Duration {
        self.server.stats.uptime
    }

    /// One tick, the other threads' turns, and the pause until the next tick.
    pub(crate) fn step(&mut self) {
        self.server.tick();
        self.stepper.step(self.clock.now());
        let Server { stats, tick_time, paths, simulation, .. } = &mut self.server;
        let next = match *tick_time {
            // A thirtieth of a second is no whole number of nanoseconds, so a sum would fall behind.
            TICK => Duration::from_secs(stats.ticks) / TICKS_PER_SECOND,
            other => stats.uptime + other,
        };
        self.clock.advance(next - stats.uptime);
        stats.uptime = next;
        paths.serve_until(self.clock.now(), simulation);
    }

    /// Gives a console command. Its output is there at once, or after some steps.
    pub(crate) fn command(&mut self, line: &str) -> Arc<OnceLock<Output>> {
        let output = Arc::new(OnceLock::new());
        let slot = output.clone();
        self.server.command(line, Box::new(move |given| _ = slot.set(given)));
        output
    }

    /// Answers the commands that wait only for a search, while no time passes.
    pub(crate) fn finish_commands(&mut self) {
        let Simulation { nav_sync, level, .. } = &mut self.server.simulation;
        // A search waits for the latest edits. One build may be under way, and a second has the rest.
        for _ in 0..3 {
            nav_sync.run(level, &*self.clock);
            level.map.wake_builder();
            self.stepper.step(self.clock.now());
        }
        self.server.simulation.queue.maintain();
        self.stepper.step(self.clock.now());
        self.server.poll_waiting(Duration::MAX);
    }

    /// As when an operator has saved a mod's config.
    pub(crate) fn reload_mod_config(&mut self, content: Arc<Content>) {
        self.server.handle_message(Message::ModConfig(content));
    }

    /// Whether any message is on its way to or from a background system.
    pub(crate) fn has_waiting_messages(&self) -> bool {
        let mut systems = self.server.plugins.iter().flat_map(|one| one.background_systems());
        systems.any(|system| system.waiting > 0)
    }

    /// Whether `/stop` has been given.
    pub(crate) fn is_stopping(&self) -> bool {
        self.server.handle.is_stopping()
    }

    /// The modid of each script that has stopped, with the cause.
    pub(crate) fn stopped_scripts(&self) -> impl Iterator<Item = (&str, &str)> {
        let modids = self.server.simulation.content.scripts.iter().map(|script| &*script.modid);
        modids.filter_map(|modid| Some((modid, self.server.trouble(modid)?)))
    }

    /// Returns the status JSON, and whether the last save was written.
    pub(crate) fn stop(self) -> (String, Result<(), String>) {
        self.server.shut_down()
    }
}

//! From the options to a server that is ready to tick.

mod assemble;
mod mod_fingerprint;
mod mod_watcher;
mod opening;
mod save_paths;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::config::{Config, ConfigFiles, ConfigWatcher};
use crate::mods::{Content, Loader, Severity};
use crate::server::{Server, ServerOptions, Simulation, StartError};
use crate::threads::{Clock, SystemClock};
pub(super) use assemble::TICK;
use mod_fingerprint::ModFingerprint;
use mod_watcher::ModWatcher;
pub(super) use opening::WorldSetup;

/// Game time, which goes on from where the save left it.
struct GameClock {
    saved: Duration,
    running: SystemClock,
}

impl Clock for GameClock {
    fn now(&self) -> Duration {
        self.saved + self.running.now()
    }
}

impl Server {
    /// Loads the config, the mods and the world, spawns the population, and starts the threads.
    ///
    /// # Errors
    /// See [`StartError`].
    pub fn start(options: &ServerOptions) -> Result<Self, StartError> {
        Self::start_with_stop_flag(options, Arc::default())
    }

    pub(crate) fn start_with_stop_flag(
        options: &ServerOptions,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, StartError> {
        let files = options.config_file.as_deref().map(open_config).transpose()?;
        let config = files.as_ref().map_or_else(Config::default, |files| files.config.clone());
        let fingerprint = ModFingerprint::of(&options.mod_sources());
        let content = load_mods(options)?;
        let opened = WorldSetup::new(options, &content)?;
        let clock = GameClock { saved: opened.globals.clock, running: SystemClock::default() };
        let simulation = Simulation::open(opened, content, config, options, Arc::new(clock))?;
        if let Some(guesses) = simulation.content.describe_guesses() {
            log::warn!("{guesses}");
        }

        let mut server = Self::new(simulation, options, stop);
        let handle = server.handle();
        server.start_simulation_threads()?;
        server.threads.add_thread("memory", server.stats.memory.clone())?;
        if !options.mod_folders.is_empty() {
            let handle = handle.clone();
            let apply = move |message| handle.send(message);
            server.threads.add_thread(
                "mods",
                ModWatcher::new(
                    options.mod_sources(),
                    fingerprint,
                    &server.simulation.content,
                    server.doctor.refused_mods.clone(),
                    apply,
                ),
            )?;
        }
        if let Some(files) = files {
            let (watcher, reload) =
                ConfigWatcher::new(files, move |config| handle.configure(config));
            server.reload = Some(reload);
            server.threads.add_thread("config", watcher)?;
        }
        Ok(server)
    }

    /// The threads that the simulation cannot do without.
    pub(super) fn start_simulation_threads(&mut self) -> std::io::Result<()> {
        self.match_threads_to_config()?;
        self.threads.add_thread("nav-builder", self.simulation.level.map.builder())?;
        self.threads.add_thread("world-io", self.simulation.streamer.io())?;
        Ok(())
    }
}

fn open_config(path: &Path) -> Result<ConfigFiles, StartError> {
    let (files, report) = ConfigFiles::open(path)?;
    report.log();
    Ok(files)
}

pub(crate) fn load_mods(options: &ServerOptions) -> Result<Arc<Content>, StartError> {
    let content = Loader::open(&options.mod_sources())?.finish();
    for problem in &content.report.problems {
        log::log!(
            if problem.severity == Severity::Error { log::Level::Error } else { log::Level::Warn },
            "{problem}"
        );
    }
    content
        .report
        .mods
        .iter()
        .filter(|report| report.loaded)
        .for_each(|report| log::info!("Loaded {report}"));
    Ok(Arc::new(content))
}

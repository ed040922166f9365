//! From the options to a server that is ready to tick.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::handle::Message;
use super::mod_watcher::ModWatcher;
use super::opening::Opened;
use super::{Server, ServerOptions, Simulation, StartError};
use crate::config::{Config, ConfigFiles, ConfigWatcher};
use crate::mods::{Content, Loader, Severity};
use crate::threads::{Clock, SystemClock};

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
        let files = options.config_file.as_deref().map(ConfigFiles::open).transpose()?;
        let files = files.inspect(|(_, report)| report.log()).map(|(files, _)| files);
        let config = files.as_ref().map_or_else(Config::default, |files| files.config.clone());
        let content = load_mods(options)?;
        let opened = Opened::new(options, &content)?;
        let clock = GameClock { saved: opened.globals.clock, running: SystemClock::default() };
        let simulation = Simulation::open(opened, content, config, options, Arc::new(clock))?;
        if let Some(guesses) = simulation.content.describe_guesses() {
            log::warn!("{guesses}");
        }

        let mut server = Self::new(simulation, options, stop);
        let handle = server.handle();
        server.match_threads_to_config()?;
        server.threads.add_thread("nav-builder", server.simulation.stage.map.builder())?;
        server.threads.add_thread("world-io", server.simulation.io())?;
        server.threads.add_thread("memory", server.memory.clone())?;
        if !options.mod_folders.is_empty() {
            let handle = handle.clone();
            let apply = move |content| handle.send(Message::Content(content));
            server.threads.add_thread(
                "mods",
                ModWatcher::new(options.mod_sources(), &server.simulation.content, apply),
            )?;
        }
        if let Some(files) = files {
            let (watcher, reload) =
                ConfigWatcher::new(files, move |config| handle.send(Message::Config(config)));
            server.reload = Some(reload);
            server.threads.add_thread("config", watcher)?;
        }
        Ok(server)
    }
}

fn load_mods(options: &ServerOptions) -> Result<Arc<Content>, StartError> {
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

//! From the options to a server that is ready to tick.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::handle::Message;
use super::mod_watcher::ModWatcher;
use super::{Server, ServerOptions, Simulation, StartError};
use crate::config::{Config, ConfigFiles, ConfigWatcher};
use crate::mods::{Content, Loader, Severity};
use crate::threads::SystemClock;
use crate::world::World;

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
        let (content, world) = load(options)?;
        let simulation =
            Simulation::new(world, content, config, options, Arc::new(SystemClock::default()))?;

        let mut server = Self::new(simulation, options, stop);
        let handle = server.handle();
        server.match_threads_to_config()?;
        server.threads.add_thread("nav-builder", server.simulation.stage.map.builder())?;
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

fn load(options: &ServerOptions) -> Result<(Arc<Content>, World), StartError> {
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

    let (world, source) = match &options.world_file {
        Some(path) => (World::open(path, &content)?, path.display().to_string()),
        None => (
            World::generate(options.seed, options.size, &content),
            format!("seed {}", options.seed),
        ),
    };
    let (min, max) = world.bounds();
    log::info!("World from {source}: {min} to {max}");
    if let Some(village) = &world.village {
        log::info!("The village is at {}", village.centre);
    }
    if let Some(guesses) = content.describe_guesses() {
        log::warn!("{guesses}");
    }
    Ok((Arc::new(content), world))
}

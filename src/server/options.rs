//! What a server is started with, and why it may fail to start.

use std::path::PathBuf;
use std::time::Duration;

use crate::input::InputError;
use crate::mods::ModSources;
use crate::worldgen::EmptyWorld;

/// The server's command-line flags, for a program that embeds it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ServerOptions {
    /// The config file, which is created if it is missing, and watched. Without one, the
    /// defaults hold.
    pub config_file: Option<PathBuf>,
    /// Folders of mods, loaded after the built-in one.
    pub mod_folders: Vec<PathBuf>,
    /// An installed game, whose assets load in place of the built-in blocks and creatures.
    pub installed_game: Option<PathBuf>,
    /// Names and values for the conditions of mods' patches.
    pub world_settings: Vec<(String, String)>,
    /// Holds `MODID.json`, the operator's settings for each script.
    pub mod_config_folder: Option<PathBuf>,
    /// The game's `serverconfig.json`, which can disable mods.
    pub(crate) server_config: Option<PathBuf>,
    /// A world file. Without one, terrain is generated.
    pub world_file: Option<PathBuf>,
    /// In place of terrain: no land until some is sent.
    pub(crate) empty_world: Option<EmptyWorld>,
    /// Where changes are kept; it is created if it is missing. Without one, nothing is saved.
    /// A save of terrain brings its own seed and size. `/backup` writes to `Backups` beside it.
    pub save_file: Option<PathBuf>,
    /// In place of `Backups` beside the save.
    pub(crate) backup_folder: Option<PathBuf>,
    /// Fixes the terrain, and every random choice of the creatures.
    pub seed: u64,
    /// The side of generated terrain, in blocks.
    pub size: u32,
    /// Creature codes and counts, in place of the default population.
    pub spawn: Vec<(String, u32)>,
    /// Simulated players.
    pub bots: u32,
    /// Above 0, the bots fly away over the land at this many blocks a second.
    pub(crate) travel_speed: f64,
    /// Extra block changes each second, near creatures.
    pub edits_per_second: u32,
    /// Extra path tasks each second.
    pub requests_per_second: u32,
    /// Stop after this long.
    pub duration: Option<Duration>,
}

impl Default for ServerOptions {
    fn default() -> Self {
        Self {
            config_file: None,
            mod_folders: Vec::new(),
            installed_game: None,
            world_settings: Vec::new(),
            mod_config_folder: None,
            server_config: None,
            world_file: None,
            empty_world: None,
            save_file: None,
            backup_folder: None,
            seed: 1,
            size: 512,
            spawn: Vec::new(),
            bots: 3,
            travel_speed: 0.0,
            edits_per_second: 0,
            requests_per_second: 0,
            duration: None,
        }
    }
}

impl ServerOptions {
    /// With no players, no population and no natural spawning.
    pub(crate) fn unpopulated(self) -> Self {
        // Any list takes the place of the default population, and of natural spawning.
        Self { bots: 0, spawn: vec![("game:player".into(), 0)], ..self }
    }

    pub(crate) fn mod_sources(&self) -> ModSources {
        ModSources {
            case_config: None,
            paths: self.mod_folders.clone(),
            installed_game: self.installed_game.clone(),
            settings: self.world_settings.clone(),
            config_folder: self.mod_config_folder.clone(),
            server_config: self.server_config.clone(),
        }
    }
}

/// Why a server did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The config, a mod folder, the world or the save is wrong.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The creatures or bots asked for are unknown, or too many.
    #[error("{0}")]
    Population(String),
    /// The operating system refused a thread.
    #[error("a thread could not be started: {0}")]
    Thread(#[from] std::io::Error),
}

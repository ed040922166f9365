//! The server's flags, which `simulate` takes too.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, value_parser};

use super::folders::{FolderPaths, Folders, MOD_CONFIG, SERVER_CONFIG};
use super::http_flags::HttpFlags;
use super::mod_flags::ModFlags;
use super::{Failure, cannot};
use crate::server::ServerOptions;
use crate::worldgen::{EmptyWorld, MAX_SIZE, MIN_SIZE};

#[derive(Args)]
pub(super) struct ServerFlags {
    #[command(flatten)]
    pub(super) folders: Folders,
    #[command(flatten)]
    mods: ModFlags,
    /// A world file or folder, which is only read, in place of generated terrain
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// Start with no land and no creatures, as the pathfinder of a server that sends its own
    #[arg(long, conflicts_with_all = ["world", "spawn", "bots", "travel", "edits", "requests"])]
    empty: bool,
    /// The lowest and the highest y of an empty world [default: -128,383]
    #[arg(long, value_name = "MIN,MAX", allow_hyphen_values = true, requires = "empty")]
    heights: Option<EmptyWorld>,
    /// The seed of the terrain and of every random choice
    #[arg(long, value_name = "N", default_value_t = 1, allow_negative_numbers = true)]
    seed: i128,
    /// The side of the terrain, in blocks
    #[arg(long, value_name = "N", default_value_t = ServerOptions::default().size)]
    #[arg(value_parser = value_parser!(u32).range(i64::from(MIN_SIZE)..=i64::from(MAX_SIZE)))]
    size: u32,
    /// Keep N creatures of a type alive, in place of the default population; repeatable
    #[arg(long, value_name = "CODE=N", value_parser = parse_spawn)]
    spawn: Vec<(String, u32)>,
    /// Simulated players, who walk about and build [default: 3]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=10_000))]
    bots: Option<u32>,
    /// Have the bots fly away over the land, at this many blocks a second
    #[arg(long, value_name = "SPEED", value_parser = value_parser!(u32).range(..=1000))]
    travel: Option<u32>,
    /// Block changes a second, near creatures
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=100_000))]
    edits: Option<u32>,
    /// Extra path tasks a second, to goals 8 to 200 blocks away
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=10_000_000))]
    requests: Option<u32>,
    /// Stop after this many seconds of ticking
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    pub(super) duration: Option<Duration>,
    /// Write the status JSON here at the stop
    #[arg(long, value_name = "FILE")]
    pub(super) report: Option<PathBuf>,
    /// Where changes are kept, or `off` [default: a file in Saves for each world, and off with
    /// --empty, --spawn, --bots, --travel, --edits or --requests]
    #[arg(long, value_name = "FILE")]
    pub(super) save: Option<PathBuf>,
    /// The folder of the log files [default: Logs in the data folder]
    #[arg(long = "logPath", value_name = "DIR")]
    pub(super) log_path: Option<PathBuf>,
    /// The game's flag for keeping old logs, which this server always does
    #[arg(long, hide = true)]
    append: bool,
    #[command(flatten)]
    pub(super) http: HttpFlags,
}

fn parse_spawn(text: &str) -> Result<(String, u32), &'static str> {
    let parsed = text
        .rsplit_once('=')
        .and_then(|(code, count)| Some((code.trim().to_owned(), count.trim().parse().ok()?)));
    parsed.ok_or("expected a creature and a count, such as wolf=20")
}

pub(super) fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected seconds, such as 60 or 0.5")
}

impl ServerFlags {
    /// Refuses to create files inside the world's folder, which is only ever read.
    pub(super) fn check_outside_world(&self) -> Result<(), Failure> {
        let Some(world) = self.world.as_ref().and_then(|world| world.canonicalize().ok()) else {
            return Ok(());
        };
        let FolderPaths { config, mods, data } = self.folders.paths();
        for (flag, path) in [
            ("--dataPath", Some(&data)),
            ("--dataPath", Some(&mods)),
            ("--config", Some(&config)),
            ("--logPath", self.log_path.as_ref()),
            ("--report", self.report.as_ref()),
        ] {
            let Some(path) = path.and_then(|path| std::path::absolute(path).ok()) else { continue };
            let real = path.ancestors().find_map(|ancestor| ancestor.canonicalize().ok());
            if world.is_dir() && real.is_some_and(|real| real.starts_with(&world)) {
                return Err(Failure::Usage(format!(
                    "{} is part of the world, which is only read. Give {flag} another place",
                    path.display()
                )));
            }
        }
        Ok(())
    }

    /// Creates nothing: a folder of mods that is missing is left out.
    pub(super) fn options(&self, more_mods: Vec<PathBuf>) -> ServerOptions {
        let FolderPaths { config, mods, data } = self.folders.paths();
        let installed = Vec::from_iter(Some(mods).filter(|mods| mods.exists()));
        let sources = self.mods.sources(&[installed, more_mods].concat());
        let mut options = ServerOptions {
            config_file: Some(config),
            mod_folders: sources.paths,
            installed_game: sources.installed_game,
            world_settings: sources.settings,
            mod_config_folder: Some(data.join(MOD_CONFIG)),
            server_config: Some(data.join(SERVER_CONFIG)),
            world_file: self.world.clone(),
            empty_world: self.empty.then(|| self.heights.unwrap_or_default()),
            save_file: None,
            backup_folder: Some(data.join("Backups")),
            seed: self.seed as u64,
            size: self.size,
            spawn: self.spawn.clone(),
            bots: self.bots.unwrap_or(ServerOptions::default().bots),
            travel_speed: self.travel.unwrap_or(0).into(),
            edits_per_second: self.edits.unwrap_or(0),
            requests_per_second: self.requests.unwrap_or(0),
            duration: self.duration,
        };
        if self.empty {
            options = options.unpopulated();
        }
        let load = [self.bots, self.travel, self.edits, self.requests];
        let has_load = !options.spawn.is_empty() || load.iter().any(Option::is_some);
        options.save_file = match &self.save {
            Some(path) => (!path.as_os_str().eq_ignore_ascii_case("off")).then(|| path.clone()),
            None => (!has_load).then(|| options.default_save(&data)),
        };
        options
    }
}

/// A result that cannot be written should fail now, not after an hour's run.
pub(super) fn try_output(flag: &str, path: &Path, options: &ServerOptions) -> Result<(), Failure> {
    let mut inputs =
        [&options.config_file, &options.world_file, &options.save_file].into_iter().flatten();
    if inputs.any(|input| {
        input == path
            || input.canonicalize().is_ok_and(|real| path.canonicalize().ok() == Some(real))
    }) {
        return Err(Failure::Usage(format!(
            "{flag} {} would overwrite the config, the world or the save",
            path.display()
        )));
    }
    let existed = path.exists();
    fs::File::options().create(true).append(true).open(path).map_err(cannot("written", path))?;
    if !existed {
        fs::remove_file(path).map_err(cannot("written", path))?;
    }
    Ok(())
}

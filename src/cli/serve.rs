//! Running the server.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::{Args, value_parser};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::Failure;
use super::mod_flags::{Folders, Layout, MOD_CONFIG, ModFlags};
use crate::admin::{Log, start_console};
use crate::json::InputError;
use crate::scripts::Scripts;
use crate::server::{Server, ServerOptions, StartError};
use crate::world::{MAX_SIZE, MIN_SIZE};

#[derive(Args)]
pub(super) struct Flags {
    #[command(flatten)]
    folders: Folders,
    #[command(flatten)]
    mods: ModFlags,
    /// A Vintage Story schematic or a Moving AI map, in place of generated terrain
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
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
    duration: Option<Duration>,
    /// Write the status JSON here at the stop
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Where changes are kept, or `off` [default: a file in Saves for each world, and off with
    /// --spawn, --bots, --travel, --edits or --requests]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Only `off` has an effect: this version does not serve HTTP
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
}

fn parse_spawn(text: &str) -> Result<(String, u32), &'static str> {
    let parsed = text
        .rsplit_once('=')
        .and_then(|(code, count)| Some((code.trim().to_owned(), count.trim().parse().ok()?)));
    parsed.ok_or("expected a creature and a count, such as wolf=20")
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected seconds, such as 60 or 0.5")
}

fn cannot(verb: &str, path: &Path) -> impl FnOnce(std::io::Error) -> InputError {
    move |error| InputError::new(path.display(), format!("cannot be {verb}: {error}"))
}

impl Flags {
    /// Also creates the folders that are missing.
    fn options(&self) -> Result<ServerOptions, InputError> {
        let Layout { config, mods, data } = self.folders.layout();
        for folder in [&mods, &data.join("Saves"), &data.join("Logs"), &data.join(MOD_CONFIG)] {
            fs::create_dir_all(folder).map_err(cannot("created", folder))?;
        }
        let sources = self.mods.sources(&[mods]);
        let mut options = ServerOptions {
            config_file: Some(config),
            mod_folders: sources.paths,
            installed_game: sources.installed_game,
            world_settings: sources.settings,
            mod_config_folder: Some(data.join(MOD_CONFIG)),
            world_file: self.world.clone(),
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
        let load = [self.bots, self.travel, self.edits, self.requests];
        let has_load = !self.spawn.is_empty() || load.iter().any(Option::is_some);
        options.save_file = match &self.save {
            Some(path) => (!path.as_os_str().eq_ignore_ascii_case("off")).then(|| path.clone()),
            None => (!has_load).then(|| options.default_save(&data)),
        };
        Ok(options)
    }
}

pub(super) fn run(flags: Flags) -> Result<(), Failure> {
    let _log = Log::start()?;
    log::info!("stratum-host {}", env!("CARGO_PKG_VERSION"));
    for (flag, value, lacking) in [("--listen", &flags.listen, "serve HTTP")] {
        if let Some(value) = value.as_ref().filter(|value| !value.eq_ignore_ascii_case("off")) {
            log::warn!("{flag} {value} is ignored: this version does not {lacking}");
        }
    }
    let options = flags.options()?;
    // A report that cannot be written should fail now, not after an hour's run.
    if let Some(path) = &flags.report {
        let mut inputs =
            [&options.config_file, &options.world_file, &options.save_file].into_iter().flatten();
        if inputs.any(|input| {
            input == path
                || input.canonicalize().is_ok_and(|real| path.canonicalize().ok() == Some(real))
        }) {
            return Err(Failure::Usage(format!(
                "--report {} would overwrite the config, the world or the save",
                path.display()
            )));
        }
        let existed = path.exists();
        fs::File::options()
            .create(true)
            .append(true)
            .open(path)
            .map_err(cannot("written", path))?;
        if !existed {
            fs::remove_file(path).map_err(cannot("written", path))?;
        }
    }

    // Registered first, so that a signal during a long start also ends in a clean stop.
    let stop = Arc::<AtomicBool>::default();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }
    // A limit on the size of files should fail a save, as a full disk does, not end the server.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    let mut server = Server::start_with_stop_flag(&options, stop).map_err(|error| match error {
        StartError::Input(error) => Failure::Input(error),
        StartError::Population(message) => Failure::Usage(message),
        other => Failure::System(std::io::Error::other(other)),
    })?;
    server.add_plugin(Box::new(Scripts::default()));

    start_console(server.handle())?;
    let status = server.run();
    if let Some(path) = &flags.report {
        fs::write(path, status + "\n").map_err(cannot("written", path))?;
    }
    log::info!("Stopped the server!");
    Ok(())
}

//! Running the server.

use std::fs;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, value_parser};

use super::Failure;
use super::folders::{Folders, Layout, MOD_CONFIG};
use super::http_flags::HttpFlags;
use super::mod_flags::ModFlags;
use super::signals::Signals;
use crate::admin::{Console, Http, Log};
use crate::config::ServerConfig;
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
    /// A world file or folder, which is only read, in place of generated terrain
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
    /// The folder of the log files [default: Logs in the data folder]
    #[arg(long = "logPath", value_name = "DIR")]
    log_path: Option<PathBuf>,
    /// The game's flag for keeping old logs, which this server always does
    #[arg(long, hide = true)]
    append: bool,
    #[command(flatten)]
    http: HttpFlags,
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
    /// Comes before anything is created, since a world's folder is only read.
    fn spare_the_world(&self) -> Result<(), Failure> {
        let Some(world) = self.world.as_ref().and_then(|world| world.canonicalize().ok()) else {
            return Ok(());
        };
        let Layout { config, mods, data } = self.folders.layout();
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

    /// Also creates the folders that are missing.
    fn options(&self, more_mods: Vec<PathBuf>) -> Result<ServerOptions, InputError> {
        let Layout { config, mods, data } = self.folders.layout();
        for folder in [&mods, &data.join("Saves"), &data.join(MOD_CONFIG)] {
            fs::create_dir_all(folder).map_err(cannot("created", folder))?;
        }
        let sources = self.mods.sources(&[vec![mods], more_mods].concat());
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

pub(super) fn run(flags: &Flags) -> Result<(), Failure> {
    let log = Log::start()?;
    let result = serve(flags, &log);
    if let Err(failure) = &result {
        log.note_failure(failure);
    }
    log.flush();
    result
}

fn serve(flags: &Flags, log: &Log) -> Result<(), Failure> {
    let (signals, data) = (Signals::catch(log)?, flags.folders.layout().data);
    flags.spare_the_world()?;
    log.add_file(&flags.log_path.clone().unwrap_or_else(|| data.join("Logs")));
    log::info!("stratum-host {}", env!("CARGO_PKG_VERSION"));
    let ServerConfig { tick_time, mod_paths, warnings } = ServerConfig::read(&data)?;
    warnings.iter().for_each(|warning| log::warn!("{warning}"));
    let (options, http) = (flags.options(mod_paths)?, flags.http.options(&data)?);
    if let Some(path) = &flags.report {
        try_report(path, &options)?;
    }

    let mut server =
        Server::start_with_stop_flag(&options, signals.stop).map_err(|error| match error {
            StartError::Input(error) => Failure::Input(error),
            StartError::Population(message) => Failure::Usage(message),
            other => Failure::System(std::io::Error::other(other)),
        })?;
    if let Some(time) = tick_time {
        log::info!("serverconfig.json sets the tick time to {time:.1?}");
        server.tick_time = time;
    }
    server.add_plugin(Box::new(Scripts::default()));
    signals.server.get_or_init(|| server.handle());

    let http =
        http.map(|options| Http::start(options, server.handle(), log.clone())).transpose()?;
    server.checkups.push(Box::new(log.checkup()));
    server.checkups.extend(http.iter().map(|http| Box::new(http.checkup()) as _));
    let console = Console::start(server.handle(), log.clone(), &data.join("console-history"))?;
    announce(http.as_ref().and_then(Http::address));
    let (status, saved) = server.run_and_save();
    drop((http, console));

    if let Some(path) = &flags.report {
        fs::write(path, status + "\n").map_err(cannot("written", path))?;
    }
    log::info!("Stopped the server!");
    saved.map_err(Failure::Verdict)
}

/// A report that cannot be written should fail now, not after an hour's run.
fn try_report(path: &Path, options: &ServerOptions) -> Result<(), Failure> {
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
    fs::File::options().create(true).append(true).open(path).map_err(cannot("written", path))?;
    if !existed {
        fs::remove_file(path).map_err(cannot("written", path))?;
    }
    Ok(())
}

/// In the words of the game's server, which hosting panels wait for.
fn announce(address: Option<SocketAddr>) {
    let place = match address {
        Some(at) if at.ip().is_unspecified() => format!("{} and all ips", at.port()),
        Some(at) => format!("{} and ip {}", at.port(), at.ip()),
        None => "none, without HTTP".into(),
    };
    log::info!("Entering runphase RunGame");
    log::info!("Dedicated Server now running on Port {place}!");
}

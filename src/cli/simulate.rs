//! `stratum-host simulate`: the server on a simulated clock, as fast as it goes.

use std::collections::VecDeque;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use clap::Args;
use serde_json::Value;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::command_file::{self, TimedCommand};
use super::folders::Folders;
use super::server_flags::{ServerFlags, parse_seconds, try_output};
use super::simulated_log::LogTime;
use super::{Failure, cannot, tell};
use crate::admin::{EntitySummary, Http, Log, escaped};
use crate::config::{Config, ConfigFaults, ConfigFiles, ServerConfig};
use crate::entity::CreatureStats;
use crate::input::InputError;
use crate::picture::Trails;
use crate::scripts::Scripts;
use crate::server::{Level, Output, ServerOptions, SimulatedServer, SimulatedStart, load_mods};
use crate::util::ProgressMeter;

#[derive(Args)]
#[command(
    mut_arg("duration", |flag| flag.hide(true).conflicts_with("seconds")),
    mut_arg("log_path", |flag| flag.hide(true)),
    mut_arg("report", |flag| flag.help("Write the status JSON here at the end, with the entities")),
    mut_arg("save", |flag| flag.help("A save to go on from, and to keep changes in [default: off]")),
    mut_arg("listen", |flag| flag.help("The address of the map and the API [default: off]"))
)]
pub(super) struct SimulateFlags {
    /// How long to simulate; a day has 2880
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    seconds: Duration,
    /// The hour of the day to begin at [default: 6, or the save's]
    #[arg(long, value_name = "H", value_parser = parse_hour)]
    hour: Option<f64>,
    /// Console commands, one a line, each after its time in seconds
    #[arg(long, value_name = "FILE")]
    commands: Option<PathBuf>,
    /// Write a picture of where creatures went, and where they stuck
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    #[command(flatten)]
    server: ServerFlags,
}

fn parse_hour(text: &str) -> Result<f64, &'static str> {
    let hour = text.parse().ok().filter(|hour| (0.0..=24.0).contains(hour));
    hour.ok_or("expected an hour from 0 to 24, such as 22 or 6.5")
}

/// The commands of the file, from waiting for their time to their outputs.
#[derive(Default)]
struct Schedule {
    file: String,
    waiting: VecDeque<TimedCommand>,
    given: Vec<(TimedCommand, Arc<OnceLock<Output>>)>,
    failures: Vec<InputError>,
}

impl Schedule {
    fn read(path: &Path, length: Duration) -> Result<Self, InputError> {
        let (file, waiting) = (path.display().to_string(), command_file::read(path)?);
        if let Some(late) = waiting.iter().find(|command| command.at > length) {
            let cause =
                "comes after the end of the run, so it is not run, nor is any later command";
            tell("warning", &InputError::new(&file, cause).on_line(late.line));
        }
        Ok(Self { file, waiting: waiting.into(), ..Self::default() })
    }

    fn give_due(&mut self, simulated: &mut SimulatedServer) {
        while let Some(due) = self.waiting.pop_front_if(|next| next.at <= simulated.elapsed()) {
            log::info!("> {}", due.command);
            let output = simulated.command(&due.command);
            self.given.push((due, output));
            self.print_outputs();
        }
    }

    fn print_outputs(&mut self) {
        let answered = Vec::from_iter(self.given.extract_if(.., |(_, it)| it.get().is_some()));
        for (command, output) in answered {
            let text = output.wait().clone().unwrap_or_else(|cause| {
                self.fail(&command, &cause);
                format!("Error: {cause}")
            });
            // A reader that has gone must not end the run before its report is written.
            text.lines().for_each(|line| _ = writeln!(io::stdout(), "{}", escaped(line)));
        }
    }

    fn fail(&mut self, TimedCommand { command, line, .. }: &TimedCommand, cause: &str) {
        let cause = escaped(&format!("{command:.200}: {}", cause.lines().next().unwrap_or(cause)));
        self.failures.push(InputError::new(&self.file, cause).on_line(*line));
    }

    fn into_failures(mut self) -> Vec<InputError> {
        self.print_outputs();
        for (command, _) in std::mem::take(&mut self.given) {
            self.fail(&command, "the run ended before the command did");
        }
        self.failures
    }
}

/// The config as the server would read it. A missing file means the defaults, unless it was named.
pub(super) fn read_config(folders: &Folders) -> Result<Config, Failure> {
    if folders.config.is_some() {
        folders.check_exist()?;
    }
    let (files, report) =
        ConfigFiles::read(&folders.paths().config).map_err(ConfigFaults::into_first)?;
    report.log();
    Ok(files.config)
}

fn start(flags: &SimulateFlags) -> Result<SimulatedServer, Failure> {
    let server = &flags.server;
    server.check_outside_world()?;
    let ServerConfig { tick_time, mod_paths, warnings } =
        ServerConfig::read(&server.folders.paths().data)?;
    warnings.iter().for_each(|warning| log::warn!("{warning}"));
    let options = server.options(mod_paths);
    let save_file = server.save.as_ref().and(options.save_file);
    let options = ServerOptions { save_file, ..options };
    for (flag, path) in [("--report", &server.report), ("--png", &flags.png)] {
        let Some(path) = path else { continue };
        let commands = flags.commands.as_ref().and_then(|file| file.canonicalize().ok());
        if commands.is_some() && commands == path.canonicalize().ok() {
            return Err(Failure::Usage(format!("{flag} would overwrite the commands")));
        }
        try_output(flag, path, &options)?;
    }

    let (config, content) = (read_config(&server.folders)?, load_mods(&options)?);
    let start = SimulatedStart { content, config, world: None, hour: flags.hour };
    let mut simulated = SimulatedServer::start(&options, start)?;
    if let Some(guesses) = simulated.server.simulation.content.describe_guesses() {
        log::warn!("{guesses}");
    }
    if let Some(time) = tick_time {
        simulated.server.tick_time = time;
    }
    simulated.server.add_plugin(Box::new(Scripts::default()));
    Ok(simulated)
}

fn start_http(flags: &ServerFlags, simulated: &SimulatedServer) -> Result<Option<Http>, Failure> {
    if !flags.http.names_an_address() {
        return Ok(None);
    }
    let options = flags.http.options(&flags.folders.paths().data)?;
    let start = |options| Http::start(options, simulated.server.handle(), Log::unused()?);
    Ok(options.map(start).transpose()?)
}

pub(super) fn run(flags: &SimulateFlags) -> Result<(), Failure> {
    let log_time = LogTime::log_to_standard_output()?;
    let read = |path| Schedule::read(path, flags.seconds);
    let mut schedule = flags.commands.as_deref().map(read).transpose()?.unwrap_or_default();
    let mut simulated = start(flags)?;
    let http = start_http(&flags.server, &simulated)?;
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, interrupted.clone())?;
    }
    let mut trails = flags.png.as_ref().map(|_| Trails::default());
    let total = Some(flags.seconds.as_secs());
    let mut progress = ProgressMeter::new("Simulating, in seconds", total).also_without_terminal();
    log::info!("Server ready: {} entities", simulated.server.simulation.level.entities.len());

    let began = Instant::now();
    loop {
        schedule.give_due(&mut simulated);
        let is_stopped = simulated.is_stopping() || interrupted.load(Ordering::Relaxed);
        if simulated.elapsed() >= flags.seconds || is_stopped {
            break;
        }
        let second = simulated.elapsed().as_secs();
        simulated.step();
        schedule.print_outputs();
        log_time.set(simulated.elapsed());
        if let Some(trails) = &mut trails {
            trails.record(&simulated.server.simulation.level.entities);
        }
        if simulated.elapsed().as_secs() > second {
            progress.step();
        }
    }
    let took = began.elapsed();
    drop(progress);
    if !schedule.given.is_empty() {
        simulated.finish_commands();
    }
    let mut faults = finish(flags, simulated, trails, took)?;
    drop(http);

    faults.extend(schedule.into_failures().iter().map(ToString::to_string));
    faults.extend(interrupted.load(Ordering::Relaxed).then(|| "the run was interrupted".into()));
    let Some(last) = faults.pop() else { return Ok(()) };
    faults.iter().for_each(|fault| tell("error", fault));
    Err(Failure::Message(last))
}

/// Stops the server and writes the results. Returns what has gone wrong in it.
fn finish(
    flags: &SimulateFlags,
    simulated: SimulatedServer,
    trails: Option<Trails>,
    took: Duration,
) -> Result<Vec<String>, Failure> {
    let stopped = simulated.stopped_scripts();
    let stopped = stopped.map(|(modid, cause)| format!("the script of {modid} stopped: {cause}"));
    let mut faults = Vec::from_iter(stopped.map(|fault| escaped(&fault)));
    let Level { world, entities, home, .. } = &simulated.server.simulation.level;
    let CreatureStats { walks, arrived, stuck, died, .. } = entities.stats;
    let seconds = simulated.elapsed().as_secs_f64();
    let length = format!("Simulated {} s", (seconds * 100.0).round() / 100.0);
    let counts = format!(
        "{} entities, {died} died; {walks} walks, {arrived} arrived, {stuck} stuck",
        entities.len()
    );
    if let Some((trails, file)) = trails.zip(flags.png.as_ref()) {
        let written = trails.write_png((world, entities, *home), [&length, &counts], file);
        faults.extend(written.err().map(|error| error.to_string()));
    }
    let mut list = Vec::from_iter(entities.iter());
    list.sort_unstable_by_key(|entity| entity.id);
    let list = Vec::from_iter(list.into_iter().map(EntitySummary::of));

    let (status, saved) = simulated.stop();
    faults.extend(saved.err());
    if let Some(path) = &flags.server.report {
        let mut report: Value = serde_json::from_str(&status).map_err(io::Error::from)?;
        report["entity_list"] = serde_json::json!(list);
        fs::write(path, format!("{report:#}\n")).map_err(cannot("written", path))?;
    }
    writeln!(io::stdout(), "{length}: {counts}").ok();
    let speed = seconds / took.as_secs_f64().max(f64::EPSILON);
    writeln!(io::stderr(), "That took {:.2} s: {speed:.0} times real time", took.as_secs_f64())
        .ok();
    Ok(faults)
}

//! The command line: flags to calls, results to text.
//!
//! Exit status: 0 done, 1 the input is wrong, 2 the command line is wrong.

mod check;
mod check_text;
mod command_file;
mod expectations;
mod folders;
#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod http_flags;
mod junit;
mod link_ends;
mod mod_flags;
mod new_mod;
mod offline;
mod path;
mod queries;
mod reach;
mod salvage;
mod serve;
mod server_flags;
mod show;
mod signals;
mod simulate;
mod simulated_log;
mod stance;
mod test;
mod verdict_output;
mod world_info;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::input::InputError;
use crate::picture::PictureError;
use crate::query::QueryError;
use crate::server::StartError;

/// A headless Vintage Story-style server, built around creature pathfinding.
///
/// Without a command, it runs the server.
#[derive(Parser)]
#[command(name = "stratum-host", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(flatten)]
    server: server_flags::ServerFlags,
    #[command(subcommand)]
    command: Option<CliCommand>,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Find paths in a world file, without a server
    Path(path::PathFlags),
    /// Find everywhere that a body can get to: does this pen hold?
    Reach(reach::ReachFlags),
    /// Find the place nearest to a cell where a body can stand
    Stance(stance::StanceFlags),
    /// Load the config and the mods, run nothing, and report every problem
    Check(check::CheckFlags),
    /// Run the server on a simulated clock, as fast as it goes, with the same result every time
    Simulate(Box<simulate::SimulateFlags>),
    /// Run a mod's tests, each on a fresh simulated server
    Test(test::TestFlags),
    /// Start a mod
    #[command(subcommand)]
    Mod(new_mod::ModCommand),
    /// Look into a world file, or salvage a save
    #[command(subcommand)]
    World(world_info::WorldCommand),
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("{0}")]
    Usage(String),
    /// Any other failure, with exit status 1. Its details may have been printed before it.
    #[error("{0}")]
    Message(String),
    #[error(transparent)]
    System(#[from] io::Error),
}

impl From<PictureError> for Failure {
    fn from(error: PictureError) -> Self {
        Self::Message(error.to_string())
    }
}

impl From<QueryError> for Failure {
    fn from(error: QueryError) -> Self {
        Self::Message(error.to_string())
    }
}

impl From<StartError> for Failure {
    fn from(error: StartError) -> Self {
        match error {
            StartError::Input(error) => Self::Input(error),
            StartError::Population(message) => Self::Usage(message),
            other => Self::System(io::Error::other(other)),
        }
    }
}

fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> InputError {
    move |error| InputError::new(path.display(), format!("cannot be {verb}: {error}"))
}

/// Runs the `stratum-host` program on the process's arguments.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let has_log =
        matches!(arguments.command, None | Some(CliCommand::Simulate(_) | CliCommand::Test(_)));
    if !has_log {
        print_input_warnings();
    }
    let result = match arguments.command {
        Some(CliCommand::Path(flags)) => path::run(&flags),
        Some(CliCommand::Reach(flags)) => reach::run(&flags),
        Some(CliCommand::Stance(flags)) => stance::run(&flags),
        Some(CliCommand::Check(flags)) => check::run(&flags),
        Some(CliCommand::Simulate(flags)) => simulate::run(&flags),
        Some(CliCommand::Test(flags)) => test::run(&flags),
        Some(CliCommand::Mod(command)) => new_mod::run(&command),
        Some(CliCommand::World(command)) => world_info::run(&command),
        None => serve::run(&arguments.server),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has seen enough, as with `| head`.
        Err(Failure::System(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(failure) => {
            tell("error", &failure);
            ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
        }
    }
}

/// Most subcommands have no log, so the warnings about their text files go to standard error.
fn print_input_warnings() {
    env_logger::Builder::new()
        .filter_module("stratum_host::input", log::LevelFilter::Warn)
        .format(|out, record| writeln!(out, "warning: {}", record.args()))
        .try_init()
        .ok();
}

/// Writes to standard error. Unlike `eprintln!`, it does not panic when that is closed.
fn tell(severity: &str, message: &dyn std::fmt::Display) {
    writeln!(io::stderr(), "{severity}: {message}").ok();
}

fn write_json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

//! The command line: flags to calls, results to text.
//!
//! Exit status: 0 done, 1 the input is wrong, 2 the command line is wrong.

mod check;
mod folders;
#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod http_flags;
mod inquiry;
mod lazy_map;
mod mod_flags;
mod path;
mod picture;
mod progress;
mod queries;
mod reach;
mod serve;
mod show;
mod signals;
mod stance;
mod world_info;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::json::InputError;

/// A headless Vintage Story-style server, built around creature pathfinding.
///
/// Without a command, it runs the server.
#[derive(Parser)]
#[command(name = "stratum-host", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(flatten)]
    server: serve::Flags,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Find paths in a world file, without a server
    Path(path::Flags),
    /// Find everywhere that a body can get to: does this pen hold?
    Reach(reach::Flags),
    /// Find the place nearest to a cell where a body can stand
    Stance(stance::Flags),
    /// Load the config and the mods, run nothing, and report every problem
    Check(check::Flags),
    /// Look into a world file
    #[command(subcommand)]
    World(world_info::Command),
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("{0}")]
    Usage(String),
    /// The input is wrong, and the details have been printed.
    #[error("{0}")]
    Verdict(String),
    #[error(transparent)]
    System(#[from] io::Error),
}

/// Runs the `stratum-host` program on the process's arguments.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let result = match arguments.command {
        Some(Command::Path(flags)) => path::run(&flags),
        Some(Command::Reach(flags)) => reach::run(&flags),
        Some(Command::Stance(flags)) => stance::run(&flags),
        Some(Command::Check(flags)) => check::run(&flags),
        Some(Command::World(command)) => world_info::run(&command),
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

/// Writes to standard error. Unlike `eprintln!`, it does not panic when that is closed.
fn tell(severity: &str, message: &dyn std::fmt::Display) {
    writeln!(io::stderr(), "{severity}: {message}").ok();
}

fn write_json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

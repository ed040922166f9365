//! The tick loop, with its commands, plug-ins, spawning, streaming, saves and statistics.
//!
//! Only the tick thread changes the world and the entities. It never searches, never waits
//! for another thread, and does no I/O: commands and new settings reach it as messages.

mod builders;
mod commands;
mod doctor;
#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod handle;
mod inbox;
mod load;
mod memory;
mod mod_watcher;
mod opening;
mod options;
mod path_feed;
mod plugin;
mod population;
mod save;
mod save_paths;
mod simulation;
mod spawner;
mod stage;
mod start;
mod status;
mod streaming;
mod tick_loop;
mod travel;
mod waiting;

pub(crate) use commands::{MAX_LINE_BYTES, Output, Reply, is_built_in_command};
pub use handle::ServerHandle;
pub use options::{ServerOptions, StartError};
pub(crate) use path_feed::{MAX_POINTS, PathBatch};
pub(crate) use plugin::{News, Plugin};
pub(crate) use population::MAX_ENTITIES;
pub(crate) use simulation::Simulation;
pub(crate) use stage::Stage;
pub(crate) use status::Status;
pub(crate) use streaming::{Hold, WorldStats};
pub use tick_loop::Server;

#[cfg(test)]
mod tests;

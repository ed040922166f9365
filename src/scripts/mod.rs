//! Luau mods: a plug-in. Each mod has a sandboxed VM of its own, on the tick thread, and one for
//! each of its background systems.
//!
//! A script has no files, network or processes, and limits on time and memory. One that fails
//! or passes a limit is stopped and named, and the server goes on.

mod api;
mod background;
mod binding;
mod errors;
#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod json;
mod plugin;
mod sandbox;
mod script;
pub(crate) mod testing;
mod values;
mod watchdog;

pub(crate) use plugin::Scripts;
pub(crate) use sandbox::syntax_errors;

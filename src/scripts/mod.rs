//! Luau mods: a plug-in. Each mod has a sandboxed VM of its own, on the tick thread.
//!
//! A script has no files, network or processes, and limits on time and memory. One that fails
//! or passes a limit is stopped and named, and the server goes on.

mod api;
mod data;
mod errands;
mod faults;
mod maps;
mod navigation;
mod plugin;
mod questions;
mod sandbox;
mod script;
mod values;

pub(crate) use plugin::Scripts;
pub(crate) use sandbox::syntax_errors;

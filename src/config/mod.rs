//! `stratum.json` and its sidecar: loads, validates and watches them, and hands each module
//! its typed section.
//!
//! The files are the operator's. Nothing is written but a missing main file and the one value of
//! a `/stratum set`, and an edit that is not valid as a whole changes nothing.

mod file_events;
mod files;
#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod keys;
mod read;
mod schema;
mod server_config;
mod watcher;
mod write;

pub(crate) use file_events::FileEvents;
pub(crate) use files::{ConfigFaults, ConfigFiles};
pub(crate) use keys::Config;
pub(crate) use schema::schema;
pub(crate) use server_config::ServerConfig;
pub(crate) use watcher::{ConfigWatcher, ReloadRequests};
pub(crate) use write::Assignment;

#[cfg(test)]
mod tests;

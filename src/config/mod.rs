//! `stratum.json` and its sidecar: loads, validates and watches them, and hands each module
//! its typed section.
//!
//! The files are the operator's. Only a missing main file is ever written, and an edit that is
//! not valid as a whole changes nothing.

mod file_events;
mod files;
mod keys;
mod read;
mod watcher;

pub(crate) use file_events::FileEvents;
pub(crate) use files::ConfigFiles;
pub(crate) use keys::Config;
pub(crate) use watcher::{ConfigWatcher, ReloadRequests};

#[cfg(test)]
mod tests;

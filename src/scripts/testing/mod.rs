//! Runs a mod's tests. Each case gets a fresh simulated server with the mod's own script, and a
//! second VM in which the case runs as a coroutine, a little in each tick.

mod case;
mod case_config;
mod case_log;
mod case_plugin;
mod file;
mod runner;

pub(crate) use case::CaseResult;
pub(crate) use case_log::CaseLog;
pub(crate) use runner::TestRunner;

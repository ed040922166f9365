//! The operator's side of a running server: the console and the log.

mod console;
mod logging;

pub(crate) use console::start_console;
pub(crate) use logging::Log;

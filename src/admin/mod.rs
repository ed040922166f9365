//! The operator's side of a running server: the console, the log and HTTP.

mod command_line;
mod console;
mod http;
mod log_file;
mod logging;
mod terminal;

pub(crate) use console::Console;
pub(crate) use http::{EntitySummary, Http, HttpOptions, Token};
pub(crate) use logging::{Log, escaped};

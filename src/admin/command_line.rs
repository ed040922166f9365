//! Runs a line that the operator has typed, and prints its output.

use super::Log;
use crate::server::ServerHandle;

pub(super) fn run(line: &str, server: &ServerHandle, log: &Log) {
    let line = line.replace(|c: char| c.is_control() || c == '\u{FEFF}', " ");
    if !line.trim().is_empty() {
        log.print(&server.command(&line).unwrap_or_else(|error| format!("Error: {error}")));
    }
}

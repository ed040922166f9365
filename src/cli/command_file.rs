//! The file of `simulate --commands`: a console command a line, each after its time in seconds.

use std::path::Path;
use std::time::Duration;

use super::server_flags::parse_seconds;
use crate::input::{self, InputError};

pub(super) struct TimedCommand {
    pub(super) at: Duration,
    pub(super) command: String,
    pub(super) line: u32,
}

/// In the order of their times, and of their lines within one time.
pub(super) fn read(path: &Path) -> Result<Vec<TimedCommand>, InputError> {
    let mut commands = Vec::new();
    for (line, text) in (1..).zip(input::read_text(path)?.lines().map(str::trim)) {
        if text.is_empty() || text.starts_with('#') || text.starts_with("//") {
            continue;
        }
        let parsed = text.split_once(char::is_whitespace).and_then(|(time, command)| {
            Some(TimedCommand {
                at: parse_seconds(time).ok()?,
                command: command.trim().into(),
                line,
            })
        });
        commands.push(parsed.ok_or_else(|| {
            let cause = format!(
                "expected seconds and a command, such as `12.5 /entity list`, not {:?}",
                format!("{text:.60}")
            );
            InputError::new(path.display(), cause).on_line(line)
        })?);
    }
    commands.sort_by_key(|command| command.at);
    Ok(commands)
}

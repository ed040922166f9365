//! Lines from standard input, run as commands one after another.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::Path;
use std::thread;

use super::Log;
use super::terminal::Terminal;
use crate::server::{MAX_LINE_BYTES, ServerHandle};

/// The `console` thread. The end of the input ends it, but not the server.
pub(crate) struct Console {
    /// Dropping it gives the terminal back as it was.
    _terminal: Option<Terminal>,
}

impl Console {
    /// On a terminal, lines can be edited, and `history` keeps them.
    pub(crate) fn start(server: ServerHandle, log: Log, history: &Path) -> io::Result<Self> {
        if io::stdin().is_terminal()
            && io::stdout().is_terminal()
            && let Ok(terminal) = Terminal::start(server.clone(), log.clone(), history.into())
        {
            return Ok(Self { _terminal: Some(terminal) });
        }
        thread::Builder::new().name("console".into()).spawn(move || {
            let mut input = io::stdin().lock();
            while let Ok(Some(line)) = read_line(&mut input) {
                run(&line, &server, &log);
            }
        })?;
        Ok(Self { _terminal: None })
    }
}

pub(super) fn run(line: &str, server: &ServerHandle, log: &Log) {
    let line = line.replace(|c: char| c.is_control() || c == '\u{FEFF}', " ");
    if !line.trim().is_empty() {
        log.print(&server.command(&line).unwrap_or_else(|error| format!("Error: {error}")));
    }
}

/// Of a line that is too long, it keeps just enough for the command to be refused.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    if input.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    } else if bytes.pop_if(|last| *last == b'\n').is_none() && bytes.len() > MAX_LINE_BYTES {
        input.skip_until(b'\n')?;
    }
    Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
}

//! Lines from standard input, run as commands one after another.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::Path;
use std::thread;

use super::terminal::Terminal;
use super::{Log, command_line};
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
                command_line::run(&line, &server, &log);
            }
        })?;
        Ok(Self { _terminal: None })
    }
}

/// A line past the limit is cut one byte beyond it, so that the server still refuses it.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    if input.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    } else if bytes.pop_if(|last| *last == b'\n').is_none() && bytes.len() > MAX_LINE_BYTES {
        input.skip_until(b'\n')?;
    }
    Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
}

//! Plain lines from standard input, run as commands one after another.

use std::io::{self, BufRead, Read, Write};
use std::thread;

use crate::server::ServerHandle;

const MAX_LINE_BYTES: u64 = 4096;

/// Starts the `console` thread. The end of the input ends it, but not the server.
pub(crate) fn start_console(server: ServerHandle) -> io::Result<()> {
    thread::Builder::new().name("console".into()).spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(line)) = read_line(&mut input) {
            let output = match line {
                Ok(line) if line.is_empty() => continue,
                Ok(line) => server.command(&line),
                Err(error) => Err(error),
            };
            let text = output.unwrap_or_else(|error| format!("Error: {error}"));
            // Commands still work when nobody reads their output.
            writeln!(io::stdout().lock(), "{text}").ok();
        }
    })?;
    Ok(())
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<Result<String, String>>> {
    let mut bytes = Vec::new();
    if input.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    } else if bytes.len() as u64 > MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Some(Err(format!(
            "the line is longer than the limit of {MAX_LINE_BYTES} bytes"
        ))));
    }
    let line =
        String::from_utf8_lossy(&bytes).replace(|c: char| c.is_control() || c == '\u{FEFF}', " ");
    Ok(Some(Ok(line.trim().to_owned())))
}

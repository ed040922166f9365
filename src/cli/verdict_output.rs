//! Standard output for a command whose exit status is a verdict.

use std::io::{self, ErrorKind, Write};

/// It drops what a reader that has gone no longer takes, as with `| head`. The command then runs to
/// its end, and a failed check is not taken for a success.
pub(super) struct VerdictOutput;

fn unless_closed<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
    result.or_else(
        |error| if error.kind() == ErrorKind::BrokenPipe { Ok(instead) } else { Err(error) },
    )
}

impl Write for VerdictOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(io::stdout().write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(io::stdout().flush(), ())
    }
}

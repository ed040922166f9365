//! The log: one line an event on standard output, written by a thread of its own.
//!
//! Whoever logs only puts the line in a bounded channel, so a reader that stalls costs lines,
//! never a tick. The lost lines are counted, and reported when the output moves again.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, SystemTime};

use env_logger::{Builder, Env, Target};

const BUFFERED_LINES: usize = 8192;
/// How long the exit waits for a stalled reader.
const FLUSH_PATIENCE: Duration = Duration::from_secs(2);

enum Item {
    Line(Vec<u8>),
    Flush(mpsc::Sender<()>),
}

/// Dropping it writes out the lines that are still buffered.
pub(crate) struct Log(mpsc::SyncSender<Item>);

struct Outlet {
    items: mpsc::SyncSender<Item>,
    lost: Arc<AtomicU64>,
}

impl Log {
    /// Installs the process's logger, which `RUST_LOG` filters.
    pub(crate) fn start() -> io::Result<Self> {
        let (items, received) = mpsc::sync_channel(BUFFERED_LINES);
        let lost = Arc::<AtomicU64>::default();
        let outlet = Outlet { items: items.clone(), lost: lost.clone() };
        thread::Builder::new().name("log".into()).spawn(move || write_out(&received, &lost))?;
        // On top of `info`, so that an empty or mistyped filter does not silence the log.
        Builder::new()
            .filter_level(log::LevelFilter::Info)
            .parse_env(Env::default())
            .format(|out, record| {
                out.write_all(line(record.level(), &record.args().to_string()).as_bytes())
            })
            .target(Target::Pipe(Box::new(outlet)))
            .try_init()
            .map_err(io::Error::other)?;
        Ok(Self(items))
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        let (done, flushed) = mpsc::channel();
        if self.0.try_send(Item::Flush(done)).is_ok() {
            flushed.recv_timeout(FLUSH_PATIENCE).ok();
        }
    }
}

impl Write for Outlet {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.items.try_send(Item::Line(line.to_vec())).is_err() {
            self.lost.fetch_add(1, Ordering::Relaxed);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_out(items: &mpsc::Receiver<Item>, lost: &AtomicU64) {
    // With the output closed there is nowhere to report that, and the server goes on.
    let write = |bytes: &[u8]| _ = io::stdout().write_all(bytes);
    for item in items {
        match item {
            Item::Line(bytes) => write(&bytes),
            Item::Flush(done) => _ = done.send(()),
        }
        if let count @ 1.. = lost.swap(0, Ordering::Relaxed) {
            write(
                line(
                    log::Level::Warn,
                    &format!("{count} log lines were lost: the output was not being read"),
                )
                .as_bytes(),
            );
        }
    }
}

/// `12:00:02.004 INFO [thread] text`, in UTC. Control characters are escaped, so text from a
/// user's file cannot forge a line.
fn line(level: log::Level, text: &str) -> String {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let (seconds, millis) = (now.as_secs(), now.subsec_millis());
    let (hour, minute, second) = (seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    let thread = thread::current();
    let mut line = format!(
        "{hour:02}:{minute:02}:{second:02}.{millis:03} {level} [{}] ",
        thread.name().unwrap_or("unnamed")
    );
    for character in text.chars() {
        if character.is_control() {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_start_a_line_of_its_own() {
        let line = line(log::Level::Warn, "a\n00:00:00.000 INFO [main] Server ready\u{1b}[2J");
        assert!(
            line.ends_with("] a\\n00:00:00.000 INFO [main] Server ready\\u{1b}[2J\n"),
            "{line}"
        );
    }

    #[test]
    fn a_full_buffer_loses_lines_and_never_blocks() {
        let (items, _unread) = mpsc::sync_channel(2);
        let mut outlet = Outlet { items, lost: Arc::default() };
        (0..5).for_each(|_| outlet.write_all(b"line\n").unwrap());
        assert_eq!(outlet.lost.load(Ordering::Relaxed), 3);
    }
}

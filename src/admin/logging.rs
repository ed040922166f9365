//! The log: one line an event, on standard output and in a file, each written by a thread of
//! its own.
//!
//! Each of the two is an *outlet*. Logging only puts the line into their bounded channels, so a
//! stalled reader or disk loses lines and never delays a tick. A loss is reported at once on the
//! other outlet, and with its count on the stalled one when that works again.

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use env_logger::{Builder, Env, Target};
use log::Level;

use super::log_file::LogFile;

const BUFFERED_LINES: usize = 8192;
/// How long the exit waits for a stalled outlet.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) type Writer = Box<dyn FnMut(&str) + Send>;

enum OutletMessage {
    Text(String),
    Flush(mpsc::Sender<()>),
    Redirect(Writer),
}

/// A handle to the process's log.
#[derive(Clone)]
pub(crate) struct Log(Arc<Outlets>);

struct Outlets {
    output: Outlet,
    file: OnceLock<Outlet>,
}

struct Outlet {
    items: mpsc::SyncSender<OutletMessage>,
    lost: Arc<Losses>,
    /// The cause to report when its channel is full.
    trouble: &'static str,
}

#[derive(Default)]
struct Losses {
    total: AtomicU64,
    /// Lost since the outlet last reported its losses.
    untold: AtomicU64,
}

impl Log {
    /// A log that is not the process's logger, and so gets no lines.
    pub(crate) fn unused() -> io::Result<Self> {
        let output = Outlet::start("log", "standard output is not being read", standard_output())?;
        Ok(Self(Arc::new(Outlets { output, file: OnceLock::new() })))
    }

    /// Installs the process's logger, which `RUST_LOG` filters.
    pub(crate) fn start() -> io::Result<Self> {
        let log = Self::unused()?;
        // On top of `info`, so that an empty or mistyped filter does not silence the log.
        Builder::new()
            .filter_level(log::LevelFilter::Info)
            .parse_env(Env::default())
            .format(|out, record| {
                out.write_all(line(record.level(), &record.args().to_string()).as_bytes())
            })
            .target(Target::Pipe(Box::new(log.clone())))
            .try_init()
            .map_err(io::Error::other)?;
        Ok(log)
    }

    /// From now on, lines also go to a file in `folder`. A server without one still runs.
    pub(crate) fn add_file(&self, folder: &Path) {
        let outlet = LogFile::open(folder).and_then(|mut file| {
            let write = Box::new(move |line: &str| file.append(line));
            Outlet::start("log-file", "the log file's disk is not keeping up", write)
        });
        match outlet {
            Ok(outlet) => _ = self.0.file.set(outlet),
            Err(error) => log::error!("There is no log file in {}: {error}", folder.display()),
        }
    }

    /// Prints a command's output, in order with the log's lines and without waiting.
    pub(super) fn print(&self, text: &str) {
        let shown = text.lines().map(|line| escaped(line) + "\n").collect();
        self.0.output.offer(shown, self.0.file.get());
    }

    /// Sends what is meant for standard output through `writer`, or straight there again.
    pub(super) fn redirect(&self, writer: Option<Writer>) {
        self.0
            .output
            .items
            .try_send(OutletMessage::Redirect(writer.unwrap_or_else(standard_output)))
            .ok();
    }

    /// How many lines have been lost since the start: on standard output, and in the file.
    pub(super) fn lost_lines(&self) -> [u64; 2] {
        [Some(&self.0.output), self.0.file.get()]
            .map(|outlet| outlet.map_or(0, |outlet| outlet.lost.total.load(Ordering::Relaxed)))
    }

    /// Its findings for `/stratum doctor`.
    pub(crate) fn checkup(&self) -> impl Fn() -> Vec<String> + Send + use<> {
        let log = self.clone();
        move || {
            let outlets = [&log.0.output].into_iter().chain(log.0.file.get()).zip(log.lost_lines());
            let finding = |(outlet, lost): (&Outlet, u64)| {
                format!(
                    "{lost} log lines have been lost: {}. Logging.ThreadReportMs set to 0 makes fewer.",
                    outlet.trouble
                )
            };
            outlets.filter(|(_, lost)| *lost > 0).map(finding).collect()
        }
    }

    /// Writes the error that ends the program to the log file. The caller prints it on standard error.
    pub(crate) fn note_failure(&self, failure: &impl ToString) {
        if let Some(file) = self.0.file.get() {
            file.offer(line(Level::Error, &failure.to_string()), None);
        }
    }

    /// Writes out the lines that are still buffered.
    pub(crate) fn flush(&self) {
        for outlet in self.0.file.get().into_iter().chain([&self.0.output]) {
            let (done, flushed) = mpsc::channel();
            if outlet.items.try_send(OutletMessage::Flush(done)).is_ok() {
                flushed.recv_timeout(FLUSH_TIMEOUT).ok();
            }
        }
    }
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (Outlets { output, file }, line) = (&*self.0, String::from_utf8_lossy(bytes));
        output.offer(line.to_string(), file.get());
        if let Some(file) = file.get() {
            file.offer(line.into_owned(), Some(output));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Outlet {
    fn start(name: &str, trouble: &'static str, mut write: Writer) -> io::Result<Self> {
        let (items, received) = mpsc::sync_channel(BUFFERED_LINES);
        let outlet = Self { items, lost: Arc::default(), trouble };
        let lost = outlet.lost.clone();
        thread::Builder::new().name(name.into()).spawn(move || {
            for item in received {
                match item {
                    OutletMessage::Text(text) => write(&text),
                    OutletMessage::Flush(done) => _ = done.send(()),
                    OutletMessage::Redirect(writer) => write = writer,
                }
                if let count @ 1.. = lost.untold.swap(0, Ordering::Relaxed) {
                    write(&line(Level::Warn, &format!("{count} log lines were lost: {trouble}")));
                }
            }
        })?;
        Ok(outlet)
    }

    /// The first loss of a stall is reported on the `other` outlet.
    fn offer(&self, text: String, other: Option<&Self>) {
        if self.items.try_send(OutletMessage::Text(text)).is_ok() {
            return;
        }
        self.lost.total.fetch_add(1, Ordering::Relaxed);
        if self.lost.untold.fetch_add(1, Ordering::Relaxed) == 0
            && let Some(other) = other
        {
            let warning = format!("Log lines are being lost: {}", self.trouble);
            other.offer(line(Level::Warn, &warning), None);
        }
    }
}

fn standard_output() -> Writer {
    // With the output closed there is nowhere to report that, and the server goes on.
    Box::new(|text| _ = io::stdout().write_all(text.as_bytes()))
}

/// `12:00:02.004 INFO [thread] text`, in UTC.
fn line(level: Level, text: &str) -> String {
    let time = jiff::Timestamp::now().strftime("%H:%M:%S%.3f");
    format!(
        "{time} {level} [{}] {}\n",
        thread::current().name().unwrap_or("unnamed"),
        escaped(text)
    )
}

/// Escapes control characters, so that text from a user's file can neither forge a log line nor
/// send commands to the terminal.
pub(crate) fn escaped(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            plain.extend(character.escape_default());
        } else {
            plain.push(character);
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_start_a_line_of_its_own() {
        let line = line(Level::Warn, "a\n00:00:00.000 INFO [main] Server ready\u{1b}[2J");
        assert!(
            line.ends_with("] a\\n00:00:00.000 INFO [main] Server ready\\u{1b}[2J\n"),
            "{line}"
        );
    }

    #[test]
    fn a_full_buffer_loses_lines_and_says_so_once_on_the_other_outlet() {
        let [(stalled, _unread), (other, told)] = [2, 8].map(|room| {
            let (items, received) = mpsc::sync_channel(room);
            (Outlet { items, lost: Arc::default(), trouble: "it is stuck" }, received)
        });
        (0..5).for_each(|_| stalled.offer("line\n".into(), Some(&other)));
        assert_eq!(stalled.lost.total.load(Ordering::Relaxed), 3);
        let told: Vec<_> = told.try_iter().collect();
        assert!(
            matches!(&told[..], [OutletMessage::Text(text)] if text.ends_with("lost: it is stuck\n"))
        );
    }
}

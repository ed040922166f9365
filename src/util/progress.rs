//! A progress bar on standard error, if that is a terminal and the work turns out to be long.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

const SHOWN_AFTER: Duration = Duration::from_millis(300);
/// Between two lines of progress, where there is no terminal for a bar.
const LINE_INTERVAL: Duration = Duration::from_secs(5);

/// Dropping it clears the bar.
pub(crate) struct ProgressMeter {
    work: &'static str,
    total: Option<u64>,
    done: u64,
    started: Instant,
    bar: Option<ProgressBar>,
    next_line: Option<Instant>,
}

impl ProgressMeter {
    /// Without a total, it shows a count.
    pub(crate) fn new(work: &'static str, total: Option<u64>) -> Self {
        Self { work, total, done: 0, started: Instant::now(), bar: None, next_line: None }
    }

    /// Where there is no terminal, as in CI, it prints a line now and then.
    pub(crate) fn also_without_terminal(mut self) -> Self {
        self.next_line = (!io::stderr().is_terminal()).then(|| self.started + LINE_INTERVAL);
        self
    }

    pub(crate) fn step(&mut self) {
        self.done += 1;
        if let Some(due) = self.next_line.as_mut().filter(|due| **due <= Instant::now()) {
            *due = Instant::now() + LINE_INTERVAL;
            let total = self.total.map(|total| format!(" of {total}")).unwrap_or_default();
            writeln!(io::stderr(), "{}: {}{total}", self.work, self.done).ok();
        }
        if self.bar.is_none() && self.started.elapsed() >= SHOWN_AFTER {
            let (bar, template) = match self.total {
                Some(total) => (
                    ProgressBar::new(total),
                    "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left",
                ),
                None => (ProgressBar::no_length(), "{spinner} {msg}: {human_pos}"),
            };
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            self.bar = Some(bar.with_style(style).with_message(self.work));
        }
        if let Some(bar) = &self.bar {
            bar.set_position(self.done);
        }
    }
}

impl Drop for ProgressMeter {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}

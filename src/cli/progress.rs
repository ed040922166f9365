//! A progress bar on standard error, if that is a terminal and the work turns out to be long.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

const SHOWN_AFTER: Duration = Duration::from_millis(300);

/// Dropping it clears the bar.
pub(super) struct Progress {
    work: &'static str,
    total: Option<u64>,
    done: u64,
    started: Instant,
    bar: Option<ProgressBar>,
}

impl Progress {
    /// Without a total, it shows a count.
    pub(super) fn new(work: &'static str, total: Option<u64>) -> Self {
        Self { work, total, done: 0, started: Instant::now(), bar: None }
    }

    pub(super) fn step(&mut self) {
        self.done += 1;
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

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}

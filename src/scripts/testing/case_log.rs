//! What the server has logged during one case.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

/// Older lines are forgotten.
const MAX_LINES: usize = 10_000;

/// The process's logger fills it. Clones share the lines.
#[derive(Clone, Default)]
pub(crate) struct CaseLog(Arc<Mutex<Lines>>);

#[derive(Default)]
struct Lines {
    time: Duration,
    lines: VecDeque<(Duration, String)>,
}

impl CaseLog {
    pub(crate) fn push(&self, line: String) {
        let Lines { time, lines } = &mut *self.0.lock();
        if lines.len() == MAX_LINES {
            lines.pop_front();
        }
        lines.push_back((*time, line));
    }

    pub(super) fn set_time(&self, time: Duration) {
        self.0.lock().time = time;
    }

    /// How many lines hold a text.
    pub(super) fn count(&self, text: &str) -> usize {
        self.0.lock().lines.iter().filter(|(_, line)| line.contains(text)).count()
    }

    /// Starts afresh, and returns the lines so far, each after its simulated time.
    pub(super) fn take(&self) -> Vec<String> {
        let lines = std::mem::take(&mut *self.0.lock()).lines.into_iter();
        lines.map(|(time, line)| format!("{:.3} {line}", time.as_secs_f64())).collect()
    }
}

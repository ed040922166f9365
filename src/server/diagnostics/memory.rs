//! Samples the process's memory on a thread of its own, because that reads a file.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use crate::threads::AsyncServerSystem;

/// A change by this share of the last figure in the log is worth a line.
const NOTABLE_CHANGE: f64 = 0.25;

#[derive(Clone, Default)]
pub(in crate::server) struct MemoryGauge {
    resident_bytes: Arc<AtomicUsize>,
    /// The figure when there was last news.
    told_mb: f64,
}

impl MemoryGauge {
    pub(in crate::server) fn sample(&self) {
        if let Some(stats) = memory_stats::memory_stats() {
            self.resident_bytes.store(stats.physical_mem, Ordering::Relaxed);
        }
    }

    /// Rounded to a tenth.
    pub(in crate::server) fn resident_mb(&self) -> f64 {
        let megabytes = self.resident_bytes.load(Ordering::Relaxed) as f64 / f64::from(1 << 20);
        (megabytes * 10.0).round() / 10.0
    }
}

impl AsyncServerSystem for MemoryGauge {
    fn on_separate_thread_tick(&mut self) {
        self.sample();
    }

    fn off_thread_interval(&self) -> Duration {
        Duration::from_secs(1)
    }

    fn has_news(&self, _period: Duration) -> bool {
        (self.resident_mb() - self.told_mb).abs() > self.told_mb * NOTABLE_CHANGE
    }

    fn report(&mut self, period: Duration) -> Option<String> {
        if self.has_news(period) {
            self.told_mb = self.resident_mb();
        }
        Some(format!("{} MB resident", self.resident_mb()))
    }
}

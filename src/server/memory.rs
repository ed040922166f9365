//! Samples the process's memory on a thread of its own, because that reads a file.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use crate::threads::AsyncServerSystem;

#[derive(Clone, Default)]
pub(super) struct MemoryGauge {
    resident_bytes: Arc<AtomicUsize>,
}

impl MemoryGauge {
    pub(super) fn sample(&self) {
        if let Some(stats) = memory_stats::memory_stats() {
            self.resident_bytes.store(stats.physical_mem, Ordering::Relaxed);
        }
    }

    pub(super) fn resident_mb(&self) -> f64 {
        (self.resident_bytes.load(Ordering::Relaxed) as f64 / f64::from(1 << 20) * 10.0).round()
            / 10.0
    }
}

impl AsyncServerSystem for MemoryGauge {
    fn on_separate_thread_tick(&mut self) {
        self.sample();
    }

    fn off_thread_interval(&self) -> Duration {
        Duration::from_secs(1)
    }

    fn report(&mut self, _period: Duration) -> Option<String> {
        Some(format!("{} MB resident", self.resident_mb()))
    }
}

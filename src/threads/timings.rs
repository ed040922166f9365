//! Percentiles of durations, in constant memory.

use std::time::Duration;

use hdrhistogram::Histogram;
use serde::Serialize;

const LONGEST_MICROS: u64 = 3_600_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Timings {
    micros: Histogram<u64>,
    longest: Duration,
}

/// In milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Percentiles {
    pub(crate) p50: f64,
    pub(crate) p99: f64,
    pub(crate) max: f64,
}

impl Default for Timings {
    fn default() -> Self {
        let micros = Histogram::new_with_max(LONGEST_MICROS, 2).expect("the bounds are valid");
        Self { micros, longest: Duration::ZERO }
    }
}

impl Timings {
    pub(crate) fn record(&mut self, time: Duration) {
        self.micros.saturating_record(time.as_micros() as u64);
        self.longest = self.longest.max(time);
    }

    pub(crate) fn percentiles(&self) -> Percentiles {
        let max = self.longest.as_micros() as f64 / 1000.0;
        let at = |quantile| max.min(self.micros.value_at_quantile(quantile) as f64 / 1000.0);
        Percentiles { p50: at(0.5), p99: at(0.99), max }
    }
}

impl std::fmt::Display for Percentiles {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "p50 {:.2} ms, p99 {:.2} ms, max {:.2} ms", self.p50, self.p99, self.max)
    }
}

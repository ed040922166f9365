//! Percentiles of durations, in constant memory.

use std::time::Duration;

use hdrhistogram::Histogram;
use serde::Serialize;

use super::last_minute::LastMinute;

const LONGEST_MICROS: u64 = 3_600_000_000;
const BUCKETS: usize = 14;

#[derive(Clone, Debug)]
pub(crate) struct Timings {
    micros: Histogram<u64>,
    longest: Duration,
    counts: BucketCounts,
}

/// Timings since the start, and those of the last minute.
#[derive(Debug, Default)]
pub(crate) struct RecentTimings {
    all: Timings,
    recent: LastMinute<Timings>,
}

/// In milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Percentiles {
    pub(crate) p50: f64,
    pub(crate) p99: f64,
    pub(crate) max: f64,
    #[serde(skip)]
    pub(crate) counts: BucketCounts,
}

/// A Prometheus histogram. Its counts only grow, so the difference of two readings describes the
/// period between them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct BucketCounts {
    pub(crate) count: u64,
    pub(crate) sum: Duration,
    /// For each bound, how many durations fell between the previous bound and it.
    buckets: [u64; BUCKETS],
}

impl BucketCounts {
    const BOUNDS_MICROS: [u64; BUCKETS] = [
        100, 250, 500, 1_000, 2_500, 5_000, 10_000, 20_000, 35_000, 50_000, 100_000, 250_000,
        1_000_000, 5_000_000,
    ];

    fn record(&mut self, time: Duration) {
        self.count += 1;
        self.sum = self.sum.saturating_add(time);
        let bucket =
            Self::BOUNDS_MICROS.partition_point(|bound| Duration::from_micros(*bound) < time);
        if let Some(count) = self.buckets.get_mut(bucket) {
            *count += 1;
        }
    }

    /// Each bound in seconds, with how many took no longer.
    pub(crate) fn cumulative(&self) -> impl Iterator<Item = (f64, u64)> {
        Self::BOUNDS_MICROS.into_iter().zip(self.buckets).scan(0, |so_far, (bound, count)| {
            *so_far += count;
            Some((bound as f64 / 1e6, *so_far))
        })
    }
}

impl Percentiles {
    /// The mean, in milliseconds, of what was recorded after an earlier reading.
    pub(crate) fn mean_since(&self, earlier: &Self) -> f64 {
        let sum = self.counts.sum.saturating_sub(earlier.counts.sum);
        let count = self.counts.count.saturating_sub(earlier.counts.count);
        sum.as_secs_f64() * 1000.0 / count.max(1) as f64
    }
}

impl Default for Timings {
    fn default() -> Self {
        let micros = Histogram::new_with_max(LONGEST_MICROS, 2).expect("the bounds are valid");
        Self { micros, longest: Duration::ZERO, counts: BucketCounts::default() }
    }
}

impl Timings {
    pub(crate) fn record(&mut self, time: Duration) {
        self.micros.saturating_record(time.as_micros() as u64);
        self.longest = self.longest.max(time);
        self.counts.record(time);
    }

    pub(crate) fn percentiles(&self) -> Percentiles {
        let max = self.longest.as_micros() as f64 / 1000.0;
        let at = |quantile| max.min(self.micros.value_at_quantile(quantile) as f64 / 1000.0);
        Percentiles { p50: at(0.5), p99: at(0.99), max, counts: self.counts }
    }
}

impl RecentTimings {
    pub(crate) fn record(&mut self, time: Duration, now: Duration) {
        self.all.record(time);
        self.recent.current(now).record(time);
    }

    /// Since the start.
    pub(crate) fn percentiles(&self) -> Percentiles {
        self.all.percentiles()
    }

    /// Of its `counts`, only the number and the sum are filled in.
    pub(crate) fn last_minute(&self, now: Duration) -> Percentiles {
        let mut merged = Timings::default();
        for slice in self.recent.slices(now) {
            merged.micros.add(&slice.micros).expect("all histograms have the same bounds");
            merged.longest = merged.longest.max(slice.longest);
            merged.counts.count += slice.counts.count;
            merged.counts.sum += slice.counts.sum;
        }
        merged.percentiles()
    }
}

impl std::fmt::Display for Percentiles {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "p50 {:.2} ms, p99 {:.2} ms, max {:.2} ms", self.p50, self.p99, self.max)
    }
}

//! The figures of each second of the last minute. A peak is kept, where a sample would miss it.

use std::collections::VecDeque;
use std::time::Duration;

use serde::Serialize;

use crate::pathfinding::QueueStats;

const KEPT_SECONDS: f64 = 60.0;

/// A second, or longer if a tick was.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Interval {
    /// In seconds since the first tick.
    end: f64,
    ticks: u64,
    slowest_tick_ms: f64,
    peak_queued: usize,
    submitted: u64,
    searched: u64,
    found: u64,
    dropped: u64,
}

#[derive(Default)]
pub(super) struct Intervals {
    /// Oldest first.
    pub(super) ended: VecDeque<Interval>,
    current: Interval,
    counts_before: QueueStats,
}

impl Intervals {
    /// Counts a tick that ends at `uptime`, with the most tasks that waited since the last one.
    pub(super) fn record_tick(
        &mut self,
        uptime: Duration,
        took: Duration,
        peak_queued: usize,
        counts: QueueStats,
    ) {
        let current = &mut self.current;
        current.ticks += 1;
        current.slowest_tick_ms = current.slowest_tick_ms.max(took.as_micros() as f64 / 1000.0);
        current.peak_queued = current.peak_queued.max(peak_queued);

        let end = uptime.as_millis() as f64 / 1000.0;
        if end < self.ended.back().map_or(0.0, |last| last.end.floor()) + 1.0 {
            return;
        }
        let before = std::mem::replace(&mut self.counts_before, counts);
        self.ended.push_back(Interval {
            end,
            submitted: counts.submitted - before.submitted,
            searched: counts.searched - before.searched,
            found: counts.found - before.found,
            dropped: counts.dropped.total() - before.dropped.total(),
            ..std::mem::take(&mut self.current)
        });
        self.ended.retain(|interval| interval.end.floor() > end.floor() - KEPT_SECONDS);
    }

    pub(super) fn latest_peak_queued(&self) -> usize {
        self.ended.back().map_or(0, |interval| interval.peak_queued)
    }

    pub(super) fn peak_queued(&self) -> usize {
        self.ended
            .iter()
            .map(|interval| interval.peak_queued)
            .fold(self.current.peak_queued, usize::max)
    }
}

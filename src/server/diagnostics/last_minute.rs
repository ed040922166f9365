//! The status's figures for the last minute.

use serde::Serialize;

use super::intervals::Interval;
use super::top::RecentTasks;
use crate::pathfinding::Tally;
use crate::server::{Server, Simulation};
use crate::util::{Percentiles, last_minute_span};

#[derive(Default, Serialize)]
pub(crate) struct LastMinuteStatus {
    /// How long a time the figures cover.
    pub(crate) seconds: f64,
    pub(crate) tps: f64,
    pub(crate) tick_ms: Percentiles,
    pub(crate) latency_ms: Percentiles,
    pub(crate) sync_ms: Percentiles,
    pub(crate) edit_to_visible_ms: Percentiles,
    pub(crate) peak_queued: usize,
    /// Those that ended in that time.
    pub(crate) tasks: Tally,
    pub(crate) per_second: TaskRates,
    pub(crate) top: RecentTasks,
    intervals: Vec<Interval>,
}

#[derive(Default, Serialize)]
pub(crate) struct TaskRates {
    pub(crate) submitted: f64,
    pub(crate) searched: f64,
    pub(crate) found: f64,
    pub(crate) dropped: f64,
}

impl Server {
    pub(crate) fn last_minute(&self) -> LastMinuteStatus {
        let Simulation { queue, nav_sync, clock, .. } = &self.simulation;
        let now = clock.now();
        let seconds = last_minute_span(now).min(self.stats.uptime).as_secs_f64();
        let rate = |count: u64| if seconds == 0.0 { 0.0 } else { count as f64 / seconds };
        let top = RecentTasks { attribution: queue.attribution.clone().unwrap_or_default(), now };
        let (tasks, tick_ms) = (top.total(), self.stats.tick_times.last_minute(now));
        LastMinuteStatus {
            seconds,
            tps: rate(tick_ms.counts.count),
            tick_ms,
            latency_ms: queue.latency.last_minute(now),
            sync_ms: nav_sync.sync_times.last_minute(now),
            edit_to_visible_ms: nav_sync.edit_to_visible.last_minute(now),
            peak_queued: self.stats.intervals.peak_queued(),
            tasks,
            per_second: TaskRates {
                submitted: rate(tasks.submitted),
                searched: rate(tasks.searched()),
                found: rate(tasks.outcomes().found),
                dropped: rate(tasks.drops().total()),
            },
            top,
            intervals: self.stats.intervals.ended.iter().copied().collect(),
        }
    }
}

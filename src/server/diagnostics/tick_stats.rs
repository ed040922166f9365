//! Counts and times the ticks, and writes the tick thread's regular line in the log.

use std::time::Duration;

use super::intervals::Intervals;
use super::memory::MemoryGauge;
use crate::pathfinding::Dropped;
use crate::server::simulation::Simulation;
use crate::util::{RecentTimings, Timings};

const OVERLOADED: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct TickStats {
    pub(crate) ticks: u64,
    /// The time since the first tick.
    pub(in crate::server) uptime: Duration,
    pub(in crate::server) memory: MemoryGauge,
    pub(super) tick_times: RecentTimings,
    /// By how much all ticks together have passed their time. The server never makes up for that.
    pub(super) overrun: Duration,
    pub(super) intervals: Intervals,
    started: Duration,
    period: LogPeriod,
}

/// What has happened since the tick thread's last line in the log was due.
#[derive(Default)]
struct LogPeriod {
    began: Duration,
    ticks: u64,
    walks_before: u64,
    dropped_before: Dropped,
    overrun_before: Duration,
    peak_queued: usize,
    tick_times: Timings,
}

impl TickStats {
    pub(in crate::server) fn start(&mut self, now: Duration) {
        (self.started, self.period.began) = (now, now);
    }

    /// Counts a tick that ends now.
    pub(in crate::server) fn record_tick(
        &mut self,
        began: Duration,
        tick_time: Duration,
        simulation: &mut Simulation,
    ) {
        let now = simulation.clock.now();
        let took = now - began;
        self.ticks += 1;
        self.tick_times.record(took, now);
        self.overrun += took.saturating_sub(tick_time);
        let peak_queued = simulation.queue.take_peak();
        self.intervals.record_tick(now - self.started, took, peak_queued, simulation.queue.stats());
        self.period.peak_queued = self.period.peak_queued.max(peak_queued);
        self.period.ticks += 1;
        self.period.tick_times.record(took);
        if took > OVERLOADED {
            log::warn!("Server overloaded. A tick took {}ms to complete.", took.as_millis());
        }
        let interval = simulation.config.thread_report_interval();
        if !interval.is_zero() && now - self.period.began >= interval {
            self.log_period(now, simulation);
        }
    }

    fn log_period(&mut self, now: Duration, Simulation { level, queue, config, .. }: &Simulation) {
        let walks = level.entities.stats.walks;
        let dropped = queue.stats().dropped;
        let next = LogPeriod {
            began: now,
            walks_before: walks,
            dropped_before: dropped,
            overrun_before: self.overrun,
            ..LogPeriod::default()
        };
        let period = std::mem::replace(&mut self.period, next);
        let has_shed = dropped.for_overload() > period.dropped_before.for_overload();
        let was_late = self.overrun > period.overrun_before;
        if !(has_shed || was_late || config.report_idle_threads) {
            return;
        }
        log::info!(
            "{} ticks, p99 {:.1} ms, {} entities ({}), {} walks, at most {} queued, {} dropped",
            period.ticks,
            period.tick_times.percentiles().p99,
            level.entities.len(),
            level.entities.census(),
            walks - period.walks_before,
            period.peak_queued,
            dropped.total() - period.dropped_before.total(),
        );
    }
}

//! From the figures of the last few seconds to what is wrong, and which key to change.

use std::time::Duration;

use super::status::Status;
use crate::config::Config;

/// The figures looked at span between one and two of these.
const WINDOW_SECONDS: f64 = 10.0;
const SLOW_ANSWER_MS: f64 = 100.0;
const KEYS: &str = "Performance.Pathfinding";

/// The figures as they were a little while ago.
#[derive(Default)]
pub(super) struct History {
    pub(super) older: Status,
    newer: Status,
}

impl History {
    pub(super) fn is_due(&self, seconds: f64) -> bool {
        seconds >= self.newer.seconds + WINDOW_SECONDS
    }

    pub(super) fn note(&mut self, status: Status) {
        self.older = std::mem::replace(&mut self.newer, status);
    }
}

pub(super) struct Examination<'a> {
    pub(super) before: &'a Status,
    pub(super) now: &'a Status,
    pub(super) config: &'a Config,
    pub(super) tick_time: Duration,
    pub(super) cores: usize,
}

impl Examination<'_> {
    /// `healthy`, `watch` or `busy`, with the figure behind it.
    pub(super) fn health(&self) -> String {
        let word = match self.mean_tick_ms() / self.budget_ms() {
            load if load > 1.5 => "busy",
            load if load > 1.0 => "watch",
            _ => "healthy",
        };
        format!(
            "The tick is {word}: {:.1} of {:.1} ms on average over the last {:.0} s",
            self.mean_tick_ms(),
            self.budget_ms(),
            self.now.seconds - self.before.seconds
        )
    }

    pub(super) fn findings(&self) -> Vec<String> {
        let checks = [
            Self::slow_tick,
            Self::overflow,
            Self::stale,
            Self::far,
            Self::slow_answers,
            Self::unbounded_queue,
            Self::too_many_workers,
            Self::panics,
            Self::stuck,
            Self::failed_save,
        ];
        checks.iter().filter_map(|check| check(self)).collect()
    }

    fn gain(&self, count: impl Fn(&Status) -> u64) -> u64 {
        count(self.now).saturating_sub(count(self.before))
    }

    fn budget_ms(&self) -> f64 {
        self.tick_time.as_secs_f64() * 1000.0
    }

    fn mean_tick_ms(&self) -> f64 {
        self.now.tick_ms.mean_since(&self.before.tick_ms)
    }

    fn slow_tick(&self) -> Option<String> {
        if self.mean_tick_ms() <= self.budget_ms() {
            return None;
        }
        let spent = self.now.systems.iter().map(|system| {
            let mut earlier = self.before.systems.iter();
            let earlier =
                earlier.find(|old| (&old.name, old.is_mod) == (&system.name, system.is_mod));
            (system, system.seconds - earlier.map_or(0.0, |old| old.seconds))
        });
        let (costliest, _) = spent.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let cure = match costliest.name.as_str() {
            _ if costliest.is_mod => "That is a mod's script: mend or remove the mod",
            "navigation sync" if !self.config.navigation.use_async_iterations => {
                "Set Performance.Navigation.UseAsyncIterations to true"
            }
            "navigation sync" | "block changes" | "commands" => "Change fewer blocks at a time",
            "made-up load" | "queue" => "Ask for fewer paths, as with --requests",
            "chunks" | "saving" => "Lower World.LoadDistanceBlocks",
            _ => "Lower Performance.Creatures.ActiveDistanceBlocks, or keep fewer creatures",
        };
        Some(format!(
            "Ticks take too long, and most of the time goes to {}. {cure}.",
            costliest.name
        ))
    }

    /// How to get more searches done, if there is a way.
    fn more_workers(&self) -> Option<String> {
        let (workers, spare) = (self.now.threads.len(), self.cores.saturating_sub(1));
        if !self.config.pathfinding.use_async {
            return Some(format!("Set {KEYS}.Async to true"));
        }
        (workers < spare).then(|| format!("Raise {KEYS}.WorkerThreads from {workers} to {spare}"))
    }

    fn cure_for_backlog(&self) -> String {
        self.more_workers().unwrap_or_else(|| {
            "No core is free for another worker, so ask for less: lower \
             Performance.Creatures.ActiveDistanceBlocks"
                .into()
        })
    }

    fn overflow(&self) -> Option<String> {
        let count = self.gain(|status| status.pathfinding.counts.dropped.overflow);
        (count > 0).then(|| {
            format!(
                "{count} tasks were dropped because the queue was full. {}. If they come in \
                 bursts, raise {KEYS}.MaxQueued from {}.",
                self.cure_for_backlog(),
                self.config.pathfinding.max_queued
            )
        })
    }

    fn stale(&self) -> Option<String> {
        let count = self.gain(|status| status.pathfinding.counts.dropped.stale);
        (count > 0).then(|| {
            format!(
                "{count} tasks waited too long and were dropped. {}. If late paths will do, raise \
                 {KEYS}.MaxTaskAgeMs from {}.",
                self.cure_for_backlog(),
                self.config.pathfinding.max_task_age_ms
            )
        })
    }

    fn far(&self) -> Option<String> {
        let count = self.gain(|status| status.pathfinding.counts.dropped.far);
        (count > 0).then(|| {
            format!(
                "{count} tasks far from every player were dropped under pressure, so distant \
                 creatures pause. To serve them, raise {KEYS}.PriorityQueueThreshold from {}, or \
                 set {KEYS}.DropFarTasksUnderPressure to false.",
                self.config.pathfinding.priority_queue_threshold
            )
        })
    }

    fn slow_answers(&self) -> Option<String> {
        let mean = self.now.pathfinding.latency_ms.mean_since(&self.before.pathfinding.latency_ms);
        (mean > SLOW_ANSWER_MS)
            .then(|| format!("A path takes {mean:.0} ms on average. {}.", self.cure_for_backlog()))
    }

    fn unbounded_queue(&self) -> Option<String> {
        let settings = &self.config.pathfinding;
        (settings.max_queued == 0 && settings.max_task_age_ms == 0).then(|| {
            format!(
                "Nothing bounds the queue, so an overload would fill the memory. Set \
                 {KEYS}.MaxQueued or {KEYS}.MaxTaskAgeMs above 0."
            )
        })
    }

    fn too_many_workers(&self) -> Option<String> {
        let (workers, cores) = (self.now.threads.len(), self.cores);
        (workers > cores.max(2)).then(|| {
            format!(
                "{workers} workers share {cores} cores with the tick, and slow it under load. Set \
                 {KEYS}.WorkerThreads to 0."
            )
        })
    }

    fn panics(&self) -> Option<String> {
        let count = self.now.pathfinding.counts.failed;
        (count > 0).then(|| {
            format!("{count} searches have panicked, which is a bug. The log has their requests.")
        })
    }

    fn stuck(&self) -> Option<String> {
        let stuck = self.gain(|status| status.creatures.stuck);
        let walks = self.gain(|status| status.creatures.walks);
        (stuck >= 5 && stuck * 20 > walks).then(|| {
            format!("{stuck} of {walks} walks ended stuck. /entity why ID says what holds one up.")
        })
    }

    fn failed_save(&self) -> Option<String> {
        let error = self.now.world.last_save_error.as_ref()?;
        Some(format!("The last save failed: {error}. Mend that, and then type /save."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pathfinding::WorkerStats;
    use crate::server::status::SystemLoad;
    use crate::threads::Timings;

    fn findings(cores: usize, change: impl FnOnce(&mut Status, &mut Config)) -> String {
        let worker = |_| WorkerStats { name: String::new(), ticks: 0, searched: 0, stolen: 0 };
        let mut before = Status::default();
        before.pathfinding.counts.dropped.stale = 40;
        let mut now = Status { threads: (0..2).map(worker).collect(), ..Status::default() };
        now.pathfinding.counts.dropped.stale = 40;
        let mut config = Config::default();
        change(&mut now, &mut config);
        let tick_time = Duration::from_millis(33);
        Examination { before: &before, now: &now, config: &config, tick_time, cores }
            .findings()
            .join("\n")
    }

    #[test]
    fn old_drops_are_no_finding_and_the_cure_for_new_ones_fits_the_machine() {
        assert_eq!(findings(8, |_, _| {}), "");
        let stale =
            |status: &mut Status, _: &mut Config| status.pathfinding.counts.dropped.stale += 3;
        assert!(findings(8, stale).starts_with("3 tasks waited too long"));
        assert!(findings(8, stale).contains("WorkerThreads from 2 to 7"));
        assert!(findings(2, stale).contains("ActiveDistanceBlocks"));
    }

    #[test]
    fn a_slow_tick_is_put_down_to_its_costliest_part() {
        let slow_in = |name: &str, is_mod| {
            findings(8, |status, config| {
                let mut times = Timings::default();
                times.record(Duration::from_millis(50));
                status.tick_ms = times.percentiles();
                status.systems = vec![
                    SystemLoad { name: "movement".into(), is_mod: false, seconds: 0.01 },
                    SystemLoad { name: name.into(), is_mod, seconds: 0.04 },
                ];
                config.navigation.use_async_iterations = false;
            })
        };
        assert!(slow_in("navigation sync", false).ends_with("UseAsyncIterations to true."));
        assert!(slow_in("census", true).contains("goes to census. That is a mod's script"));
    }
}

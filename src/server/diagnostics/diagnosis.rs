//! From the figures of the last few seconds to what is wrong, and which key to change.

use std::time::Duration;

use serde::Serialize;

use super::finding::{Cure, Finding, FindingKind};
use super::flood::{QueueFlood, SHARE_KEY, SLOW_ANSWER_MS, by_asker};
use super::flood_watch::FloodWatch;
use super::status::{Status, SystemLoad};
use crate::config::Config;
use crate::pathfinding::{Dropped, Source, Tally};

const KEYS: &str = "Performance.Pathfinding";
const ACTIVE_DISTANCE: &str = "Performance.Creatures.ActiveDistanceBlocks";
/// Long ticks that cost this part of all ticks are a finding, even if the mean tick is in time.
const NOTABLE_OVERRUN: f64 = 0.1;
/// A sync that takes this part of slow ticks is blamed though another phase takes more, since one
/// key gives that time back.
const NOTABLE_SYNC: f64 = 0.15;

/// Of the tick.
#[derive(Serialize)]
pub(crate) struct Health {
    /// `healthy`, `watch` or `busy`.
    state: &'static str,
    pub(crate) text: String,
}

/// Compares the present status with an earlier one.
pub(super) struct Diagnosis<'a> {
    pub(super) before: &'a Status,
    pub(super) now: &'a Status,
    pub(super) floods: &'a FloodWatch,
    pub(super) config: &'a Config,
    pub(super) tick_time: Duration,
    pub(super) cores: usize,
}

impl Diagnosis<'_> {
    pub(super) fn health(&self) -> Health {
        let state = match self.mean_tick_ms() / self.budget_ms() {
            load if load > 1.5 => "busy",
            _ if self.is_late() => "watch",
            _ => "healthy",
        };
        let text = format!(
            "The tick is {state}: {:.1} of {:.1} ms on average over the last {:.0} s",
            self.mean_tick_ms(),
            self.budget_ms(),
            self.seconds()
        );
        Health { state, text }
    }

    pub(super) fn findings(&self) -> Vec<Finding> {
        let sources: Vec<_> = self.now.sources.since(&self.before.sources).collect();
        let flood = self.floods.flood(&sources, self.seconds());
        // With shares, the paths of a flood are meant to be slow.
        let is_held_back = self.config.pathfinding.mod_share_percent > 0 && flood.is_some();
        // What a share costs the flooder is told in the flood's own finding.
        let are_drops_meant =
            is_held_back && !flood.as_ref().is_some_and(QueueFlood::others_lost_tasks);
        let earlier_ms = self.floods.earlier_others_ms();
        let findings = [
            flood.as_ref().map(|flood| flood.finding(&self.config.pathfinding, earlier_ms)),
            self.slow_tick(),
            self.overflow().filter(|_| !are_drops_meant),
            self.stale().filter(|_| !are_drops_meant),
            self.far().filter(|_| !are_drops_meant),
            self.over_share(&sources, flood.as_ref()),
            self.slow_answers().filter(|_| !is_held_back),
            self.unbounded_queue(),
            self.too_many_workers(),
            self.panics(),
            self.builder_panics(),
            self.stuck(),
            self.failed_save(),
        ];
        findings.into_iter().flatten().collect()
    }

    fn increase(&self, count: impl Fn(&Status) -> u64) -> u64 {
        count(self.now).saturating_sub(count(self.before))
    }

    fn seconds(&self) -> f64 {
        self.now.seconds - self.before.seconds
    }

    fn budget_ms(&self) -> f64 {
        self.tick_time.as_secs_f64() * 1000.0
    }

    fn mean_tick_ms(&self) -> f64 {
        self.now.tick_ms.mean_since(&self.before.tick_ms)
    }

    fn is_late(&self) -> bool {
        let overrun = self.now.overrun.saturating_sub(self.before.overrun).as_secs_f64();
        self.mean_tick_ms() > self.budget_ms()
            || overrun > self.seconds().max(1.0) * NOTABLE_OVERRUN
    }

    /// The seconds that one part of the tick has taken.
    fn spent_in(&self, system: &SystemLoad) -> f64 {
        let mut earlier = self.before.systems.iter();
        let earlier = earlier.find(|old| (&old.name, old.is_mod) == (&system.name, system.is_mod));
        // A figure that has shrunk was reset meanwhile.
        let earlier = earlier.map(|old| old.seconds).filter(|old| *old <= system.seconds);
        system.seconds - earlier.unwrap_or_default()
    }

    /// The navigation sync's part of the ticks' time, from 0 to 1.
    fn sync_part(&self) -> f64 {
        let systems = || self.now.systems.iter();
        let sync = systems().find(|system| !system.is_mod && system.name == "navigation sync");
        let all: f64 = systems().map(|system| self.spent_in(system)).sum();
        sync.map_or(0.0, |sync| self.spent_in(sync) / all.max(f64::MIN_POSITIVE))
    }

    fn slow_tick(&self) -> Option<Finding> {
        if !self.is_late() {
            return None;
        }
        let systems = self.now.systems.iter();
        let costliest = systems.max_by(|a, b| self.spent_in(a).total_cmp(&self.spent_in(b)))?;
        let text = format!(
            "Ticks take too long, so there are {:.0} a second and not {:.0}. Most of the time goes \
             to {}.",
            self.increase(|status| status.ticks) as f64
                / self.seconds().max(self.budget_ms() / 1000.0),
            1000.0 / self.budget_ms(),
            costliest.name
        );
        let mut finding = Finding::new(FindingKind::Tick, text);
        let sync_part = self.sync_part();
        if !self.config.navigation.use_async_iterations && sync_part >= NOTABLE_SYNC {
            let finding = finding.followed_by(&format!(
                "UseAsyncIterations is off, so the tick waits for the builder and rebuilds the \
                 navigation map itself, which takes {:.0}% of its time.",
                100.0 * sync_part
            ));
            let cure = Cure::set("Performance.Navigation.UseAsyncIterations", true);
            return Some(finding.with_cure(cure));
        }
        let lower = |key: &str, or_else: &str| Cure::change(key, format!("Lower {key}{or_else}"));
        let cure = match costliest.name.as_str() {
            modid if costliest.is_mod => {
                finding = finding.about_mod(modid);
                Cure::advice("That is a mod's script: mend or remove the mod")
            }
            "navigation sync" | "block changes" | "commands" => {
                Cure::advice("Change fewer blocks at a time")
            }
            "made-up load" | "queue" | "path figures" => {
                Cure::advice("Ask for fewer paths, as with --requests")
            }
            "chunks" | "saving" => lower("World.LoadDistanceBlocks", ""),
            _ => lower(ACTIVE_DISTANCE, ", or keep fewer creatures"),
        };
        Some(finding.with_cure(cure))
    }

    /// How to get more searches done, or else fewer asked for.
    fn cure_for_backlog(&self) -> Cure {
        let (workers, spare) = (self.now.threads.len(), self.cores.saturating_sub(1));
        if !self.config.pathfinding.use_async {
            Cure::set(&format!("{KEYS}.Async"), true)
        } else if workers < spare {
            Cure::replace(&format!("{KEYS}.WorkerThreads"), workers, spare)
        } else {
            let sentence = format!(
                "No core is free for another worker, so ask for less: lower {ACTIVE_DISTANCE}"
            );
            Cure::change(ACTIVE_DISTANCE, sentence)
        }
    }

    /// `what` follows the number of tasks.
    fn shed(&self, reason: fn(&Dropped) -> u64, what: &str) -> Option<Finding> {
        let count = self.increase(|status| reason(&status.pathfinding.counts.dropped));
        (count > 0).then(|| Finding::new(FindingKind::Shed, format!("{count} tasks {what}.")))
    }

    fn overflow(&self) -> Option<Finding> {
        let finding = self.shed(|it| it.overflow, "were dropped because the queue was full")?;
        Some(finding.with_cure(self.cure_for_backlog()).followed_by(&format!(
            "If they come in bursts, raise {KEYS}.MaxQueued from {}.",
            self.config.pathfinding.max_queued
        )))
    }

    fn stale(&self) -> Option<Finding> {
        let finding = self.shed(|it| it.stale, "waited too long and were dropped")?;
        Some(finding.with_cure(self.cure_for_backlog()).followed_by(&format!(
            "If late paths will do, raise {KEYS}.MaxTaskAgeMs from {}.",
            self.config.pathfinding.max_task_age_ms
        )))
    }

    fn far(&self) -> Option<Finding> {
        let what = "far from every player were dropped under pressure, so distant creatures pause";
        let key = format!("{KEYS}.PriorityQueueThreshold");
        let sentence = format!(
            "To serve them, raise {key} from {}, or set {KEYS}.DropFarTasksUnderPressure to false",
            self.config.pathfinding.priority_queue_threshold
        );
        Some(self.shed(|it| it.far, what)?.with_cure(Cure::change(&key, sentence)))
    }

    /// Names who lost most to its share, besides a flooder, whose own finding tells of that.
    fn over_share(
        &self,
        sources: &[(Source, Tally)],
        flood: Option<&QueueFlood>,
    ) -> Option<Finding> {
        let flooder = flood.map(QueueFlood::asker);
        let others =
            by_asker(sources).into_iter().filter(|(asker, _)| Some(asker) != flooder.as_ref());
        let losses = others.map(|(asker, tally)| (tally.drops().over_share, asker));
        let (count, asker) = losses.max().filter(|(count, _)| *count > 0)?;
        let text =
            format!("{count} tasks of {asker} were beyond its share of the queue, and were shed.");
        let share = self.config.pathfinding.mod_share_percent;
        let cure =
            Cure::change(SHARE_KEY, format!("If it needs more, raise {SHARE_KEY} from {share}"));
        Some(Finding::new(FindingKind::Shed, text).with_cure(cure))
    }

    fn slow_answers(&self) -> Option<Finding> {
        let mean = self.now.pathfinding.latency_ms.mean_since(&self.before.pathfinding.latency_ms);
        (mean > SLOW_ANSWER_MS).then(|| {
            let text = format!("A path takes {mean:.0} ms on average.");
            Finding::new(FindingKind::Queue, text).with_cure(self.cure_for_backlog())
        })
    }

    fn unbounded_queue(&self) -> Option<Finding> {
        let settings = &self.config.pathfinding;
        (settings.max_queued == 0 && settings.max_task_age_ms == 0).then(|| {
            let text = "Nothing bounds the queue, so an overload would fill the memory.";
            let key = format!("{KEYS}.MaxQueued");
            let sentence = format!("Set {key} or {KEYS}.MaxTaskAgeMs above 0");
            Finding::new(FindingKind::Queue, text).with_cure(Cure::change(&key, sentence))
        })
    }

    fn too_many_workers(&self) -> Option<Finding> {
        let (workers, cores) = (self.now.threads.len(), self.cores);
        (workers > cores.max(2)).then(|| {
            let text = format!(
                "{workers} workers share {cores} cores with the tick, and slow it under load."
            );
            let cure = Cure::set(&format!("{KEYS}.WorkerThreads"), 0);
            Finding::new(FindingKind::Queue, text).with_cure(cure)
        })
    }

    fn panics(&self) -> Option<Finding> {
        let count = self.now.pathfinding.counts.failed;
        let text =
            format!("{count} searches have panicked, which is a bug. The log has their requests.");
        (count > 0).then(|| Finding::new(FindingKind::Panic, text))
    }

    fn builder_panics(&self) -> Option<Finding> {
        let count = self.now.navigation.builder_panics;
        let text = format!(
            "The navigation builder has panicked {count} times, and each time started again \
             without its cache. That is a bug: the log has the details."
        );
        (count > 0).then(|| Finding::new(FindingKind::Panic, text))
    }

    fn stuck(&self) -> Option<Finding> {
        let stuck = self.increase(|status| status.creatures.stuck);
        let walks = self.increase(|status| status.creatures.walks);
        let text =
            format!("{stuck} of {walks} walks ended stuck. /entity why ID says what holds one up.");
        (stuck >= 5 && stuck * 20 > walks).then(|| Finding::new(FindingKind::Creature, text))
    }

    fn failed_save(&self) -> Option<Finding> {
        let error = self.now.world.last_save_error.as_ref()?;
        let text = format!("The last save failed: {error}. Mend that, and then type /save.");
        Some(Finding::new(FindingKind::Save, text).with_cause(error))
    }
}

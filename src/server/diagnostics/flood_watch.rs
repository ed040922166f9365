//! Follows a flood from its beginning to its end, so that the doctor's finding outlasts a lull and
//! the log tells of each flood once. The tick calls it once a second.

use std::time::Duration;

use log::Level;

use super::flood::{Asker, QueueFlood};
use crate::pathfinding::{PathfindingSettings, Source, Tally};

const PERIOD: Duration = Duration::from_secs(1);
/// An overload that is seen fewer times in a row is a burst.
const SIGHTINGS_TO_BEGIN: u32 = 3;
const CALM_TO_END: Duration = Duration::from_secs(20);
const REMINDER: Duration = Duration::from_secs(300);

#[derive(Default)]
pub(super) struct FloodWatch {
    checked_at: Duration,
    sightings: u32,
    standing: Option<StandingFlood>,
}

struct StandingFlood {
    asker: Asker<String>,
    began_at: Duration,
    seen_at: Duration,
    logged_at: Duration,
    /// The latency of everyone else: now, and before the settings were last changed.
    others_ms: Option<f64>,
    earlier_others_ms: Option<f64>,
}

impl FloodWatch {
    pub(super) fn is_due(&self, now: Duration) -> bool {
        now >= self.checked_at + PERIOD
    }

    /// Returns a line for the log, if there is news.
    pub(super) fn check(
        &mut self,
        now: Duration,
        sources: &[(Source, Tally)],
        is_queue_full: bool,
        settings: &PathfindingSettings,
    ) -> Option<(Level, String)> {
        self.checked_at = now;
        let flood = QueueFlood::suspect(sources).filter(|flood| is_queue_full || flood.does_harm());
        self.sightings = if flood.is_some() { self.sightings.saturating_add(1) } else { 0 };
        let Some(standing) = &mut self.standing else {
            let flood = flood.filter(|_| self.sightings >= SIGHTINGS_TO_BEGIN)?;
            self.standing = Some(StandingFlood {
                asker: flood.asker().owned(),
                began_at: now,
                seen_at: now,
                logged_at: now,
                others_ms: flood.others_latency_ms(),
                earlier_others_ms: None,
            });
            return Some((Level::Warn, flood.finding(settings, None).text));
        };
        if let Some(flood) = flood.filter(|flood| flood.asker().owned() == standing.asker) {
            standing.seen_at = now;
            standing.others_ms = flood.others_latency_ms().or(standing.others_ms);
            if now < standing.logged_at + REMINDER {
                return None;
            }
            standing.logged_at = now;
            return Some((Level::Warn, flood.finding(settings, standing.earlier_others_ms).text));
        }
        let ended = self.standing.take_if(|standing| now >= standing.seen_at + CALM_TO_END)?;
        let seconds = (ended.seen_at - ended.began_at).as_secs() + u64::from(SIGHTINGS_TO_BEGIN);
        Some((Level::Info, format!("The flood from {} has ended, after {seconds} s", ended.asker)))
    }

    pub(super) fn note_new_settings(&mut self) {
        if let Some(standing) = &mut self.standing {
            standing.earlier_others_ms = standing.others_ms;
        }
    }

    pub(super) fn earlier_others_ms(&self) -> Option<f64> {
        self.standing.as_ref()?.earlier_others_ms
    }

    /// The flood for the doctor to name, given the tasks of the last `seconds`.
    pub(super) fn flood<'a>(
        &self,
        sources: &[(Source<'a>, Tally)],
        seconds: f64,
    ) -> Option<QueueFlood<'a>> {
        let standing = self.standing.as_ref().map(|standing| &standing.asker);
        // Just after a change of settings there are too few tasks to clear or to blame anyone.
        if let Some(asker) = standing.filter(|_| seconds < PERIOD.as_secs_f64()) {
            return QueueFlood::of(asker, sources);
        }
        let suspect = QueueFlood::suspect(sources)?;
        (suspect.does_harm() || standing == Some(&suspect.asker().owned())).then_some(suspect)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Nothing is shed or slow, and `modid` cancels most of its tasks.
    fn dominated_by(modid: &str) -> [(Source<'_>, Tally); 2] {
        [(modid, 1000, 850), ("game", 10, 0)].map(|(modid, submitted, cancelled)| {
            let mut tally = Tally::default();
            (tally.submitted, tally.cancelled) = (submitted, cancelled);
            (Source { modid: Some(modid), creature: None, task: "script" }, tally)
        })
    }

    #[test]
    fn a_flood_outlasts_its_lulls_and_is_logged_at_its_start_rarely_after_and_at_its_end() {
        let (mut watch, sources) = (FloodWatch::default(), dominated_by("swarm"));
        let (mut lines, mut named) = (Vec::new(), Vec::new());
        for second in 0..500 {
            let is_burst = second < 2;
            let is_full = is_burst || ((20..400).contains(&second) && second % 20 < 5);
            let now = Duration::from_secs(second);
            let line = watch.check(now, &sources, is_full, &PathfindingSettings::default());
            lines.extend(line.map(|(level, text)| format!("{second} {level} {text}")));
            named.extend(watch.flood(&sources, 10.0).map(|_| second));
        }
        assert_eq!(named, Vec::from_iter(22..404));
        let [first, reminder, last] = &lines[..] else { panic!("{lines:?}") };
        assert!(first.starts_with("22 WARN The mod swarm floods the queue"), "{first}");
        assert!(first.contains("It cancels 85% of them") && first.ends_with("Percent to 5."));
        assert!(reminder.starts_with("322 WARN The mod swarm floods"), "{reminder}");
        assert_eq!(last, "404 INFO The flood from the mod swarm has ended, after 365 s");
    }

    #[test]
    fn a_standing_flood_survives_new_settings_and_is_not_put_down_to_the_next_busiest() {
        let (mut watch, sources) = (FloodWatch::default(), dominated_by("swarm"));
        for now in (0..3).map(Duration::from_secs) {
            watch.check(now, &sources, true, &PathfindingSettings::default());
        }
        let no_tasks_yet = sources.map(|(source, _)| (source, Tally::default()));
        assert_eq!(watch.flood(&no_tasks_yet, 0.0).unwrap().asker(), Asker::Mod("swarm"));
        assert!(watch.flood(&dominated_by("farm"), 10.0).is_none());
    }
}

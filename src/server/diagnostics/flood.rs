//! The doctor's finding on who floods the queue.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use super::finding::{Cure, Finding, FindingKind};
use crate::pathfinding::{PathfindingSettings, Source, Tally};

pub(super) const SLOW_ANSWER_MS: f64 = 100.0;
/// Shedding less than this part of the tasks is a burst, and no flood.
const NOTABLE_LOSS: f64 = 0.01;
/// Fewer cancelled tasks than this part are not worth a sentence.
const NOTABLE_CANCELLED: f64 = 0.1;
pub(super) const SHARE_KEY: &str = "Performance.Pathfinding.ModSharePercent";
const SUGGESTED_SHARE: usize = 5;

/// A mod, or an origin of no mod, with most of the search time or tasks.
pub(super) struct QueueFlood<'a> {
    /// The costliest of its sources.
    source: Source<'a>,
    own: Tally,
    others: Tally,
}

fn suffers(tally: &Tally) -> bool {
    let lost = tally.drops().for_overload() as f64;
    lost > tally.submitted as f64 * NOTABLE_LOSS || tally.mean_latency_ms() > SLOW_ANSWER_MS
}

/// Who is held to account for a source's tasks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Asker<Name> {
    Mod(Name),
    /// For requests of no mod, such as `http`.
    Origin(Name),
}

impl<'a> Asker<&'a str> {
    fn of(source: Source<'a>) -> Self {
        source.modid.map_or(Self::Origin(source.task), Self::Mod)
    }

    pub(super) fn owned(&self) -> Asker<String> {
        match *self {
            Self::Mod(modid) => Asker::Mod(modid.into()),
            Self::Origin(origin) => Asker::Origin(origin.into()),
        }
    }
}

impl<Name: Display> Display for Asker<Name> {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::Mod(modid) => write!(formatter, "the mod {modid}"),
            Self::Origin(origin) => write!(formatter, "the source {origin}"),
        }
    }
}

pub(super) fn by_asker<'a>(sources: &[(Source<'a>, Tally)]) -> BTreeMap<Asker<&'a str>, Tally> {
    let mut askers = BTreeMap::<_, Tally>::new();
    for (source, tally) in sources {
        let sum = askers.entry(Asker::of(*source)).or_default();
        *sum = *sum + *tally;
    }
    askers
}

impl<'a> QueueFlood<'a> {
    /// Whoever dominates the queue. That is a flood only if the queue is overloaded.
    pub(super) fn suspect(sources: &[(Source<'a>, Tally)]) -> Option<Self> {
        let all: Tally = sources.iter().map(|(_, tally)| *tally).sum();
        let askers = by_asker(sources);
        let by_time = askers.iter().find(|(_, own)| own.part_of(&all) > 0.5);
        let by_tasks = || askers.iter().find(|(_, own)| own.submitted * 2 > all.submitted);
        let (flooder, _) = by_time.or_else(by_tasks)?;
        Self::of(&flooder.owned(), sources)
    }

    pub(super) fn of(flooder: &Asker<String>, sources: &[(Source<'a>, Tally)]) -> Option<Self> {
        let all: Tally = sources.iter().map(|(_, tally)| *tally).sum();
        let is_its = |source| match (Asker::of(source), flooder) {
            (Asker::Mod(a), Asker::Mod(b)) | (Asker::Origin(a), Asker::Origin(b)) => a == b,
            _ => false,
        };
        let its_sources = || sources.iter().filter(|(source, _)| is_its(*source));
        let &(source, _) = its_sources().max_by_key(|(_, tally)| tally.cost())?;
        let own = its_sources().map(|(_, tally)| *tally).sum();
        Some(Self { source, own, others: all - own })
    }

    pub(super) fn asker(&self) -> Asker<&'a str> {
        Asker::of(self.source)
    }

    /// Whether tasks are shed or slow. A share sheds only from a full queue, so one such drop tells.
    pub(super) fn does_harm(&self) -> bool {
        suffers(&(self.own + self.others)) || self.own.drops().over_share > 0
    }

    pub(super) fn others_lost_tasks(&self) -> bool {
        self.others.drops().for_overload() > 0
    }

    pub(super) fn others_latency_ms(&self) -> Option<f64> {
        (self.others.searched() > 0).then(|| self.others.mean_latency_ms())
    }

    /// `earlier_ms` is the others' latency before the settings were last changed.
    pub(super) fn finding(
        &self,
        settings: &PathfindingSettings,
        earlier_ms: Option<f64>,
    ) -> Finding {
        let mut finding = Finding::new(FindingKind::Flood, self.description())
            .about_mod(self.source.modid.unwrap_or_default());
        let share = settings.mod_share_percent as usize;
        let sentences =
            [self.cancellations(), self.effect_on_others(earlier_ms), self.restraint(share)];
        for sentence in sentences.into_iter().flatten() {
            finding = finding.followed_by(&sentence);
        }
        match share {
            0 if self.others.submitted > 0 => {
                finding.with_cure(Cure::set(SHARE_KEY, SUGGESTED_SHARE))
            }
            0 => finding,
            _ if !suffers(&self.others) => finding,
            // Every mod has the same share, so a smaller one would cost the others more.
            _ if share == 1 || self.others.drops().over_share > 0 => finding.with_cure(Cure::advice(
                "Its share is as small as is useful, so have it ask for fewer or shorter searches",
            )),
            share => {
                finding.with_cure(Cure::replace(SHARE_KEY, share, (share / 2).min(SUGGESTED_SHARE)))
            }
        }
    }

    fn cancellations(&self) -> Option<String> {
        let part =
            self.own.cancelled as f64 / self.own.submitted.max(self.own.cancelled).max(1) as f64;
        (part >= NOTABLE_CANCELLED)
            .then(|| format!("It cancels {:.0}% of them before their answer.", 100.0 * part))
    }

    fn effect_on_others(&self, earlier_ms: Option<f64>) -> Option<String> {
        let (lost, tasks) = (self.others.drops().for_overload(), self.others.submitted);
        let latency = match (self.others_latency_ms(), earlier_ms) {
            (None, _) => String::new(),
            (Some(now), None) => format!(", and their paths take {now:.0} ms"),
            (Some(now), Some(earlier)) => format!(
                ", and their paths take {now:.0} ms, against {earlier:.0} ms before the settings changed"
            ),
        };
        (tasks > 0).then(|| format!("The others lost {lost} of their {tasks} tasks{latency}."))
    }

    fn restraint(&self, share: usize) -> Option<String> {
        (share > 0).then(|| match self.own.drops().for_overload() {
            0 => "Its share holds it back.".into(),
            shed => {
                format!("Its share holds it back, and has shed {shed} of its tasks, as intended.")
            }
        })
    }

    fn description(&self) -> String {
        let Self { source: Source { modid, creature, task }, own, others } = self;
        let who = match (modid, *task) {
            (Some(modid), _) => format!("The mod {modid} floods"),
            (None, "load") => "The flag --requests floods".into(),
            (None, origin) => format!("Requests from {origin} flood"),
        };
        let through = match (modid, creature) {
            (_, Some(creature)) => format!(", above all with {creature} in the task {task}"),
            (Some(_), None) if *task == "script" => {
                ", above all with its script's own requests".into()
            }
            _ => String::new(),
        };
        if own.submitted == 0 {
            return format!("{who} the queue.");
        }
        format!(
            "{who} the queue{through}: {:.0}% of the search time and {:.0}% of the tasks.",
            100.0 * own.part_of(&(*own + *others)),
            100.0 * own.submitted as f64 / (own.submitted + others.submitted).max(1) as f64,
        )
    }
}

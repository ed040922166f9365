//! How a set of tasks ended, and what they cost.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub};

use serde::Serialize;

use crate::pathfinding::queue::counters::{Dropped, Outcomes};
use crate::pathfinding::queue::receipt::{EndingKind, Receipt};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(into = "TallyJson")]
pub(crate) struct Tally {
    pub(crate) submitted: u64,
    pub(crate) cancelled: u64,
    pub(crate) failed: u64,
    pub(crate) expanded: u64,
    search_nanos: u64,
    /// The sum over the searches that ran to their end.
    latency_micros: u64,
    outcomes: [u64; Outcomes::KINDS],
    drops: [u64; Dropped::KINDS],
}

#[derive(Serialize)]
struct TallyJson {
    submitted: u64,
    searched: u64,
    found: u64,
    cancelled: u64,
    failed: u64,
    dropped: u64,
    seconds: f64,
    expanded: u64,
    mean_latency_ms: f64,
    outcomes: Outcomes,
    drops: Dropped,
}

/// The tally of tasks that have ended, with the cell where the latest of them started.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct LocatedTally {
    #[serde(flatten)]
    pub(crate) tally: Tally,
    pub(crate) at: [i32; 3],
}

impl Tally {
    pub(super) fn count_ending(&mut self, Receipt { ending, cost, .. }: &Receipt) {
        self.search_nanos += cost.time.as_nanos() as u64;
        self.expanded += u64::from(cost.expanded);
        match *ending {
            EndingKind::Searched(outcome) => {
                self.outcomes[outcome as usize] += 1;
                self.latency_micros += cost.latency.as_micros() as u64;
            }
            EndingKind::Cancelled => self.cancelled += 1,
            EndingKind::Failed => self.failed += 1,
            EndingKind::Dropped(reason) => self.drops[reason as usize] += 1,
        }
    }

    pub(crate) fn outcomes(&self) -> Outcomes {
        Outcomes::from_counts(self.outcomes)
    }

    pub(crate) fn drops(&self) -> Dropped {
        Dropped::from_counts(self.drops)
    }

    pub(crate) fn searched(&self) -> u64 {
        self.outcomes.iter().sum()
    }

    /// The time that workers spent on its searches.
    pub(crate) fn seconds(&self) -> f64 {
        self.search_nanos as f64 / 1e9
    }

    /// The sum over the searches that ran to their end.
    pub(crate) fn latency_seconds(&self) -> f64 {
        self.latency_micros as f64 / 1e6
    }

    pub(crate) fn mean_latency_ms(&self) -> f64 {
        (self.latency_micros / self.searched().max(1)) as f64 / 1000.0
    }

    /// Its part of the search time of `all`, from 0 to 1. Where that is none, its part of the nodes.
    pub(crate) fn part_of(&self, all: &Self) -> f64 {
        match all.search_nanos {
            0 => self.expanded as f64 / all.expanded.max(1) as f64,
            nanos => self.search_nanos as f64 / nanos as f64,
        }
    }

    /// Orders tallies. On a simulated clock a search takes no time, and its nodes decide.
    pub(crate) fn cost(&self) -> (u64, u64, u64) {
        (self.search_nanos, self.expanded, self.submitted)
    }

    fn combined(self, other: Self, combine: fn(u64, u64) -> u64) -> Self {
        Self {
            submitted: combine(self.submitted, other.submitted),
            cancelled: combine(self.cancelled, other.cancelled),
            failed: combine(self.failed, other.failed),
            expanded: combine(self.expanded, other.expanded),
            search_nanos: combine(self.search_nanos, other.search_nanos),
            latency_micros: combine(self.latency_micros, other.latency_micros),
            outcomes: std::array::from_fn(|at| combine(self.outcomes[at], other.outcomes[at])),
            drops: std::array::from_fn(|at| combine(self.drops[at], other.drops[at])),
        }
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combined(other, u64::saturating_add)
    }
}

impl Sub for Tally {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combined(other, u64::saturating_sub)
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), Add::add)
    }
}

impl From<Tally> for TallyJson {
    fn from(tally: Tally) -> Self {
        Self {
            submitted: tally.submitted,
            searched: tally.searched(),
            found: tally.outcomes().found,
            cancelled: tally.cancelled,
            failed: tally.failed,
            dropped: tally.drops().total(),
            seconds: tally.seconds(),
            expanded: tally.expanded,
            mean_latency_ms: tally.mean_latency_ms(),
            outcomes: tally.outcomes(),
            drops: tally.drops(),
        }
    }
}

impl LocatedTally {
    pub(super) fn count(&mut self, receipt: &Receipt) {
        self.tally.submitted += 1;
        self.tally.count_ending(receipt);
        self.at = [receipt.start.x, receipt.start.y, receipt.start.z];
    }
}

impl AddAssign<&Self> for LocatedTally {
    fn add_assign(&mut self, later: &Self) {
        *self = Self { tally: self.tally + later.tally, at: later.at };
    }
}

//! Counts how tasks end. At rest, every submitted task is in exactly one count.

use std::sync::atomic::{AtomicU64, Ordering};

use crossbeam_deque::Injector;
use serde::Serialize;

use super::receipt::{EndingKind, Receipt};
use super::threads::sync::AtomicUsize;
use super::{DropReason, Outcome};

/// A queue's counts since its start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct QueueStats {
    /// The sum of `searched`, `cancelled`, `failed`, `pending` and all of `dropped`.
    pub submitted: u64,
    /// Searches that ran to their end, whatever the outcome.
    pub searched: u64,
    /// Those of them that found a path.
    pub found: u64,
    /// Tasks that their owners cancelled.
    pub cancelled: u64,
    /// Searches that panicked.
    pub failed: u64,
    /// Tasks that are waiting or being searched.
    pub pending: u64,
    /// The most tasks that ever waited at once.
    pub peak_queued: u64,
    /// Tasks that the queue shed.
    pub dropped: Dropped,
    /// How the searches ended. They add up to `searched`.
    pub outcomes: Outcomes,
}

/// Searches, by [`Outcome`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Outcomes {
    /// [`Outcome::Found`].
    pub found: u64,
    /// [`Outcome::Unreachable`].
    pub unreachable: u64,
    /// [`Outcome::SearchLimit`].
    pub search_limit: u64,
    /// [`Outcome::StartBlocked`].
    pub start_blocked: u64,
    /// [`Outcome::Unloaded`].
    pub unloaded: u64,
}

impl Outcomes {
    pub(super) const KINDS: usize = 5;

    /// From a count at the index of each [`Outcome`].
    pub(super) fn from_counts(counts: [u64; Self::KINDS]) -> Self {
        Self {
            found: counts[Outcome::Found as usize],
            unreachable: counts[Outcome::Unreachable as usize],
            search_limit: counts[Outcome::SearchLimit as usize],
            start_blocked: counts[Outcome::StartBlocked as usize],
            unloaded: counts[Outcome::Unloaded as usize],
        }
    }

    /// Each count with its name in the status JSON.
    pub(crate) fn named(&self) -> [(&'static str, u64); Self::KINDS] {
        [
            ("found", self.found),
            ("unreachable", self.unreachable),
            ("search-limit", self.search_limit),
            ("start-blocked", self.start_blocked),
            ("unloaded", self.unloaded),
        ]
    }
}

/// Shed tasks, by [`DropReason`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Dropped {
    /// [`DropReason::Stale`].
    pub stale: u64,
    /// [`DropReason::OwnerGone`].
    pub owner_gone: u64,
    /// [`DropReason::Far`].
    pub far: u64,
    /// [`DropReason::Overflow`].
    pub overflow: u64,
    /// [`DropReason::OverShare`].
    pub over_share: u64,
}

impl Dropped {
    pub(super) const KINDS: usize = 5;

    /// For every reason together.
    pub fn total(&self) -> u64 {
        self.owner_gone + self.for_overload()
    }

    /// Those whose answers were still wanted.
    pub(crate) fn for_overload(&self) -> u64 {
        self.stale + self.far + self.overflow + self.over_share
    }

    /// From a count at the index of each [`DropReason`].
    pub(super) fn from_counts(counts: [u64; Self::KINDS]) -> Self {
        Self {
            stale: counts[DropReason::Stale as usize],
            owner_gone: counts[DropReason::OwnerGone as usize],
            far: counts[DropReason::Far as usize],
            overflow: counts[DropReason::Overflow as usize],
            over_share: counts[DropReason::OverShare as usize],
        }
    }

    /// Each count with its name in the status JSON.
    pub(crate) fn named(&self) -> [(&'static str, u64); Self::KINDS] {
        [
            ("overflow", self.overflow),
            ("stale", self.stale),
            ("far", self.far),
            ("owner_gone", self.owner_gone),
            ("over_share", self.over_share),
        ]
    }
}

#[derive(Debug, Default)]
pub(super) struct Counters {
    pub(super) waiting: AtomicUsize,
    /// Those of them that are beyond their mods' shares.
    pub(super) waiting_over_share: AtomicU64,
    pub(super) running: AtomicUsize,
    /// Of the tasks that have ended, until the queue collects them.
    pub(super) receipts: Injector<Receipt>,
    outcomes: [AtomicU64; Outcomes::KINDS],
    cancelled: AtomicU64,
    failed: AtomicU64,
    dropped: [AtomicU64; Dropped::KINDS],
}

impl Counters {
    pub(super) fn waiting(&self) -> usize {
        self.waiting.load(Ordering::Acquire)
    }

    pub(super) fn waiting_over_share(&self) -> usize {
        self.waiting_over_share.load(Ordering::Relaxed) as usize
    }

    pub(super) fn count(&self, receipt: Receipt) {
        let counter = match receipt.ending {
            EndingKind::Searched(outcome) => &self.outcomes[outcome as usize],
            EndingKind::Cancelled => &self.cancelled,
            EndingKind::Failed => &self.failed,
            EndingKind::Dropped(reason) => &self.dropped[reason as usize],
        };
        counter.fetch_add(1, Ordering::Relaxed);
        if receipt.source.is_some() || matches!(receipt.ending, EndingKind::Searched(_)) {
            self.receipts.push(receipt);
        }
    }

    /// While workers run, the counts are read one after another, and may be a few tasks apart.
    pub(super) fn read(&self, submitted: u64, peak_queued: u64) -> QueueStats {
        let read = |counter: &AtomicU64| counter.load(Ordering::Relaxed);
        let searches = self.outcomes.each_ref().map(read);
        let outcomes = Outcomes::from_counts(searches);
        QueueStats {
            submitted,
            found: outcomes.found,
            searched: searches.iter().sum(),
            cancelled: read(&self.cancelled),
            failed: read(&self.failed),
            pending: (self.waiting() + self.running.load(Ordering::Relaxed)) as u64,
            peak_queued,
            dropped: Dropped::from_counts(self.dropped.each_ref().map(read)),
            outcomes,
        }
    }
}

//! Counts how tasks end. At rest, every submitted task is in exactly one count.

use std::sync::atomic::{AtomicU64, Ordering};

use serde::Serialize;

use super::threads::sync::AtomicUsize;
use super::{DropReason, Ending, Outcome};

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
}

impl Dropped {
    /// For every reason together.
    pub fn total(&self) -> u64 {
        self.stale + self.owner_gone + self.far + self.overflow
    }
}

#[derive(Debug, Default)]
pub(super) struct Counters {
    pub(super) waiting: AtomicUsize,
    pub(super) running: AtomicUsize,
    searched: AtomicU64,
    found: AtomicU64,
    cancelled: AtomicU64,
    failed: AtomicU64,
    dropped: [AtomicU64; 4],
}

impl Counters {
    pub(super) fn waiting(&self) -> usize {
        self.waiting.load(Ordering::Acquire)
    }

    pub(super) fn count(&self, ending: &Ending) {
        let counter = match ending {
            Ending::Searched(answer) => {
                self.found.fetch_add((answer.outcome == Outcome::Found).into(), Ordering::Relaxed);
                &self.searched
            }
            Ending::Cancelled => &self.cancelled,
            Ending::Failed => &self.failed,
            Ending::Dropped(reason) => &self.dropped[*reason as usize],
        };
        counter.fetch_add(1, Ordering::Relaxed);
    }

    /// While workers run, the counts are read one after another, and may be a few tasks apart.
    pub(super) fn read(&self, submitted: u64, peak_queued: u64) -> QueueStats {
        let read = |counter: &AtomicU64| counter.load(Ordering::Relaxed);
        let dropped = |reason: DropReason| read(&self.dropped[reason as usize]);
        QueueStats {
            submitted,
            found: read(&self.found),
            searched: read(&self.searched),
            cancelled: read(&self.cancelled),
            failed: read(&self.failed),
            pending: (self.waiting() + self.running.load(Ordering::Relaxed)) as u64,
            peak_queued,
            dropped: Dropped {
                stale: dropped(DropReason::Stale),
                owner_gone: dropped(DropReason::OwnerGone),
                far: dropped(DropReason::Far),
                overflow: dropped(DropReason::Overflow),
            },
        }
    }
}

//! One request on its way through the queue.
//!
//! Invariant: a task ends exactly once. Whoever wins the one compare-and-swap that takes it
//! out of the waiting state, be it a worker, the queue or its owner, gives it its ending.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::counters::Counters;
use super::receipt::{Receipt, SearchCost, SourceId};
use super::shares::SharePlace;
use super::threads::sync::{AtomicBool, OnceLock};
use super::{DropReason, Ending, Request};
use crate::world::EntityId;

/// A handle to a submitted request. Dropping it does not cancel the request.
#[derive(Clone, Debug)]
pub struct PathfinderTask(pub(super) Arc<Task>);

/// What the queue should know about a task. The default is an urgent task with no owner.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TaskOptions {
    /// Whose task it is, for [`PathQueue::owner_gone`](super::PathQueue::owner_gone).
    pub owner: Option<EntityId>,
    /// How far away the nearest player is. With no player, nothing is far.
    pub player_distance: Option<f64>,
    /// Bulk work waits in the back band, and never displaces a creature's task.
    pub bulk: bool,
    /// Being far puts it in the back band, but does not get it dropped.
    pub exempt_from_far_rule: bool,
}

/// When workers serve a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Band {
    /// First, under pressure.
    Front,
    Back,
    /// When no other task waits.
    OverShare,
}

/// What the queue has decided about a new task.
pub(super) struct Admission {
    pub(super) band: Band,
    pub(super) source: Option<SourceId>,
    pub(super) share_place: Option<SharePlace>,
}

#[derive(Debug)]
pub(super) struct Task {
    pub(super) request: Request,
    pub(super) owner: Option<EntityId>,
    pub(super) enqueued_at: Duration,
    /// Orders tasks by age, even when the clock stands still.
    pub(super) number: u64,
    pub(super) band: Band,
    source: Option<SourceId>,
    share_place: Option<SharePlace>,
    /// It waits outside the deques for an iteration that can answer it.
    pub(super) parked: AtomicBool,
    claimed: AtomicBool,
    cancel_asked: AtomicBool,
    ending: OnceLock<Ending>,
    counters: Arc<Counters>,
}

impl PathfinderTask {
    /// How it ended, once it has.
    pub fn ending(&self) -> Option<&Ending> {
        self.0.ending.get()
    }

    /// Blocks until it has ended. Never call this on the thread that syncs the map, which a
    /// parked task is waiting for.
    pub fn wait(&self) -> &Ending {
        self.0.ending.wait()
    }

    /// Ends it if it is waiting. A running search stops soon, unless it finishes first.
    pub fn cancel(&self) {
        self.0.cancel_asked.store(true, Ordering::Relaxed);
        self.0.end_waiting(Ending::Cancelled);
    }
}

impl Task {
    /// A task that counts as waiting from now on.
    pub(super) fn new(
        request: Request,
        owner: Option<EntityId>,
        enqueued_at: Duration,
        number: u64,
        Admission { band, source, share_place }: Admission,
        counters: Arc<Counters>,
    ) -> Self {
        counters.waiting.fetch_add(1, Ordering::Relaxed);
        if band == Band::OverShare {
            counters.waiting_over_share.fetch_add(1, Ordering::Relaxed);
        }
        let [parked, claimed, cancel_asked] = [false; 3].map(AtomicBool::new);
        let ending = OnceLock::new();
        Self {
            request,
            owner,
            enqueued_at,
            number,
            band,
            source,
            share_place,
            parked,
            claimed,
            cancel_asked,
            ending,
            counters,
        }
    }

    pub(super) fn is_waiting(&self) -> bool {
        !self.claimed.load(Ordering::Acquire)
    }

    pub(super) fn cancel_was_asked(&self) -> bool {
        self.cancel_asked.load(Ordering::Relaxed)
    }

    fn claim(&self) -> bool {
        let won =
            self.claimed.compare_exchange(false, true, Ordering::AcqRel, Ordering::Acquire).is_ok();
        if won {
            if let Some(place) = &self.share_place {
                place.release();
            }
            if self.band == Band::OverShare {
                self.counters.waiting_over_share.fetch_sub(1, Ordering::Relaxed);
            }
            // Whoever sees the freed place must also see that this task no longer waits.
            self.counters.waiting.fetch_sub(1, Ordering::Release);
        }
        won
    }

    /// Ends it, unless someone else has claimed it. Tells whether it did.
    pub(super) fn end_waiting(&self, ending: Ending) -> bool {
        let won = self.claim();
        if won {
            let ending = match ending {
                Ending::Dropped(DropReason::Stale | DropReason::Overflow)
                    if self.band == Band::OverShare =>
                {
                    Ending::Dropped(DropReason::OverShare)
                }
                other => other,
            };
            self.count(&ending, SearchCost::default());
            self.ending.get_or_init(|| ending);
        }
        won
    }

    /// Claims it for a search, unless someone else has claimed it. Tells whether it did.
    pub(super) fn begin_search(&self) -> bool {
        let won = self.claim();
        if won {
            self.counters.running.fetch_add(1, Ordering::Relaxed);
        }
        won
    }

    /// For the one whose [`begin_search`](Self::begin_search) claimed it.
    pub(super) fn end_search(&self, ending: Ending, cost: SearchCost) {
        self.count(&ending, cost);
        self.counters.running.fetch_sub(1, Ordering::Relaxed);
        self.ending.get_or_init(|| ending);
    }

    fn count(&self, ending: &Ending, cost: SearchCost) {
        let (source, owner, start) = (self.source, self.owner, self.request.start.cell());
        self.counters.count(Receipt { source, owner, start, ending: ending.into(), cost });
    }
}

//! The bounded queue of path requests, filled by one thread and drained by the workers.
//!
//! `submit` never refuses and never waits. A full queue sheds obsolete tasks first and then
//! the oldest, whose creature has probably moved since it asked. Every step is O(1), amortised.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use arc_swap::ArcSwap;

use super::attribution::{Attribution, Source};
use super::deques::Deques;
use super::ledger::{Lane, Ledger};
use super::receipt::EndingKind;
use super::shared::QueueShared;
use super::shares::Shares;
use super::task::Task;
use super::{
    DropReason, Ending, PathWorker, PathfinderTask, PathfindingSettings, QueueStats, Request,
    TaskOptions,
};
use crate::nav::{Iteration, NavReader};
use crate::threads::Clock;
use crate::util::RecentTimings;
use crate::world::EntityId;

/// Dead entries that are put up with, beyond one for each live one.
const PURGE_SLACK: usize = 64;
/// Receipts are also collected after this many tasks, so that a flood cannot pile them up.
const COLLECT_EVERY: u64 = 4096;

/// The queue's end for the thread that submits tasks. Call [`maintain`](Self::maintain) once
/// a tick, after the map's sync. Dropping the queue cancels the tasks that wait.
pub struct PathQueue {
    pub(super) shared: Arc<QueueShared>,
    pub(super) settings: PathfindingSettings,
    pub(super) ledger: Ledger,
    parked: Vec<Arc<Task>>,
    submitted: u64,
    peak_queued: usize,
    /// The same since [`take_peak`](Self::take_peak) was last called.
    recent_peak: usize,
    pub(super) shares: Shares,
    /// From enqueue to the end of the search.
    pub(crate) latency: RecentTimings,
    /// Only the server's own queue keeps these figures.
    pub(crate) attribution: Option<Attribution>,
    /// While a test keeps one: every task that has been submitted.
    #[cfg(test)]
    pub(crate) journal: Option<Vec<(PathfinderTask, TaskOptions)>>,
}

impl PathQueue {
    /// An empty queue for one map.
    pub fn new(settings: PathfindingSettings, map: NavReader, clock: Arc<dyn Clock>) -> Self {
        let shared = Arc::new(QueueShared {
            deques: Deques::default(),
            counters: Arc::default(),
            settings: ArcSwap::from_pointee(settings.clone()),
            map,
            clock,
            is_stopping: AtomicBool::new(false),
        });
        let (ledger, parked, latency) = Default::default();
        Self {
            shared,
            settings,
            ledger,
            parked,
            submitted: 0,
            peak_queued: 0,
            recent_peak: 0,
            shares: Shares::default(),
            latency,
            attribution: None,
            #[cfg(test)]
            journal: None,
        }
    }

    /// A new worker for this queue, for the caller to tick. A [`WorkerPool`](super::WorkerPool)
    /// does that on named threads.
    pub fn worker(&self) -> PathWorker {
        PathWorker::new(self.shared.clone())
    }

    /// The settings in force.
    pub fn settings(&self) -> &PathfindingSettings {
        &self.settings
    }

    /// Applies new settings at once. A lower cap sheds the tasks beyond it.
    pub fn configure(&mut self, settings: PathfindingSettings) {
        self.shared.settings.store(Arc::new(settings.clone()));
        self.settings = settings;
        self.drop_stale(self.shared.clock.now());
        while self.settings.max_queued > 0 && self.queued() > self.settings.max_queued as usize {
            self.shed_for(Lane::Front);
        }
    }

    /// Enqueues a request. The task may have been dropped by the time this returns.
    pub fn submit(&mut self, request: Request, options: TaskOptions) -> PathfinderTask {
        self.submit_from(Source::other(None), request, options)
    }

    pub(crate) fn submit_from(
        &mut self,
        source: Source,
        request: Request,
        options: TaskOptions,
    ) -> PathfinderTask {
        let (now, lane) = (self.shared.clock.now(), self.lane_for(&options));
        let (lane, refusal) = if self.has_used_its_share(source.modid) {
            (Lane::OverShare, self.make_room_over_share(lane, now).err())
        } else {
            (lane, self.make_room(lane, now).err())
        };
        self.submitted += 1;
        if self.submitted.is_multiple_of(COLLECT_EVERY) {
            self.collect_receipts();
        }
        let (admission, counters) = (self.admit(source, lane), self.shared.counters.clone());
        let task =
            Arc::new(Task::new(request, options.owner, now, self.submitted, admission, counters));
        if let Some(reason) = refusal {
            task.end_waiting(Ending::Dropped(reason));
        } else {
            self.ledger.record(&task, lane);
            self.recent_peak = self.recent_peak.max(self.queued());
            self.peak_queued = self.peak_queued.max(self.recent_peak);
            self.dispatch(task.clone(), &self.shared.map.pin());
            if self.ledger.recorded() > 2 * self.queued() + PURGE_SLACK {
                self.purge();
            }
        }
        #[cfg(test)]
        if let Some(journal) = &mut self.journal {
            journal.push((PathfinderTask(task.clone()), options));
        }
        PathfinderTask(task)
    }

    /// Drops the waiting tasks of an owner that is gone, dead, inactive or despawning.
    pub fn owner_gone(&mut self, owner: EntityId) {
        for task in self.ledger.take_tasks_of(owner) {
            task.end_waiting(Ending::Dropped(DropReason::OwnerGone));
        }
    }

    /// Cancels the searches that are running, and all later ones, so that the workers can be
    /// joined at once.
    pub(crate) fn cancel_searches(&self) {
        self.shared.is_stopping.store(true, Ordering::Relaxed);
    }

    /// Drops the stale tasks, and releases those that the active iteration can now answer.
    pub fn maintain(&mut self) {
        self.drop_stale(self.shared.clock.now());
        let iteration = self.shared.map.pin();
        let mut parked = std::mem::take(&mut self.parked);
        parked.extend(std::iter::from_fn(|| self.shared.deques.take_returned()));
        for task in parked.into_iter().filter(|task| task.is_waiting()) {
            self.dispatch(task, &iteration);
        }
        self.collect_receipts();
    }

    /// Adds the tasks that have ended to the figures.
    pub(crate) fn collect_receipts(&mut self) {
        let now = self.shared.clock.now();
        while let Some(receipt) = self.shared.counters.receipts.steal().success() {
            if let EndingKind::Searched(_) = receipt.ending {
                self.latency.record(receipt.cost.latency, now);
            }
            if let Some(attribution) = &mut self.attribution {
                attribution.count_ended(&receipt, now);
            }
        }
    }

    /// How many tasks wait, parked ones included.
    pub fn queued(&self) -> usize {
        // The count lags for a moment behind a worker's claim; the ledger may know better.
        self.shared.counters.waiting().min(self.ledger.len())
    }

    /// The counts since the start.
    pub fn stats(&self) -> QueueStats {
        self.shared.counters.read(self.submitted, self.peak_queued as u64)
    }

    /// The most tasks that have waited at once since the last call.
    pub(crate) fn take_peak(&mut self) -> usize {
        let queued = self.queued();
        std::mem::replace(&mut self.recent_peak, queued)
    }

    /// Gives a task to the workers, or parks it until an iteration can answer it.
    fn dispatch(&mut self, task: Arc<Task>, iteration: &Iteration) {
        let is_ready = task.request.is_ready_in(iteration).is_ok();
        task.parked.store(!is_ready, Ordering::Relaxed);
        if is_ready { self.shared.deques.push(&task) } else { self.parked.push(task) }
    }

    fn purge(&mut self) {
        self.ledger.purge();
        self.parked.retain(|task| task.is_waiting());
        self.shared.deques.purge();
    }
}

impl Drop for PathQueue {
    fn drop(&mut self) {
        while let Some(task) = self.ledger.oldest(Lane::ALL) {
            task.end_waiting(Ending::Cancelled);
        }
    }
}

//! The bounded queue of path requests, filled by one thread and drained by the workers.
//!
//! `submit` never refuses and never waits. A full queue sheds obsolete tasks first and then
//! the oldest, whose creature has probably moved since it asked. Every step is O(1), amortised.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use arc_swap::ArcSwap;
use crossbeam_deque::Injector;

use super::counters::Counters;
use super::deques::Deques;
use super::ledger::{Lane, Ledger};
use super::task::Task;
use super::{
    DropReason, Ending, NotReady, PathWorker, PathfinderTask, PathfindingSettings, QueueStats,
    Request, TaskOptions,
};
use crate::nav::{Iteration, NavReader};
use crate::threads::{Clock, Percentiles, Timings};
use crate::world::EntityId;

/// Dead entries that are put up with, beyond one for each live one.
const PURGE_SLACK: usize = 64;

/// The queue's end for the thread that submits tasks. Call [`maintain`](Self::maintain) once
/// a tick, after the map's sync. Dropping the queue cancels the tasks that wait.
pub struct PathQueue {
    pub(super) shared: Arc<Shared>,
    settings: PathfindingSettings,
    pub(super) ledger: Ledger,
    parked: Vec<Arc<Task>>,
    submitted: u64,
    peak_queued: usize,
    latency: Timings,
    /// While a test keeps one: every task that has been submitted.
    #[cfg(test)]
    pub(crate) journal: Option<Vec<(PathfinderTask, TaskOptions)>>,
}

/// What the workers see of the queue.
pub(super) struct Shared {
    pub(super) deques: Deques,
    pub(super) counters: Arc<Counters>,
    pub(super) settings: ArcSwap<PathfindingSettings>,
    pub(super) map: NavReader,
    pub(super) clock: Arc<dyn Clock>,
    /// From enqueue to the end of the search, until `maintain` collects them.
    pub(super) latencies: Injector<Duration>,
}

impl PathQueue {
    /// An empty queue for one map.
    pub fn new(settings: PathfindingSettings, map: NavReader, clock: Arc<dyn Clock>) -> Self {
        let shared = Arc::new(Shared {
            deques: Deques::default(),
            counters: Arc::default(),
            settings: ArcSwap::from_pointee(settings.clone()),
            map,
            clock,
            latencies: Injector::new(),
        });
        let (ledger, parked, latency) = Default::default();
        Self {
            shared,
            settings,
            ledger,
            parked,
            submitted: 0,
            peak_queued: 0,
            latency,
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
        let (now, lane) = (self.shared.clock.now(), self.lane_for(&options));
        let refusal = self.make_room(lane, now).err();
        self.submitted += 1;
        let front_band = lane == Lane::Front && self.settings.priority_enabled;
        let counters = self.shared.counters.clone();
        let task =
            Arc::new(Task::new(request, options.owner, now, self.submitted, front_band, counters));
        if let Some(reason) = refusal {
            task.end_waiting(Ending::Dropped(reason));
        } else {
            self.ledger.record(&task, lane);
            self.peak_queued = self.peak_queued.max(self.queued());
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

    /// Drops the stale tasks, and releases those that the active iteration can now answer.
    pub fn maintain(&mut self) {
        self.drop_stale(self.shared.clock.now());
        let iteration = self.shared.map.pin();
        let mut parked = std::mem::take(&mut self.parked);
        parked.extend(std::iter::from_fn(|| self.shared.deques.take_returned()));
        for task in parked.into_iter().filter(|task| task.is_waiting()) {
            self.dispatch(task, &iteration);
        }
        while let Some(latency) = self.shared.latencies.steal().success() {
            self.latency.record(latency);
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

    pub(crate) fn latency(&self) -> Percentiles {
        self.latency.percentiles()
    }

    pub(crate) fn is_under_pressure(&self) -> bool {
        self.settings.pressure_depth().is_some_and(|depth| self.queued() >= depth)
    }

    fn is_full(&self) -> bool {
        self.settings.max_queued > 0 && self.queued() >= self.settings.max_queued as usize
    }

    fn lane_for(&self, options: &TaskOptions) -> Lane {
        let far = options.player_distance.is_some_and(|distance| self.settings.is_far(distance));
        match (far, options.bulk) {
            _ if !self.settings.priority_enabled => Lane::Front,
            (true, _) if !options.exempt_from_far_rule => Lane::Far,
            (false, false) => Lane::Front,
            _ => Lane::Back,
        }
    }

    /// Sheds what has to go for a newcomer, or says why the newcomer has to.
    fn make_room(&mut self, lane: Lane, now: Duration) -> Result<(), DropReason> {
        if self.is_full() || self.is_under_pressure() {
            self.drop_stale(now);
        }
        if self.settings.drop_far_tasks_under_pressure && self.is_under_pressure() {
            if lane == Lane::Far {
                return Err(DropReason::Far);
            }
            // Without a cap, what has been let in is never pruned.
            while self.settings.max_queued > 0 && self.drop_oldest(&[Lane::Far], DropReason::Far) {}
        }
        while self.is_full() {
            if !self.shed_for(lane) && self.is_full() {
                return Err(DropReason::Overflow);
            }
        }
        Ok(())
    }

    /// Drops the oldest task that a newcomer to `lane` may displace, if there is one.
    fn shed_for(&mut self, lane: Lane) -> bool {
        let back_band_first = lane != Lane::Front || self.is_under_pressure();
        back_band_first && self.drop_oldest(Lane::BACK_BAND, DropReason::Overflow)
            || lane == Lane::Front && self.drop_oldest(Lane::ALL, DropReason::Overflow)
    }

    /// True also if a worker claims that task first, which frees its place just as well.
    fn drop_oldest(&mut self, lanes: &[Lane], reason: DropReason) -> bool {
        self.ledger.oldest(lanes).map(|task| task.end_waiting(Ending::Dropped(reason))).is_some()
    }

    fn drop_stale(&mut self, now: Duration) {
        while let Some(task) = self.ledger.oldest(Lane::ALL)
            && self.settings.is_stale(now.saturating_sub(task.enqueued_at))
        {
            task.end_waiting(Ending::Dropped(DropReason::Stale));
        }
    }

    /// Gives a task to the workers, or parks it until an iteration can answer it.
    fn dispatch(&mut self, task: Arc<Task>, iteration: &Iteration) {
        let readiness = task.request.class_in(iteration);
        task.parked.store(readiness.is_err(), Ordering::Relaxed);
        match readiness {
            Ok(_) => self.shared.deques.push(&task),
            Err(not_ready) => {
                if not_ready == NotReady::Body {
                    self.shared.map.want(&task.request.body);
                }
                self.parked.push(task);
            }
        }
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

//! A worker: takes tasks from the queue, and searches each with its own `AStar`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::deques::{LocalDeque, Seat};
use super::receipt::SearchCost;
use super::shared::QueueShared;
use super::task::Task;
use super::threads::{AsyncServerSystem, Waker, panic_message};
use super::{AStar, Answer, DropReason, Ending, Outcome, Request};
use crate::nav::Iteration;
use crate::util::Timings;

const TASKS_PER_TICK: usize = 100;
/// An enqueue wakes an idle worker at once; this only keeps its ticks showing in the log.
const IDLE_INTERVAL: Duration = Duration::from_secs(1);

/// Serves a [`PathQueue`](super::PathQueue), up to 100 tasks a tick. When it is dropped, its
/// local tasks go back to the queue.
pub struct PathWorker {
    queue: Arc<QueueShared>,
    pub(super) seat: Arc<Seat>,
    local: LocalDeque,
    astar: AStar,
    may_sleep: bool,
    period: Period,
}

/// A task that a worker has claimed, and the iteration that is pinned for its search.
pub(super) struct Claim {
    pub(super) task: Arc<Task>,
    pub(super) iteration: Arc<Iteration>,
    began: Duration,
}

/// What has happened since the last line in the log.
#[derive(Default)]
struct Period {
    searched: u64,
    found: u64,
    dropped: u64,
    stolen_before: u64,
    busy: Duration,
    waits: Timings,
}

impl PathWorker {
    pub(super) fn new(queue: Arc<QueueShared>) -> Self {
        let local = LocalDeque::new_fifo();
        let seat = queue.deques.join(&local);
        Self {
            queue,
            seat,
            local,
            astar: AStar::default(),
            may_sleep: false,
            period: Period::default(),
        }
    }

    /// Deals with the next waiting task, and tells whether there was one.
    pub(super) fn serve_one(&mut self) -> bool {
        let Some(task) = self.next_waiting() else { return false };
        if let Some(claim) = self.claim(task) {
            self.search(claim, AStar::search_until);
        }
        true
    }

    pub(super) fn next_waiting(&self) -> Option<Arc<Task>> {
        let depth = self.queue.settings.load().pressure_depth();
        let next = || {
            let counters = &self.queue.counters;
            let pressure = depth
                .is_some_and(|depth| counters.waiting() >= depth + counters.waiting_over_share());
            self.queue.deques.next(&self.seat, &self.local, pressure)
        };
        std::iter::from_fn(next).find(|task| task.is_waiting())
    }

    /// `None` if the task is stale, has to wait for a later iteration, or was claimed by another.
    pub(super) fn claim(&mut self, task: Arc<Task>) -> Option<Claim> {
        let began = self.queue.clock.now();
        let age = began.saturating_sub(task.enqueued_at);
        if self.queue.settings.load().is_stale(age) {
            self.period.dropped += u64::from(task.end_waiting(Ending::Dropped(DropReason::Stale)));
            return None;
        }
        let iteration = self.queue.map.pin();
        if task.request.is_ready_in(&iteration).is_err() {
            if !task.parked.swap(true, Ordering::Relaxed) {
                self.queue.deques.give_back(task);
            }
            return None;
        }
        task.begin_search().then(|| {
            self.period.waits.record(age);
            Claim { task, iteration, began }
        })
    }

    /// Ends a claimed task with what `search` returns.
    pub(super) fn search(
        &mut self,
        Claim { task, iteration, began }: Claim,
        search: impl FnOnce(&mut AStar, &Iteration, &Request, &dyn Fn() -> bool) -> Answer,
    ) {
        let cancelled =
            || task.cancel_was_asked() || self.queue.is_stopping.load(Ordering::Relaxed);
        let answer = catch_unwind(AssertUnwindSafe(|| {
            search(&mut self.astar, &iteration, &task.request, &cancelled)
        }));
        let now = self.queue.clock.now();
        let cost = SearchCost {
            time: now.saturating_sub(began),
            latency: now.saturating_sub(task.enqueued_at),
            expanded: answer.as_ref().map_or(0, |answer| answer.expanded),
        };
        let ending = match answer {
            Ok(_) if cancelled() => Ending::Cancelled,
            Ok(answer) => {
                self.seat.searched.fetch_add(1, Ordering::Relaxed);
                self.period.searched += 1;
                self.period.found += u64::from(answer.outcome == Outcome::Found);
                Ending::Searched(answer)
            }
            Err(panic) => {
                let message = panic_message(&*panic);
                log::error!("A search panicked: {message}. It was {:?}", task.request);
                self.astar = AStar::default();
                Ending::Failed
            }
        };
        task.end_search(ending, cost);
    }
}

impl AsyncServerSystem for PathWorker {
    fn on_separate_thread_tick(&mut self) {
        let started = self.queue.clock.now();
        self.queue.deques.go_busy(&self.seat);
        let ran_dry = (0..TASKS_PER_TICK)
            .any(|_| self.seat.retiring.load(Ordering::Relaxed) || !self.serve_one());
        self.may_sleep = ran_dry && self.queue.deques.go_idle(&self.seat);
        self.period.busy += self.queue.clock.now().saturating_sub(started);
    }

    fn off_thread_interval(&self) -> Duration {
        if self.may_sleep { IDLE_INTERVAL } else { Duration::ZERO }
    }

    fn on_thread_start(&mut self, waker: Waker) {
        self.seat.waker.get_or_init(|| waker);
    }

    fn report(&mut self, period: Duration) -> Option<String> {
        let stolen = self.seat.stolen.load(Ordering::Relaxed);
        let Period { searched, found, dropped, stolen_before, busy, waits } = std::mem::replace(
            &mut self.period,
            Period { stolen_before: stolen, ..Period::default() },
        );
        Some(format!(
            "{searched} searched ({found} found), {} stolen, {dropped} dropped, busy {:.0}%, wait p99 {:.1} ms",
            stolen - stolen_before,
            100.0 * busy.div_duration_f64(period),
            waits.percentiles().p99,
        ))
    }
}

impl Drop for PathWorker {
    fn drop(&mut self) {
        self.queue.deques.leave(&self.seat, &self.local);
    }
}

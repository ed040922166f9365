//! A worker: takes tasks from the queue, and searches each with its own `AStar`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::deques::{LocalDeque, Seat};
use super::queue::Shared;
use super::task::Task;
use super::{AStar, Answer, DropReason, Ending, Outcome};
use crate::threads::{AsyncServerSystem, Timings, Waker, panic_message};

const TASKS_PER_TICK: usize = 100;
/// An enqueue wakes an idle worker at once; this only keeps its ticks showing in the log.
const IDLE_INTERVAL: Duration = Duration::from_secs(1);

/// Serves a [`PathQueue`](super::PathQueue), up to 100 tasks a tick. When it is dropped, its
/// local tasks go back to the queue.
pub struct PathWorker {
    queue: Arc<Shared>,
    pub(super) seat: Arc<Seat>,
    local: LocalDeque,
    astar: AStar,
    may_sleep: bool,
    period: Period,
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
    pub(super) fn new(queue: Arc<Shared>) -> Self {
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
        let settings = self.queue.settings.load();
        let task = loop {
            let pressure = settings
                .pressure_depth()
                .is_some_and(|depth| self.queue.counters.waiting() >= depth);
            match self.queue.deques.next(&self.seat, &self.local, pressure) {
                Some(task) if task.is_waiting() => break task,
                Some(_) => {}
                None => return false,
            }
        };
        let age = self.queue.clock.now().saturating_sub(task.enqueued_at);
        if settings.is_stale(age) {
            self.period.dropped += u64::from(task.end_waiting(Ending::Dropped(DropReason::Stale)));
            return true;
        }
        let iteration = self.queue.map.pin();
        match task.request.class_in(&iteration) {
            Ok(class) => {
                self.run(&task, age, |astar, stop| astar.search_until(class, &task.request, stop))
            }
            Err(_) if task.parked.swap(true, Ordering::Relaxed) => {}
            Err(_) => self.queue.deques.give_back(task),
        }
        true
    }

    pub(super) fn run(
        &mut self,
        task: &Task,
        age: Duration,
        search: impl FnOnce(&mut AStar, &dyn Fn() -> bool) -> Answer,
    ) {
        task.run(|| {
            self.period.waits.record(age);
            let cancelled = || task.cancel_was_asked();
            match catch_unwind(AssertUnwindSafe(|| search(&mut self.astar, &cancelled))) {
                Ok(_) if cancelled() => Ending::Cancelled,
                Ok(answer) => {
                    self.seat.searched.fetch_add(1, Ordering::Relaxed);
                    self.period.searched += 1;
                    self.period.found += u64::from(answer.outcome == Outcome::Found);
                    self.queue
                        .latencies
                        .push(self.queue.clock.now().saturating_sub(task.enqueued_at));
                    Ending::Searched(answer)
                }
                Err(panic) => {
                    log::error!(
                        "A search panicked: {}. It was {:?}",
                        panic_message(&*panic),
                        task.request
                    );
                    self.astar = AStar::default();
                    Ending::Failed
                }
            }
        });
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

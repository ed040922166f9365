//! How tasks reach workers: injectors, a local deque for each worker, stealing, and sleep.
//!
//! Every task goes into `all`, oldest first. A front-band task goes into `front` as well,
//! where workers look first under pressure. The claim on the task makes the copy harmless.
//! A task beyond its mod's share goes into `over_share` alone, where workers look last.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crossbeam_deque::Steal;

use super::task::{Band, Task};
use super::threads::Waker;
use super::threads::sync::{ArcSwap, AtomicBool, Injector, OnceLock, Stealer, Worker, fence};

/// Tasks in a local deque wait behind that worker's search, so it takes only a few.
const BATCH: usize = 4;

pub(super) type LocalDeque = Worker<Arc<Task>>;

#[derive(Default)]
pub(super) struct Deques {
    all: Injector<Arc<Task>>,
    front: Injector<Arc<Task>>,
    over_share: Injector<Arc<Task>>,
    /// Tasks that a worker could not search, because their body's tiles had been evicted.
    returned: Injector<Arc<Task>>,
    seats: ArcSwap<Vec<Arc<Seat>>>,
}

/// What other threads see of one worker.
pub(super) struct Seat {
    stealer: Stealer<Arc<Task>>,
    idle: AtomicBool,
    pub(super) waker: OnceLock<Waker>,
    pub(super) retiring: AtomicBool,
    pub(super) searched: AtomicU64,
    pub(super) stolen: AtomicU64,
}

/// `Retry` means that there was a race, not that the deque is empty.
fn take(mut steal: impl FnMut() -> Steal<Arc<Task>>) -> Option<Arc<Task>> {
    loop {
        match steal() {
            Steal::Success(task) => return Some(task),
            Steal::Empty => return None,
            Steal::Retry => std::hint::spin_loop(),
        }
    }
}

impl Deques {
    pub(super) fn push(&self, task: &Arc<Task>) {
        match task.band {
            Band::Front => {
                self.front.push(task.clone());
                self.all.push(task.clone());
            }
            Band::Back => self.all.push(task.clone()),
            Band::OverShare => self.over_share.push(task.clone()),
        }
        self.wake_one();
    }

    pub(super) fn give_back(&self, task: Arc<Task>) {
        self.returned.push(task);
    }

    pub(super) fn take_returned(&self) -> Option<Arc<Task>> {
        take(|| self.returned.steal())
    }

    /// Removes the dead entries, and keeps the order of the rest.
    pub(super) fn purge(&self) {
        for injector in [&self.all, &self.front, &self.over_share] {
            let entries = std::iter::from_fn(|| take(|| injector.steal()));
            let live: Vec<_> = entries.filter(|task| task.is_waiting()).collect();
            for task in live {
                injector.push(task);
                // A worker may have found the injector empty meanwhile, and gone to sleep.
                self.wake_one();
            }
        }
    }

    pub(super) fn join(&self, local: &LocalDeque) -> Arc<Seat> {
        let seat = Arc::new(Seat {
            stealer: local.stealer(),
            idle: AtomicBool::new(false),
            waker: OnceLock::new(),
            retiring: AtomicBool::new(false),
            searched: AtomicU64::new(0),
            stolen: AtomicU64::new(0),
        });
        self.seats.rcu(|seats| seats.iter().chain([&seat]).cloned().collect::<Vec<_>>());
        seat
    }

    /// Hands a worker's local tasks back.
    pub(super) fn leave(&self, seat: &Arc<Seat>, local: &LocalDeque) {
        self.seats.rcu(|seats| {
            seats.iter().filter(|other| !Arc::ptr_eq(other, seat)).cloned().collect::<Vec<_>>()
        });
        while let Some(task) = local.pop() {
            self.all.push(task);
            self.wake_one();
        }
        // The last wake may have gone to this worker, which will not act on it.
        self.wake_one();
    }

    /// The next entry for a worker, which may be dead. Its own deque holds older tasks than
    /// the injector, and only with nothing else to do does it rob another worker.
    pub(super) fn next(
        &self,
        seat: &Seat,
        local: &LocalDeque,
        under_pressure: bool,
    ) -> Option<Arc<Task>> {
        let urgent = under_pressure.then(|| take(|| self.front.steal())).flatten();
        let in_turn = urgent.or_else(|| local.pop()).or_else(|| self.refill(local));
        in_turn.or_else(|| self.rob(seat)).or_else(|| take(|| self.over_share.steal()))
    }

    fn refill(&self, local: &LocalDeque) -> Option<Arc<Task>> {
        let task = take(|| self.all.steal_batch_with_limit_and_pop(local, BATCH))?;
        if !local.is_empty() {
            // In mid-transfer the batch was in neither deque; a worker that looked then sleeps.
            self.wake_one();
        }
        Some(task)
    }

    fn rob(&self, thief: &Seat) -> Option<Arc<Task>> {
        let task = self.seats.load().iter().find_map(|victim| take(|| victim.stealer.steal()))?;
        thief.stolen.fetch_add(task.is_waiting().into(), Ordering::Relaxed);
        Some(task)
    }

    /// Tells whether the worker may sleep.
    ///
    /// The race: a push finds nobody idle just as the worker finds no task. Each side writes,
    /// fences and then reads what the other writes, so at least one of them sees the other.
    pub(super) fn go_idle(&self, seat: &Seat) -> bool {
        // Whoever takes this flag must also see the waker, or the worker sleeps on unmarked.
        seat.idle.store(true, Ordering::Release);
        fence(Ordering::SeqCst);
        self.all.is_empty()
            && self.over_share.is_empty()
            && self.seats.load().iter().all(|seat| seat.stealer.is_empty())
    }

    pub(super) fn go_busy(&self, seat: &Seat) {
        seat.idle.store(false, Ordering::Relaxed);
    }

    fn wake_one(&self) {
        fence(Ordering::SeqCst);
        let seats = self.seats.load();
        let claims = |seat: &&Arc<Seat>| {
            seat.idle.load(Ordering::Relaxed) && seat.idle.swap(false, Ordering::AcqRel)
        };
        if let Some(waker) = seats.iter().find(claims).and_then(|seat| seat.waker.get()) {
            waker.wake();
        }
    }

    #[cfg(test)]
    pub(super) fn entries(&self) -> usize {
        self.all.len() + self.front.len() + self.over_share.len()
    }
}

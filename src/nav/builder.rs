//! Hands batches of edits from the sync to the builder, and iterations back.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::Iteration;
use super::draft::{Job, State};
use super::threads::sync::{ArcSwapOption, AtomicBool, Mutex};
use super::threads::{AsyncServerSystem, Waker};

const TILES_PER_SLICE: usize = 4;
/// The stances whose aids are worked on in one go: a few milliseconds of work.
const AID_SLICE: usize = 50_000;

/// What the sync and the builder's thread share. With builds in the background, the sync
/// takes none of the locks while the builder could hold it.
#[derive(Default)]
pub(super) struct Workshop {
    /// Filled only while no build is under way, and `ordered` tells the builder when to look.
    job: Mutex<Option<Job>>,
    ordered: AtomicBool,
    pub(super) finished: ArcSwapOption<Iteration>,
    /// A class or its aids have become whole, and wait for a build to publish it.
    pub(super) class_finished: AtomicBool,
    waker: ArcSwapOption<Waker>,
    state: Mutex<State>,
}

impl Workshop {
    pub(super) fn order(&self, job: Job) {
        *self.job.lock() = Some(job);
        self.ordered.store(true, Ordering::SeqCst);
        if let Some(waker) = &*self.waker.load() {
            waker.wake();
        }
    }

    /// Does the ordered build, if there is one, and tells whether there was.
    fn run_ordered(&self, state: &mut State) -> bool {
        let ordered = self.ordered.swap(false, Ordering::SeqCst);
        let Some(job) = ordered.then(|| self.job.lock().take()).flatten() else { return false };
        let (id, edit) = (job.id, job.edit);
        state.apply(job);
        state.tend_aids(AID_SLICE);
        self.finished.store(Some(Arc::new(state.snapshot(id, edit))));
        true
    }

    /// Sees the build that is under way to its end, on the caller's thread.
    pub(super) fn finish_ordered(&self) {
        self.run_ordered(&mut self.state.lock());
    }

    /// Does a whole build, new classes included, on the caller's thread. Only a `thorough` one
    /// finishes the aids.
    pub(super) fn build_now(&self, job: Job, thorough: bool) -> Iteration {
        let (id, edit) = (job.id, job.edit);
        let mut state = self.state.lock();
        state.apply(job);
        while state.has_unbuilt() {
            state.build_one_unbuilt();
        }
        state.tend_aids(if thorough { usize::MAX } else { AID_SLICE });
        state.snapshot(id, edit)
    }

    /// Does a slice of the aids' work on the caller's thread.
    pub(super) fn tend_now(&self) {
        if self.state.lock().tend_aids(AID_SLICE) {
            self.class_finished.store(true, Ordering::Release);
        }
    }

    pub(super) fn has_aid_work(&self) -> bool {
        self.state.lock().has_aid_work()
    }
}

/// The background half of a [`NavMap`](super::NavMap), for a thread to tick.
pub struct NavBuilder {
    workshop: Arc<Workshop>,
    has_backlog: bool,
    builds: u64,
    busy: Duration,
}

impl NavBuilder {
    pub(super) fn new(workshop: Arc<Workshop>) -> Self {
        Self { workshop, has_backlog: false, builds: 0, busy: Duration::ZERO }
    }
}

impl AsyncServerSystem for NavBuilder {
    fn on_separate_thread_tick(&mut self) {
        let started = Instant::now();
        let mut state = self.workshop.state.lock();
        self.builds += u64::from(self.workshop.run_ordered(&mut state));
        for _ in 0..TILES_PER_SLICE {
            if state.build_one_unbuilt() {
                self.workshop.class_finished.store(true, Ordering::Release);
            }
        }
        if state.tend_aids(AID_SLICE) {
            self.workshop.class_finished.store(true, Ordering::Release);
        }
        self.has_backlog = state.has_unbuilt() || state.has_aid_work();
        self.busy += started.elapsed();
    }

    fn off_thread_interval(&self) -> Duration {
        if self.has_backlog { Duration::ZERO } else { Duration::from_secs(1) }
    }

    fn on_thread_start(&mut self, waker: Waker) {
        self.workshop.waker.store(Some(Arc::new(waker)));
    }

    fn report(&mut self, period: Duration) -> Option<String> {
        let busy = 100.0 * std::mem::take(&mut self.busy).div_duration_f64(period);
        Some(format!("{} builds, busy {busy:.0}%", std::mem::take(&mut self.builds)))
    }
}

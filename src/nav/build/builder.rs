//! Hands batches of edits from the sync to the builder, and iterations back.
//!
//! A panic costs the builder its cache, and nothing else: the job is kept, and done again.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::state::{BuilderState, IterationJob};
use super::threads::sync::{ArcSwapOption, AtomicBool, Mutex};
use super::threads::{AsyncServerSystem, Waker, panic_message};
use crate::nav::iteration::Iteration;

/// The work on the cache between two looks for an edit: about two milliseconds.
const SLICE: u64 = 40_000;
/// How often an idle builder looks at what searches have cost.
const IDLE_INTERVAL: Duration = Duration::from_millis(250);
/// Being busy for this part of the time is worth a line in the log.
const NOTABLE_LOAD: f64 = 0.1;

/// How much of the cache's outstanding work a call does.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::nav) enum CacheWork {
    Slice,
    All,
}

/// What the sync and the builder's thread share. With builds in the background, the sync
/// takes none of the locks while the builder could hold it.
#[derive(Default)]
pub(in crate::nav) struct BuilderShared {
    /// Filled only while no build is under way, and `ordered` tells the builder when to look.
    job: Mutex<Option<IterationJob>>,
    ordered: AtomicBool,
    pub(in crate::nav) finished: ArcSwapOption<Iteration>,
    /// The cache has changed since the last snapshot, and waits for a build to publish it.
    pub(in crate::nav) cache_changed: AtomicBool,
    pub(in crate::nav) panics: AtomicU64,
    waker: ArcSwapOption<Waker>,
    pub(in crate::nav) state: Mutex<BuilderState>,
}

impl BuilderShared {
    pub(in crate::nav) fn order(&self, job: IterationJob) {
        *self.job.lock() = Some(job);
        self.ordered.store(true, Ordering::SeqCst);
    }

    pub(in crate::nav) fn wake(&self) {
        if let Some(waker) = &*self.waker.load() {
            waker.wake();
        }
    }

    /// Does the ordered build if there is one, and work on the cache, on the caller's thread.
    /// Tells whether it finished a build.
    pub(in crate::nav) fn run(&self, work: CacheWork) -> bool {
        let state = &mut *self.state.lock();
        let ordered = self.ordered.swap(false, Ordering::SeqCst);
        let mut job = ordered.then(|| self.job.lock().take()).flatten();
        if let Some(mut taken) = job.take() {
            taken.slot = None;
            // The second try is without the cache, which is the likely cause.
            if (0..2).any(|_| self.survives(state, |state| state.apply(&taken))) {
                job = Some(taken);
            } else {
                self.order(taken);
                return false;
            }
        }
        let budget = if work == CacheWork::All { u64::MAX } else { SLICE };
        self.survives(state, |state| state.tend_cache(budget));
        let built = job.map(|job| Arc::new(state.snapshot(job.id, job.edit)));
        self.cache_changed.store(state.has_cache_changed(), Ordering::Release);
        built.map(|built| self.finished.store(Some(built))).is_some()
    }

    fn survives(&self, state: &mut BuilderState, step: impl FnOnce(&mut BuilderState)) -> bool {
        let Err(panic) = catch_unwind(AssertUnwindSafe(|| step(state))) else { return true };
        state.drop_cache();
        self.panics.fetch_add(1, Ordering::Relaxed);
        let message = panic_message(&*panic);
        log::error!(
            "The navigation builder panicked, and starts again without its cache: {message}"
        );
        false
    }
}

/// The background half of a [`NavMap`](crate::nav::NavMap), for a thread to tick.
pub struct NavBuilder {
    shared: Arc<BuilderShared>,
    has_backlog: bool,
    builds: u64,
    busy: Duration,
}

impl NavBuilder {
    pub(in crate::nav) fn new(shared: Arc<BuilderShared>) -> Self {
        Self { shared, has_backlog: false, builds: 0, busy: Duration::ZERO }
    }
}

impl AsyncServerSystem for NavBuilder {
    fn on_separate_thread_tick(&mut self) {
        let started = Instant::now();
        self.builds += u64::from(self.shared.run(CacheWork::Slice));
        self.has_backlog = self.shared.state.lock().has_cache_work();
        self.busy += started.elapsed();
    }

    fn off_thread_interval(&self) -> Duration {
        if self.has_backlog { Duration::ZERO } else { IDLE_INTERVAL }
    }

    fn on_thread_start(&mut self, waker: Waker) {
        self.shared.waker.store(Some(Arc::new(waker)));
    }

    fn has_news(&self, period: Duration) -> bool {
        self.busy >= period.mul_f64(NOTABLE_LOAD)
    }

    fn report(&mut self, period: Duration) -> Option<String> {
        let busy = 100.0 * std::mem::take(&mut self.busy).div_duration_f64(period);
        Some(format!("{} builds, busy {busy:.0}%", std::mem::take(&mut self.builds)))
    }
}

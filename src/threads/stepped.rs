//! Threads without the operating system: systems that take turns on the caller's thread.
//!
//! The order of the turns depends on nothing but the order in which the systems were added, so a
//! run repeats exactly.

use std::cell::RefCell;
use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::handle::ThreadHandle;
use super::{AsyncServerSystem, Waker};

/// A system that never sleeps gets this many ticks in one step. For the navigation builder that is
/// about what a thread of its own does between two ticks of the server.
const MAX_TICKS_PER_STEP: usize = 16;

thread_local! {
    static STEPPING: RefCell<Option<ThreadHandle>> = const { RefCell::new(None) };
}

/// The name of the stepped thread whose turn it is, if it is any's.
pub(crate) fn stepped_thread_name() -> Option<String> {
    STEPPING.with_borrow(|thread| thread.as_ref().map(|thread| thread.name().to_owned()))
}

/// A system that is ticked by hand, but only when its thread would be awake.
pub(crate) struct SteppedThread<S: ?Sized> {
    waker: Waker,
    sleeps: bool,
    pub(crate) system: S,
}

impl<S: AsyncServerSystem> SteppedThread<S> {
    #[cfg(test)]
    pub(crate) fn new(system: S) -> Self {
        Self::woken_by(Waker::default(), system)
    }

    fn woken_by(waker: Waker, mut system: S) -> Self {
        system.on_thread_start(waker.clone());
        Self { system, waker, sleeps: false }
    }
}

impl<S: AsyncServerSystem + ?Sized> SteppedThread<S> {
    pub(crate) fn is_awake(&mut self) -> bool {
        self.sleeps &= !self.waker.sleep(Duration::ZERO);
        !self.sleeps
    }

    /// Its interval has run out.
    pub(crate) fn time_out(&mut self) {
        self.sleeps = false;
    }

    pub(crate) fn tick(&mut self) {
        if self.is_awake() {
            self.system.on_separate_thread_tick();
            self.sleeps = !self.system.off_thread_interval().is_zero();
        }
    }
}

/// All the stepped threads of one server. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct ThreadStepper(Arc<Mutex<Vec<NamedThread>>>);

struct NamedThread {
    handle: ThreadHandle,
    thread: Box<SteppedThread<dyn AsyncServerSystem>>,
    wakes_at: Duration,
}

impl std::fmt::Debug for ThreadStepper {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ThreadStepper").finish_non_exhaustive()
    }
}

impl ThreadStepper {
    pub(super) fn add(&self, handle: ThreadHandle, system: impl AsyncServerSystem) {
        let thread = Box::new(SteppedThread::woken_by(handle.waker(), system));
        self.0.lock().push(NamedThread { handle, thread, wakes_at: Duration::ZERO });
    }

    /// Ticks each thread that is awake at the time `now`, until it sleeps.
    pub(crate) fn step(&self, now: Duration) {
        self.end_removed();
        // The lock is not held meanwhile, since a system may add or remove threads.
        let mut threads = take(&mut *self.0.lock());
        threads.iter_mut().for_each(|thread| thread.step(now));
        let mut added = self.0.lock();
        threads.append(&mut added);
        *added = threads;
    }

    pub(super) fn end_removed(&self) {
        let removed = Vec::from_iter(self.0.lock().extract_if(.., |one| one.handle.is_removed()));
        for mut one in removed {
            one.thread.system.thread_dispose();
        }
    }
}

impl NamedThread {
    fn step(&mut self, now: Duration) {
        if now >= self.wakes_at {
            self.thread.time_out();
        }
        for _ in 0..MAX_TICKS_PER_STEP {
            if !self.thread.is_awake() || self.handle.is_removed() {
                return;
            }
            STEPPING.set(Some(self.handle.clone()));
            self.thread.tick();
            STEPPING.set(None);
            self.handle.count_tick(Duration::ZERO);
            self.wakes_at = now.saturating_add(self.thread.system.off_thread_interval());
        }
    }
}

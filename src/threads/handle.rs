//! What the owner of a thread knows of it, and can tell it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use super::Waker;

/// Refers to one running thread.
#[derive(Clone, Debug)]
pub struct ThreadHandle(Arc<ThreadControl>);

#[derive(Debug, Default)]
struct ThreadControl {
    name: String,
    waker: Waker,
    removed: AtomicBool,
    ticks: AtomicU64,
    busy_nanos: AtomicU64,
}

impl ThreadHandle {
    pub(super) fn new(name: &str) -> Self {
        Self(Arc::new(ThreadControl { name: name.to_owned(), ..ThreadControl::default() }))
    }

    /// The thread's full name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// How many ticks it has finished.
    pub fn ticks(&self) -> u64 {
        self.0.ticks.load(Ordering::Relaxed)
    }

    /// How long those ticks took together.
    pub(crate) fn busy(&self) -> Duration {
        Duration::from_nanos(self.0.busy_nanos.load(Ordering::Relaxed))
    }

    /// Makes it tick now, without waiting out its interval.
    pub fn wake(&self) {
        self.0.waker.wake();
    }

    /// Tells it to finish its tick, dispose of its system and end. Does not wait for that.
    pub fn remove(&self) {
        self.0.removed.store(true, Ordering::Release);
        self.wake();
    }

    pub(super) fn is_removed(&self) -> bool {
        self.0.removed.load(Ordering::Acquire)
    }

    pub(super) fn waker(&self) -> Waker {
        self.0.waker.clone()
    }

    pub(super) fn count_tick(&self, took: Duration) {
        self.0.ticks.fetch_add(1, Ordering::Relaxed);
        self.0.busy_nanos.fetch_add(took.as_nanos() as u64, Ordering::Relaxed);
    }
}

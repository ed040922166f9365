//! A system that a test ticks by hand, but only when its thread would be awake.

use std::time::Duration;

use crate::threads::{AsyncServerSystem, Waker};

pub(crate) struct SteppedThread<S> {
    pub(crate) system: S,
    waker: Waker,
    sleeps: bool,
}

impl<S: AsyncServerSystem> SteppedThread<S> {
    pub(crate) fn new(mut system: S) -> Self {
        let waker = Waker::default();
        system.on_thread_start(waker.clone());
        Self { system, waker, sleeps: false }
    }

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

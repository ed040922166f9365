//! Stand-ins for `threads::sync`, made of loom's types, since loom sees no others.
//!
//! loom switches threads only before one of its own operations. So a value behind a plain lock,
//! touched right after such an operation, changes in one step with it.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::Ordering::{self, Acquire, Release, SeqCst};
use std::time::Duration;

use loom::sync::Notify;
pub(crate) use loom::sync::atomic::{AtomicUsize, fence};

pub(crate) use super::deque::{Injector, Stealer, Worker};

/// Its stores are swaps. loom lets a plain store slip in between the read and the write of
/// another thread's swap, which the memory model forbids, and then reports a lost value.
#[derive(Debug, Default)]
pub(crate) struct AtomicBool(loom::sync::atomic::AtomicBool);

impl AtomicBool {
    pub(crate) fn new(value: bool) -> Self {
        Self(value.into())
    }

    pub(crate) fn store(&self, value: bool, order: Ordering) {
        self.0.swap(value, order);
    }
}

impl Deref for AtomicBool {
    type Target = loom::sync::atomic::AtomicBool;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

#[derive(Debug, Default)]
pub(crate) struct Mutex<T>(loom::sync::Mutex<T>);

/// Empty only within a wait.
pub(crate) struct Guard<'a, T>(Option<loom::sync::MutexGuard<'a, T>>);

impl<T> Mutex<T> {
    pub(crate) fn lock(&self) -> Guard<'_, T> {
        Guard(Some(self.0.lock().unwrap()))
    }
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().unwrap()
    }
}

impl<T> DerefMut for Guard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().unwrap()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Condvar(loom::sync::Condvar);

impl Condvar {
    pub(crate) fn notify_one(&self) {
        self.0.notify_one();
    }

    /// Never times out.
    pub(crate) fn wait_while_for<T>(
        &self,
        guard: &mut Guard<T>,
        mut waits: impl FnMut(&mut T) -> bool,
        _timeout: Duration,
    ) {
        while waits(guard) {
            guard.0 = Some(self.0.wait(guard.0.take().unwrap()).unwrap());
        }
    }
}

/// For one thread to wait on, and to be set once: a second value is a failure.
#[derive(Debug)]
pub(crate) struct OnceLock<T> {
    value: std::sync::OnceLock<T>,
    is_set: AtomicBool,
    changed: Notify,
}

impl<T> OnceLock<T> {
    pub(crate) fn new() -> Self {
        Self { value: Default::default(), is_set: AtomicBool::new(false), changed: Notify::new() }
    }

    pub(crate) fn get(&self) -> Option<&T> {
        self.is_set.load(Acquire).then(|| self.value.get().unwrap())
    }

    pub(crate) fn get_or_init(&self, value: impl FnOnce() -> T) -> &T {
        assert!(self.value.set(value()).is_ok(), "what is set once was set twice");
        self.is_set.store(true, Release);
        self.changed.notify();
        self.value.get().unwrap()
    }

    pub(crate) fn wait(&self) -> &T {
        loop {
            match self.get() {
                Some(value) => return value,
                None => self.changed.wait(),
            }
        }
    }
}

pub(crate) type ArcSwap<T> = Swap<Arc<T>>;
pub(crate) type ArcSwapOption<T> = Swap<Option<Arc<T>>>;

/// A load always gets the latest pointer, and orders nothing for those who store later.
#[derive(Debug)]
pub(crate) struct Swap<P> {
    pointer: parking_lot::Mutex<P>,
    version: AtomicUsize,
}

impl<P: Default> Default for Swap<P> {
    fn default() -> Self {
        // loom lets a `SeqCst` load miss later stores unless this first one is `SeqCst` too.
        let version = AtomicUsize::new(0);
        version.store(0, SeqCst);
        Self { pointer: Default::default(), version }
    }
}

impl<P: Clone> Swap<P> {
    pub(crate) fn load(&self) -> Box<P> {
        Box::new(self.load_full())
    }

    pub(crate) fn load_full(&self) -> P {
        self.version.load(SeqCst);
        self.pointer.lock().clone()
    }

    pub(crate) fn store(&self, new: P) {
        self.swap(new);
    }

    pub(crate) fn swap(&self, new: P) -> P {
        self.rcu(|_| new)
    }

    pub(crate) fn rcu<R: Into<P>>(&self, update: impl FnOnce(&P) -> R) -> P {
        self.version.fetch_add(1, SeqCst);
        let mut pointer = self.pointer.lock();
        let new = update(&pointer).into();
        std::mem::replace(&mut pointer, new)
    }
}

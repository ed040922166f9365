//! `threads` once more, compiled against loom's types, and the means to run a model.
//!
//! The waker is the product's own. [`ModelThread`] is a copy of the loop in `runner`, which reads
//! real time. It has no timer, so a lost wake shows as a deadlock.

#![allow(dead_code, clippy::duplicate_mod)]

mod deque;
#[path = "../../handle.rs"]
mod handle;
#[path = "../../runner.rs"]
mod runner;
#[path = "../../stepped.rs"]
mod stepped;
pub(crate) mod sync;
#[path = "../../system.rs"]
mod system;

use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use handle::ThreadHandle;
use loom::thread::JoinHandle;
pub(crate) use runner::ServerThreads;
use stepped::ThreadStepper;
pub(crate) use system::{AsyncServerSystem, Waker, panic_message};

/// loom's own stacks are too small for unoptimised code, and for a failure's backtrace.
const STACK_WORDS: usize = 1 << 15;

pub(crate) fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    loom::thread::Builder::new().stack_size(STACK_WORDS).spawn(work).unwrap()
}

/// Runs a model in every interleaving with at most so many preemptions, or with as many as
/// `LOOM_MAX_PREEMPTIONS` says.
pub(crate) fn explore(preemptions: usize, model: fn()) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(preemptions);
    let runs = Arc::new(AtomicU64::new(0));
    let counted = runs.clone();
    builder.check(move || {
        counted.fetch_add(1, Ordering::Relaxed);
        spawn(model).join().unwrap();
    });
    let runs = runs.load(Ordering::Relaxed);
    println!("{runs} interleavings");
    assert!(runs > 1, "loom saw no race, so the model is not using its types");
}

pub(crate) struct ModelThread {
    removed: Arc<sync::AtomicBool>,
    waker: Waker,
    thread: JoinHandle<()>,
}

impl ModelThread {
    pub(crate) fn start(system: impl AsyncServerSystem) -> Self {
        let (removed, waker) = (Arc::new(sync::AtomicBool::new(false)), Waker::default());
        let (is_removed, own_waker) = (removed.clone(), waker.clone());
        // A destructor that called loom while a failure unwinds would abort every test.
        let mut system = ManuallyDrop::new(system);
        let thread = spawn(move || {
            system.on_thread_start(own_waker.clone());
            while !is_removed.load(Ordering::Acquire) {
                system.on_separate_thread_tick();
                own_waker.sleep(system.off_thread_interval());
            }
            drop(ManuallyDrop::into_inner(system));
        });
        Self { removed, waker, thread }
    }

    pub(crate) fn remove(&self) {
        self.removed.store(true, Ordering::Release);
        self.waker.wake();
    }

    pub(crate) fn stop(self) {
        self.remove();
        self.thread.join().unwrap();
    }
}

//! Starts, wakes and retires named threads. Only shutting down waits for one.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::{AsyncServerSystem, Waker, panic_message};

/// Keeps a system that panics on every tick from flooding the log.
const PAUSE_AFTER_PANIC: Duration = Duration::from_millis(100);

/// A set of named threads. Dropping it stops them and waits for them.
#[derive(Debug, Default)]
pub struct ServerThreads {
    threads: Vec<(ThreadHandle, JoinHandle<()>)>,
    report_interval_ms: Arc<AtomicU64>,
}

/// Refers to one running thread.
#[derive(Clone, Debug)]
pub struct ThreadHandle(Arc<Control>);

#[derive(Debug, Default)]
struct Control {
    name: String,
    waker: Waker,
    removed: AtomicBool,
    ticks: AtomicU64,
    busy_nanos: AtomicU64,
}

impl ServerThreads {
    /// Starts a thread that ticks `system` until [`ThreadHandle::remove`] is called.
    ///
    /// # Errors
    /// The name holds a NUL, or the operating system refuses another thread.
    pub fn add_thread(
        &mut self,
        name: &str,
        system: impl AsyncServerSystem,
    ) -> io::Result<ThreadHandle> {
        if name.contains('\0') {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "a thread name holds a NUL"));
        }
        self.threads.retain(|(_, thread)| !thread.is_finished());
        let control = Arc::new(Control { name: name.to_owned(), ..Control::default() });
        let handle = ThreadHandle(control.clone());
        let report_interval_ms = self.report_interval_ms.clone();
        let thread = thread::Builder::new()
            .name(name.to_owned())
            .spawn(move || run(system, &control, &report_interval_ms))?;
        self.threads.push((handle.clone(), thread));
        Ok(handle)
    }

    /// How often each thread logs its ticks. Zero, the default, is never.
    pub fn set_report_interval(&self, interval: Duration) {
        let millis = interval.as_millis() as u64;
        if self.report_interval_ms.swap(millis, Ordering::Relaxed) != millis {
            self.running().for_each(ThreadHandle::wake);
        }
    }

    pub(crate) fn running(&self) -> impl Iterator<Item = &ThreadHandle> {
        self.threads.iter().map(|(handle, _)| handle).filter(|handle| !handle.0.is_removed())
    }

    pub(crate) fn shut_down(&mut self) {
        self.running().for_each(ThreadHandle::remove);
        for (handle, thread) in self.threads.drain(..) {
            if thread.join().is_err() {
                log::error!("The thread {} ended with a panic", handle.name());
            }
        }
    }
}

impl Drop for ServerThreads {
    fn drop(&mut self) {
        self.shut_down();
    }
}

impl ThreadHandle {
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
}

impl Control {
    fn is_removed(&self) -> bool {
        self.removed.load(Ordering::Acquire)
    }
}

fn run(mut system: impl AsyncServerSystem, control: &Control, report_interval_ms: &AtomicU64) {
    system.on_thread_start(control.waker.clone());
    let (mut reported_at, mut reported_ticks) = (Instant::now(), 0);
    while !control.is_removed() {
        let began = Instant::now();
        let pause = match catch_unwind(AssertUnwindSafe(|| system.on_separate_thread_tick())) {
            Ok(()) => system.off_thread_interval(),
            Err(panic) => {
                log::error!("A tick panicked: {}", panic_message(&*panic));
                system.off_thread_interval().max(PAUSE_AFTER_PANIC)
            }
        };
        let ticks = control.ticks.fetch_add(1, Ordering::Relaxed) + 1;
        let paused_at = Instant::now();
        control.busy_nanos.fetch_add((paused_at - began).as_nanos() as u64, Ordering::Relaxed);
        // A report falls due in mid-sleep without causing a tick.
        loop {
            let mut sleep = pause.saturating_sub(paused_at.elapsed());
            let interval = Duration::from_millis(report_interval_ms.load(Ordering::Relaxed));
            if !interval.is_zero() {
                if reported_at.elapsed() >= interval {
                    let details = system.report(reported_at.elapsed());
                    let details = details.map(|text| format!(", {text}")).unwrap_or_default();
                    log::info!("{} ticks{details}", ticks - reported_ticks);
                    (reported_at, reported_ticks) = (Instant::now(), ticks);
                }
                sleep = sleep.min(interval.saturating_sub(reported_at.elapsed()));
            }
            if control.waker.sleep(sleep) || paused_at.elapsed() >= pause {
                break;
            }
        }
    }
    system.thread_dispose();
}

//! Starts, wakes and retires named threads. Only shutting down waits for one.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::{AsyncServerSystem, ThreadHandle, ThreadStepper, panic_message};

/// Keeps a system that panics on every tick from flooding the log.
const PAUSE_AFTER_PANIC: Duration = Duration::from_millis(100);

/// A set of named threads. Dropping it stops them and waits for them.
#[derive(Debug, Default)]
pub struct ServerThreads {
    /// A stepped thread has nothing to join.
    threads: Vec<(ThreadHandle, Option<JoinHandle<()>>)>,
    stepper: Option<ThreadStepper>,
    reporting: Arc<Reporting>,
}

/// When the threads log their ticks.
#[derive(Debug, Default)]
struct Reporting {
    interval_ms: AtomicU64,
    only_news: AtomicBool,
}

impl ServerThreads {
    /// With a stepper, its threads run only when that is stepped.
    pub(crate) fn new(stepper: Option<ThreadStepper>) -> Self {
        Self { threads: Vec::new(), stepper, reporting: Arc::default() }
    }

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
        self.threads.retain(|(handle, thread)| match thread {
            Some(thread) => !thread.is_finished(),
            None => !handle.is_removed(),
        });
        let handle = ThreadHandle::new(name);
        let (own, reporting) = (handle.clone(), self.reporting.clone());
        let thread = if let Some(stepper) = &self.stepper {
            stepper.add(own, system);
            None
        } else {
            let builder = thread::Builder::new().name(name.to_owned());
            Some(builder.spawn(move || run(system, &own, &reporting))?)
        };
        self.threads.push((handle.clone(), thread));
        Ok(handle)
    }

    /// How often each thread logs its ticks. Zero, the default, is never.
    pub fn set_report_interval(&self, interval: Duration) {
        let millis = interval.as_millis() as u64;
        if self.reporting.interval_ms.swap(millis, Ordering::Relaxed) != millis {
            self.running().for_each(ThreadHandle::wake);
        }
    }

    /// Whether a thread that has no [news](AsyncServerSystem::has_news) leaves out its line.
    pub(crate) fn report_only_news(&self, only_news: bool) {
        self.reporting.only_news.store(only_news, Ordering::Relaxed);
    }

    pub(crate) fn running(&self) -> impl Iterator<Item = &ThreadHandle> {
        self.threads.iter().map(|(handle, _)| handle).filter(|handle| !handle.is_removed())
    }

    pub(crate) fn shut_down(&mut self) {
        self.running().for_each(ThreadHandle::remove);
        self.stepper.iter().for_each(ThreadStepper::end_removed);
        for (handle, thread) in self.threads.drain(..) {
            if thread.is_some_and(|thread| thread.join().is_err()) {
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

/// When a thread last logged its ticks, and how many it had run by then.
struct LastReport {
    at: Instant,
    ticks: u64,
}

impl LastReport {
    fn log_next(&mut self, system: &mut impl AsyncServerSystem, ticks: u64, only_news: bool) {
        let period = self.at.elapsed();
        let speaks = !only_news || system.has_news(period);
        let details = system.report(period);
        let details = details.map(|text| format!(", {text}")).unwrap_or_default();
        if speaks {
            log::info!("{} ticks{details}", ticks - self.ticks);
        }
        *self = Self { at: Instant::now(), ticks };
    }
}

fn run(mut system: impl AsyncServerSystem, handle: &ThreadHandle, reporting: &Reporting) {
    let waker = handle.waker();
    system.on_thread_start(waker.clone());
    let mut last_report = LastReport { at: Instant::now(), ticks: 0 };
    while !handle.is_removed() {
        let began = Instant::now();
        let pause = match catch_unwind(AssertUnwindSafe(|| system.on_separate_thread_tick())) {
            Ok(()) => system.off_thread_interval(),
            Err(panic) => {
                log::error!("A tick panicked: {}", panic_message(&*panic));
                system.off_thread_interval().max(PAUSE_AFTER_PANIC)
            }
        };
        let paused_at = Instant::now();
        handle.count_tick(paused_at - began);
        // The sleep is broken for the regular log line, and then resumed without a tick.
        loop {
            let mut sleep = pause.saturating_sub(paused_at.elapsed());
            let interval = Duration::from_millis(reporting.interval_ms.load(Ordering::Relaxed));
            if !interval.is_zero() {
                if last_report.at.elapsed() >= interval {
                    let only_news = reporting.only_news.load(Ordering::Relaxed);
                    last_report.log_next(&mut system, handle.ticks(), only_news);
                }
                sleep = sleep.min(interval.saturating_sub(last_report.at.elapsed()));
            }
            if waker.sleep(sleep) || paused_at.elapsed() >= pause {
                break;
            }
        }
    }
    system.thread_dispose();
}

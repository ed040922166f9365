//! What a server thread runs, and how it is woken.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use super::sync::{Condvar, Mutex};

/// Work that runs on a named thread of its own, a tick at a time.
pub trait AsyncServerSystem: Send + 'static {
    /// Does one tick of work. A panic is logged, and the thread goes on.
    fn on_separate_thread_tick(&mut self);

    /// How long to sleep before the next tick, unless woken. Asked after every tick.
    fn off_thread_interval(&self) -> Duration;

    /// Called on the thread before its first tick, with the means to wake it early.
    fn on_thread_start(&mut self, _waker: Waker) {}

    /// What to add to the thread's regular log line, which covers the last `_period`.
    fn report(&mut self, _period: Duration) -> Option<String> {
        None
    }

    /// Whether that line would say anything. Asked just before [`report`](Self::report). The server
    /// leaves out the lines that would not, unless `Logging.ReportIdleThreads` is on.
    fn has_news(&self, _period: Duration) -> bool {
        true
    }

    /// Called on the thread after its last tick.
    fn thread_dispose(&mut self) {}
}

/// Ends a thread's sleep. A wake that comes before the sleep is kept, so none is lost.
#[derive(Clone, Debug, Default)]
pub struct Waker(Arc<WakeSignal>);

#[derive(Debug, Default)]
struct WakeSignal {
    woken: Mutex<bool>,
    changed: Condvar,
}

impl Waker {
    /// Makes the thread tick as soon as it can.
    pub fn wake(&self) {
        *self.0.woken.lock() = true;
        self.0.changed.notify_one();
    }

    /// Sleeps until a wake or the timeout, and tells whether it was a wake.
    pub(super) fn sleep(&self, timeout: Duration) -> bool {
        let mut woken = self.0.woken.lock();
        if !timeout.is_zero() {
            self.0.changed.wait_while_for(&mut woken, |woken| !*woken, timeout);
        }
        std::mem::take(&mut woken)
    }
}

pub(crate) fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    owned.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

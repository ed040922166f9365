pub(crate) mod modelled;

use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use super::*;

const DEADLINE: Duration = Duration::from_secs(60);

struct Probe {
    events: Sender<String>,
    panics: bool,
}

impl AsyncServerSystem for Probe {
    fn on_separate_thread_tick(&mut self) {
        let name = std::thread::current().name().unwrap().to_owned();
        self.events.send(format!("tick on {name}")).unwrap();
        assert!(!std::mem::take(&mut self.panics), "planted");
    }

    fn off_thread_interval(&self) -> Duration {
        Duration::MAX
    }

    fn thread_dispose(&mut self) {
        self.events.send("disposed".into()).unwrap();
    }
}

#[test]
fn a_thread_ticks_when_woken_survives_a_panic_and_is_disposed() {
    let (events, seen) = channel();
    let mut threads = ServerThreads::default();
    let handle = threads.add_thread("ai-pathfinding-12", Probe { events, panics: true }).unwrap();
    assert_eq!(seen.recv_timeout(DEADLINE).unwrap(), "tick on ai-pathfinding-12");

    handle.wake();
    assert_eq!(seen.recv_timeout(DEADLINE).unwrap(), "tick on ai-pathfinding-12");

    handle.remove();
    assert_eq!(seen.recv_timeout(DEADLINE).unwrap(), "disposed");
    assert_eq!((handle.ticks(), threads.running().count()), (2, 0));
}

/// Asks until the answer is yes. The deadline makes a fault fail the test, not hang it.
#[track_caller]
pub(crate) fn wait_until(mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + DEADLINE;
    while !is_done() {
        assert!(Instant::now() < deadline, "what the test waits for never happened");
        std::thread::yield_now();
    }
}

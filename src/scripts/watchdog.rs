//! The limit on a script's time.
//!
//! It counts the processor time of the script's thread, so a script is not blamed when the machine
//! is paused or busy with other work. A simulated server counts steps instead, which are the same
//! on every machine.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use mlua::Error;
use parking_lot::Mutex;

use super::errors::cause;

/// What one turn may take.
struct Limits {
    /// What an error calls one turn.
    turn_name: &'static str,
    time: Duration,
    /// A step is a call, a return, a round of a loop or a node of a search. So many take about
    /// `time`.
    steps: u64,
    /// Where steps are counted, this ends a loop whose few steps are each very slow.
    time_with_steps: Duration,
}

/// On the tick thread, a turn is a tick, a command, or the script's start.
const ON_TICK: Limits = Limits {
    turn_name: "tick",
    time: Duration::from_millis(100),
    steps: 2_000_000,
    time_with_steps: Duration::from_secs(10),
};
/// A background system's turn is its start, a message, or its timers.
const IN_BACKGROUND: Limits = Limits {
    turn_name: "turn",
    time: Duration::from_secs(5),
    steps: 100_000_000,
    time_with_steps: Duration::from_secs(60),
};

pub(super) struct Watchdog {
    turn: Mutex<Turn>,
    limits: Limits,
    is_cancelled: AtomicBool,
}

struct Turn {
    /// The thread's processor time at which the script has used up its limit.
    cpu_deadline: Duration,
    /// The limit cannot be reached before this moment. Until then the wall clock is enough, which
    /// is far cheaper to read than the processor time.
    check_at: Instant,
    has_used_exemption: bool,
    /// `None` unless steps are counted.
    steps: Option<u64>,
}

fn cpu_time() -> Duration {
    ThreadTime::now().as_duration()
}

impl Limits {
    fn time(&self, counts_steps: bool) -> Duration {
        if counts_steps { self.time_with_steps } else { self.time }
    }

    fn begin_turn(&self, counts_steps: bool) -> Turn {
        let limit = self.time(counts_steps);
        let (check_at, cpu_deadline) = (Instant::now() + limit, cpu_time() + limit);
        Turn { cpu_deadline, check_at, has_used_exemption: false, steps: counts_steps.then_some(0) }
    }

    fn passed(&self, limit: impl std::fmt::Display) -> Error {
        let turn = self.turn_name;
        Error::runtime(format!("it ran for more than the limit of {limit} in one {turn}"))
    }
}

impl Watchdog {
    pub(super) fn new() -> Self {
        Self::with_limits(ON_TICK)
    }

    pub(super) fn for_background() -> Self {
        Self::with_limits(IN_BACKGROUND)
    }

    fn with_limits(limits: Limits) -> Self {
        Self { turn: Mutex::new(limits.begin_turn(false)), limits, is_cancelled: false.into() }
    }

    /// From now on, limits a turn by its steps.
    pub(super) fn count_steps(&self) {
        *self.turn.lock() = self.limits.begin_turn(true);
    }

    /// Makes every check fail from now on. Any thread may call it.
    pub(super) fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Runs `work` as one turn. An error is one line.
    pub(super) fn run_turn<T>(&self, work: impl FnOnce() -> mlua::Result<T>) -> Result<T, String> {
        self.restart();
        // Checked once more, since a coroutine may have caught the time-out and then returned.
        let result = work().and_then(|value| self.check().map(|()| value));
        // Running out of time in an error handler leaves only "error in error handling".
        result.map_err(|error| match (cause(&error), self.check()) {
            (own, Err(late)) if !own.contains("limit") => cause(&late),
            (own, _) => own,
        })
    }

    /// Begins a turn, on the thread that will run it.
    pub(super) fn restart(&self) {
        let mut turn = self.turn.lock();
        *turn = self.limits.begin_turn(turn.steps.is_some());
    }

    /// Past the limit every check fails, so a script cannot go on by catching the error with `pcall`.
    pub(super) fn check(&self) -> mlua::Result<()> {
        self.check_after(1)
    }

    /// A [`check`](Self::check) after work that counts as so many steps.
    pub(super) fn check_after(&self, steps: u64) -> mlua::Result<()> {
        if self.is_cancelled.load(Ordering::Relaxed) {
            return Err(Error::runtime("its script has ended"));
        }
        let (mut turn, limits, now) = (self.turn.lock(), &self.limits, Instant::now());
        turn.steps = turn.steps.map(|before| before + steps);
        if turn.steps > Some(limits.steps) {
            return Err(limits.passed(format_args!("{} steps", limits.steps)));
        } else if now < turn.check_at {
            return Ok(());
        }
        let limit = limits.time(turn.steps.is_some());
        let left = turn.cpu_deadline.checked_sub(cpu_time());
        turn.check_at = now + left.ok_or_else(|| limits.passed(format_args!("{limit:?}")))?;
        Ok(())
    }

    /// Runs work whose size the server decides, and not the script. The first time in a turn, it
    /// does not count toward the limit.
    pub(super) fn exempt_once<T>(&self, work: impl FnOnce() -> T) -> T {
        let began = cpu_time();
        let result = work();
        let mut turn = self.turn.lock();
        if !turn.has_used_exemption {
            turn.has_used_exemption = true;
            turn.cpu_deadline += cpu_time().saturating_sub(began);
        }
        result
    }
}

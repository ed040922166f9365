//! The game's time, and timers on it.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use mlua::{Error, Function, Lua};

use crate::entity::{SECONDS_PER_HOUR, day_number, hour_of_day};
use crate::scripts::binding::{Api, state};
use crate::threads::Clock;

const MAX_TIMERS: usize = 65_536;
const MAX_SECONDS: f64 = 1e9;
/// A timer is never due in the moment in which it is set, so a chain of them cannot hold up a turn.
const LEAST_DELAY: Duration = Duration::from_millis(1);

#[derive(Default)]
struct Timers {
    by_id: HashMap<u64, Timer>,
    /// Each timer's time and id.
    order: BTreeSet<(Duration, u64)>,
    last_id: u64,
}

struct Timer {
    due: Duration,
    period: Option<Duration>,
    callback: Function,
}

pub(super) fn define(api: &Api, clock: &Arc<dyn Clock>) -> mlua::Result<()> {
    let now = || {
        let clock = clock.clone();
        move || clock.now()
    };
    let [for_time, for_hour, for_day] = [now(), now(), now()];
    api.host.set("seconds_per_hour", SECONDS_PER_HOUR)?;
    api.define("time", move |_, ()| Ok(for_time().as_secs_f64()))?;
    api.define("hour", move |_, ()| Ok(hour_of_day(for_hour())))?;
    api.define("day", move |_, ()| Ok(day_number(for_day())))?;

    api.add_state::<Timers>();
    for (name, repeats) in [("after", false), ("every", true)] {
        let now = now();
        api.define(name, move |lua, (seconds, callback): (f64, Function)| {
            let delay = delay(seconds)?;
            let timer = Timer { due: now() + delay, period: repeats.then_some(delay), callback };
            state(lua, |timers: &mut Timers| timers.add(timer))
        })?;
    }
    api.define("cancel", |lua, id: u64| {
        Ok(state(lua, |timers: &mut Timers| timers.remove(id)).is_some())
    })
}

fn delay(seconds: f64) -> mlua::Result<Duration> {
    if !(0.0..=MAX_SECONDS).contains(&seconds) {
        let cause = format!("a timer's seconds must be from 0 to {MAX_SECONDS}, not {seconds}");
        return Err(Error::runtime(cause));
    }
    Ok(Duration::from_secs_f64(seconds).max(LEAST_DELAY))
}

/// Calls the timers that are due, the earliest first.
pub(in crate::scripts) fn run_timers(lua: &Lua, now: Duration) -> mlua::Result<()> {
    while let Some(callback) = state(lua, |timers: &mut Timers| timers.take_due(now)) {
        callback.call::<()>(())?;
    }
    Ok(())
}

pub(in crate::scripts) fn next_timer(lua: &Lua) -> Option<Duration> {
    state(lua, |timers: &mut Timers| timers.order.first().map(|(due, _)| *due))
}

impl Timers {
    fn add(&mut self, timer: Timer) -> mlua::Result<u64> {
        if self.by_id.len() >= MAX_TIMERS {
            return Err(Error::runtime(format!("more timers than the limit of {MAX_TIMERS}")));
        }
        self.last_id += 1;
        self.insert(self.last_id, timer);
        Ok(self.last_id)
    }

    fn insert(&mut self, id: u64, timer: Timer) {
        self.order.insert((timer.due, id));
        self.by_id.insert(id, timer);
    }

    fn remove(&mut self, id: u64) -> Option<Timer> {
        let timer = self.by_id.remove(&id)?;
        self.order.remove(&(timer.due, id));
        Some(timer)
    }

    fn take_due(&mut self, now: Duration) -> Option<Function> {
        let &(_, id) = self.order.first().filter(|(due, _)| *due <= now)?;
        let timer = self.remove(id)?;
        let callback = timer.callback.clone();
        if let Some(period) = timer.period {
            // It keeps its pace, but does not make up for the calls that it has missed.
            let due = Some(timer.due + period).filter(|due| *due > now).unwrap_or(now + period);
            self.insert(id, Timer { due, ..timer });
        }
        Some(callback)
    }
}

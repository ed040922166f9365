//! One background system, as its thread steps it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use mlua::{Error, Lua, Value};

use super::calls;
use super::channel::{Channel, MAX_WAITING};
use crate::mods::ScriptSource;
use crate::nav::NavReader;
use crate::scripts::api::handlers::emit;
use crate::scripts::api::options::Bodies;
use crate::scripts::api::{self, config, logging, time};
use crate::scripts::binding::Api;
use crate::scripts::{errors, json, sandbox};
use crate::server::Simulation;
use crate::threads::{AsyncServerSystem, Clock, panic_message};

/// A message wakes an idle system at once; this only keeps its ticks showing in the log.
const IDLE_INTERVAL: Duration = Duration::from_secs(1);
/// Being busy for this part of the time is worth a line in the log.
const NOTABLE_LOAD: f64 = 0.01;

/// All that a system starts from. Its VM is made on its own thread.
pub(super) struct SystemSetup {
    source: ScriptSource,
    module: String,
    bodies: Bodies,
    map: NavReader,
    clock: Arc<dyn Clock>,
    simulated_seed: Option<u64>,
    pub(super) channel: Arc<Channel>,
}

pub(super) struct BackgroundSystem {
    setup: SystemSetup,
    /// `None` before the first step, and after a fault.
    lua: Option<Lua>,
    /// The [counts](Self::counts) as of the last line in the log.
    reported: [u64; 3],
    /// Since that line.
    busy: Duration,
}

impl SystemSetup {
    pub(super) fn new(source: ScriptSource, module: String, simulation: &Simulation) -> Self {
        Self {
            source,
            module,
            bodies: Bodies::of(simulation),
            map: simulation.level.map.reader(),
            clock: simulation.clock.clone(),
            simulated_seed: simulation.simulated_seed(),
            channel: Arc::new(Channel::new()),
        }
    }

    fn turn(&self, lua: &Lua, work: impl FnOnce() -> mlua::Result<()>) -> Result<(), String> {
        logging::reset_count(lua);
        self.channel.watchdog.run_turn(work)
    }

    /// Makes the VM, and its tables `host` and `system`.
    fn new_vm(&self) -> mlua::Result<(Lua, [mlua::Table; 2])> {
        let watchdog = &self.channel.watchdog;
        watchdog.restart();
        let lua = sandbox::new_vm(watchdog, self.simulated_seed)?;
        let host = Api { lua: &lua, host: lua.create_table()?, watchdog };
        api::install_common(&host, &self.source, &self.clock, self.bodies.clone())?;
        calls::refuse_the_rest(&host)?;
        let system = Api { lua: &lua, host: lua.create_table()?, watchdog };
        calls::define(&system, &self.channel, self.clock.clone())?;
        let tables = [host.host, system.host];
        tables.iter().for_each(|table| table.set_readonly(true));
        Ok((lua, tables))
    }

    /// Runs the system's file, and calls the function that this returns.
    fn start(&self) -> Result<Lua, String> {
        let (lua, [host, system]) = self.new_vm().map_err(|error| errors::cause(&error))?;
        calls::set_iteration(&lua, Arc::new(self.map.pin().unpinned()));
        self.turn(&lua, || match sandbox::run_module(&lua, &self.source, host, &self.module)? {
            Value::Function(start) => start.call(system),
            _ => Err(Error::runtime(format!(
                "scripts/{}.luau must return a function, which is called with the system",
                self.module
            ))),
        })?;
        Ok(lua)
    }

    /// Takes a reload, the messages and the timers that are due, all on one iteration.
    fn step(&self, lua: &Lua) -> Result<(), String> {
        let iteration = Arc::new(self.map.pin().unpinned());
        calls::set_iteration(lua, iteration.clone());
        for _ in 0..MAX_WAITING {
            let message = self.channel.to_system.lock().take_if(|it| iteration.holds(it.after));
            // Looked at after the message is taken, so that one sent after a reload never meets
            // the config from before it.
            let reloaded = self.channel.reloaded.lock().take();
            if let Some((values, bodies)) = reloaded {
                lua.set_app_data(bodies);
                self.turn(lua, || config::reload(lua, &values))?;
            }
            let Some(message) = message else { break };
            self.turn(lua, || emit(lua, "message", || json::from_text(lua, &message.text)))?;
        }
        self.turn(lua, || time::run_timers(lua, self.clock.now()))?;
        calls::set_iteration(lua, Arc::default());
        Ok(())
    }
}

impl BackgroundSystem {
    pub(super) fn new(setup: SystemSetup) -> Self {
        Self { setup, lua: None, reported: [0; 3], busy: Duration::ZERO }
    }

    /// The searches, and the messages received and sent.
    fn counts(&self) -> [u64; 3] {
        let channel = &self.setup.channel;
        let [received, sent] = [&channel.to_system, &channel.to_tick].map(|it| it.lock().taken);
        [channel.searched.load(Ordering::Relaxed), received, sent]
    }
}

impl AsyncServerSystem for BackgroundSystem {
    fn on_separate_thread_tick(&mut self) {
        let (setup, lua) = (&self.setup, self.lua.take());
        if setup.channel.fault.get().is_some() {
            return;
        }
        let began = setup.clock.now();
        let stepped = catch_unwind(AssertUnwindSafe(|| {
            let lua = lua.map_or_else(|| setup.start(), Ok)?;
            setup.step(&lua).map(|()| lua)
        }));
        self.busy += setup.clock.now().saturating_sub(began);
        let panicked = |panic: Box<_>| Err(format!("it panicked: {}", panic_message(&*panic)));
        match stepped.unwrap_or_else(panicked) {
            Ok(lua) => self.lua = Some(lua),
            Err(cause) => _ = setup.channel.fault.set(cause),
        }
    }

    fn off_thread_interval(&self) -> Duration {
        let due = self.lua.as_ref().and_then(time::next_timer);
        let left = due.map(|due| due.saturating_sub(self.setup.clock.now()));
        left.map_or(IDLE_INTERVAL, |left| left.min(IDLE_INTERVAL))
    }

    fn has_news(&self, period: Duration) -> bool {
        self.counts() != self.reported || self.busy >= period.mul_f64(NOTABLE_LOAD)
    }

    fn report(&mut self, period: Duration) -> Option<String> {
        let now = self.counts();
        let before = std::mem::replace(&mut self.reported, now);
        let [searched, received, sent] = std::array::from_fn(|index| now[index] - before[index]);
        let busy = 100.0 * std::mem::take(&mut self.busy).div_duration_f64(period);
        Some(format!(
            "{searched} searched, {received} messages received, {sent} sent, busy {busy:.0}%"
        ))
    }
}

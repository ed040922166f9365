//! One mod's running script, and the calls into it.

use std::sync::Arc;

use mlua::{Error, Lua, Table, Value};

use super::api::handlers::{Handlers, emit, has_handler};
use super::api::maps::OwnMaps;
use super::api::options::Bodies;
use super::api::{self, commands, config, entity_events, logging, queries, tasks, time, world};
use super::background::owner::{self, OwnSystems};
use super::binding::{Api, SIMULATION, state};
use super::errors;
use super::sandbox;
use super::values::Position;
use super::watchdog::Watchdog;
use crate::entity::{day_number, hour_of_day};
use crate::mods::ScriptSource;
use crate::server::{Output, Reply, Simulation, TickEvents};

const MAX_OUTPUT_CHARS: usize = 65_000;

pub(super) struct Script {
    pub(super) modid: String,
    pub(super) lua: Lua,
    pub(super) host: Table,
    watchdog: Arc<Watchdog>,
    /// The latest iteration of the server's map that it has been told of.
    iteration: u64,
    /// The whole hour and the day of its last tick.
    hour: (u8, u64),
}

fn whole_hour(simulation: &Simulation) -> (u8, u64) {
    let now = simulation.clock.now();
    (hour_of_day(now) as u8, day_number(now))
}

impl Script {
    /// Makes the VM. None of the mod's code runs before [`start`](Self::start).
    pub(super) fn new(source: &ScriptSource, simulation: &Simulation) -> Result<Self, String> {
        let watchdog = Arc::new(Watchdog::new());
        let install = || {
            let lua = sandbox::new_vm(&watchdog, simulation.simulated_seed())?;
            let host = lua.create_table()?;
            let api = Api { lua: &lua, host: host.clone(), watchdog: &watchdog };
            api::install_common(&api, source, &simulation.clock, Bodies::of(simulation))?;
            api::install_for_tick(&api, &source.modid)?;
            owner::define(&api, source)?;
            host.set_readonly(true);
            Ok((lua, host))
        };
        let (lua, host) = install().map_err(|error| errors::cause(&error))?;
        let (iteration, hour) = (simulation.level.map.pin().id(), whole_hour(simulation));
        Ok(Self { modid: source.modid.clone(), lua, host, watchdog, iteration, hour })
    }

    /// Runs its main file, and then its `start` handlers. An error is one line.
    pub(super) fn start(
        &self,
        source: &ScriptSource,
        simulation: &mut Simulation,
    ) -> Result<(), String> {
        self.lend(simulation, || {
            sandbox::run_module(&self.lua, source, self.host.clone(), "main")?;
            emit(&self.lua, "start", || Ok(()))
        })
    }

    /// Runs `work` under the time limit, with the simulation lent to the VM.
    pub(super) fn lend<T>(
        &self,
        simulation: &mut Simulation,
        work: impl FnOnce() -> mlua::Result<T>,
    ) -> Result<T, String> {
        logging::reset_count(&self.lua);
        self.watchdog.run_turn(|| {
            self.lua.scope(|scope| {
                let lent = scope.create_any_userdata_ref_mut(simulation)?;
                self.lua.set_named_registry_value(SIMULATION, lent)?;
                work()
            })
        })
    }

    /// Whether it takes a new config while it runs. Any other script is started afresh.
    pub(super) fn handles_config(&self) -> bool {
        has_handler(&self.lua, "config")
    }

    /// Goes on with the mods that have just been loaded, and with this config.
    pub(super) fn reload(
        &self,
        values: &serde_json::Value,
        simulation: &mut Simulation,
    ) -> Result<(), String> {
        let bodies = Bodies::of(simulation);
        self.systems(|systems| systems.reload(values, &bodies));
        self.lua.set_app_data(bodies);
        self.lend(simulation, || config::reload(&self.lua, values))
    }

    pub(super) fn systems<T>(&self, work: impl FnOnce(&mut OwnSystems) -> T) -> T {
        state(&self.lua, work)
    }

    pub(super) fn tick(
        &mut self,
        lent: &mut Simulation,
        events: &TickEvents,
        tick: u64,
    ) -> Result<(), String> {
        let lua = &self.lua;
        // A build inside a sync is the server's work, and does not count as the script's time.
        let own_maps = state(lua, |maps: &mut OwnMaps| maps.sync(lent, events));
        let iteration = lent.level.map.pin().id();
        let told = std::mem::replace(&mut self.iteration, iteration);
        let (now, hour) = (lent.clock.now(), whole_hour(lent));
        let is_new_hour = std::mem::replace(&mut self.hour, hour) != hour;
        self.lend(lent, || {
            if told != iteration {
                emit(lua, "map_changed", || Ok(iteration))?;
            }
            for (name, iteration) in own_maps {
                emit(lua, "map_changed", || Ok((iteration, name.as_str())))?;
            }
            queries::deliver(lua, &self.watchdog)?;
            commands::deliver(lua, &self.modid)?;
            for happening in &events.happenings {
                entity_events::deliver(lua, &self.modid, happening)?;
            }
            for (cell, old) in &events.changes {
                emit(lua, "block", || {
                    Ok((Position::from(*cell), world::block_code(lua, *cell)?, old.code()))
                })?;
            }
            owner::deliver(lua)?;
            if is_new_hour {
                emit(lua, "hour", || Ok(hour))?;
            }
            time::run_timers(lua, now)?;
            tasks::run(lua, &events.calls)?;
            emit(lua, "tick", || Ok(tick))
        })
    }

    /// The codes of its AI tasks.
    pub(super) fn tasks(&self) -> Vec<String> {
        state(&self.lua, |handlers: &mut Handlers| handlers.tasks.keys().cloned().collect())
    }

    pub(super) fn commands(&self) -> Vec<(String, String)> {
        state(&self.lua, |handlers: &mut Handlers| {
            handlers
                .commands
                .iter()
                .map(|(name, (about, _))| (name.clone(), about.clone()))
                .collect()
        })
    }

    /// Ends the script, and returns the commands that it had asked for and that have not run yet.
    pub(super) fn end(self) -> Vec<(String, Reply)> {
        commands::take_last(&self.lua, &self.modid)
    }

    pub(super) fn take_commands(&self) -> Vec<(String, Reply)> {
        commands::take(&self.lua)
    }

    /// `None` if the command is not its own. The outer error is the script's failure.
    pub(super) fn command(
        &self,
        simulation: &mut Simulation,
        words: &[&str],
    ) -> Option<Result<Output, String>> {
        let (name, arguments) = words.split_first()?;
        let (_, handler) = state(&self.lua, |handlers: &mut Handlers| {
            handlers.commands.get(&name.to_lowercase()).cloned()
        })?;
        let cut = |text: String| text.chars().take(MAX_OUTPUT_CHARS).collect();
        Some(self.lend(simulation, || {
            let (output, error): (Value, Value) = handler.call(arguments.to_vec())?;
            // `return text:gsub(…)` also returns a count, which must not be taken for an error message.
            let is_count =
                !output.is_nil() && matches!(error, Value::Integer(_) | Value::Number(_));
            let text = |value: Value| {
                let kind = value.type_name();
                self.lua.unpack::<Option<String>>(value).map_err(|_| {
                    Error::runtime(format!("the handler of /{name} returned a {kind}, not text"))
                })
            };
            let (output, error) = (text(output)?, text(error)?.filter(|_| !is_count));
            Ok(match (output, error) {
                (_, Some(error)) => Err(cut(error)),
                (Some(output), None) => Ok(cut(output)),
                (None, None) => Ok("Done".into()),
            })
        }))
    }
}

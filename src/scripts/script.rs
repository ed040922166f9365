//! One mod's running script, and the calls into it.

use std::sync::Arc;

use mlua::{Error, Function, IntoLuaMulti, Lua, Value};

use super::api::{self, SIMULATION, hooks, simulation, to_table};
use super::sandbox::{self, Watchdog};
use super::values::{self, Point};
use super::{errands, faults, questions};
use crate::entity::{Happening, ScriptCall};
use crate::mods::ScriptSource;
use crate::server::{News, Output, Reply, Simulation};

const MAX_OUTPUT_CHARS: usize = 65_000;

pub(super) struct Script {
    modid: String,
    lua: Lua,
    watchdog: Arc<Watchdog>,
}

impl Script {
    /// Runs its main file, and then its `start` handlers. An error is one line.
    pub(super) fn start(
        source: &ScriptSource,
        simulation: &mut Simulation,
    ) -> Result<Self, String> {
        let (lua, watchdog) = sandbox::new_vm().map_err(|error| faults::cause(&error))?;
        let host = api::install(&lua, source, &watchdog).map_err(|error| faults::cause(&error))?;
        hooks(&lua, |hooks| hooks.iteration = simulation.stage.map.pin().id());
        let script = Self { modid: source.modid.clone(), lua, watchdog };
        script.lend(simulation, || {
            sandbox::run_main(&script.lua, source, host)
                .and_then(|()| script.emit("start", || Ok(())))
        })?;
        Ok(script)
    }

    /// Lets the script at the simulation, for no longer than its time limit.
    fn lend<T>(
        &self,
        simulation: &mut Simulation,
        work: impl FnOnce() -> mlua::Result<T>,
    ) -> Result<T, String> {
        self.watchdog.restart();
        hooks(&self.lua, |hooks| hooks.log_lines = 0);
        let result = self.lua.scope(|scope| {
            self.lua.set_named_registry_value(
                SIMULATION,
                scope.create_any_userdata_ref_mut(simulation)?,
            )?;
            // The last look catches a script that has swallowed its own time-out.
            work().and_then(|value| self.watchdog.check().map(|()| value))
        });
        // Running out of time in an error handler leaves only "error in error handling".
        result.map_err(|error| match (faults::cause(&error), self.watchdog.check()) {
            (cause, Err(late)) if !cause.contains("limit") => faults::cause(&late),
            (cause, _) => cause,
        })
    }

    fn emit<A: IntoLuaMulti>(
        &self,
        event: &str,
        arguments: impl Fn() -> mlua::Result<A>,
    ) -> mlua::Result<()> {
        let handlers: Vec<Function> = hooks(&self.lua, |hooks| {
            hooks
                .events
                .iter()
                .filter(|(own, _)| *own == event)
                .map(|(_, handler)| handler.clone())
                .collect()
        });
        handlers.iter().try_for_each(|handler| handler.call(arguments()?))
    }

    pub(super) fn tick(&self, lent: &mut Simulation, news: &News, tick: u64) -> Result<(), String> {
        let lua = &self.lua;
        // A build inside a sync is the server's work, and does not count as the script's time.
        let own_maps = hooks(lua, |hooks| hooks.maps.sync(lent, news));
        let iteration = lent.stage.map.pin().id();
        let told = hooks(lua, |hooks| std::mem::replace(&mut hooks.iteration, iteration));
        self.lend(lent, || {
            if told != iteration {
                self.emit("map_changed", || Ok(iteration))?;
            }
            for (name, iteration) in own_maps {
                self.emit("map_changed", || Ok((iteration, name.as_str())))?;
            }
            questions::deliver(lua, &self.watchdog)?;
            errands::deliver(lua, &self.modid)?;
            for happening in &news.happenings {
                match happening {
                    Happening::Spawned(id) => api::entity(lua, *id)?
                        .map_or(Ok(()), |entity| self.emit("spawn", || Ok(entity.clone())))?,
                    Happening::Died(id, kind, at) => {
                        self.emit("death", || values::identity(lua, *id, &kind.code, *at))?
                    }
                }
            }
            for (cell, old) in &news.changes {
                self.emit("block", || {
                    Ok((Point::from(*cell), api::block_code(lua, *cell)?, old.code()))
                })?;
            }
            news.calls.iter().try_for_each(|call| self.run_task(call))?;
            self.emit("tick", || Ok(tick))
        })
    }

    fn run_task(&self, call: &ScriptCall) -> mlua::Result<()> {
        let code = call.entry.get("code").and_then(|code| code.as_str()).unwrap_or_default();
        let Some((start, step)) = hooks(&self.lua, |hooks| hooks.tasks.get(code).cloned()) else {
            return Ok(());
        };
        let Some(entity) = api::entity(&self.lua, call.entity)? else { return Ok(()) };
        let run = match if call.running { Some(step) } else { start } {
            Some(function) => function.call((entity, to_table(&self.lua, &call.entry)?))?,
            None => true,
        };
        simulation(&self.lua, |simulation| {
            simulation.stage.entities.answer_script_call(call.entity, call.task, run);
            Ok(())
        })
    }

    pub(super) fn commands(&self) -> Vec<(String, String)> {
        hooks(&self.lua, |hooks| {
            hooks.commands.iter().map(|(name, (about, _))| (name.clone(), about.clone())).collect()
        })
    }

    pub(super) fn take_commands(&self) -> Vec<(String, Reply)> {
        errands::take(&self.lua)
    }

    /// `None` if the command is not its own. The outer error is the script's failure.
    pub(super) fn command(
        &self,
        simulation: &mut Simulation,
        words: &[&str],
    ) -> Option<Result<Output, String>> {
        let (name, arguments) = words.split_first()?;
        let (_, handler) =
            hooks(&self.lua, |hooks| hooks.commands.get(&name.to_lowercase()).cloned())?;
        let cut = |text: String| text.chars().take(MAX_OUTPUT_CHARS).collect();
        Some(self.lend(simulation, || {
            let (output, error): (Value, Value) = handler.call(arguments.to_vec())?;
            // After an output, a number is no error: `gsub` returns its count there.
            let is_count =
                !output.is_nil() && matches!(error, Value::Integer(_) | Value::Number(_));
            let text = |value: Value| {
                let kind = value.type_name();
                self.lua.unpack::<Option<String>>(value).map_err(|_| {
                    Error::runtime(format!("the handler of /{name} returned a {kind}, not text"))
                })
            };
            let (output, error) = (text(output)?, text(error)?.filter(|_| !is_count));
            Ok(error.map(cut).map_or(Ok(output.map_or("Done".into(), cut)), Err))
        }))
    }
}

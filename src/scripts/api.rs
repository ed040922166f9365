//! The `host` table that scripts call. `mods/host.luau` declares its types.

use std::collections::BTreeMap;
use std::sync::Arc;

use mlua::{
    AnyUserData, Error, FromLuaMulti, Function, IntoLuaMulti, Lua, LuaSerdeExt, Table, Value,
    Variadic,
};

use super::errands::{self, Errand};
use super::faults::cause;
use super::maps::OwnMaps;
use super::questions::{self, Question};
use super::sandbox::Watchdog;
use super::values::{self, Point};
use super::{data, navigation};
use crate::mods::ScriptSource;
use crate::server::{Simulation, is_built_in_command};
use crate::world::{Cell, EntityId};

/// The registry's name for the simulation, which is lent to the VM while a script runs.
pub(super) const SIMULATION: &str = "simulation";
const EVENTS: [&str; 6] = ["start", "tick", "spawn", "death", "block", "map_changed"];
const MAX_REGISTRATIONS: usize = 1024;
const MAX_LOG_LINES_PER_TICK: u32 = 50;

/// What a script has asked to be called for.
#[derive(Default)]
pub(super) struct Hooks {
    pub(super) events: Vec<(&'static str, Function)>,
    pub(super) commands: BTreeMap<String, (String, Function)>,
    /// Its start test, if it has one, and its step.
    pub(super) tasks: BTreeMap<String, (Option<Function>, Function)>,
    pub(super) questions: Vec<Question>,
    pub(super) errands: Vec<Errand>,
    pub(super) maps: OwnMaps,
    /// The size of its saved data, once that has been measured.
    pub(super) data_size: Option<usize>,
    /// The latest iteration of the server's map that it has been told of.
    pub(super) iteration: u64,
    pub(super) log_lines: u32,
}

pub(super) fn hooks<T>(lua: &Lua, work: impl FnOnce(&mut Hooks) -> T) -> T {
    work(&mut lua.app_data_mut().expect("the hooks are installed with the API"))
}

pub(super) fn simulation<T>(
    lua: &Lua,
    work: impl FnOnce(&mut Simulation) -> mlua::Result<T>,
) -> mlua::Result<T> {
    lua.named_registry_value::<AnyUserData>(SIMULATION)?.borrow_mut_scoped(work)?
}

fn register(lua: &Lua, add: impl FnOnce(&mut Hooks)) -> mlua::Result<()> {
    let count = hooks(lua, |hooks| {
        add(hooks);
        hooks.events.len() + hooks.commands.len() + hooks.tasks.len()
    });
    if count > MAX_REGISTRATIONS {
        Err(Error::runtime(format!("more handlers than the limit of {MAX_REGISTRATIONS}")))
    } else {
        Ok(())
    }
}

pub(super) fn name(text: String) -> mlua::Result<String> {
    let is_valid = (1..=64).contains(&text.len())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    if is_valid {
        Ok(text)
    } else {
        Err(Error::runtime(format!(
            "{text:.80} is not a name of up to 64 letters, digits, - and _"
        )))
    }
}

pub(super) struct Api<'a> {
    lua: &'a Lua,
    host: Table,
    watchdog: &'a Arc<Watchdog>,
}

impl Api<'_> {
    /// Time spent in the server's own code counts against the script too.
    pub(super) fn define<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        body: impl Fn(&Lua, A) -> mlua::Result<R> + Send + 'static,
    ) -> mlua::Result<()> {
        let watchdog = self.watchdog.clone();
        self.host.set(
            name,
            self.lua.create_function(move |lua, arguments| {
                // An error is held outside the VM's memory, so it must be small.
                let result = watchdog.check().and_then(|()| body(lua, arguments));
                result.map_err(|error| Error::runtime(cause(&error)))
            })?,
        )
    }
}

pub(super) fn install(
    lua: &Lua,
    source: &ScriptSource,
    watchdog: &Arc<Watchdog>,
) -> mlua::Result<Table> {
    lua.set_app_data(Hooks::default());
    let api = Api { lua, host: lua.create_table()?, watchdog };
    api.host.set("config", to_table(lua, &source.config)?)?;
    let modid = source.modid.clone();
    api.define("log", move |lua, parts: Variadic<Value>| log(lua, &modid, &parts))?;
    lua.globals().set("print", api.host.get::<Function>("log")?)?;
    define_hooks(&api)?;
    define_blocks(&api)?;
    define_entities(&api)?;
    navigation::define(&api)?;
    questions::define(&api)?;
    errands::define(&api)?;
    data::define(&api, &source.modid)?;
    api.host.set_readonly(true);
    Ok(api.host)
}

pub(super) fn to_table(lua: &Lua, json: &serde_json::Value) -> mlua::Result<Value> {
    lua.to_value_with(
        json,
        mlua::serde::ser::Options::new().serialize_unit_to_null(false).set_array_metatable(false),
    )
}

fn log(lua: &Lua, modid: &str, parts: &[Value]) -> mlua::Result<()> {
    hooks(lua, |hooks| hooks.log_lines += 1);
    match hooks(lua, |hooks| hooks.log_lines) {
        ..=MAX_LOG_LINES_PER_TICK => {
            let parts =
                parts.iter().take(32).map(|part| Ok(format!("{:.1000}", part.to_string()?)));
            log::info!("{modid}: {}", parts.collect::<mlua::Result<Vec<_>>>()?.join(" "));
        }
        line if line == MAX_LOG_LINES_PER_TICK + 1 => log::warn!(
            "{modid}: more than {MAX_LOG_LINES_PER_TICK} lines in one tick are not logged"
        ),
        _ => {}
    }
    Ok(())
}

fn define_hooks(api: &Api) -> mlua::Result<()> {
    api.define("on", |lua, (event, handler): (String, Function)| {
        let unknown = || {
            Error::runtime(format!(
                "there is no event {event:.80}; there are {}",
                EVENTS.join(", ")
            ))
        };
        let event = EVENTS.into_iter().find(|known| *known == event).ok_or_else(unknown)?;
        register(lua, |hooks| hooks.events.push((event, handler)))
    })?;
    api.define("command", |lua, (command, about, handler): (String, String, Function)| {
        let command = name(command)?.to_lowercase();
        if is_built_in_command(&command) {
            return Err(Error::runtime(format!("/{command} is one of the server's own commands")));
        }
        register(lua, |hooks| {
            _ = hooks.commands.insert(command, (format!("{about:.200}"), handler))
        })
    })?;
    api.define("task", |lua, (code, task): (String, Table)| {
        let (code, functions) = (name(code)?, (task.get("start")?, task.get("step")?));
        register(lua, |hooks| _ = hooks.tasks.insert(code, functions))
    })?;
    api.define("time", |lua, ()| {
        simulation(lua, |simulation| Ok(simulation.clock.now().as_secs_f64()))
    })
}

pub(super) fn block_code(lua: &Lua, cell: Cell) -> mlua::Result<Option<String>> {
    simulation(lua, |Simulation { stage, .. }| {
        Ok(stage.world.block(cell).map(|block| block.code().to_owned()))
    })
}

pub(super) fn entity(lua: &Lua, id: EntityId) -> mlua::Result<Option<Table>> {
    simulation(lua, |Simulation { stage, .. }| {
        stage.entities.get(id).map(|found| values::entity(lua, found)).transpose()
    })
}

fn define_blocks(api: &Api) -> mlua::Result<()> {
    api.define("block", |lua, at: Point| block_code(lua, at.cell()))?;
    api.define("set_block", |lua, (at, code): (Point, String)| {
        simulation(lua, |simulation| {
            let block =
                simulation.content.known_block(&format!("{code:.200}")).map_err(Error::runtime)?;
            let stage = &mut simulation.stage;
            let inside = stage.world.block(at.cell()).is_some() || stage.is_unloaded(at.cell());
            Ok(inside.then(|| stage.place(at.cell(), &block)).is_some())
        })
    })
}

fn define_entities(api: &Api) -> mlua::Result<()> {
    api.define("entity", |lua, id: u64| entity(lua, EntityId(id)))?;
    api.define("entities", |lua, code: Option<String>| {
        simulation(lua, |Simulation { stage, content, .. }| {
            let kinds = code.map(|code| {
                content.creatures_matching(&format!("{code:.200}")).unwrap_or_default()
            });
            stage
                .entities
                .of_kinds(kinds.as_deref())
                .map(|entity| values::entity(lua, entity))
                .collect::<mlua::Result<Vec<_>>>()
        })
    })?;
    api.define("spawn", |lua, (code, at): (String, Point)| {
        let spawned =
            simulation(lua, |simulation| Ok(simulation.spawn(&format!("{code:.200}"), at.cell())))?;
        Ok((spawned.as_ref().ok().map(|id| id.0), spawned.err()))
    })?;
    api.define("remove", |lua, id: u64| {
        simulation(lua, |Simulation { stage, queue, .. }| {
            Ok(stage.entities.remove(EntityId(id), queue).is_some())
        })
    })?;
    api.define("set_health", |lua, (id, health): (u64, f64)| {
        if health.is_nan() {
            return Err(Error::runtime("the health is not a number"));
        }
        simulation(lua, |Simulation { stage, .. }| {
            stage.entities.set_health(EntityId(id), health);
            Ok(())
        })
    })?;
    api.define("walk", |lua, (id, to, speed): (u64, Point, Option<f64>)| {
        if !speed.is_none_or(|speed| speed > 0.0) {
            return Err(Error::runtime("the speed must be above 0"));
        }
        simulation(lua, |Simulation { stage, .. }| {
            stage.entities.walk(EntityId(id), to.cell(), speed);
            Ok(())
        })
    })
}

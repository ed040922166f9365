//! `host.on`, `host.command` and `host.task`: what a script asks to be called for.

use std::collections::BTreeMap;

use mlua::{Error, Function, IntoLuaMulti, Lua, Table};

use crate::scripts::binding::{Api, checked_name, state};
use crate::server::is_built_in_command;

#[rustfmt::skip]
const EVENTS: &[&str] = &[
    "start", "tick", "hour", "config", "spawn", "despawn", "death", "damage", "walk_end", "load",
    "unload", "block", "map_changed",
];
const MAX_REGISTRATIONS: usize = 1024;

#[derive(Default)]
pub(in crate::scripts) struct Handlers {
    events: Vec<(&'static str, Function)>,
    /// By name: the description and the handler.
    pub(in crate::scripts) commands: BTreeMap<String, (String, Function)>,
    /// By code: the start test, if there is one, and the step.
    pub(in crate::scripts) tasks: BTreeMap<String, (Option<Function>, Function)>,
}

pub(in crate::scripts) fn has_handler(lua: &Lua, event: &str) -> bool {
    state(lua, |handlers: &mut Handlers| handlers.events.iter().any(|(own, _)| *own == event))
}

/// Calls an event's handlers, in the order in which they were added.
pub(in crate::scripts) fn emit<A: IntoLuaMulti>(
    lua: &Lua,
    event: &str,
    arguments: impl Fn() -> mlua::Result<A>,
) -> mlua::Result<()> {
    let handlers: Vec<_> = state(lua, |handlers: &mut Handlers| {
        let matching = handlers.events.iter().filter(|(own, _)| *own == event);
        matching.map(|(_, handler)| handler.clone()).collect()
    });
    handlers.iter().try_for_each(|handler| handler.call(arguments()?))
}

/// Defines `on`, for these events.
pub(in crate::scripts) fn define_on(
    api: &Api,
    events: &'static [&'static str],
) -> mlua::Result<()> {
    api.add_state::<Handlers>();
    api.define("on", move |lua, (event, handler): (String, Function)| {
        let unknown = || {
            Error::runtime(format!(
                "there is no event {event:.80}; there are {}",
                events.join(", ")
            ))
        };
        let event = *events.iter().find(|known| **known == event).ok_or_else(unknown)?;
        register(lua, |handlers| handlers.events.push((event, handler)))
    })
}

pub(super) fn define(api: &Api) -> mlua::Result<()> {
    define_on(api, EVENTS)?;
    api.define("command", |lua, (command, about, handler): (String, String, Function)| {
        let command = checked_name(command)?.to_lowercase();
        if is_built_in_command(&command) {
            return Err(Error::runtime(format!("/{command} is one of the server's own commands")));
        }
        register(lua, |handlers| {
            _ = handlers.commands.insert(command, (format!("{about:.200}"), handler))
        })
    })?;
    api.define("task", |lua, (code, task): (String, Table)| {
        let (code, functions) = (checked_name(code)?, (task.get("start")?, task.get("step")?));
        register(lua, |handlers| _ = handlers.tasks.insert(code, functions))
    })
}

fn register(lua: &Lua, add: impl FnOnce(&mut Handlers)) -> mlua::Result<()> {
    let count = state(lua, |handlers: &mut Handlers| {
        add(handlers);
        handlers.events.len() + handlers.commands.len() + handlers.tasks.len()
    });
    if count > MAX_REGISTRATIONS {
        return Err(Error::runtime(format!("more handlers than the limit of {MAX_REGISTRATIONS}")));
    }
    Ok(())
}

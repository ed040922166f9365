//! `host.log` and `print`.

use std::collections::HashSet;

use mlua::{Function, Lua, Value, Variadic};

use crate::scripts::binding::{Api, modid, state};
use crate::scripts::errors::here;

const MAX_LINES_PER_TICK: u32 = 50;
const MAX_PARTS: usize = 32;
const MAX_WARNINGS: usize = 100;

/// The subjects that the script has been warned of.
#[derive(Default)]
struct Warned(HashSet<String>);

/// How many lines the script has tried to log in this tick.
#[derive(Default)]
struct LineCount(u32);

pub(super) fn define(api: &Api, modid: &str) -> mlua::Result<()> {
    api.add_state::<LineCount>();
    api.add_state::<Warned>();
    let modid = modid.to_owned();
    api.define("log", move |lua, parts: Variadic<Value>| log(lua, &modid, &parts))?;
    api.lua.globals().set("print", api.host.get::<Function>("log")?)
}

pub(in crate::scripts) fn reset_count(lua: &Lua) {
    state(lua, |LineCount(lines)| *lines = 0);
}

/// For a likely mistake, where an error would stop a script that may work. It names the line.
pub(super) fn warn_once(lua: &Lua, subject: String, warning: &str) {
    if state(lua, |Warned(subjects)| subjects.len() < MAX_WARNINGS && subjects.insert(subject)) {
        log::warn!("{}: {}", modid(lua), here(lua, warning));
    }
}

fn log(lua: &Lua, modid: &str, parts: &[Value]) -> mlua::Result<()> {
    let line = state(lua, |LineCount(lines)| {
        *lines += 1;
        *lines
    });
    if line <= MAX_LINES_PER_TICK {
        let texts =
            parts.iter().take(MAX_PARTS).map(|part| Ok(format!("{:.1000}", part.to_string()?)));
        let text = texts.collect::<mlua::Result<Vec<_>>>()?.join(" ");
        log::info!("{modid}: {text}");
    } else if line == MAX_LINES_PER_TICK + 1 {
        log::warn!("{modid}: more than {MAX_LINES_PER_TICK} lines in one tick are not logged");
    }
    Ok(())
}

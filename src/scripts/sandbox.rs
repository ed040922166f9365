//! A VM that can reach nothing but what it is given, and that cannot run or grow for ever.

use std::collections::HashMap;
use std::sync::Arc;

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Error, Lua, LuaOptions, ObjectLike, StdLib, Table, Value, VmState};
use parking_lot::Mutex;

use super::errors::{self, LIBRARY, MEMORY_LIMIT_MB, cause};
use super::watchdog::Watchdog;
use crate::input::InputError;
use crate::mods::{Modules, ScriptSource};

const MAX_SOURCE_KB: usize = 1024;
/// Longer than any path. Changing the letter case of a huge name would hold up the tick.
const MAX_MODULE_NAME: usize = 4096;

/// With the seed of a simulated server, the VM depends neither on the machine's speed nor on
/// Luau's own random seed.
pub(super) fn new_vm(watchdog: &Arc<Watchdog>, simulated_seed: Option<u64>) -> mlua::Result<Lua> {
    let libraries = StdLib::COROUTINE
        | StdLib::TABLE
        | StdLib::STRING
        | StdLib::UTF8
        | StdLib::BIT
        | StdLib::MATH
        | StdLib::BUFFER;
    let lua = Lua::new_with(libraries, LuaOptions::new())?;
    for name in ["loadstring", "getfenv", "setfenv"] {
        lua.globals().raw_remove(name)?;
    }
    // The library replaces these, so the compiler must not call the originals directly.
    lua.set_compiler(Compiler::new().set_mutable_globals(["pcall", "xpcall"]));
    let library = lua.load(include_str!("library.luau")).set_name(format!("={LIBRARY}"));
    library.call::<()>(lua.create_function(errors::caught)?)?;
    lua.set_memory_limit(MEMORY_LIMIT_MB << 20)?;
    if let Some(seed) = simulated_seed {
        watchdog.count_steps();
        lua.globals().get::<Table>("math")?.call_function::<()>("randomseed", seed as i32)?;
    }
    let guard = watchdog.clone();
    lua.set_interrupt(move |lua| match guard.check() {
        Ok(()) => Ok(VmState::Continue),
        Err(late) => Err(Error::runtime(errors::here(lua, &cause(&late)))),
    });
    Ok(lua)
}

/// The key in [`ScriptSource::modules`] for a name that a script has given.
pub(super) fn module_key(name: &str) -> String {
    format!("{name:.MAX_MODULE_NAME$}").trim_start_matches("./").to_lowercase()
}

/// What each file that a VM has required returned, by the file's name. `None` marks one that is
/// still being loaded.
#[derive(Default)]
pub(super) struct LoadedModules(Mutex<HashMap<String, Option<Value>>>);

impl LoadedModules {
    /// Runs a module once. `modules` are those in the mod's `folder`.
    pub(super) fn require(
        &self,
        lua: &Lua,
        folder: &str,
        modules: &Modules,
        name: &str,
    ) -> mlua::Result<Value> {
        let missing = || Error::runtime(format!("the mod has no {folder}/{name:.80}.luau"));
        let (file, text) = modules.get(name).ok_or_else(missing)?;
        if let Some(known) = self.0.lock().get(file) {
            return known.clone().ok_or_else(|| Error::runtime(format!("{name} requires itself")));
        }
        self.0.lock().insert(file.clone(), None);
        let chunk = lua.load(text.as_str()).set_name(format!("@{file}"));
        let value: Value = chunk.set_mode(ChunkMode::Text).call(())?;
        self.0.lock().insert(file.clone(), Some(value.clone()));
        Ok(value)
    }
}

/// Seals the VM, runs one of the mod's files, and returns what that does. `require` gives `host`, or
/// another of the mod's files.
pub(super) fn run_module(
    lua: &Lua,
    source: &ScriptSource,
    host: Table,
    module: &str,
) -> mlua::Result<Value> {
    if let Some(error) = syntax_errors(source).next() {
        return Err(Error::runtime(error));
    }
    let modules = source.modules.clone();
    let loaded = LoadedModules::default();
    let require = lua.create_function(move |lua, name: String| {
        let name = module_key(&name);
        if name == "@host" {
            return Ok(Value::Table(host.clone()));
        }
        loaded.require(lua, "scripts", &modules, &name)
    })?;
    lua.globals().set("require", &require)?;
    lua.sandbox(true)?;
    require.call(module)
}

/// Compiles each of a mod's files, and runs none.
pub(crate) fn syntax_errors(source: &ScriptSource) -> impl Iterator<Item = InputError> {
    source.modules.values().filter_map(|(file, text)| {
        if text.len() > MAX_SOURCE_KB << 10 {
            return Some(InputError::new(
                file,
                format!("is larger than the limit of {MAX_SOURCE_KB} KB"),
            ));
        }
        let message = cause(&Compiler::new().compile(text).err()?);
        let located = message
            .split_once(": ")
            .and_then(|(line, cause)| Some((line.trim_start_matches(':').parse().ok()?, cause)));
        Some(located.map_or(InputError::new(file, &message), |(line, cause)| {
            InputError::new(file, cause).on_line(line)
        }))
    })
}

//! A VM that can reach nothing but what it is given, and that cannot run or grow for ever.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Error, Lua, LuaOptions, StdLib, Table, Value, VmState};
use parking_lot::Mutex;

use super::faults::{self, LIBRARY, MEMORY_LIMIT_MB, cause};
use crate::json::InputError;
use crate::mods::ScriptSource;

/// For all that one script does in one tick.
const TIME_LIMIT: Duration = Duration::from_millis(100);
const MAX_SOURCE_KB: usize = 1024;

pub(super) struct Watchdog {
    deadline: Mutex<Instant>,
}

impl Watchdog {
    pub(super) fn restart(&self) {
        *self.deadline.lock() = Instant::now() + TIME_LIMIT;
    }

    /// Once late it fails at every step, so that `pcall` cannot swallow it.
    pub(super) fn check(&self) -> mlua::Result<()> {
        let late = Instant::now() > *self.deadline.lock();
        if late {
            Err(Error::runtime(format!(
                "it ran for more than the limit of {TIME_LIMIT:?} in one tick"
            )))
        } else {
            Ok(())
        }
    }
}

pub(super) fn new_vm() -> mlua::Result<(Lua, Arc<Watchdog>)> {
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
    library.call::<()>(lua.create_function(faults::caught)?)?;
    lua.set_memory_limit(MEMORY_LIMIT_MB << 20)?;
    let watchdog = Arc::new(Watchdog { deadline: Mutex::new(Instant::now()) });
    let guard = watchdog.clone();
    lua.set_interrupt(move |lua| match guard.check() {
        Ok(()) => Ok(VmState::Continue),
        Err(late) => Err(Error::runtime(faults::here(lua, &cause(&late)))),
    });
    watchdog.restart();
    Ok((lua, watchdog))
}

/// Seals the VM and runs the mod's `main`. `require` gives `host`, or another of the mod's files.
pub(super) fn run_main(lua: &Lua, source: &ScriptSource, host: Table) -> mlua::Result<()> {
    if let Some(error) = syntax_errors(source).next() {
        return Err(Error::runtime(error));
    }
    let modules = source.modules.clone();
    // `None` marks a module that is still being loaded.
    let loaded = Mutex::new(HashMap::from([("@host".to_owned(), Some(Value::Table(host)))]));
    let require = lua.create_function(move |lua, name: String| {
        let name = name.trim_start_matches("./").to_lowercase();
        if let Some(known) = loaded.lock().get(&name) {
            return known.clone().ok_or_else(|| Error::runtime(format!("{name} requires itself")));
        }
        let (file, text) = modules
            .get(&name)
            .ok_or_else(|| Error::runtime(format!("the mod has no scripts/{name:.80}.luau")))?;
        loaded.lock().insert(name.clone(), None);
        let value: Value = lua
            .load(text.as_str())
            .set_name(format!("@{file}"))
            .set_mode(ChunkMode::Text)
            .call(())?;
        loaded.lock().insert(name, Some(value.clone()));
        Ok(value)
    })?;
    lua.globals().set("require", &require)?;
    lua.sandbox(true)?;
    require.call("main")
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

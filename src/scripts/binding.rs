//! What the host's functions share: how one is defined, and how it reaches the server's state.

use std::sync::Arc;

use mlua::{AnyUserData, Error, FromLuaMulti, IntoLuaMulti, Lua, Table};

use super::errors::cause;
use super::watchdog::Watchdog;
use crate::server::Simulation;

/// The registry's name for the simulation, which is lent to the VM while a script runs.
pub(super) const SIMULATION: &str = "simulation";

/// Borrows the VM's one value of type `S`, which [`Api::add_state`] has put there.
pub(super) fn state<S: 'static, T>(lua: &Lua, work: impl FnOnce(&mut S) -> T) -> T {
    work(&mut lua.app_data_mut().expect("the state is installed with the API"))
}

/// The mod whose script the VM runs.
pub(super) struct ModId(pub(super) Arc<str>);

pub(super) fn modid(lua: &Lua) -> Arc<str> {
    state(lua, |own: &mut ModId| own.0.clone())
}

pub(super) fn simulation<T>(
    lua: &Lua,
    work: impl FnOnce(&mut Simulation) -> mlua::Result<T>,
) -> mlua::Result<T> {
    lua.named_registry_value::<AnyUserData>(SIMULATION)?.borrow_mut_scoped(work)?
}

/// Checks the name of a command, a task or a map.
pub(super) fn checked_name(text: String) -> mlua::Result<String> {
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

/// The `host` table, while its functions are being defined.
pub(super) struct Api<'a> {
    pub(super) lua: &'a Lua,
    pub(super) host: Table,
    pub(super) watchdog: &'a Arc<Watchdog>,
}

impl Api<'_> {
    pub(super) fn add_state<S: Default + Send + 'static>(&self) {
        self.lua.set_app_data(S::default());
    }

    /// Defines `host.NAME`. Its time counts toward the script's limit.
    pub(super) fn define<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        body: impl Fn(&Lua, A) -> mlua::Result<R> + Send + 'static,
    ) -> mlua::Result<()> {
        let watchdog = self.watchdog.clone();
        let function = self.lua.create_function(move |lua, arguments| {
            let result = watchdog.check().and_then(|()| body(lua, arguments));
            // An error lives outside the VM, where the memory limit does not count it: keep it short.
            result.map_err(|error| Error::runtime(cause(&error)))
        })?;
        self.host.set(name, function)
    }
}

//! `host.config`, and its reload.

use mlua::{Lua, Table};
use serde_json::Value as Json;

use super::handlers::emit;
use crate::scripts::binding::{Api, state};
use crate::scripts::values::to_table;

struct LiveConfig {
    table: Table,
    values: Json,
}

pub(super) fn define(api: &Api, values: &Json) -> mlua::Result<()> {
    let table: Table = api.lua.unpack(to_table(api.lua, values)?)?;
    api.host.set("config", &table)?;
    api.lua.set_app_data(LiveConfig { table, values: values.clone() });
    Ok(())
}

/// Takes new values, and emits `config` if they differ. The table stays the same one, so that a
/// script which keeps it in a local sees them too.
pub(in crate::scripts) fn reload(lua: &Lua, values: &Json) -> mlua::Result<()> {
    let (table, old) = state(lua, |live: &mut LiveConfig| {
        (live.table.clone(), std::mem::replace(&mut live.values, values.clone()))
    });
    if old == *values {
        return Ok(());
    }
    table.set_readonly(false);
    table.clear()?;
    for (key, value) in values.as_object().into_iter().flatten() {
        table.raw_set(key.as_str(), to_table(lua, value)?)?;
    }
    emit(lua, "config", || Ok((&table, to_table(lua, &old)?)))
}

/// `Key: old -> new` for each key that differs.
pub(in crate::scripts) fn changes(old: &Json, new: &Json) -> Vec<String> {
    let keys = |config: &Json| {
        Vec::from_iter(config.as_object().into_iter().flat_map(|it| it.keys().cloned()))
    };
    let removed = keys(old).into_iter().filter(|key| new.get(key).is_none());
    let changed = keys(new).into_iter().chain(removed).filter(|key| old[key] != new[key]);
    changed
        .map(|key| {
            format!("{key:.80}: {:.200} -> {:.200}", old[&key].to_string(), new[&key].to_string())
        })
        .collect()
}

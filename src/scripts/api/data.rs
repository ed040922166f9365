//! What a script keeps in the save: JSON values by key.

use std::sync::Arc;

use mlua::{Lua, Value};
use serde_json::Value as Json;

use crate::scripts::binding::{Api, simulation, state};
use crate::scripts::json::{SizeLimit, size};
use crate::scripts::values::to_table;

const LIMIT: SizeLimit = SizeLimit { what: "the mod's data", kb: 1024 };

/// The size of the script's data, once that has been measured.
#[derive(Default)]
struct DataSize(Option<usize>);

fn set(lua: &Lua, modid: &str, key: String, value: &Value) -> mlua::Result<()> {
    simulation(lua, |simulation| {
        let data = Arc::make_mut(simulation.script_data.entry(modid.to_owned()).or_default());
        let used = state(lua, |DataSize(known)| *known).unwrap_or_else(|| size(data));
        let others = used.saturating_sub(data.get(&key).map_or(0, |old| key.len() + size(old)));
        if !data.is_object() {
            *data = Json::Object(Default::default());
        }
        let json =
            (!value.is_nil()).then(|| LIMIT.to_json(value, others + key.len())).transpose()?;
        let own = json.as_ref().map_or(0, |json| key.len() + size(json));
        state(lua, |DataSize(known)| *known = Some(others + own));
        if let Some(members) = data.as_object_mut() {
            match json {
                Some(json) => members.insert(key, json),
                None => members.swap_remove(&key),
            };
        }
        Ok(())
    })
}

pub(super) fn define(api: &Api, modid: &str) -> mlua::Result<()> {
    api.add_state::<DataSize>();
    let [reader, writer] = [modid; 2].map(str::to_owned);
    api.define("get_data", move |lua, key: String| {
        let data = simulation(lua, |simulation| Ok(simulation.script_data.get(&reader).cloned()))?;
        data.as_ref().and_then(|data| data.get(&key)).map(|value| to_table(lua, value)).transpose()
    })?;
    api.define("set_data", move |lua, (key, value): (String, Value)| set(lua, &writer, key, &value))
}

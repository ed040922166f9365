//! What a script keeps with an entity: JSON values by key, which no other mod sees.

use std::sync::Arc;

use mlua::{Error, Lua, Value};
use serde_json::{Map, Value as Json};

use crate::scripts::binding::{Api, simulation};
use crate::scripts::json::SizeLimit;
use crate::scripts::values::{Id, to_table};
use crate::world::EntityId;

const LIMIT: SizeLimit = SizeLimit { what: "the entity's data", kb: 8 };

type Object = Map<String, Json>;

/// An entity's data in two parts: one mod's, by key, and that of the others, by modid.
fn split(data: Option<&str>, modid: &str) -> mlua::Result<(Object, Object)> {
    let all = data.map(serde_json::from_str::<Object>).transpose().map_err(Error::runtime)?;
    let mut others = all.unwrap_or_default();
    match others.shift_remove(modid) {
        Some(Json::Object(own)) => Ok((own, others)),
        _ => Ok((Object::new(), others)),
    }
}

/// One mod's part of an entity's data, as a table.
pub(super) fn own_part(lua: &Lua, data: Option<&str>, modid: &str) -> mlua::Result<Value> {
    to_table(lua, &split(data, modid)?.0.into())
}

/// `None` if there is no such entity.
fn read(lua: &Lua, id: EntityId, modid: &str) -> mlua::Result<Option<(Object, Object)>> {
    simulation(lua, |simulation| {
        let entity = simulation.level.entities.get(id);
        entity.map(|entity| split(entity.data.as_deref(), modid)).transpose()
    })
}

fn set(lua: &Lua, modid: &str, id: EntityId, key: String, value: &Value) -> mlua::Result<bool> {
    let Some((mut own, mut all)) = read(lua, id, modid)? else { return Ok(false) };
    match value {
        Value::Nil => own.shift_remove(&key),
        value => own.insert(key, LIMIT.to_json(value, 0)?),
    };
    if !own.is_empty() {
        let own = Json::Object(own);
        LIMIT.to_text(&own)?;
        all.insert(modid.to_owned(), own);
    }
    let text = (!all.is_empty()).then(|| Arc::from(Json::Object(all).to_string()));
    simulation(lua, |simulation| {
        simulation.level.entities.set_data(id, text);
        Ok(true)
    })
}

pub(super) fn define(api: &Api, modid: &str) -> mlua::Result<()> {
    let [reader, writer] = [modid; 2].map(str::to_owned);
    api.define("get_entity_data", move |lua, (Id(id), key): (Id, String)| {
        let value = read(lua, id, &reader)?.and_then(|(mut own, _)| own.swap_remove(&key));
        value.map(|value| to_table(lua, &value)).transpose()
    })?;
    api.define("set_entity_data", move |lua, (Id(id), key, value): (Id, String, Value)| {
        set(lua, &writer, id, key, &value)
    })
}

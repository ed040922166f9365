//! What a script keeps in the save: JSON values by key.

use std::sync::Arc;

use mlua::{Error, Lua, Table, Value};
use serde_json::Value as Json;

use super::api::{Api, hooks, simulation, to_table};

const MAX_KB: usize = 1024;
const MAX_DEPTH: usize = 32;

fn too_large() -> Error {
    Error::runtime(format!("the mod's data would pass the limit of {MAX_KB} KB"))
}

/// About the length of a value as text. It is the measure for the limit.
fn size(value: &Json) -> usize {
    match value {
        Json::String(text) => 4 + text.len(),
        Json::Array(items) => 4 + items.iter().map(size).sum::<usize>(),
        Json::Object(members) => {
            4 + members.iter().map(|(key, value)| key.len() + size(value)).sum::<usize>()
        }
        _ => 8,
    }
}

/// `room` shrinks as it goes, because a table that holds another many times is small in the
/// script and large here.
fn to_json(value: &Value, depth: usize, room: &mut usize) -> mlua::Result<Json> {
    let json = match value {
        Value::Boolean(flag) => Json::from(*flag),
        Value::Integer(number) => Json::from(*number),
        Value::Number(number) if number.is_finite() => Json::from(*number),
        Value::String(text) => Json::from(&*text.to_str()?),
        Value::Table(_) if depth == MAX_DEPTH => {
            return Err(Error::runtime(format!(
                "data is nested deeper than the limit of {MAX_DEPTH}"
            )));
        }
        Value::Table(table) => return table_to_json(table, depth, room),
        other => {
            let what =
                if other.is_number() { "number that is not finite" } else { other.type_name() };
            return Err(Error::runtime(format!("a {what} cannot be saved")));
        }
    };
    spend(room, size(&json)).map(|()| json)
}

fn spend(room: &mut usize, bytes: usize) -> mlua::Result<()> {
    *room = room.checked_sub(bytes).ok_or_else(too_large)?;
    Ok(())
}

fn table_to_json(table: &Table, depth: usize, room: &mut usize) -> mlua::Result<Json> {
    spend(room, 4)?;
    let (length, mut items, mut members) = (table.raw_len(), Vec::new(), serde_json::Map::new());
    let mixed =
        || Error::runtime("a saved table is a list without holes, or has only strings as keys");
    table.for_each(|key: Value, value: Value| {
        let json = to_json(&value, depth + 1, room)?;
        match (&key, key.as_usize()) {
            (Value::String(key), _) if length == 0 => {
                spend(room, key.as_bytes().len())?;
                members.insert(key.to_str()?.to_owned(), json);
            }
            (_, Some(index)) if (1..=length).contains(&index) => items.push((index, json)),
            _ => return Err(mixed()),
        }
        Ok(())
    })?;
    items.sort_by_key(|(index, _)| *index);
    match length {
        0 => Ok(members.into()),
        _ if items.len() == length => Ok(items.into_iter().map(|(_, item)| item).collect()),
        _ => Err(mixed()),
    }
}

fn set(lua: &Lua, modid: &str, key: String, value: &Value) -> mlua::Result<()> {
    simulation(lua, |simulation| {
        let data = Arc::make_mut(simulation.script_data.entry(modid.to_owned()).or_default());
        let used = hooks(lua, |hooks| hooks.data_size).unwrap_or_else(|| size(data));
        let others = used.saturating_sub(data.get(&key).map_or(0, |old| key.len() + size(old)));
        if !data.is_object() {
            *data = Json::Object(Default::default());
        }
        let mut room = (MAX_KB << 10).saturating_sub(others + key.len());
        let json = (!value.is_nil()).then(|| to_json(value, 0, &mut room)).transpose()?;
        let own = json.as_ref().map_or(0, |json| key.len() + size(json));
        hooks(lua, |hooks| hooks.data_size = Some(others + own));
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
    let [reader, writer] = [modid; 2].map(str::to_owned);
    api.define("get_data", move |lua, key: String| {
        let data = simulation(lua, |simulation| Ok(simulation.script_data.get(&reader).cloned()))?;
        data.as_ref().and_then(|data| data.get(&key)).map(|value| to_table(lua, value)).transpose()
    })?;
    api.define("set_data", move |lua, (key, value): (String, Value)| set(lua, &writer, key, &value))
}

//! A script's values as JSON, which is how they are saved and how they pass between VMs.

use mlua::{Error, Lua, Table, Value};
use serde_json::Value as Json;

use super::values::to_table;

const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct SizeLimit {
    /// What an error says is too large.
    pub(super) what: &'static str,
    pub(super) kb: usize,
}

/// Takes each value's size from `room` as it converts. A check afterward would come too late:
/// a table that refers to another many times is small in the VM, and huge as JSON.
struct Conversion {
    limit: SizeLimit,
    room: usize,
}

/// About the length of a value as text.
pub(super) fn size(value: &Json) -> usize {
    match value {
        Json::String(text) => 4 + text.len(),
        Json::Array(items) => 4 + items.iter().map(size).sum::<usize>(),
        Json::Object(members) => {
            4 + members.iter().map(|(key, value)| key.len() + size(value)).sum::<usize>()
        }
        _ => 8,
    }
}

pub(super) fn from_text(lua: &Lua, text: &str) -> mlua::Result<Value> {
    to_table(lua, &serde_json::from_str(text).map_err(Error::runtime)?)
}

impl SizeLimit {
    /// `used` is how much of the limit is taken already, by [`size`].
    pub(super) fn to_json(self, value: &Value, used: usize) -> mlua::Result<Json> {
        Conversion { limit: self, room: (self.kb << 10).saturating_sub(used) }.value(value, 0)
    }

    pub(super) fn to_text(self, json: &Json) -> mlua::Result<String> {
        let text = json.to_string();
        if text.len() > self.kb << 10 { Err(self.error()) } else { Ok(text) }
    }

    fn error(self) -> Error {
        Error::runtime(format!("{} would pass the limit of {} KB", self.what, self.kb))
    }
}

impl Conversion {
    fn value(&mut self, value: &Value, depth: usize) -> mlua::Result<Json> {
        let json = match value {
            Value::Boolean(flag) => Json::from(*flag),
            Value::Integer(number) => Json::from(*number),
            Value::Number(number) if number.is_finite() => Json::from(*number),
            Value::String(text) => Json::from(&*text.to_str()?),
            Value::Table(_) if depth == MAX_DEPTH => {
                let cause = format!("data is nested deeper than the limit of {MAX_DEPTH}");
                return Err(Error::runtime(cause));
            }
            Value::Table(table) => return self.table(table, depth),
            other => {
                let what =
                    if other.is_number() { "number that is not finite" } else { other.type_name() };
                return Err(Error::runtime(format!("a {what} cannot be saved or sent")));
            }
        };
        self.spend(size(&json)).map(|()| json)
    }

    fn spend(&mut self, bytes: usize) -> mlua::Result<()> {
        self.room = self.room.checked_sub(bytes).ok_or_else(|| self.limit.error())?;
        Ok(())
    }

    fn table(&mut self, table: &Table, depth: usize) -> mlua::Result<Json> {
        self.spend(4)?;
        let (length, mut items, mut members) =
            (table.raw_len(), Vec::new(), serde_json::Map::new());
        let mixed = || {
            Error::runtime(
                "a table that is saved or sent is a list without holes, or has only strings as keys",
            )
        };
        table.for_each(|key: Value, value: Value| {
            let json = self.value(&value, depth + 1)?;
            match (&key, key.as_usize()) {
                (Value::String(key), _) if length == 0 => {
                    self.spend(key.as_bytes().len())?;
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
}

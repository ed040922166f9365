//! The server's values as scripts see them: plain tables.

use std::ops::RangeInclusive;

use glam::DVec3;
use mlua::{Error, FromLua, IntoLua, Lua, LuaSerdeExt, Table, Value};

use super::errors::cause;
use crate::entity::Entity;
use crate::nav::Body;
use crate::pathfinding::{Answer, Ending, Path};
use crate::query::{Query, cells_of, is_provisional};
use crate::server::Simulation;
use crate::world::{Cell, EntityId};

/// The most names in a list of layers.
const MAX_NAMES: usize = 64;

/// `{x = 1, y = 2, z = 3}`. Any table with those fields will do, such as an entity's.
#[derive(Clone, Copy)]
pub(super) struct Position(pub(super) DVec3);

impl Position {
    pub(super) fn cell(self) -> Cell {
        Cell::containing(self.0.into())
    }

    pub(super) fn table(self, lua: &Lua) -> mlua::Result<Table> {
        lua.create_table_from([("x", self.0.x), ("y", self.0.y), ("z", self.0.z)])
    }
}

impl From<Cell> for Position {
    fn from(cell: Cell) -> Self {
        Self(cell.corner().into())
    }
}

impl From<[f64; 3]> for Position {
    fn from(position: [f64; 3]) -> Self {
        Self(position.into())
    }
}

impl FromLua for Position {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        let read = |table: &Table| {
            Some(DVec3::new(
                table.raw_get("x").ok()?,
                table.raw_get("y").ok()?,
                table.raw_get("z").ok()?,
            ))
        };
        let point = value.as_table().and_then(read).filter(|point| point.is_finite());
        point
            .map(Self)
            .ok_or_else(|| Error::runtime("a position is a table such as { x = 1, y = 2, z = 3 }"))
    }
}

impl IntoLua for Position {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        self.table(lua).map(Value::Table)
    }
}

/// An entity's id, as an argument.
pub(super) struct Id(pub(super) EntityId);

impl FromLua for Id {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        u64::from_lua(value.clone(), lua).map(|id| Self(EntityId(id))).map_err(|_| {
            let given = match value {
                Value::Table(_) => "a table; an entity has it as .id".into(),
                Value::Integer(_) | Value::Number(_) => value.to_string().unwrap_or_default(),
                _ => value.type_name().into(),
            };
            Error::runtime(format!("expected an entity's id, not {given}"))
        })
    }
}

/// JSON as a script sees it, with `nil` for `null`.
pub(super) fn to_table(lua: &Lua, json: &serde_json::Value) -> mlua::Result<Value> {
    lua.to_value_with(
        json,
        mlua::serde::ser::Options::new().serialize_unit_to_null(false).set_array_metatable(false),
    )
}

/// What is known even of a dead entity: its id, code and position.
pub(super) fn identity(
    lua: &Lua,
    id: EntityId,
    code: &str,
    position: DVec3,
) -> mlua::Result<Table> {
    // Room for an entity's fields spares the table from growing three times.
    let table = lua.create_table_with_capacity(0, 8)?;
    for (axis, value) in ["x", "y", "z"].into_iter().zip(position.to_array()) {
        table.raw_set(axis, value)?;
    }
    table.raw_set("id", id.0)?;
    table.raw_set("code", code)?;
    Ok(table)
}

pub(super) fn entity_by_id(
    lua: &Lua,
    simulation: &Simulation,
    id: EntityId,
) -> mlua::Result<Option<Table>> {
    simulation.level.entities.get(id).map(|found| entity(lua, found)).transpose()
}

pub(super) fn entity(lua: &Lua, entity: &Entity) -> mlua::Result<Table> {
    let table = identity(lua, entity.id, &entity.kind.code, entity.position())?;
    table.raw_set("health", entity.health)?;
    table.raw_set("task", entity.task())?;
    table.raw_set("walk", entity.walk_state())?;
    Ok(table)
}

/// A table of named arguments. An unknown key is an error, because it is likely a typo.
pub(super) struct Fields(Table);

impl Fields {
    pub(super) fn of(table: Table, what: &str, keys: &[&[&str]]) -> mlua::Result<Self> {
        table.for_each(|key: String, _: Value| {
            let is_known = keys.iter().any(|keys| keys.contains(&key.as_str()));
            is_known.then_some(()).ok_or_else(|| {
                let known = keys.concat().join(", ");
                Error::runtime(format!("{key:.40} is not a key of {what}; there are {known}"))
            })
        })?;
        Ok(Self(table))
    }

    pub(super) fn get<T: FromLua>(&self, key: &str) -> mlua::Result<T> {
        self.0.get(key).map_err(|error| Error::runtime(format!("{key}: {}", cause(&error))))
    }

    pub(super) fn cell(&self, key: &str) -> mlua::Result<Cell> {
        self.get(key).map(Position::cell)
    }

    pub(super) fn number(
        &self,
        key: &str,
        range: RangeInclusive<f64>,
    ) -> mlua::Result<Option<f64>> {
        match self.get::<Option<f64>>(key)? {
            Some(value) if !range.contains(&value) => {
                let (least, most) = range.into_inner();
                Err(Error::runtime(format!("{key} must be from {least} to {most}, not {value}")))
            }
            value => Ok(value),
        }
    }

    pub(super) fn list<T: FromLua>(&self, key: &str, most: usize) -> mlua::Result<Option<Vec<T>>> {
        match self.get::<Option<Table>>(key)? {
            Some(list) if list.raw_len() > most => {
                Err(Error::runtime(format!("{key} is longer than the limit of {most}")))
            }
            list => list.map(|list| list.sequence_values().take(most).collect()).transpose(),
        }
    }

    pub(super) fn names(&self, key: &str) -> mlua::Result<Option<Vec<String>>> {
        let names = self.list::<mlua::LuaString>(key, MAX_NAMES)?;
        let cut = |name: &mlua::LuaString| Ok(format!("{:.1000}", &*name.to_str()?));
        names.map(|names| names.iter().map(cut).collect()).transpose()
    }
}

/// A table with the outcome, and the answer if there is one.
fn outcome<'a>(lua: &Lua, ending: &'a Ending) -> mlua::Result<(Table, Option<&'a Answer>)> {
    let (outcome, answer) = match ending {
        Ending::Searched(answer) => (answer.outcome.to_string(), Some(answer)),
        Ending::Dropped(_) => ("dropped".into(), None),
        Ending::Cancelled | Ending::Failed => ("failed".into(), None),
    };
    Ok((lua.create_table_from([("outcome", outcome)])?, answer))
}

fn with_path(lua: &Lua, table: Table, path: Option<&Path>) -> mlua::Result<Table> {
    let waypoints = lua.create_table()?;
    for (index, point) in path.map_or(&[][..], Path::waypoints).iter().enumerate() {
        let waypoint = Position::from(*point).table(lua)?;
        if let Some((name, _)) = path.and_then(|path| path.link_to(index)) {
            waypoint.raw_set("link", name)?;
        }
        waypoints.raw_push(waypoint)?;
    }
    table.raw_set("cost", path.map(Path::cost))?;
    let moves = path.map_or(&[][..], Path::moves).iter().map(ToString::to_string);
    table.raw_set("moves", lua.create_sequence_from(moves)?)?;
    if let Some(corners) = path.map(Path::corners).filter(|corners| !corners.is_empty()) {
        let corners = corners.iter().map(|index| waypoints.raw_get::<Table>(index + 1));
        table.raw_set("corners", corners.collect::<mlua::Result<Vec<_>>>()?)?;
    }
    table.raw_set("waypoints", waypoints)?;
    Ok(table)
}

pub(super) fn answer(lua: &Lua, query: &Query, ending: &Ending) -> mlua::Result<Table> {
    let (table, answer) = outcome(lua, ending)?;
    if let Some(partial) = answer.and_then(Answer::partial).filter(|_| query.shows_partial) {
        table.raw_set("partial", with_path(lua, lua.create_table()?, Some(partial))?)?;
    }
    table.raw_set("provisional", answer.is_some_and(is_provisional).then_some(true))?;
    table.raw_set("closest", answer.and_then(Answer::closest).map(Position::from))?;
    if let Some(obstacle) = answer.and_then(Answer::obstacle) {
        let fields = lua.create_table_from([("at", Position::from(obstacle.at()))])?;
        fields.raw_set("block", obstacle.block().map(|block| block.code()))?;
        fields.raw_set("reason", obstacle.sentence(query.subject()))?;
        fields.raw_set("cause", obstacle.cause())?;
        fields.raw_set("guessed", obstacle.is_guess())?;
        table.raw_set("obstacle", fields)?;
    }
    with_path(lua, table, answer.and_then(|answer| answer.path.as_ref()))
}

pub(super) fn reach(lua: &Lua, body: &Body, ending: &Ending, list: bool) -> mlua::Result<Table> {
    let (table, answer) = outcome(lua, ending)?;
    let stances = answer.map_or(&[][..], Answer::reach);
    table.raw_set("count", stances.len())?;
    if let Some((min, max)) = cells_of(body, stances) {
        table.raw_set("min", Position::from(min))?;
        table.raw_set("max", Position::from(max))?;
    }
    let listed = if list { stances } else { &[] }.iter().copied().map(Position::from);
    table.raw_set("stances", lua.create_sequence_from(listed)?)?;
    Ok(table)
}

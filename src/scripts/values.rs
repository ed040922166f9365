//! The server's values as scripts see them: plain tables.

use glam::DVec3;
use mlua::{Error, FromLua, IntoLua, Lua, Table, Value};

use super::faults::cause;
use crate::entity::Entity;
use crate::mods::{Query, cells_of};
use crate::nav::Body;
use crate::pathfinding::{Answer, Ending, Path};
use crate::world::{Cell, EntityId};

/// For a list of layers.
const MAX_NAMES: usize = 64;

/// `{x = 1, y = 2, z = 3}`. Any table with those fields will do, such as an entity's.
#[derive(Clone, Copy)]
pub(super) struct Point(pub(super) DVec3);

impl Point {
    pub(super) fn cell(self) -> Cell {
        Cell::containing(self.0.into())
    }

    fn table(self, lua: &Lua) -> mlua::Result<Table> {
        lua.create_table_from([("x", self.0.x), ("y", self.0.y), ("z", self.0.z)])
    }
}

impl From<Cell> for Point {
    fn from(cell: Cell) -> Self {
        Self(cell.corner().into())
    }
}

impl From<[f64; 3]> for Point {
    fn from(position: [f64; 3]) -> Self {
        Self(position.into())
    }
}

impl FromLua for Point {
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

impl IntoLua for Point {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        self.table(lua).map(Value::Table)
    }
}

pub(super) fn identity(
    lua: &Lua,
    id: EntityId,
    code: &str,
    position: DVec3,
) -> mlua::Result<Table> {
    let table = Point(position).table(lua)?;
    table.raw_set("id", id.0)?;
    table.raw_set("code", code)?;
    Ok(table)
}

pub(super) fn entity(lua: &Lua, entity: &Entity) -> mlua::Result<Table> {
    let table = identity(lua, entity.id, &entity.kind.code, entity.position())?;
    table.raw_set("health", entity.health)?;
    table.raw_set("task", entity.task())?;
    table.raw_set("walk", entity.walk_state())?;
    Ok(table)
}

/// A table of arguments. A key that it may not have is an error, because it is likely a typo.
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
        self.get(key).map(Point::cell)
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
        let waypoint = Point::from(*point).table(lua)?;
        if let Some((name, _)) = path.and_then(|path| path.link_to(index)) {
            waypoint.raw_set("link", name)?;
        }
        waypoints.raw_push(waypoint)?;
    }
    table.raw_set("cost", path.map(Path::cost))?;
    table.raw_set("waypoints", waypoints)?;
    Ok(table)
}

pub(super) fn answer(lua: &Lua, query: &Query, ending: &Ending) -> mlua::Result<Table> {
    let (table, answer) = outcome(lua, ending)?;
    if let Some(partial) = answer.and_then(Answer::partial).filter(|_| query.shows_partial) {
        table.raw_set("partial", with_path(lua, lua.create_table()?, Some(partial))?)?;
    }
    table.raw_set("closest", answer.and_then(Answer::closest).map(Point::from))?;
    if let Some(obstacle) = answer.and_then(Answer::obstacle) {
        let fields = lua.create_table_from([("at", Point::from(obstacle.at()))])?;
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
        table.raw_set("min", Point::from(min))?;
        table.raw_set("max", Point::from(max))?;
    }
    let listed = if list { stances } else { &[] }.iter().copied().map(Point::from);
    table.raw_set("stances", lua.create_sequence_from(listed)?)?;
    Ok(table)
}

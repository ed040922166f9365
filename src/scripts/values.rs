//! The server's values as scripts see them: plain tables.

use glam::DVec3;
use mlua::{Error, FromLua, IntoLua, Lua, Table, Value};

use crate::entity::Entity;
use crate::pathfinding::Ending;
use crate::world::{Cell, EntityId};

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

pub(super) fn answer(lua: &Lua, ending: &Ending) -> mlua::Result<Table> {
    let (outcome, path) = match ending {
        Ending::Searched(answer) => (answer.outcome.to_string(), answer.path.as_ref()),
        Ending::Dropped(_) => ("dropped".into(), None),
        Ending::Cancelled | Ending::Failed => ("failed".into(), None),
    };
    let table = lua.create_table_from([("outcome", outcome)])?;
    table.raw_set("cost", path.map(|path| path.cost()))?;
    let waypoints =
        path.iter().flat_map(|path| path.waypoints()).map(|point| Point((*point).into()));
    table.raw_set("waypoints", lua.create_sequence_from(waypoints)?)?;
    Ok(table)
}

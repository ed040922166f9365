//! The events of entities, as a script's handlers get them.

use mlua::{Lua, Table};

use super::entity_data::own_part;
use super::handlers::{emit, has_handler};
use crate::entity::{DamageCause, DamageTaken, EntityEvent, Identity, WalkEnd};
use crate::scripts::binding::simulation;
use crate::scripts::values::{self, Position};
use crate::world::EntityId;

fn name_of(event: &EntityEvent) -> &'static str {
    match event {
        EntityEvent::Spawned(_) => "spawn",
        EntityEvent::Loaded(_) => "load",
        EntityEvent::Unloaded(_) => "unload",
        EntityEvent::Despawned(_) | EntityEvent::Removed(_) => "despawn",
        EntityEvent::Died(_) => "death",
        EntityEvent::Damaged(..) => "damage",
        EntityEvent::WalkEnded(..) => "walk_end",
    }
}

pub(in crate::scripts) fn deliver(lua: &Lua, modid: &str, event: &EntityEvent) -> mlua::Result<()> {
    let name = name_of(event);
    // Without a handler, a wave of events must not cost the script its time.
    if !has_handler(lua, name) {
        return Ok(());
    }
    let living = |id: &EntityId| simulation(lua, |it| values::entity_by_id(lua, it, *id));
    let with_data = |gone: &Identity| {
        let table = identity(lua, gone)?;
        table.raw_set("data", own_part(lua, gone.data.as_deref(), modid)?)?;
        Ok(table)
    };
    match event {
        EntityEvent::Spawned(id) | EntityEvent::Loaded(id) => {
            living(id)?.map_or(Ok(()), |entity| emit(lua, name, || Ok(&entity)))
        }
        EntityEvent::WalkEnded(id, end) => living(id)?.map_or(Ok(()), |entity| {
            emit(lua, name, || Ok((&entity, end.reason.to_string(), walk(lua, end)?)))
        }),
        EntityEvent::Unloaded(gone) | EntityEvent::Died(gone) => {
            emit(lua, name, || with_data(gone))
        }
        EntityEvent::Despawned(gone) => emit(lua, name, || Ok((with_data(gone)?, "expired"))),
        EntityEvent::Removed(gone) => emit(lua, name, || Ok((with_data(gone)?, "removed"))),
        EntityEvent::Damaged(victim, taken) => {
            emit(lua, name, || Ok((identity(lua, victim)?, damage(lua, taken)?)))
        }
    }
}

fn identity(lua: &Lua, entity: &Identity) -> mlua::Result<Table> {
    values::identity(lua, entity.id, &entity.kind.code, entity.position)
}

fn walk(lua: &Lua, end: &WalkEnd) -> mlua::Result<Table> {
    let table = lua.create_table_from([("ordered", end.is_ordered)])?;
    table.raw_set("to", end.to.map(Position::from))?;
    Ok(table)
}

fn damage(lua: &Lua, damage: &DamageTaken) -> mlua::Result<Table> {
    let table =
        lua.create_table_from([("amount", damage.amount), ("health", damage.health_left)])?;
    table.raw_set("cause", damage.cause.name())?;
    if let DamageCause::Attack(attacker) = damage.cause {
        table.raw_set("attacker", attacker.0)?;
    }
    Ok(table)
}

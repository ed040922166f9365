//! The calls for blocks, entities and the light.

use std::collections::HashSet;
use std::time::Duration;

use mlua::{Error, Lua, Table};

use super::costs::extra_costs;
use super::find_blocks;
use super::logging::warn_once;
use super::tasks::{self, Walk};
use crate::entity::{light_level, sky_light};
use crate::mods::Content;
use crate::scripts::binding::{Api, simulation, state};
use crate::scripts::values::{self, Id, Position};
use crate::server::Simulation;
use crate::world::{Block, Blocks, Cell, EntityId};

const MAX_CODES_CHECKED: usize = 1024;

/// The block codes that the script has set, each of which draws a warning at most once.
#[derive(Default)]
struct CheckedCodes(HashSet<String>);

pub(super) fn define(api: &Api, modid: &str) -> mlua::Result<()> {
    define_blocks(api, modid.to_owned())?;
    define_entities(api)?;
    api.define("light", |lua, at: Option<Position>| {
        simulation(lua, |it| Ok(light(it.level.world.blocks(), at, it.clock.now())))
    })
}

/// The light level at a place, if that is loaded. Without a place, it is that of the open sky.
pub(in crate::scripts) fn light(
    blocks: &Blocks,
    at: Option<Position>,
    now: Duration,
) -> Option<f64> {
    match at.map(Position::cell) {
        Some(cell) => blocks.get(cell).map(|_| light_level(blocks, cell, now)),
        None => Some(sky_light(now)),
    }
}

pub(in crate::scripts) fn block_code(lua: &Lua, cell: Cell) -> mlua::Result<Option<String>> {
    simulation(lua, |Simulation { level, .. }| {
        Ok(level.world.block(cell).map(|block| block.code().to_owned()))
    })
}

/// A likely typo is only a warning here, since an error would stop the script.
fn warn_of_typo(lua: &Lua, modid: &str, block: &Block, content: &Content) {
    let code = block.code();
    let is_new = state(lua, |CheckedCodes(checked)| {
        checked.len() < MAX_CODES_CHECKED && !checked.contains(code) && checked.insert(code.into())
    });
    if is_new && let Ok((_, Some(warning))) | Err(warning) = content.typed_block(code) {
        log::warn!("{modid}: {warning}");
    }
}

fn define_blocks(api: &Api, modid: String) -> mlua::Result<()> {
    api.add_state::<CheckedCodes>();
    api.define("block", |lua, at: Position| block_code(lua, at.cell()))?;
    api.define("find_blocks", |lua, request: Table| {
        simulation(lua, |it| find_blocks::find(lua, it.level.world.blocks(), request))
    })?;
    api.define("set_block", move |lua, (at, code): (Position, String)| {
        simulation(lua, |simulation| {
            let block =
                simulation.content.known_block(&format!("{code:.200}")).map_err(Error::runtime)?;
            warn_of_typo(lua, &modid, &block, &simulation.content);
            let level = &mut simulation.level;
            let inside = level.world.block(at.cell()).is_some() || level.is_unloaded(at.cell());
            if inside {
                level.place(at.cell(), &block);
            }
            Ok(inside)
        })
    })
}

fn define_entities(api: &Api) -> mlua::Result<()> {
    api.define("entity", |lua, Id(id)| {
        simulation(lua, |simulation| values::entity_by_id(lua, simulation, id))
    })?;
    let watchdog = api.watchdog.clone();
    api.define("entities", move |lua, code: Option<String>| {
        watchdog.exempt_once(|| simulation(lua, |simulation| list_entities(lua, simulation, code)))
    })?;
    api.define("spawn", |lua, (code, at): (String, Position)| {
        let spawned =
            simulation(lua, |simulation| Ok(simulation.spawn(&format!("{code:.200}"), at.cell())))?;
        Ok((spawned.as_ref().ok().map(|id| id.0), spawned.err()))
    })?;
    api.define("remove", |lua, Id(id)| {
        simulation(lua, |Simulation { level, queue, .. }| Ok(level.entities.despawn(id, queue)))
    })?;
    api.define("set_health", |lua, (Id(id), health): (Id, f64)| {
        if health.is_nan() {
            return Err(Error::runtime("the health is not a number"));
        }
        warn_if_missing(lua, "set_health", id)?;
        simulation(lua, |Simulation { level, .. }| {
            level.entities.set_health(id, health);
            Ok(())
        })
    })?;
    api.define(
        "walk",
        |lua, (Id(id), to, speed, costs): (Id, Position, Option<f64>, Option<Table>)| {
            if !speed.is_none_or(|speed| speed > 0.0) {
                return Err(Error::runtime("the speed must be above 0"));
            }
            let costs = costs.map(extra_costs).transpose()?.unwrap_or_default();
            warn_if_missing(lua, "walk", id)?;
            tasks::walk(lua, id, Walk { to: to.cell(), speed, costs })
        },
    )
}

/// For the calls that return nothing, so that their caller cannot tell.
fn warn_if_missing(lua: &Lua, call: &str, id: EntityId) -> mlua::Result<()> {
    if simulation(lua, |it| Ok(it.level.entities.get(id).is_none()))? {
        warn_once(lua, call.into(), &format!("host.{call} does nothing: there is no entity {id}"));
    }
    Ok(())
}

fn list_entities(lua: &Lua, simulation: &Simulation, code: Option<String>) -> mlua::Result<Table> {
    let kinds = code.map(|code| format!("{code:.200}")).map(|code| {
        simulation.content.creatures_matching(&code).unwrap_or_else(|cause| {
            warn_once(lua, format!("entities {code}"), &format!("host.entities is empty: {cause}"));
            Vec::new()
        })
    });
    let list = lua.create_table()?;
    for entity in simulation.level.entities.of_kinds(kinds.as_deref()) {
        list.raw_push(values::entity(lua, entity)?)?;
    }
    Ok(list)
}

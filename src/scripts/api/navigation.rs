//! The calls for links, regions and maps.

use mlua::{Error, Lua, Table};

use super::costs::{self, AREA_KEYS};
use super::maps::{OwnMaps, with_map};
use crate::mods::{LinkOptions, link_kind_name};
use crate::nav::{Link, Region};
use crate::scripts::binding::{Api, checked_name, simulation, state};
use crate::scripts::values::{Fields, Position};
use crate::world::Cell;

pub(super) fn define(api: &Api) -> mlua::Result<()> {
    type MapName = Option<String>;
    api.add_state::<OwnMaps>();
    api.define("set_link", set_link)?;
    api.define("remove_link", |lua, (name, map): (String, MapName)| {
        with_map(lua, map.as_deref(), |map, _| Ok(map.remove_link(&name).is_some()))
    })?;
    api.define("links", |lua, map: MapName| {
        let owned = |(name, link): (&str, &Link)| (name.to_owned(), link.clone());
        let links =
            with_map(lua, map.as_deref(), |map, _| Ok(Vec::from_iter(map.links().map(owned))))?;
        by_name(lua, links, link_table)
    })?;
    api.define("set_region", set_region)?;
    api.define("remove_region", |lua, (name, map): (String, MapName)| {
        with_map(lua, map.as_deref(), |map, _| Ok(map.remove_region(&name).is_some()))
    })?;
    api.define("regions", |lua, map: MapName| {
        let owned = |(name, region): (&str, &Region)| (name.to_owned(), region.clone());
        let regions =
            with_map(lua, map.as_deref(), |map, _| Ok(Vec::from_iter(map.regions().map(owned))))?;
        by_name(lua, regions, region_table)
    })?;

    api.define("add_map", add_map)?;
    api.define("iteration_id", |lua, map: MapName| {
        with_map(lua, map.as_deref(), |map, _| Ok(map.pin().id()))
    })?;
    api.define("use_async_iterations", |lua, map: MapName| {
        with_map(lua, map.as_deref(), |map, _| Ok(map.use_async_iterations()))
    })?;
    api.define("set_use_async_iterations", |lua, (map, enabled): (String, bool)| {
        state(lua, |maps: &mut OwnMaps| maps.set_async(&map, enabled))
    })
}

fn set_link(lua: &Lua, (name, link, map): (String, Table, Option<String>)) -> mlua::Result<()> {
    let link = Fields::of(link, "a link", &[&["from", "to", "cost", "one_way", "kind", "layers"]])?;
    let options = LinkOptions {
        cost: link.get("cost")?,
        one_way: link.get("one_way")?,
        kind: link.get("kind")?,
        layers: link.names("layers")?.unwrap_or_default(),
    };
    let link = options.between(link.cell("from")?, link.cell("to")?).map_err(Error::runtime)?;
    with_map(lua, map.as_deref(), |map, _| {
        map.set_link(&name, link).map(drop).map_err(Error::runtime)
    })
}

fn set_region(lua: &Lua, (name, region, map): (String, Table, Option<String>)) -> mlua::Result<()> {
    let region = costs::region(&Fields::of(region, "a region", &[AREA_KEYS, &["layers"]])?)?;
    with_map(lua, map.as_deref(), |map, _| {
        map.set_region(&name, region).map(drop).map_err(Error::runtime)
    })
}

fn add_map(lua: &Lua, (map, part): (String, Table)) -> mlua::Result<()> {
    let map = checked_name(map)?;
    let part = Fields::of(part, "a map", &[&["from", "to", "use_async_iterations"]])?;
    let corners = (part.cell("from")?, part.cell("to")?);
    let use_async: Option<bool> = part.get("use_async_iterations")?;
    simulation(lua, |simulation| {
        state(lua, |maps: &mut OwnMaps| {
            maps.add(map.clone(), corners, simulation)?;
            use_async.map_or(Ok(()), |enabled| maps.set_async(&map, enabled))
        })
    })
}

fn by_name<T>(
    lua: &Lua,
    entries: Vec<(String, T)>,
    table: fn(&Lua, &T) -> mlua::Result<Table>,
) -> mlua::Result<Table> {
    let all = lua.create_table()?;
    entries.into_iter().try_for_each(|(name, entry)| all.raw_set(name, table(lua, &entry)?))?;
    Ok(all)
}

fn ends_table(lua: &Lua, (from, to): (Cell, Cell), layers: &[String]) -> mlua::Result<Table> {
    let table =
        lua.create_table_from([("from", Position::from(from)), ("to", Position::from(to))])?;
    table.raw_set("layers", layers.to_vec())?;
    Ok(table)
}

fn link_table(lua: &Lua, link: &Link) -> mlua::Result<Table> {
    let table = ends_table(lua, link.ends(), link.layers())?;
    table.raw_set("cost", link.cost())?;
    table.raw_set("one_way", !link.is_two_way())?;
    table.raw_set("kind", link_kind_name(link))?;
    Ok(table)
}

fn region_table(lua: &Lua, region: &Region) -> mlua::Result<Table> {
    let table = ends_table(lua, region.bounds(), region.layers())?;
    table.raw_set("enter_cost", region.enter_cost())?;
    table.raw_set("travel_cost", region.travel_cost())?;
    Ok(table)
}

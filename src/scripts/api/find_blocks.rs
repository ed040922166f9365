//! `find_blocks` and `matches`: blocks by a pattern for their codes.

use std::collections::BinaryHeap;

use glam::DVec3;
use mlua::{Error, Lua, LuaString, Table};

use crate::scripts::binding::Api;
use crate::scripts::values::{Fields, Position};
use crate::world::{Block, Blocks, Cell, Section, code_matches};

const DEFAULT_RADIUS: f64 = 16.0;
const MAX_RADIUS: f64 = 64.0;
const DEFAULT_LIMIT: f64 = 256.0;
const MAX_LIMIT: f64 = 4096.0;
const MAX_PATTERN_BYTES: usize = 256;

pub(super) fn define(api: &Api) -> mlua::Result<()> {
    api.define("matches", |_, (code, pattern): (LuaString, LuaString)| {
        Ok(code_matches(&short(&pattern, "a pattern")?, &short(&code, "a code")?))
    })
}

fn short(text: &LuaString, what: &str) -> mlua::Result<String> {
    if text.as_bytes().len() > MAX_PATTERN_BYTES {
        let cause = format!("{what} is longer than the limit of {MAX_PATTERN_BYTES} bytes");
        return Err(Error::runtime(cause));
    }
    Ok(text.to_str()?.trim().to_owned())
}

pub(in crate::scripts) fn find(lua: &Lua, blocks: &Blocks, request: Table) -> mlua::Result<Table> {
    let fields = Fields::of(request, "a block request", &[&["block", "near", "radius", "limit"]])?;
    let (pattern, near) = (short(&fields.get("block")?, "a pattern")?, fields.cell("near")?);
    let radius = fields.number("radius", 0.0..=MAX_RADIUS)?.unwrap_or(DEFAULT_RADIUS);
    let limit = fields.number("limit", 0.0..=MAX_LIMIT)?.unwrap_or(DEFAULT_LIMIT) as usize;
    let is_wanted = |block: &Block| !block.is_outside() && code_matches(&pattern, block.code());

    let list = lua.create_table()?;
    for cell in nearest(blocks, near, radius, limit, is_wanted) {
        let found = Position::from(cell).table(lua)?;
        found.raw_set("code", blocks.get(cell).map(Block::code))?;
        list.raw_push(found)?;
    }
    Ok(list)
}

/// The wanted cells within a radius, the nearest first, and those at one distance by x, y and z.
fn nearest(
    blocks: &Blocks,
    near: Cell,
    radius: f64,
    limit: usize,
    is_wanted: impl Fn(&Block) -> bool,
) -> Vec<Cell> {
    let vector = |cell: Cell| DVec3::from(cell.corner());
    let (centre, side) = (vector(near), f64::from(Section::SIZE));
    let last_of = |origin: Cell| vector(origin) + (side - 1.0);
    let [first, last] = [-radius, radius].map(|by| Cell::containing(((centre + by) / side).into()));
    let origins = first.through(last).map(|index| Cell::containing((vector(index) * side).into()));
    // Squared, and so a whole number.
    let distance_to = |point: DVec3| centre.distance_squared(point) as u32;
    let gap = |origin: Cell| distance_to(centre.clamp(vector(origin), last_of(origin)));
    let mut sections = Vec::from_iter(origins.map(|origin| (gap(origin), origin)));
    sections.sort_by_key(|(gap, _)| *gap);

    // It shrinks once the limit is reached.
    let mut furthest = radius.powi(2) as u32;
    let mut found = BinaryHeap::new();
    for (gap, origin) in sections {
        let Some(section) = blocks.section(origin).filter(|_| gap <= furthest) else { continue };
        let wanted = Vec::from_iter(section.palette().iter().map(&is_wanted));
        if !wanted.contains(&true) {
            continue;
        }
        let cells = origin.through(Cell::containing(last_of(origin).into()));
        for cell in cells.filter(|cell| wanted[section.palette_index_of(*cell)]) {
            let distance = distance_to(vector(cell));
            if distance <= furthest {
                found.push((distance, [cell.x, cell.y, cell.z]));
            }
            if found.len() > limit {
                furthest = found.pop().map_or(furthest, |(distance, _)| distance);
            }
        }
    }
    found.into_sorted_vec().into_iter().map(|(_, cell)| cell.into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::Random;
    use crate::world::{Shape, World};

    #[test]
    fn it_finds_what_a_look_at_every_cell_finds() {
        let [rock, bed] = ["rock", "bed"].map(|code| Block::new(code, Shape::cube()));
        let mut blocks = World::flat([-32; 2], Cell::new(31, 31, 31), &rock).blocks().clone();
        let mut random = Random::new(1);
        let mut any_cell = || Cell::containing([0; 3].map(|_| random.between(-20.0, 30.0)));
        let beds = (0..600).map(|_| any_cell()).filter(|cell| blocks.get(*cell).is_some());
        Vec::from_iter(beds).into_iter().for_each(|cell| blocks.set(cell, &bed));

        for (radius, limit, block) in [
            (0.0, 9, &rock),
            (9.5, 4096, &bed),
            (20.0, 7, &bed),
            (20.0, 50, &rock),
            (5.0, 0, &rock),
        ] {
            for near in [Cell::new(0, -1, 0), Cell::new(30, 3, -17), any_cell()] {
                let distance = |cell: &Cell| {
                    (cell.x - near.x).pow(2) + (cell.y - near.y).pow(2) + (cell.z - near.z).pow(2)
                };
                let mut all =
                    Vec::from_iter(near.offset(-20, -20, -20).through(near.offset(20, 20, 20)));
                all.retain(|cell| blocks.get(*cell) == Some(block));
                all.retain(|cell| f64::from(distance(cell)) <= radius * radius);
                all.sort_by_key(|cell| (distance(cell), cell.x, cell.y, cell.z));
                all.truncate(limit);
                assert_eq!(nearest(&blocks, near, radius, limit, |it| it == block), all, "{near}");
            }
        }
        for edge in [i32::MIN, i32::MAX] {
            assert_eq!(nearest(&blocks, Cell::new(edge, edge, edge), 64.0, 9, |_| true), []);
        }
    }
}

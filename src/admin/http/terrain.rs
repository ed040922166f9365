//! The land as the map shows it: from above, a tile at a time, read from a snapshot.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::Shared;
use super::exchange::{Answered, Refusal, as_json, aside};
use crate::world::{Block, Blocks, Cell, Chunk, Column, Fluid};

pub(super) const TILE: i32 = 64;
/// So that a tile's rim stays within the range of a cell.
const MAX_TILE: i32 = i32::MAX / TILE - 2;

#[derive(Deserialize)]
pub(super) struct Place {
    x: i32,
    z: i32,
    /// Blocks above this are left out.
    top: Option<i32>,
}

/// Each list has a value for every column of the tile and of a rim of one around it, row by row.
#[derive(Default, Serialize)]
struct Tile<'a> {
    palette: Vec<&'a str>,
    /// The ground's place in the palette, or -1 where nothing is loaded.
    block: Vec<i32>,
    /// The y of the cell on top of the ground.
    height: Vec<i32>,
    /// How far water, and leaves, reach above the ground.
    water: Vec<i32>,
    canopy: Vec<i32>,
    /// 1 where the slice cuts through solid blocks.
    cut: Vec<u8>,
}

#[derive(Default)]
struct Surface<'a> {
    ground: Option<(&'a Block, i32)>,
    water_top: Option<i32>,
    canopy_top: Option<i32>,
}

pub(super) async fn tile(
    State(shared): State<Arc<Shared>>,
    place: Result<Query<Place>, QueryRejection>,
) -> Answered {
    let Query(place) = place?;
    if ![place.x, place.z].iter().all(|at| (-MAX_TILE..=MAX_TILE).contains(at)) {
        return Err(Refusal::bad(format!("x and z must be from -{MAX_TILE} to {MAX_TILE}")));
    }
    let blocks = shared.ask(|server| server.simulation.stage.world.blocks().clone()).await?;
    aside(move || as_json(&survey(&blocks, &place))).await
}

fn survey<'a>(blocks: &'a Blocks, place: &Place) -> Tile<'a> {
    let (mut tile, mut palette) = (Tile::default(), IndexSet::new());
    let top = place.top.unwrap_or(i32::MAX);
    for z in place.z * TILE - 1..=(place.z + 1) * TILE {
        for x in place.x * TILE - 1..=(place.x + 1) * TILE {
            let Surface { ground, water_top, canopy_top } = match blocks.column(x, z) {
                Column::Loaded(chunk) => surface(chunk, Cell::new(x, top, z)),
                _ => Surface::default(),
            };
            let y = ground.map_or(0, |(_, y)| y);
            let is_solid =
                |y| blocks.get(Cell::new(x, y, z)).is_some_and(|block| block.shape().is_solid());
            tile.block
                .push(ground.map_or(-1, |(block, _)| palette.insert_full(block.code()).0 as i32));
            tile.height.push(y + 1);
            tile.water.push(water_top.map_or(0, |top| top - y));
            tile.canopy.push(canopy_top.map_or(0, |top| top - y));
            tile.cut.push((y == top && is_solid(y + 1)).into());
        }
    }
    Tile { palette: palette.into_iter().collect(), ..tile }
}

/// Looks down a column from a cell.
fn surface(chunk: &Chunk, from: Cell) -> Surface<'_> {
    let mut surface = Surface::default();
    let mut y = from.y.min(chunk.heights().end - 1);
    while let Some(section) = chunk.section(y) {
        let block = section.get(Cell { y, ..from });
        let shape = block.shape();
        if block.is_outside() {
            break;
        } else if shape.is_open_air() && section.palette().len() == 1 {
            y &= !15;
        } else if block.code().contains("leaves") {
            surface.canopy_top.get_or_insert(y);
        } else if shape.is_solid() || shape.fluid == Fluid::Hazard {
            surface.ground = Some((block, y));
            break;
        } else if shape.is_water() {
            surface.water_top.get_or_insert(y);
        }
        y -= 1;
    }
    surface
}

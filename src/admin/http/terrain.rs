//! The land as the map shows it: from above, a tile at a time, read from a snapshot.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::HttpState;
use super::exchange::{HttpResult, Refusal, as_json, on_work_thread};
use crate::world::{Block, Blocks, Cell, Chunk, ChunkPos, Column, Fluid, Passage};

/// The side of a tile, in blocks.
const TILE: i32 = 64;
/// The greatest tile coordinate for which the tile's rim still fits an `i32`.
const MAX_TILE: i32 = i32::MAX / TILE - 2;

/// The x and z of a tile of the map, counted in tiles.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub(super) struct MapTilePos([i32; 2]);

impl MapTilePos {
    pub(super) fn of_chunk(at: ChunkPos) -> Self {
        Self([at.x, at.z].map(|chunk| chunk.div_euclid(TILE / 16)))
    }
}

#[derive(Deserialize)]
pub(super) struct TileQuery {
    x: i32,
    z: i32,
    /// Blocks above this are left out.
    top: Option<i32>,
}

/// Each list has a value for every column of the tile and of a rim of one around it, row by row.
#[derive(Default, Serialize)]
struct MapTile<'a> {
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
    passages: Vec<SeenPassage<'a>>,
}

/// A door, a gate, a trapdoor or a ladder that is seen from above.
#[derive(Serialize)]
struct SeenPassage<'a> {
    kind: Passage,
    code: &'a str,
    /// Its highest cell that is shown.
    at: [i32; 3],
    /// The y of its lowest cell.
    bottom: i32,
}

#[derive(Default)]
struct ColumnTop<'a> {
    ground: Option<(&'a Block, i32)>,
    water_top: Option<i32>,
    canopy_top: Option<i32>,
    /// The highest block above the ground that is a passage.
    passage: Option<(&'a Block, i32)>,
}

pub(super) async fn tile(
    State(shared): State<Arc<HttpState>>,
    place: Result<Query<TileQuery>, QueryRejection>,
) -> HttpResult {
    let Query(place) = place?;
    if ![place.x, place.z].iter().all(|at| (-MAX_TILE..=MAX_TILE).contains(at)) {
        return Err(Refusal::bad(format!("x and z must be from -{MAX_TILE} to {MAX_TILE}")));
    }
    let blocks = shared.ask(|server| server.simulation.level.world.blocks().clone()).await?;
    on_work_thread(move || as_json(&survey(&blocks, &place))).await
}

fn survey<'a>(blocks: &'a Blocks, place: &TileQuery) -> MapTile<'a> {
    let (mut tile, mut palette) = (MapTile::default(), IndexSet::new());
    let top = place.top.unwrap_or(i32::MAX);
    for z in place.z * TILE - 1..=(place.z + 1) * TILE {
        for x in place.x * TILE - 1..=(place.x + 1) * TILE {
            let ColumnTop { ground, water_top, canopy_top, passage } = match blocks.column(x, z) {
                Column::Loaded(chunk) => surface(chunk, Cell::new(x, top, z)),
                _ => ColumnTop::default(),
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
            let highest = passage.or(ground).map(|(_, y)| Cell::new(x, y, z));
            tile.passages.extend(highest.and_then(|cell| passage_at(blocks, cell)));
        }
    }
    MapTile { palette: palette.into_iter().collect(), ..tile }
}

fn passage_at(blocks: &Blocks, cell: Cell) -> Option<SeenPassage<'_>> {
    let block = blocks.get(cell)?;
    let kind = block.passage()?;
    let goes_on =
        |y: &i32| blocks.get(Cell { y: *y, ..cell }).and_then(Block::passage) == Some(kind);
    let bottom = (i32::MIN..=cell.y).rev().take_while(goes_on).last()?;
    Some(SeenPassage { kind, code: block.owner_code(), at: [cell.x, cell.y, cell.z], bottom })
}

/// Looks down a column from a cell.
fn surface(chunk: &Chunk, from: Cell) -> ColumnTop<'_> {
    let mut surface = ColumnTop::default();
    let mut y = from.y.min(chunk.heights().end - 1);
    while let Some(section) = chunk.section(y) {
        let block = section.get(Cell { y, ..from });
        let shape = block.shape();
        if block.is_outside() {
            break;
        } else if shape.is_open_air() && section.palette().len() == 1 {
            // The whole section is air: skip to its bottom.
            y &= !15;
        } else if block.code().contains("leaves") {
            surface.canopy_top.get_or_insert(y);
        } else if shape.is_solid() || shape.fluid == Fluid::Hazard {
            surface.ground = Some((block, y));
            break;
        } else if shape.is_water() {
            surface.water_top.get_or_insert(y);
        } else if block != Block::air() && block.passage().is_some() {
            surface.passage.get_or_insert((block, y));
        }
        y -= 1;
    }
    surface
}

//! Finds dry ground for the first players to stand on.

use std::collections::BinaryHeap;

use super::{Block, Cell, Chunk, ChunkPos, Fluid};

/// How many chunks are read in search of dry land.
const MAX_SPAWN_READS: usize = 2048;

/// A spawn point may be this far above its floor, or one cell inside it.
const MAX_DROP: i32 = 4;

/// What a world's file says about where players start.
#[derive(Clone, Copy, Default)]
pub(crate) struct SpawnPoint {
    pub(crate) x: i32,
    pub(crate) z: i32,
    pub(crate) y: Option<i32>,
    /// The height of a ceiling over the whole world, as in the Nether.
    pub(crate) ceiling: Option<i32>,
}

impl SpawnPoint {
    pub(crate) fn above(x: i32, z: i32) -> Self {
        Self { x, z, ..Self::default() }
    }

    /// Where the first player's feet belong: at the point, if one can stand there, even under a
    /// roof. Otherwise on the nearest dry land.
    ///
    /// `chunks` are all that the world may hold, and `read` reads one. `None` if none can be read.
    pub(super) fn resolve(
        self,
        chunks: impl Iterator<Item = ChunkPos>,
        read: impl Fn(ChunkPos) -> Option<Chunk>,
    ) -> Option<Cell> {
        let at_the_point = || {
            let y = self.y?;
            let chunk = read(ChunkPos::of_column(self.x, self.z))?;
            let floors = dry_floors(&chunk, Cell::new(self.x, y, self.z));
            floors.into_iter().rfind(|floor| (floor.y - 1..=floor.y + MAX_DROP).contains(&y))
        };
        at_the_point().or_else(|| ground_near(self, chunks, &read))
    }
}

/// The cells of a column that have a dry floor and room for a player, from the bottom up.
fn dry_floors(chunk: &Chunk, column: Cell) -> Vec<Cell> {
    let shape = |y| {
        chunk.section(y).map_or(Block::air(), |section| section.get(Cell { y, ..column })).shape()
    };
    let is_floor = |y| shape(y).is_solid() && shape(y).steppable && shape(y).fluid == Fluid::None;
    let is_clear = |y| !shape(y).is_solid() && shape(y).fluid == Fluid::None;
    let floors = chunk.heights().filter(|&y| is_floor(y) && is_clear(y + 1) && is_clear(y + 2));
    floors.map(|y| Cell { y: y + 1, ..column }).collect()
}

/// A place on dry ground, in the chunk nearest to the point that is mostly land.
fn ground_near(
    point: SpawnPoint,
    chunks: impl Iterator<Item = ChunkPos>,
    read: impl Fn(ChunkPos) -> Option<Chunk>,
) -> Option<Cell> {
    let SpawnPoint { x, z, ceiling, .. } = point;
    let centre = ChunkPos::of_column(x, z);
    let mut nearest = BinaryHeap::new();
    for at in chunks {
        let distance: i64 = i64::from(at.x - centre.x).pow(2) + i64::from(at.z - centre.z).pow(2);
        nearest.push((distance, at));
        if nearest.len() > MAX_SPAWN_READS {
            nearest.pop();
        }
    }
    let mut fallback = None;
    for (_, at) in nearest.into_sorted_vec() {
        let Some(chunk) = read(at) else { continue };
        let corner = at.corner(0);
        let tops: Vec<_> = corner
            .through(corner.offset(15, 0, 15))
            .map(|cell| top(&chunk, cell, ceiling))
            .collect();
        fallback = fallback.or(Some(tops[0].0));
        let mut dry: Vec<Cell> = tops.iter().filter(|top| top.1).map(|top| top.0).collect();
        if dry.len() * 2 >= tops.len() {
            // Take a low height, but not the lowest: higher ones are roofs and treetops, and the
            // lowest may be a pit.
            dry.sort_by_key(|cell| cell.y);
            let y = dry[dry.len() / 8].y;
            let level = dry.into_iter().filter(|cell| cell.y == y);
            let offset =
                |cell: &Cell| u64::from(cell.x.abs_diff(x)) + u64::from(cell.z.abs_diff(z));
            return level.min_by_key(offset);
        }
    }
    fallback
}

/// The cell above all that a column holds, or its highest floor under the world's ceiling, and
/// whether one can stand there.
fn top(chunk: &Chunk, column: Cell, ceiling: Option<i32>) -> (Cell, bool) {
    if let Some(ceiling) = ceiling {
        let floor = dry_floors(chunk, column).into_iter().rfind(|floor| floor.y < ceiling);
        return (floor.unwrap_or(column), floor.is_some());
    }
    let (mut y, mut is_dry_floor) = (chunk.bottom, false);
    chunk.runs(column.x, column.z, chunk.heights(), |block: &Block, heights| {
        let shape = block.shape();
        if (shape.is_solid() || shape.fluid != Fluid::None) && !block.is_outside() {
            (y, is_dry_floor) = (heights.end, shape.steppable && shape.fluid == Fluid::None);
        }
    });
    (Cell { y, ..column }, is_dry_floor)
}

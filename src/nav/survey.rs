//! The pieces in and around one tile. Each column is scanned at most once for each kind of
//! creature.

use std::ops::Range;

use super::body::MAX_WIDTH;
use super::piece::scan_column;
use super::tile::SIDE;
use super::{Body, Kind, Piece, TilePos};
use crate::world::{Blocks, Column, CreatureKind};

/// A ring of ghosts, and boxes that reach in from two cells beyond it.
const MARGIN: i32 = 3;
const WIDTH: i32 = SIDE + MAX_WIDTH + 2 * MARGIN;

#[derive(Default)]
pub(super) struct Survey {
    corner: [i32; 2],
    columns: [Vec<Option<Range<u32>>>; CreatureKind::COUNT],
    pieces: Vec<Piece>,
    near_unloaded: bool,
}

impl Survey {
    pub(super) fn start(&mut self, blocks: &Blocks, tile: TilePos) {
        self.corner = tile.origin().map(|value| value - MARGIN);
        self.columns.iter_mut().for_each(Vec::clear);
        self.pieces.clear();
        let [x, z] = Blocks::chunk_of(self.corner[0], self.corner[1]);
        self.near_unloaded =
            (0..16).any(|i| matches!(blocks.chunk([x + i % 4, z + i / 4]), Column::Unloaded));
    }

    /// Replaces `found` with the pieces that reach into the columns from `min` to `max`.
    pub(super) fn collect(
        &mut self,
        blocks: &Blocks,
        creature: CreatureKind,
        min: [i32; 2],
        max: [i32; 2],
        found: &mut Vec<Piece>,
    ) {
        let spill = blocks.spill().sideways;
        found.clear();
        let columns = &mut self.columns[creature as usize];
        columns.resize((WIDTH * WIDTH) as usize, None);
        for z in min[1] - spill..=max[1] + spill {
            for x in min[0] - spill..=max[0] + spill {
                let index = (z - self.corner[1]) * WIDTH + x - self.corner[0];
                let range = columns[index as usize].get_or_insert_with(|| {
                    let start = self.pieces.len() as u32;
                    scan_column(blocks, creature, x, z, i32::MIN..i32::MAX, &mut self.pieces);
                    start..self.pieces.len() as u32
                });
                found.extend_from_slice(&self.pieces[range.start as usize..range.end as usize]);
            }
        }
        if spill > 0 {
            found.retain(|Piece { bounds, .. }| {
                [(0, 0), (2, 1)].into_iter().all(|(axis, i)| {
                    bounds.max[axis] > f64::from(min[i]) && bounds.min[axis] < f64::from(max[i] + 1)
                })
            });
        }
    }

    /// Whether a move from this anchor could lead into a chunk that is not loaded.
    pub(super) fn borders_unloaded(&self, blocks: &Blocks, body: &Body, [x, z]: [i32; 2]) -> bool {
        let far = body.cells();
        self.near_unloaded
            && [(-1, -1), (-1, far), (far, -1), (far, far)]
                .into_iter()
                .any(|(dx, dz)| matches!(blocks.column(x + dx, z + dz), Column::Unloaded))
    }
}

/// Whether a piece is one that [`gaps`](super::gaps) can reason about: it covers exactly one
/// column, and is no door or ladder that the body would use.
pub(super) fn is_plain(body: &Body, piece: &Piece) -> bool {
    let covers = |axis: usize| {
        let min = piece.bounds.min[axis];
        min == f64::from(min as i32) && piece.bounds.max[axis] == min + 1.0
    };
    covers(0) && covers(2) && piece.door.is_none() && !(body.climbs && piece.kind == Kind::Ladder)
}

//! The pieces around one place, and the way back from a piece to the block that it came from.

use super::{Cause, Obstacle};
use crate::nav::{Body, Kind, Piece, Rules, gather};
use crate::world::{Aabb, Block, Blocks, Cell, Column, EPSILON, Fluid};

pub(crate) struct Probe<'a> {
    pub(super) body: Body,
    pub(super) blocks: &'a Blocks,
    pub(super) pieces: Vec<Piece>,
}

fn footprint_shared(a: &Aabb, b: &Aabb) -> f64 {
    [0, 2].map(|i| a.max[i].min(b.max[i]) - a.min[i].max(b.min[i])).iter().product()
}

/// Of the pieces that overlap a space, the one most squarely in it, and of equals the lowest.
pub(super) fn foremost<'a>(
    pieces: impl Iterator<Item = &'a Piece>,
    space: &Aabb,
) -> Option<&'a Piece> {
    let rank = |piece: &Piece| {
        let above = (piece.bounds.bottom() - space.bottom()).max(0.0);
        [-footprint_shared(&piece.bounds, space), above].map(|value| (value * 1e4).round() as i64)
    };
    pieces.filter(|piece| piece.bounds.overlaps(space)).min_by_key(|piece| rank(piece))
}

/// The space that a block fills with pieces of a kind, where its cell is from 0 to 1.
fn extent(block: &Block, piece: &Piece) -> Vec<Aabb> {
    let shape = block.shape();
    let whole = |fills: bool| Vec::from_iter(fills.then_some(Aabb::CUBE));
    match (piece.kind, piece.door) {
        (Kind::Floor | Kind::Obstacle, Some(leaf)) if leaf.opened => {
            shape.opens_to.as_ref().map_or(Vec::new(), |opened| opened.shape().boxes.clone())
        }
        (Kind::Floor | Kind::Obstacle, _) => shape.boxes.clone(),
        (Kind::Ladder, _) => whole(shape.climbable),
        (Kind::Hazard | Kind::Water | Kind::Depths, _) => whole(shape.fluid != Fluid::None),
    }
}

impl<'a> Probe<'a> {
    /// Sees whole columns, as far as the widest gap that could stop the body at `position`.
    pub(crate) fn around(blocks: &'a Blocks, body: Body, position: [f64; 3]) -> Self {
        let space = body.bounds(position).grown(f64::from(body.cells()) + 1.0);
        let mut pieces = Vec::new();
        gather(blocks, &body, &space.between(f64::MIN, f64::MAX), &mut pieces);
        Self { body, blocks, pieces }
    }

    pub(super) fn rules(&self) -> Rules<'_> {
        Rules::new(&self.body, &self.pieces)
    }

    pub(super) fn at(&self, at: Cell, cause: Cause) -> Obstacle {
        Obstacle::new(self.blocks, self.body, at, cause)
    }

    /// The cell of the block that puts a piece into a space.
    pub(super) fn cell_of(&self, piece: &Piece, space: &Aabb) -> Cell {
        let shared = piece.bounds.within(space).unwrap_or(*space);
        let (low, spill) = (Cell::containing(shared.min), self.blocks.spill());
        let shared = shared.between(shared.bottom(), shared.top().min(f64::from(low.y) + 1.0));
        let is_source = |cell: &Cell| {
            let boxes = self.blocks.get(*cell).map_or(Vec::new(), |block| extent(block, piece));
            boxes.iter().map(|bounds| bounds.moved(cell.corner())).any(|bounds| {
                bounds.overlaps(&shared)
                    && [0, 2].iter().all(|&i| (bounds.min[i] - piece.bounds.min[i]).abs() < EPSILON)
            })
        };
        let first = low.offset(-spill.sideways, -spill.up, -spill.sideways);
        let last = low.offset(spill.sideways, spill.down, spill.sideways);
        std::iter::once(low).chain(first.through(last)).find(is_source).unwrap_or(low)
    }

    /// Blames the block behind a piece, unless the piece only stands for the world's end.
    pub(super) fn blame(&self, piece: &Piece, space: &Aabb, cause: Cause) -> Obstacle {
        let at = self.cell_of(piece, space);
        match self.blocks.column(at.x, at.z) {
            Column::Unloaded => self.at(at, Cause::Unloaded),
            _ if self.blocks.get(at).is_none() => self.at(at, Cause::Edge),
            _ => self.at(at, cause).resting_on(self.blocks, [at]),
        }
    }

    /// For a piece that is no floor: says why it is none.
    pub(super) fn blame_unsteppable(&self, piece: &Piece, space: &Aabb) -> Obstacle {
        let height = piece.bounds.top() - f64::from(self.cell_of(piece, space).y);
        let cause =
            if piece.kind == Kind::Hazard { Cause::Hazard } else { Cause::Unsteppable { height } };
        self.blame(piece, space, cause)
    }

    /// A ladder over a footprint that spans two heights, if the body is no climber.
    pub(super) fn unused_ladder(&self, footprint: &Aabb, low: f64, high: f64) -> Option<Obstacle> {
        let reach = self.body.step + EPSILON;
        let spans = |piece: &&Piece| {
            piece.kind == Kind::Ladder
                && !self.body.climbs
                && piece.bounds.bottom() <= low + reach
                && piece.bounds.top() >= high - reach
        };
        let shaft = footprint.between(low, high);
        let ladder = foremost(self.pieces.iter().filter(spans), &shaft)?;
        Some(self.blame(ladder, &shaft, Cause::Ladder))
    }
}

//! The colliders around one place, and the way back from a collider to the block that it came from.

use super::{Cause, Obstacle};
use crate::nav::rules::{Body, Collider, ColliderKind, Rules, gather};
use crate::world::{Aabb, Block, Blocks, Cell, Column, EPSILON, Fluid};

pub(crate) struct Probe<'a> {
    pub(super) body: Body,
    pub(super) blocks: &'a Blocks,
    pub(super) colliders: Vec<Collider>,
}

fn footprint_shared(a: &Aabb, b: &Aabb) -> f64 {
    [0, 2].map(|i| a.max[i].min(b.max[i]) - a.min[i].max(b.min[i])).iter().product()
}

/// Of the colliders that overlap a space, the one most squarely in it, and of equals the lowest.
pub(super) fn foremost<'a>(
    colliders: impl Iterator<Item = &'a Collider>,
    space: &Aabb,
) -> Option<&'a Collider> {
    let rank = |collider: &Collider| {
        let above = (collider.bounds.bottom() - space.bottom()).max(0.0);
        [-footprint_shared(&collider.bounds, space), above]
            .map(|value| (value * 1e4).round() as i64)
    };
    colliders
        .filter(|collider| collider.bounds.overlaps(space))
        .min_by_key(|collider| rank(collider))
}

/// The space that a block fills with colliders of a kind, where its cell is from 0 to 1.
fn extent(block: &Block, collider: &Collider) -> Vec<Aabb> {
    let shape = block.shape();
    let whole = |fills: bool| Vec::from_iter(fills.then_some(Aabb::CUBE));
    match (collider.kind, collider.door) {
        (ColliderKind::Floor | ColliderKind::Obstacle, Some(leaf)) if leaf.opened => {
            shape.opens_to.as_ref().map_or(Vec::new(), |opened| opened.shape().boxes.clone())
        }
        (ColliderKind::Floor | ColliderKind::Obstacle, _) => shape.boxes.clone(),
        (ColliderKind::Hindrance, _) => whole(!shape.is_solid()),
        (ColliderKind::Platform, _) => whole(shape.platform),
        (ColliderKind::Ladder, _) => whole(shape.climbable),
        (ColliderKind::Hazard | ColliderKind::Water | ColliderKind::Depths, _) => {
            whole(shape.fluid != Fluid::None)
        }
    }
}

impl<'a> Probe<'a> {
    /// Sees whole columns, as far as the widest gap that could stop the body at `position`.
    pub(crate) fn around(blocks: &'a Blocks, body: Body, position: [f64; 3]) -> Self {
        let space = body.bounds(position).grown(f64::from(body.cells()) + 1.0);
        let mut colliders = Vec::new();
        gather(blocks, &body, &space.between(f64::MIN, f64::MAX), &mut colliders);
        Self { body, blocks, colliders }
    }

    pub(super) fn rules(&self) -> Rules<'_> {
        Rules::new(&self.body, &self.colliders)
    }

    pub(super) fn at(&self, at: Cell, cause: Cause) -> Obstacle {
        Obstacle::new(self.blocks, self.body, at, cause)
    }

    /// The cell of the block that puts a collider into a space.
    pub(super) fn cell_of(&self, collider: &Collider, space: &Aabb) -> Cell {
        let shared = collider.bounds.within(space).unwrap_or(*space);
        let (low, spill) = (Cell::containing(shared.min), self.blocks.spill());
        let shared = shared.between(shared.bottom(), shared.top().min(f64::from(low.y) + 1.0));
        let is_source = |cell: &Cell| {
            let boxes = self.blocks.get(*cell).map_or(Vec::new(), |block| extent(block, collider));
            boxes.iter().map(|bounds| bounds.moved(cell.corner())).any(|bounds| {
                bounds.overlaps(&shared)
                    && [0, 2]
                        .iter()
                        .all(|&i| (bounds.min[i] - collider.bounds.min[i]).abs() < EPSILON)
            })
        };
        let first = low.offset(-spill.sideways, -spill.up, -spill.sideways);
        let last = low.offset(spill.sideways, spill.down, spill.sideways);
        std::iter::once(low).chain(first.through(last)).find(is_source).unwrap_or(low)
    }

    /// Blames the block behind a collider, unless the collider only stands for the world's end.
    pub(super) fn blame(&self, collider: &Collider, space: &Aabb, cause: Cause) -> Obstacle {
        let at = self.cell_of(collider, space);
        match self.blocks.column(at.x, at.z) {
            Column::Unloaded => self.at(at, Cause::Unloaded),
            _ if self.blocks.get(at).is_none() => self.at(at, Cause::Edge),
            _ => self.at(at, cause).resting_on(self.blocks, [at]),
        }
    }

    /// For a collider that is no floor: says why it is none.
    pub(super) fn blame_unsteppable(&self, collider: &Collider, space: &Aabb) -> Obstacle {
        let height = collider.bounds.top() - f64::from(self.cell_of(collider, space).y);
        let cause = if collider.kind == ColliderKind::Hazard {
            Cause::Hazard
        } else {
            Cause::Unsteppable { height }
        };
        self.blame(collider, space, cause)
    }

    /// A ladder over a footprint that spans two heights, if the body is no climber.
    pub(super) fn unused_ladder(&self, footprint: &Aabb, low: f64, high: f64) -> Option<Obstacle> {
        let reach = self.body.step + EPSILON;
        let spans = |collider: &&Collider| {
            collider.kind == ColliderKind::Ladder
                && !self.body.climbs
                && collider.bounds.bottom() <= low + reach
                && collider.bounds.top() >= high - reach
        };
        let shaft = footprint.between(low, high);
        let ladder = foremost(self.colliders.iter().filter(spans), &shaft)?;
        Some(self.blame(ladder, &shaft, Cause::Ladder))
    }
}

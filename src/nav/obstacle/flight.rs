//! What keeps a flier out of a space.

use super::probe::{Probe, foremost};
use super::{Cause, Obstacle, RequestEnd};
use crate::nav::rules::{Collider, ColliderKind};
use crate::world::{Aabb, Cell};

impl Probe<'_> {
    /// For a move between two positions that the rules refuse.
    pub(crate) fn stops_flight(&self, from: [f64; 3], to: [f64; 3]) -> Obstacle {
        let (start, end) = (self.body.bounds(from), self.body.bounds(to));
        let rules = self.rules();
        let around = end.grown(self.body.cells().into());
        let walls: Vec<_> = rules.column(&around).filter(|it| it.blocks_the_way()).collect();
        let mut across = [0, 2].into_iter().filter(|&i| from[1] == to[1] && from[i] == to[i]);
        let gap = across.find_map(|axis| self.gap(&walls, &end, axis));
        self.spoils_air(&start.union(&end), gap)
    }

    /// For a cell that has no stance, nor has the one above it.
    pub(super) fn denies_flight(&self, cell: Cell, end: RequestEnd) -> Obstacle {
        let bounds = self.body.bounds(self.centre_in(cell, cell.y.into()));
        let obstacle = self.spoils_air(&bounds, None);
        match obstacle.cause {
            Cause::InTheWay if obstacle.at == cell => {
                Obstacle { cause: Cause::Inside(end), ..obstacle }
            }
            _ => obstacle.at_end(end),
        }
    }

    /// `gap` is an opening in the way that is too narrow, if there is one.
    fn spoils_air(&self, space: &Aabb, gap: Option<Obstacle>) -> Obstacle {
        let rules = self.rules();
        let Some(collider) = foremost(rules.column(space).filter(|it| it.stops_fliers()), space)
        else {
            let world = self.blocks.heights();
            let is_below = space.bottom() < world.start.into();
            let y = if is_below { world.start - 1 } else { world.end };
            return self.at(Cell { y, ..Cell::containing(space.centre()) }, Cause::Edge);
        };
        let cause = match collider {
            Collider { kind: ColliderKind::Water, .. } => Cause::Wet,
            Collider { kind: ColliderKind::Hazard, .. } => Cause::Hazard,
            Collider { door: Some(_), .. } => Cause::Door { fits_when_open: true },
            _ => return gap.unwrap_or_else(|| self.blame(collider, space, Cause::InTheWay)),
        };
        self.blame(collider, space, cause)
    }
}

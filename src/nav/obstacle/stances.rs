//! Why a body has no stance at the start or the goal.

use super::probe::{Probe, foremost};
use super::{Cause, Obstacle, RequestEnd};
use crate::nav::rules::{Body, Collider, ColliderKind, Rules, SINKING};
use crate::world::{Aabb, Cell, EPSILON};

/// The line up through the middle of a cell, with just enough width to overlap things.
fn spine(cell: Cell) -> Aabb {
    let middle = Aabb { min: cell.centre(), max: cell.centre() }.grown(0.005);
    middle.between(cell.y.into(), f64::from(cell.y) + 1.0)
}

impl Probe<'_> {
    /// For a loaded cell that means no stance.
    pub(crate) fn denies_stance(&self, cell: Cell, end: RequestEnd) -> Obstacle {
        if self.body.flies {
            return self.denies_flight(cell, end);
        }
        let (rules, spine) = (self.rules(), spine(cell));
        let solids = || rules.column(&spine).filter(|collider| collider.blocks_the_way());
        // A slab or a layer of snow is the cell's floor, and a slab above that is its ceiling.
        let buries = |collider: &&Collider| {
            collider.kind != ColliderKind::Floor
                || collider.bounds.top() > spine.top() - EPSILON
                    && collider.bounds.bottom() < spine.bottom() + 0.5 - EPSILON
        };
        if let Some(collider) = foremost(solids().filter(buries), &spine) {
            return if self.cell_of(collider, &spine) == cell {
                self.blame(collider, &spine, Cause::Inside(end))
            } else {
                self.blame_unsteppable(collider, &spine).at_end(end)
            };
        }
        let floors =
            solids().map(|collider| collider.bounds.top()).filter(|top| *top < spine.top());
        let feet = floors.fold(spine.bottom(), f64::max);
        let found = if self.body.lives_in_water() {
            let bounds = self.body.bounds(self.centre_in(cell, spine.bottom()));
            let dry = self.dry(&spine);
            dry.or_else(|| self.cramps(cell, spine.bottom())).or_else(|| self.dry(&bounds))
        } else if rules.feet_are_in(&spine, ColliderKind::Depths) && !self.body.swims_up {
            Some(self.at(cell, Cause::Submerged))
        } else {
            self.spoils_ground(cell, feet)
        };
        found.unwrap_or_else(|| self.at(cell, Cause::NoFooting)).at_end(end)
    }

    /// For a position without a stance. Its cell may well have one, which the body cannot get to.
    pub(crate) fn denies_start(&self, cell: Cell, position: [f64; 3]) -> Obstacle {
        let of_the_cell = self.denies_stance(cell, RequestEnd::Start);
        // These two are what is said of a cell in which nothing is wrong.
        if !matches!(of_the_cell.cause, Cause::NoFooting | Cause::Edge) {
            return of_the_cell;
        }
        let (rules, bounds) = (self.rules(), self.body.bounds(position));
        let bounds = bounds.between(bounds.bottom() + SINKING, bounds.top());
        let [x, _, z] = self.centre_in(cell, position[1]);
        let way = bounds.union(&bounds.moved([x - position[0], 0.0, z - position[2]]));
        let in_the_way = [bounds, way].into_iter().find_map(|space| {
            let solids = rules.column(&space).filter(|collider| rules.is_kept_out_of(collider));
            Some(self.blame(foremost(solids, &space)?, &space, Cause::InTheWay))
        });
        in_the_way.map_or(of_the_cell, |obstacle| obstacle.at_end(RequestEnd::Start))
    }

    pub(super) fn centre_in(&self, cell: Cell, feet: f64) -> [f64; 3] {
        let [x, z] = self.body.centre(self.body.anchor(cell.centre()));
        [x, feet, z]
    }

    /// What is wrong with the ground below a height in a cell, or with the room on it.
    fn spoils_ground(&self, cell: Cell, feet: f64) -> Option<Obstacle> {
        // However far down the ground is, and even if it is deep water, it would do.
        let body = Body { fall: f64::INFINITY, swims: true, ..self.body };
        let rules = Rules::new(&body, &self.colliders);
        let point = spine(cell).between(feet, feet);
        let ground = rules.top_below(&point).y;
        self.spoils_landing(&body, &rules, &point)
            .or_else(|| self.cramps(cell, ground))
            .or_else(|| self.cramps(cell, feet))
            .or_else(|| {
                self.spoils_landing(&body, &rules, &body.bounds(self.centre_in(cell, feet)))
            })
    }

    /// What the body would collide with if its feet were at a height in a cell's column.
    fn cramps(&self, cell: Cell, feet: f64) -> Option<Obstacle> {
        let (rules, bounds) = (self.rules(), self.body.bounds(self.centre_in(cell, feet)));
        let around = bounds.grown(self.body.cells().into());
        let solids: Vec<_> =
            rules.column(&around).filter(|collider| collider.blocks_the_way()).collect();
        let spine = spine(cell).between(feet, bounds.top());
        if let Some(above) = foremost(solids.iter().copied(), &spine) {
            let room = above.bounds.bottom() - feet;
            let cause = if room > EPSILON { Cause::Ceiling { room } } else { Cause::InTheWay };
            return Some(self.blame(above, &spine, cause));
        }
        let beside = foremost(solids.iter().copied(), &bounds)?;
        let gap = [0, 2].into_iter().find_map(|across| self.gap(&solids, &spine, across));
        Some(gap.unwrap_or_else(|| self.blame(beside, &bounds, Cause::InTheWay)))
    }
}

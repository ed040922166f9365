//! Why a body has no stance at the start or the goal.

use super::probe::{Probe, foremost};
use super::{Cause, End, Obstacle};
use crate::nav::{Body, Kind, Piece, Rules};
use crate::world::{Aabb, Cell, EPSILON};

/// The line up through the middle of a cell, with just enough width to overlap things.
fn spine(cell: Cell) -> Aabb {
    let middle = Aabb { min: cell.centre(), max: cell.centre() }.grown(0.005);
    middle.between(cell.y.into(), f64::from(cell.y) + 1.0)
}

impl Probe<'_> {
    /// For a loaded cell that means no stance.
    pub(crate) fn denies_stance(&self, cell: Cell, end: End) -> Obstacle {
        let (rules, spine) = (self.rules(), spine(cell));
        let solids = || rules.column(&spine).filter(|piece| piece.blocks_the_way());
        // A slab or a layer of snow is the cell's floor, and a slab above that is its ceiling.
        let buries = |piece: &&Piece| {
            piece.kind != Kind::Floor
                || piece.bounds.top() > spine.top() - EPSILON
                    && piece.bounds.bottom() < spine.bottom() + 0.5 - EPSILON
        };
        if let Some(piece) = foremost(solids().filter(buries), &spine) {
            return if self.cell_of(piece, &spine) == cell {
                self.blame(piece, &spine, Cause::Inside(end))
            } else {
                self.blame_unsteppable(piece, &spine).at_end(end)
            };
        }
        let floors = solids().map(|piece| piece.bounds.top()).filter(|top| *top < spine.top());
        let feet = floors.fold(spine.bottom(), f64::max);
        let found = if self.body.lives_in_water() {
            let bounds = self.body.bounds(self.centre_in(cell, spine.bottom()));
            let dry = self.dry(&spine);
            dry.or_else(|| self.cramps(cell, spine.bottom())).or_else(|| self.dry(&bounds))
        } else if rules.feet_are_in(&spine, Kind::Depths) {
            Some(self.at(cell, Cause::Submerged))
        } else {
            self.spoils_ground(cell, feet)
        };
        found.unwrap_or_else(|| self.at(cell, Cause::NoFooting)).at_end(end)
    }

    fn centre_in(&self, cell: Cell, feet: f64) -> [f64; 3] {
        let [x, z] = self.body.centre(self.body.anchor(cell.centre()));
        [x, feet, z]
    }

    /// What is wrong with the ground below a height in a cell, or with the room on it.
    fn spoils_ground(&self, cell: Cell, feet: f64) -> Option<Obstacle> {
        // However far down the ground is, and even if it is deep water, it would do.
        let body = Body { fall: f64::INFINITY, swims: true, ..self.body };
        let rules = Rules::new(&body, &self.pieces);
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
        let solids: Vec<_> = rules.column(&around).filter(|piece| piece.blocks_the_way()).collect();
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

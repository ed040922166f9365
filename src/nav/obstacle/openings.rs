//! What is wrong with a place that a body would drop onto, squeeze through or rise to.

use super::probe::{Probe, foremost};
use super::{Cause, Obstacle};
use crate::nav::rules::{Body, Collider, ColliderKind, Rules};
use crate::world::{Aabb, Cell, EPSILON, Fluid};

/// Enough to overlap what a face touches.
const SKIN: f64 = 0.01;

fn middle_of_bottom(space: &Aabb) -> [f64; 3] {
    let [x, _, z] = [0, 1, 2].map(|i| space.min[i].midpoint(space.max[i]));
    [x, space.bottom(), z]
}

impl Probe<'_> {
    /// What parts a stance from another that is straight above or below it.
    pub(crate) fn parts(&self, from: [f64; 3], feet: f64) -> Option<Obstacle> {
        let (low, high, rules) = (from[1].min(feet), from[1].max(feet), self.rules());
        let shaft = self.body.bounds(from).between(low, high);
        let is_between =
            |collider: &&Collider| collider.blocks_the_way() && collider.bounds.overlaps(&shaft);
        let near_face =
            |collider: &Collider| collider.bounds.bottom().max(from[1].min(collider.bounds.top()));
        let away = |collider: &&Collider| (near_face(collider) - from[1]).abs();
        let between = rules.column(&shaft).filter(is_between);
        let Some(nearest) = between.min_by(|a, b| away(a).total_cmp(&away(b))) else {
            let mut levels = (low as i32..high as i32).map(f64::from);
            return levels.find_map(|y| self.dry(&shaft.between(y, y + 1.0)));
        };
        let face = shaft.between(near_face(nearest) - SKIN, near_face(nearest) + SKIN);
        let is_ladder = |collider: &Collider| {
            collider.kind == ColliderKind::Ladder && collider.bounds.overlaps(&shaft)
        };
        let cause = if nearest.door.is_some()
            && !self.body.opens_doors
            && (rules.column(&shaft).any(is_ladder) || feet < from[1])
        {
            Cause::Door { fits_when_open: true }
        } else {
            Cause::Between { rise: feet - from[1] }
        };
        Some(self.blame(nearest, &face, cause))
    }

    /// For a body that lives in water: a cell at the bottom of a space that holds none.
    pub(super) fn dry(&self, space: &Aabb) -> Option<Obstacle> {
        let inner = space.grown(-2.0 * EPSILON);
        let (first, last) = (Cell::containing(inner.min), Cell::containing(inner.max));
        let is_dry = |cell: &Cell| {
            let fluid =
                self.blocks.get(*cell).map(|block| block.shape().footing(self.body.kind).fluid);
            self.body.lives_in_water() && !matches!(fluid, Some(Fluid::Water { .. }))
        };
        let cell = first.through(Cell { y: first.y, ..last }).find(is_dry)?;
        Some(self.at(cell, Cause::Dry))
    }

    /// Why a body that is let go at `bounds` may not rest where it comes down, or drop so far.
    pub(super) fn spoils_landing(
        &self,
        body: &Body,
        rules: &Rules,
        bounds: &Aabb,
    ) -> Option<Obstacle> {
        let (top, level) = (rules.top_below(bounds), bounds.bottom());
        let over = Cell::containing(middle_of_bottom(bounds));
        if top.y == f64::NEG_INFINITY {
            return Some(self.at(over, Cause::Bottomless));
        }
        let [under, feet] = [top.y - SKIN, top.y].map(|y| bounds.between(y, y + SKIN));
        let find = |kind: ColliderKind, space: &Aabb| {
            foremost(rules.column(bounds).filter(|collider| collider.kind == kind), space)
        };
        let is_held_by_water = top.floats && body.swims_up;
        if let Some(depths) = find(ColliderKind::Depths, &feet).filter(|_| !is_held_by_water) {
            let cause = if body.swims { Cause::Submerged } else { Cause::DeepWater };
            return Some(self.blame(depths, &feet, cause));
        } else if !top.firm && top.floats && !body.swims {
            return Some(self.blame(find(ColliderKind::Water, &feet)?, &feet, Cause::DeepWater));
        } else if !top.firm && !top.floats {
            let collider =
                find(ColliderKind::Hazard, &under).or(find(ColliderKind::Obstacle, &under))?;
            return Some(self.blame_unsteppable(collider, &under));
        }
        let depth = level - top.y;
        if !top.firm && body.dive() > body.fall {
            return (depth > body.dive() + EPSILON).then(|| self.at(over, Cause::Dive { depth }));
        }
        (depth > body.fall + EPSILON).then(|| {
            let floor = find(ColliderKind::Floor, &under).map(|floor| self.cell_of(floor, &under));
            let drop = || self.at(over, Cause::Drop { depth }).resting_on(self.blocks, floor);
            self.unused_ladder(bounds, top.y, level).unwrap_or_else(drop)
        })
    }

    /// An opening between walls that `space` reaches into, if it is too narrow on the axis
    /// `across`. Only one that holds the middle of a cell counts: others are mere slits.
    pub(super) fn gap(&self, walls: &[&Collider], space: &Aabb, across: usize) -> Option<Obstacle> {
        let mut row = *space;
        (row.min[across], row.max[across]) = (f64::MIN, f64::MAX);
        let walls = || walls.iter().copied().filter(|wall| wall.bounds.overlaps(&row));
        let near = |wall: &&Collider| wall.bounds.min[across];
        let far = |wall: &&Collider| wall.bounds.max[across];
        let cells = space.min[across].floor() as i32..space.max[across].ceil() as i32;
        cells.map(|cell| f64::from(cell) + 0.5).find_map(|middle| {
            let before = walls().filter(|wall| far(wall) < middle);
            let before = before.max_by(|a, b| far(a).total_cmp(&far(b)))?;
            let after = walls().filter(|wall| far(wall) >= middle);
            let after = after.min_by(|a, b| near(a).total_cmp(&near(b)))?;
            let width = near(&after) - far(&before);
            (near(&after) > middle && width < f64::from(self.body.cells()) - EPSILON).then(|| {
                let mut place = middle_of_bottom(space);
                place[across] = middle;
                let sides = [before, after].map(|side| self.cell_of(side, &row));
                self.at(Cell::containing(place), Cause::Gap { width })
                    .resting_on(self.blocks, sides)
            })
        })
    }
}

//! From the cells and positions that requests name to the stances that they mean.

use smallvec::SmallVec;

use super::boxes::Rules;
use super::finder::MoveFinder;
use super::sight::is_clear_in;
use super::stance::Stance;
use crate::world::{Aabb, Cell, Column, EPSILON};

/// Chunks farther from the origin than this many blocks are never read.
pub(crate) const MAX_COORDINATE: i32 = 1 << 25;

/// The cell lies outside the loaded world.
pub(crate) struct NotLoaded;

/// Each of these appends to `found`.
impl<'a> MoveFinder<'a> {
    /// The anchors of the stances that cover a column within `range` of the cell's.
    pub(crate) fn anchors(&self, cell: Cell, range: i32) -> impl Iterator<Item = [i32; 2]> + use<> {
        let back = range + self.body.cells() - 1;
        (cell.z - back..cell.z + range + 1)
            .flat_map(move |z| (cell.x - back..cell.x + range + 1).map(move |x| [x, z]))
    }

    /// The corners of the unloaded chunks that the stances of a cell could reach into.
    pub(crate) fn unloaded_around(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<'a> {
        let (blocks, reach) = (self.blocks, self.body.cells() - 1);
        let corners = [[-reach, -reach], [-reach, reach], [reach, -reach], [reach, reach]];
        corners
            .into_iter()
            .map(move |[x, z]| {
                Cell::new(cell.x.saturating_add(x) & !15, 0, cell.z.saturating_add(z) & !15)
            })
            .filter(|corner| matches!(blocks.column(corner.x, corner.z), Column::Unloaded))
    }

    /// The cell's own stances. Tells whether it has any.
    fn stances_in(&mut self, cell: Cell, found: &mut Vec<Stance>) -> Result<bool, NotLoaded> {
        let before = found.len();
        if cell.x.unsigned_abs().max(cell.z.unsigned_abs()) <= 2 * MAX_COORDINATE as u32 {
            let heights = cell.y..cell.y.saturating_add(1);
            self.anchors(cell, 0).for_each(|anchor| self.stances(anchor, heights.clone(), found));
        }
        let has_stances = found.len() > before;
        let is_loaded = || self.blocks.holds(cell) && self.unloaded_around(cell).next().is_none();
        if has_stances || is_loaded() { Ok(has_stances) } else { Err(NotLoaded) }
    }

    /// The highest of the stances that cover a cell's column, and lie below the cell.
    fn highest_stance_below(&mut self, cell: Cell) -> Option<Stance> {
        let (mut end, mut found) = (cell.y, Vec::new());
        while found.is_empty() && end >= self.blocks.heights().start {
            let start = end - self.cubes.heights_at_once();
            self.anchors(cell, 0).for_each(|anchor| self.stances(anchor, start..end, &mut found));
            end = start;
        }
        found.into_iter().max_by(|a, b| a.feet.total_cmp(&b.feet))
    }

    /// A goal: the cell's stances, or else those below it, never through a box. For a flier, those
    /// of the cell above it.
    pub(crate) fn goal_stances(
        &mut self,
        cell: Cell,
        found: &mut Vec<Stance>,
    ) -> Result<(), NotLoaded> {
        if self.stances_in(cell, found)? {
            return Ok(());
        } else if self.body.flies {
            let above = cell.y + 1..cell.y + 2;
            self.anchors(cell, 0).for_each(|anchor| self.stances(anchor, above.clone(), found));
            return Ok(());
        }
        let Some(below) = self.highest_stance_below(cell) else { return Ok(()) };
        let centre = Aabb { min: cell.centre(), max: cell.centre() };
        let plumb_line = centre.grown(2.0 * EPSILON).between(below.feet, f64::from(cell.y) + 1.0);
        self.gather(&plumb_line);
        if Rules::new(self.body, &self.colliders).is_clear(&plumb_line) {
            self.stances_in(Cell { y: below.cell_y(), ..cell }, found)?;
        }
        Ok(())
    }

    /// Whether the body would go to a stance. One that cannot swim only starts from deep water.
    pub(crate) fn suits(&self, stance: &Stance) -> bool {
        self.body.swims || !stance.afloat
    }

    /// The stances at one end of a link. `None` if its chunk exists but is not loaded.
    pub(crate) fn link_stances(&mut self, end: Cell) -> Option<Vec<Stance>> {
        let mut found = Vec::new();
        match self.goal_stances(end, &mut found) {
            Err(NotLoaded) if self.unloaded_around(end).next().is_some() => None,
            _ => Some(found.into_iter().filter(|stance| self.suits(stance)).collect()),
        }
    }

    /// Whether a stance is within `tolerance` cells of a goal on each axis.
    #[inline]
    pub(crate) fn is_near(&self, stance: &Stance, goal: Cell, tolerance: i32) -> bool {
        let offsets = -tolerance..tolerance + self.body.cells();
        offsets.contains(&(goal.x - stance.anchor[0]))
            && offsets.contains(&(goal.z - stance.anchor[1]))
            && (stance.cell_y() - goal.y).abs() <= tolerance
    }

    /// Whether the line from the body's middle to a goal's centre meets no box but the goal's own.
    pub(crate) fn sees(&mut self, stance: &Stance, goal: Cell) -> bool {
        let [x, feet, z] = stance.position(self.body);
        let middle = [x, feet + self.body.height / 2.0, z];
        let length = (goal.x - stance.anchor[0]).abs().max((goal.z - stance.anchor[1]).abs());
        self.work += 2 + length as u64;
        is_clear_in(&mut self.cubes.masks, self.blocks, middle, goal.centre(), Some(goal))
    }

    /// The stances of one anchor that are within `tolerance` cells of a goal's height, and see it.
    pub(crate) fn stances_in_sight(
        &mut self,
        anchor: [i32; 2],
        goal: Cell,
        tolerance: i32,
        found: &mut Vec<Stance>,
    ) {
        let first = found.len();
        self.stances(anchor, goal.y - tolerance..goal.y + tolerance + 1, found);
        found.extract_if(first.., |stance| !self.sees(stance, goal)).for_each(drop);
    }

    /// A start: the cell's stances, or else where the body would land or float up to.
    pub(crate) fn start_stances(
        &mut self,
        cell: Cell,
        found: &mut Vec<Stance>,
    ) -> Result<(), NotLoaded> {
        if self.body.flies {
            return self.goal_stances(cell, found);
        } else if self.stances_in(cell, found)? {
            return Ok(());
        }
        let mut fits = false;
        for anchor in self.anchors(cell, 0) {
            let [x, z] = self.body.centre(anchor);
            if let Some(feet) = self.come_to_rest([x, f64::from(cell.y), z]) {
                fits = true;
                found.extend(self.stance(anchor, feet));
            }
        }
        // Only the head may be in the ceiling: the start cell itself can still be open air.
        if fits { Ok(()) } else { self.goal_stances(cell, found) }
    }

    /// The nearest stance that a body at `position` can walk straight to, from there or else from
    /// where it would fall or float to.
    pub(crate) fn stance_beside(
        &mut self,
        position: [f64; 3],
        found: &mut Vec<Stance>,
    ) -> Result<(), NotLoaded> {
        self.check_loaded(position)?;
        let (body, [x, z]) = (self.body, self.body.anchor(position));
        if body.centre([x, z]) == [position[0], position[2]]
            && let Some(stance) = self.stance([x, z], position[1])
        {
            found.push(stance);
            return Ok(());
        } else if body.flies {
            found.extend(self.flight_stance_beside(position));
            return Ok(());
        }
        let beside = self.walk_to_stance(position).or_else(|| {
            let rest = self.come_to_rest(position).filter(|feet| feet.is_finite())?;
            self.walk_to_stance([position[0], rest, position[2]])
        });
        found.extend(beside);
        Ok(())
    }

    pub(super) fn check_loaded(&self, position: [f64; 3]) -> Result<(), NotLoaded> {
        let is_number = position.iter().all(|value| !value.is_nan());
        (is_number && self.blocks.holds(Cell::containing(position))).then_some(()).ok_or(NotLoaded)
    }

    /// The height at which gravity and buoyancy leave a body, if it has room all the way there.
    fn come_to_rest(&mut self, position: [f64; 3]) -> Option<f64> {
        let bounds = self.body.bounds(position);
        self.gather(&bounds.between(f64::MIN, f64::MAX));
        let rules = Rules::new(self.body, &self.colliders);
        let (feet, _) = rules.rest(position);
        rules.is_clear(&bounds.between(position[1], bounds.top().max(feet))).then_some(feet)
    }

    fn walk_to_stance(&mut self, position: [f64; 3]) -> Option<Stance> {
        let (body, [x, z]) = (self.body, self.body.anchor(position));
        let away =
            |centre: &[f64; 2]| [centre[0] - position[0], centre[1] - position[2]].map(f64::abs);
        let around = (0..9).map(|i| body.centre([x + i % 3 - 1, z + i / 3 - 1]));
        let mut centres: SmallVec<[_; 9]> =
            around.filter(|centre| away(centre).iter().all(|d| *d <= 1.0)).collect();
        centres.sort_by_key(|centre| (away(centre)[0].hypot(away(centre)[1]) / EPSILON) as u64);
        centres.into_iter().find_map(|[x, z]| {
            self.gather(&body.reach(position, [x, z]));
            let (rules, mut stance) = (Rules::new(body, &self.colliders), None);
            rules.moves(position, [x, z], |found| {
                stance = stance.or_else(|| rules.stance([x, found.landing(), z]));
            });
            stance
        })
    }
}

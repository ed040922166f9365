//! From the cells and positions that requests name to the stances that they mean.

use smallvec::SmallVec;

use super::changes::MAX_COORDINATE;
use super::{ClassView, Link, NodeId, Piece, Rules, gather, line_is_clear};
use crate::world::{Aabb, Cell, Column, EPSILON};

/// The cell lies outside the loaded world.
pub(crate) struct Unloaded;

fn cell_y(feet: f64) -> i32 {
    (feet + EPSILON).floor() as i32
}

/// Each of these appends to `found`. `pieces` is scratch space.
impl ClassView<'_> {
    /// The anchors of the stances that cover a column within `range` of the cell's.
    fn anchors(&self, cell: Cell, range: i32) -> impl Iterator<Item = [i32; 2]> + use<> {
        let back = range + self.body.cells() - 1;
        (cell.z - back..=cell.z + range)
            .flat_map(move |z| (cell.x - back..=cell.x + range).map(move |x| [x, z]))
    }

    /// The corners of the unloaded chunks that the stances of a cell could reach into.
    pub(crate) fn unloaded_around(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let reach = self.body.cells() - 1;
        let corners = [[-reach, -reach], [-reach, reach], [reach, -reach], [reach, reach]];
        corners
            .into_iter()
            .map(move |[x, z]| {
                Cell::new(cell.x.saturating_add(x) & !15, 0, cell.z.saturating_add(z) & !15)
            })
            .filter(|corner| matches!(self.blocks.column(corner.x, corner.z), Column::Unloaded))
    }

    /// The cell's own stances. Tells whether it has any. The blocks, which cost several cache
    /// misses to reach, are looked at only if it has none.
    fn stances_in(&self, cell: Cell, found: &mut Vec<NodeId>) -> Result<bool, Unloaded> {
        let before = found.len();
        if cell.x.unsigned_abs().max(cell.z.unsigned_abs()) <= 2 * MAX_COORDINATE as u32 {
            let stances = self.anchors(cell, 0).flat_map(|anchor| self.column(anchor));
            stances
                .filter(|(_, feet)| cell_y(*feet) == cell.y)
                .for_each(|(node, _)| found.push(node));
        }
        if found.len() > before
            || self.blocks.holds(cell) && self.unloaded_around(cell).next().is_none()
        {
            Ok(found.len() > before)
        } else {
            Err(Unloaded)
        }
    }

    /// A goal: the cell's stances, or else those below it, never through a box.
    pub(crate) fn goal_stances(
        &self,
        cell: Cell,
        pieces: &mut Vec<Piece>,
        found: &mut Vec<NodeId>,
    ) -> Result<(), Unloaded> {
        if self.stances_in(cell, found)? {
            return Ok(());
        }
        let heights =
            self.anchors(cell, 0).flat_map(|anchor| self.column(anchor)).map(|(_, feet)| feet);
        let Some(feet) = heights.filter(|feet| cell_y(*feet) < cell.y).reduce(f64::max) else {
            return Ok(());
        };
        let centre = Aabb { min: cell.centre(), max: cell.centre() };
        let plumb_line = centre.grown(2.0 * EPSILON).between(feet, f64::from(cell.y) + 1.0);
        gather(self.blocks, self.body, &plumb_line, pieces);
        if Rules::new(self.body, pieces).is_clear(&plumb_line) {
            self.stances_in(Cell { y: cell_y(feet), ..cell }, found)?;
        }
        Ok(())
    }

    /// The stances at one end of a link. `None` if its chunk exists but is not loaded.
    pub(crate) fn link_stances(&self, end: Cell, pieces: &mut Vec<Piece>) -> Option<Vec<NodeId>> {
        let mut found = Vec::new();
        match self.goal_stances(end, pieces, &mut found) {
            Err(Unloaded) if self.unloaded_around(end).next().is_some() => None,
            _ => Some(found.into_iter().filter(|node| self.suits(*node)).collect()),
        }
    }

    /// Whether a link leads from one waypoint to the other.
    pub(crate) fn is_bridged(&self, link: &Link, from: [f64; 3], to: [f64; 3]) -> bool {
        let is_at = |end, waypoint| {
            let stances = self.link_stances(end, &mut Vec::new()).unwrap_or_default();
            self.node_at(waypoint).is_some_and(|node| stances.contains(&node))
        };
        is_at(link.from, from) && is_at(link.to, to)
            || link.two_way && is_at(link.to, from) && is_at(link.from, to)
    }

    /// The stances within `tolerance` cells of the goal from which it can be seen.
    pub(crate) fn stances_near(&self, goal: Cell, tolerance: i32, found: &mut Vec<NodeId>) {
        for anchor in self.anchors(goal, tolerance) {
            let [x, z] = self.body.centre(anchor);
            let near = self.column(anchor).filter(|(_, feet)| {
                (cell_y(*feet) - goal.y).abs() <= tolerance
                    && line_is_clear(
                        self.blocks,
                        [x, feet + self.body.height / 2.0, z],
                        goal.centre(),
                        Some(goal),
                    )
            });
            found.extend(near.map(|(node, _)| node));
        }
    }

    /// A start: the cell's stances, or else where the body would land or float up to.
    pub(crate) fn start_stances(
        &self,
        cell: Cell,
        pieces: &mut Vec<Piece>,
        found: &mut Vec<NodeId>,
    ) -> Result<(), Unloaded> {
        if self.stances_in(cell, found)? {
            return Ok(());
        }
        let mut fits = false;
        for [x, z] in self.anchors(cell, 0).map(|anchor| self.body.centre(anchor)) {
            let position = [x, f64::from(cell.y), z];
            let bounds = self.body.bounds(position);
            gather(self.blocks, self.body, &bounds.between(f64::MIN, f64::MAX), pieces);
            let rules = Rules::new(self.body, pieces);
            let (feet, _) = rules.rest(position);
            if rules.is_clear(&bounds.between(position[1], bounds.top().max(feet))) {
                fits = true;
                found.extend(self.node_at([x, feet, z]));
            }
        }
        // Only the head may be in the ceiling: the start cell itself can still be open air.
        if fits { Ok(()) } else { self.goal_stances(cell, pieces, found) }
    }

    /// The nearest stance that a body at `position` can walk straight to.
    pub(crate) fn stance_beside(
        &self,
        position: [f64; 3],
        pieces: &mut Vec<Piece>,
        found: &mut Vec<NodeId>,
    ) -> Result<(), Unloaded> {
        let [x, z] = self.body.anchor(position);
        if self.body.centre([x, z]) == [position[0], position[2]]
            && let Some(node) = self.node_at(position)
        {
            found.push(node);
            return Ok(());
        } else if position.iter().any(|value| value.is_nan())
            || !self.blocks.holds(Cell::containing(position))
        {
            return Err(Unloaded);
        }
        let away =
            |centre: &[f64; 2]| [centre[0] - position[0], centre[1] - position[2]].map(f64::abs);
        let around = (0..9).map(|i| self.body.centre([x + i % 3 - 1, z + i / 3 - 1]));
        let mut centres: SmallVec<[_; 9]> =
            around.filter(|centre| away(centre).iter().all(|d| *d <= 1.0)).collect();
        centres.sort_by_key(|centre| (away(centre)[0].hypot(away(centre)[1]) / EPSILON) as u64);
        found.extend(centres.into_iter().find_map(|centre| {
            gather(self.blocks, self.body, &self.body.reach(position, centre), pieces);
            let mut node = None;
            Rules::new(self.body, pieces).moves(position, centre, |found| {
                node = node.or_else(|| self.node_at([centre[0], found.landing(), centre[1]]));
            });
            node
        }));
        Ok(())
    }
}

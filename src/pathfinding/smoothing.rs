//! Chooses a path's corners: the waypoints between which the body can go in a straight line, over
//! ground that costs no more than the cheapest of the path's own between them.

use super::path::{Path, are_in_line};
use super::request::Request;
use super::surcharges::{StancePos, Surcharges};
use crate::nav::{BodyView, COST_UNIT, MoveFinder, MoveKind, Zone};
use crate::world::Area;

/// A line replaces no more steps than this, which bounds the work for each corner.
const MAX_STEPS_IN_LINE: usize = 512;

/// What a request pays for being at a stance.
struct GroundCosts<'a> {
    zones: Vec<Zone<'a>>,
    surcharges: Option<Surcharges<'a>>,
}

impl GroundCosts<'_> {
    /// With the enter costs of the regions that `from` is outside of. `None` in an excluded one.
    fn of(&mut self, finder: &mut MoveFinder, from: StancePos, at: StancePos) -> Option<u32> {
        let in_regions = Zone::surcharge(&self.zones, finder.body, from, at, COST_UNIT)?;
        let Some(surcharges) = &mut self.surcharges else { return Some(in_regions) };
        let to_enter = surcharges.of_link(finder, from, at);
        let to_stay = surcharges.of_move(finder, at, at, COST_UNIT);
        Some(in_regions.saturating_add(to_enter).saturating_add(to_stay))
    }
}

struct Smoother<'a, 'b> {
    finder: &'a mut MoveFinder<'b>,
    ground: GroundCosts<'a>,
    waypoints: &'a [[f64; 3]],
    /// What the ground costs at each waypoint.
    costs: Vec<u32>,
}

/// The indices of the corners of a path that has its moves.
pub(super) fn corners(
    view: BodyView,
    finder: &mut MoveFinder,
    request: &Request,
    path: &Path,
) -> Vec<usize> {
    let waypoints = path.waypoints();
    let columns =
        waypoints.iter().map(|at| view.body.anchor(*at)).map(|at| Area { min: at, max: at });
    let Some(anchors) = columns.reduce(Area::union) else { return Vec::new() };
    let zones = view.overlays.zones_at(anchors, &request.layers).collect();
    let ground = GroundCosts { zones, surcharges: Surcharges::of(request) };
    let mut smoother = Smoother { finder, ground, waypoints, costs: Vec::new() };
    smoother.costs = waypoints.iter().map(|at| smoother.cost_at(*at)).collect();

    let may_be_straightened = |step: &usize| match path.moves()[*step] {
        MoveKind::Walk | MoveKind::Swim => waypoints[*step][1] == waypoints[step + 1][1],
        kind => kind == MoveKind::Fly,
    };
    let (mut corner, mut corners) = (0, vec![0]);
    while corner + 1 < waypoints.len() {
        let steps = (corner..waypoints.len() - 1).take(MAX_STEPS_IN_LINE);
        let last = corner + steps.take_while(may_be_straightened).count().max(1);
        corner = smoother.next_corner(corner, last);
        corners.push(corner);
    }
    corners
}

impl Smoother<'_, '_> {
    fn cost_at(&mut self, waypoint: [f64; 3]) -> u32 {
        let at = (self.finder.body.anchor(waypoint), waypoint[1]);
        let penalty = self.finder.penalty_at(waypoint);
        self.ground.of(self.finder, at, at).unwrap_or(0).saturating_add(penalty)
    }

    /// A far waypoint, up to `last`, that a line from a corner leads to.
    fn next_corner(&mut self, corner: usize, last: usize) -> usize {
        if self.is_straight(corner, last) {
            return last;
        }
        let (mut reached, mut missed) = (corner + 1, last);
        while reached + 1 < missed {
            let middle = reached.midpoint(missed);
            if self.is_straight(corner, middle) {
                reached = middle;
            } else {
                missed = middle;
            }
        }
        reached
    }

    fn is_straight(&mut self, first: usize, last: usize) -> bool {
        if are_in_line(&self.waypoints[first..=last]) {
            return true;
        }
        let (from, to) = (self.waypoints[first], self.waypoints[last]);
        let [start, end] = [from, to].map(|at| (self.finder.body.anchor(at), at[1]));
        let limit = self.costs[first + 1..=last].iter().copied().min().unwrap_or(0);
        self.finder.is_line_open(from, to, |finder, stance| {
            let at = (stance.anchor, stance.feet);
            let is_cheap = |cost: u32| cost.saturating_add(stance.penalty) <= limit;
            at == start || at == end || self.ground.of(finder, start, at).is_some_and(is_cheap)
        })
    }
}

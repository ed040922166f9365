//! A path, and the check that it still holds in a later iteration.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::nav::{
    Body, BodyView, COST_UNIT, Iteration, Layers, Link, MOVE_COSTS, MoveFinder, MoveKind,
};
use crate::world::ChunkPos;

/// Every stance from the start to the goal. It pins no iteration.
#[derive(Clone, Debug)]
pub struct Path {
    pub(super) waypoints: Vec<[f64; 3]>,
    pub(super) cost: f64,
    body: Body,
    layers: Layers,
    /// In order, each with the waypoint that it leads to and its name.
    pub(super) links: Vec<(usize, Arc<str>, Arc<Link>)>,
    /// Only a request that asks has these.
    steering: Option<Box<Steering>>,
    checked: LastCheck,
}

#[derive(Clone, Debug, Default)]
struct Steering {
    moves: Vec<MoveKind>,
    corners: Vec<usize>,
}

/// When a path was last found sound, and from which waypoint on.
#[derive(Clone, Copy, Debug)]
struct LastCheck {
    iteration: u64,
    overlays: u64,
    from: usize,
}

impl LastCheck {
    fn new(iteration: &Iteration, from: usize) -> Self {
        Self { iteration: iteration.id(), overlays: iteration.overlays.version(), from }
    }
}

impl Path {
    pub(super) fn new(view: BodyView, layers: &Layers, waypoints: Vec<[f64; 3]>) -> Self {
        Self {
            waypoints,
            cost: 0.0,
            body: *view.body,
            layers: layers.clone(),
            links: Vec::new(),
            steering: None,
            checked: LastCheck::new(view.iteration, 0),
        }
    }

    /// The search counts a diagonal as 99/70; the caller gets its true length.
    pub(super) fn set_cost(&mut self, units: u32, diagonals: u32) {
        self.cost = f64::from(units - diagonals * MOVE_COSTS[7]) / f64::from(COST_UNIT)
            + f64::from(diagonals) * std::f64::consts::SQRT_2;
    }

    pub(super) fn name_moves(&mut self, finder: &mut MoveFinder) {
        let kind = |(end, &[from, to]): (usize, &[_; 2])| match self.link_to(end) {
            Some(_) => MoveKind::Link,
            None => finder.kind_of_move(from, to),
        };
        let moves = (1..).zip(self.waypoints.array_windows()).map(kind).collect();
        self.steering.get_or_insert_default().moves = moves;
    }

    pub(super) fn set_corners(&mut self, corners: Vec<usize>) {
        self.steering.get_or_insert_default().corners = corners;
    }

    /// `[x, y of the feet, z]` of the body's centre at each stance, both ends included.
    pub fn waypoints(&self) -> &[[f64; 3]] {
        &self.waypoints
    }

    /// How the body gets from each waypoint to the next. Empty unless the request
    /// [asked for them](super::Request::with_moves).
    pub fn moves(&self) -> &[MoveKind] {
        self.steering.as_ref().map_or(&[], |steering| &steering.moves)
    }

    /// The indices of the waypoints at which the body has to turn, both ends included. From each to
    /// the next it makes one of its [`moves`](Self::moves), or goes in a straight line over ground
    /// that costs no more than the path's. Only a flier's line rises or drops. Empty unless the
    /// request was [smoothed](super::Request::smoothed).
    pub fn corners(&self) -> &[usize] {
        self.steering.as_ref().map_or(&[], |steering| &steering.corners)
    }

    /// Its horizontal length, or a flier's whole length, plus all other costs: of floors, water,
    /// ladders, doors, jumps, regions and links, the body's preferences and the request's own.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The link that leads to a waypoint from the one before, with its name. `None` where a
    /// move does.
    pub fn link_to(&self, waypoint: usize) -> Option<(&str, &Link)> {
        let index = self.links.binary_search_by_key(&waypoint, |taken| taken.0).ok()?;
        Some((&self.links[index].1, &self.links[index].2))
    }

    /// Whether the moves, links and straight lines from waypoint `from` onward still exist in an
    /// iteration of the map that it was found on, and enter no excluded region. It looks only at
    /// those in chunks that have changed since it last said yes. The empty iteration before a map's
    /// first build cannot tell, and counts as a yes.
    pub fn still_holds(&mut self, iteration: &Iteration, from: usize) -> bool {
        let checked = self.checked;
        let is_known = iteration.id() == checked.iteration && from >= checked.from;
        if is_known || !iteration.serves(&self.body) {
            return true;
        }
        let has_same_overlays = iteration.overlays.version() == checked.overlays;
        let mut chunks = ChunkCheck::new(iteration, checked.iteration, &self.body);
        let mut finder = None;
        let new_finder = || Box::new(MoveFinder::new(&iteration.blocks, &self.body));
        let steps_hold = (from..self.waypoints.len().saturating_sub(1)).all(|start| {
            let is_unchanged = has_same_overlays
                && start >= checked.from
                && self.link_to(start + 1).is_none()
                && chunks.are_unchanged_around(self.waypoints[start], self.waypoints[start]);
            is_unchanged || self.leads(iteration, finder.get_or_insert_with(new_finder), start + 1)
        });
        let mut lines = self.corners().array_windows().filter(|[a, b]| *b > from && b - a > 1);
        let holds = steps_hold
            && lines.all(|&[first, last]| {
                let is_unchanged = has_same_overlays
                    && last > checked.from
                    && chunks.are_unchanged_around(self.waypoints[first], self.waypoints[last]);
                is_unchanged
                    || self.has_line(iteration, finder.get_or_insert_with(new_finder), first..=last)
            });
        if holds {
            self.checked = LastCheck::new(iteration, from);
        }
        holds
    }

    /// Whether the straight line between two corners is open, or is just the path's own moves.
    fn has_line(
        &self,
        iteration: &Iteration,
        finder: &mut MoveFinder,
        waypoints: RangeInclusive<usize>,
    ) -> bool {
        let (from, to) = (self.waypoints[*waypoints.start()], self.waypoints[*waypoints.end()]);
        are_in_line(&self.waypoints[waypoints])
            || iteration.is_line_open(finder, &self.layers, from, to)
    }

    fn leads(&self, iteration: &Iteration, finder: &mut MoveFinder, waypoint: usize) -> bool {
        let (from, to) = (self.waypoints[waypoint - 1], self.waypoints[waypoint]);
        let exists = match self.link_to(waypoint) {
            None => finder.has_move(from, to),
            Some((name, taken)) => iteration.overlays.link(name).is_some_and(|link| {
                link.ends() == taken.ends()
                    && self.layers.admits(&link.layers)
                    && joins(link, finder, from, to)
            }),
        };
        exists && iteration.overlays.barrier(&self.body, &self.layers, from, to).is_none()
    }
}

/// Whether all the steps between some waypoints are the same, so that they make a line themselves.
pub(super) fn are_in_line(waypoints: &[[f64; 3]]) -> bool {
    let step = |[from, to]: &[[f64; 3]; 2]| [0, 1, 2].map(|i| to[i] - from[i]);
    let mut steps = waypoints.array_windows().map(step);
    steps.next().is_none_or(|first| steps.all(|step| step == first))
}

/// Whether a link leads from one waypoint to the other.
fn joins(link: &Link, finder: &mut MoveFinder, from: [f64; 3], to: [f64; 3]) -> bool {
    let mut is_at = |end, waypoint: [f64; 3]| {
        let anchor = finder.body.anchor(waypoint);
        let stances = finder.link_stances(end).unwrap_or_default();
        stances.iter().any(|stance| stance.anchor == anchor && stance.has_feet_at(waypoint[1]))
    };
    is_at(link.from, from) && is_at(link.to, to)
        || link.two_way && is_at(link.to, from) && is_at(link.from, to)
}

/// Tells whether the chunks that a move depends on have changed since an earlier iteration.
struct ChunkCheck<'a> {
    iteration: &'a Iteration,
    since: u64,
    /// From a centre to the middle of the farthest column that a move from it depends on.
    reach: f64,
    /// The first and the last chunk of the latest question, and its answer.
    latest: Option<([ChunkPos; 2], bool)>,
}

impl<'a> ChunkCheck<'a> {
    fn new(iteration: &'a Iteration, since: u64, body: &Body) -> Self {
        let columns_beside = body.longest_move() + iteration.blocks.spill().sideways;
        let reach = f64::from(body.cells() - 1) / 2.0 + f64::from(columns_beside);
        Self { iteration, since, reach, latest: None }
    }

    /// For the moves from any centre in the rectangle between two waypoints.
    fn are_unchanged_around(&mut self, a: [f64; 3], b: [f64; 3]) -> bool {
        let lowest = [0, 2].map(|i| a[i].min(b[i]) - self.reach);
        let highest = [0, 2].map(|i| a[i].max(b[i]) + self.reach);
        // Less a half, the middle of a column is its whole number.
        let corners =
            [lowest, highest].map(|[x, z]| ChunkPos::of_column((x - 0.5) as i32, (z - 0.5) as i32));
        if let Some((_, answer)) = self.latest.filter(|(known, _)| *known == corners) {
            return answer;
        }
        let mut chunks = corners[0].through(corners[1]);
        let answer = chunks.all(|chunk| self.iteration.is_unchanged_since(self.since, chunk));
        self.latest = Some((corners, answer));
        answer
    }
}

//! One search from request to answer: finds the stances at both ends, runs the frontier in
//! slices, and between them looks for a cancel or a proof that the goal is shut off.

use super::connectivity::{Connectivity, Verdict};
use super::frontier::{Buffers, Frontier, Progress};
use super::target::{Bank, Bounds, Escape, Stances, Target};
use super::{Answer, Goal, Outcome, Request, Start};
use crate::nav::{ClassView, Iteration, NodeId, Piece, Unloaded};
use crate::world::Cell;

/// How many nodes are expanded between two looks for a cancel.
const SLICE: u32 = 1024;
/// How many are expanded before the first look for a proof that the goal is shut off.
const FIRST_WALK: u32 = 8 * SLICE;
/// The least work given to the walk that tells "no path" from "not found within the budget".
const LAST_WALK: u32 = 20_000;

/// A search and its buffers. Keep one for each thread, and use it for every request.
#[derive(Default)]
pub struct AStar {
    starts: Vec<NodeId>,
    goals: Vec<NodeId>,
    goal_bounds: Vec<Bounds>,
    pieces: Vec<Piece>,
    buffers: Buffers,
    connectivity: Connectivity,
}

/// The iteration cannot answer the request yet; a later one will.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotReady {
    /// It has no tiles for the body.
    #[error("the map has no tiles for this body yet: call NavMap::prepare, and sync until it has")]
    Body,
    /// It is older than the edit that the request waits for.
    #[error("the map does not hold the request's edit yet: sync until it does")]
    Edit,
}

impl Request {
    pub(super) fn class_in<'a>(&self, iteration: &'a Iteration) -> Result<ClassView<'a>, NotReady> {
        let class = iteration.class(&self.body).ok_or(NotReady::Body)?;
        iteration.holds(self.after).then_some(class).ok_or(NotReady::Edit)
    }
}

fn no_path(outcome: Outcome, expanded: u32) -> Answer {
    Answer { outcome, path: None, expanded }
}

impl AStar {
    /// Finds a cheapest path, or the reason that there is none.
    ///
    /// # Errors
    /// The iteration is not ready for this request.
    pub fn search(&mut self, iteration: &Iteration, request: &Request) -> Result<Answer, NotReady> {
        Ok(self.search_until(request.class_in(iteration)?, request, &|| false))
    }

    /// Once `cancelled` says so, the budget counts as spent.
    pub(super) fn search_until(
        &mut self,
        class: ClassView,
        request: &Request,
        cancelled: &dyn Fn() -> bool,
    ) -> Answer {
        let cells = match &request.goal {
            Goal::Cell(cell) => std::slice::from_ref(cell),
            Goal::AnyOf(cells) => cells,
            Goal::AwayFrom(..) => &[],
        };
        let unloaded_goals = self.find_goals(class, cells, request.tolerance as i32);
        if unloaded_goals > 0 && unloaded_goals == cells.len() {
            return no_path(Outcome::Unloaded, 0);
        } else if let Err(outcome) = self.find_starts(class, request.start) {
            return no_path(outcome, 0);
        }

        let Self { starts, goals, goal_bounds, buffers, connectivity, .. } = self;
        let budget = request.search_depth.unwrap_or(u32::MAX);
        let mut search = Search { class, starts, buffers, connectivity, budget, cancelled };
        let mut answer = match (&request.goal, goal_bounds.len()) {
            (Goal::AwayFrom(threat, distance), _) => {
                search.toward(&Escape::new(class.body, *threat, *distance))
            }
            (_, 0) => no_path(Outcome::Unreachable, 0),
            (_, 1) => search.toward(&Stances::<1>::new(goals, goal_bounds)),
            _ => search.toward(&Stances::<8>::new(goals, goal_bounds)),
        };
        self.buffers.trim();
        if unloaded_goals > 0 && answer.outcome == Outcome::Unreachable {
            answer.outcome = Outcome::Unloaded;
        }
        answer
    }

    fn find_starts(&mut self, class: ClassView, start: Start) -> Result<(), Outcome> {
        self.starts.clear();
        let loaded = match start {
            Start::Cell(cell) => class.start_stances(cell, &mut self.pieces, &mut self.starts),
            Start::Position(at) => class.stance_beside(at, &mut self.pieces, &mut self.starts),
        };
        loaded.map_err(|Unloaded| Outcome::Unloaded)?;
        if self.starts.is_empty() { Err(Outcome::StartBlocked) } else { Ok(()) }
    }

    /// Returns how many of the cells lie outside the loaded world.
    fn find_goals(&mut self, class: ClassView, cells: &[Cell], tolerance: i32) -> usize {
        self.goals.clear();
        self.goal_bounds.clear();
        let mut unloaded = 0;
        for &cell in cells {
            let first = self.goals.len();
            match class.goal_stances(cell, &mut self.pieces, &mut self.goals) {
                Err(Unloaded) => unloaded += 1,
                Ok(()) if tolerance > 0 => class.stances_near(cell, tolerance, &mut self.goals),
                Ok(()) => {}
            }
            self.goal_bounds.extend(Bounds::around(class, &self.goals[first..]));
        }
        self.goals.sort_unstable();
        unloaded
    }
}

struct Search<'a> {
    class: ClassView<'a>,
    starts: &'a [NodeId],
    buffers: &'a mut Buffers,
    connectivity: &'a mut Connectivity,
    budget: u32,
    cancelled: &'a dyn Fn() -> bool,
}

impl Search<'_> {
    fn toward(&mut self, target: &impl Target) -> Answer {
        let (class, starts) = (self.class, self.starts);
        let mut verdict = match target.nodes() {
            Some(goals) => self.connectivity.glance(class, starts, goals),
            None => Verdict::Unknown,
        };
        if verdict == Verdict::Unreachable {
            return no_path(Outcome::Unreachable, 0);
        }
        let (swim_limit, spent) = self.nearest_bank();
        let mut frontier = Frontier::new(self.buffers, class, starts, target, swim_limit);
        frontier.expanded = spent;
        // Each walk may cost a fraction of what the search has cost so far.
        let mut next_walk = FIRST_WALK;
        loop {
            let outcome = match frontier
                .run(frontier.expanded.saturating_add(SLICE).min(self.budget))
            {
                Progress::Arrived(arrival) => {
                    let path = Some(frontier.path(arrival));
                    return Answer { outcome: Outcome::Found, path, expanded: frontier.expanded };
                }
                Progress::Exhausted if frontier.too_costly => Some(Outcome::SearchLimit),
                Progress::Exhausted if frontier.met_unloaded => Some(Outcome::Unloaded),
                Progress::Exhausted => return no_path(Outcome::Unreachable, frontier.expanded),
                Progress::Paused if (self.cancelled)() => {
                    return no_path(Outcome::SearchLimit, frontier.expanded);
                }
                Progress::Paused => {
                    (frontier.expanded == self.budget).then_some(Outcome::SearchLimit)
                }
            };
            if let Some(goals) = target.nodes()
                && verdict == Verdict::Unknown
                && (outcome.is_some() || frontier.expanded >= next_walk)
            {
                let work = if outcome.is_some() {
                    frontier.expanded.max(LAST_WALK)
                } else {
                    frontier.expanded / 4
                };
                verdict = self.connectivity.walk(class, starts, goals, work);
                next_walk = frontier.expanded.saturating_mul(4);
            }
            if let Some(outcome) =
                (verdict == Verdict::Unreachable).then_some(Outcome::Unreachable).or(outcome)
            {
                return no_path(outcome, frontier.expanded);
            }
        }
    }

    /// For a body that cannot swim but starts in deep water: the cost of reaching the nearest
    /// bank, which is as far as it will swim, and the nodes expanded to learn that.
    fn nearest_bank(&mut self) -> (Option<u32>, u32) {
        let class = self.class;
        let is_afloat = |id: &NodeId| {
            class.tile(id.tile).is_some_and(|tile| tile.graph.nodes[id.index as usize].is_afloat())
        };
        if class.body.swims || !self.starts.iter().any(is_afloat) {
            return (None, 0);
        }
        let mut frontier = Frontier::new(self.buffers, class, self.starts, &Bank, None);
        match frontier.run(self.budget) {
            Progress::Arrived(bank) => (Some(frontier.cost_of(bank)), frontier.expanded),
            Progress::Exhausted | Progress::Paused => (None, frontier.expanded),
        }
    }
}

//! One search from request to answer: finds the stances at both ends, and chooses what to
//! steer toward.

use super::connectivity::Connectivity;
use super::frontier::Buffers;
use super::search::Search;
use super::target::{Beyond, Bounds, Escape, Stances};
use super::{Answer, Goal, Outcome, Request, Start, beeline, explain};
use crate::nav::{ClassView, Iteration, NodeId, Piece, Unloaded};
use crate::world::{Cell, Column};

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

/// Lists the chunks of those ends that are not in a loaded one.
fn note_unloaded_ends(class: ClassView, request: &Request, answer: &mut Answer) {
    let start = request.start.cell();
    let ends = [start].into_iter().chain(request.goal.cells().iter().copied());
    let mut chunks = Vec::new();
    for end in ends {
        chunks.extend(class.unloaded_around(end));
        if !matches!(class.blocks.column(end.x, end.z), Column::Loaded(_)) {
            chunks.push(Cell::new(end.x & !15, 0, end.z & !15));
        }
    }
    chunks.sort_unstable();
    chunks.dedup();
    let met = answer.unloaded().iter().filter(|chunk| chunks.binary_search(chunk).is_err());
    let met: Vec<_> = met.copied().collect();
    answer.details_mut().unloaded = [chunks, met].concat();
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
        if let Some(answer) = class.has_aids.then(|| beeline::answer(class, request)).flatten() {
            return answer;
        }
        let mut answer = self.answer(class, request, cancelled);
        self.buffers.trim();
        if request.explained && answer.path.is_none() {
            answer.details_mut().obstacle = explain::obstacle(class, request, &answer);
        }
        answer
    }

    fn answer(
        &mut self,
        class: ClassView,
        request: &Request,
        cancelled: &dyn Fn() -> bool,
    ) -> Answer {
        let cells = request.goal.cells();
        let unloaded_goals = self.find_goals(class, cells, request.tolerance as i32);
        let mut answer = match self.find_starts(class, request.start) {
            Ok(()) => self.run(class, request, cancelled),
            Err(outcome) => Answer::without_path(outcome, 0),
        };
        if unloaded_goals > 0
            && (unloaded_goals == cells.len() || answer.outcome == Outcome::Unreachable)
        {
            answer.outcome = Outcome::Unloaded;
        }
        if unloaded_goals > 0 || answer.outcome == Outcome::Unloaded {
            note_unloaded_ends(class, request, &mut answer);
        }
        answer
    }

    fn run(&mut self, class: ClassView, request: &Request, cancelled: &dyn Fn() -> bool) -> Answer {
        let Self { starts, goals, goal_bounds, buffers, connectivity, .. } = self;
        connectivity.layers.clone_from(&request.layers);
        let window = goal_bounds.iter().copied().reduce(Bounds::union);
        let mut search =
            Search { class, request, starts, window, buffers, connectivity, cancelled };
        match (&request.goal, goal_bounds.len()) {
            (Goal::AwayFrom(threat, distance), _) => {
                search.toward(&Escape::new(class.body, *threat, *distance))
            }
            (Goal::Random { radius, seed }, _) => search.anywhere(*radius, *seed),
            (Goal::Everywhere, _) => search.everywhere(),
            (goal, 0) if request.best_effort && !goal.cells().is_empty() => {
                goal_bounds
                    .extend(goal.cells().iter().map(|cell| Bounds::of_cell(class.body, *cell)));
                let mut answer = search.toward(&Beyond(Stances::<8>::new(&[], goal_bounds)));
                (answer.outcome, answer.details_mut().unloaded) =
                    (Outcome::Unreachable, Vec::new());
                answer
            }
            (_, 0) => Answer::without_path(Outcome::Unreachable, 0),
            (_, 1) => search.toward(&Stances::<1>::new(goals, goal_bounds)),
            _ => search.toward(&Stances::<8>::new(goals, goal_bounds)),
        }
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

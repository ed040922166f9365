//! One search from request to answer: finds the stances at both ends, and chooses what to
//! steer toward.

use super::bounds::Bounds;
use super::driver::{Search, SearchBuffers};
use super::explain;
use super::flight::{self, FlightBuffers};
use super::goals::GoalSet;
use super::target::{Beyond, Escape, GoalTarget};
use crate::nav::{BodyView, Iteration, MoveFinder, NotLoaded, Stance};
use crate::pathfinding::answer::{Answer, Outcome};
use crate::pathfinding::request::{Goal, NotReady, Request, Start};
use crate::pathfinding::smoothing;
use crate::world::{Cell, Column};

/// A search and its buffers. Keep one for each thread, and use it for every request.
#[derive(Default)]
pub struct AStar {
    starts: Vec<Stance>,
    goals: GoalSet,
    buffers: SearchBuffers,
    flight: FlightBuffers,
}

/// Lists the chunks of those ends that are not in a loaded one.
fn note_unloaded_ends(finder: &MoveFinder, request: &Request, answer: &mut Answer) {
    let start = request.start.cell();
    let ends = [start].into_iter().chain(request.goal.cells().iter().copied());
    let mut chunks = Vec::new();
    for end in ends {
        chunks.extend(finder.unloaded_around(end));
        if !matches!(finder.blocks.column(end.x, end.z), Column::Loaded(_)) {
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
        request.is_ready_in(iteration)?;
        Ok(self.search_until(iteration, request, &|| false))
    }

    /// Once `cancelled` says so, the budget counts as spent.
    pub(crate) fn search_until(
        &mut self,
        iteration: &Iteration,
        request: &Request,
        cancelled: &dyn Fn() -> bool,
    ) -> Answer {
        let view = iteration.view(&request.body);
        let mut answer = self.answer(view, request, cancelled);
        if request.explained && answer.path.is_none() && !cancelled() {
            let mut search = |map: &Iteration, trial: &Request| {
                self.answer(map.view(&trial.body), trial, cancelled)
            };
            answer.details_mut().obstacle = explain::obstacle(view, request, &answer, &mut search);
        }
        if request.has_moves
            && let Some(path) = answer.any_path_mut()
        {
            let finder = &mut view.finder();
            path.name_moves(finder);
            if request.smoothed {
                path.set_corners(smoothing::corners(view, finder, request, path));
            }
        }
        self.buffers.trim();
        if request.body.flies {
            self.flight.trim();
        }
        answer
    }

    fn answer(
        &mut self,
        view: BodyView,
        request: &Request,
        cancelled: &dyn Fn() -> bool,
    ) -> Answer {
        let (finder, cells) = (&mut view.finder(), request.goal.cells());
        if !self.goals.locate(view, finder, cells, request.tolerance, cancelled) {
            return Answer::without_path(Outcome::SearchLimit, 0);
        }
        let mut answer = match self.find_starts(view, finder, request.start) {
            Ok(()) => self.run(view, finder, request, cancelled),
            Err(outcome) => Answer::without_path(outcome, 0),
        };
        let unloaded_goals = self.goals.unloaded;
        if unloaded_goals > 0
            && (unloaded_goals == cells.len() || answer.outcome == Outcome::Unreachable)
        {
            answer.outcome = Outcome::Unloaded;
        }
        if unloaded_goals > 0 || answer.outcome == Outcome::Unloaded {
            note_unloaded_ends(finder, request, &mut answer);
        }
        answer
    }

    fn run<'a>(
        &mut self,
        view: BodyView<'a>,
        finder: &mut MoveFinder<'a>,
        request: &'a Request,
        cancelled: &dyn Fn() -> bool,
    ) -> Answer {
        let Self { starts, goals, buffers, flight } = self;
        if view.body.flies {
            return flight::answer(view, finder, (request, starts, goals), flight, cancelled);
        }
        let mut search = Search { view, request, starts, buffers, cancelled };
        match (&request.goal, goals.bounds.len()) {
            (Goal::AwayFrom(threat, distance), _) => {
                search.toward(finder, &Escape::new(view.body, *threat, *distance))
            }
            (Goal::Random { radius, seed }, _) => search.anywhere(*radius, *seed),
            (Goal::Everywhere, _) => search.everywhere(),
            (goal, 0) if request.best_effort && !goal.cells().is_empty() => {
                let cells = goal.cells().iter();
                let bounds: Vec<_> = cells.map(|cell| Bounds::of_cell(view.body, *cell)).collect();
                let mut answer =
                    search.toward(finder, &Beyond(GoalTarget::<8>::new(goals, &bounds)));
                (answer.outcome, answer.details_mut().unloaded) =
                    (Outcome::Unreachable, Vec::new());
                answer
            }
            (_, 0) => Answer::without_path(Outcome::Unreachable, 0),
            (_, 1) => search.toward(finder, &GoalTarget::<1>::new(goals, &goals.bounds)),
            _ => search.toward(finder, &GoalTarget::<8>::new(goals, &goals.bounds)),
        }
    }

    fn find_starts(
        &mut self,
        view: BodyView,
        finder: &mut MoveFinder,
        start: Start,
    ) -> Result<(), Outcome> {
        self.starts.clear();
        let loaded = match start {
            Start::Cell(cell) if view.cached_stances(cell, &mut self.starts).is_some() => Ok(()),
            Start::Cell(cell) => finder.start_stances(cell, &mut self.starts),
            Start::Position(position) => finder.stance_beside(position, &mut self.starts),
            Start::Approximate(position) => finder.stance_near(position, &mut self.starts),
        };
        loaded.map_err(|NotLoaded| Outcome::Unloaded)?;
        if self.starts.is_empty() { Err(Outcome::StartBlocked) } else { Ok(()) }
    }
}

//! From an answer without a path to its cause: a fault at either end, the smallest change that
//! opens a way, or else what stops the way toward the goal from the closest stance.

mod remedy;

use remedy::RemedySearch;

use super::queries::distance;
use crate::nav::{BodyView, Cause, Iteration, Obstacle, Probe, RequestEnd};
use crate::pathfinding::answer::{Answer, Outcome};
use crate::pathfinding::request::{Goal, Request, Start};
use crate::world::{Cell, Column};

struct Explainer<'a> {
    view: BodyView<'a>,
    request: &'a Request,
}

/// `answer` has no path. It has its closest stance, unless the start has none or it was cancelled.
/// `search` answers the requests by which a change is tried.
pub(super) fn obstacle(
    view: BodyView,
    request: &Request,
    answer: &Answer,
    search: &mut dyn FnMut(&Iteration, &Request) -> Answer,
) -> Option<Obstacle> {
    let explainer = Explainer { view, request };
    let start = request.start.cell();
    let goals = request.goal.cells();
    let beyond = || goals.iter().find(|goal| !view.iteration.blocks.holds(**goal));
    Some(match answer.outcome {
        Outcome::Found => return None,
        Outcome::StartBlocked => match request.start {
            Start::Cell(_) => {
                explainer.probe(start.centre()).denies_stance(start, RequestEnd::Start)
            }
            Start::Position(feet) | Start::Approximate(feet) => {
                explainer.probe(start.centre()).denies_start(start, feet)
            }
        },
        Outcome::Unloaded if !view.iteration.blocks.holds(start) => {
            explainer.at(start, Cause::Outside(RequestEnd::Start))
        }
        Outcome::Unloaded => match beyond() {
            Some(&goal) => explainer.at(goal, Cause::Outside(RequestEnd::Goal)),
            None => {
                explainer.unloaded(answer.closest().unwrap_or(start.centre()), answer.unloaded())?
            }
        },
        Outcome::SearchLimit => {
            let at = answer.closest().map_or(start, Cell::containing);
            explainer.at(at, Cause::Budget { nodes: answer.expanded })
        }
        Outcome::Unreachable => {
            let nearest = explainer.unreachable(answer.closest()?)?;
            if nearest.is_at_an_end() {
                nearest
            } else {
                RemedySearch::new(&explainer, search).best(nearest)
            }
        }
    })
}

impl Explainer<'_> {
    fn at(&self, cell: Cell, cause: Cause) -> Obstacle {
        Obstacle::new(&self.view.iteration.blocks, *self.view.body, cell, cause)
    }

    fn probe(&self, position: [f64; 3]) -> Probe<'_> {
        Probe::around(&self.view.iteration.blocks, *self.view.body, position)
    }

    /// The cell nearest to a stance in the most promising of the chunks that are not loaded.
    fn unloaded(&self, stance: [f64; 3], chunks: &[Cell]) -> Option<Obstacle> {
        let is_unloaded = |chunk: &&Cell| {
            matches!(&self.view.iteration.blocks.column(chunk.x, chunk.z), Column::Unloaded)
        };
        let (chunk, Cell { x, y, z }) =
            (chunks.iter().find(is_unloaded)?, Cell::containing(stance));
        let cell = Cell::new(x.clamp(chunk.x, chunk.x + 15), y, z.clamp(chunk.z, chunk.z + 15));
        Some(self.at(cell, Cause::Unloaded))
    }

    fn unreachable(&self, closest: [f64; 3]) -> Option<Obstacle> {
        if let Goal::AwayFrom(threat, _) = self.request.goal {
            let [x, _, z] = threat.centre();
            let away = [closest[0] - x, closest[2] - z];
            let length = away[0].hypot(away[1]);
            let [x, z] = if length > 0.0 { away.map(|part| part / length) } else { [1.0, 0.0] };
            let far = [closest[0] + (x * 1e6).round(), closest[1], closest[2] + (z * 1e6).round()];
            return Some(self.stops(closest, far));
        }
        let nearest =
            |a: &[f64; 3], b: &[f64; 3]| distance(*a, closest).total_cmp(&distance(*b, closest));
        let cells = self.request.goal.cells();
        let goal = *cells.iter().min_by(|a, b| nearest(&a.centre(), &b.centre()))?;
        let (mut finder, mut stances) = (self.view.finder(), Vec::new());
        finder.goal_stances(goal, &mut stances).ok()?;
        let tolerance = self.request.tolerance as i32;
        if stances.is_empty() && tolerance > 0 {
            for anchor in finder.anchors(goal, tolerance) {
                finder.stances_in_sight(anchor, goal, tolerance, &mut stances);
            }
        }
        Some(match stances.iter().map(|stance| stance.position(self.view.body)).min_by(nearest) {
            Some(stance) => self.stops(closest, stance),
            None => self.probe(goal.centre()).denies_stance(goal, RequestEnd::Goal),
        })
    }

    /// Goes toward a stance by straight moves until one fails. The first mostly does, but it
    /// may also lead down into a ditch, whose far side is then the obstacle.
    fn stops(&self, mut here: [f64; 3], goal: [f64; 3]) -> Obstacle {
        if self.view.body.flies {
            return self.stops_flier(here, goal);
        }
        loop {
            let left = [goal[0] - here[0], goal[2] - here[2]];
            if left == [0.0; 2] {
                return self.rises(here, goal[1]);
            }
            let [x, z] = left.map(|part| if part == 0.0 { 0.0 } else { part.signum() });
            let mut ways = [[here[0] + x, here[2]], [here[0], here[2] + z]];
            if left[1].abs() > left[0].abs() {
                ways.reverse();
            }
            match self.step(here, ways[0], goal[1]) {
                Ok(next) => here = next,
                Err(obstacle) if x == 0.0 || z == 0.0 => return obstacle,
                Err(obstacle) => {
                    let is_free =
                        self.view.finder().stance_at([here[0] + x, here[1], here[2] + z]).is_some();
                    return match self.step(here, ways[1], goal[1]) {
                        Err(beside) if is_free => obstacle.cornered_with(beside),
                        _ => obstacle,
                    };
                }
            }
        }
    }

    /// Flies toward a stance, along the axis on which most is left, until a move fails.
    fn stops_flier(&self, mut here: [f64; 3], goal: [f64; 3]) -> Obstacle {
        let mut finder = self.view.finder();
        while here != goal {
            let left = [0, 1, 2].map(|i| goal[i] - here[i]);
            let farther = |a: usize, b: usize| if left[b].abs() > left[a].abs() { b } else { a };
            let (axis, mut next) = (farther(farther(0, 2), 1), here);
            next[axis] += left[axis].clamp(-1.0, 1.0);
            if !finder.has_move(here, next) {
                return self.probe(here).stops_flight(here, next);
            } else if let Some(obstacle) = self.forbids(here, next) {
                return obstacle;
            }
            here = next;
        }
        self.at(Cell::containing(here), Cause::NoMove)
    }

    /// What stops the shortest jump toward a centre that is at least `shortest` long.
    fn stops_jump(&self, from: [f64; 3], to: [f64; 2], shortest: i32) -> Option<Obstacle> {
        let way = [to[0] - from[0], to[1] - from[2]].map(|part| part.clamp(-1.0, 1.0));
        let probe = Probe::ahead(&self.view.iteration.blocks, *self.view.body, from, way);
        probe.stops_jump(from, way, shortest)
    }

    /// Goes up or down a column toward a height until a move fails.
    fn rises(&self, mut here: [f64; 3], feet: f64) -> Obstacle {
        while let Some(next) = self.move_to(here, [here[0], here[2]], feet)
            && (next[1] - feet).abs() < (here[1] - feet).abs()
        {
            if let Some(obstacle) = self.forbids(here, next) {
                return obstacle;
            }
            here = next;
        }
        let stuck = || self.at(Cell::containing(here), Cause::NoMove);
        self.probe(here).parts(here, feet).unwrap_or_else(stuck)
    }

    fn step(&self, from: [f64; 3], to: [f64; 2], feet: f64) -> Result<[f64; 3], Obstacle> {
        let Some(end) = self.move_to(from, to, feet) else {
            let stuck = || self.at(Cell::containing(from), Cause::NoMove);
            let obstacle = self.probe(from).stops_move(from, to).unwrap_or_else(stuck);
            let is_jumper_at_a_gap = self.view.body.jump > 0 && obstacle.cause.is_in_the_ground();
            let of_the_jump = is_jumper_at_a_gap.then(|| self.stops_jump(from, to, 2)).flatten();
            return Err(of_the_jump.unwrap_or(obstacle));
        };
        self.forbids(from, end).map_or(Ok(end), Err)
    }

    /// Where the move to a centre ends. Of several, it is the one that ends nearest to a height.
    fn move_to(&self, from: [f64; 3], to: [f64; 2], feet: f64) -> Option<[f64; 3]> {
        let ends = self.view.finder().ends_of_moves(from, to);
        let ends = ends.iter().map(|end| end.position(self.view.body));
        ends.min_by(|a, b| (a[1] - feet).abs().total_cmp(&(b[1] - feet).abs()))
    }

    /// Why the search does not make a move that the rules allow.
    fn forbids(&self, from: [f64; 3], to: [f64; 3]) -> Option<Obstacle> {
        let (view, cell) = (self.view, Cell::containing(to));
        match view.overlays.barrier(view.body, &self.request.layers, from, to) {
            Some((name, region)) => {
                let ((min, max), Cell { x, y, z }) = (region.bounds(), cell);
                let inside = Cell::new(x.clamp(min.x, max.x), y, z.clamp(min.z, max.z));
                Some(self.at(inside, Cause::Region(name.into())))
            }
            None => {
                let mut finder = view.finder();
                let end = finder.stance_at(to)?;
                (!finder.suits(&end)).then(|| self.at(cell, Cause::DeepWater))
            }
        }
    }
}

#[cfg(test)]
mod tests;

//! From an answer without a path to its cause: a fault at either end, or else what stops the
//! way toward the goal from the closest stance.

use super::queries::distance;
use super::{Answer, Goal, Outcome, Request};
use crate::nav::{Cause, ClassView, End, Obstacle, Probe};
use crate::world::{Cell, Column};

struct Inquiry<'a> {
    class: ClassView<'a>,
    request: &'a Request,
}

/// `answer` has no path. It has its closest stance, unless the start has none or it was cancelled.
pub(super) fn obstacle(class: ClassView, request: &Request, answer: &Answer) -> Option<Obstacle> {
    let inquiry = Inquiry { class, request };
    let start = request.start.cell();
    let goals = request.goal.cells();
    let beyond = || goals.iter().find(|goal| !class.blocks.holds(**goal));
    Some(match answer.outcome {
        Outcome::Found => return None,
        Outcome::StartBlocked => inquiry.probe(start.centre()).denies_stance(start, End::Start),
        Outcome::Unloaded if !class.blocks.holds(start) => {
            inquiry.at(start, Cause::Outside(End::Start))
        }
        Outcome::Unloaded => match beyond() {
            Some(&goal) => inquiry.at(goal, Cause::Outside(End::Goal)),
            None => {
                inquiry.unloaded(answer.closest().unwrap_or(start.centre()), answer.unloaded())?
            }
        },
        Outcome::SearchLimit => {
            let at = answer.closest().map_or(start, Cell::containing);
            inquiry.at(at, Cause::Budget { nodes: answer.expanded })
        }
        Outcome::Unreachable => inquiry.unreachable(answer.closest()?)?,
    })
}

impl Inquiry<'_> {
    fn at(&self, cell: Cell, cause: Cause) -> Obstacle {
        Obstacle::new(self.class.blocks, *self.class.body, cell, cause)
    }

    fn probe(&self, position: [f64; 3]) -> Probe<'_> {
        Probe::around(self.class.blocks, *self.class.body, position)
    }

    /// The cell nearest to a stance in the most promising of the chunks that are not loaded.
    fn unloaded(&self, stance: [f64; 3], chunks: &[Cell]) -> Option<Obstacle> {
        let is_unloaded =
            |chunk: &&Cell| matches!(self.class.blocks.column(chunk.x, chunk.z), Column::Unloaded);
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
        let (class, mut stances) = (self.class, Vec::new());
        class.goal_stances(goal, &mut Vec::new(), &mut stances).ok()?;
        if stances.is_empty() && self.request.tolerance > 0 {
            class.stances_near(goal, self.request.tolerance as i32, &mut stances);
        }
        Some(match stances.iter().filter_map(|node| class.position(*node)).min_by(nearest) {
            Some(stance) => self.stops(closest, stance),
            None => self.probe(goal.centre()).denies_stance(goal, End::Goal),
        })
    }

    /// Goes toward a stance by straight moves until one fails. The first mostly does, but it
    /// may also lead down into a ditch, whose far side is then the obstacle.
    fn stops(&self, mut here: [f64; 3], goal: [f64; 3]) -> Obstacle {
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
                    let is_free = self.class.node_at([here[0] + x, here[1], here[2] + z]).is_some();
                    return match self.step(here, ways[1], goal[1]) {
                        Err(beside) if is_free => obstacle.cornered_with(beside),
                        _ => obstacle,
                    };
                }
            }
        }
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
            return Err(self.probe(from).stops_move(from, to).unwrap_or_else(stuck));
        };
        self.forbids(from, end).map_or(Ok(end), Err)
    }

    /// Where the move to a centre ends. Of several, it is the one that ends nearest to a height.
    fn move_to(&self, from: [f64; 3], to: [f64; 2], feet: f64) -> Option<[f64; 3]> {
        let class = self.class;
        let ends = class.successors(class.node_at(from)?).filter_map(|node| class.position(node));
        let ends = ends.filter(|[x, _, z]| [*x, *z] == to);
        ends.min_by(|a, b| (a[1] - feet).abs().total_cmp(&(b[1] - feet).abs()))
    }

    /// Why the search does not make a move that the tiles have.
    fn forbids(&self, from: [f64; 3], to: [f64; 3]) -> Option<Obstacle> {
        let (class, cell) = (self.class, Cell::containing(to));
        match class.overlays.barrier(class.body, &self.request.layers, from, to) {
            Some((name, region)) => {
                let ((min, max), Cell { x, y, z }) = (region.bounds(), cell);
                let inside = Cell::new(x.clamp(min.x, max.x), y, z.clamp(min.z, max.z));
                Some(self.at(inside, Cause::Region(name.into())))
            }
            None => (!class.suits(class.node_at(to)?)).then(|| self.at(cell, Cause::DeepWater)),
        }
    }
}

#[cfg(test)]
mod tests;

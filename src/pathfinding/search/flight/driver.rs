//! Runs the frontier in slices, and between them looks for a cancel, at the limits, and for proof
//! that the goal is shut off.

use super::airspace::{Airspace, AirspaceBuffers, MAX_UNLOADED, Node, Side};
use super::flood::Flood;
use super::frontier::{FlightFrontier, FlightFrontierBuffers, Pause};
use super::guides::{Aim, Toward, place_of, stance_at};
use super::line;
use super::proof::{Ends, FlightProof};
use crate::nav::{BodyView, MoveFinder, Stance};
use crate::pathfinding::answer::{Answer, Outcome};
use crate::pathfinding::path::Path;
use crate::pathfinding::request::Request;

/// A search that needs more memory ends as one whose budget has run out.
const MAX_BYTES: usize = 512 << 20;
/// Buffers that have grown beyond this are freed after the search.
const KEPT_BYTES: usize = 24 << 20;
/// How many nodes are expanded between two looks for a cancel, at most.
const SLICE: u32 = 1024;
/// How many one side expands before the other may have its turn.
const TURN: u32 = 32;
/// The goal's side has a turn while the start's has so many times as many nodes waiting.
const BIAS: usize = 2;
/// How many are expanded before the first flood. Each later one comes after twice as many.
const FIRST_LOOK: u32 = 2048;
/// A flood may take a brick for so many nodes, which is about half of their time.
const NODES_PER_BRICK: u32 = 64;
/// A search that ends without a path may flood so many more, and one for every eighth node.
const LAST_BRICKS: u32 = 512;

#[derive(Default)]
pub(in crate::pathfinding::search) struct FlightBuffers {
    air: AirspaceBuffers,
    frontier: FlightFrontierBuffers,
    flood: Flood,
}

impl FlightBuffers {
    pub(in crate::pathfinding::search) fn bytes(&self) -> usize {
        self.air.bytes() + self.frontier.bytes() + self.flood.bytes()
    }

    /// Frees what one huge search has grown, so that a worker does not keep it for good.
    pub(in crate::pathfinding::search) fn trim(&mut self) {
        if self.bytes() > KEPT_BYTES {
            *self = Self::default();
        }
    }
}

/// One request of a flier, under way.
pub(super) struct Flight<'a, 'f> {
    pub(super) request: &'a Request,
    pub(super) starts: &'f [Stance],
    pub(super) frontier: FlightFrontier<'a, 'f>,
    pub(super) flood: &'f mut Flood,
    pub(super) cancelled: &'f dyn Fn() -> bool,
    /// The most nodes to expand.
    pub(super) budget: u32,
}

impl<'a, 'f> Flight<'a, 'f> {
    pub(super) fn new(
        view: BodyView<'a>,
        finder: &'f mut MoveFinder<'a>,
        (request, starts): (&'a Request, &'f [Stance]),
        buffers: &'f mut FlightBuffers,
        cancelled: &'f dyn Fn() -> bool,
    ) -> Self {
        let FlightBuffers { air, frontier, flood } = buffers;
        let frontier = FlightFrontier::new(Airspace::new(view, request, finder, air), frontier);
        let budget = request.search_depth.unwrap_or(u32::MAX);
        Self { request, starts, frontier, flood, cancelled, budget }
    }

    pub(super) fn start_places(&self) -> impl Iterator<Item = [i32; 3]> + Clone + use<'f> {
        self.starts.iter().map(place_of)
    }

    pub(super) fn has_links(&self) -> bool {
        let hops = self.frontier.air.view.overlays.hops();
        hops.iter().any(|hop| self.request.layers.admits(&hop.link.layers))
    }

    /// Whether a flood has to stop: it is cancelled, or out of memory.
    pub(super) fn must_stop(&self) -> impl Fn(&Airspace, &Flood) -> bool + use<'f> {
        let (cancelled, searched) = (self.cancelled, self.frontier.buffers.bytes());
        move |air, flood| cancelled() || searched + air.buffers.bytes() + flood.bytes() > MAX_BYTES
    }

    pub(super) fn path_to(&mut self, node: Node) -> Path {
        self.frontier.route(node).into_path(self.frontier.air.view, self.request)
    }

    /// The answer with a path or another outcome, and with the chunks that could change it.
    pub(super) fn conclude(&mut self, end: Result<Path, Outcome>) -> Answer {
        let expanded = self.frontier.expanded;
        let mut answer = match end {
            Ok(path) => Answer::found(path, expanded),
            Err(outcome) => Answer::without_path(outcome, expanded),
        };
        let [ahead, behind] = &self.frontier.air.unloaded;
        if answer.outcome != Outcome::Unreachable && ahead.len() + behind.len() > 0 {
            answer.details_mut().unloaded =
                ahead.union(behind).copied().take(MAX_UNLOADED).collect();
        }
        answer
    }

    /// A cheapest path to a goal, or away from a threat.
    pub(super) fn toward(&mut self, ends: &Ends) -> Result<Path, Outcome> {
        if let Some(path) = self.along_the_line(ends) {
            return Ok(path);
        }
        let (request, proof) = (self.request, Some(FlightProof::new(ends)));
        let has_one_goal = request.goal.cells().len() == 1 && request.tolerance == 0;
        let goals = ends.goals.own().iter().map(place_of);
        let goal = Aim::around(&request.body, goals.clone());
        let end = match goal.filter(|_| has_one_goal && !self.has_links()) {
            Some(goal) => {
                let guides = [goal, ends.origin];
                self.frontier.begin(self.start_places(), &guides[0]);
                self.frontier.seed(Side::Goal, goals, &guides[1]);
                self.run(proof, |frontier, limit| from_both_ends(frontier, &guides, limit))
            }
            None => self.search(&ends.toward, proof, |air, stance| {
                (!ends.goals.has_taken_too_long()).then(|| ends.is_goal(air, stance))
            }),
        };
        end.map(|node| self.path_to(node))
    }

    fn along_the_line(&mut self, ends: &Ends) -> Option<Path> {
        let (air, body) = (&mut self.frontier.air, &self.request.body);
        let course = |from| {
            let to = ends.toward.nearest(from)?;
            Some((Aim::at(body, to).cost_from(from), from, to))
        };
        let starts = self.starts.iter().map(place_of);
        let (cost, from, to) = starts.clone().filter_map(course).min()?;
        if starts.clone().any(|start| ends.toward.least_by_link(start) < cost) {
            return None;
        }
        let route = line::fly(air, from, to, self.budget)?;
        ends.is_goal(air, &stance_at(to)).then(|| {
            self.frontier.expanded = route.places.len() as u32 - 1;
            route.into_path(air.view, self.request)
        })
    }

    /// A* from the starts. `is_goal` gives `None` once its tests have taken too long.
    pub(super) fn search(
        &mut self,
        guide: &Toward,
        proof: Option<FlightProof>,
        is_goal: impl Fn(&mut Airspace, &Stance) -> Option<bool>,
    ) -> Result<Node, Outcome> {
        self.frontier.begin(self.start_places(), guide);
        let budget = self.budget;
        self.run(proof, |frontier, limit| {
            let node = match frontier.run(Side::Start, guide, limit) {
                Pause::MayBeGoal(node) => node,
                pause => return pause,
            };
            let stance = stance_at(frontier.air.place(node));
            match is_goal(&mut frontier.air, &stance) {
                Some(true) => return Pause::Arrived(node),
                Some(false) if frontier.expanded < budget => frontier.expand(guide, node),
                _ => return Pause::OutOfBudget,
            }
            Pause::Unfinished
        })
    }

    /// Runs slices until one ends the search.
    pub(super) fn run(
        &mut self,
        mut proof: Option<FlightProof>,
        mut slice: impl FnMut(&mut FlightFrontier, u32) -> Pause,
    ) -> Result<Node, Outcome> {
        let mut next_look = FIRST_LOOK;
        let outcome = loop {
            let before = self.frontier.expanded;
            let pause = slice(&mut self.frontier, before.saturating_add(SLICE).min(self.budget));
            let FlightFrontier { air, expanded, too_costly, .. } = &self.frontier;
            match pause {
                Pause::Arrived(node) => return Ok(node),
                Pause::Exhausted(_) if *too_costly => break Outcome::SearchLimit,
                Pause::Exhausted(side) if air.unloaded[side as usize].is_empty() => {
                    return Err(Outcome::Unreachable);
                }
                Pause::Exhausted(_) => break Outcome::Unloaded,
                Pause::OutOfBudget => break Outcome::SearchLimit,
                // A slice at the end of the budget still finds a goal that needs no more nodes.
                _ if before >= self.budget || self.must_stop()(air, self.flood) => {
                    break Outcome::SearchLimit;
                }
                _ if *expanded >= next_look => {
                    next_look = expanded.saturating_mul(2);
                    self.look(&mut proof, expanded / NODES_PER_BRICK).map_or(Ok(()), Err)?;
                }
                _ => {}
            }
        };
        Err(self.look(&mut proof, LAST_BRICKS + self.frontier.expanded / 8).unwrap_or(outcome))
    }

    fn look(&mut self, proof: &mut Option<FlightProof>, bricks: u32) -> Option<Outcome> {
        let must_stop = self.must_stop();
        let proof = proof.as_mut().filter(|_| !(self.cancelled)())?;
        proof.look((&mut self.frontier.air, self.flood), bricks.into(), must_stop)
    }
}

/// Either side finds a cheapest path alone. The one in a cave or behind a wall does so far sooner,
/// and shows it by having few nodes waiting.
fn from_both_ends(frontier: &mut FlightFrontier, guides: &[Aim; 2], limit: u32) -> Pause {
    loop {
        let is_narrower = BIAS * frontier.waiting(Side::Goal) < frontier.waiting(Side::Start);
        let side = if is_narrower { Side::Goal } else { Side::Start };
        let end = frontier.expanded.saturating_add(TURN).min(limit);
        match frontier.run(side, &guides[side as usize], end) {
            Pause::Unfinished if frontier.expanded == end && end < limit => {}
            pause => return pause,
        }
    }
}

//! Runs the frontier in slices, and between them looks for a cancel or a proof that the goal
//! is shut off.

use super::connectivity::{Connectivity, Verdict};
use super::frontier::{Buffers, Frontier, Progress, Reached};
use super::queries::distance;
use super::target::{Bank, Beyond, Bounds, Target, ViaLinks};
use super::{Answer, Goal, Outcome, Request};
use crate::nav::{Bearings, ClassView, NodeId, Tile};
use crate::world::{Cell, Random};

/// How many nodes are expanded between two looks for a cancel.
const SLICE: u32 = 1024;
/// How many are expanded before the first look for a proof that the goal is shut off.
const FIRST_WALK: u32 = 8 * SLICE;
/// How many are expanded before a glance at the goal's surroundings that was put off.
const FIRST_SLICE: u32 = 64;
/// The least work given to the walk that tells "no path" from "not found within the budget".
const LAST_WALK: u32 = 20_000;
/// A search of fewer nodes is not counted toward the aids, which keeps the workers from fighting
/// over that counter.
const LONG_SEARCH: u32 = 32;
/// A best-effort path aims at no more goals than this: those nearest to the start.
const MAX_AIMS: usize = 16;

pub(super) struct Search<'a> {
    pub(super) class: ClassView<'a>,
    pub(super) request: &'a Request,
    pub(super) starts: &'a [NodeId],
    /// The goals lie within this, if they are cells.
    pub(super) window: Option<Bounds>,
    pub(super) buffers: &'a mut Buffers,
    pub(super) connectivity: &'a mut Connectivity,
    pub(super) cancelled: &'a dyn Fn() -> bool,
}

enum Step {
    Arrived(u32),
    Ended(Outcome),
    Cancelled,
    Unfinished,
}

impl<T: Target> Frontier<'_, T> {
    fn run_slice(&mut self, slice: u32, request: &Request, cancelled: &dyn Fn() -> bool) -> Step {
        let budget = request.search_depth.unwrap_or(u32::MAX);
        match self.run(self.expanded.saturating_add(slice).min(budget)) {
            Progress::Arrived(arrival) => Step::Arrived(arrival),
            Progress::Exhausted if self.too_costly => Step::Ended(Outcome::SearchLimit),
            Progress::Exhausted if self.unloaded.is_empty() => Step::Ended(Outcome::Unreachable),
            Progress::Exhausted => Step::Ended(Outcome::Unloaded),
            Progress::Paused if cancelled() => Step::Cancelled,
            Progress::Paused if self.expanded == budget => Step::Ended(Outcome::SearchLimit),
            Progress::Paused => Step::Unfinished,
        }
    }

    /// Goes on until nothing is left, and tells why it stopped.
    fn flood(&mut self, request: &Request, cancelled: &dyn Fn() -> bool) -> Outcome {
        loop {
            match self.run_slice(SLICE, request, cancelled) {
                Step::Unfinished => {}
                Step::Ended(outcome) => return outcome,
                Step::Arrived(_) | Step::Cancelled => return Outcome::SearchLimit,
            }
        }
    }

    fn conclude(&self, mut answer: Answer) -> Answer {
        if !self.unloaded.is_empty() && answer.outcome != Outcome::Unreachable {
            answer.details_mut().unloaded = self.unloaded.iter().copied().collect();
        }
        answer
    }

    /// The answer whose path leads to a stance. Without one, the start is blocked.
    fn arrive_at(&self, stance: Option<Reached>) -> Answer {
        match stance.and_then(|stance| self.path_to(stance)) {
            Some(path) => Answer::found(path, self.expanded),
            None => Answer::without_path(Outcome::StartBlocked, self.expanded),
        }
    }

    /// The stance nearest to a goal or farthest from the threat, and of those the cheapest.
    fn closest(&self, goal: &Goal, start: [f64; 3]) -> Option<Reached> {
        let feet = |cell: &Cell| [cell.centre()[0], cell.y.into(), cell.centre()[2]];
        let mut aims: Vec<_> = goal.cells().iter().map(feet).collect();
        aims.sort_by(|a, b| distance(*a, start).total_cmp(&distance(*b, start)));
        aims.truncate(MAX_AIMS);
        let miss = |[x, y, z]: [f64; 3]| match goal {
            Goal::AwayFrom(threat, _) => -(x - feet(threat)[0]).hypot(z - feet(threat)[2]),
            _ => aims.iter().map(|aim| distance(*aim, [x, y, z])).fold(f64::MAX, f64::min),
        };
        let ranked = self.reached().map(|stance| (miss(stance.position), stance));
        ranked.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cost.cmp(&b.1.cost))).map(|best| best.1)
    }
}

impl Search<'_> {
    pub(super) fn toward(&mut self, target: &impl Target) -> Answer {
        let answer = match ViaLinks::new(self.class, &self.request.layers, self.starts, target) {
            Some(via_links) => self.steer(&via_links),
            None => self.steer(target),
        };
        if answer.expanded >= LONG_SEARCH && target.nodes().is_some() && !self.request.best_effort {
            self.class.note_effort(answer.expanded);
        }
        answer
    }

    /// The bearings of the goal, if the class has landmarks. A best-effort search does without:
    /// it has to visit the places that lead nowhere, too.
    fn guide(&self, goals: &[NodeId]) -> Option<Bearings> {
        let goals = goals.iter().filter(|_| !self.request.best_effort);
        goals.map_while(|node| self.class.bearings_of(*node).copied()).reduce(Bearings::or)
    }

    fn steer(&mut self, target: &impl Target) -> Answer {
        let Self { class, request, starts, cancelled, .. } = *self;
        let guide = target.nodes().and_then(|goals| self.guide(goals));
        let is_hopeless = |goal: &Bearings| {
            starts.iter().all(|start| {
                class.bearings_of(*start).is_some_and(|start| start.bound_to(goal).is_none())
            })
        };
        // A glance is put off where it is unlikely to help, or would have to find components first.
        let is_ready = |goal: &NodeId| class.tile(goal.tile).is_some_and(Tile::has_components);
        let glances_at_once = target.nodes().is_none_or(|goals| {
            guide.is_none_or(|goal| !goal.is_on_mainland()) && goals.iter().all(is_ready)
        });
        let mut verdict = match (&guide, target.nodes()) {
            (Some(goal), _) if is_hopeless(goal) => Verdict::Unreachable,
            (_, Some(goals)) if glances_at_once => self.connectivity.glance(class, starts, goals),
            _ => Verdict::Unknown,
        };
        if verdict == Verdict::Unreachable && !request.best_effort {
            return Answer::without_path(Outcome::Unreachable, 0);
        }
        let (swim_limit, spent) = self.nearest_bank();
        let mut frontier = Frontier::new(self.buffers, class, &request.layers, starts, target);
        (frontier.swim_limit, frontier.expanded) = (swim_limit, spent);
        frontier.window = self.window.filter(|_| class.has_aids && !request.best_effort);
        frontier.guide = guide;
        // Each walk may cost a fraction of what the search has cost so far.
        let mut next_walk = if glances_at_once { FIRST_WALK } else { FIRST_SLICE };
        let outcome = loop {
            let outcome = match frontier.run_slice(next_walk.min(SLICE), request, cancelled) {
                Step::Arrived(arrival) => {
                    return frontier
                        .conclude(Answer::found(frontier.path(arrival), frontier.expanded));
                }
                Step::Cancelled => {
                    return Answer::without_path(Outcome::SearchLimit, frontier.expanded);
                }
                Step::Ended(Outcome::Unreachable) => break Outcome::Unreachable,
                Step::Ended(outcome) => Some(outcome),
                Step::Unfinished => None,
            };
            let is_due = frontier.expanded >= next_walk;
            if let Some(goals) = target.nodes()
                && verdict == Verdict::Unknown
                && (outcome.is_some() || is_due)
            {
                let work = if outcome.is_some() {
                    frontier.expanded.max(LAST_WALK)
                } else {
                    frontier.expanded / 4
                };
                verdict = match outcome {
                    None if frontier.expanded < FIRST_WALK => {
                        self.connectivity.glance(class, starts, goals)
                    }
                    _ => self.connectivity.walk(class, starts, goals, work),
                };
            }
            if is_due {
                next_walk = frontier.expanded.saturating_mul(4).max(FIRST_WALK);
            }
            if verdict == Verdict::Unreachable && (outcome.is_some() || !request.best_effort) {
                break Outcome::Unreachable;
            } else if let Some(outcome) = outcome {
                break outcome;
            }
        };
        let mut answer = Answer::without_path(outcome, frontier.expanded);
        if request.best_effort {
            let closest =
                frontier.closest(&request.goal, class.position(starts[0]).unwrap_or_default());
            answer.details_mut().partial = closest.and_then(|stance| frontier.path_to(stance));
        }
        frontier.conclude(answer)
    }

    pub(super) fn everywhere(&mut self) -> Answer {
        let Self { request, cancelled, .. } = *self;
        let mut frontier = self.spread();
        let mut answer = match frontier.flood(request, cancelled) {
            Outcome::Unreachable => {
                frontier.arrive_at(frontier.reached().max_by_key(|stance| stance.cost))
            }
            outcome => Answer::without_path(outcome, frontier.expanded),
        };
        answer.details_mut().reach = frontier.reached().map(|stance| stance.position).collect();
        frontier.conclude(answer)
    }

    /// A spent budget leaves the choice among the stances that it was enough for.
    pub(super) fn anywhere(&mut self, radius: f64, seed: u64) -> Answer {
        let Self { request, cancelled, .. } = *self;
        let mut frontier = self.spread();
        frontier.stay_within(radius);
        frontier.flood(request, cancelled);
        let stances: Vec<_> = frontier.reached().collect();
        frontier.conclude(frontier.arrive_at(Random::new(seed).pick(&stances).copied()))
    }

    /// A frontier that grows evenly in every direction.
    fn spread(&mut self) -> Frontier<'_, Beyond<Bank>> {
        let (swim_limit, spent) = self.nearest_bank();
        let Self { class, request, starts, .. } = *self;
        let mut frontier =
            Frontier::new(self.buffers, class, &request.layers, starts, &Beyond(Bank));
        (frontier.swim_limit, frontier.expanded) = (swim_limit, spent);
        frontier
    }

    /// For a body that cannot swim but starts in deep water: the cost of reaching the nearest
    /// bank, which is as far as it will swim, and the nodes expanded to learn that.
    fn nearest_bank(&mut self) -> (u32, u32) {
        let Self { class, request, starts, .. } = *self;
        if starts.iter().all(|start| class.suits(*start)) {
            return (u32::MAX, 0);
        }
        let mut frontier = Frontier::new(self.buffers, class, &request.layers, starts, &Bank);
        match frontier.run(request.search_depth.unwrap_or(u32::MAX)) {
            Progress::Arrived(bank) => (frontier.cost_of(bank), frontier.expanded),
            Progress::Exhausted | Progress::Paused => (u32::MAX, frontier.expanded),
        }
    }
}

//! Runs the frontier in slices, and between them looks for a cancel or a proof that the goal
//! is shut off.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::bounds::Bounds;
use super::direct_path::DirectPath;
use super::frontier::{Frontier, FrontierBuffers, FrontierStop, ReachedStance};
use super::proof::{Effort, Proof, ProofBuffers};
use super::queries::distance;
use super::target::{Bank, Beyond, Target, ViaLinks};
use crate::nav::{BodyView, MoveFinder, Stance, TilePos};
use crate::pathfinding::answer::{Answer, Outcome};
use crate::pathfinding::request::{Goal, Request};
use crate::util::Random;
use crate::world::Cell;

/// How many nodes are expanded between two looks for a cancel, at most.
const SLICE: u32 = 1024;
/// How many are expanded before a look for a pen around the goal.
const FIRST_LOOK: u32 = 48;
/// How many before a look further afield. Each later one comes after four times as many.
const SECOND_LOOK: u32 = 2048;
/// A best-effort path aims at no more goals than this: those nearest to the start.
const MAX_AIMS: usize = 16;

#[derive(Default)]
pub(super) struct SearchBuffers {
    direct_path: DirectPath,
    frontier: FrontierBuffers,
    proof: ProofBuffers,
}

impl SearchBuffers {
    /// Frees what one huge search has grown, so that a worker does not keep it for good.
    pub(super) fn trim(&mut self) {
        self.frontier.trim();
    }
}

pub(super) struct Search<'a> {
    pub(super) view: BodyView<'a>,
    pub(super) request: &'a Request,
    pub(super) starts: &'a [Stance],
    pub(super) buffers: &'a mut SearchBuffers,
    pub(super) cancelled: &'a dyn Fn() -> bool,
}

enum SliceEnd {
    Arrived(u32),
    Ended(Outcome),
    Cancelled,
    Unfinished,
}

impl<T: Target> Frontier<'_, T> {
    fn run_slice(
        &mut self,
        slice: u32,
        request: &Request,
        cancelled: &dyn Fn() -> bool,
    ) -> SliceEnd {
        let budget = request.search_depth.unwrap_or(u32::MAX);
        match self.run(self.expanded.saturating_add(slice).min(budget)) {
            FrontierStop::Arrived(arrival) => SliceEnd::Arrived(arrival),
            FrontierStop::Exhausted if self.too_costly => SliceEnd::Ended(Outcome::SearchLimit),
            FrontierStop::Exhausted if self.unloaded.is_empty() => {
                SliceEnd::Ended(Outcome::Unreachable)
            }
            FrontierStop::Exhausted => SliceEnd::Ended(Outcome::Unloaded),
            FrontierStop::Paused if cancelled() => SliceEnd::Cancelled,
            FrontierStop::Paused if self.expanded >= budget => {
                SliceEnd::Ended(Outcome::SearchLimit)
            }
            FrontierStop::Paused => SliceEnd::Unfinished,
        }
    }

    /// Runs slices until one ends the search.
    fn run_to_end(&mut self, request: &Request, cancelled: &dyn Fn() -> bool) -> SliceEnd {
        loop {
            match self.run_slice(SLICE, request, cancelled) {
                SliceEnd::Unfinished => {}
                end => return end,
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
    fn arrive_at(&self, stance: Option<ReachedStance>) -> Answer {
        match stance {
            Some(stance) => Answer::found(self.path(stance.entry), self.expanded),
            None => Answer::without_path(Outcome::StartBlocked, self.expanded),
        }
    }

    /// The stance nearest to a goal or farthest from the threat, and of those the cheapest.
    fn closest(&self, goal: &Goal, start: [f64; 3]) -> Option<ReachedStance> {
        let feet = |cell: &Cell| [cell.centre()[0], cell.y.into(), cell.centre()[2]];
        let mut aims: Vec<_> = goal.cells().iter().map(feet).collect();
        aims.sort_by(|a, b| distance(*a, start).total_cmp(&distance(*b, start)));
        aims.truncate(MAX_AIMS);
        let miss = |[x, y, z]: [f64; 3]| match goal {
            Goal::AwayFrom(threat, _) => -(x - feet(threat)[0]).hypot(z - feet(threat)[2]),
            _ => aims.iter().map(|aim| distance(*aim, [x, y, z])).fold(f64::MAX, f64::min),
        };
        let ranked = self.reached().map(|stance| (miss(stance.position), stance));
        let best = ranked.min_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.by_cost(&b.1)));
        best.map(|(_, stance)| stance)
    }
}

impl Search<'_> {
    #[inline]
    pub(super) fn toward(&mut self, finder: &mut MoveFinder, target: &impl Target) -> Answer {
        let Self { view, request, starts, .. } = *self;
        // Where no landmark leads to the goal, it is quicker to prove that shut than to run into it.
        let is_cut_off =
            |goal| view.landmark_distances(goal).is_some_and(|it| !it.is_on_mainland());
        let goals = target.goals().filter(|goals| !goals.is_on_surface && request.tolerance == 0);
        let looks_shut = goals.and_then(|goals| goals.own().first()).is_some_and(is_cut_off);
        if !looks_shut
            && let Some(answer) =
                self.buffers.direct_path.find(view, finder, request, starts, target)
        {
            return answer;
        }
        match ViaLinks::new(view, &request.layers, starts, target) {
            Some(via_links) => self.steer(finder, &via_links),
            None => self.steer(finder, target),
        }
    }

    fn steer(&mut self, finder: &mut MoveFinder, target: &impl Target) -> Answer {
        let Self { view, request, starts, cancelled, .. } = *self;
        let SearchBuffers { frontier: buffers, proof, .. } = &mut *self.buffers;
        let mut proof =
            target.goals().map(|goals| Proof::new(view, &request.layers, starts, goals, proof));
        // A best-effort search has to visit the places that lead nowhere, too.
        let goals = target.goals().filter(|_| !request.best_effort);
        if let Some(proof) = proof.as_mut().filter(|_| goals.is_some())
            && proof.look(finder, Effort::Glance, |_| false)
        {
            return Answer::without_path(Outcome::Unreachable, 0);
        }
        let mut frontier = begin(view, request, starts, buffers, target, cancelled);
        frontier.window =
            goals.and_then(|goals| goals.bounds.iter().copied().reduce(Bounds::union));

        let listing = goals.map_or(0, |goals| goals.anchors_to_list()).min(u64::from(SECOND_LOOK));
        let mut next_look = goals.map_or(u32::MAX, |_| FIRST_LOOK.max(4 * listing as u32));
        let mut effort = Effort::Pen;
        let mut answer = loop {
            frontier.guide =
                proof.as_ref().and_then(|proof| proof.guide).filter(|_| goals.is_some());
            let slice = next_look.saturating_sub(frontier.expanded).clamp(1, SLICE);
            let outcome = match frontier.run_slice(slice, request, cancelled) {
                SliceEnd::Arrived(arrival) => {
                    break Answer::found(frontier.path(arrival), frontier.expanded);
                }
                SliceEnd::Cancelled => {
                    return Answer::without_path(Outcome::SearchLimit, frontier.expanded);
                }
                SliceEnd::Ended(outcome) => Some(outcome),
                SliceEnd::Unfinished => {
                    let is_spent = target.goals().is_some_and(|goals| goals.has_taken_too_long());
                    is_spent.then_some(Outcome::SearchLimit)
                }
            };
            let expanded = frontier.expanded;
            let mut proves = |effort| {
                let is_reached = |stance: &Stance| frontier.has_reached(stance);
                proof.as_mut().is_some_and(|proof| proof.look(finder, effort, is_reached))
            };
            if let Some(outcome) = outcome {
                let is_shut = outcome == Outcome::Unreachable || proves(Effort::Last(expanded));
                break Answer::without_path(
                    if is_shut { Outcome::Unreachable } else { outcome },
                    expanded,
                );
            } else if expanded >= next_look {
                if proves(effort) {
                    break Answer::without_path(Outcome::Unreachable, expanded);
                }
                next_look = expanded.saturating_mul(4).max(SECOND_LOOK);
                effort = Effort::Share(next_look);
            }
        };
        if request.best_effort && answer.path.is_none() {
            let closest = frontier.closest(&request.goal, starts[0].position(view.body));
            answer.details_mut().partial = closest.map(|stance| frontier.path(stance.entry));
        }
        let goal = target.goals().and_then(|goals| goals.own().first());
        let at_goal = goal.map(|goal| (TilePos::of(goal.anchor), finder.work));
        frontier.report_work(goals.is_some(), at_goal);
        frontier.conclude(answer)
    }

    pub(super) fn everywhere(&mut self) -> Answer {
        let Self { view, request, starts, cancelled, .. } = *self;
        let buffers = &mut self.buffers.frontier;
        let mut frontier = begin(view, request, starts, buffers, &Beyond(Bank), cancelled);
        let mut answer = match frontier.run_to_end(request, cancelled) {
            SliceEnd::Ended(Outcome::Unreachable) => {
                frontier.arrive_at(frontier.reached().max_by(ReachedStance::by_cost))
            }
            SliceEnd::Ended(outcome) => Answer::without_path(outcome, frontier.expanded),
            _ => return Answer::without_path(Outcome::SearchLimit, frontier.expanded),
        };
        answer.details_mut().reach = frontier.reached().map(|stance| stance.position).collect();
        frontier.report_work(false, None);
        frontier.conclude(answer)
    }

    /// A spent budget leaves the choice among the stances that it was enough for.
    pub(super) fn anywhere(&mut self, radius: f64, seed: u64) -> Answer {
        let Self { view, request, starts, cancelled, .. } = *self;
        let buffers = &mut self.buffers.frontier;
        let mut frontier = begin(view, request, starts, buffers, &Beyond(Bank), cancelled);
        frontier.stay_within(radius);
        if let SliceEnd::Cancelled = frontier.run_to_end(request, cancelled) {
            return Answer::without_path(Outcome::SearchLimit, frontier.expanded);
        }
        // Each stance draws a lot from its own position, so the order of the search, which depends
        // on what is cached, does not change the choice.
        let lot = |stance: &ReachedStance| {
            let own_seed = FxBuildHasher.hash_one((seed, stance.position.map(f64::to_bits)));
            Random::new(own_seed).whole(0..=i32::MAX - 1)
        };
        frontier.report_work(false, None);
        frontier.conclude(frontier.arrive_at(frontier.reached().min_by_key(lot)))
    }
}

/// A frontier at the starts. A body that cannot swim, but starts in deep water, swims no farther
/// than to the nearest bank, which takes a search of its own to find.
fn begin<'a, T: Target>(
    view: BodyView<'a>,
    request: &'a Request,
    starts: &[Stance],
    buffers: &'a mut FrontierBuffers,
    target: &'a T,
    cancelled: &dyn Fn() -> bool,
) -> Frontier<'a, T> {
    let (mut swim_limit, mut spent) = (u32::MAX, 0);
    if !view.body.swims && starts.iter().any(|start| start.afloat) {
        let mut to_bank = Frontier::new(buffers, view, request, starts, &Bank);
        if let SliceEnd::Arrived(bank) = to_bank.run_to_end(request, cancelled) {
            swim_limit = to_bank.cost_of(bank);
        }
        spent = to_bank.expanded;
    }
    let mut frontier = Frontier::new(buffers, view, request, starts, target);
    (frontier.swim_limit, frontier.expanded) = (swim_limit, spent);
    frontier
}

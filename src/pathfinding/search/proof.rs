//! Looks for proof that no path leads to the goals, by the cheapest means that the land offers:
//! landmarks, the tiles' components, or a flood over the blocks.
//!
//! Unreachable goals are the costliest requests, since a search has to visit all that it can reach.

use super::bounds::Bounds;
use super::connectivity::{Connectivity, Reachability};
use super::goals::GoalSet;
use super::reverse_flood::{FloodLimit, ReverseFlood};
use crate::nav::{BodyView, LandmarkDistances, Layers, MoveFinder, Stance};

/// The first look at land without tiles is for a pen: this many columns around the goal.
const PEN_RADIUS: i32 = 10;
const PEN_WORK: u64 = 4000;
/// The least work for the look that tells "no path" from "not found within the budget".
const LAST_WORK: u64 = 20_000;
/// The most work for any one look, during which no cancel is noticed: about 20 ms.
const MAX_WORK: u64 = 250_000;

#[derive(Default)]
pub(super) struct ProofBuffers {
    connectivity: Connectivity,
    flood: ReverseFlood,
    goals: Vec<Stance>,
}

/// How hard to look.
#[derive(Clone, Copy)]
pub(super) enum Effort {
    /// Only at what is cached, and only for a goal in a small place.
    Glance,
    /// Also at the blocks around the goal.
    Pen,
    /// For a fraction of what a search of so many nodes has cost.
    Share(u32),
    /// The search has ended after so many nodes, without an answer.
    Last(u32),
}

pub(super) struct Proof<'a> {
    view: BodyView<'a>,
    layers: &'a Layers,
    starts: &'a [Stance],
    goals: &'a GoalSet,
    buffers: &'a mut ProofBuffers,
    has_listed_goals: bool,
    has_begun_flood: bool,
    verdict: Reachability,
    /// The goals' distances, once they are listed, if the body has landmarks.
    pub(super) guide: Option<LandmarkDistances>,
}

impl<'a> Proof<'a> {
    pub(super) fn new(
        view: BodyView<'a>,
        layers: &'a Layers,
        starts: &'a [Stance],
        goals: &'a GoalSet,
        buffers: &'a mut ProofBuffers,
    ) -> Self {
        Self {
            view,
            layers,
            starts,
            goals,
            buffers,
            has_listed_goals: false,
            has_begun_flood: false,
            verdict: Reachability::Unknown,
            guide: None,
        }
    }

    /// Tells whether it has found the proof. `is_reached` knows some stances that the start leads to.
    pub(super) fn look(
        &mut self,
        finder: &mut MoveFinder,
        effort: Effort,
        is_reached: impl Fn(&Stance) -> bool,
    ) -> bool {
        if self.verdict == Reachability::Unknown {
            self.verdict = self.decide(finder, effort, is_reached);
        }
        self.verdict == Reachability::Unreachable
    }

    fn decide(
        &mut self,
        finder: &mut MoveFinder,
        effort: Effort,
        is_reached: impl Fn(&Stance) -> bool,
    ) -> Reachability {
        let work = MAX_WORK.min(match effort {
            Effort::Glance => 0,
            Effort::Pen => PEN_WORK,
            Effort::Share(expanded) => u64::from(expanded) / 16,
            Effort::Last(expanded) => LAST_WORK.max(10 * u64::from(expanded)),
        });
        if !self.has_listed_goals {
            self.has_listed_goals = self.goals.list(finder, work, &mut self.buffers.goals);
            if !self.has_listed_goals {
                return Reachability::Unknown;
            } else if self.buffers.goals.is_empty() || self.ask_landmarks() {
                return Reachability::Unreachable;
            }
        }
        let Self { view, layers, starts, .. } = *self;
        let ProofBuffers { connectivity, flood, goals } = &mut *self.buffers;
        let verdict = match effort {
            // The landmarks lead to the goal, so it is hardly in a pen.
            Effort::Glance if self.guide.is_some_and(|goal| goal.is_on_mainland()) => {
                return Reachability::Unknown;
            }
            Effort::Glance | Effort::Pen => {
                connectivity.glance(view, layers, finder, starts, goals)
            }
            Effort::Share(_) | Effort::Last(_) => {
                connectivity.walk(view, layers, finder, starts, goals, work as u32)
            }
        };
        if verdict != Reachability::Unknown || work == 0 || !connectivity.lacked_tiles() {
            return verdict;
        }
        if !std::mem::replace(&mut self.has_begun_flood, true) {
            flood.begin(&starts[0], goals);
        }
        let pen = Bounds::around(goals).filter(|_| matches!(effort, Effort::Pen));
        let limit = FloodLimit { work, anchors: pen.map(|bounds| bounds.grown(PEN_RADIUS)) };
        let is_start = |stance: &Stance| starts.iter().any(|start| start.is_at(stance));
        flood.run(view, layers, finder, &limit, |stance| is_start(stance) || is_reached(stance))
    }

    /// Finds the guide, and tells whether it shows that no start leads to a goal.
    fn ask_landmarks(&mut self) -> bool {
        let distances = |stance| self.view.landmark_distances(stance);
        let goals = self.buffers.goals.iter().map(|goal| distances(goal).copied());
        self.guide = goals.reduce(|a, b| Some(a?.or(b?))).flatten();
        self.guide.is_some_and(|goal| {
            let is_hopeless = |start: &LandmarkDistances| start.bound_to(&goal).is_none();
            self.starts.iter().all(|start| distances(start).is_some_and(is_hopeless))
        })
    }
}

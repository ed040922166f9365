//! Gets one creature its path: submits a request, waits, retries, and cools down after failures.
//!
//! It has at most one task in the queue. A dropped task is no failure: it is asked for again
//! after a jittered pause, so that an overloaded queue is not hit by everyone at once.

use std::time::Duration;

use glam::DVec3;

use super::Route;
use crate::entity::stats::CreatureStats;
use crate::nav::{Body, Edit, ExtraCosts, Iteration, Layers};
use crate::pathfinding::{
    DropReason, Ending, Goal, Outcome, PathfinderTask, PathfindingSettings, Request, Start,
};
use crate::util::Random;
use crate::world::{Cell, CreatureKind};

/// The slowest and the fastest walk, in blocks a second.
const SPEEDS: (f64, f64) = (0.05, 60.0);
const SECOND_TRY: Duration = Duration::from_secs(1);
const RETRY_SECONDS: (f64, f64) = (0.1, 0.6);

/// Where a creature wants to go.
#[derive(Clone)]
pub(crate) struct MoveGoal {
    pub(crate) goal: Goal,
    pub(crate) tolerance: u32,
    pub(crate) search_depth: u32,
    /// In blocks a second.
    pub(crate) speed: f64,
    pub(crate) costs: ExtraCosts,
    /// For a stranded fish: the path is that of its [`overland_body`].
    pub(crate) is_overland: bool,
    /// A script or an operator has given it.
    pub(crate) is_ordered: bool,
}

impl MoveGoal {
    pub(crate) fn new(goal: Goal, tolerance: u32, search_depth: u32, speed: f64) -> Self {
        Self {
            goal,
            tolerance,
            search_depth,
            speed,
            costs: ExtraCosts::default(),
            is_overland: false,
            is_ordered: false,
        }
    }

    /// `None` if it leads to no one cell, as a flight from a threat does.
    pub(crate) fn cell(&self) -> Option<Cell> {
        match self.goal {
            Goal::Cell(cell) => Some(cell),
            _ => None,
        }
    }

    pub(crate) fn request(&self, body: Body, layers: &Layers, from: DVec3) -> Request {
        let body = if self.is_overland { overland_body(body) } else { body };
        Request::new(body, Start::Position(from.into()), self.goal.clone())
            .with_layers(layers.clone())
            .with_tolerance(self.tolerance)
            .with_search_depth(self.search_depth)
            .with_costs(self.costs.clone())
    }
}

/// The body with which a stranded fish flops back to the water.
pub(crate) fn overland_body(body: Body) -> Body {
    body.of_kind(CreatureKind::Land).swims(true)
}

/// What became of the route in one tick.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RouteEvent {
    Arrived,
    /// The blocks no longer allow the move.
    Broken,
    /// The blocks allow the move, but the body makes no progress.
    Stuck,
}

/// How a move goal ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MoveResult {
    Arrived,
    NoPath(Outcome),
    Stuck,
    SearchFailed,
}

#[derive(Default)]
pub(crate) struct Navigator {
    move_goal: Option<(MoveGoal, NavigatorState)>,
    /// How the last move goal ended, and what it was.
    result: Option<(MoveResult, MoveGoal)>,
    /// The creature is in the `RequestLine`, waiting to submit its request.
    pub(crate) in_line: bool,
    /// An edit has broken the route. The cause may be a door that is open only for a moment, so the
    /// next failed search is tried once more.
    interrupted: bool,
    failures: u32,
    cooldown_began: Option<Duration>,
}

pub(crate) enum NavigatorState {
    /// A request is to be submitted.
    Due,
    /// The way has changed, so the next answer has to know of the latest edit.
    DueAfterEdit,
    /// The queue shed the task. The request is submitted again at `retry_at`.
    Dropped {
        reason: DropReason,
        retry_at: Duration,
    },
    /// A second try after an interruption, at this time.
    DueAt(Duration),
    Waiting(PathfinderTask),
    Walking(Route),
}

impl Navigator {
    pub(crate) fn go(&mut self, mut move_goal: MoveGoal) {
        move_goal.speed = move_goal.speed.clamp(SPEEDS.0, SPEEDS.1);
        // Keep the pause after a dropped task, or changing the goal would bypass it.
        let state = match self.move_goal {
            Some((_, NavigatorState::Dropped { reason, retry_at })) => {
                NavigatorState::Dropped { reason, retry_at }
            }
            _ => NavigatorState::Due,
        };
        self.stop();
        self.move_goal = Some((move_goal, state));
        self.result = None;
        self.interrupted = false;
    }

    /// Makes the next request wait for an iteration that holds all edits made so far.
    pub(crate) fn wait_for_edits(&mut self) {
        if let Some(NavigatorState::Due) = self.state() {
            self.enter(NavigatorState::DueAfterEdit);
        }
    }

    pub(crate) fn stop(&mut self) {
        if let Some((_, NavigatorState::Waiting(task))) = self.move_goal.take() {
            task.cancel();
        }
    }

    /// Stops, and forgets how the last move goal ended.
    pub(crate) fn forget(&mut self) {
        self.stop();
        self.result = None;
    }

    /// How the last move goal ended. `None` while it lasts.
    pub(crate) fn result(&self) -> Option<MoveResult> {
        self.result.as_ref().map(|(result, _)| *result)
    }

    pub(crate) fn found_no_path(&self) -> bool {
        matches!(self.result(), Some(MoveResult::NoPath(_)))
    }

    /// The move goal that it is on, or else the last.
    pub(crate) fn move_goal(&self) -> Option<&MoveGoal> {
        let last = self.result.as_ref().map(|(_, move_goal)| move_goal);
        self.move_goal.as_ref().map(|(move_goal, _)| move_goal).or(last)
    }

    pub(crate) fn state(&self) -> Option<&NavigatorState> {
        self.move_goal.as_ref().map(|(_, state)| state)
    }

    pub(crate) fn is_underway(&self) -> bool {
        self.move_goal.is_some()
    }

    pub(crate) fn is_under_order(&self) -> bool {
        self.move_goal.as_ref().is_some_and(|(move_goal, _)| move_goal.is_ordered)
    }

    pub(crate) fn is_overland(&self) -> bool {
        self.move_goal.as_ref().is_some_and(|(move_goal, _)| move_goal.is_overland)
    }

    pub(crate) fn route(&mut self) -> Option<&mut Route> {
        match &mut self.move_goal {
            Some((_, NavigatorState::Walking(route))) => Some(route),
            _ => None,
        }
    }

    /// The waypoints that it has yet to reach.
    pub(crate) fn waypoints(&self) -> &[[f64; 3]] {
        match &self.move_goal {
            Some((_, NavigatorState::Walking(route))) => route.points_ahead(),
            _ => &[],
        }
    }

    /// What remains of the cooldown after failed searches. It uses the current settings, so a
    /// reload affects cooldowns that are running.
    pub(crate) fn cooldown_left(&self, settings: &PathfindingSettings, now: Duration) -> Duration {
        let began = self.cooldown_began.filter(|_| settings.failure_cooldown_after_failures > 0);
        let length = Duration::from_millis(settings.failure_cooldown_ms.into());
        began.map_or(Duration::ZERO, |began| (began + length).saturating_sub(now))
    }

    /// Whether it has a request to submit.
    pub(crate) fn is_due(&self, settings: &PathfindingSettings, now: Duration) -> bool {
        let due = match self.state() {
            Some(NavigatorState::Due | NavigatorState::DueAfterEdit) => true,
            Some(NavigatorState::Dropped { retry_at, .. } | NavigatorState::DueAt(retry_at)) => {
                now >= *retry_at
            }
            _ => false,
        };
        due && self.cooldown_left(settings, now).is_zero()
    }

    /// The request for the current goal. Pass the submitted task to [`Self::await_task`].
    pub(crate) fn request(
        &self,
        body: Body,
        layers: &Layers,
        from: DVec3,
        latest: Edit,
    ) -> Option<Request> {
        let (move_goal, state) = self.move_goal.as_ref()?;
        let after = match state {
            NavigatorState::DueAfterEdit => latest,
            NavigatorState::Dropped { .. } if self.interrupted => latest,
            _ => Edit::default(),
        };
        Some(move_goal.request(body, layers, from).smoothed().after(after))
    }

    pub(crate) fn await_task(&mut self, task: PathfinderTask) {
        self.enter(NavigatorState::Waiting(task));
    }

    fn enter(&mut self, next: NavigatorState) {
        if let Some((_, state)) = &mut self.move_goal {
            *state = next;
        }
    }

    fn end(&mut self, result: MoveResult) {
        self.result = self.move_goal.take().map(|(move_goal, _)| (result, move_goal));
    }

    /// Acts on the result of its task, if the task has ended.
    pub(crate) fn receive(&mut self, context: &mut AnswerContext) {
        let Some((move_goal, NavigatorState::Waiting(task))) = &self.move_goal else { return };
        match task.ending().cloned() {
            None => {}
            Some(Ending::Searched(answer)) => match answer.path {
                Some(mut path) => {
                    let (speed, checked_in) = (move_goal.speed, context.iteration.id());
                    (self.failures, self.cooldown_began) = (0, None);
                    if path.still_holds(context.iteration, 0) {
                        context.stats.walks += 1;
                        self.enter(NavigatorState::Walking(Route::new(path, speed, checked_in)));
                    } else {
                        self.enter(NavigatorState::Due);
                    }
                }
                None if std::mem::take(&mut self.interrupted) => {
                    self.enter(NavigatorState::DueAt(context.now + SECOND_TRY))
                }
                None => self.fail(answer.outcome, context),
            },
            Some(Ending::Dropped(reason)) => {
                let pause = Duration::from_secs_f64(
                    context.random.between(RETRY_SECONDS.0, RETRY_SECONDS.1),
                );
                self.enter(NavigatorState::Dropped { reason, retry_at: context.now + pause });
            }
            Some(Ending::Failed | Ending::Cancelled) => self.end(MoveResult::SearchFailed),
        }
    }

    fn fail(&mut self, outcome: Outcome, context: &AnswerContext) {
        self.end(MoveResult::NoPath(outcome));
        self.failures = self.failures.saturating_add(1);
        let limit = context.settings.failure_cooldown_after_failures;
        if limit > 0 && self.failures >= limit {
            (self.failures, self.cooldown_began) = (0, Some(context.now));
        }
    }

    /// Asks for a new path if a newer iteration has broken a move of the route.
    pub(crate) fn check_route(&mut self, iteration: &Iteration) {
        if let Some(route) = self.route()
            && std::mem::replace(&mut route.checked_in, iteration.id()) != iteration.id()
            && !route.path.still_holds(iteration, route.next.saturating_sub(1))
        {
            self.interrupted = true;
            self.enter(NavigatorState::Due);
        }
    }

    pub(crate) fn on_event(&mut self, event: RouteEvent, stats: &mut CreatureStats) {
        match event {
            _ if self.route().is_none() => {}
            RouteEvent::Broken => {
                self.interrupted = true;
                self.enter(NavigatorState::DueAfterEdit);
            }
            RouteEvent::Arrived => {
                stats.arrived += 1;
                self.end(MoveResult::Arrived);
            }
            RouteEvent::Stuck => {
                stats.stuck += 1;
                self.end(MoveResult::Stuck);
            }
        }
    }
}

/// What [`Navigator::receive`] needs to act on an answer.
pub(crate) struct AnswerContext<'a> {
    pub(crate) iteration: &'a Iteration,
    pub(crate) settings: &'a PathfindingSettings,
    pub(crate) now: Duration,
    pub(crate) random: &'a mut Random,
    pub(crate) stats: &'a mut CreatureStats,
}

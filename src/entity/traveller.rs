//! A creature's dealings with the path queue: asks, waits, asks again, and cools down.
//!
//! It has at most one task in the queue. A dropped task is no failure: it is asked for again
//! after a jittered pause, so that an overloaded queue is not hit by everyone at once.

use std::time::Duration;

use glam::DVec3;

use super::walking::Event;
use super::{CreatureStats, CreatureType};
use crate::nav::{Edit, Iteration, LinkKind};
use crate::pathfinding::{
    DropReason, Ending, Goal, Outcome, Path, PathfinderTask, PathfindingSettings, Request, Start,
};
use crate::world::Random;

/// The slowest and the fastest walk, in blocks a second.
const SPEEDS: (f64, f64) = (0.05, 60.0);
const SECOND_TRY: Duration = Duration::from_secs(1);
const RETRY_SECONDS: (f64, f64) = (0.1, 0.6);

/// Where a creature wants to go.
#[derive(Clone)]
pub(super) struct Errand {
    pub(super) goal: Goal,
    pub(super) tolerance: u32,
    pub(super) search_depth: u32,
    /// In blocks a second.
    pub(super) speed: f64,
}

pub(super) struct Route {
    pub(super) path: Path,
    /// The waypoint that it is heading for.
    pub(super) next: usize,
    pub(super) speed: f64,
    checked_in: u64,
}

impl Errand {
    pub(super) fn request(&self, kind: &CreatureType, from: DVec3) -> Request {
        Request::new(kind.body, Start::Position(from.into()), self.goal.clone())
            .with_layers(kind.layers.clone())
            .with_tolerance(self.tolerance)
            .with_search_depth(self.search_depth)
    }
}

impl Route {
    /// The next waypoint, or one so many after it.
    pub(super) fn waypoint(&self, ahead: usize) -> Option<DVec3> {
        self.path.waypoints().get(self.next + ahead).copied().map(DVec3::from)
    }

    /// The link that leads to that waypoint, if a link does.
    pub(super) fn link(&self, ahead: usize) -> Option<LinkKind> {
        self.path.link_to(self.next + ahead).map(|(_, link)| link.kind)
    }
}

/// How an errand ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Finish {
    Arrived,
    NoPath(Outcome),
    Stuck,
    SearchFailed,
}

#[derive(Default)]
pub(super) struct Traveller {
    errand: Option<(Errand, Phase)>,
    /// How the last errand ended, and what it was.
    finish: Option<(Finish, Errand)>,
    /// It stands in the line of those who want to submit a request.
    pub(super) in_line: bool,
    /// A change has cut its way. That may be a door that is about to close again, so the next
    /// failure is not yet final.
    interrupted: bool,
    failures: u32,
    cooldown_began: Option<Duration>,
}

pub(super) enum Phase {
    Due,
    /// The way has changed, so the next answer has to know of the latest edit.
    DueAfterEdit,
    Dropped {
        reason: DropReason,
        retry_at: Duration,
    },
    DueAt(Duration),
    Waiting(PathfinderTask),
    Walking(Route),
}

impl Traveller {
    pub(super) fn go(&mut self, mut errand: Errand) {
        errand.speed = errand.speed.clamp(SPEEDS.0, SPEEDS.1);
        // A new goal is no way around the pause that follows a drop.
        let phase = match self.errand {
            Some((_, Phase::Dropped { reason, retry_at })) => Phase::Dropped { reason, retry_at },
            _ => Phase::Due,
        };
        self.stop();
        (self.errand, self.finish, self.interrupted) = (Some((errand, phase)), None, false);
    }

    /// Has its next request wait for the edits made so far.
    pub(super) fn heed_edits(&mut self) {
        if let Some(Phase::Due) = self.phase() {
            self.enter(Phase::DueAfterEdit);
        }
    }

    pub(super) fn stop(&mut self) {
        if let Some((_, Phase::Waiting(task))) = self.errand.take() {
            task.cancel();
        }
    }

    /// Stops, and forgets how the last errand ended.
    pub(super) fn forget(&mut self) {
        self.stop();
        self.finish = None;
    }

    /// How the last errand ended. `None` while it lasts.
    pub(super) fn finish(&self) -> Option<Finish> {
        self.finish.as_ref().map(|(finish, _)| *finish)
    }

    /// The errand that it is on, or else the last.
    pub(super) fn errand(&self) -> Option<&Errand> {
        let last = self.finish.as_ref().map(|(_, errand)| errand);
        self.errand.as_ref().map(|(errand, _)| errand).or(last)
    }

    pub(super) fn phase(&self) -> Option<&Phase> {
        self.errand.as_ref().map(|(_, phase)| phase)
    }

    pub(super) fn is_underway(&self) -> bool {
        self.errand.is_some()
    }

    pub(super) fn route(&mut self) -> Option<&mut Route> {
        match &mut self.errand {
            Some((_, Phase::Walking(route))) => Some(route),
            _ => None,
        }
    }

    /// The waypoints that it has yet to reach.
    pub(super) fn waypoints(&self) -> &[[f64; 3]] {
        match &self.errand {
            Some((_, Phase::Walking(route))) => &route.path.waypoints()[route.next..],
            _ => &[],
        }
    }

    /// Measured against the settings in force, so that a change reaches running cooldowns.
    pub(super) fn cooldown_left(&self, settings: &PathfindingSettings, now: Duration) -> Duration {
        let began = self.cooldown_began.filter(|_| settings.failure_cooldown_after_failures > 0);
        let length = Duration::from_millis(settings.failure_cooldown_ms.into());
        began.map_or(Duration::ZERO, |began| (began + length).saturating_sub(now))
    }

    /// Whether it has a request to submit.
    pub(super) fn is_due(&self, settings: &PathfindingSettings, now: Duration) -> bool {
        let due = match self.phase() {
            Some(Phase::Due | Phase::DueAfterEdit) => true,
            Some(Phase::Dropped { retry_at, .. } | Phase::DueAt(retry_at)) => now >= *retry_at,
            _ => false,
        };
        due && self.cooldown_left(settings, now).is_zero()
    }

    /// The request of its errand. [`Traveller::await_task`] takes the task.
    pub(super) fn request(
        &self,
        kind: &CreatureType,
        from: DVec3,
        latest: Edit,
    ) -> Option<Request> {
        let (errand, phase) = self.errand.as_ref()?;
        let after = match phase {
            Phase::DueAfterEdit => latest,
            Phase::Dropped { .. } if self.interrupted => latest,
            _ => Edit::default(),
        };
        Some(errand.request(kind, from).after(after))
    }

    pub(super) fn await_task(&mut self, task: PathfinderTask) {
        self.enter(Phase::Waiting(task));
    }

    fn enter(&mut self, next: Phase) {
        if let Some((_, phase)) = &mut self.errand {
            *phase = next;
        }
    }

    fn end(&mut self, finish: Finish) {
        self.finish = self.errand.take().map(|(errand, _)| (finish, errand));
    }

    /// Takes the ending of its task, if that has come.
    pub(super) fn receive(&mut self, inbox: &mut Inbox) {
        let Some((errand, Phase::Waiting(task))) = &self.errand else { return };
        match task.ending().cloned() {
            None => {}
            Some(Ending::Searched(answer)) => match answer.path {
                Some(mut path) => {
                    let (speed, checked_in) = (errand.speed, inbox.iteration.id());
                    (self.failures, self.cooldown_began) = (0, None);
                    if path.still_holds(inbox.iteration, 0) {
                        inbox.stats.walks += 1;
                        self.enter(Phase::Walking(Route { path, next: 0, speed, checked_in }));
                    } else {
                        self.enter(Phase::Due);
                    }
                }
                None if std::mem::take(&mut self.interrupted) => {
                    self.enter(Phase::DueAt(inbox.now + SECOND_TRY))
                }
                None => self.fail(answer.outcome, inbox),
            },
            Some(Ending::Dropped(reason)) => {
                let pause =
                    Duration::from_secs_f64(inbox.random.between(RETRY_SECONDS.0, RETRY_SECONDS.1));
                self.enter(Phase::Dropped { reason, retry_at: inbox.now + pause });
            }
            Some(Ending::Failed | Ending::Cancelled) => self.end(Finish::SearchFailed),
        }
    }

    fn fail(&mut self, outcome: Outcome, inbox: &Inbox) {
        self.end(Finish::NoPath(outcome));
        self.failures = self.failures.saturating_add(1);
        let limit = inbox.settings.failure_cooldown_after_failures;
        if limit > 0 && self.failures >= limit {
            (self.failures, self.cooldown_began) = (0, Some(inbox.now));
        }
    }

    /// Gives up a route of which a new iteration has broken a move.
    pub(super) fn check_route(&mut self, iteration: &Iteration) {
        if let Some(route) = self.route()
            && std::mem::replace(&mut route.checked_in, iteration.id()) != iteration.id()
            && !route.path.still_holds(iteration, route.next.saturating_sub(1))
        {
            self.interrupted = true;
            self.enter(Phase::Due);
        }
    }

    pub(super) fn on_event(&mut self, event: Event, stats: &mut CreatureStats) {
        match event {
            _ if self.route().is_none() => {}
            Event::Broken => {
                self.interrupted = true;
                self.enter(Phase::DueAfterEdit);
            }
            Event::Arrived => {
                stats.arrived += 1;
                self.end(Finish::Arrived);
            }
            Event::Stuck => {
                stats.stuck += 1;
                self.end(Finish::Stuck);
            }
        }
    }
}

/// What taking an answer needs.
pub(super) struct Inbox<'a> {
    pub(super) iteration: &'a Iteration,
    pub(super) settings: &'a PathfindingSettings,
    pub(super) now: Duration,
    pub(super) random: &'a mut Random,
    pub(super) stats: &'a mut CreatureStats,
}

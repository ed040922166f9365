//! One sentence on what an entity is doing, or why it stands still.

use std::time::Duration;

use super::failed_goals::{Chooser, FailedGoal};
use super::movement::Delay;
use super::navigation::{MoveGoal, MoveResult, NavigatorState, Route};
use super::{Entities, Entity};
use crate::pathfinding::{Answer, Ending, Goal, MoveKind, Outcome, PathQueue, Request};
use crate::world::Cell;

/// The search that explains a failure has a larger budget than the creature's own, to tell "too
/// far" from "no way".
const INQUIRY_DEPTH: u32 = 1_000_000;

/// The goal in words, for a sentence such as "a path to …".
fn destination(move_goal: &MoveGoal) -> String {
    match &move_goal.goal {
        Goal::Cell(cell) => format!("to {cell}"),
        Goal::AwayFrom(cell, distance) => format!("to {distance:.0} blocks away from {cell}"),
        _ if move_goal.is_overland => "to the nearest water".into(),
        _ => "to its goal".into(),
    }
}

impl Entity {
    /// The search that shows why its last move goal found no path, if that is how it ended. It
    /// floods all that the creature can reach, so it is made only when someone asks.
    pub(crate) fn inquiry(&self) -> Option<Request> {
        let failed = self.active && self.navigator.found_no_path();
        let from = self.walker.next_stop().filter(|_| failed)?;
        let request = self.navigator.move_goal()?.request(self.kind.body, &self.kind.layers, from);
        Some(request.with_search_depth(INQUIRY_DEPTH).explained())
    }

    /// What the result of the [explaining search](Self::inquiry) adds to the sentence. `name` is
    /// what the sentence calls the creature.
    pub(crate) fn finding(ending: &Ending, name: &str) -> String {
        match ending {
            Ending::Searched(answer) => match (&answer.path, answer.obstacle()) {
                (Some(path), _) => format!(
                    "; a new search finds one now, of {} moves, after {} nodes",
                    path.waypoints().len() - 1,
                    answer.expanded
                ),
                (None, Some(obstacle)) => format!(": {}", obstacle.sentence(name)),
                (None, None) => String::new(),
            },
            Ending::Dropped(reason) => format!("; the search for the cause was dropped: {reason}"),
            Ending::Failed | Ending::Cancelled => "; the search for the cause failed".into(),
        }
    }
}

impl FailedGoal {
    /// Whole sentences on the failure, from the answer to its [inquiry](Entity::inquiry).
    pub(crate) fn in_plain_words(&self, answer: &Answer, name: &str) -> String {
        let (goal, budget) = (destination(&self.move_goal), self.move_goal.search_depth);
        match (&answer.path, answer.obstacle()) {
            (Some(_), _) if answer.expanded > budget => format!(
                "It gave up looking for a way {goal}. There is one, but finding it means trying \
                 {} places, and its searchDepth allows {budget}.",
                answer.expanded
            ),
            (Some(_), _) => format!("It found no way {goal}, but there is one now."),
            (None, Some(obstacle)) => format!("It cannot get {goal}: {}.", obstacle.sentence(name)),
            (None, None) => format!("It cannot get {goal}."),
        }
    }
}

impl Entities {
    /// It makes no search, so it says that there was no path but not what is in the way.
    pub(crate) fn why(&self, entity: &Entity, queue: &PathQueue, now: Duration) -> String {
        match entity.player_distance {
            Some(distance) if !entity.active => format!(
                "inactive: no player within {} blocks; the nearest is {distance:.0} away",
                self.settings.active_distance_blocks
            ),
            _ if entity.brain.has_lost_script(&entity.kind.tasks, &self.scripted_tasks) => {
                format!("task none: {} has no running script, see /mods", entity.task())
            }
            _ => format!("task {}: {}", entity.task(), self.activity(entity, queue, now)),
        }
    }

    /// What it does, for a reader who is told of its task and its [`FailedGoal`] separately.
    pub(crate) fn doing(&self, entity: &Entity, queue: &PathQueue, now: Duration) -> String {
        let navigator = &entity.navigator;
        let is_cooling = !navigator.cooldown_left(queue.settings(), now).is_zero();
        match navigator.state() {
            _ if !entity.active => "resting until a player comes nearer".into(),
            _ if entity.brain.has_lost_script(&entity.kind.tasks, &self.scripted_tasks) => {
                "doing nothing, because its mod's script is not running".into()
            }
            _ if is_cooling => "waiting a moment before it looks for a way again".into(),
            Some(NavigatorState::Dropped { reason, .. }) => {
                format!("about to ask for a path again, because {reason}")
            }
            None if navigator.found_no_path() => "staying where it is".into(),
            _ => self.activity(entity, queue, now),
        }
    }

    /// What to add about a recent goal that had no path, and its [inquiry](Entity::inquiry).
    /// `None` while [`why`](Self::why) tells of that failure itself.
    pub(crate) fn earlier_failure(
        &self,
        entity: &Entity,
        now: Duration,
    ) -> Option<(String, Option<Request>)> {
        let failed = self.failed_goals.recent(entity.id, now)?;
        let goal = destination(&failed.move_goal);
        let is_told = entity.inquiry().is_some()
            && entity.navigator.move_goal().is_some_and(|last| destination(last) == goal);
        let ago = now.saturating_sub(failed.at).as_secs();
        let words = match failed.chooser {
            Chooser::Order => format!("; {ago} s ago it was sent {goal} and found no path"),
            Chooser::Task => format!("; {ago} s ago it found no path {goal}"),
            Chooser::Chance => return None,
        };
        (!is_told).then(|| (words, failed.inquiry.clone()))
    }

    fn activity(&self, entity: &Entity, queue: &PathQueue, now: Duration) -> String {
        let Entity { navigator, walker, .. } = entity;
        let goal = navigator.move_goal().map(destination).unwrap_or_default();
        let cooldown = navigator.cooldown_left(queue.settings(), now).as_secs_f64();
        match navigator.state() {
            _ if walker.motion.awaits_chunk => {
                format!("waiting for the chunk at {} to load", entity.cell())
            }
            Some(NavigatorState::Walking(route)) => self.progress(entity, route, &goal),
            _ if cooldown > 0.0 => format!(
                "in cooldown for {cooldown:.1} s after {} failures{}",
                queue.settings().failure_cooldown_after_failures,
                failure(entity).map(|failure| format!("; {failure}")).unwrap_or_default()
            ),
            _ if walker.is_on_a_link() => "crossing to the end of a link".into(),
            _ if let Some(end) = walker.jump_end() => {
                format!("jumping to {}", Cell::containing(end.into()))
            }
            _ if walker.next_stop().is_none() && entity.kind.body.flies => {
                "drifting to a place where it can hover".into()
            }
            _ if walker.next_stop().is_none() => "falling, floating or sliding to a rest".into(),
            Some(NavigatorState::Dropped { reason, .. }) => {
                format!("its task was dropped: {reason}")
            }
            Some(NavigatorState::DueAt(_)) => {
                format!("its way {goal} was cut, and it tries once more soon")
            }
            Some(NavigatorState::Waiting(_)) => format!("waiting for a path {goal}"),
            Some(_) if navigator.in_line => {
                format!("waiting for room in the queue, to ask for a path {goal}")
            }
            Some(_) => format!("about to ask for a path {goal}"),
            None => failure(entity).unwrap_or_else(|| why_idle(entity, &self.scripted_tasks, now)),
        }
    }

    fn progress(&self, entity: &Entity, route: &Route, goal: &str) -> String {
        let verb = match route.path.moves().get(route.next.saturating_sub(1)) {
            Some(MoveKind::Fly) => "flying",
            Some(MoveKind::Swim) => "swimming",
            Some(MoveKind::Climb) => "climbing",
            _ => "walking",
        };
        match (entity.walker.delay(), route.path.link_to(route.next)) {
            (Some(Delay::Opening(door)), _) => format!("opening the door at {door}"),
            (Some(Delay::Closing(door)), _) => format!("waiting for the door at {door} to close"),
            (Some(Delay::Behind(other)), _) if let Some(other) = self.slots.get(other) => {
                let Entity { id, kind, .. } = other;
                format!("queuing behind {id} {} at {}", kind.code, other.cell())
            }
            (_, Some((name, _))) => format!("taking the link {name}, on its path {goal}"),
            _ if let Some(end) = entity.walker.jump_end() => {
                format!("jumping to {}, on its path {goal}", Cell::containing(end.into()))
            }
            _ if entity.waypoints().len() == 1 => format!("{verb}, 1 waypoint {goal}"),
            _ => format!("{verb}, {} waypoints {goal}", entity.waypoints().len()),
        }
    }
}

/// How its last move goal failed, if it did.
fn failure(entity: &Entity) -> Option<String> {
    let (move_goal, here) = (entity.navigator.move_goal()?, entity.cell());
    let goal = destination(move_goal);
    Some(match entity.navigator.result()? {
        MoveResult::Arrived => return None,
        MoveResult::NoPath(Outcome::SearchLimit) => {
            format!("it found no path {goal} within its searchDepth of {}", move_goal.search_depth)
        }
        MoveResult::NoPath(Outcome::StartBlocked) if entity.kind.body.flies => {
            format!("it has no room to take off at {here} for a path {goal}")
        }
        MoveResult::NoPath(Outcome::StartBlocked) => {
            format!("it has no footing at {here} for a path {goal}")
        }
        MoveResult::NoPath(Outcome::Unloaded) => {
            format!("it found no path {goal} in the loaded world")
        }
        MoveResult::NoPath(_) => format!("it found no path {goal}"),
        MoveResult::Stuck => format!("it got stuck at {here}, on its path {goal}"),
        MoveResult::SearchFailed => {
            format!("its search for a path {goal} failed; the log says why")
        }
    })
}

/// Why a creature without a goal does not start a task that would move it.
fn why_idle(entity: &Entity, scripted_tasks: &[String], now: Duration) -> String {
    let unmet_needs = entity.brain.unmet_needs(&entity.kind.tasks, scripted_tasks);
    let (stays, moves) =
        if entity.kind.body.flies { ("hovering", "flies") } else { ("standing", "walks") };
    match entity.brain.time_left(now) {
        _ if entity.kind.is_weightless() => {
            "it has no weight, and gets no paths: it is no SeaCreature, and has no swimsUp".into()
        }
        _ if entity.kind.body.lives_in_water() && entity.walker.motion.is_dry => {
            format!("it has no footing at {}: it only swims, and there is no water", entity.cell())
        }
        _ if unmet_needs.is_empty() => format!("{stays}; its type has no task that {moves}"),
        Some(left) => format!("{stays} for up to {:.1} s more", left.as_secs_f64()),
        None if entity.brain.is_busy() => format!("{stays} for as long as that task lasts"),
        None => format!("{stays}; {}", unmet_needs.join(", ")),
    }
}

//! One sentence on what an entity is doing, or why it stands still.

use std::time::Duration;

use super::traveller::{Errand, Finish, Phase, Route};
use super::walking::Delay;
use super::{Entities, Entity};
use crate::pathfinding::{Ending, Goal, Outcome, PathQueue, Request};

/// An inquiry looks further than a creature's own search, to tell "too far" from "no way".
const INQUIRY_DEPTH: u32 = 1_000_000;

/// To follow "a path".
fn destination(errand: &Errand) -> String {
    match &errand.goal {
        Goal::Cell(cell) => format!("to {cell}"),
        Goal::AwayFrom(cell, distance) => format!("to {distance:.0} blocks away from {cell}"),
        _ => "to its goal".into(),
    }
}

impl Entity {
    /// The search that shows why its last errand found no path, if that is how it ended. It
    /// floods all that the creature can reach, so it is made only when someone asks.
    pub(crate) fn inquiry(&self) -> Option<Request> {
        let failed = self.active && matches!(self.traveller.finish(), Some(Finish::NoPath(_)));
        let from = self.walker.next_stop().filter(|_| failed)?;
        let request = self.traveller.errand()?.request(&self.kind, from);
        Some(request.with_search_depth(INQUIRY_DEPTH).explained())
    }

    /// What the end of its [inquiry](Self::inquiry) adds to the sentence, given `name` for it.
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

impl Entities {
    /// It makes no search, so it says that there was no path but not what is in the way.
    pub(crate) fn why(&self, entity: &Entity, queue: &PathQueue, now: Duration) -> String {
        match entity.player_distance {
            Some(distance) if !entity.active => format!(
                "inactive: no player within {} blocks; the nearest is {distance:.0} away",
                self.settings.active_distance_blocks
            ),
            _ => format!("task {}: {}", entity.task(), self.doings(entity, queue, now)),
        }
    }

    /// What to add about a recent order that found no path, and its [inquiry](Entity::inquiry).
    /// `None` while [`why`](Self::why) tells of that failure itself.
    pub(crate) fn failed_order(
        &self,
        entity: &Entity,
        now: Duration,
    ) -> Option<(String, Option<Request>)> {
        let order = self.failed_orders.get(&entity.id)?;
        let goal = entity.inquiry().map(|request| request.goal);
        let is_told = matches!(goal, Some(Goal::Cell(cell)) if cell == order.to);
        let ago = now.saturating_sub(order.at).as_secs();
        let words = format!("; {ago} s ago it was sent to {} and found no path", order.to);
        (!is_told).then(|| (words, order.inquiry.clone()))
    }

    fn doings(&self, entity: &Entity, queue: &PathQueue, now: Duration) -> String {
        let Entity { traveller, walker, .. } = entity;
        let goal = traveller.errand().map(destination).unwrap_or_default();
        let cooldown = traveller.cooldown_left(queue.settings(), now).as_secs_f64();
        match traveller.phase() {
            _ if walker.motion.awaits_chunk => {
                format!("waiting for the chunk at {} to load", entity.cell())
            }
            Some(Phase::Walking(route)) => self.progress(entity, route, &goal),
            _ if cooldown > 0.0 => format!(
                "in cooldown for {cooldown:.1} s after {} failures{}",
                queue.settings().failure_cooldown_after_failures,
                failure(entity).map(|failure| format!("; {failure}")).unwrap_or_default()
            ),
            _ if walker.is_on_a_link() => "crossing to the end of a link".into(),
            _ if walker.next_stop().is_none() => "falling, floating or sliding to a rest".into(),
            Some(Phase::Dropped { reason, .. }) => format!("its task was dropped: {reason}"),
            Some(Phase::DueAt(_)) => format!("its way {goal} was cut, and it tries once more soon"),
            Some(Phase::Waiting(_)) => format!("waiting for a path {goal}"),
            Some(_) if traveller.in_line => {
                format!("waiting for room in the queue, to ask for a path {goal}")
            }
            Some(_) => format!("about to ask for a path {goal}"),
            None => failure(entity).unwrap_or_else(|| leisure(entity, now)),
        }
    }

    fn progress(&self, entity: &Entity, route: &Route, goal: &str) -> String {
        match (entity.walker.delay(), route.path.link_to(route.next)) {
            (Some(Delay::Opening(door)), _) => format!("opening the door at {door}"),
            (Some(Delay::Closing(door)), _) => format!("waiting for the door at {door} to close"),
            (Some(Delay::Behind(other)), _) if let Some(other) = self.slots.get(other) => {
                let Entity { id, kind, .. } = other;
                format!("queuing behind {id} {} at {}", kind.code, other.cell())
            }
            (_, Some((name, _))) => format!("taking the link {name}, on its path {goal}"),
            _ if entity.waypoints().len() == 1 => format!("walking, 1 waypoint {goal}"),
            _ => format!("walking, {} waypoints {goal}", entity.waypoints().len()),
        }
    }
}

/// How its last errand failed, if it did.
fn failure(entity: &Entity) -> Option<String> {
    let (errand, here) = (entity.traveller.errand()?, entity.cell());
    let goal = destination(errand);
    Some(match entity.traveller.finish()? {
        Finish::Arrived => return None,
        Finish::NoPath(Outcome::SearchLimit) => {
            format!("it found no path {goal} within its searchDepth of {}", errand.search_depth)
        }
        Finish::NoPath(Outcome::StartBlocked) => {
            format!("it has no footing at {here} for a path {goal}")
        }
        Finish::NoPath(Outcome::Unloaded) => format!("it found no path {goal} in the loaded world"),
        Finish::NoPath(_) => format!("it found no path {goal}"),
        Finish::Stuck => format!("it got stuck at {here}, on its path {goal}"),
        Finish::SearchFailed => format!("its search for a path {goal} failed; the log says why"),
    })
}

/// Why one who has no errand takes up none.
fn leisure(entity: &Entity, now: Duration) -> String {
    let hindrances = entity.brain.hindrances(&entity.kind);
    match entity.brain.time_left(now) {
        _ if entity.kind.is_weightless() => "it flies, and no path leads through the air".into(),
        _ if entity.kind.body.lives_in_water() && entity.walker.motion.is_dry => {
            format!("it has no footing at {}: it only swims, and there is no water", entity.cell())
        }
        _ if hindrances.is_empty() => "standing; its type has no task that walks".into(),
        Some(left) => format!("standing for up to {:.1} s more", left.as_secs_f64()),
        None if entity.brain.is_busy() => "standing for as long as that task lasts".into(),
        None => format!("standing; {}", hindrances.join(", ")),
    }
}

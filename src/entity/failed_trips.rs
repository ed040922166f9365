//! Notices a creature that fails to reach the same place again and again, for `/stratum doctor`.
//!
//! The places that count are its home, and those that a script or an operator sends it to. A wolf
//! that cannot get at a sheep is no fault.

use std::collections::BTreeMap;
use std::time::Duration;

use super::creature::Entity;
use super::navigation::MoveResult;
use crate::pathfinding::{Goal, Request};
use crate::world::{Cell, EntityId};

/// So many failures in a row are worth telling.
const MIN_FAILURES: u32 = 3;
/// Goals this near to each other, along every axis, are the same place.
const SAME_PLACE: u32 = 2;
/// A creature that has not tried for this long is forgotten.
const KEPT: Duration = Duration::from_secs(600);

#[derive(Default)]
pub(crate) struct FailedTrips(BTreeMap<EntityId, FailedTrip>);

pub(crate) struct FailedTrip {
    pub(crate) goal: Cell,
    pub(crate) is_home: bool,
    pub(crate) failures: u32,
    /// The search that explains the last failure. `None` if the creature got stuck on its path.
    pub(crate) inquiry: Option<Request>,
    last: Duration,
}

pub(super) fn is_same_place(a: Cell, b: Cell) -> bool {
    [a.x.abs_diff(b.x), a.y.abs_diff(b.y), a.z.abs_diff(b.z)]
        .iter()
        .all(|apart| *apart <= SAME_PLACE)
}

impl FailedTrips {
    /// Takes note of how a creature's move goal has just ended.
    pub(super) fn note(&mut self, entity: &Entity, now: Duration) {
        let move_goal = entity.navigator.move_goal().map(|move_goal| &move_goal.goal);
        let (Some(&Goal::Cell(goal)), Some(result)) = (move_goal, entity.navigator.result()) else {
            return;
        };
        let earlier = self.0.get(&entity.id).filter(|trip| now < trip.last + KEPT);
        let repeated = earlier.filter(|trip| is_same_place(trip.goal, goal));
        if result == MoveResult::Arrived {
            if repeated.is_some() {
                self.0.remove(&entity.id);
            }
            return;
        }
        let is_home = is_same_place(goal, Cell::containing(entity.brain.home().into()));
        let was_sent = entity.brain.is_obeying() || entity.brain.runs_script(&entity.kind.tasks);
        // One place is kept for each creature, and its home comes first.
        let replaces = was_sent && !earlier.is_some_and(|trip| trip.is_home);
        if is_home || replaces {
            let failures = repeated.map_or(0, |trip| trip.failures).saturating_add(1);
            let trip = FailedTrip { goal, is_home, failures, inquiry: entity.inquiry(), last: now };
            self.0.insert(entity.id, trip);
        }
    }

    pub(super) fn forget(&mut self, id: EntityId) {
        self.0.remove(&id);
    }

    /// The creatures that have failed again and again, by id.
    pub(crate) fn repeated(&self, now: Duration) -> impl Iterator<Item = (EntityId, &FailedTrip)> {
        let all = self.0.iter().map(|(id, trip)| (*id, trip));
        all.filter(move |(_, trip)| trip.failures >= MIN_FAILURES && now < trip.last + KEPT)
    }
}

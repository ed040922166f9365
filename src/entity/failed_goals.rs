//! Keeps each creature's last goal that had no path. Its AI moves on at once, so without this the
//! failure could be seen only for a moment.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::creature::Entity;
use super::failed_trips::is_same_place;
use super::navigation::{MoveGoal, MoveResult};
use crate::pathfinding::Request;
use crate::world::{Cell, EntityId};

const KEPT: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(crate) struct FailedGoals(FxHashMap<EntityId, FailedGoal>);

/// Who chose a goal. A failure is not replaced by that of an earlier variant.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Chooser {
    Chance,
    Task,
    Order,
}

#[derive(Clone)]
pub(crate) struct FailedGoal {
    pub(super) move_goal: MoveGoal,
    pub(super) chooser: Chooser,
    pub(crate) at: Duration,
    /// The search that names the obstacle.
    pub(crate) inquiry: Option<Request>,
}

impl FailedGoal {
    /// The entity's last move goal, if it had no path.
    fn of(entity: &Entity, at: Duration) -> Option<Self> {
        let Entity { navigator, brain, .. } = entity;
        let move_goal = navigator.move_goal().filter(|_| navigator.found_no_path())?.clone();
        let chooser = match entity.task() {
            _ if brain.is_obeying() => Chooser::Order,
            task if task.contains("wander") => Chooser::Chance,
            _ => Chooser::Task,
        };
        Some(Self { move_goal, chooser, at, inquiry: entity.inquiry() })
    }

    pub(crate) fn cell(&self) -> Option<Cell> {
        self.move_goal.cell()
    }
}

impl FailedGoals {
    /// Takes note of how a creature's move goal has just ended.
    pub(super) fn note(&mut self, entity: &Entity, now: Duration) {
        let earlier = self.recent(entity.id, now);
        if let Some(failed) = FailedGoal::of(entity, now) {
            if earlier.is_none_or(|earlier| earlier.chooser <= failed.chooser) {
                self.0.insert(entity.id, failed);
            }
        } else if entity.navigator.result() == Some(MoveResult::Arrived)
            && let Some(goal) = earlier.and_then(FailedGoal::cell)
            && is_same_place(goal, entity.cell())
        {
            self.forget(entity.id);
        }
    }

    pub(super) fn forget(&mut self, id: EntityId) {
        self.0.remove(&id);
    }

    /// The failure of the last minute.
    pub(super) fn recent(&self, id: EntityId, now: Duration) -> Option<&FailedGoal> {
        self.0.get(&id).filter(|failed| now < failed.at + KEPT)
    }

    /// The failure of the last minute, or an older one if the creature has had no goal since.
    pub(crate) fn latest(&self, entity: &Entity, now: Duration) -> Option<&FailedGoal> {
        let is_last = entity.navigator.found_no_path();
        self.0.get(&entity.id).filter(|failed| is_last || now < failed.at + KEPT)
    }
}

//! What operators and scripts tell an entity to do.

use std::sync::Arc;

use glam::DVec3;

use super::events::WalkEndReason;
use super::movement::Walker;
use super::navigation::{MoveGoal, MoveResult};
use super::{DamageCause, Entities, EntityEvent, WalkEnd};
use crate::nav::ExtraCosts;
use crate::world::{Cell, EntityId};

const ORDERED_SPEED: f64 = 4.0;
const ORDERED_SEARCH_DEPTH: u32 = 1_000_000;

fn cut_short(id: EntityId, to: Cell, reason: WalkEndReason) -> EntityEvent {
    EntityEvent::WalkEnded(id, WalkEnd { reason, to: Some(to), is_ordered: true })
}

impl Entities {
    /// Sends an entity to a cell, in place of whatever it was doing. Its AI resumes afterward.
    pub(crate) fn order_to(&mut self, id: EntityId, cell: Cell) {
        if let Some(entity) = self.get_mut(id) {
            entity.brain.obey();
        }
        self.walk(id, cell, None, ExtraCosts::default());
        self.orders.insert(id, cell);
        self.failed_goals.forget(id);
    }

    /// The entities that are on their way under an order.
    pub(crate) fn ordered(&self) -> impl Iterator<Item = EntityId> {
        self.orders.keys().copied()
    }

    /// Puts an entity somewhere, at rest. Its AI waits until it has next been sent somewhere.
    pub(crate) fn carry(&mut self, id: EntityId, position: DVec3) {
        if let Some(entity) = self.get_mut(id) {
            entity.brain.obey();
            entity.navigator.forget();
            entity.walker = Walker::held_at(position);
        }
        if let Some(key) = self.key(id) {
            self.reservations.release(key);
        }
    }

    /// Logs how each order that is over has ended.
    pub(super) fn report_orders(&mut self) {
        for (id, cell) in std::mem::take(&mut self.orders) {
            if self.get(id).is_some_and(|entity| entity.navigator.is_under_order()) {
                self.orders.insert(id, cell);
            } else {
                self.log_order(id, cell);
            }
        }
    }

    /// For an order that is over, or that another is about to replace.
    fn log_order(&self, id: EntityId, cell: Cell) {
        let navigator = self.get(id).map(|entity| &entity.navigator);
        match navigator.map(|navigator| (navigator.is_underway(), navigator.result())) {
            Some((true, _)) => log::info!("Entity {id} was sent elsewhere on its way to {cell}"),
            Some((_, Some(MoveResult::Arrived))) => log::info!("Entity {id} has arrived at {cell}"),
            Some((_, Some(MoveResult::NoPath(outcome)))) => {
                log::warn!("Entity {id} has no path to {cell}: {outcome}");
            }
            _ => log::warn!("Entity {id} has given up on its way to {cell}"),
        }
    }

    /// Called before another walk can end, whose result would be taken for the order's.
    fn close_order(&mut self, id: EntityId) {
        if let Some(cell) = self.orders.remove(&id) {
            self.log_order(id, cell);
        }
    }

    /// Like [`order_to`](Self::order_to), but nothing is logged, and a running scripted task goes
    /// on. `speed` is in blocks a second, and `costs` count for this walk alone.
    pub(crate) fn walk(&mut self, id: EntityId, cell: Cell, speed: Option<f64>, costs: ExtraCosts) {
        self.close_order(id);
        let Some(entity) = self.get_mut(id) else { return };
        if !entity.brain.runs_script(&entity.kind.tasks) {
            entity.brain.obey();
        }
        entity.brain.sent_by = None;
        let speed = speed.unwrap_or(ORDERED_SPEED);
        let move_goal = MoveGoal::new(cell.into(), 0, ORDERED_SEARCH_DEPTH, speed);
        entity.navigator.go(MoveGoal { costs, is_ordered: true, ..move_goal });
        entity.navigator.wait_for_edits();
        if let Some(earlier) = self.ordered_walks.insert(id, cell) {
            self.happenings.push(cut_short(id, earlier, WalkEndReason::Replaced));
        }
    }

    /// Puts the paths of the walk that has just been ordered down to a mod.
    pub(crate) fn attribute_walk(&mut self, id: EntityId, modid: Arc<str>) {
        if let Some(entity) = self.get_mut(id) {
            entity.brain.sent_by = Some(modid);
        }
    }

    /// Tells of the ordered walks that the AI has stopped or taken over.
    pub(super) fn report_interrupted_walks(&mut self) {
        let mut walks = std::mem::take(&mut self.ordered_walks);
        let goes_on = |id| self.get(id).is_some_and(|entity| entity.navigator.is_under_order());
        for (id, to) in Vec::from_iter(walks.extract_if(.., |id, _| !goes_on(*id))) {
            self.close_order(id);
            self.happenings.push(cut_short(id, to, WalkEndReason::Interrupted));
        }
        self.ordered_walks = walks;
    }

    pub(crate) fn set_health(&mut self, id: EntityId, health: f64) {
        let Some(entity) = self.get_mut(id) else { return };
        let lost = entity.health - health.max(0.0);
        entity.health = health.min(entity.kind.max_health);
        let event = (lost > 0.0).then(|| entity.damaged(lost, DamageCause::Script));
        self.happenings.extend(event);
    }

    /// Replaces [`Entity::data`].
    pub(crate) fn set_data(&mut self, id: EntityId, data: Option<Arc<str>>) {
        if let Some(key) = self.key(id) {
            self.slots[key].data = data;
        }
    }

    /// A script's answer to a [`ScriptCall`](super::ScriptCall): whether its task should run.
    pub(crate) fn answer_script_call(&mut self, id: EntityId, task: usize, run: bool) {
        if let Some(entity) = self.get_mut(id) {
            entity.brain.script_says(task, run);
        }
    }
}

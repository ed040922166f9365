//! What operators and scripts tell an entity to do.

use std::time::Duration;

use glam::DVec3;

use super::traveller::{Errand, Finish};
use super::walking::Walker;
use super::{Entities, Entity};
use crate::pathfinding::Request;
use crate::world::{Cell, EntityId};

const ORDERED_SPEED: f64 = 4.0;
const ORDERED_SEARCH_DEPTH: u32 = 1_000_000;
const FAILURE_KEPT: Duration = Duration::from_secs(60);

/// An order that found no path. The AI resumes at once, long before anyone can ask why.
pub(super) struct FailedOrder {
    pub(super) to: Cell,
    pub(super) at: Duration,
    pub(super) inquiry: Option<Request>,
}

impl Entities {
    /// Sends an entity to a cell, in place of whatever it was doing. Its AI resumes afterward.
    pub(crate) fn order_to(&mut self, id: EntityId, cell: Cell) {
        self.get_mut(id).into_iter().for_each(|entity| entity.brain.obey());
        self.walk(id, cell, None);
        self.get_mut(id).into_iter().for_each(|entity| entity.traveller.heed_edits());
        self.orders.insert(id, cell);
        self.failed_orders.remove(&id);
    }

    /// Those that are on their way under an order.
    pub(crate) fn ordered(&self) -> impl Iterator<Item = EntityId> {
        self.orders.keys().copied()
    }

    /// Puts an entity somewhere, at rest. Its AI waits until it has next been sent somewhere.
    pub(crate) fn carry(&mut self, id: EntityId, position: DVec3) {
        if let Some(entity) = self.get_mut(id) {
            entity.brain.obey();
            entity.traveller.forget();
            entity.walker = Walker::held_at(position);
        }
        self.key(id).into_iter().for_each(|key| self.spots.release(key));
    }

    /// Logs how each order that is over has ended.
    pub(super) fn report_orders(&mut self, now: Duration) {
        self.failed_orders.retain(|_, order| now.saturating_sub(order.at) < FAILURE_KEPT);
        for (id, cell) in std::mem::take(&mut self.orders) {
            match self
                .get(id)
                .map(|entity| (entity.traveller.is_underway(), entity.traveller.finish()))
            {
                Some((true, _)) => _ = self.orders.insert(id, cell),
                Some((_, Some(Finish::Arrived))) => log::info!("Entity {id} has arrived at {cell}"),
                Some((_, Some(Finish::NoPath(outcome)))) => {
                    log::warn!("Entity {id} has no path to {cell}: {outcome}");
                    let inquiry = self.get(id).and_then(Entity::inquiry);
                    self.failed_orders.insert(id, FailedOrder { to: cell, at: now, inquiry });
                }
                _ => log::warn!("Entity {id} has given up on its way to {cell}"),
            }
        }
    }

    /// The same, but a scripted task that is running goes on. `speed` is in blocks a second.
    pub(crate) fn walk(&mut self, id: EntityId, cell: Cell, speed: Option<f64>) {
        if let Some(entity) = self.get_mut(id) {
            if !entity.brain.runs_script(&entity.kind) {
                entity.brain.obey();
            }
            let speed = speed.unwrap_or(ORDERED_SPEED);
            entity.traveller.go(Errand {
                goal: cell.into(),
                tolerance: 0,
                search_depth: ORDERED_SEARCH_DEPTH,
                speed,
            });
        }
    }

    pub(crate) fn set_health(&mut self, id: EntityId, health: f64) {
        if let Some(entity) = self.get_mut(id) {
            entity.health = health.min(entity.kind.max_health);
        }
    }

    /// A script's answer to a [`ScriptCall`](super::ScriptCall): whether its task should run.
    pub(crate) fn answer_script_call(&mut self, id: EntityId, task: usize, run: bool) {
        self.get_mut(id).into_iter().for_each(|entity| entity.brain.script_says(task, run));
    }
}

//! What happens to entities in a tick, for the server to pass on to plug-ins.

use std::fmt;
use std::sync::Arc;

use glam::DVec3;

use super::navigation::MoveResult;
use super::{CreatureType, Entity};
use crate::world::{Cell, EntityId};

pub(crate) enum EntityEvent {
    Spawned(EntityId),
    /// It was dormant, and is back in the world.
    Loaded(EntityId),
    /// It has become dormant.
    Unloaded(Identity),
    /// By its type's `despawn` behaviour.
    Despawned(Identity),
    /// By a command or a script.
    Removed(Identity),
    Died(Identity),
    Damaged(Identity, DamageTaken),
    WalkEnded(EntityId, WalkEnd),
}

/// An entity as of an event. It may have left the world by the time that the event is read.
pub(crate) struct Identity {
    pub(crate) id: EntityId,
    pub(crate) kind: Arc<CreatureType>,
    pub(crate) position: DVec3,
    pub(crate) data: Option<Arc<str>>,
}

pub(crate) struct DamageTaken {
    pub(crate) amount: f64,
    pub(crate) cause: DamageCause,
    pub(crate) health_left: f64,
}

#[derive(Clone, Copy)]
pub(crate) enum DamageCause {
    Attack(EntityId),
    Fall,
    Burn,
    /// It has fallen out of the world.
    Void,
    Script,
}

pub(crate) struct WalkEnd {
    pub(crate) reason: WalkEndReason,
    /// `None` if it was heading for no one cell, as when it flees.
    pub(crate) to: Option<Cell>,
    /// A script or an operator sent it, and not a built-in task.
    pub(crate) is_ordered: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum WalkEndReason {
    Ended(MoveResult),
    /// Another task took over, or the walk's own task ended.
    Interrupted,
    /// It was sent somewhere else.
    Replaced,
}

impl Entity {
    pub(super) fn identity(&self) -> Identity {
        let (kind, data) = (self.kind.clone(), self.data.clone());
        Identity { id: self.id, kind, position: self.position(), data }
    }

    /// The event for damage that has been taken off its health already.
    pub(super) fn damaged(&self, amount: f64, cause: DamageCause) -> EntityEvent {
        let damage = DamageTaken { amount, cause, health_left: self.health.max(0.0) };
        EntityEvent::Damaged(self.identity(), damage)
    }

    /// The event for the move goal that has just come to its end.
    pub(super) fn walk_ended(&self) -> Option<EntityEvent> {
        let reason = WalkEndReason::Ended(self.navigator.result()?);
        let move_goal = self.navigator.move_goal()?;
        let end = WalkEnd { reason, to: move_goal.cell(), is_ordered: move_goal.is_ordered };
        Some(EntityEvent::WalkEnded(self.id, end))
    }
}

impl DamageCause {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Attack(_) => "attack",
            Self::Fall => "fall",
            Self::Burn => "burn",
            Self::Void => "void",
            Self::Script => "script",
        }
    }
}

impl fmt::Display for WalkEndReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ended(MoveResult::Arrived) => f.write_str("arrived"),
            Self::Ended(MoveResult::NoPath(outcome)) => outcome.fmt(f),
            Self::Ended(MoveResult::Stuck) => f.write_str("stuck"),
            Self::Ended(MoveResult::SearchFailed) => f.write_str("failed"),
            Self::Interrupted => f.write_str("interrupted"),
            Self::Replaced => f.write_str("replaced"),
        }
    }
}

//! One living entity.

use std::sync::Arc;

use glam::DVec3;

use super::ai::Brain;
use super::despawn::DespawnTimers;
use super::movement::Walker;
use super::navigation::{MoveResult, Navigator};
use super::spatial_grid::GridEntry;
use super::{CreatureType, EntityKey};
use crate::pathfinding::{Source, TaskOptions};
use crate::world::{Cell, EntityId};

pub(crate) struct Entity {
    pub(crate) id: EntityId,
    pub(crate) kind: Arc<CreatureType>,
    pub(crate) health: f64,
    /// Near enough to a player to think.
    pub(crate) active: bool,
    /// What scripts keep with it: the text of a JSON object, by modid. As text it is small, and a
    /// save shares it.
    pub(crate) data: Option<Arc<str>>,
    /// `None` while there is no player.
    pub(super) player_distance: Option<f64>,
    pub(super) despawn_timers: DespawnTimers,
    pub(super) walker: Walker,
    pub(super) navigator: Navigator,
    /// Boxed, so that the fields which movement reads every tick share fewer cache lines.
    pub(super) brain: Box<Brain>,
}

impl Entity {
    /// The middle of its feet.
    pub(crate) fn position(&self) -> DVec3 {
        self.walker.position()
    }

    pub(crate) fn cell(&self) -> Cell {
        Cell::containing(self.position().into())
    }

    #[cfg(test)]
    pub(crate) fn is_inside_a_block(&self, world: &crate::world::World) -> bool {
        let (bounds, mut colliders) = (self.kind.body.bounds(self.position().into()), Vec::new());
        crate::nav::gather(world.blocks(), &self.kind.body, &bounds, &mut colliders);
        colliders
            .iter()
            .any(|collider| collider.is_solid_now() && collider.bounds.overlaps(&bounds))
    }

    pub(super) fn grid_entry(&self, key: EntityKey) -> GridEntry {
        GridEntry {
            key,
            id: self.id,
            position: self.position(),
            kind: self.kind.index,
            width: self.kind.body.width,
            height: self.kind.body.height,
            injury: 1.0 - self.health / self.kind.max_health,
        }
    }

    /// The code of the AI task that it is running.
    pub(crate) fn task(&self) -> &str {
        if self.active { self.brain.task(&self.kind.tasks) } else { "inactive" }
    }

    /// `walking`, `arrived`, `failed` or `standing`.
    pub(crate) fn walk_state(&self) -> &'static str {
        match self.navigator.result() {
            _ if self.navigator.is_underway() => "walking",
            Some(MoveResult::Arrived) => "arrived",
            Some(_) => "failed",
            None => "standing",
        }
    }

    /// Whether it gave up its last path because its body could not follow it.
    pub(crate) fn is_stuck(&self) -> bool {
        !self.navigator.is_underway() && matches!(self.navigator.result(), Some(MoveResult::Stuck))
    }

    /// The waypoints that it has yet to reach.
    pub(crate) fn waypoints(&self) -> &[[f64; 3]] {
        self.navigator.waypoints()
    }

    /// Whom its next path request is put down to.
    pub(crate) fn source(&self) -> Source<'_> {
        let (task, modid) = self.brain.mover(&self.kind.tasks);
        Source { modid: modid.or(Some(&self.kind.modid)), creature: Some(&self.kind.code), task }
    }

    /// How the queue should rank a path request of this entity.
    pub(crate) fn task_options(&self) -> TaskOptions {
        TaskOptions {
            owner: Some(self.id),
            player_distance: self.player_distance,
            bulk: false,
            exempt_from_far_rule: self.kind.exempt_from_far_rule,
        }
    }
}

//! One living entity.

use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;

use super::CreatureType;
use super::ai::Brain;
use super::traveller::{Finish, Traveller};
use super::walking::Walker;
use crate::pathfinding::TaskOptions;
use crate::world::{Cell, EntityId};

pub(crate) struct Entity {
    pub(crate) id: EntityId,
    pub(crate) kind: Arc<CreatureType>,
    pub(crate) health: f64,
    /// Near enough to a player to think.
    pub(crate) active: bool,
    /// `None` while there is no player.
    pub(super) player_distance: Option<f64>,
    pub(super) last_near_player: Duration,
    pub(super) walker: Walker,
    pub(super) traveller: Traveller,
    /// Apart, so that the fields which every step reads lie closer together.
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
        let (bounds, mut pieces) = (self.kind.body.bounds(self.position().into()), Vec::new());
        crate::nav::gather(world.blocks(), &self.kind.body, &bounds, &mut pieces);
        pieces.iter().any(|piece| piece.is_solid_now() && piece.bounds.overlaps(&bounds))
    }

    /// The code of the AI task that it is running.
    pub(crate) fn task(&self) -> &str {
        if self.active { self.brain.task(&self.kind) } else { "inactive" }
    }

    /// `walking`, `arrived`, `failed` or `standing`.
    pub(crate) fn walk_state(&self) -> &'static str {
        match self.traveller.finish() {
            _ if self.traveller.is_underway() => "walking",
            Some(Finish::Arrived) => "arrived",
            Some(_) => "failed",
            None => "standing",
        }
    }

    /// The waypoints that it has yet to reach.
    pub(crate) fn waypoints(&self) -> &[[f64; 3]] {
        self.traveller.waypoints()
    }

    /// What the queue should know about a task of its own.
    pub(crate) fn task_options(&self) -> TaskOptions {
        TaskOptions {
            owner: Some(self.id),
            player_distance: self.player_distance,
            bulk: false,
            exempt_from_far_rule: self.kind.exempt_from_far_rule,
        }
    }
}

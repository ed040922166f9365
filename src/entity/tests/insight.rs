//! What the simulation of the server has to know of an entity, and the product does not.

use crate::entity::Entity;
use crate::entity::traveller::Phase;
use crate::pathfinding::PathfinderTask;

impl Entity {
    pub(crate) fn is_on_a_link(&self) -> bool {
        self.walker.is_on_a_link()
    }

    pub(crate) fn awaited_task(&self) -> Option<&PathfinderTask> {
        let Phase::Waiting(task) = self.traveller.phase()? else { return None };
        Some(task)
    }
}

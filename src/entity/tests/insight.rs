//! What the simulation of the server has to know of an entity, and the product does not.

use crate::entity::Entity;
use crate::entity::navigation::NavigatorState;
use crate::pathfinding::PathfinderTask;

impl Entity {
    pub(crate) fn is_on_a_link(&self) -> bool {
        self.walker.is_on_a_link()
    }

    pub(crate) fn awaited_task(&self) -> Option<&PathfinderTask> {
        let NavigatorState::Waiting(task) = self.navigator.state()? else { return None };
        Some(task)
    }
}

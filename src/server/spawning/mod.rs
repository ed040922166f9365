//! Puts creatures and simulated players into the world, and replaces those that leave it.

mod population;
mod spawner;

use std::time::Duration;

pub(super) use population::Population;
pub(super) use spawner::Spawner;

use super::level::Level;
use crate::mods::Content;
use crate::pathfinding::PathQueue;
use crate::world::ChunkGroup;

pub(super) const MAX_ENTITIES: usize = 200_000;

pub(super) struct Spawning {
    pub(super) population: Population,
    /// `None` when the population was given on the command line.
    pub(super) spawner: Option<Spawner>,
}

impl Spawning {
    /// Removes the dead and the despawned, and spawns what is due.
    pub(super) fn tick(
        &mut self,
        content: &Content,
        level: &mut Level,
        queue: &mut PathQueue,
        now: Duration,
    ) {
        let gone = level.entities.reap(queue);
        self.population.replace(&gone, level, now);
        if let Some(spawner) = &mut self.spawner {
            spawner.tick(content, level, now);
        }
    }

    /// Spawns the creatures that come with a group of generated terrain, at its first load.
    /// `dormant` creatures count toward the limit on entities.
    pub(super) fn populate(
        &mut self,
        group: ChunkGroup,
        dormant: usize,
        content: &Content,
        level: &mut Level,
        now: Duration,
    ) {
        let is_generated = level.world.village.is_some();
        if is_generated && let Some(spawner) = &mut self.spawner {
            let room = MAX_ENTITIES.saturating_sub(level.entities.len() + dormant);
            spawner.populate_terrain(group, room, content, level, now);
        }
    }

    /// Whether [`populate`](Self::populate) may spawn anything, and so must not run twice for a group.
    pub(super) fn spawns_with_terrain(&self, content: &Content) -> bool {
        self.spawner.is_some() && content.spawn_rules.iter().any(|rule| rule.at_worldgen)
    }
}

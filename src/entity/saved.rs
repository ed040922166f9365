//! What is kept of an entity while the server is down, or while its chunk is not loaded.
//!
//! Paths, running tasks and moods are not kept: the AI takes up again by itself.

use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::{CreatureType, Entities, Entity, EntityEvent};
use crate::pathfinding::PathQueue;
use crate::world::{Cell, ChunkPos, EntityId};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SavedEntity {
    pub(crate) id: u64,
    /// Shared, so that a snapshot allocates nothing for each entity.
    pub(crate) code: Arc<str>,
    /// In the middle of a move, this is the stance that the move began at.
    pub(crate) position: [f64; 3],
    pub(crate) health: f64,
    /// Where it was spawned, which its wandering is tied to.
    pub(crate) home: [f64; 3],
    /// See [`Entity::data`].
    pub(crate) data: Option<Arc<str>>,
}

impl SavedEntity {
    fn of(entity: &Entity, code: Arc<str>) -> Self {
        Self {
            id: entity.id.0,
            code,
            position: entity.walker.last_stop().into(),
            health: entity.health,
            home: entity.brain.home().into(),
            data: entity.data.clone(),
        }
    }

    pub(crate) fn chunk(&self) -> ChunkPos {
        chunk_of(self.position.into())
    }
}

fn chunk_of(position: DVec3) -> ChunkPos {
    ChunkPos::of(Cell::containing(position.into()))
}

impl Entities {
    /// Every creature. Simulated players are not kept.
    pub(crate) fn snapshot(&self) -> Vec<SavedEntity> {
        let mut codes = FxHashMap::<&str, Arc<str>>::default();
        let creatures = self.iter().filter(|entity| !entity.kind.is_player);
        creatures
            .map(|entity| {
                let code = entity.kind.code.as_str();
                SavedEntity::of(entity, codes.entry(code).or_insert_with(|| code.into()).clone())
            })
            .collect()
    }

    /// Takes out the creatures that stand in the chunks for which `leaves` holds.
    pub(crate) fn take_out(
        &mut self,
        leaves: impl Fn(ChunkPos) -> bool,
        queue: &mut PathQueue,
    ) -> Vec<SavedEntity> {
        let leaving = self
            .iter()
            .filter(|entity| !entity.kind.is_player && leaves(chunk_of(entity.walker.last_stop())));
        let saved: Vec<_> = leaving
            .map(|entity| SavedEntity::of(entity, entity.kind.code.as_str().into()))
            .collect();
        saved.iter().for_each(|entity| self.unload(EntityId(entity.id), queue));
        saved
    }

    /// Takes out a creature that the caller keeps dormant.
    pub(crate) fn unload(&mut self, id: EntityId, queue: &mut PathQueue) {
        let unloaded = self.remove(id, queue);
        self.happenings.extend(unloaded.map(|entity| EntityEvent::Unloaded(entity.identity())));
    }

    /// Puts a creature back under its id. Returns false if the id is in use, or the saved numbers
    /// are out of range.
    pub(crate) fn restore(
        &mut self,
        saved: &SavedEntity,
        kind: &Arc<CreatureType>,
        now: Duration,
    ) -> bool {
        let SavedEntity { position, home, health, .. } = *saved;
        let id = EntityId(saved.id);
        let is_place = |place: [f64; 3]| place.iter().all(|value| value.abs() < 1e9);
        let is_sound = is_place(position) && is_place(home) && health > 0.0 && id.0 < u64::MAX / 2;
        if !is_sound || self.get(id).is_some() {
            return false;
        }
        self.reserve_ids(id.0);
        self.insert(id, kind, position.into(), home.into(), now);
        if let Some(entity) = self.get_mut(id) {
            entity.health = health.min(kind.max_health);
            entity.data.clone_from(&saved.data);
        }
        self.happenings.push(EntityEvent::Loaded(id));
        true
    }
}

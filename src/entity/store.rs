//! The slotmap of entities: who exists, and where. `phases` moves them through a tick.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;
use rustc_hash::FxHashMap;
use serde::Serialize;
use slotmap::{SecondaryMap, SlotMap};

use super::agenda::Agenda;
use super::ai::Brain;
use super::asking::Line;
use super::crowd::Crowd;
use super::orders::FailedOrder;
use super::traveller::Traveller;
use super::walking::{Doors, Spots, Walker};
use super::{CreatureType, Entity, Key, ScriptCall};
use crate::nav::Piece;
use crate::pathfinding::PathQueue;
use crate::world::{Aabb, Cell, EntityId, Random};

/// A block this far from an entity's feet, sideways, can matter to it: half the widest body,
/// a move, and a box that reaches out of its cell.
const NEARBY: f64 = 8.0;
/// How far a box reaches out of its cell, at most, and a hair more for one that only touches.
const BOX_REACH: f64 = 2.01;

/// `Performance.Creatures`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CreatureSettings {
    /// Creatures farther than this from every player are inactive. 0 is never.
    pub(crate) active_distance_blocks: u32,
}

impl Default for CreatureSettings {
    fn default() -> Self {
        Self { active_distance_blocks: 192 }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct CreatureStats {
    /// Paths that a creature began.
    pub(crate) walks: u64,
    pub(crate) arrived: u64,
    /// Paths given up because the physics would not follow them, though they were valid.
    pub(crate) stuck: u64,
    pub(crate) died: u64,
    pub(crate) despawned: u64,
}

pub(crate) enum Happening {
    Spawned(EntityId),
    Died(EntityId, Arc<CreatureType>, DVec3),
}

pub(crate) struct Entities {
    /// For the server to take, each tick.
    pub(crate) happenings: Vec<Happening>,
    /// What this tick's AI has asked of scripts.
    pub(crate) script_calls: Vec<ScriptCall>,
    pub(crate) settings: CreatureSettings,
    pub(crate) stats: CreatureStats,
    pub(super) slots: SlotMap<Key, Entity>,
    keys: FxHashMap<EntityId, Key>,
    last_id: u64,
    pub(super) agenda: SecondaryMap<Key, Agenda>,
    /// Where the players are, and who they are, in the same order.
    pub(super) players: Vec<DVec3>,
    pub(super) player_keys: Vec<Key>,
    pub(super) spots: Spots,
    pub(super) line: Line,
    /// Those who may have died or despawned in this tick.
    pub(super) leaving: Vec<Key>,
    pub(super) crowd: Crowd,
    pub(super) doors: Doors,
    pub(super) random: Random,
    pub(super) pieces: Vec<Piece>,
    pub(super) ticks: u64,
    /// Where an operator has sent each entity that is still on its way.
    pub(super) orders: BTreeMap<EntityId, Cell>,
    pub(super) failed_orders: BTreeMap<EntityId, FailedOrder>,
}

impl Entities {
    pub(crate) fn new(settings: CreatureSettings, seed: u64) -> Self {
        Self {
            settings,
            happenings: Vec::new(),
            script_calls: Vec::new(),
            stats: CreatureStats::default(),
            slots: SlotMap::with_key(),
            keys: FxHashMap::default(),
            last_id: 0,
            agenda: SecondaryMap::new(),
            players: Vec::new(),
            player_keys: Vec::new(),
            spots: Spots::default(),
            line: Line::default(),
            leaving: Vec::new(),
            crowd: Crowd::default(),
            doors: Doors::default(),
            random: Random::new(seed),
            pieces: Vec::new(),
            ticks: 0,
            orders: BTreeMap::new(),
            failed_orders: BTreeMap::new(),
        }
    }

    pub(crate) fn spawn(
        &mut self,
        kind: &Arc<CreatureType>,
        position: DVec3,
        now: Duration,
    ) -> EntityId {
        self.last_id += 1;
        let id = EntityId(self.last_id);
        self.insert(id, kind, position, position, now);
        self.happenings.push(Happening::Spawned(id));
        id
    }

    /// The highest id that has been given out.
    pub(crate) fn last_id(&self) -> u64 {
        self.last_id
    }

    /// Gives out no id up to this one, from now on.
    pub(crate) fn reserve_ids(&mut self, last: u64) {
        self.last_id = self.last_id.max(last.min(u64::MAX / 2));
    }

    pub(super) fn insert(
        &mut self,
        id: EntityId,
        kind: &Arc<CreatureType>,
        position: DVec3,
        home: DVec3,
        now: Duration,
    ) {
        if kind.is_player {
            self.players.push(position);
        }
        let player_distance = nearest(&self.players, position);
        let key = self.slots.insert(Entity {
            id,
            kind: kind.clone(),
            health: kind.max_health,
            active: self.settings.is_active(player_distance),
            player_distance,
            last_near_player: now,
            walker: Walker::at(position),
            traveller: Traveller::default(),
            brain: Box::new(Brain::new(kind, home, now, &mut self.random)),
        });
        self.keys.insert(id, key);
        self.agenda.insert(key, Agenda::new(id));
        self.crowd.add(key, &self.slots[key]);
        self.player_keys.extend(kind.is_player.then_some(key));
    }

    pub(crate) fn remove(&mut self, id: EntityId, queue: &mut PathQueue) -> Option<Entity> {
        let key = self.keys.remove(&id)?;
        let mut entity = self.slots.remove(key)?;
        self.agenda.remove(key);
        self.crowd.remove(key);
        self.spots.release(key);
        if entity.kind.is_player {
            self.list_players();
        }
        queue.owner_gone(id);
        entity.traveller.stop();
        Some(entity)
    }

    pub(super) fn list_players(&mut self) {
        self.player_keys.retain(|key| self.slots.contains_key(*key));
        self.players.clear();
        self.players.extend(self.player_keys.iter().map(|key| self.slots[*key].position()));
    }

    pub(super) fn key(&self, id: EntityId) -> Option<Key> {
        self.keys.get(&id).copied()
    }

    /// Wakes it, since whatever is done to it may concern its brain or its body.
    pub(super) fn get_mut(&mut self, id: EntityId) -> Option<&mut Entity> {
        let key = self.key(id)?;
        self.agenda[key].wake();
        self.slots.get_mut(key)
    }

    /// Gives each entity the type that its code now names, and removes those whose type is gone.
    pub(crate) fn retype(
        &mut self,
        find: impl Fn(&str) -> Option<Arc<CreatureType>>,
        queue: &mut PathQueue,
        now: Duration,
    ) {
        let mut orphans = Vec::new();
        self.player_keys.clear();
        for (key, entity) in &mut self.slots {
            let Some(kind) = find(&entity.kind.code) else {
                orphans.push(entity.id);
                continue;
            };
            entity.health *= kind.max_health / entity.kind.max_health.max(f64::MIN_POSITIVE);
            entity.traveller.stop();
            entity.walker.disturb();
            *entity.brain = Brain::new(&kind, entity.brain.home(), now, &mut self.random);
            self.player_keys.extend(kind.is_player.then_some(key));
            entity.kind = kind;
            self.agenda[key].wake();
            self.spots.release(key);
            self.crowd.remove(key);
            self.crowd.add(key, entity);
        }
        self.list_players();
        for id in orphans {
            self.remove(id, queue);
        }
    }

    pub(crate) fn get(&self, id: EntityId) -> Option<&Entity> {
        self.slots.get(*self.keys.get(&id)?)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Entity> {
        self.slots.values()
    }

    /// Those of the given types, or all of them.
    pub(crate) fn of_kinds(
        &self,
        kinds: Option<&[Arc<CreatureType>]>,
    ) -> impl Iterator<Item = &Entity> {
        self.iter().filter(move |entity| {
            kinds.is_none_or(|kinds| kinds.iter().any(|kind| kind.index == entity.kind.index))
        })
    }

    pub(crate) fn active_creatures(&self) -> impl Iterator<Item = &Entity> {
        self.iter().filter(|entity| entity.active && !entity.kind.is_player)
    }

    /// How many run each task, such as `12 idle, 3 seekentity`.
    pub(crate) fn census(&self) -> String {
        let mut counts = BTreeMap::new();
        self.iter().for_each(|entity| *counts.entry(entity.task()).or_insert(0) += 1);
        let parts: Vec<_> = counts.iter().map(|(task, count)| format!("{count} {task}")).collect();
        if parts.is_empty() { "none".into() } else { parts.join(", ") }
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len()
    }

    /// Where the players are.
    pub(crate) fn players(&self) -> &[DVec3] {
        &self.players
    }

    /// Whether any entity is in this space, or on its way through it.
    pub(crate) fn is_occupied(&self, space: &Aabb) -> bool {
        let mut near =
            self.crowd.over(space.grown(NEARBY)).filter_map(|seen| self.slots.get(seen.key));
        near.any(|entity| entity.walker.claim(&entity.kind.body).overlaps(space))
    }

    /// Has the entities near changed blocks look at their footing again.
    pub(crate) fn disturb(&mut self, min: Cell, max: Cell) {
        let area = Aabb::CUBE.moved(min.corner()).union(&Aabb::CUBE.moved(max.corner()));
        // The depth of water and the end of a fall are settled far above and below a body.
        let columns = area.grown(BOX_REACH);
        for seen in self.crowd.over(area.grown(NEARBY)) {
            let entity = &mut self.slots[seen.key];
            if entity.walker.claim(&entity.kind.body).overlaps_footprint(&columns) {
                entity.walker.disturb();
                self.agenda[seen.key].stir();
            }
        }
    }
}

impl CreatureSettings {
    pub(super) fn is_active(&self, player_distance: Option<f64>) -> bool {
        let limit = self.active_distance_blocks;
        limit == 0 || player_distance.is_none_or(|distance| distance <= f64::from(limit))
    }
}

pub(super) fn nearest(players: &[DVec3], position: DVec3) -> Option<f64> {
    players.iter().map(|player| player.distance_squared(position)).reduce(f64::min).map(f64::sqrt)
}

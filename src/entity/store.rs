//! The slotmap of entities: who exists, and where. `phases` moves them through a tick.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;
use rustc_hash::FxHashMap;
use slotmap::{SecondaryMap, SlotMap};

use super::ai::Brain;
use super::despawn::DespawnTimers;
use super::failed_goals::FailedGoals;
use super::failed_trips::FailedTrips;
use super::movement::{DoorTracker, Reservations, Walker};
use super::navigation::Navigator;
use super::request_line::RequestLine;
use super::spatial_grid::SpatialGrid;
use super::stats::CreatureStats;
use super::wake_schedule::WakeSchedule;
use super::{CreatureType, Entity, EntityEvent, EntityKey, ScriptCall};
use crate::nav::Collider;
use crate::pathfinding::PathQueue;
use crate::util::Random;
use crate::world::{Aabb, Cell, EntityId};

/// The farthest that a block can be from an entity's feet, sideways, and still affect it: half the
/// widest body, plus one move, plus a box that reaches out of its cell.
const NEARBY: f64 = 8.0;
/// The farthest that a box reaches out of its cell, plus a margin so that touching counts.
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

pub(crate) struct Entities {
    /// The events of this tick, which the server passes on to plug-ins.
    pub(crate) happenings: Vec<EntityEvent>,
    /// What this tick's AI has asked of scripts.
    pub(crate) script_calls: Vec<ScriptCall>,
    /// The codes of the AI tasks that a running script has defined.
    pub(crate) scripted_tasks: Vec<String>,
    pub(crate) failed_goals: FailedGoals,
    pub(crate) failed_trips: FailedTrips,
    pub(crate) settings: CreatureSettings,
    /// For tasks that do not start deep underground.
    pub(crate) sea_level: i32,
    pub(crate) stats: CreatureStats,
    pub(super) slots: SlotMap<EntityKey, Entity>,
    keys: FxHashMap<EntityId, EntityKey>,
    last_id: u64,
    pub(super) schedules: SecondaryMap<EntityKey, WakeSchedule>,
    /// Where the players are, and who they are, in the same order.
    pub(super) players: Vec<DVec3>,
    pub(super) player_keys: Vec<EntityKey>,
    pub(super) reservations: Reservations,
    pub(super) line: RequestLine,
    /// Those who may have died or despawned in this tick.
    pub(super) leaving: Vec<EntityKey>,
    pub(super) grid: SpatialGrid,
    pub(super) doors: DoorTracker,
    pub(super) random: Random,
    pub(super) colliders: Vec<Collider>,
    pub(super) ticks: u64,
    /// Where an operator has sent each entity that is still on its way.
    pub(super) orders: BTreeMap<EntityId, Cell>,
    /// The walks that scripts and operators have ordered, until their ends have been told.
    pub(super) ordered_walks: BTreeMap<EntityId, Cell>,
}

impl Entities {
    pub(crate) fn new(settings: CreatureSettings, seed: u64) -> Self {
        Self {
            settings,
            sea_level: 0,
            happenings: Vec::new(),
            script_calls: Vec::new(),
            scripted_tasks: Vec::new(),
            failed_goals: FailedGoals::default(),
            failed_trips: FailedTrips::default(),
            stats: CreatureStats::default(),
            slots: SlotMap::with_key(),
            keys: FxHashMap::default(),
            last_id: 0,
            schedules: SecondaryMap::new(),
            players: Vec::new(),
            player_keys: Vec::new(),
            reservations: Reservations::default(),
            line: RequestLine::default(),
            leaving: Vec::new(),
            grid: SpatialGrid::default(),
            doors: DoorTracker::default(),
            random: Random::new(seed),
            colliders: Vec::new(),
            ticks: 0,
            orders: BTreeMap::new(),
            ordered_walks: BTreeMap::new(),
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
        self.happenings.push(EntityEvent::Spawned(id));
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
            data: None,
            player_distance,
            despawn_timers: DespawnTimers::new(&kind.despawn, now),
            walker: Walker::at(position),
            navigator: Navigator::default(),
            brain: Box::new(Brain::new(&kind.tasks, home, now, &mut self.random)),
        });
        self.keys.insert(id, key);
        self.schedules.insert(key, WakeSchedule::new(id));
        self.grid.add(self.slots[key].grid_entry(key));
        if kind.is_player {
            self.player_keys.push(key);
        }
    }

    /// Takes an entity out for good, as a command or a script asks. Tells whether it was there.
    pub(crate) fn despawn(&mut self, id: EntityId, queue: &mut PathQueue) -> bool {
        let Some(entity) = self.remove(id, queue) else { return false };
        self.happenings.push(EntityEvent::Removed(entity.identity()));
        true
    }

    /// Causes no event: that is for the caller, who knows why it goes.
    pub(crate) fn remove(&mut self, id: EntityId, queue: &mut PathQueue) -> Option<Entity> {
        let key = self.keys.remove(&id)?;
        let mut entity = self.slots.remove(key)?;
        self.schedules.remove(key);
        self.grid.remove(key);
        self.reservations.release(key);
        if entity.kind.is_player {
            self.list_players();
        }
        self.failed_goals.forget(id);
        self.failed_trips.forget(id);
        self.ordered_walks.remove(&id);
        queue.owner_gone(id);
        entity.navigator.stop();
        Some(entity)
    }

    pub(super) fn list_players(&mut self) {
        self.player_keys.retain(|key| self.slots.contains_key(*key));
        self.players.clear();
        self.players.extend(self.player_keys.iter().map(|key| self.slots[*key].position()));
    }

    pub(super) fn key(&self, id: EntityId) -> Option<EntityKey> {
        self.keys.get(&id).copied()
    }

    /// Also wakes the entity, since any change may concern its AI or its body.
    pub(super) fn get_mut(&mut self, id: EntityId) -> Option<&mut Entity> {
        let key = self.key(id)?;
        self.schedules[key].wake();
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
            entity.navigator.stop();
            entity.walker.disturb();
            *entity.brain = Brain::new(&kind.tasks, entity.brain.home(), now, &mut self.random);
            if kind.is_player {
                self.player_keys.push(key);
            }
            entity.despawn_timers = DespawnTimers::new(&kind.despawn, now);
            entity.kind = kind;
            self.schedules[key].wake();
            self.reservations.release(key);
            self.grid.remove(key);
            self.grid.add(entity.grid_entry(key));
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
            self.grid.over(space.grown(NEARBY)).filter_map(|seen| self.slots.get(seen.key));
        near.any(|entity| entity.walker.claim(&entity.kind.body).overlaps(space))
    }

    /// Makes the entities near changed blocks check their footing again.
    pub(crate) fn disturb(&mut self, min: Cell, max: Cell) {
        let area = Aabb::CUBE.moved(min.corner()).union(&Aabb::CUBE.moved(max.corner()));
        // Height is ignored: a block far above or below a body decides how deep its water is, or
        // where its fall ends.
        let columns = area.grown(BOX_REACH);
        for seen in self.grid.over(area.grown(NEARBY)) {
            let entity = &mut self.slots[seen.key];
            if entity.walker.claim(&entity.kind.body).overlaps_footprint(&columns) {
                entity.walker.disturb();
                self.schedules[seen.key].wake_body();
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

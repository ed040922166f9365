//! What the entities do in one tick, in the order in which the server calls it.
//!
//! A brain sleeps until one of its tasks has something to do, and a body at rest until it is
//! disturbed, so a tick's cost follows what happens in it.

use std::time::Duration;

use glam::DVec3;
use slotmap::SlotMap;

use super::ai::{Effect, TaskContext};
use super::daylight::light_level;
use super::movement::{DoorsClosed, MovementContext, Walker};
use super::navigation::{AnswerContext, NavigatorState};
use super::spatial_grid::SpatialGrid;
use super::store::nearest;
use super::wake_schedule::RANGE_CHECK_TICKS;
use super::{DamageCause, Entities, Entity, EntityEvent, EntityKey};
use crate::nav::{Iteration, NavMap};
use crate::pathfinding::{PathQueue, PathfindingSettings};
use crate::threads::TickProfiler;
use crate::util::prefetch_whole;
use crate::world::{Aabb, Block, BlockSource, Cell, EntityId, World};

/// A walker farther than this from every player is moved only once in a few ticks, by all the steps
/// that are due, because the cache misses of loading it cost more than a step.
const WATCHED_DISTANCE: f64 = 32.0;
const UNWATCHED_SKIPS: u8 = 2;
/// Such a walker looks for broken moves further along its path only once in this many ticks.
const UNWATCHED_ROUTE_CHECK_TICKS: u64 = 15;
const PREFETCH_BATCH: usize = 16;
const PREFETCHED_WAYPOINTS: usize = 12;
/// This far below the world, a falling entity dies.
const VOID_DEPTH: f64 = 32.0;

/// Prefetches the memory that these entities will read when they move. Doing so in two short loops
/// lets the cache misses overlap, which takes about a tenth off the tick with 20,000 creatures.
fn prefetch_movers(
    keys: impl Iterator<Item = EntityKey> + Clone,
    slots: &SlotMap<EntityKey, Entity>,
    grid: &SpatialGrid,
    context: &MovementContext,
) {
    for key in keys.clone() {
        prefetch_whole(&slots[key]);
        if let Some(entry) = grid.get(key) {
            prefetch_whole(entry);
        }
        context.reservations.prefetch(key);
    }
    for entity in keys.map(|key| &slots[key]) {
        let ahead = entity.waypoints();
        prefetch_whole(&ahead[..ahead.len().min(PREFETCHED_WAYPOINTS)]);
        entity.walker.prefetch();
    }
}

impl Entities {
    /// One tick of AI, movement and requests for paths.
    pub(crate) fn advance(
        &mut self,
        world: &World,
        map: &NavMap,
        queue: &mut PathQueue,
        now: Duration,
        laps: &mut TickProfiler,
    ) {
        self.ticks += 1;
        self.check_ranges(world, queue, now);
        self.think(world, queue.settings(), now);
        self.report_interrupted_walks();
        laps.lap("ai tasks");
        self.move_all(world, &map.pin(), queue.settings(), now);
        self.list_players();
        laps.lap("movement");
        self.line.submit(&mut self.slots, queue, map.latest_edit(), now);
        laps.lap("path requests");
    }

    /// The world as the map and the save should see it. A door that a creature has opened is
    /// closed there, so that nobody plans through it and it is not kept open for good.
    pub(crate) fn with_doors_closed<'a>(&'a self, world: &'a World) -> impl BlockSource + 'a {
        DoorsClosed { doors: &self.doors, world }
    }

    /// Measures the distance to the players, for the entities whose turn it is, and makes them
    /// active or inactive.
    fn check_ranges(&mut self, world: &World, queue: &mut PathQueue, now: Duration) {
        let turn = (self.ticks % RANGE_CHECK_TICKS) as u8;
        for (key, schedule) in
            self.schedules.iter_mut().filter(|(_, schedule)| schedule.turn == turn)
        {
            let entity = &mut self.slots[key];
            let distance = nearest(&self.players, entity.position());
            entity.player_distance = distance;
            let feet = entity.cell();
            let light = || light_level(world.blocks(), feet, now);
            entity.despawn_timers.check(&entity.kind.despawn, distance, light, now);
            if entity.despawn_timers.expired {
                self.leaving.push(key);
            }
            let active = self.settings.is_active(distance);
            if std::mem::replace(&mut entity.active, active) != active {
                schedule.wake();
                if !active {
                    queue.owner_gone(entity.id);
                    entity.navigator.stop();
                    entity.brain.forget();
                }
            }
        }
    }

    /// Runs the AI tasks that are due.
    fn think(&mut self, world: &World, settings: &PathfindingSettings, now: Duration) {
        let mut effects = Vec::new();
        self.script_calls.clear();
        self.report_orders();
        for (key, schedule) in
            self.schedules.iter_mut().filter(|(_, schedule)| schedule.thinks_at <= now)
        {
            let entity = &mut self.slots[key];
            let Some(own) = self.grid.get(key).filter(|_| entity.active) else {
                schedule.thinks_at = Duration::MAX;
                continue;
            };
            let mut context = TaskContext {
                script_calls: &mut self.script_calls,
                own,
                body: &entity.kind.body,
                may_travel: entity.navigator.cooldown_left(settings, now).is_zero(),
                navigator: &mut entity.navigator,
                grid: &self.grid,
                blocks: world.blocks(),
                colliders: &mut self.colliders,
                random: &mut self.random,
                effects: &mut effects,
                sea_level: self.sea_level,
                now,
            };
            schedule.thinks_at =
                entity.brain.think(&entity.kind.tasks, &entity.kind.emotions, &mut context);
            schedule.moves |= entity.navigator.is_underway();
        }
        for (source, effect) in effects {
            match effect {
                Effect::Attack { victim, damage } => self.attack(source, victim, damage, now),
                Effect::AlarmHerd { target, range } => self.alarm_herd(source, target, range, now),
                Effect::Teleport(position) => self.teleport(source, position),
            }
        }
    }

    fn attack(&mut self, attacker: EntityKey, victim: EntityKey, damage: f64, now: Duration) {
        self.schedules[victim].wake();
        let cause = DamageCause::Attack(self.slots[attacker].id);
        let victim = &mut self.slots[victim];
        victim.health -= damage;
        self.happenings.extend((damage > 0.0).then(|| victim.damaged(damage, cause)));
        let health_share = victim.health / victim.kind.max_health;
        victim.brain.hurt_by(attacker, &victim.kind.emotions, health_share, now, &mut self.random);
        if victim.health <= 0.0 {
            let killer = &mut self.slots[attacker];
            killer.brain.has_eaten(&killer.kind.emotions, now);
        }
    }

    /// Sets the caller's herd on a target. Its herd is all creatures of its name, such as `wolf`.
    fn alarm_herd(&mut self, caller: EntityKey, target: EntityKey, range: f64, now: Duration) {
        let (kind, here) = (self.slots[caller].kind.clone(), self.slots[caller].position());
        let around = Aabb { min: here.into(), max: here.into() }.grown(range);
        for other in self.grid.over(around).filter(|other| ![caller, target].contains(&other.key)) {
            let member = &mut self.slots[other.key];
            if other.position.distance(here) <= range && member.kind.name() == kind.name() {
                member.brain.hear_alarm(target, &member.kind.tasks, now);
                self.schedules[other.key].wake();
            }
        }
    }

    fn teleport(&mut self, key: EntityKey, position: DVec3) {
        self.slots[key].walker = Walker::at(position);
        self.reservations.release(key);
        self.schedules[key].wake();
    }

    /// Collects finished paths, moves walkers along theirs, and lets the other bodies fall or
    /// float.
    fn move_all(
        &mut self,
        world: &World,
        iteration: &Iteration,
        settings: &PathfindingSettings,
        now: Duration,
    ) {
        let void_level = f64::from(world.bounds().0.y) - VOID_DEPTH;
        let mut context = MovementContext {
            blocks: world.blocks(),
            iteration,
            colliders: &mut self.colliders,
            doors: &mut self.doors,
            reservations: &mut self.reservations,
            random: &mut self.random,
        };
        self.line.unanswered = 0;
        let moving = self.schedules.iter_mut().filter(|(_, schedule)| schedule.moves);
        let due = moving.map(|(key, schedule)| (key, schedule.steps_due()));
        let due: Vec<_> = due.filter(|(_, steps)| *steps > 0).collect();
        for (index, &(key, steps)) in due.iter().enumerate() {
            if index.is_multiple_of(PREFETCH_BATCH) {
                let keys = due[index..].iter().take(PREFETCH_BATCH).map(|(key, _)| *key);
                prefetch_movers(keys, &self.slots, &self.grid, &context);
            }
            let schedule = &mut self.schedules[key];
            let Entity { id, kind, navigator, walker, health, active, player_distance, .. } =
                &mut self.slots[key];
            let (was_underway, stats) = (navigator.is_underway(), &mut self.stats);
            if let Some(NavigatorState::Waiting(_)) = navigator.state() {
                let random = &mut *context.random;
                navigator.receive(&mut AnswerContext { iteration, settings, now, random, stats });
                self.line.unanswered +=
                    u32::from(matches!(navigator.state(), Some(NavigatorState::Waiting(_))));
            }
            let is_watched = player_distance.is_none_or(|distance| distance <= WATCHED_DISTANCE);
            let is_route_due = (self.ticks + id.0) % UNWATCHED_ROUTE_CHECK_TICKS < u64::from(steps);
            // A walker checks each move on the live blocks, but not against links and regions.
            if is_watched || is_route_due || !iteration.overlays.is_empty() {
                navigator.check_route(iteration);
            }

            let (mut fall, mut burn, mut void) = (0.0, 0.0, 0.0);
            for _ in 0..steps {
                let (event, damage) = walker.tick(key, kind, navigator, &mut context);
                if let Some(event) = event {
                    navigator.on_event(event, stats);
                }
                fall += damage.fall * kind.fall_damage_multiplier;
                burn += damage.burn;
                if walker.delay().is_some() {
                    break;
                }
            }
            *health -= fall + burn;
            let position = walker.position();
            if position.y < void_level {
                void = std::mem::take(health);
            }
            self.grid.update(key, position, 1.0 - *health / kind.max_health);
            if *health <= 0.0 {
                *health = 0.0;
                self.leaving.push(key);
            }

            if *active && navigator.is_due(settings, now) {
                self.line.join(key, navigator, now);
            }
            schedule.moves = navigator.is_underway() || !walker.is_at_rest();
            if was_underway && !navigator.is_underway() {
                schedule.wake();
                self.ordered_walks.remove(id);
                self.failed_goals.note(&self.slots[key], now);
                self.failed_trips.note(&self.slots[key], now);
                self.happenings.extend(self.slots[key].walk_ended());
            } else if !is_watched && navigator.route().is_some() && walker.delay().is_none() {
                schedule.may_skip = UNWATCHED_SKIPS;
            }
            let damage =
                [(fall, DamageCause::Fall), (burn, DamageCause::Burn), (void, DamageCause::Void)];
            for (amount, cause) in damage {
                if amount > 0.0 {
                    self.happenings.push(self.slots[key].damaged(amount, cause));
                }
            }
        }
        for key in self.reservations.touched.drain(..) {
            self.schedules[key].wake_body();
        }
    }

    /// Opens and closes doors, and returns the cells that changed, with what they held.
    ///
    /// The map need not hear of the opening, since it reads [`Self::with_doors_closed`].
    pub(crate) fn swing_doors(
        &mut self,
        world: &mut World,
        map: &mut NavMap,
    ) -> Vec<(Cell, Block)> {
        let (mut doors, mut changed) = (std::mem::take(&mut self.doors), Vec::new());
        doors.swing(world, |space| self.is_occupied(space), &mut changed);
        self.doors = doors;
        for (cell, old) in &changed {
            self.disturb(*cell, *cell);
            if old.shape().opens_to.is_none() {
                map.block_changed(*cell);
            }
        }
        changed
    }

    /// Removes those who have died or despawned, and returns their ids.
    pub(crate) fn reap(&mut self, queue: &mut PathQueue) -> Vec<EntityId> {
        let mut gone = Vec::new();
        for key in std::mem::take(&mut self.leaving) {
            let Some(entity) = self.slots.get(key) else { continue };
            let id = entity.id;
            if entity.health <= 0.0 {
                self.stats.died += 1;
                self.happenings.push(EntityEvent::Died(entity.identity()));
            } else if entity.despawn_timers.expired {
                self.stats.despawned += 1;
                self.happenings.push(EntityEvent::Despawned(entity.identity()));
            } else {
                continue;
            }
            self.remove(id, queue);
            gone.push(id);
        }
        gone
    }
}

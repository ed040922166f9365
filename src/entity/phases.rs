//! What the entities do in one tick, in the order in which the server calls it.
//!
//! A brain sleeps until one of its tasks has something to do, and a body at rest until it is
//! disturbed, so a tick's cost follows what happens in it.

use std::time::Duration;

use slotmap::SlotMap;

use super::agenda::RANGE_CHECK_TICKS;
use super::ai::{Blow, Senses};
use super::crowd::Crowd;
use super::store::nearest;
use super::traveller::{Inbox, Phase};
use super::walking::{DoorsClosed, Terrain};
use super::{Entities, Entity, Happening, Key};
use crate::nav::{Iteration, NavMap};
use crate::pathfinding::{PathQueue, PathfindingSettings};
use crate::threads::{Laps, prefetch_whole};
use crate::world::{Block, BlockSource, Cell, EntityId, World};

/// A walker farther than this from every player is moved only once in a few ticks, by all the
/// steps that are due. Reaching it in memory costs more than a step does.
const WATCHED_DISTANCE: f64 = 32.0;
const UNWATCHED_SKIPS: u8 = 2;
const PREFETCH_BATCH: usize = 16;
const PREFETCHED_WAYPOINTS: usize = 12;
/// This far below the world, a falling entity dies.
const VOID_DEPTH: f64 = 32.0;

impl Entity {
    fn is_despawning(&self, now: Duration) -> bool {
        self.kind.despawn.is_some_and(|rule| {
            self.player_distance.is_some_and(|distance| distance >= rule.distance)
                && now.saturating_sub(self.last_near_player) > rule.after
        })
    }
}

/// Starts loading what these are about to read. In two short loops their waits overlap,
/// which takes about a tenth off the tick with 20,000 creatures.
fn prefetch_movers(
    keys: impl Iterator<Item = Key> + Clone,
    slots: &SlotMap<Key, Entity>,
    crowd: &Crowd,
    terrain: &Terrain,
) {
    for key in keys.clone() {
        prefetch_whole(&slots[key]);
        crowd.get(key).into_iter().for_each(prefetch_whole);
        terrain.spots.prefetch(key);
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
        laps: &mut Laps,
    ) {
        self.ticks += 1;
        self.check_ranges(queue, now);
        self.think(world, queue.settings(), now);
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

    /// Sees who is near a player, of those whose turn it is.
    fn check_ranges(&mut self, queue: &mut PathQueue, now: Duration) {
        let turn = (self.ticks % RANGE_CHECK_TICKS) as u8;
        for (key, agenda) in self.agenda.iter_mut().filter(|(_, agenda)| agenda.turn == turn) {
            let entity = &mut self.slots[key];
            let distance = nearest(&self.players, entity.position());
            entity.player_distance = distance;
            if entity.kind.despawn.zip(distance).is_none_or(|(rule, far)| far < rule.distance) {
                entity.last_near_player = now;
            }
            self.leaving.extend(entity.is_despawning(now).then_some(key));
            let active = self.settings.is_active(distance);
            if std::mem::replace(&mut entity.active, active) != active {
                agenda.wake();
                if !active {
                    queue.owner_gone(entity.id);
                    entity.traveller.stop();
                    entity.brain.forget();
                }
            }
        }
    }

    /// Runs the AI tasks that are due.
    fn think(&mut self, world: &World, settings: &PathfindingSettings, now: Duration) {
        let mut blows = Vec::new();
        self.script_calls.clear();
        self.report_orders(now);
        for (key, agenda) in self.agenda.iter_mut().filter(|(_, agenda)| agenda.thinks_at <= now) {
            let entity = &mut self.slots[key];
            let Some(own) = self.crowd.get(key).filter(|_| entity.active) else {
                agenda.thinks_at = Duration::MAX;
                continue;
            };
            let mut senses = Senses {
                script_calls: &mut self.script_calls,
                own,
                body: &entity.kind.body,
                may_travel: entity.traveller.cooldown_left(settings, now).is_zero(),
                traveller: &mut entity.traveller,
                crowd: &self.crowd,
                blocks: world.blocks(),
                pieces: &mut self.pieces,
                random: &mut self.random,
                blows: &mut blows,
                now,
            };
            agenda.thinks_at = entity.brain.think(&entity.kind, &mut senses);
            agenda.moves |= entity.traveller.is_underway();
        }
        for Blow { attacker, victim, damage } in blows {
            self.agenda[victim].wake();
            let victim = &mut self.slots[victim];
            victim.health -= damage;
            victim.brain.hurt_by(attacker, &victim.kind, victim.health, now, &mut self.random);
            if victim.health <= 0.0 {
                let killer = &mut self.slots[attacker];
                killer.brain.has_eaten(&killer.kind, now);
            }
        }
    }

    /// Takes the answers that have come, walks the paths, and lets the others fall or float.
    fn move_all(
        &mut self,
        world: &World,
        iteration: &Iteration,
        settings: &PathfindingSettings,
        now: Duration,
    ) {
        let void = f64::from(world.bounds().0.y) - VOID_DEPTH;
        let mut terrain = Terrain {
            blocks: world.blocks(),
            iteration,
            pieces: &mut self.pieces,
            doors: &mut self.doors,
            spots: &mut self.spots,
            random: &mut self.random,
        };
        self.line.unanswered = 0;
        let moving = self.agenda.iter_mut().filter(|(_, agenda)| agenda.moves);
        let due = moving.map(|(key, agenda)| (key, agenda.steps_due()));
        let due: Vec<_> = due.filter(|(_, steps)| *steps > 0).collect();
        for (index, &(key, steps)) in due.iter().enumerate() {
            if index.is_multiple_of(PREFETCH_BATCH) {
                let keys = due[index..].iter().take(PREFETCH_BATCH).map(|(key, _)| *key);
                prefetch_movers(keys, &self.slots, &self.crowd, &terrain);
            }
            let agenda = &mut self.agenda[key];
            let Entity { kind, traveller, walker, health, active, player_distance, .. } =
                &mut self.slots[key];
            let (was_underway, stats) = (traveller.is_underway(), &mut self.stats);
            if let Some(Phase::Waiting(_)) = traveller.phase() {
                let random = &mut *terrain.random;
                traveller.receive(&mut Inbox { iteration, settings, now, random, stats });
                self.line.unanswered +=
                    u32::from(matches!(traveller.phase(), Some(Phase::Waiting(_))));
            }
            traveller.check_route(iteration);

            for _ in 0..steps {
                let (event, harm) = walker.tick(key, kind, traveller, &mut terrain);
                event.into_iter().for_each(|event| traveller.on_event(event, stats));
                *health -= harm.fall * kind.fall_damage_multiplier + harm.burn;
                if walker.delay().is_some() {
                    break;
                }
            }
            let position = walker.position();
            self.crowd.move_to(key, position);
            if *health <= 0.0 || position.y < void {
                *health = 0.0;
                self.leaving.push(key);
            }

            if *active && traveller.is_due(settings, now) {
                self.line.join(key, traveller, now);
            }
            agenda.moves = traveller.is_underway() || !walker.is_at_rest();
            if was_underway && !traveller.is_underway() {
                agenda.wake();
            } else if player_distance.is_some_and(|distance| distance > WATCHED_DISTANCE)
                && traveller.route().is_some()
                && walker.delay().is_none()
            {
                agenda.may_skip = UNWATCHED_SKIPS;
            }
        }
        for key in self.spots.touched.drain(..) {
            self.agenda[key].stir();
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
    pub(crate) fn reap(&mut self, queue: &mut PathQueue, now: Duration) -> Vec<EntityId> {
        let mut gone = Vec::new();
        for key in std::mem::take(&mut self.leaving) {
            let Some(entity) = self.slots.get(key) else { continue };
            let id = entity.id;
            if entity.health <= 0.0 {
                self.stats.died += 1;
                self.happenings.push(Happening::Died(id, entity.kind.clone(), entity.position()));
            } else if entity.is_despawning(now) {
                self.stats.despawned += 1;
            } else {
                continue;
            }
            self.remove(id, queue);
            gone.push(id);
        }
        gone
    }
}

//! What the entities do in one tick, in the order in which the server calls it.

use std::time::Duration;

use super::ai::{Blow, Senses};
use super::doors::DoorsClosed;
use super::store::nearest;
use super::traveller::Inbox;
use super::walker::Terrain;
use super::{Entities, Entity, Happening};
use crate::nav::{Edit, Iteration, NavMap};
use crate::pathfinding::PathQueue;
use crate::world::{Block, BlockSource, Cell, EntityId, World};

/// Each entity measures its distance to the players once in this many ticks.
const RANGE_CHECK_TICKS: u64 = 10;
/// This far below the world, a falling entity dies.
const VOID_DEPTH: f64 = 32.0;

impl Entities {
    /// One tick of paths, AI and movement.
    pub(crate) fn advance(
        &mut self,
        world: &World,
        map: &NavMap,
        queue: &mut PathQueue,
        now: Duration,
    ) {
        self.take_paths(&map.pin(), queue, now);
        self.think(world, queue, map.latest_edit(), now);
        self.move_all(world);
    }

    /// The world as the map and the save should see it. A door that a creature has opened is
    /// closed there, so that nobody plans through it and it is not kept open for good.
    pub(crate) fn with_doors_closed<'a>(&'a self, world: &'a World) -> impl BlockSource + 'a {
        DoorsClosed { doors: &self.doors, world }
    }

    /// Sees who is near a player, and takes the answers that have come.
    fn take_paths(&mut self, iteration: &Iteration, queue: &mut PathQueue, now: Duration) {
        self.ticks += 1;
        self.crowd.rebuild(self.slots.iter());
        self.players.clear();
        self.players.extend(
            self.slots.values().filter(|entity| entity.kind.is_player).map(Entity::position),
        );
        for entity in self.slots.values_mut() {
            if (entity.id.0 + self.ticks).is_multiple_of(RANGE_CHECK_TICKS) {
                entity.player_distance = nearest(&self.players, entity.position());
                let active = self.settings.is_active(entity.player_distance);
                if std::mem::replace(&mut entity.active, active) && !active {
                    queue.owner_gone(entity.id);
                    entity.traveller.stop();
                    entity.brain.forget();
                }
            }
            let (settings, random, stats) = (queue.settings(), &mut self.random, &mut self.stats);
            entity.traveller.receive(&mut Inbox { iteration, settings, now, random, stats });
            entity.traveller.check_route(iteration);
        }
    }

    /// Runs the AI tasks, and submits the requests that they make.
    fn think(&mut self, world: &World, queue: &mut PathQueue, latest: Edit, now: Duration) {
        let mut blows = Vec::new();
        self.script_calls.clear();
        self.report_orders();
        for (key, entity) in self.slots.iter_mut().filter(|(_, entity)| entity.active) {
            let Some(own) = self.crowd.get(key) else { continue };
            let may_travel = entity.traveller.cooldown_left(queue.settings(), now).is_zero();
            let mut senses = Senses {
                script_calls: &mut self.script_calls,
                own,
                body: &entity.kind.body,
                traveller: &mut entity.traveller,
                may_travel,
                crowd: &self.crowd,
                blocks: world.blocks(),
                pieces: &mut self.pieces,
                random: &mut self.random,
                blows: &mut blows,
                now,
            };
            entity.brain.think(&entity.kind, &mut senses);
            if may_travel
                && let Some(from) = entity.walker.next_stop()
                && let Some(request) = entity.traveller.request(entity.kind.body, from, latest, now)
            {
                let task = queue.submit(request, entity.task_options());
                entity.traveller.await_task(task);
            }
        }
        for Blow { attacker, victim, damage } in blows {
            if let Some(victim) = self.slots.get_mut(victim) {
                victim.health -= damage;
                victim.brain.hurt_by(attacker, &victim.kind, victim.health, now, &mut self.random);
                if victim.health <= 0.0
                    && let Some(killer) = self.slots.get_mut(attacker)
                {
                    killer.brain.has_eaten(&killer.kind, now);
                }
            }
        }
    }

    /// Walks the paths, and lets everyone else fall, float or rest.
    fn move_all(&mut self, world: &World) {
        let void = f64::from(world.bounds().0.y) - VOID_DEPTH;
        let mut terrain = Terrain {
            blocks: world.blocks(),
            pieces: &mut self.pieces,
            doors_to_open: &mut self.doors.to_open,
        };
        for entity in self.slots.values_mut() {
            let (event, harm) =
                entity.walker.tick(&entity.kind, entity.traveller.route(), &mut terrain);
            if let Some(event) = event {
                entity.traveller.on_event(event, &mut self.stats);
            }
            entity.health -= harm.fall * entity.kind.fall_damage_multiplier + harm.burn;
            if entity.position().y < void {
                entity.health = 0.0;
            }
        }
    }

    /// Opens and closes doors, and returns the cells that changed, with what they held.
    ///
    /// The map hears only of the closing, so that nobody plans through a door that is open for a
    /// moment, and an opener's own path does not break under it.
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
        for entity in self.slots.values_mut() {
            let lonely = entity
                .kind
                .despawn
                .filter(|rule| entity.player_distance.is_some_and(|d| d >= rule.distance));
            if entity.health <= 0.0 {
                self.stats.died += 1;
                gone.push(entity.id);
                self.happenings.push(Happening::Died(
                    entity.id,
                    entity.kind.clone(),
                    entity.position(),
                ));
            } else if lonely.is_none() {
                entity.last_near_player = now;
            } else if lonely
                .is_some_and(|rule| now.saturating_sub(entity.last_near_player) > rule.after)
            {
                self.stats.despawned += 1;
                gone.push(entity.id);
            }
        }
        for &id in &gone {
            self.remove(id, queue);
        }
        gone
    }
}

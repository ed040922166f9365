//! Spawns creatures by their `spawnConditions`: once across new terrain, and then around players.

use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;

use super::MAX_ENTITIES;
use crate::entity::{CreatureType, Habitat, TICKS_PER_SECOND, dry_point, habitat_point, sky_light};
use crate::mods::{Content, SpawnRule};
use crate::nav::Collider;
use crate::server::Level;
use crate::util::Random;
use crate::world::{Block, Cell, ChunkGroup};
use crate::worldgen::SEA_LEVEL;

/// Each rule is tried once in this many ticks.
const PERIOD: usize = TICKS_PER_SECOND as usize;
const MAX_DISTANCE: f64 = 64.0;
/// How far from its leader the rest of a herd appears.
const HERD_SPREAD: f64 = 4.0;
/// The limits for one chunk group. That is one of the game's chunks, which `triesPerChunk` means.
const MAX_WORLDGEN_SPAWNS: usize = 20;
const MAX_WORLDGEN_TRIES: usize = 64;

pub(in crate::server) struct Spawner {
    seed: u64,
    ticks: usize,
    random: Random,
    colliders: Vec<Collider>,
}

impl Spawner {
    pub(in crate::server) fn new(seed: u64) -> Self {
        Self { seed, ticks: 0, random: Random::new(seed ^ 0x5BA3), colliders: Vec::new() }
    }

    /// Spawns at most `room` creatures in a chunk group of new terrain. The group has its own random
    /// numbers, so the order in which land loads does not matter.
    pub(in crate::server) fn populate_terrain(
        &mut self,
        group: ChunkGroup,
        room: usize,
        content: &Content,
        level: &mut Level,
        now: Duration,
    ) {
        let (corner, _) = group.corners();
        let limit = level.entities.len() + room.min(MAX_WORLDGEN_SPAWNS);
        let own = Random::at(self.seed ^ 0x5BA3, corner.x, corner.z);
        let usual = std::mem::replace(&mut self.random, own);
        for rule in content.spawn_rules.iter().filter(|rule| rule.at_worldgen) {
            for _ in (0..rule.tries_per_chunk.draw(&mut self.random)).take(MAX_WORLDGEN_TRIES) {
                let [x, z] = [corner.x, corner.z]
                    .map(|at| self.random.whole(at..=at + ChunkGroup::SIDE - 1));
                let room = limit.saturating_sub(level.entities.len());
                self.spawn_herd(rule, Cell::new(x, 0, z), room, content, level, now);
            }
        }
        self.random = usual;
    }

    pub(in crate::server) fn tick(&mut self, content: &Content, level: &mut Level, now: Duration) {
        self.ticks += 1;
        let due = content.spawn_rules.iter().skip(self.ticks % PERIOD).step_by(PERIOD);
        for rule in due.filter(|rule| !rule.at_worldgen) {
            let Some(&player) = self.random.pick(level.entities.players()) else { continue };
            if !self.random.chance(rule.chance) {
                continue;
            }
            let nearest = rule.min_distance_to_player.clamp(0.0, 1000.0);
            let [x, z] = self.random.offset(nearest, MAX_DISTANCE.max(nearest + 16.0));
            let column = Cell::containing((player + DVec3::new(x, 0.0, z)).into());
            self.spawn_herd(rule, column, room_for(rule, level), content, level, now);
        }
    }

    fn spawn_herd(
        &mut self,
        rule: &SpawnRule,
        column: Cell,
        room: usize,
        content: &Content,
        level: &mut Level,
        now: Duration,
    ) {
        let Some(leader) = content.creature(&rule.code) else { return };
        for member in 0..room.min(rule.herd_size(&mut self.random) as usize) {
            let companion =
                self.random.pick(&rule.companions).and_then(|code| content.creature(code));
            let kind = companion.filter(|_| member > 0).unwrap_or(leader);
            let [x, z] = self.random.offset(0.0, if member > 0 { HERD_SPREAD } else { 0.0 });
            match self.site(rule, kind, column.offset(x as i32, 0, z as i32), level, now) {
                Some(position) => _ = level.entities.spawn(kind, position, now),
                None if member == 0 => return,
                None => {}
            }
        }
    }

    /// Where in a column a creature may spawn by a rule: on the surface, or in a cave below it.
    fn site(
        &mut self,
        rule: &SpawnRule,
        kind: &Arc<CreatureType>,
        column: Cell,
        level: &Level,
        now: Duration,
    ) -> Option<DVec3> {
        let world = &level.world;
        let surface =
            habitat_point(world.blocks(), kind, column, level.shelter, &mut self.colliders)?;
        let underground =
            !rule.try_only_surface && kind.habitat == Habitat::Land && self.random.chance(0.5);
        let deeper = Cell { y: surface.y as i32 - 18, ..column };
        let cave = underground
            .then(|| dry_point(world.blocks(), &kind.body, deeper, 16.0, &mut self.colliders))
            .flatten();
        let daylight = if cave.is_some() { 0.0 } else { sky_light(now) };
        let position = cave.unwrap_or(surface);
        let cell = Cell::containing(position.into());
        let altitude = relative_altitude(position.y, world.bounds().1.y.into());
        let is_unseen = rule.at_worldgen
            || level
                .entities
                .players()
                .iter()
                .all(|player| player.distance(position) >= rule.min_distance_to_player);
        let in_village =
            world.village.as_ref().is_some_and(|village| village.grounds.contains(cell));
        (is_unseen
            && !in_village
            && rule.allows(world.block(cell).unwrap_or(Block::air()), altitude, daylight))
        .then_some(position)
    }
}

/// How many more creatures a rule may spawn, by its own limits and the server's.
fn room_for(rule: &SpawnRule, level: &Level) -> usize {
    let count = |covers: &dyn Fn(&str) -> bool| {
        level.entities.iter().filter(|entity| covers(&entity.kind.code)).count() as f64
    };
    let mut room = rule.max_quantity - count(&|code| code == rule.code);
    if let Some(group) = &rule.max_quantity_by_group {
        room = room.min(group.max_quantity - count(&|code| group.covers(code)));
    }
    (room as usize).min(MAX_ENTITIES.saturating_sub(level.entities.len()))
}

/// A height as spawn conditions give it: 0 at the world's bottom, 1 at sea level and 2 at its top.
fn relative_altitude(y: f64, top: f64) -> f64 {
    let sea = f64::from(SEA_LEVEL);
    if y < sea { y.max(0.0) / sea } else { 1.0 + (y - sea) / (top - sea) }
}

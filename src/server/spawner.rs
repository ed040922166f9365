//! Spawns creatures by their `spawnConditions`: once across new terrain, and then around players.

use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;

use super::streaming::Plot;
use super::{MAX_ENTITIES, Stage};
use crate::entity::{
    CreatureType, Habitat, TICKS_PER_SECOND, dry_point, habitat_point, hour_of_day,
};
use crate::mods::{Content, SpawnRule};
use crate::nav::Piece;
use crate::world::{Block, Cell, Random, SEA_LEVEL};

/// Each rule is tried once in this many ticks.
const PERIOD: usize = TICKS_PER_SECOND as usize;
const MAX_DISTANCE: f64 = 64.0;
/// How far from its leader the rest of a herd appears.
const HERD_SPREAD: f64 = 4.0;
/// For one plot, which is one of the game's chunks, and what `triesPerChunk` counts by.
const MAX_WORLDGEN_SPAWNS: usize = 20;
const MAX_WORLDGEN_TRIES: usize = 64;

pub(super) struct Spawner {
    seed: u64,
    ticks: usize,
    random: Random,
    pieces: Vec<Piece>,
}

impl Spawner {
    pub(super) fn new(seed: u64) -> Self {
        Self { seed, ticks: 0, random: Random::new(seed ^ 0x5BA3), pieces: Vec::new() }
    }

    /// Spawns at most `room` creatures in a plot of new terrain, by chances of its own.
    pub(super) fn populate_terrain(
        &mut self,
        plot: Plot,
        room: usize,
        content: &Content,
        stage: &mut Stage,
        now: Duration,
    ) {
        let (corner, limit) =
            (plot.corners().0, stage.entities.len() + room.min(MAX_WORLDGEN_SPAWNS));
        let own = Random::at(self.seed ^ 0x5BA3, corner.x, corner.z);
        let usual = std::mem::replace(&mut self.random, own);
        for rule in content.spawn_rules.iter().filter(|rule| rule.at_worldgen) {
            for _ in (0..rule.tries_per_chunk.draw(&mut self.random)).take(MAX_WORLDGEN_TRIES) {
                let [x, z] =
                    [corner.x, corner.z].map(|at| self.random.whole(at..=at + Plot::SIDE - 1));
                let room = limit.saturating_sub(stage.entities.len());
                self.spawn_herd(rule, Cell::new(x, 0, z), room, content, stage, now);
            }
        }
        self.random = usual;
    }

    pub(super) fn tick(&mut self, content: &Content, stage: &mut Stage, now: Duration) {
        self.ticks += 1;
        for rule in content
            .spawn_rules
            .iter()
            .skip(self.ticks % PERIOD)
            .step_by(PERIOD)
            .filter(|rule| !rule.at_worldgen)
        {
            let Some(&player) = self
                .random
                .pick(stage.entities.players())
                .filter(|_| self.random.chance(rule.chance))
            else {
                continue;
            };
            let count = |covers: &dyn Fn(&str) -> bool| {
                stage.entities.iter().filter(|entity| covers(&entity.kind.code)).count() as f64
            };
            let group_room = rule
                .max_quantity_by_group
                .as_ref()
                .map(|group| group.max_quantity - count(&|code| group.covers(code)));
            let room = (rule.max_quantity - count(&|code| code == rule.code))
                .min(group_room.unwrap_or(f64::MAX)) as usize;
            let nearest = rule.min_distance_to_player.clamp(0.0, 1000.0);
            let [x, z] = self.random.offset(nearest, MAX_DISTANCE.max(nearest + 16.0));
            let column = Cell::containing((player + DVec3::new(x, 0.0, z)).into());
            self.spawn_herd(
                rule,
                column,
                room.min(MAX_ENTITIES.saturating_sub(stage.entities.len())),
                content,
                stage,
                now,
            );
        }
    }

    fn spawn_herd(
        &mut self,
        rule: &SpawnRule,
        column: Cell,
        room: usize,
        content: &Content,
        stage: &mut Stage,
        now: Duration,
    ) {
        let Some(leader) = content.creature(&rule.code) else { return };
        for member in 0..room.min(rule.herd_size(&mut self.random) as usize) {
            let companion =
                self.random.pick(&rule.companions).and_then(|code| content.creature(code));
            let kind = companion.filter(|_| member > 0).unwrap_or(leader);
            let [x, z] = self.random.offset(0.0, if member > 0 { HERD_SPREAD } else { 0.0 });
            match self.site(rule, kind, column.offset(x as i32, 0, z as i32), stage, now) {
                Some(position) => _ = stage.entities.spawn(kind, position, now),
                None if member == 0 => return,
                None => {}
            }
        }
    }

    fn site(
        &mut self,
        rule: &SpawnRule,
        kind: &Arc<CreatureType>,
        column: Cell,
        stage: &Stage,
        now: Duration,
    ) -> Option<DVec3> {
        let world = &stage.world;
        let surface = habitat_point(world.blocks(), kind, column, &mut self.pieces)?;
        let underground =
            !rule.try_only_surface && kind.habitat == Habitat::Land && self.random.chance(0.5);
        let deeper = Cell { y: surface.y as i32 - 18, ..column };
        let cave = underground
            .then(|| dry_point(world.blocks(), &kind.body, deeper, 16.0, &mut self.pieces))
            .flatten();
        let daylight = match cave {
            Some(_) => 0.0,
            None if (6.0..20.0).contains(&hour_of_day(now)) => 22.0,
            None => 4.0,
        };
        let position = cave.unwrap_or(surface);
        let (cell, top, sea) = (
            Cell::containing(position.into()),
            f64::from(world.bounds().1.y),
            f64::from(SEA_LEVEL),
        );
        let altitude = if position.y < sea {
            position.y.max(0.0) / sea
        } else {
            1.0 + (position.y - sea) / (top - sea)
        };
        let is_unseen = rule.at_worldgen
            || stage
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

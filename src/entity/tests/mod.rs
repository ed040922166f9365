mod crowds;
mod insight;
mod links;
mod tasks;
mod walking;

use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;

use super::*;
use crate::json;
use crate::nav::tests::{map_of, random_body};
use crate::nav::{Body, Layers, Link, LinkKind, NavBuilder, NavMap, Region};
use crate::pathfinding::{
    AStar, PathQueue, PathWorker, PathfindingSettings, Request, Start, TaskOptions,
};
use crate::threads::{AsyncServerSystem, Clock, Laps, ManualClock};
use crate::world::scene::{
    ALL_BLOCKS, DRY_BLOCKS, fill, plain, random_edit, random_scene, ring, seeds,
};
use crate::world::{Cell, CreatureKind, EntityId, Random, World};

const CODES: [&str; 3] = ["hunter", "prey", "player"];

/// Entities in a small world, with the queue and its one worker stepped by hand.
struct Farm {
    world: World,
    map: NavMap,
    clock: Arc<ManualClock>,
    queue: PathQueue,
    worker: Option<PathWorker>,
    /// Only while the map builds in the background.
    builder: Option<NavBuilder>,
    entities: Entities,
}

fn kind(code: &str, body: Body, tasks: &str) -> CreatureType {
    let tasks = json::parse_sequence(tasks, "tasks", Ok).unwrap().0;
    CreatureType {
        code: code.into(),
        index: CODES.iter().position(|known| *known == code).unwrap(),
        body,
        max_health: 10.0,
        fall_damage_multiplier: 1.0,
        is_player: code == "player",
        tasks: tasks
            .iter()
            .map(|task| {
                TaskConfig::read(task.get("code").unwrap().as_str().unwrap(), task, &CODES)
                    .unwrap()
                    .unwrap()
            })
            .collect(),
        ..CreatureType::default()
    }
}

fn plain_kind(code: &str, tasks: &str) -> CreatureType {
    kind(code, Body::default(), tasks)
}

impl Farm {
    fn new(world: World) -> Self {
        let (map, clock) = (map_of(&world, Body::default()), Arc::new(ManualClock::default()));
        let queue = PathQueue::new(PathfindingSettings::default(), map.reader(), clock.clone());
        Self {
            worker: Some(queue.worker()),
            builder: None,
            world,
            map,
            clock,
            queue,
            entities: Entities::new(Default::default(), 1),
        }
    }

    fn spawn(&mut self, kind: CreatureType, at: [f64; 3]) -> EntityId {
        self.entities.spawn(&Arc::new(kind), at.into(), self.clock.now())
    }

    fn changed(&mut self, cell: Cell) {
        self.map.block_changed(cell);
        self.entities.disturb(cell, cell);
    }

    fn put(&mut self, code: &str, from: [i32; 3], to: [i32; 3]) {
        fill(&mut self.world, code, from, to);
        Cell::from(from).through(to.into()).for_each(|cell| self.changed(cell));
    }

    fn step(&mut self) {
        self.clock.advance(Duration::from_secs(1) / TICKS_PER_SECOND);
        let now = self.clock.now();
        let laps = &mut Laps::new(self.clock.clone());
        self.entities.advance(&self.world, &self.map, &mut self.queue, now, laps);
        self.entities.swing_doors(&mut self.world, &mut self.map);
        self.entities.reap(&mut self.queue, now);
        self.map.sync(&self.entities.with_doors_closed(&self.world));
        self.queue.maintain();
        self.worker.iter_mut().for_each(PathWorker::on_separate_thread_tick);
        self.builder.iter_mut().for_each(NavBuilder::on_separate_thread_tick);
    }

    fn tick(&mut self) {
        self.step();
        for entity in self.entities.iter() {
            assert!(
                !entity.is_inside_a_block(&self.world),
                "inside a block at {}",
                entity.position()
            );
        }
    }

    fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick());
    }

    /// Ticks until an entity's errand is over, and returns how many ticks that took.
    fn go(&mut self, id: EntityId, to: impl Into<Cell>) -> usize {
        self.entities.order_to(id, to.into());
        (1..3000)
            .find(|_| (self.tick(), self.get(id).traveller.finish().is_some()).1)
            .expect("the errand ends")
    }

    fn positions(&self, ids: &[EntityId]) -> Vec<DVec3> {
        ids.iter().map(|id| self.get(*id).position()).collect()
    }

    fn get(&self, id: EntityId) -> &Entity {
        self.entities.get(id).unwrap()
    }

    fn why(&self, id: EntityId) -> String {
        self.entities.why(self.get(id), &self.queue, self.clock.now())
    }
}

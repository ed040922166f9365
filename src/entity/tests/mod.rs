mod crowds;
mod flight_tasks;
mod flying;
mod game_rules;
mod insight;
mod jumping;
mod links;
mod straight_lines;
mod tasks;
mod walking;

use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;

use super::*;
use crate::input;
use crate::nav::tests::{map_of, random_body};
use crate::nav::{Body, ExtraCosts, Layers, Link, LinkKind, NavBuilder, NavMap, Region};
use crate::pathfinding::{
    AStar, PathQueue, PathWorker, PathfindingSettings, Request, Start, TaskOptions,
};
use crate::threads::{AsyncServerSystem, Clock, ManualClock, TickProfiler};
use crate::util::Random;
use crate::world::scene::{
    ALL_BLOCKS, DRY_BLOCKS, fill, plain, random_edit, random_scene, ring, seeds,
};
use crate::world::{Cell, CreatureKind, EntityId, World};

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
    let tasks = input::parse_sequence(tasks, "tasks", Ok).unwrap().0;
    let index = CODES.iter().position(|known| *known == code).unwrap();
    let types = [("animal predator", 40.0), ("animal huntable", 20.0), ("human", 70.0)];
    let types = CODES.iter().zip(types).map(|(code, (tags, weight))| TargetType {
        code: code.to_string(),
        tags: tags.split(' ').map(String::from).collect(),
        weight,
    });
    let types: Vec<_> = types.collect();
    CreatureType {
        code: code.into(),
        index,
        body,
        max_health: 10.0,
        fall_damage_multiplier: 1.0,
        is_player: code == "player",
        tasks: tasks
            .iter()
            .map(|task| {
                TaskConfig::read(task.get("code").unwrap().as_str().unwrap(), task, &types, index)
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

fn bird(tasks: &str) -> CreatureType {
    let body = Body::new(0.4, 0.4).unwrap().with_flight(true).unwrap();
    CreatureType { habitat: Habitat::Air, ..kind("prey", body, tasks) }
}

fn fish(tasks: &str) -> CreatureType {
    let body = Body::new(0.5, 0.4).unwrap().of_kind(CreatureKind::Sea);
    CreatureType { habitat: Habitat::Underwater, ..kind("prey", body, tasks) }
}

/// Every key that changes how a body moves, in any mix.
fn random_mover(random: &mut Random) -> Body {
    let body = random_body(random);
    let mut pick = |values: &[f64]| *random.pick(values).unwrap();
    let body = body
        .with_jump(pick(&[0.0, 1.0, 2.0, 4.0]) as u32)
        .and_then(|body| body.with_dive(pick(&[0.0, 5.0, 20.0])))
        .and_then(|body| body.with_rise_cost(pick(&[0.0, 0.0, 3.0])))
        .and_then(|body| body.with_drop_cost(pick(&[0.0, 0.0, 2.5])))
        .and_then(|body| body.with_edge_cost(pick(&[0.0, 0.0, 4.0])));
    body.unwrap().swims_up(random.chance(0.4)).with_flight(random.chance(0.2)).unwrap()
}

/// Where a body can start in a column: on the ground, or above it.
fn starting_point(world: &World, body: Body, column: Cell) -> Option<DVec3> {
    habitat_point(world.blocks(), &kind("prey", body, ""), column, None, &mut Vec::new())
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
        let laps = &mut TickProfiler::new(self.clock.clone());
        self.entities.advance(&self.world, &self.map, &mut self.queue, now, laps);
        self.entities.swing_doors(&mut self.world, &mut self.map);
        self.entities.reap(&mut self.queue);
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

    /// Ticks until an entity's move goal is over, and returns how many ticks that took.
    fn go(&mut self, id: EntityId, to: impl Into<Cell>) -> usize {
        self.entities.order_to(id, to.into());
        (1..3000)
            .find(|_| (self.tick(), self.get(id).navigator.result().is_some()).1)
            .expect("the move goal ends")
    }

    /// Sends an entity to a cell, and returns where it is after each tick until that is over.
    fn track(&mut self, id: EntityId, to: impl Into<Cell>) -> Vec<DVec3> {
        self.entities.order_to(id, to.into());
        let mut track = Vec::new();
        self.run_until(|farm| {
            track.push(farm.get(id).position());
            farm.get(id).navigator.result().is_some()
        });
        track
    }

    #[track_caller]
    fn run_until(&mut self, mut is_over: impl FnMut(&Self) -> bool) {
        assert!((0..3000).any(|_| (self.tick(), is_over(self)).1), "it never happens");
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

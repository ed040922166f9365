use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;

use super::*;
use crate::json;
use crate::nav::tests::{map_of, random_body};
use crate::nav::{Body, NavMap};
use crate::pathfinding::{
    AStar, PathQueue, PathWorker, PathfindingSettings, Request, Start, TaskOptions,
};
use crate::threads::{AsyncServerSystem, Clock, ManualClock};
use crate::world::scene::{ALL_BLOCKS, DRY_BLOCKS, fill, plain, random_scene, ring, seeds};
use crate::world::{Cell, EntityId, Random, World};

const CODES: [&str; 3] = ["hunter", "prey", "player"];

/// Entities in a small world, with the queue and its one worker stepped by hand.
struct Farm {
    world: World,
    map: NavMap,
    clock: Arc<ManualClock>,
    queue: PathQueue,
    worker: Option<PathWorker>,
    entities: Entities,
}

fn kind(code: &str, body: Body, tasks: &str) -> CreatureType {
    let tasks = json::parse_sequence(tasks, "tasks").unwrap();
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

    fn tick(&mut self) {
        self.clock.advance(Duration::from_secs(1) / TICKS_PER_SECOND);
        let now = self.clock.now();
        self.entities.advance(&self.world, &self.map, &mut self.queue, now);
        self.entities.swing_doors(&mut self.world, &mut self.map);
        self.entities.reap(&mut self.queue, now);
        self.map.sync(&self.entities.with_doors_closed(&self.world));
        self.queue.maintain();
        self.worker.iter_mut().for_each(PathWorker::on_separate_thread_tick);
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

    fn get(&self, id: EntityId) -> &Entity {
        self.entities.get(id).unwrap()
    }

    fn why(&self, id: EntityId) -> String {
        self.get(id).explain(self.queue.settings(), self.clock.now())
    }
}

#[test]
fn the_physics_walks_whatever_the_search_returns() {
    let mut walks = 0;
    // In scene 394 the path leads through a door, and then over the top of it.
    for seed in seeds(200).chain([394]) {
        let mut random = Random::new(seed);
        let mut farm = Farm::new(random_scene(
            if seed % 3 == 0 { DRY_BLOCKS } else { ALL_BLOCKS },
            &mut random,
        ));
        let body = random_body(&mut random);
        let mut cell =
            || Cell::new(random.whole(-7..=6), random.whole(-2..=5), random.whole(-7..=6));
        let Some(start) = (0..50).find_map(|_| {
            ground::surface_point(farm.world.blocks(), &body, cell(), &mut Vec::new())
        }) else {
            continue;
        };
        let id = farm.spawn(kind("prey", body, ""), start.into());
        farm.map.prepare(body);
        for _ in 0..12 {
            farm.run(12);
            let (from, to) = (farm.get(id).position(), cell());
            let answer = AStar::default()
                .search(&farm.map.pin(), &Request::new(body, Start::Position(from.into()), to));
            let Some(path) = answer.unwrap().path else { continue };
            let before = farm.entities.stats;
            farm.go(id, to);
            let (entity, after) = (farm.get(id), farm.entities.stats);
            let context = format!(
                "seed {seed}, {body:?}, {path:?}: {} at {}",
                farm.why(id),
                entity.position()
            );
            assert_eq!((after.arrived, entity.health), (before.arrived + 1, 10.0), "{context}");
            // A door that it has opened may still be in its way, and only that may make it plan again.
            if !body.opens_doors {
                assert_eq!(
                    (after.walks, entity.position().into()),
                    (before.walks + 1, *path.waypoints().last().unwrap()),
                    "{context}"
                );
            }
            walks += 1;
        }
    }
    assert!(walks > 500, "only {walks} walks");
}

#[test]
fn it_walks_at_an_even_speed_without_pausing_at_waypoints() {
    let mut farm = Farm::new(plain(0, 47));
    let id = farm.spawn(plain_kind("prey", ""), [1.5, 0.0, 1.5]);
    farm.entities.order_to(id, Cell::new(41, 0, 1));
    farm.run(5);
    for _ in 0..250 {
        let before = farm.get(id).position();
        farm.tick();
        assert!((farm.get(id).position().distance(before) - 4.0 * TICK_SECONDS).abs() < 1e-9);
    }
}

#[test]
fn it_plans_again_when_its_way_is_cut_and_only_then() {
    let mut farm = Farm::new(plain(0, 31));
    let id = farm.spawn(plain_kind("prey", ""), [1.5, 0.0, 8.5]);
    farm.entities.order_to(id, Cell::new(28, 0, 8));
    farm.run(10);
    farm.put("rock", [15, 0, 12], [15, 2, 14]);
    farm.run(10);
    assert_eq!(farm.entities.stats.walks, 1);
    farm.put("rock", [15, 0, 4], [15, 2, 11]);
    farm.run(4);
    assert_eq!(farm.entities.stats.walks, 2);
    farm.run(300);
    assert_eq!((farm.get(id).cell(), farm.entities.stats.stuck), (Cell::new(28, 0, 8), 0));
}

#[test]
fn a_door_is_closed_again_behind_its_opener() {
    let mut farm = Farm::new(plain(0, 15));
    farm.put("rock", [0, 0, 5], [15, 3, 5]);
    farm.put("door", [7, 0, 5], [7, 1, 5]);
    let id = farm.spawn(kind("prey", Body::default().opens_doors(true), ""), [7.5, 0.0, 2.5]);
    farm.go(id, [7, 0, 12]);
    let door = [0, 1].map(|y| farm.world.block(Cell::new(7, y, 5)).unwrap().code());
    assert_eq!(
        (farm.get(id).cell(), door, farm.entities.stats.walks),
        (Cell::new(7, 0, 12), ["door"; 2], 1)
    );
}

#[test]
fn a_body_falls_floats_burns_and_is_lifted_out_of_blocks() {
    let mut farm = Farm::new(plain(0, 15));
    farm.put("water", [8, -4, 8], [10, -1, 10]);
    let starts =
        [[1.5, 8.0, 1.5], [9.5, -4.0, 9.5], [9.5, 20.0, 9.5], [4.5, 0.0, 4.5], [13.5, 0.0, 1.5]];
    let ids = starts.map(|at| farm.spawn(plain_kind("prey", ""), at));
    farm.tick();
    farm.put("rock", [4, 0, 4], [4, 2, 4]);
    farm.put("lava", [13, 0, 1], [13, 0, 1]);
    farm.run(90);
    let states = ids
        .map(|id| farm.entities.get(id).map(|entity| (entity.position().y, entity.health.round())));
    assert_eq!(
        states,
        [Some((0.0, 6.0)), Some((-1.0, 10.0)), Some((-1.0, 10.0)), Some((3.0, 10.0)), None]
    );
}

#[test]
fn a_body_that_lands_on_a_fence_slides_back_to_where_it_came_from() {
    let mut farm = Farm::new(plain(0, 15));
    ring(&mut farm.world, "fence", 4, 8);
    let id = farm.spawn(plain_kind("prey", ""), [5.5, 0.0, 6.5]);
    farm.entities
        .slots
        .values_mut()
        .for_each(|entity| entity.walker.motion.position = DVec3::new(4.3, 2.0, 6.5));
    farm.run(60);
    assert_eq!(farm.get(id).cell(), Cell::new(5, 0, 6));
}

const HUNT: &str = "{code: 'meleeattack', slot: 1, entityCodes: ['pr*'], damage: 4}
    {code: 'seekentity', priority: 1, entityCodes: ['prey'], movespeed: 0.04}";

#[test]
fn a_hunter_runs_down_prey_that_flees_but_not_prey_in_a_pen() {
    let mut world = plain(0, 63);
    ring(&mut world, "fence", 2, 6);
    let mut farm = Farm::new(world);
    let flee = "{code: 'fleeentity', entityCodes: ['hunter'], movespeed: 0.01, seekingRange: 10}";
    let [penned, free] =
        [[3.5, 0.0, 3.5], [30.5, 0.0, 30.5]].map(|at| farm.spawn(plain_kind("prey", flee), at));
    for at in [[1.5, 0.0, 3.5], [24.5, 0.0, 30.5]] {
        farm.spawn(plain_kind("hunter", HUNT), at);
    }
    farm.run(45);
    assert_eq!(farm.get(free).task(), "fleeentity");
    assert!(farm.get(free).position().x > 31.0);
    farm.run(900);
    assert!(farm.entities.get(free).is_none() && farm.entities.stats.died == 1);
    assert_eq!((farm.get(penned).health, farm.get(penned).cell().x), (10.0, 5));
}

#[test]
fn a_task_cancels_only_one_of_lower_priority() {
    for (priority, expected) in [(1.0, "idle"), (1.1, "wander")] {
        let mut farm = Farm::new(plain(0, 63));
        let tasks = format!(
            "{{code: 'idle', priority: 1, maxduration: -1, maxcooldown: 0}} {{code: 'wander', priority: {priority}, wanderChance: 1}}"
        );
        let id = farm.spawn(plain_kind("prey", &tasks), [31.5, 0.0, 31.5]);
        farm.run(5);
        assert_eq!(farm.get(id).task(), expected);
    }
}

#[test]
fn three_failures_start_a_cooldown_that_follows_the_live_settings() {
    let mut farm = Farm::new(plain(0, 15));
    let id = farm.spawn(plain_kind("prey", ""), [1.5, 0.0, 1.5]);
    let (buried, open) = ([5, -3, 5], [1, 0, 1]);
    farm.tick();
    assert_eq!([buried, buried, open, buried, buried, buried].map(|to| farm.go(id, to)), [2; 6]);
    assert_eq!(farm.why(id), "task none: in cooldown for 1.5 s after 3 failures");
    assert_eq!(farm.go(id, open), 47);

    farm.queue.configure(PathfindingSettings {
        failure_cooldown_after_failures: 1,
        ..Default::default()
    });
    farm.go(id, buried);
    farm.queue.configure(PathfindingSettings { failure_cooldown_ms: 500, ..Default::default() });
    assert_eq!(farm.go(id, open), 17);
    farm.queue.configure(PathfindingSettings {
        failure_cooldown_after_failures: 0,
        ..Default::default()
    });
    assert_eq!([buried; 5].map(|to| farm.go(id, to)), [2; 5]);
}

#[test]
fn a_dropped_task_is_no_failure_and_is_asked_for_again() {
    let mut farm = Farm::new(plain(0, 15));
    farm.queue.configure(PathfindingSettings { max_queued: 1, ..Default::default() });
    let (id, worker) = (farm.spawn(plain_kind("prey", ""), [1.5, 0.0, 1.5]), farm.worker.take());
    farm.entities.order_to(id, Cell::new(9, 0, 1));
    for _ in 0..5 {
        farm.run(20);
        assert_eq!(farm.why(id), "task goto: waiting for a path");
        farm.queue.submit(
            Request::new(Body::default(), Cell::default(), Cell::default()),
            TaskOptions::default(),
        );
        farm.tick();
        assert_eq!(farm.why(id), "task goto: its task was dropped: the queue was full");
    }
    farm.worker = worker;
    farm.run(120);
    assert_eq!(farm.get(id).cell(), Cell::new(9, 0, 1));
}

#[test]
fn an_owner_that_is_removed_dead_inactive_or_despawned_loses_its_task() {
    let endings: [fn(&mut Farm, EntityId); 4] = [
        |farm, id| _ = farm.entities.remove(id, &mut farm.queue),
        |farm, _| farm.entities.slots.values_mut().for_each(|entity| entity.health = 0.0),
        |farm, _| {
            farm.entities.settings.active_distance_blocks = 5;
            farm.spawn(plain_kind("player", ""), [9.5, 0.0, 1.5]);
        },
        |farm, _| _ = farm.spawn(plain_kind("player", ""), [15.5, 0.0, 15.5]),
    ];
    for end in endings {
        let mut farm = Farm::new(plain(0, 15));
        farm.worker = None;
        let despawn = Some(Despawn { distance: 12.0, after: Duration::from_millis(100) });
        let id = farm.spawn(CreatureType { despawn, ..plain_kind("prey", "") }, [1.5, 0.0, 1.5]);
        farm.entities.order_to(id, Cell::new(9, 0, 9));
        farm.run(20);
        assert_eq!(farm.queue.queued(), 1);
        end(&mut farm, id);
        farm.run(20);
        assert_eq!((farm.queue.stats().dropped.owner_gone, farm.queue.stats().submitted), (1, 1));
    }
}

#[test]
fn a_follower_catches_up_and_a_wader_leaves_the_water() {
    let mut farm = Farm::new(plain(0, 31));
    farm.put("water", [20, -1, 20], [26, -1, 26]);
    farm.spawn(plain_kind("player", ""), [14.5, 0.0, 1.5]);
    let follow = "{code: 'stayclosetoentity', entityCode: 'player', searchRange: 20, maxDistance: 5, executionChance: 1}";
    let follower = farm.spawn(plain_kind("prey", follow), [1.5, 0.0, 1.5]);
    let wader = farm.spawn(plain_kind("prey", "{code: 'getoutofwater'}"), [23.5, -1.0, 23.5]);
    farm.run(300);
    assert_eq!((farm.get(follower).cell().x, farm.get(wader).position().y), (12, 0.0));
}

#[test]
fn a_wound_and_a_meal_bring_on_the_emotions_that_tasks_wait_for() {
    let emotions =
        "[{code: 'fleeondamage', chance: 1, duration: 9}, {code: 'saturated', duration: 999}]";
    let feeling = |tasks| CreatureType {
        emotions: json::parse(emotions, "").unwrap().read("").unwrap(),
        ..plain_kind("prey", tasks)
    };
    let mut farm = Farm::new(plain(0, 47));
    farm.put("trough-small", [40, 0, 40], [40, 0, 40]);
    let timid = farm.spawn(
        feeling(
            "{code: 'fleeentity', entityCodes: ['hunter'], whenInEmotionState: 'x|fleeondamage'}",
        ),
        [5.5, 0.0, 5.5],
    );
    let eat = "{code: 'seekfoodandeat', whenNotInEmotionState: 'saturated'} {code: 'idle', whenInEmotionState: 'saturated', maxduration: -1}";
    let hungry = farm.spawn(feeling(eat), [30.5, 0.0, 40.5]);
    farm.spawn(
        plain_kind("hunter", "{code: 'meleeattack', entityCodes: ['prey']}"),
        [4.5, 0.0, 5.5],
    );
    farm.run(25);
    assert_eq!(farm.get(timid).task(), "none");
    farm.run(60);
    assert_eq!(farm.get(timid).task(), "fleeentity");
    farm.run(3000);
    assert_eq!((farm.get(hungry).task(), farm.get(hungry).cell().x), ("idle", 39));
}

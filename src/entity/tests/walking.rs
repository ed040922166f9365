//! One body among the blocks.

use super::*;
use crate::pathfinding::{MoveKind, Path};

#[test]
fn the_physics_walks_whatever_the_search_returns() {
    // In scene 394 the path leads through a door, and then over the top of it.
    let made = check_paths_are_followed(seeds(200).chain([394]), random_body, |_, _| {});
    assert!(made.paths > 500, "only {} walks", made.paths);
}

#[test]
fn the_physics_also_jumps_dives_swims_and_flies_whatever_the_search_returns() {
    let add_pits = |world: &mut World, random: &mut Random| {
        for _ in 0..8 {
            let [x, z] = [(); 2].map(|()| random.whole(-7..=6));
            let [far_x, far_z] = [x, z].map(|start| start + random.pick(&[0, 1, 2, 6]).unwrap());
            fill(world, "air", [x, -7, z], [far_x, -1, far_z]);
            fill(world, "water", [x, -7, z], [far_x, random.whole(-6..=2), far_z]);
        }
    };
    let made = check_paths_are_followed(seeds(300), random_mover, add_pits);
    let counts = [made.jumps, made.dives, made.swims_up_or_down, made.flights, made.lines];
    assert!(counts.iter().all(|count| *count >= 10), "{made:?}");
}

/// What the paths of a property test held.
#[derive(Debug, Default)]
struct Made {
    paths: usize,
    jumps: usize,
    dives: usize,
    swims_up_or_down: usize,
    flights: usize,
    lines: usize,
}

impl Made {
    fn add(&mut self, body: &Body, path: &Path) {
        self.paths += 1;
        self.lines += path.corners().array_windows().filter(|[from, to]| to - from > 1).count();
        for (kind, [from, to]) in path.moves().iter().zip(path.waypoints().array_windows()) {
            let is_vertical = (from[0], from[2]) == (to[0], to[2]);
            match kind {
                MoveKind::Fly => self.flights += 1,
                MoveKind::Jump => self.jumps += 1,
                MoveKind::Swim if is_vertical => self.swims_up_or_down += 1,
                _ => self.dives += usize::from(from[1] - to[1] > 2.0 * body.fall.max(0.5)),
            }
        }
    }
}

fn check_paths_are_followed(
    seeds: impl Iterator<Item = u64>,
    body: fn(&mut Random) -> Body,
    reshape: fn(&mut World, &mut Random),
) -> Made {
    let mut made = Made::default();
    for seed in seeds {
        let mut random = Random::new(seed);
        let mut world =
            random_scene(if seed % 3 == 0 { DRY_BLOCKS } else { ALL_BLOCKS }, &mut random);
        reshape(&mut world, &mut random);
        let (mut farm, body) = (Farm::new(world), body(&mut random));
        let lowest = if body.swims_up || body.dive() > body.fall { -7 } else { -2 };
        let mut cell =
            || Cell::new(random.whole(-7..=6), random.whole(lowest..=5), random.whole(-7..=6));
        let Some(start) = (0..50).find_map(|_| starting_point(&farm.world, body, cell())) else {
            continue;
        };
        let id = farm.spawn(kind("prey", body, ""), start.into());
        farm.map.prepare(body);
        for _ in 0..12 {
            farm.run(12);
            let (from, to) = (farm.get(id).position(), cell());
            let request = Request::new(body, Start::Position(from.into()), to).smoothed();
            let answer = AStar::default().search(&farm.map.pin(), &request);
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
            made.add(&body, &path);
        }
    }
    made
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
fn it_plans_again_within_five_ticks_when_its_way_is_cut_and_only_then() {
    let cuts: [fn(&mut Farm); 3] = [
        |farm| farm.put("rock", [45, 0, 4], [45, 2, 11]),
        |farm| farm.put("air", [44, -9, 6], [46, -1, 10]),
        |farm| {
            let region = Region::new(Cell::new(45, 0, 4), Cell::new(45, 0, 11));
            farm.map.set_region("ward", region.with_layers(["ward"])).unwrap();
        },
    ];
    for cut in cuts {
        let mut farm = Farm::new(plain(0, 63));
        farm.map.set_use_async_iterations(true);
        farm.builder = Some(farm.map.builder());
        let shy = CreatureType { layers: Layers::excluding(&["ward"]), ..plain_kind("prey", "") };
        let id = farm.spawn(shy, [1.5, 0.0, 8.5]);
        farm.entities.order_to(id, Cell::new(58, 0, 8));
        farm.run(40);
        // Beside it, beside the way ahead, over that way, and on the way behind it.
        for cell in [[7, 0, 9], [15, 0, 7], [40, 0, 9], [20, 2, 8], [2, 0, 8]] {
            farm.put("rock", cell, cell);
            farm.run(6);
        }
        assert_eq!(farm.queue.stats().submitted, 1);
        cut(&mut farm);
        farm.run(5);
        assert_eq!((farm.queue.stats().submitted, farm.entities.stats.walks), (2, 2));
        farm.run(450);
        assert_eq!((farm.get(id).cell(), farm.entities.stats.walks), (Cell::new(58, 0, 8), 2));
    }
}

#[test]
fn the_map_never_sees_a_gate_that_is_open_for_a_moment() {
    let mut farm = Farm::new(plain(0, 15));
    farm.put("fence", [0, 0, 5], [15, 0, 5]);
    farm.put("gate", [7, 0, 5], [7, 0, 5]);
    let id = farm.spawn(kind("prey", Body::default().opens_doors(true), ""), [7.5, 0.0, 2.5]);
    farm.entities.order_to(id, Cell::new(7, 0, 12));
    let mut open_ticks = 0;
    for tick in 0..90 {
        // An edit in the gate's section has the map read that section again.
        farm.put(["rock", "air"][tick % 2], [1, 0, 1], [1, 0, 1]);
        farm.tick();
        open_ticks += u32::from(farm.world.block(Cell::new(7, 0, 5)).unwrap().code() == "opened");
        let request = Request::new(Body::default(), Cell::new(3, 0, 3), Cell::new(3, 0, 9));
        assert!(AStar::default().search(&farm.map.pin(), &request).unwrap().path.is_none());
    }
    assert!(open_ticks >= 10 && farm.entities.stats.walks == 1);
}

#[test]
fn a_restored_creature_keeps_its_id_and_waits_for_its_chunk() {
    let (mut farm, prey) = (Farm::new(plain(0, 15)), Arc::new(plain_kind("prey", "")));
    let id = farm.spawn(plain_kind("prey", ""), [1.5, 0.0, 1.5]);
    farm.entities.set_health(id, 7.0);
    farm.entities.order_to(id, Cell::new(9, 0, 1));
    farm.run(20);
    let [saved] = &farm.entities.snapshot()[..] else { panic!("there is one creature") };
    assert_eq!((saved.position, saved.home), ([3.5, 0.0, 1.5], [1.5, 0.0, 1.5]));

    let mut later = Farm::new(plain(0, 15));
    let beyond = SavedEntity { id: 9, position: [40.5, 3.0, 1.5], ..saved.clone() };
    let unsound = SavedEntity { id: 5, position: [f64::NAN; 3], ..saved.clone() };
    let restored = [saved, saved, &beyond, &unsound]
        .map(|saved| later.entities.restore(saved, &prey, Duration::ZERO));
    assert_eq!(restored, [true, false, true, false]);
    (0..30).for_each(|_| later.step());
    assert_eq!(later.entities.snapshot(), [saved.clone(), beyond]);
    assert_eq!(later.why(EntityId(9)), "task none: waiting for the chunk at 40,3,1 to load");
    assert_eq!(later.spawn(plain_kind("prey", ""), [1.5, 0.0, 1.5]), EntityId(10));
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

#[test]
fn who_is_stopped_while_it_drops_lands_on_its_stance_and_not_on_water_above_that() {
    for ticks in 0..12 {
        let mut farm = Farm::new(plain(0, 15));
        farm.put("rock", [0, 0, 0], [3, 5, 15]);
        farm.put("water", [5, 2, 0], [15, 4, 15]);
        let body = Body::default().with_fall(8.0).unwrap();
        let id = farm.spawn(kind("prey", body, ""), [2.5, 6.0, 5.5]);
        farm.entities.walk(id, Cell::new(12, 0, 5), Some(12.0), ExtraCosts::default());
        for tick in 0.. {
            if farm.get(id).position().x >= 4.0 {
                break;
            }
            assert!(tick < 600, "it never reached the edge");
            farm.tick();
        }
        farm.run(ticks);
        farm.entities.get_mut(id).unwrap().navigator.stop();
        farm.run(60);
        assert_eq!((farm.get(id).position().y, farm.get(id).health), (0.0, 10.0));
    }
}

#[test]
fn far_from_every_player_it_takes_the_same_steps_a_few_at_a_time() {
    let tracks = [1.5, 62.5].map(|z| {
        let mut farm = Farm::new(plain(0, 63));
        farm.put("rock", [6, 0, 0], [9, 0, 63]);
        farm.spawn(plain_kind("player", ""), [12.5, 0.0, z]);
        let id = farm.spawn(plain_kind("prey", ""), [1.5, 0.0, 4.5]);
        farm.entities.order_to(id, Cell::new(20, 0, 4));
        (0..180).map(|_| (farm.tick(), farm.get(id).position()).1).collect::<Vec<_>>()
    });
    let [near, far] = &tracks;
    assert!(near != far && near[179] == far[179]);
    assert!((2..180).all(|tick| near[tick - 2..=tick].contains(&far[tick])));
}

#[test]
fn on_a_level_floor_the_feet_are_exactly_at_its_top() {
    let mut world = plain(0, 31);
    fill(&mut world, "rock", [0, 0, 0], [31, 2, 31]);
    let mut farm = Farm::new(world);
    let id = farm.spawn(plain_kind("prey", ""), [1.5, 3.0, 1.5]);
    farm.entities.order_to(id, Cell::new(24, 3, 12));
    for _ in 0..200 {
        farm.tick();
        assert_eq!(farm.get(id).position().y, 3.0);
    }
    assert!(farm.get(id).position().x > 8.0, "it has walked");
}

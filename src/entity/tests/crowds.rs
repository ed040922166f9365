//! Bodies among each other.

use std::collections::HashSet;

use super::*;
use crate::pathfinding::Goal;

fn villager() -> CreatureType {
    kind("prey", Body::default().opens_doors(true).climbs(true), "")
}

fn on(cell: Cell) -> [f64; 3] {
    [f64::from(cell.x) + 0.5, cell.y.into(), f64::from(cell.z) + 0.5]
}

fn closest_pair(positions: &[DVec3]) -> f64 {
    let pairs =
        positions.iter().enumerate().flat_map(|(i, a)| positions[..i].iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| a.distance(*b)).fold(f64::MAX, f64::min)
}

#[test]
fn fifty_villagers_pass_through_one_door_from_both_sides() {
    for seed in seeds(6) {
        let (mut farm, mut random) = (Farm::new(plain(0, 31)), Random::new(seed));
        farm.entities = Entities::new(Default::default(), seed);
        farm.put("rock", [0, 0, 15], [31, 3, 15]);
        farm.put("door", [15, 0, 15], [15, 1, 15]);
        let mut ids = Vec::new();
        for side in [-1, 1].repeat(25) {
            let [start, mut goal] = [side, -side]
                .map(|side| Cell::new(random.whole(9..=21), 0, 15 + side * random.whole(1..=9)));
            if seed % 3 == 2 {
                // All make for one cell, right behind the door.
                goal = Cell::new(15, 0, 15 - 2 * side);
            }
            let id = farm.spawn(villager(), on(start));
            farm.entities.walk(id, goal, Some(random.between(2.0, 5.0)), ExtraCosts::default());
            ids.push(id);
        }
        let (mut ticks, mut queued, mut in_the_doorway) = (0, false, 0);
        while farm.entities.stats.arrived < 50 {
            farm.tick();
            ticks += 1;
            assert!(ticks < 60 * TICKS_PER_SECOND, "seed {seed}: {:?}", farm.entities.stats);
            queued = queued || ids.iter().any(|id| farm.why(*id).contains("queuing behind"));
            let here = farm.entities.iter().filter(|it| it.cell() == Cell::new(15, 0, 15)).count();
            in_the_doorway = in_the_doorway.max(here);
        }
        assert!(queued && in_the_doorway <= 6, "seed {seed}: {in_the_doorway} in the doorway");
        assert_eq!((farm.entities.stats.walks, farm.entities.stats.stuck), (50, 0));
        farm.run(300);
        assert_eq!(farm.world.block(Cell::new(15, 0, 15)).unwrap().code(), "door");
    }
}

/// How near two come who start at the ends of z = 5, from x = 1 to 20, and change places or
/// leave the second standing in the middle.
fn meeting(farm: &mut Farm, second_walks: bool) -> f64 {
    let second = if second_walks { 20.5 } else { 10.5 };
    let ids = [1.5, second].map(|x| farm.spawn(villager(), [x, 0.0, 5.5]));
    farm.entities.order_to(ids[0], Cell::new(20, 0, 5));
    if second_walks {
        farm.entities.order_to(ids[1], Cell::new(1, 0, 5));
    }
    let gaps = (0..200).map(|_| (farm.tick(), closest_pair(&farm.positions(&ids))).1);
    let nearest = gaps.fold(f64::MAX, f64::min);
    assert_eq!(farm.entities.stats.arrived, 1 + u64::from(second_walks));
    nearest
}

#[test]
fn walkers_step_round_each_other_and_squeeze_past_in_a_corridor() {
    let corridor = |width: i32| {
        let mut farm = Farm::new(plain(0, 23));
        for z in [4, 5 + width] {
            farm.put("rock", [0, 0, z], [23, 2, z]);
        }
        farm
    };
    for second_walks in [true, false] {
        assert!(meeting(&mut Farm::new(plain(0, 23)), second_walks) > 0.6);
        assert!(meeting(&mut corridor(2), second_walks) > 0.6);
        assert!(meeting(&mut corridor(1), second_walks) > 0.39);
    }
}

#[test]
fn a_heap_pushes_itself_apart_and_comes_to_rest() {
    for (width, count) in [(0.6, 40), (1.4, 8)] {
        let mut farm = Farm::new(plain(0, 31));
        let body = Body::new(width, 1.0).unwrap();
        let at = spawn_point(farm.world.blocks(), &body, Cell::new(15, 0, 15)).unwrap();
        let ids: Vec<_> =
            (0..count).map(|_| farm.spawn(kind("prey", body, ""), at.into())).collect();
        farm.run(600);
        let positions = farm.positions(&ids);
        assert!(closest_pair(&positions) >= width, "{positions:?}");
        assert!(farm.entities.schedules.values().all(|schedule| !schedule.moves));
    }
}

#[test]
fn no_push_leads_out_of_a_pen_through_a_passing_gate_off_a_ledge_or_into_an_excluded_region() {
    let mut farm = Farm::new(plain(0, 31));
    ring(&mut farm.world, "fence", 2, 6);
    farm.map.area_changed(Cell::new(2, 0, 2), Cell::new(6, 0, 6));
    farm.put("gate", [4, 0, 2], [4, 0, 2]);
    farm.put("rock", [12, 0, 12], [13, 1, 13]);
    let ward = Region::new(Cell::new(22, 0, 0), Cell::new(31, 0, 31)).with_layers(["ward"]);
    farm.map.set_region("ward", ward).unwrap();
    farm.tick();
    let shy = || CreatureType { layers: Layers::excluding(&["ward"]), ..plain_kind("prey", "") };
    let [penned, perched, warded] = [[4.5, 0.0, 3.5], [12.5, 2.0, 12.5], [21.5, 0.0, 20.5]]
        .map(|at| [(); 14].map(|()| farm.spawn(shy(), at)));
    let keeper = farm.spawn(villager(), [4.5, 0.0, 0.5]);
    for _ in 0..1200 {
        if !farm.get(keeper).navigator.is_underway() {
            let z = if farm.entities.stats.arrived.is_multiple_of(2) { 4 } else { 0 };
            farm.entities.order_to(keeper, Cell::new(4, 0, z));
        }
        farm.tick();
        let inside = |at: &DVec3| [at.x, at.z].iter().all(|value| (3.0..6.0).contains(value));
        assert!(farm.positions(&penned).iter().all(inside));
        assert!(farm.positions(&perched).iter().all(|at| at.y == 2.0));
        assert!(farm.positions(&warded).iter().all(|at| at.x < 22.0));
    }
    assert!(farm.entities.stats.arrived >= 8, "{:?}", farm.entities.stats);
    assert!(closest_pair(&farm.positions(&warded)) >= 1.0);
}

#[test]
fn a_crowd_goes_only_where_the_search_can_and_nobody_sticks() {
    let mut arrivals = 0;
    for seed in seeds(80) {
        let mut random = Random::new(seed);
        let mut farm = Farm::new(random_scene(ALL_BLOCKS, &mut random));
        // A door that swings can drop or lift a bystander, which is no push.
        let body = [random_body, random_mover][seed as usize % 2](&mut random).opens_doors(false);
        let mut cell =
            || Cell::new(random.whole(-7..=6), random.whole(-2..=5), random.whole(-7..=6));
        let start = (0..50).find_map(|_| starting_point(&farm.world, body, cell()));
        let Some(start) = start else { continue };
        let ids = [(); 12].map(|()| farm.spawn(kind("prey", body, ""), start.into()));
        farm.map.prepare(body);
        farm.tick();
        let everywhere = Request::new(body, Start::Position(start.into()), Goal::Everywhere);
        let answer = AStar::default().search(&farm.map.pin(), &everywhere).unwrap();
        let rounded = |at: [f64; 3]| at.map(|value| (value * 1e4).round() as i64);
        let reach: HashSet<_> = answer.reach().iter().copied().map(rounded).collect();
        for tick in 0..600 {
            for id in ids[..8].iter().filter(|_| tick % 30 == 0) {
                if !farm.get(*id).navigator.is_underway() {
                    farm.entities.order_to(*id, cell());
                }
            }
            farm.tick();
            for entity in farm.entities.iter() {
                let stop = entity.walker.next_stop().map(|at| rounded(at.into()));
                assert!(stop.is_none_or(|at| reach.contains(&at)), "seed {seed}: {stop:?}");
                assert_eq!(entity.health, 10.0, "seed {seed}");
            }
        }
        assert_eq!(farm.entities.stats.stuck, 0, "seed {seed}");
        arrivals += farm.entities.stats.arrived;
    }
    assert!(arrivals > 1000, "only {arrivals} arrivals");
}

#[test]
fn while_blocks_change_under_a_crowd_nobody_sticks_or_stays_in_one() {
    let mut stats = Vec::new();
    for seed in seeds(60) {
        let mut random = Random::new(seed);
        let mut farm = Farm::new(random_scene(ALL_BLOCKS, &mut random));
        let body = random_mover(&mut random).opens_doors(false);
        let cell = |random: &mut Random| {
            Cell::new(random.whole(-7..=6), random.whole(-2..=5), random.whole(-7..=6))
        };
        let starts = (0..50).filter_map(|_| starting_point(&farm.world, body, cell(&mut random)));
        for start in Vec::from_iter(starts.take(6)) {
            farm.spawn(kind("prey", body, ""), start.into());
        }
        for _ in 0..80 {
            let idle = farm.entities.iter().filter(|entity| !entity.navigator.is_underway());
            for id in Vec::from_iter(idle.map(|entity| entity.id)) {
                farm.entities.order_to(id, cell(&mut random));
            }
            let (from, to) = random_edit(&mut farm.world, ALL_BLOCKS, &mut random);
            from.through(to).for_each(|cell| farm.changed(cell));
            farm.run(7);
        }
        stats.push((seed, farm.entities.stats));
    }
    let stuck = Vec::from_iter(stats.iter().filter(|(_, stats)| stats.stuck > 0));
    let arrivals: u64 = stats.iter().map(|(_, stats)| stats.arrived).sum();
    assert!(stuck.is_empty() && arrivals > 500, "{arrivals} arrivals, and {stuck:?}");
}

//! A flier's body.

use super::*;

#[test]
fn it_flies_over_a_wall_and_hovers_there_at_no_cost() {
    let mut farm = Farm::new(plain(0, 23));
    farm.put("rock", [10, 0, 0], [10, 7, 23]);
    let id = farm.spawn(bird(""), [2.5, 0.0, 4.5]);
    farm.entities.order_to(id, Cell::new(20, 5, 9));
    farm.run(20);
    assert!(farm.why(id).starts_with("task goto: flying, "), "{}", farm.why(id));
    farm.run(300);
    assert_eq!(farm.get(id).position(), DVec3::new(20.5, 5.0, 9.5));
    assert!(farm.entities.schedules.values().all(|schedule| !schedule.moves));
}

#[test]
fn one_that_is_saved_in_flight_comes_back_in_the_air() {
    let (mut farm, mut later) = (Farm::new(plain(0, 23)), Farm::new(plain(0, 23)));
    let id = farm.spawn(bird(""), [2.5, 6.0, 4.5]);
    farm.entities.order_to(id, Cell::new(20, 13, 9));
    farm.run(50);
    let saved = farm.entities.snapshot().remove(0);
    assert!(later.entities.restore(&saved, &Arc::new(bird("")), Duration::ZERO));
    later.run(30);
    assert!(later.get(id).position().distance(farm.get(id).position()) < 2.0);
    later.go(id, [20, 13, 9]);
    assert_eq!(later.get(id).cell(), Cell::new(20, 13, 9));
}

#[test]
fn it_leaves_a_block_water_or_fire_that_is_put_into_it_and_an_odd_height() {
    for code in ["rock", "slab", "water", "lava", "air"] {
        let mut farm = Farm::new(plain(0, 15));
        let y = if code == "air" { 5.7 } else { 5.0 };
        let id = farm.spawn(bird(""), [4.5, y, 4.5]);
        farm.tick();
        farm.put(code, [4, 5, 4], [4, 5, 4]);
        farm.run(30);
        assert_eq!(farm.get(id).position(), DVec3::new(4.5, 6.0, 4.5), "{code}");
        assert_eq!(farm.get(id).health < 10.0, code == "lava");
    }
}

#[test]
fn from_deep_water_it_floats_up_and_takes_off() {
    let mut farm = Farm::new(plain(0, 15));
    farm.put("water", [0, -6, 0], [15, -1, 15]);
    let id = farm.spawn(bird(""), [4.5, -6.0, 4.5]);
    farm.go(id, [9, 4, 9]);
    assert_eq!(farm.get(id).cell(), Cell::new(9, 4, 9));
}

#[test]
fn one_whose_type_no_longer_flies_falls() {
    let mut farm = Farm::new(plain(0, 23));
    let id = farm.spawn(bird(""), [2.5, 3.0, 4.5]);
    farm.entities.order_to(id, Cell::new(20, 3, 9));
    farm.run(30);
    let walker = Arc::new(plain_kind("prey", ""));
    farm.entities.retype(|_| Some(walker.clone()), &mut farm.queue, farm.clock.now());
    farm.run(60);
    assert_eq!(farm.get(id).position().y, 0.0);
}

#[test]
fn a_flock_passes_one_hole_from_both_sides_and_a_cage_holds() {
    let mut farm = Farm::new(plain(0, 23));
    farm.put("rock", [0, 0, 0], [16, 6, 8]);
    farm.put("air", [1, 1, 1], [15, 5, 7]);
    farm.put("rock", [8, 1, 1], [8, 5, 7]);
    farm.put("air", [8, 3, 4], [8, 3, 4]);
    for (from, to) in [(2.5, 14), (14.5, 2)].repeat(15) {
        let id = farm.spawn(bird(""), [from, 2.0, 2.5]);
        farm.entities.order_to(id, Cell::new(to, 4, 6));
    }
    farm.run_until(|farm| farm.entities.stats.arrived == 30);
    farm.run(300);
    let cage = Cell::new(1, 1, 1).through(Cell::new(15, 5, 7));
    let cage = Vec::from_iter(cage);
    assert!(farm.entities.iter().all(|entity| cage.contains(&entity.cell())));
    assert_eq!((farm.entities.stats.walks, farm.entities.stats.stuck), (30, 0));
}

#[test]
fn a_fish_that_a_block_is_put_into_stays_in_the_water() {
    let mut farm = Farm::new(plain(0, 15));
    farm.put("water", [2, -1, 2], [8, -1, 8]);
    let id = farm.spawn(fish(""), [4.5, -1.0, 4.5]);
    farm.tick();
    farm.put("rock", [4, -1, 4], [4, -1, 4]);
    farm.run(30);
    assert_eq!(farm.world.block(farm.get(id).cell()).unwrap().code(), "water");
}

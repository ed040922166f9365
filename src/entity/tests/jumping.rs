//! Jumps, dives, and swimming up and down.

use super::*;

/// A jumper at x = 2.5, and a ditch 6 deep from x = 6 to 8.
fn ditch() -> (Farm, EntityId) {
    let mut farm = Farm::new(plain(0, 15));
    farm.put("air", [6, -6, 0], [8, -1, 15]);
    let id = farm.spawn(kind("prey", Body::default().with_jump(3).unwrap(), ""), [2.5, 0.0, 4.5]);
    (farm, id)
}

fn in_mid_jump() -> (Farm, EntityId) {
    let (mut farm, id) = ditch();
    farm.entities.order_to(id, Cell::new(13, 0, 4));
    farm.run_until(|farm| farm.get(id).position().x > 6.6);
    (farm, id)
}

#[test]
fn a_jump_is_an_arc_that_fits_under_half_a_block_of_headroom() {
    let (mut farm, id) = ditch();
    farm.put("rock", [0, 3, 0], [15, 3, 15]);
    let track = farm.track(id, [13, 0, 4]);
    let highest = track.iter().map(|at| at.y).fold(0.0, f64::max);
    assert!((0.49..=0.5).contains(&highest), "{highest}");
    assert!(track.iter().all(|at| at.y > 0.0 || !(6.0..9.0).contains(&at.x)));
    assert!(track.array_windows().all(|[a, b]| a.distance(*b) < 0.4));
    assert_eq!((farm.get(id).position().x, farm.entities.stats.walks), (13.5, 1));
}

#[test]
fn in_mid_jump_it_says_so_is_saved_at_its_take_off_and_lands_though_it_is_stopped() {
    let (mut farm, id) = in_mid_jump();
    assert_eq!(farm.why(id), "task goto: jumping to 9,0,4, on its path to 13,0,4");
    assert_eq!(farm.entities.snapshot()[0].position, [5.5, 0.0, 4.5]);
    farm.entities.get_mut(id).unwrap().navigator.stop();
    farm.run(30);
    assert_eq!(farm.get(id).position(), DVec3::new(9.5, 0.0, 4.5));
}

#[test]
fn an_edit_in_mid_jump_ends_as_gravity_would_have_it() {
    for (code, from, to, end) in [
        ("air", [5, -6, 4], [5, -1, 4], [13, 0, 4]),
        ("slab", [9, 0, 4], [9, 0, 4], [6, -6, 4]),
        ("air", [9, -6, 0], [9, -1, 15], [9, -6, 4]),
        ("rock", [8, 0, 0], [8, 3, 15], [6, -6, 4]),
    ] {
        let (mut farm, id) = in_mid_jump();
        farm.put(code, from, to);
        farm.run(150);
        assert_eq!(farm.get(id).cell(), Cell::from(end), "{code} at {from:?}");
        assert_eq!(farm.get(id).health < 10.0, end[1] < 0, "only a fall hurts");
    }
}

#[test]
fn one_that_dies_in_mid_jump_frees_its_landing() {
    let (mut farm, id) = in_mid_jump();
    farm.entities.set_health(id, 0.0);
    let other = farm.spawn(plain_kind("prey", ""), [10.5, 0.0, 4.5]);
    assert!(farm.go(other, [9, 0, 4]) < 14 && farm.entities.get(id).is_none());
}

#[test]
fn crowds_jump_a_ditch_from_both_sides_and_nobody_is_pushed_into_it() {
    let (mut farm, _) = ditch();
    for z in [3, 5] {
        farm.put("rock", [5, 0, z], [9, 3, z]);
    }
    for (x, z) in [2, 13].into_iter().flat_map(|x| (0..10).map(move |z| (x, z))) {
        let jumper = kind("prey", Body::default().with_jump(3).unwrap(), "");
        let id = farm.spawn(jumper, [f64::from(x) + 0.5, 0.0, f64::from(z) + 0.5]);
        farm.entities.order_to(id, Cell::new(if x < 6 { 9 } else { 5 }, 0, 4));
    }
    farm.run_until(|farm| {
        assert!(farm.entities.iter().all(|entity| entity.position().y >= 0.0));
        farm.entities.stats.arrived == 20
    });
}

#[test]
fn a_diver_comes_down_in_the_water_unhurt_before_it_goes_on() {
    let mut farm = Farm::new(plain(0, 15));
    farm.put("rock", [0, 0, 0], [4, 19, 15]);
    farm.put("water", [5, -3, 0], [5, -1, 15]);
    let id =
        farm.spawn(kind("prey", Body::default().with_dive(25.0).unwrap(), ""), [2.5, 20.0, 4.5]);
    let track = farm.track(id, [12, 0, 4]);
    let splash = track.iter().position(|at| at.y == -1.0).unwrap();
    assert!(track[..splash].iter().all(|at| at.x <= 5.5));
    assert_eq!((farm.get(id).cell(), farm.get(id).health), (Cell::new(12, 0, 4), 10.0));
}

#[test]
fn it_swims_up_a_waterfall_and_stays_where_it_stops_until_the_water_is_gone() {
    let mut farm = Farm::new(plain(0, 15));
    farm.put("rock", [8, 0, 0], [15, 7, 15]);
    farm.put("water", [7, 0, 4], [7, 7, 4]);
    let id = farm.spawn(kind("prey", Body::default().swims_up(true), ""), [2.5, 0.0, 4.5]);
    farm.go(id, [12, 8, 4]);
    assert_eq!(farm.get(id).cell(), Cell::new(12, 8, 4));
    farm.go(id, [7, 3, 4]);
    farm.put("rock", [6, 0, 6], [6, 0, 6]);
    farm.run(60);
    assert_eq!(farm.get(id).position(), DVec3::new(7.5, 3.0, 4.5));
    farm.put("air", [7, 0, 4], [7, 7, 4]);
    farm.run(60);
    assert_eq!(farm.get(id).position(), DVec3::new(7.5, 0.0, 4.5));
}

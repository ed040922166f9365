//! The game's tasks for fliers and fish.

use glam::Vec3Swizzles;

use super::*;

const HOME: DVec3 = DVec3::new(24.5, 2.0, 24.5);

/// Where each of a creature's first walks ends.
fn stops(farm: &mut Farm, id: EntityId, count: u64) -> Vec<DVec3> {
    let stop = |arrivals| {
        farm.run_until(|farm| farm.entities.stats.arrived >= arrivals);
        farm.get(id).position()
    };
    (1..=count).map(stop).collect()
}

fn is_about(distance: f64, wanted: f64) -> bool {
    (distance - wanted).abs() < 0.75
}

#[test]
fn flywander_keeps_its_radius_and_its_height_above_the_ground() {
    let mut farm = Farm::new(plain(0, 47));
    farm.put("rock", [24, 0, 0], [47, 1, 47]);
    let task = "{code: 'flywander', radius: 8, height: 4, minDistance: 6, stayNearSpawn: true}";
    let id = farm.spawn(bird(task), HOME.into());
    let stops = stops(&mut farm, id, 12);
    for stop in &stops {
        assert!(is_about(stop.xz().distance(HOME.xz()), 8.0), "{stop}");
        assert_eq!(stop.y, if stop.x < 24.0 { 4.0 } else { 6.0 });
    }
    assert!(stops.array_windows().all(|[a, b]| a.distance(*b) >= 5.0));
}

#[test]
fn in_a_low_room_it_learns_to_fly_short_ways_under_the_ceiling() {
    let mut farm = Farm::new(plain(0, 47));
    farm.put("rock", [20, 0, 20], [28, 3, 28]);
    farm.put("air", [21, 0, 21], [27, 2, 27]);
    let id = farm.spawn(bird("{code: 'flywander'}"), HOME.into());
    assert!(stops(&mut farm, id, 5).iter().all(|stop| stop.y == 2.0));
}

#[test]
fn flycircle_turns_the_way_that_it_is_told() {
    // Seen from above, with x to the east and z to the south, a right turn is a positive angle.
    for (direction, sign) in [("left", -1.0), ("Right", 1.0)] {
        let mut farm = Farm::new(plain(0, 47));
        let keys = "minRadius: 12, maxRadius: 12, stayNearSpawn: true";
        let task = format!("{{code: 'flycircle', {keys}, direction: '{direction}'}}");
        let id = farm.spawn(bird(&task), HOME.into());
        let offsets = Vec::from_iter(stops(&mut farm, id, 20).into_iter().map(|at| at - HOME));
        assert!(offsets.iter().all(|at| is_about(at.xz().length(), 12.0) && at.y == 3.0));
        assert!(offsets.array_windows().all(|[a, b]| a.xz().perp_dot(b.xz()) * sign > 0.0));
    }
}

#[test]
fn it_circles_only_while_a_target_is_near() {
    let target = DVec3::new(30.5, 0.0, 20.5);
    for (code, centre) in [("flycircletarget", target), ("flycircleifentity", HOME)] {
        let mut farm = Farm::new(plain(0, 47));
        let keys = "minRadius: 6, maxRadius: 6, seekingRangeHor: 16, seekingRangeVer: 7";
        let id = farm.spawn(bird(&format!("{{code: '{code}', {keys}}}")), HOME.into());
        farm.spawn(
            CreatureType { body: bird("").body, ..plain_kind("player", "") },
            [24.5, 14.0, 24.5],
        );
        farm.run(60);
        assert_eq!(
            farm.why(id),
            format!("task none: hovering; {code} needs a target within 16 blocks")
        );
        let player = farm.spawn(plain_kind("player", ""), target.into());
        let stops = stops(&mut farm, id, 8);
        assert!(stops.iter().all(|at| is_about(at.xz().distance(centre.xz()), 6.0)), "{stops:?}");
        farm.entities.remove(player, &mut farm.queue);
        farm.run(30);
        assert_eq!(farm.get(id).task(), "none");
    }
}

#[test]
fn a_swoop_reaches_a_target_behind_a_wall_and_strikes_once() {
    for code in ["flydiveattack", "flyswoopattack"] {
        let mut farm = Farm::new(plain(0, 47));
        farm.put("rock", [30, 0, 0], [30, 5, 47]);
        let id = farm.spawn(bird(&format!("{{code: '{code}', damage: 3}}")), HOME.into());
        let player = farm.spawn(plain_kind("player", ""), [36.5, 0.0, 24.5]);
        farm.run_until(|farm| farm.get(player).health < 10.0);
        farm.run(30);
        assert!(farm.get(player).health == 7.0 && farm.get(id).position().x > 31.0);
    }
}

#[test]
fn a_butterfly_flutters_near_the_ground_and_a_fish_darts_through_the_water() {
    let mut farm = Farm::new(plain(0, 47));
    let id = farm.spawn(bird("{code: 'butterflywander', maxHeight: 3}"), HOME.into());
    let flutter = stops(&mut farm, id, 20);
    assert!(flutter.array_windows().all(|[a, b]| a.xz().distance(b.xz()) < 13.0));
    let heights = std::collections::BTreeSet::from_iter(flutter.iter().map(|at| at.y as i32));
    assert_eq!(Vec::from_iter(heights), [0, 1, 2, 3]);

    let mut farm = Farm::new(plain(0, 47));
    farm.put("water", [10, -5, 10], [40, -1, 40]);
    let id = farm.spawn(fish("{code: 'fishmovefast', wanderChance: 1}"), [24.5, -3.0, 24.5]);
    assert!(stops(&mut farm, id, 8).iter().all(|at| (-5.0..0.0).contains(&at.y)));
}

#[test]
fn a_stranded_fish_flops_round_a_wall_to_the_water_and_swims_on() {
    let mut farm = Farm::new(plain(0, 23));
    farm.put("water", [12, -4, 2], [20, -1, 12]);
    farm.put("rock", [8, 0, 2], [8, 0, 8]);
    let id = farm.spawn(fish("{code: 'fishoutofwater'}"), [4.5, 0.0, 5.5]);
    farm.run_until(|farm| farm.why(id).ends_with("waypoints to the nearest water"));
    farm.run(200);
    let why = "task none: standing; fishoutofwater needs to be stranded within 12 blocks of water";
    assert_eq!(farm.why(id), why);
    farm.go(id, [18, -4, 4]);
    assert_eq!(farm.get(id).cell(), Cell::new(18, -4, 4));
}

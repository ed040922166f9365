//! Crossing open ground off the grid.

use super::*;

const START: DVec3 = DVec3::new(1.5, 0.0, 1.5);

fn length(track: &[DVec3]) -> f64 {
    track.array_windows().map(|[a, b]| a.distance(*b)).sum()
}

#[test]
fn walkers_fliers_and_fish_go_straight_at_an_even_speed() {
    let slim = kind("prey", Body::new(0.2, 0.2).unwrap(), "");
    for (kind, rise) in [(plain_kind("prey", ""), 0), (slim, 0), (bird(""), 9), (fish(""), 0)] {
        let mut farm = Farm::new(plain(0, 31));
        if kind.body.lives_in_water() {
            farm.put("water", [0, 0, 0], [31, 1, 31]);
        }
        let id = farm.spawn(kind, START.into());
        let mut track = farm.track(id, [28, rise, 12]);
        track.dedup();
        let span = DVec3::new(27.0, rise.into(), 11.0);
        assert!((length(&track) - span.length()).abs() < 1e-6, "{track:?}");
        let mut steps = track[..track.len() - 1].array_windows().map(|[a, b]| a.distance(*b));
        assert!(steps.all(|step| (step - 4.0 * TICK_SECONDS).abs() < 1e-9));
    }
}

#[test]
fn a_line_cuts_through_nothing_that_its_path_avoids() {
    let (min, max) = (Cell::new(12, 0, 4), Cell::new(16, 0, 9));
    let danger = Region::new(min, max).with_travel_cost(20.0).unwrap();
    for code in ["thorns", "lava", "water", "air"] {
        let mut farm = Farm::new(plain(0, 31));
        farm.put(code, [min.x, 0, min.z], [max.x, 0, max.z]);
        let id = farm.spawn(plain_kind("prey", ""), START.into());
        let mut costs = ExtraCosts::default();
        if code == "air" {
            costs = costs.with_area(danger.clone()).unwrap();
        }
        farm.tick();
        farm.entities.walk(id, Cell::new(28, 0, 12), None, costs);
        farm.run_until(|farm| {
            let at = farm.get(id).position();
            assert!(!(12.0..17.0).contains(&at.x) || !(4.0..10.0).contains(&at.z), "{code}: {at}");
            farm.entities.stats.arrived == 1
        });
    }
}

#[test]
fn a_block_that_is_put_on_the_line_is_not_touched_even_before_the_map_has_it() {
    for ticks in 20..44 {
        for (code, y) in [("rock", 1), ("post", 0), ("lava", 0), ("air", -1)] {
            let mut farm = Farm::new(plain(0, 31));
            let id = farm.spawn(plain_kind("prey", ""), START.into());
            farm.entities.order_to(id, Cell::new(28, 0, 12));
            farm.run(ticks);
            farm.map.set_use_async_iterations(true);
            let builder = farm.map.builder();
            let ahead = Cell::containing(farm.get(id).waypoints()[2]);
            farm.put(code, [ahead.x, y, ahead.z], [ahead.x, y, ahead.z]);
            farm.run(20);
            farm.builder = Some(builder);
            farm.run_until(|farm| farm.entities.stats.arrived == 1);
            assert_eq!(farm.get(id).health, 10.0);
        }
    }
}

#[test]
fn one_that_is_stopped_on_a_line_steps_onto_a_stance() {
    for ticks in 20..40 {
        let mut farm = Farm::new(plain(0, 31));
        let ids = [plain_kind("prey", ""), bird("")].map(|kind| farm.spawn(kind, START.into()));
        farm.entities.order_to(ids[0], Cell::new(28, 0, 12));
        farm.entities.order_to(ids[1], Cell::new(12, 9, 28));
        farm.run(ticks);
        ids.iter().for_each(|id| farm.entities.get_mut(*id).unwrap().navigator.stop());
        farm.run(30);
        for at in farm.positions(&ids) {
            assert_eq!(at.fract(), DVec3::new(0.5, 0.0, 0.5));
        }
        assert!(farm.entities.schedules.values().all(|schedule| !schedule.moves));
    }
}

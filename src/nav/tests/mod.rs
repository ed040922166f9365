mod cache;
#[cfg(feature = "server")]
pub(crate) mod contents;
mod masks;
mod modelled;

use super::*;
use crate::threads::AsyncServerSystem;
use crate::threads::tests::wait_until;
use crate::util::Random;
use crate::world::scene::{fill, plain};
use crate::world::{Cell, World};

/// A map that builds inside its sync, with the whole world in it and nothing cached.
pub(crate) fn cold_map_of(world: &World) -> NavMap {
    let mut map = unsynced_map_of(world);
    map.sync(world);
    map
}

/// The same, with all of a body's tiles.
pub(crate) fn map_of(world: &World, body: Body) -> NavMap {
    let mut map = unsynced_map_of(world);
    map.prepare(body);
    map.force_update(world);
    map
}

fn unsynced_map_of(world: &World) -> NavMap {
    let mut map =
        NavMap::new(&NavSettings { use_async_iterations: false, ..NavSettings::default() });
    map.area_changed(world.bounds().0, world.bounds().1);
    map
}

pub(crate) fn random_body(random: &mut Random) -> Body {
    let mut pick = |values: &[f64]| *random.pick(values).unwrap();
    let (width, height) = (
        pick(&[0.2, 0.5, 0.6, 0.75, 0.9, 1.0, 1.4, 2.0, 2.2]),
        pick(&[0.2, 0.5, 0.9, 1.0, 1.4, 1.8, 2.5]),
    );
    let (step, fall) =
        (pick(&[0.0, 0.5, 0.6, 1.0, 1.0, 1.1251, 1.6, 2.0]), pick(&[0.0, 1.0, 3.0, 3.0, 10.0]));
    let body = Body::new(width, height).unwrap().with_step(step).unwrap().with_fall(fall).unwrap();
    body.swims(random.chance(0.6)).climbs(random.chance(0.5)).opens_doors(random.chance(0.5))
}

/// Gives a body one or several of the abilities and preferences that are off by default.
pub(crate) fn random_abilities(mut body: Body, random: &mut Random) -> Body {
    let (only, is_mixed) = (random.whole(0..=6), random.chance(0.5));
    for key in 0..=6 {
        if key != only && !(is_mixed && random.chance(0.5)) {
            continue;
        }
        let cost = *random.pick(&[0.3, 1.0, 7.0]).unwrap();
        body = match key {
            0 | 1 => body.with_jump(random.whole(1..=4) as u32).unwrap(),
            2 => body.swims(true).with_dive(*random.pick(&[2.0, 5.0, 50.0]).unwrap()).unwrap(),
            3 => body.swims_up(true),
            4 => body.with_rise_cost(cost).unwrap(),
            5 => body.with_drop_cost(cost).unwrap(),
            _ => body.with_edge_cost(cost).unwrap(),
        };
    }
    body
}

/// A map whose background builds happen only when the test ticks the builder.
fn stepped_map(world: &World) -> (NavMap, NavBuilder) {
    let mut map = map_of(world, Body::default());
    map.set_use_async_iterations(true);
    let builder = map.builder();
    (map, builder)
}

fn put(world: &mut World, map: &mut NavMap, code: &str, from: [i32; 3], to: [i32; 3]) -> Edit {
    fill(world, code, from, to);
    Cell::from(from).through(to.into()).map(|cell| map.block_changed(cell)).last().unwrap()
}

/// Whether moves lead along any row from one side of the plain to the other.
fn can_cross(iteration: &Iteration) -> bool {
    let body = Body::default();
    let mut finder = iteration.view(&body).finder();
    let at = |x, z| [f64::from(x) + 0.5, 0.0, f64::from(z) + 0.5];
    (0..16).any(|z| (1..14).all(|x| finder.has_move(at(x, z), at(x + 1, z))))
}

#[test]
fn a_pinned_slot_skips_the_sync_and_keeps_its_own_snapshot() {
    let mut world = plain(0, 15);
    let (mut map, mut builder) = stepped_map(&world);
    let mut tick = |map: &mut NavMap, world: &World| {
        map.sync(world);
        builder.on_separate_thread_tick();
        (map.pin().id(), map.skipped_syncs())
    };
    let pinned = map.pin();
    put(&mut world, &mut map, "air", [4, -16, 0], [9, -1, 15]);
    assert_eq!([tick(&mut map, &world), tick(&mut map, &world)], [(1, 0), (2, 0)]);

    let bridge = put(&mut world, &mut map, "rock", [4, -1, 1], [9, -1, 1]);
    assert_eq!([tick(&mut map, &world), tick(&mut map, &world)], [(2, 1), (2, 2)]);
    assert_eq!((can_cross(&pinned), can_cross(&map.pin())), (true, false));

    drop(pinned);
    assert_eq!([tick(&mut map, &world), tick(&mut map, &world)], [(2, 2), (3, 2)]);
    assert!(map.pin().holds(bridge) && can_cross(&map.pin()));
}

#[test]
fn without_async_an_edit_shows_in_the_same_sync_even_past_a_pin_or_a_build() {
    let mut world = plain(0, 15);
    let (mut map, _stalled_builder) = stepped_map(&world);
    let pinned = map.pin();
    put(&mut world, &mut map, "rock", [5, 0, 0], [5, 2, 7]);
    map.sync(&world);
    map.set_use_async_iterations(false);
    put(&mut world, &mut map, "rock", [5, 0, 8], [5, 2, 15]);
    map.sync(&world);
    assert_eq!((can_cross(&pinned), can_cross(&map.pin()), map.skipped_syncs()), (true, false, 0));
}

#[test]
fn neither_a_stream_of_edits_nor_a_new_body_holds_up_the_swaps() {
    let mut world = plain(0, 127);
    let (mut map, mut builder) = stepped_map(&world);
    let newcomer = Body::new(1.4, 1.4).unwrap();
    map.prepare(newcomer);
    let mut previous = Edit::default();
    for x in 0..7 {
        let edit = put(&mut world, &mut map, "rock", [x, 0, 5], [x, 0, 5]);
        map.sync(&world);
        assert!(map.pin().holds(std::mem::replace(&mut previous, edit)));
        assert!(map.pin().serves(&newcomer));
        builder.on_separate_thread_tick();
    }
    assert!(map.pin().view(&newcomer).tiles.get(TilePos([0, 2])).is_some());
}

#[test]
fn a_map_runs_its_own_builder_unless_that_is_taken() {
    let (world, mut map) = (plain(0, 15), NavMap::default());
    map.area_changed(world.bounds().0, world.bounds().1);
    map.prepare(Body::default());
    wait_until(|| {
        map.sync(&world);
        map.pin().serves(&Body::default())
    });
    assert!(can_cross(&map.pin()));
}

#[test]
fn a_size_that_came_through_an_f32_equals_the_same_size_typed_out() {
    assert_eq!(Body::new(f64::from(0.6_f32), 1.8), Ok(Body::default()));
}

#[test]
fn an_absurd_body_is_refused() {
    for (width, height) in [(-1.0, 1.0), (1e9, 1.0), (f64::NAN, 1.0), (0.5, 0.0)] {
        assert!(Body::new(width, height).is_err());
    }
    assert_eq!(
        Body::default().with_fall(-2.0).unwrap_err().to_string(),
        "fall must be at least 0, not -2"
    );
}

#[test]
fn a_forced_update_waits_for_the_build_and_raises_the_changed_event_once() {
    let mut world = plain(0, 15);
    let (mut map, _stalled_builder) = stepped_map(&world);
    assert_eq!([map.take_changed(), map.take_changed()], [Some(1), None]);
    let wall = put(&mut world, &mut map, "rock", [5, 0, 0], [5, 2, 15]);
    map.sync(&world);
    assert_eq!((map.take_changed(), map.pin().holds(wall)), (None, false));

    map.force_update(&world);
    assert_eq!((map.take_changed(), can_cross(&map.pin())), (Some(2), false));
    assert!(map.use_async_iterations());
}

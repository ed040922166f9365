#[cfg(feature = "server")]
pub(crate) mod contents;
mod modelled;

use super::roster::{IDLE_SYNCS, MAX_CLASSES};
use super::*;
use crate::threads::AsyncServerSystem;
use crate::world::scene::{ALL_BLOCKS, fill, plain, random_edit, random_scene, seeds};
use crate::world::{Cell, CreatureKind, Random, World};

/// A map that builds inside its sync, with the whole world in it.
pub(crate) fn map_of(world: &World, body: Body) -> NavMap {
    let mut map = NavMap::new(&NavSettings { use_async_iterations: false });
    map.area_changed(world.bounds().0, world.bounds().1);
    map.prepare(body);
    map.sync(world);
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
    let class = iteration.class(&Body::default()).unwrap();
    let at = |x, z| [f64::from(x) + 0.5, 0.0, f64::from(z) + 0.5];
    (0..16).any(|z| (1..14).all(|x| class.has_move(at(x, z), at(x + 1, z))))
}

#[test]
fn after_random_edits_an_incremental_build_equals_a_fresh_one() {
    for seed in seeds(100) {
        let mut random = Random::new(seed);
        let (mut world, body) = (random_scene(ALL_BLOCKS, &mut random), random_body(&mut random));
        let body = if seed % 5 == 0 { body.of_kind(CreatureKind::Sea) } else { body };
        let mut map = map_of(&world, body);
        for _ in 0..6 {
            for _ in 0..random.whole(1..=4) {
                let (from, to) = random_edit(&mut world, ALL_BLOCKS, &mut random);
                from.through(to).for_each(|cell| _ = map.block_changed(cell));
            }
            map.sync(&world);
            let iterations = [map.pin(), map_of(&world, body).pin()];
            for at in [[-1, -1], [-1, 0], [0, -1], [0, 0]].map(TilePos) {
                let [patched, fresh] = iterations
                    .each_ref()
                    .map(|iteration| iteration.class(&body).unwrap().tile(at).unwrap());
                assert!(
                    patched.graph == fresh.graph && patched.components() == fresh.components(),
                    "seed {seed}, {at:?}"
                );
            }
        }
    }
}

#[test]
fn an_edit_rebuilds_only_the_tiles_that_it_changes() {
    let mut world = plain(0, 95);
    let mut map = map_of(&world, Body::default());
    let before = map.pin();
    put(&mut world, &mut map, "rock", [48, 0, 48], [48, 0, 48]);
    put(&mut world, &mut map, "mud", [5, -9, 5], [5, -9, 5]);
    map.sync(&world);
    let version = |iteration: &Iteration, at| {
        iteration.class(&Body::default()).unwrap().tile(at).unwrap().version
    };
    let tiles = (0..9).map(|i| TilePos([i % 3, i / 3]));
    let changed: Vec<_> =
        tiles.filter(|at| version(&before, *at) != version(&map.pin(), *at)).collect();
    assert_eq!(changed, [TilePos([1, 1])]);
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
    let (mut previous, mut served) = (Edit::default(), Vec::new());
    for x in 0..7 {
        let edit = put(&mut world, &mut map, "rock", [x, 0, 5], [x, 0, 5]);
        map.sync(&world);
        assert!(map.pin().holds(std::mem::replace(&mut previous, edit)));
        served.push(map.pin().serves(&newcomer));
        builder.on_separate_thread_tick();
    }
    assert_eq!(served, [false, false, false, false, false, true, true]);
}

#[test]
fn a_map_runs_its_own_builder_unless_that_is_taken() {
    let (world, mut map) = (plain(0, 15), NavMap::default());
    map.area_changed(world.bounds().0, world.bounds().1);
    map.prepare(Body::default());
    while !map.pin().serves(&Body::default()) {
        map.sync(&world);
        std::thread::yield_now();
    }
    assert!(can_cross(&map.pin()));
}

#[test]
fn classes_are_shared_capped_and_evicted_when_unused() {
    let world = plain(0, 3);
    let mut map = map_of(&world, Body::default());
    let (idle, used) = (Body::new(0.3, 0.3).unwrap(), Body::new(0.4, 0.4).unwrap());
    map.prepare(Body::new(f64::from(0.6_f32), 1.8).unwrap());
    [idle, used].iter().for_each(|body| map.reader().want(body));
    map.sync(&world);
    assert_eq!(map.pin().classes.len(), 3);

    for _ in 0..=IDLE_SYNCS {
        map.sync(&world);
        assert!(map.pin().serves(&used));
    }
    assert!(!map.pin().serves(&idle) && map.pin().serves(&Body::default()));

    (1..100).for_each(|n| map.prepare(Body::new(0.5, f64::from(n) / 10.0).unwrap()));
    map.sync(&world);
    assert_eq!(map.pin().classes.len(), MAX_CLASSES);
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

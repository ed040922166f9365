//! What the cache holds, and what edits, evictions and panics do to it.

use super::{can_cross, cold_map_of, map_of, put, random_body, stepped_map};
use crate::nav::{Body, Iteration, NavMap, NavSettings, TilePos, landmark_price};
use crate::threads::AsyncServerSystem;
use crate::util::Random;
use crate::world::scene::{ALL_BLOCKS, fill, plain, plain_up_to, random_edit, random_scene, seeds};
use crate::world::{BlockSource, Cell, ChunkState, CreatureKind, Section, World};

/// Those of the first 3 × 3 tiles that are cached for a body.
fn cached(iteration: &Iteration, body: &Body) -> Vec<[i32; 2]> {
    let places = (0..9).map(|i| [i % 3, i / 3]);
    places.filter(|at| iteration.view(body).tiles.get(TilePos(*at)).is_some()).collect()
}

/// As if searches had done much work in a tile.
fn use_tile(map: &NavMap, body: &Body, at: [i32; 2]) {
    map.pin().view(body).report_work(false, [(TilePos(at), 1 << 20)].into_iter());
}

#[test]
fn after_random_edits_the_tiles_that_are_kept_equal_fresh_ones() {
    for seed in seeds(60) {
        let mut random = Random::new(seed);
        let (mut world, body) = (random_scene(ALL_BLOCKS, &mut random), random_body(&mut random));
        let body = if seed % 5 == 0 { body.of_kind(CreatureKind::Sea) } else { body };
        let mut map = map_of(&world, body);
        for _ in 0..6 {
            let (from, to) = random_edit(&mut world, ALL_BLOCKS, &mut random);
            from.through(to).for_each(|cell| _ = map.block_changed(cell));
            map.prepare(body);
            map.force_update(&world);
            let iterations = [map.pin(), map_of(&world, body).pin()];
            for at in [[-1, -1], [-1, 0], [0, -1], [0, 0]].map(TilePos) {
                let [kept, fresh] =
                    iterations.each_ref().map(|it| it.view(&body).tiles.get(at).unwrap());
                let is_same = kept.graph == fresh.graph && kept.components == fresh.components;
                assert!(is_same, "seed {seed}, {at:?}");
            }
        }
    }
}

#[test]
fn an_edit_drops_only_the_tiles_that_it_outdates_and_use_brings_them_back() {
    let (mut world, body) = (plain(0, 95), Body::default());
    let mut map = map_of(&world, body);
    put(&mut world, &mut map, "rock", [48, 0, 48], [48, 0, 48]);
    put(&mut world, &mut map, "rock", [5, -9, 5], [5, -9, 5]);
    map.area_changed(Cell::new(64, 0, 0), Cell::new(95, 0, 95));
    map.force_update(&world);
    let kept = cached(&map.pin(), &body);
    assert!(kept.len() == 8 && !kept.contains(&[1, 1]), "{kept:?}");

    use_tile(&map, &body, [1, 1]);
    map.force_update(&world);
    assert_eq!(cached(&map.pin(), &body).len(), 9);
}

#[test]
fn any_number_of_bodies_is_served_and_those_that_the_land_cannot_tell_apart_share_tiles() {
    let mut world = plain(0, 63);
    fill(&mut world, "slab", [50, 0, 50], [50, 0, 50]);
    let mut map = cold_map_of(&world);
    let bodies: Vec<_> = (1..=100)
        .map(|n| f64::from(n) / 100.0)
        .map(|size| Body::new(size, 1.0 + size).unwrap())
        .collect();
    assert!(bodies.iter().all(|body| map.pin().serves(body)));
    assert_eq!((map.pin().cached_tiles(), map.pin().bytes()), (0, 0));

    bodies.iter().for_each(|body| map.prepare(*body));
    map.force_update(&world);
    assert_eq!(map.pin().cached_tiles(), 3 + 100, "only the tile with the slab differs");
    assert!(bodies.iter().all(|body| cached(&map.pin(), body).len() == 4));
}

#[test]
fn a_lower_budget_evicts_the_tiles_that_were_used_longest_ago() {
    let (world, body) = (plain(0, 159), Body::default());
    let mut map = map_of(&world, body);
    assert!(map.pin().bytes() > 1 << 20);
    use_tile(&map, &body, [0, 0]);
    map.sync(&world);
    for (cache_mb, keeps_the_used) in [(1, true), (0, false)] {
        map.configure(&NavSettings { cache_mb, ..map.settings().clone() });
        map.sync(&world);
        assert!(map.pin().bytes() <= (cache_mb as usize) << 20);
        assert_eq!(cached(&map.pin(), &body).contains(&[0, 0]), keeps_the_used);
        assert!(can_cross(&map.pin()));
    }
    map.accelerate(body);
    map.force_update(&world);
    assert_eq!((map.pin().bytes(), map.pin().is_accelerated(&body)), (0, false));
}

#[test]
fn a_tile_of_many_floors_holds_up_no_edit() {
    let mut world = plain_up_to(0, 63, 100);
    (0..50).for_each(|floor| fill(&mut world, "slab", [0, 2 * floor, 0], [63, 2 * floor, 63]));
    let (mut map, giant) = (cold_map_of(&world), Body::new(8.0, 1.0).unwrap());
    map.set_use_async_iterations(true);
    let mut builder = map.builder();
    map.prepare(giant);
    for x in 0..5 {
        let edit = put(&mut world, &mut map, "rock", [x, -9, 60], [x, -9, 60]);
        map.sync(&world);
        builder.on_separate_thread_tick();
        map.sync(&world);
        assert!(map.pin().holds(edit) && map.pin().cached_tiles() == 0);
    }
    assert!(builder.off_thread_interval().is_zero(), "the tile is still being built");
}

#[test]
fn a_builder_that_panics_loses_its_cache_and_no_edit() {
    for panics in 1..=3 {
        let mut world = plain(0, 63);
        let (mut map, mut builder) = stepped_map(&world);
        map.plant_panics(panics);
        let wall = put(&mut world, &mut map, "rock", [5, 0, 0], [5, 2, 15]);
        for _ in 0..3 {
            map.sync(&world);
            assert_eq!(can_cross(&map.pin()), !map.pin().holds(wall));
            builder.on_separate_thread_tick();
        }
        assert!(map.pin().holds(wall));
        assert_eq!((map.builder_panics(), map.pin().cached_tiles()), (panics.into(), 0));

        map.prepare(Body::default());
        map.force_update(&world);
        assert_eq!(map.pin().cached_tiles(), 4);
    }
}

/// Counts the questions that it is asked.
struct Counting(World, std::cell::Cell<u32>);

impl BlockSource for Counting {
    fn chunk(&self, x: i32, z: i32) -> ChunkState {
        self.1.update(|count| count + 1);
        self.0.chunk(x, z)
    }

    fn section(&self, origin: Cell) -> Section {
        self.0.section(origin)
    }
}

#[test]
fn an_enormous_changed_area_costs_what_is_loaded_in_it() {
    let (mut source, mut map) = (Counting(plain(0, 63), 0.into()), NavMap::default());
    for is_open in [true, false] {
        map.area_changed(Cell::new(i32::MIN, 0, i32::MIN), Cell::new(i32::MAX, 0, i32::MAX));
        map.force_update(&source);
        assert_eq!(map.pin().blocks.loaded_chunks().count(), 16);
        assert_eq!(can_cross(&map.pin()), is_open);
        assert!(source.1.take() < 200);
        fill(&mut source.0, "rock", [5, 0, 0], [5, 2, 15]);
    }
}

#[test]
fn the_work_that_earns_a_walker_landmarks_earns_none_for_a_sea() {
    let mut world = plain(0, 15);
    fill(&mut world, "water", [4, -3, 4], [9, -1, 9]);
    let walker = Body::default();
    let fish = walker.of_kind(CreatureKind::Sea);
    for (body, earns) in [(walker, true), (fish, false), (walker.swims_up(true), false)] {
        let mut map = cold_map_of(&world);
        let work = (TilePos::of([0, 0]), landmark_price(1));
        map.pin().view(&body).report_work(true, [work].into_iter());
        let has_earned = (0..200).any(|_| {
            map.sync(&world);
            map.pin().is_accelerated(&body)
        });
        assert_eq!(has_earned, earns, "{body:?}");
    }
}

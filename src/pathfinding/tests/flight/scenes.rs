//! What a flier's search does in a large sky, counted in nodes.

use std::cell::Cell as Counter;
use std::collections::BTreeMap;

use crate::nav::tests::cold_map_of;
use crate::nav::{Body, Layers, Region};
use crate::pathfinding::{AStar, Answer, Goal, Outcome, Request};
use crate::world::scene::{fill, plain, plain_up_to};
use crate::world::{Cell, ChunkPos, World};

fn bird() -> Body {
    Body::new(0.6, 0.6).and_then(|body| body.with_flight(true)).unwrap()
}

/// More than 10⁸ cells of air.
fn sky() -> World {
    plain_up_to(-320, 319, 255)
}

fn search(world: &World, request: &Request) -> Answer {
    AStar::default().search(&cold_map_of(world).pin(), request).unwrap()
}

#[track_caller]
fn check(world: &World, request: &Request, outcome: Outcome, max_expanded: u32) -> Answer {
    let answer = search(world, request);
    assert_eq!(answer.outcome, outcome);
    assert!(answer.expanded <= max_expanded, "{} nodes were expanded", answer.expanded);
    answer
}

/// 61 blocks a side and 30 high, with a closed door.
fn build_hall(world: &mut World) {
    fill(world, "rock", [-30, 0, -30], [30, 30, 30]);
    fill(world, "air", [-29, 0, -29], [29, 29, 29]);
    fill(world, "door", [0, 0, 30], [0, 1, 30]);
}

#[test]
fn open_air_is_crossed_along_the_straight_line() {
    let request = Request::new(bird(), Cell::new(-100, 3, 20), Cell::new(200, 103, -130));
    let path = check(&sky(), &request, Outcome::Found, 300).path.unwrap();
    assert!((path.cost() - (150.0 + 50.0 * 2_f64.sqrt() + 100.0 * 3_f64.sqrt())).abs() < 1e-9);
    assert_eq!(path.waypoints()[150], [50.5, 53.0, -54.5]);
}

#[test]
fn a_closed_hall_in_a_wide_sky_is_proved_shut() {
    let mut world = sky();
    build_hall(&mut world);
    let (outside, inside) = (Cell::new(200, 90, 150), Cell::new(3, 5, 2));
    for (from, to, tolerance) in [(outside, inside, 0), (outside, inside, 3), (inside, outside, 1)]
    {
        let request = Request::new(bird(), from, to).with_tolerance(tolerance);
        check(&world, &request, Outcome::Unreachable, 70_000);
    }
    let escape = Request::new(bird(), inside, Goal::AwayFrom(inside, 80.0));
    check(&world, &escape, Outcome::Unreachable, 70_000);

    fill(&mut world, "air", [0, 0, 30], [0, 0, 30]);
    assert_eq!(search(&world, &Request::new(bird(), outside, inside)).outcome, Outcome::Found);
}

#[test]
fn an_excluded_region_in_a_wide_sky_is_proved_shut() {
    let world = sky();
    let mut map = cold_map_of(&world);
    let region = Region::new(Cell::new(-20, 40, -20), Cell::new(20, 80, 20)).with_layers(["smoke"]);
    map.set_region("smoke", region).unwrap();
    map.sync(&world);
    let request = Request::new(bird(), Cell::new(200, 9, 0), Cell::new(0, 60, 0)).with_tolerance(1);
    let answer =
        AStar::default().search(&map.pin(), &request.with_layers(Layers::excluding(&["smoke"])));
    let answer = answer.unwrap();
    assert!(answer.outcome == Outcome::Unreachable && answer.expanded < 70_000, "{answer:?}");
}

#[test]
fn the_best_effort_ends_beside_a_cage_without_a_search_of_the_sky() {
    let mut world = plain_up_to(-64, 63, 63);
    fill(&mut world, "rock", [-2, 20, -2], [2, 24, 2]);
    fill(&mut world, "air", [-1, 21, -1], [1, 23, 1]);
    let request = Request::new(bird(), Cell::new(-50, 2, 7), Cell::new(1, 22, 0)).best_effort();
    let answer = check(&world, &request, Outcome::Unreachable, 20_000);
    assert_eq!(answer.closest(), Some([3.5, 22.0, 0.5]));
}

#[test]
fn a_cancel_ends_a_long_search_within_a_slice() {
    let (world, looks) = (sky(), Counter::new(0));
    let request = Request::new(bird(), Cell::new(0, 100, 0), Goal::Everywhere);
    let cancelled = || looks.replace(looks.get() + 1) >= 3;
    let answer = AStar::default().search_until(&cold_map_of(&world).pin(), &request, &cancelled);
    assert_eq!((answer.outcome, answer.expanded), (Outcome::SearchLimit, 4096));
}

#[test]
fn a_way_through_an_unloaded_chunk_names_it() {
    let mut world = plain(0, 47);
    (0..3).for_each(|z| world.blocks_mut().mark_unloaded(ChunkPos::new(1, z)));
    let request = Request::new(bird(), Cell::new(3, 5, 40), Cell::new(44, 9, 40));
    let answer = check(&world, &request, Outcome::Unloaded, 20_000);
    assert_eq!(answer.unloaded(), [32, 16, 0].map(|z| Cell::new(16, 0, z)));
}

#[test]
fn the_world_s_top_is_a_ceiling() {
    let mut world = plain(0, 15);
    fill(&mut world, "rock", [8, 0, 0], [8, 30, 15]);
    let over =
        |body| search(&world, &Request::new(body, Cell::new(1, 0, 1), Cell::new(14, 0, 1))).outcome;
    let tall = bird().with_size(0.6, 1.1).unwrap();
    assert_eq!([over(bird()), over(tall)], [Outcome::Found, Outcome::Unreachable]);
}

#[test]
fn each_stance_in_reach_is_as_likely_a_random_goal_as_another() {
    let mut world = plain(-8, 7);
    fill(&mut world, "rock", [1, 0, 0], [1, 0, 0]);
    let (map, mut astar, mut counts) = (cold_map_of(&world), AStar::default(), BTreeMap::new());
    for seed in 0..4000 {
        let request = Request::new(bird(), Cell::new(0, 0, 0), Goal::Random { radius: 2.0, seed });
        let path = astar.search(&map.pin(), &request).unwrap().path.unwrap();
        *counts.entry(Cell::containing(*path.waypoints().last().unwrap())).or_insert(0) += 1;
    }
    // Of the 18 around and the 5 that are two moves straight on, the rock takes or bars 4.
    assert_eq!(counts.len(), 19);
    assert!(counts.values().all(|count| (150..280).contains(count)), "{counts:?}");
}

#[test]
fn a_long_detour_takes_few_nodes_whichever_end_is_in_the_hall() {
    let mut world = sky();
    build_hall(&mut world);
    fill(&mut world, "air", [0, 0, 30], [0, 0, 30]);
    let (outside, inside) = (Cell::new(250, 90, -280), Cell::new(3, 5, 2));
    let [inward, outward] = [(outside, inside), (inside, outside)].map(|(from, to)| {
        let answer = check(&world, &Request::new(bird(), from, to), Outcome::Found, 100_000);
        answer.path.unwrap().cost()
    });
    assert!((inward - outward).abs() < 1e-9, "{inward} {outward}");
}

#[test]
fn masks_that_a_search_has_kept_serve_no_other_map_or_body() {
    let mut worlds = [(); 2].map(|()| plain_up_to(-16, 15, 15));
    fill(&mut worlds[1], "rock", [0, 0, -16], [0, 15, 15]);
    fill(&mut worlds[1], "air", [0, 5, 3], [0, 5, 3]);
    let [open, walled] = worlds.map(|world| cold_map_of(&world).pin());
    assert_eq!(open.id(), walled.id());
    let tall = Body::new(0.6, 1.5).and_then(|body| body.with_flight(true)).unwrap();
    let mut astar = AStar::default();
    let mut cost = |iteration, body| {
        let request = Request::new(body, Cell::new(-9, 5, 0), Cell::new(9, 5, 0));
        astar.search(iteration, &request).unwrap().path.map(|path| path.cost().round())
    };
    assert_eq!(cost(&open, bird()), Some(18.0));
    assert_eq!(cost(&walled, bird()), Some(20.0));
    assert_eq!(cost(&walled, tall), None);
    assert_eq!(cost(&open, tall), Some(18.0));
}

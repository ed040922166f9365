//! Jumps, dives, swimming up, preferences, a request's own costs, moves and corners, as scenes.

use super::search::{WithHole, ask, cost, walk};
use super::*;
use crate::nav::tests::{cold_map_of, map_of};
use crate::nav::{ExtraCosts, Layers, Region};
use crate::world::CreatureKind;
use crate::world::scene::{fill, plain, ring};

type Boxes<'a> = &'a [(&'a str, [i32; 3], [i32; 3])];

fn scene(boxes: Boxes) -> World {
    let mut world = plain(0, 15);
    boxes.iter().for_each(|(code, from, to)| fill(&mut world, code, *from, *to));
    world
}

fn jumper(cells: u32) -> Body {
    Body::default().with_jump(cells).unwrap()
}

fn eastward(body: Body) -> Request {
    walk(body, [2, 0, 3], [12, 0, 3])
}

/// The words of a path, with each run of one word once.
fn words(world: &World, request: Request) -> String {
    let path = ask(world, &request.with_moves()).path.unwrap();
    let mut words: Vec<_> = path.moves().iter().map(MoveKind::to_string).collect();
    assert_eq!(words.len(), path.waypoints().len() - 1);
    words.dedup();
    words.join(" ")
}

fn corners(world: &World, request: Request) -> Vec<[f64; 3]> {
    let path = ask(world, &request.smoothed()).path.unwrap();
    path.corners().iter().map(|index| path.waypoints()[*index]).collect()
}

#[test]
fn a_gap_is_jumped_for_its_length_and_two_if_there_is_headroom() {
    let gap = ("air", [6, -16, 0], [7, -1, 15]);
    assert_eq!(cost(&scene(&[gap]), &eastward(jumper(1))), None);
    assert_eq!(cost(&scene(&[gap]), &eastward(jumper(2))), Some(12.0));
    assert_eq!(words(&scene(&[gap]), eastward(jumper(4))), "walk jump walk");
    let under_a_roof = scene(&[gap, ("rock", [0, 2, 0], [15, 2, 15])]);
    assert_eq!(cost(&under_a_roof, &eastward(jumper(2))), None);
}

#[test]
fn no_jump_clears_a_fence_or_starts_in_water() {
    assert_eq!(cost(&scene(&[("fence", [6, 0, 0], [6, 0, 15])]), &eastward(jumper(4))), None);
    let wet_bank = scene(&[("water", [0, 0, 0], [5, 0, 15]), ("air", [6, -16, 0], [6, -1, 15])]);
    assert_eq!(cost(&wet_bank, &eastward(jumper(4))), None);
}

#[test]
fn a_jumper_shut_out_by_a_wide_moat_is_told_so_without_a_long_search() {
    let mut world = plain(-100, 100);
    fill(&mut world, "air", [-8, -16, -8], [8, -1, 8]);
    fill(&mut world, "rock", [-4, -16, -4], [4, -1, 4]);
    let inward = |cells| walk(jumper(cells), [30, 0, 30], [0, 0, 0]);
    for map in [cold_map_of(&world), map_of(&world, jumper(3))] {
        let answer = AStar::default().search(&map.pin(), &inward(3)).unwrap();
        assert_eq!(answer.outcome, Outcome::Unreachable);
        assert!(answer.expanded < 100, "{answer:?}");
    }
    assert_eq!(ask(&world, &inward(4)).outcome, Outcome::Found);
}

#[test]
fn a_jump_may_lead_into_a_chunk_that_is_not_loaded() {
    let mut world = plain(0, 47);
    fill(&mut world, "air", [14, -16, 0], [15, -1, 47]);
    let (mut map, source) = (cold_map_of(&world), WithHole(world));
    map.area_changed(Cell::new(16, 0, 0), Cell::new(31, 0, 47));
    for (cells, outcome) in [(1, Outcome::Unreachable), (2, Outcome::Unloaded)] {
        let request = walk(jumper(cells), [1, 0, 1], [40, 0, 1]);
        for _cold_and_warm in 0..2 {
            map.force_update(&source);
            assert_eq!(AStar::default().search(&map.pin(), &request).unwrap().outcome, outcome);
            map.prepare(request.body);
        }
    }
}

#[test]
fn a_lake_is_a_way_down_and_a_waterfall_a_way_up() {
    let (cliff, lake) = (("rock", [0, 0, 0], [5, 7, 15]), ("water", [6, -2, 0], [8, -1, 15]));
    let down = |body| walk(body, [2, 8, 3], [12, 0, 3]);
    let diver = |depth| Body::default().with_dive(depth).unwrap();
    assert_eq!(cost(&scene(&[cliff, lake]), &down(diver(8.0))), None);
    assert_eq!(words(&scene(&[cliff, lake]), down(diver(9.0))), "walk drop swim rise walk");
    assert_eq!(cost(&scene(&[cliff]), &down(diver(99.0))), None);

    let waterfall = scene(&[cliff, ("water", [6, 0, 3], [6, 7, 3])]);
    let up = |body| walk(body, [12, 0, 3], [2, 8, 3]);
    assert_eq!(cost(&waterfall, &up(Body::default())), None);
    // Ten moves across and seven up, of which eight end in water.
    assert_eq!(cost(&waterfall, &up(Body::default().swims_up(true))), Some(17.0 + 8.0 * 5.0));
    assert_eq!(words(&waterfall, up(Body::default().swims_up(true))), "walk swim rise walk");
}

#[test]
fn preferences_are_paid_by_the_block_and_beside_danger() {
    let ridge = scene(&[("rock", [6, 0, 0], [6, 0, 15]), ("slab", [9, 0, 0], [9, 0, 15])]);
    let lazy = Body::default().with_rise_cost(2.0).and_then(|it| it.with_drop_cost(0.5)).unwrap();
    assert_eq!(cost(&ridge, &eastward(lazy)), Some(10.0 + 1.5 * 2.0 + 1.5 * 0.5));

    let wary = Body::default().with_edge_cost(3.0).unwrap();
    for danger in [("air", [4, -9, 2], [10, -1, 2]), ("lava", [4, -1, 2], [10, -1, 2])] {
        assert_eq!(cost(&scene(&[danger]), &eastward(wary)), Some(10.828));
    }
    assert_eq!(cost(&scene(&[("air", [4, -3, 2], [10, -1, 2])]), &eastward(wary)), Some(10.0));
}

#[test]
fn a_request_prefers_a_road_or_avoids_an_area_and_leaves_the_map_as_it_was() {
    let world = scene(&[("mod:road-paved", [2, -1, 4], [12, -1, 4])]);
    let by_road = ExtraCosts::default().with_block("ROAD-*", 0.0).unwrap().with_block("*", 1.0);
    let request = eastward(Body::default());
    assert_eq!(cost(&world, &request.clone().with_costs(by_road.unwrap())), Some(11.828));
    let camp = Region::new(Cell::new(7, 0, 2), Cell::new(7, 0, 4)).with_enter_cost(9.0).unwrap();
    let around = ExtraCosts::default().with_area(camp).unwrap();
    assert_eq!(cost(&world, &request.clone().with_costs(around)), Some(11.657));
    assert_eq!(cost(&world, &request), Some(10.0));
}

#[test]
fn doors_ladders_and_steps_have_their_words() {
    let house = scene(&[
        ("rock", [0, 0, 5], [15, 3, 5]),
        ("door", [3, 0, 5], [3, 1, 5]),
        ("rock", [0, 0, 9], [15, 3, 15]),
        ("ladder", [3, 0, 8], [3, 3, 8]),
    ]);
    let villager = Body::default().climbs(true).opens_doors(true);
    assert_eq!(
        words(&house, walk(villager, [3, 0, 2], [3, 4, 12])),
        "walk door walk climb rise walk"
    );
}

#[test]
fn open_ground_is_one_line_which_cuts_through_nothing_that_the_path_avoided() {
    let slanting = || walk(Body::default(), [1, 0, 1], [14, 0, 6]);
    assert_eq!(corners(&scene(&[]), slanting()), [[1.5, 0.0, 1.5], [14.5, 0.0, 6.5]]);
    for (code, y) in
        [("rock", 1), ("post", 0), ("mud", -1), ("thorns", 0), ("lava", -1), ("air", -1)]
    {
        let corners = corners(&scene(&[(code, [7, y, 3], [7, y, 3])]), slanting());
        assert!((3..=5).contains(&corners.len()), "{code}: {corners:?}");
    }
}

#[test]
fn a_smoothed_path_breaks_when_its_line_does() {
    let mut world = scene(&[]);
    let (mut map, request) = (cold_map_of(&world), walk(Body::default(), [1, 0, 1], [14, 0, 6]));
    let find = |request| AStar::default().search(&map.pin(), &request).unwrap().path.unwrap();
    let (mut plain, mut smoothed) = (find(request.clone()), find(request.smoothed()));
    fill(&mut world, "post", [7, 0, 3], [7, 0, 3]);
    map.block_changed(Cell::new(7, 0, 3));
    map.sync(&world);
    assert!(plain.still_holds(&map.pin(), 0));
    assert!(!smoothed.still_holds(&map.pin(), 0));
}

#[test]
fn a_straight_flight_follows_the_line_itself() {
    let map = cold_map_of(&scene(&[("rock", [7, 0, 0], [7, 4, 15])]));
    let (bird, layers) =
        (Body::new(0.4, 0.4).unwrap().with_flight(true).unwrap(), Layers::default());
    let is_straight = |from: [i32; 3], to: [i32; 3]| {
        map.pin().is_straight_walk(&bird, from.into(), to.into(), &layers).unwrap()
    };
    assert!(is_straight([1, 2, 1], [14, 12, 6]));
    assert!(!is_straight([1, 0, 1], [14, 7, 6]));
}

#[test]
fn a_position_in_mid_air_starts_where_the_body_would_land() {
    let mut world = scene(&[]);
    ring(&mut world, "fence", 2, 6);
    let falling =
        Request::new(Body::default(), Start::Position([4.4, 9.3, 4.6]), Cell::new(3, 0, 3));
    assert_eq!(ask(&world, &falling).path.unwrap().waypoints()[0], [4.5, 0.0, 4.5]);
}

#[test]
fn a_bad_value_is_refused_with_its_key_and_range() {
    let (body, fish) = (Body::default(), Body::default().of_kind(CreatureKind::Sea));
    let refusals = [
        (body.with_jump(9), "jump must be from 0 to 4, not 9"),
        (body.with_dive(-1.0), "dive must be at least 0, not -1"),
        (body.with_rise_cost(-1.0), "riseCost must be from 0 to 10000, not -1"),
        (body.with_drop_cost(f64::NAN), "dropCost must be from 0 to 10000, not NaN"),
        (body.with_edge_cost(1e9), "edgeCost must be from 0 to 10000, not 1000000000"),
        (fish.with_flight(true), "flies must be false for a sea creature, not true"),
    ];
    for (result, message) in refusals {
        assert_eq!(result.unwrap_err().to_string(), message);
    }
}

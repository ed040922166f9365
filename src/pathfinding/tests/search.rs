//! The outcomes and the costs that random scenes do not reach.

use super::*;
use crate::nav::tests::{cold_map_of, map_of};
use crate::world::scene::{fill, plain, ring};
use crate::world::{BlockSource, ChunkState, Section};

/// The answer on warm land, whose outcome cold land has to give too.
#[track_caller]
pub(super) fn ask(world: &World, request: &Request) -> Answer {
    let maps = [cold_map_of(world), map_of(world, request.body)];
    let [cold, warm] = maps.map(|map| AStar::default().search(&map.pin(), request).unwrap());
    assert_eq!(cold.outcome, warm.outcome);
    warm
}

pub(super) fn walk(body: Body, from: [i32; 3], to: [i32; 3]) -> Request {
    Request::new(body, Cell::from(from), Cell::from(to))
}

pub(super) fn cost(world: &World, request: &Request) -> Option<f64> {
    ask(world, request).path.map(|path| (path.cost() * 1000.0).round() / 1000.0)
}

#[test]
fn open_ground_takes_one_expansion_for_each_move() {
    let answer = ask(&plain(-40, 70), &walk(Body::default(), [-35, 0, -20], [65, 0, 31]));
    assert_eq!((answer.expanded, answer.path.unwrap().waypoints().len()), (100, 101));
}

#[test]
fn a_pen_is_known_to_be_shut_without_a_search() {
    let mut world = plain(-40, 40);
    ring(&mut world, "fence", -3, 3);
    for (from, to) in [([20, 0, 20], [0, 0, 0]), ([0, 0, 0], [20, 0, 20])] {
        let answer = ask(&world, &walk(Body::default(), from, to));
        assert_eq!(answer.outcome, Outcome::Unreachable);
        assert!(answer.expanded <= if to == [0; 3] { 0 } else { 25 }, "{answer:?}");
    }
}

#[test]
fn a_large_sealed_area_is_unreachable_and_not_a_spent_budget() {
    let mut world = plain(-100, 100);
    ring(&mut world, "fence", -50, 50);
    let answer =
        ask(&world, &walk(Body::default(), [60, 0, 0], [40, 0, 0]).with_search_depth(10_000));
    assert_eq!(answer.outcome, Outcome::Unreachable);
    assert!(answer.expanded <= 10_000, "{answer:?}");
}

#[test]
fn a_spent_budget_and_a_buried_start_have_their_own_outcomes() {
    let (world, body) = (plain(0, 15), Body::default());
    let outcome = |request: Request| ask(&world, &request).outcome;
    // A tile's shortcuts would get there with fewer nodes.
    let cold = AStar::default().search(&cold_map_of(&world).pin(), &stroll().with_search_depth(7));
    assert_eq!(cold.unwrap().outcome, Outcome::SearchLimit);
    assert_eq!(outcome(stroll().with_search_depth(8)), Outcome::Found);
    assert_eq!(outcome(walk(body, [1, -2, 1], [5, 0, 5])), Outcome::StartBlocked);
    assert_eq!(outcome(walk(body, [1, 9, 1], [5, 20, 5])), Outcome::Found);
    for far in [[16, 0, 0], [1, 500, 1], [i32::MAX; 3], [i32::MIN; 3]] {
        assert_eq!(outcome(walk(body, [1, 0, 1], far).with_tolerance(3)), Outcome::Unloaded);
        assert_eq!(outcome(walk(body, far, [1, 0, 1])), Outcome::Unloaded);
    }
    assert_eq!(
        outcome(Request { start: Start::Position([f64::NAN; 3]), ..stroll() }),
        Outcome::Unloaded
    );
    assert_eq!(
        outcome(Request { goal: Goal::AwayFrom(Cell::default(), f64::INFINITY), ..stroll() }),
        Outcome::Unreachable
    );
}

/// A world whose chunks at x = 16 to 31 exist but are not in memory.
pub(super) struct WithHole(pub(super) World);

impl BlockSource for WithHole {
    fn chunk(&self, x: i32, z: i32) -> ChunkState {
        if x == 16 { ChunkState::Unloaded } else { self.0.chunk(x, z) }
    }

    fn section(&self, origin: Cell) -> Section {
        self.0.section(origin)
    }
}

#[test]
fn a_way_through_unloaded_chunks_is_not_unreachable_but_a_pen_still_is() {
    let mut world = plain(0, 47);
    ring(&mut world, "fence", 36, 42);
    let (mut map, source) = (map_of(&world, Body::default()), WithHole(world));
    map.area_changed(Cell::new(16, 0, 0), Cell::new(31, 0, 47));
    map.sync(&source);
    let outcome = |to| {
        AStar::default().search(&map.pin(), &walk(Body::default(), [1, 0, 1], to)).unwrap().outcome
    };
    assert_eq!(
        [[40, 0, 1], [20, 0, 1], [39, 0, 39]].map(outcome),
        [Outcome::Unloaded, Outcome::Unloaded, Outcome::Unreachable]
    );
}

#[test]
fn a_door_opener_pays_once_for_each_door_and_gate() {
    let mut world = plain(0, 15);
    for z in [3, 7] {
        fill(&mut world, "rock", [0, 0, z], [15, 3, z]);
        fill(&mut world, "air", [5, 0, z], [5, 1, z]);
    }
    fill(&mut world, "door", [5, 0, 3], [5, 1, 3]);
    fill(&mut world, "gate", [5, 0, 7], [5, 0, 7]);
    let opener = Body::default().opens_doors(true);
    assert_eq!(cost(&world, &walk(opener, [5, 0, 1], [5, 0, 10])), Some(9.0 + 2.0 + 2.0));
    assert_eq!(cost(&world, &walk(opener, [5, 0, 10], [5, 0, 1])), Some(9.0 + 2.0 + 2.0));
    assert_eq!(cost(&world, &walk(Body::default(), [5, 0, 1], [5, 0, 5])), None);
    assert_eq!(
        cost(&world, &walk(opener.with_size(0.9, 1.0).unwrap(), [5, 0, 1], [5, 0, 5])),
        None
    );
}

#[test]
fn a_door_opener_walks_over_a_trapdoor_or_drops_through_it() {
    let mut world = plain(0, 15);
    fill(&mut world, "air", [4, -3, 5], [8, -2, 5]);
    fill(&mut world, "trapdoor", [5, -1, 5], [5, -1, 5]);
    let opener = Body::default().opens_doors(true);
    assert_eq!(cost(&world, &walk(opener, [5, 0, 3], [5, 0, 7])), Some(4.0));
    assert_eq!(cost(&world, &walk(opener, [5, 0, 3], [8, -3, 5])), Some(5.0 + 2.0));
    assert_eq!(cost(&world, &walk(Body::default(), [5, 0, 3], [8, -3, 5])), None);
}

#[test]
fn a_body_that_cannot_swim_makes_for_the_nearest_bank_only() {
    let mut world = plain(0, 15);
    fill(&mut world, "water", [4, -3, 0], [8, -1, 15]);
    let sinker = Body::default().swims(false);
    assert_eq!(cost(&world, &walk(sinker, [5, -3, 5], [1, 0, 5])), Some(4.0 + 5.0));
    assert_eq!(cost(&world, &walk(sinker, [5, -1, 5], [12, 0, 5])), None);
    assert!(
        cost(&world, &walk(sinker, [6, -1, 5], [12, 0, 5])).is_some(),
        "both banks are as near"
    );
}

#[test]
fn tolerance_and_a_free_start_never_reach_across_a_fence() {
    let mut world = plain(0, 15);
    ring(&mut world, "fence", 4, 8);
    let hen = Body::new(0.2, 0.5).unwrap();
    assert_eq!(cost(&world, &walk(hen, [1, 0, 6], [5, 0, 6]).with_tolerance(2)), None);
    assert_eq!(cost(&world, &walk(hen, [1, 0, 1], [1, 0, 9]).with_tolerance(2)), Some(6.0));
    let against_the_rail = Request::new(hen, Start::Position([4.8, 0.0, 6.1]), Cell::new(7, 0, 7));
    assert_eq!(ask(&world, &against_the_rail).path.unwrap().waypoints()[0][0], 5.5);
}

#[test]
fn a_path_holds_until_a_move_that_is_still_ahead_breaks() {
    let mut world = plain(0, 15);
    let mut map = map_of(&world, Body::default());
    let path = AStar::default().search(&map.pin(), &stroll()).unwrap().path.unwrap();
    let mut holds_after = |at: [i32; 3], from| {
        fill(&mut world, "fence", at, at);
        map.block_changed(at.into());
        map.sync(&world);
        path.clone().still_holds(&map.pin(), from)
    };
    assert!(holds_after([5, 0, 9], 0));
    assert!(holds_after([3, 0, 1], 4));
    assert!(!holds_after([7, 0, 1], 4));
}

#[test]
fn a_check_from_a_later_waypoint_does_not_vouch_for_the_moves_before_it() {
    let mut world = plain(0, 15);
    let mut map = cold_map_of(&world);
    let mut path = AStar::default().search(&map.pin(), &stroll()).unwrap().path.unwrap();
    fill(&mut world, "fence", [3, 0, 1], [3, 0, 1]);
    map.block_changed(Cell::new(3, 0, 1));
    map.sync(&world);
    assert!(path.still_holds(&map.pin(), 4));
    assert!(!path.still_holds(&map.pin(), 0));

    map.block_changed(Cell::new(900, 0, 900));
    map.sync(&world);
    assert!(path.still_holds(&map.pin(), 4));
    assert!(!path.still_holds(&map.pin(), 0));
}

#[test]
fn on_cold_land_a_pen_is_known_to_be_shut_after_a_short_search() {
    let mut world = plain(-40, 40);
    ring(&mut world, "fence", -3, 3);
    let map = cold_map_of(&world);
    for tolerance in [0, 2] {
        let request = walk(Body::default(), [20, 0, 20], [0, 0, 0]).with_tolerance(tolerance);
        let answer = AStar::default().search(&map.pin(), &request).unwrap();
        assert_eq!(answer.outcome, Outcome::Unreachable);
        assert!(answer.expanded <= 128, "{answer:?}");
    }
}

#[test]
fn a_block_without_boxes_is_paid_for_by_a_body_that_is_in_it() {
    let mut world = plain(0, 15);
    fill(&mut world, "thorns", [4, 0, 0], [4, 0, 15]);
    fill(&mut world, "thorns", [6, 1, 0], [6, 1, 15]);
    let across = |body| cost(&world, &walk(body, [1, 0, 1], [9, 0, 1]));
    assert_eq!(across(Body::default()), Some(8.0 + 1.5 + 1.5));
    assert_eq!(across(Body::new(0.5, 1.0).unwrap()), Some(8.0 + 1.5));
}

#[test]
fn scaffolding_is_open_from_the_side_bears_anybody_and_is_climbed_by_climbers() {
    let mut world = plain(0, 15);
    fill(&mut world, "scaffolding", [4, 0, 0], [6, 4, 15]);
    let (walker, climber) = (Body::default(), Body::default().climbs(true));
    assert_eq!(cost(&world, &walk(walker, [1, 0, 1], [9, 0, 1])), Some(8.0));
    assert_eq!(cost(&world, &walk(walker, [5, 5, 1], [5, 5, 9])), Some(8.0));
    for (from, to) in [([5, 0, 1], [5, 5, 1]), ([5, 5, 1], [5, 0, 1])] {
        assert_eq!(cost(&world, &walk(climber, from, to)), Some(5.0));
        assert_eq!(cost(&world, &walk(walker, from, to)), None);
    }
}

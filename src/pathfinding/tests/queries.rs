//! The questions besides "what is the cheapest path?".

use std::collections::HashSet;

use super::search::{WithHole, walk};
use super::*;
use crate::nav::tests::map_of;
use crate::nav::{Layers, Region};
use crate::world::scene::{Kit, fill, plain, ring};
use crate::world::{Block, BlockCatalog, CreatureKind, Shape};

#[test]
fn the_closest_stance_is_found_within_the_radius_only() {
    let mut world = plain(0, 15);
    fill(&mut world, "lava", [2, -1, 2], [9, -1, 12]);
    let (body, iteration) = (Body::default(), map_of(&world, Body::default()).pin());
    let closest = |position, radius| iteration.closest_stance(&body, position, radius).unwrap();
    assert_eq!(closest([7.2, 1.0, 6.4], 8.0), Some([10.5, 0.0, 6.5]));
    assert_eq!(closest([7.2, 1.0, 6.4], 3.0), None);
    assert_eq!([f64::NAN, 1e300, -1e300].map(|odd| closest([odd; 3], odd)), [None; 3]);
}

#[test]
fn a_straight_walk_goes_over_steps_but_not_through_fences_or_excluded_regions() {
    let mut world = plain(20, 47);
    fill(&mut world, "rock", [30, 0, 20], [31, 0, 47]);
    fill(&mut world, "fence", [36, 0, 40], [36, 0, 40]);
    let mut map = map_of(&world, Body::default());
    let yard = Region::new(Cell::new(25, 0, 20), Cell::new(26, 0, 30)).with_layers(["yard"]);
    map.set_region("yard", yard).unwrap();
    map.sync(&world);
    let straight = |from: [i32; 3], to: [i32; 3], layers: &Layers| {
        map.pin().is_straight_walk(&Body::default(), from.into(), to.into(), layers).unwrap()
    };
    let none = &Layers::default();
    assert!(straight([21, 0, 21], [45, 0, 33], none) && straight([21, 0, 21], [21, 5, 21], none));
    assert!(!straight([21, 0, 21], [45, 0, 33], &Layers::excluding(&["yard"])));
    assert!(
        !straight([21, 0, 40], [45, 0, 40], none) && !straight([21, 0, 21], [i32::MIN; 3], none)
    );
}

#[test]
fn random_stances_cover_the_pen_and_never_leave_it() {
    let mut world = plain(0, 15);
    ring(&mut world, "fence", 4, 8);
    let (mut astar, iteration) = (AStar::default(), map_of(&world, Body::default()).pin());
    let ends = (0..100).map(|seed| {
        let request =
            Request::new(Body::default(), Cell::new(6, 0, 6), Goal::Random { radius: 20.0, seed });
        Cell::containing(
            *astar.search(&iteration, &request).unwrap().path.unwrap().waypoints().last().unwrap(),
        )
    });
    assert_eq!(
        ends.collect::<HashSet<_>>(),
        Cell::new(5, 0, 5).through(Cell::new(7, 0, 7)).collect()
    );
}

#[test]
fn best_effort_gets_near_a_buried_goal_one_beyond_the_world_and_one_beyond_the_budget() {
    let (world, body) = (plain(0, 63), Body::default());
    let iteration = map_of(&world, body).pin();
    let end = |request: Request| {
        let answer = AStar::default().search(&iteration, &request.best_effort()).unwrap();
        (answer.outcome, answer.closest().unwrap())
    };
    assert_eq!(end(walk(body, [1, 0, 1], [9, -4, 9])), (Outcome::Unreachable, [9.5, 0.0, 9.5]));
    assert_eq!(end(walk(body, [1, 0, 1], [900, 0, 9])), (Outcome::Unloaded, [63.5, 0.0, 9.5]));
    assert_eq!(end(walk(body, [1, 0, 1], [i32::MIN; 3])).0, Outcome::Unloaded);
    let short_of_it = end(walk(body, [1, 0, 1], [60, 0, 1]).with_search_depth(10));
    assert_eq!(short_of_it, (Outcome::SearchLimit, [11.5, 0.0, 1.5]));
}

#[test]
fn an_answer_lists_the_unloaded_chunks_that_could_change_it() {
    let mut world = plain(0, 47);
    fill(&mut world, "fence", [3, 0, 8], [15, 0, 8]);
    let (mut map, source) = (map_of(&world, Body::default()), WithHole(world));
    map.area_changed(Cell::new(16, 0, 0), Cell::new(31, 0, 47));
    map.sync(&source);
    let ask = |from, to| {
        let answer = AStar::default().search(&map.pin(), &walk(Body::default(), from, to)).unwrap();
        (answer.outcome, answer.unloaded().to_vec())
    };
    assert_eq!(ask([1, 0, 1], [9, 0, 4]), (Outcome::Found, vec![]));
    assert_eq!(ask([14, 0, 6], [14, 0, 10]), (Outcome::Found, vec![Cell::new(16, 0, 0)]));
    assert_eq!(ask([20, 0, 40], [1, 0, 1]), (Outcome::Unloaded, vec![Cell::new(16, 0, 32)]));
}

#[test]
fn each_kind_of_creature_pays_its_own_costs() {
    let mut world = plain(0, 15);
    let boiling =
        Block::new("boiling", Shape::hazard().with_cost_for(CreatureKind::HeatProof, 5.0));
    for z in 0..16 {
        world.set_block(Cell::new(3, -1, z), &Kit.block("mud"));
        world.set_block(Cell::new(6, -1, z), &boiling);
    }
    let cost = |kind, x| {
        let request = walk(Body::default().of_kind(kind), [1, 0, 1], [x, 0, 1]);
        let answer =
            AStar::default().search(&map_of(&world, request.body).pin(), &request).unwrap();
        answer.path.map(|path| (path.cost() * 100.0).round() / 100.0)
    };
    let kinds = [CreatureKind::Land, CreatureKind::Humanoid, CreatureKind::HeatProof];
    assert_eq!(kinds.map(|kind| cost(kind, 5)), [Some(4.37), Some(6.5), Some(4.37)]);
    assert_eq!(kinds.map(|kind| cost(kind, 9)), [None, None, Some(13.37)]);
}

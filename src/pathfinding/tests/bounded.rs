//! No request keeps a worker for long, or from noticing a cancel.

use std::cell::Cell as Counter;

use super::*;
use crate::nav::tests::cold_map_of;
use crate::world::scene::{fill, plain};

/// 4,096 goals inside the rock, each with 32 cells of tolerance, and none of them in sight.
fn buried_goals(body: Body) -> Request {
    let goals = (0..4096).map(|i| Cell::new(i % 64, -9, i / 64)).collect();
    Request::new(body, Cell::new(1, 0, 1), Goal::AnyOf(goals)).with_tolerance(32)
}

#[test]
fn thousands_of_goals_with_a_wide_tolerance_end_at_a_limit() {
    let map = cold_map_of(&plain(0, 63));
    let answer = AStar::default().search(&map.pin(), &buried_goals(Body::default())).unwrap();
    assert_eq!(answer.outcome, Outcome::SearchLimit);
    assert!(answer.expanded < 1000, "{answer:?}");
}

#[test]
fn slow_nodes_bring_the_look_for_a_cancel_forward() {
    let mut world = plain(0, 63);
    fill(&mut world, "snow", [0, 0, 0], [63, 0, 63]);
    let (map, giant) = (cold_map_of(&world), Body::new(8.0, 2.0).unwrap());
    let everywhere = Request::new(giant, Cell::new(30, 0, 30), Goal::Everywhere);
    // The goals are looked up one by one, with a look for a cancel between them.
    for (request, looks) in
        [(everywhere, 1), (buried_goals(Body::default()), 9), (buried_goals(Body::default()), 4096)]
    {
        let seen = Counter::new(0);
        let cancelled = || {
            seen.update(|count| count + 1);
            seen.get() >= looks
        };
        let answer = AStar::default().search_until(&map.pin(), &request, &cancelled);
        assert_eq!((answer.outcome, seen.get()), (Outcome::SearchLimit, looks));
        assert!(answer.expanded < 50, "{answer:?}");
    }
}

//! The search by Luanti's rule, against a plain Dijkstra on random land. The rule itself is
//! compared with the engine's in the mod's tests.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use stratum_paths::*;

use crate::scene::{cell, ok};

type Position = [i32; 3];
type Land<'a> = &'a dyn Fn(Position) -> u8;

fn new_request(ends: [Position; 2], limits: [u32; 3]) -> StratumLuantiRequest {
    let ([start, goal], [search_distance, max_jump, max_drop]) = (ends.map(cell), limits);
    let size = size_of::<StratumLuantiRequest>() as u32;
    StratumLuantiRequest { size, start, goal, search_distance, max_jump, max_drop }
}

fn new_map() -> StratumLuanti {
    let mut map = 0;
    ok(unsafe { stratum_luanti_create(&mut map) });
    map
}

/// The outcome, the path, and how many mapblocks were asked for.
fn find(map: StratumLuanti, land: Land, asked: &StratumLuantiRequest) -> (u32, Vec<Position>, u32) {
    let size = size_of::<StratumLuantiAnswer>() as u32;
    let (mut answer, mut reads) = (StratumLuantiAnswer { size, ..Default::default() }, 0);
    ok(unsafe { stratum_luanti_find(map, asked, &mut answer) });
    while answer.outcome == STRATUM_PENDING {
        let StratumCell { x, y, z } = answer.mapblock;
        let node = |i: i32| land([x * 16 + i % 16, y * 16 + i / 16 % 16, z * 16 + i / 256]);
        let nodes: Vec<u8> = (0..4096).map(node).collect();
        let is_loaded = nodes.iter().any(|node| *node != STRATUM_NODE_IGNORE);
        let nodes = if is_loaded { nodes.as_ptr() } else { std::ptr::null() };
        ok(unsafe { stratum_luanti_resume(map, nodes, &mut answer) });
        reads += 1;
    }
    let path = (0..answer.waypoint_count as usize).map(|i| unsafe { *answer.waypoints.add(i) });
    (answer.outcome, path.map(|cell| [cell.x, cell.y, cell.z]).collect(), reads)
}

/// What a step costs, if the rule allows it.
fn step_cost(
    land: Land,
    asked: &StratumLuantiRequest,
    from: Position,
    to: Position,
) -> Option<u32> {
    let all = |[x, _, z]: Position, low, high, node| (low..=high).all(|y| land([x, y, z]) == node);
    let (ends, distance) = ([asked.start, asked.goal], asked.search_distance as i32);
    let [a, b] = ends.map(|end| [end.x, end.y, end.z]);
    let is_inside = |at: Position| {
        (0..3).all(|i| (a[i].min(b[i]) - distance..a[i].max(b[i]) + distance).contains(&at[i]))
    };
    let (rise, floor) = (to[1] - from[1], [to[0], to[1] - 1, to[2]]);
    let is_legal = from[0].abs_diff(to[0]) + from[2].abs_diff(to[2]) == 1
        && (-(asked.max_drop as i32)..=asked.max_jump as i32).contains(&rise)
        && is_inside(to)
        && is_inside(floor)
        && all(to, to[1], to[1].max(from[1]), STRATUM_NODE_OPEN)
        && all(to, floor[1].min(from[1]), floor[1], STRATUM_NODE_WALKABLE)
        && all(from, from[1], to[1], STRATUM_NODE_OPEN);
    is_legal.then_some(if rise == 0 { 1 } else { 2 })
}

fn least_cost(
    land: Land,
    asked: &StratumLuantiRequest,
    [start, goal]: [Position; 2],
) -> Option<u32> {
    let (mut open, mut closed) = (BinaryHeap::from([Reverse((0, start))]), HashSet::new());
    while let Some(Reverse((cost, from))) = open.pop() {
        if from == goal {
            return Some(cost);
        }
        if !closed.insert(from) {
            continue;
        }
        for [dx, dz] in [[1, 0], [-1, 0], [0, 1], [0, -1]] {
            for to in (-4..=4).map(|dy| [from[0] + dx, from[1] + dy, from[2] + dz]) {
                open.extend(
                    step_cost(land, asked, from, to).map(|step| Reverse((cost + step, to))),
                );
            }
        }
    }
    None
}

#[test]
fn paths_are_legal_and_cheapest_and_none_is_missed() {
    let mut found = 0;
    for seed in 0..30 {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut below = |limit: u32| random.next_u32() % limit;
        let percent = 10 + below(35);
        let nodes: Vec<u8> = (0..32 * 32 * 8)
            .map(|_| if below(100) == 0 { 2 } else { u8::from(below(100) < percent) })
            .collect();
        let land = |[x, y, z]: Position| match (x + 16, y + 4, z + 16) {
            (0..32, 0, 0..32) => STRATUM_NODE_WALKABLE,
            (x @ 0..32, y @ 1..8, z @ 0..32) => nodes[((x * 32 + z) * 8 + y) as usize],
            _ => STRATUM_NODE_IGNORE,
        };
        let map = new_map();
        for _ in 0..60 {
            let ends = [(); 2].map(|()| {
                loop {
                    let [x, y, z] = [32, 8, 32].map(|side| below(side) as i32 - side as i32 / 2);
                    if land([x, y, z]) == 0 && land([x, y - 1, z]) == 1 {
                        break [x, y, z];
                    }
                }
            });
            let asked = new_request(ends, [1 + below(8), below(4), below(5)]);
            let (_, path, _) = find(map, &land, &asked);
            let steps = path.windows(2).map(|step| step_cost(&land, &asked, step[0], step[1]));
            let cost = path.first().map(|_| steps.map(|cost| cost.expect("a legal step")).sum());
            assert_eq!(cost, least_cost(&land, &asked, ends), "seed {seed}: {asked:?}");
            assert!(path.is_empty() || [path[0], path[path.len() - 1]] == ends);
            found += u32::from(cost.is_some());
        }
        ok(stratum_luanti_destroy(map));
    }
    assert!((300..1500).contains(&found), "{found} of 1800 is too one-sided to test much");
}

#[test]
fn a_walled_in_goal_is_proved_without_reading_the_land_around() {
    let pen =
        |[x, y, z]: Position| u8::from(y < 8 || y < 11 && (x - 24).abs().max((z - 8).abs()) == 2);
    let asked = new_request([[8, 8, 8], [24, 8, 8]], [1000, 1, 3]);
    let (outcome, _, reads) = find(new_map(), &pen, &asked);
    assert_eq!(outcome, STRATUM_UNREACHABLE);
    assert!(reads <= 6, "{reads} mapblocks");
}

#[test]
fn a_search_that_touches_too_much_gives_up() {
    let wall = |[x, y, _]: Position| u8::from(y < 0 || x == 5);
    let asked = new_request([[0, 0, 0], [10, 0, 0]], [u32::MAX, 1, 3]);
    assert_eq!(find(new_map(), &wall, &asked), (STRATUM_SEARCH_LIMIT, Vec::new(), 2048));
}

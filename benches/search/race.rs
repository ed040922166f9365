//! Times the two contestants in turns, and checks that their costs agree.

use std::hint::black_box;
use std::time::Instant;

use stratum_host::nav::{Body, Iteration, NavMap, NavSettings};
use stratum_host::pathfinding::{AStar, Path, Request};
use stratum_host::world::{BlockSource, Cell};

use crate::peer::{DIAGONAL, STRAIGHT};
use crate::workloads::Workload;

const ROUNDS: usize = 5;

/// A map that builds inside its sync, and knows nothing yet of the land between two cells.
pub fn new_map((min, max): (Cell, Cell), cache_mb: u32) -> NavMap {
    let mut settings = NavSettings::default();
    (settings.use_async_iterations, settings.cache_mb) = (false, cache_mb);
    let mut map = NavMap::new(&settings);
    map.area_changed(min, max);
    map
}

/// A map with the tiles and the landmarks of some bodies.
pub fn warm_map(blocks: &dyn BlockSource, bounds: (Cell, Cell), bodies: &[Body]) -> NavMap {
    let mut map = new_map(bounds, 1024);
    bodies.iter().for_each(|body| map.accelerate(*body));
    map.force_update(blocks);
    map
}

/// A path's cost in the peer's units, in which a diagonal is exactly 99/70.
pub fn in_peer_units(path: &Path) -> u32 {
    let is_diagonal = |pair: &&[[f64; 3]]| pair[0][0] != pair[1][0] && pair[0][2] != pair[1][2];
    let diagonals = path.waypoints().windows(2).filter(is_diagonal).count() as u32;
    let rest = path.cost() - f64::from(diagonals) * std::f64::consts::SQRT_2;
    (rest * f64::from(STRAIGHT)).round() as u32 + diagonals * DIAGONAL
}

/// The mean microseconds that an item took.
pub fn timed<I, T>(items: &[I], mut work: impl FnMut(&I) -> T) -> f64 {
    let started = Instant::now();
    items.iter().for_each(|item| drop(black_box(work(item))));
    started.elapsed().as_secs_f64() * 1e6 / items.len() as f64
}

/// The median of each figure over the rounds.
pub fn medians<const N: usize>(mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let rounds = [(); ROUNDS].map(|()| round());
    std::array::from_fn(|figure| {
        let mut values = rounds.map(|round| round[figure]);
        values.sort_by(f64::total_cmp);
        values[ROUNDS / 2]
    })
}

pub const WARM_HEADER: &str = "| warm land | queries | peer, µs | stratum-host, µs | times as fast | with nothing cached |\n\
    | --- | --- | --- | --- | --- | --- |";

/// The search alone, on a `warm` iteration and on a `bare` one. Returns a row, and its ratio.
pub fn warm_row(
    name: &str,
    [warm, bare]: [&Iteration; 2],
    workload: &Workload,
    peer: impl Fn(Cell, Cell) -> Option<u32>,
) -> (String, f64) {
    let Workload { queries, budget, is_shut, .. } = workload;
    let mut astar = AStar::default();
    let mut search = |iteration: &Iteration, &(from, to): &(Cell, Cell)| {
        let request = Request::new(Body::default(), from, to).with_search_depth(*budget);
        astar.search(iteration, &request).expect("the map is built")
    };
    for query @ &(from, to) in queries {
        let cost = peer(from, to);
        assert_eq!(cost.is_none(), *is_shut, "from {from} to {to}");
        for iteration in [warm, bare] {
            let own = search(iteration, query).path.as_ref().map(in_peer_units);
            assert_eq!(own, cost, "the costs differ from {from} to {to}");
        }
    }
    let [peer, own, ratio, bare] = medians(|| {
        let peer = timed(queries, |&(from, to)| peer(from, to));
        let [with, without] = [warm, bare].map(|map| timed(queries, |query| search(map, query)));
        [peer, with, peer / with, peer / without]
    });
    let count = queries.len();
    (format!("| {name} | {count} | {peer:.1} | {own:.2} | **{ratio:.1}** | {bare:.1} |"), ratio)
}

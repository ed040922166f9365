//! Times the two contestants in turns.

use std::hint::black_box;
use std::time::Instant;

use stratum_host::nav::{Body, Iteration, NavMap};
use stratum_host::pathfinding::{AStar, Path, Request};
use stratum_host::world::{BlockSource, Cell};

use crate::peer::{DIAGONAL, STRAIGHT};
use crate::workloads::Workload;

const ROUNDS: usize = 5;

/// A map for the default body, with what it took to make.
pub struct Prepared {
    pub map: NavMap,
    unaided: std::sync::Arc<Iteration>,
    milliseconds: [f64; 2],
    bytes: [usize; 2],
}

impl Prepared {
    pub const HEADER: &str = "| terrain | tiles, ms | tiles, MB | aids, ms | aids, MB |\n| --- | --- | --- | --- | --- |";

    pub fn new(blocks: &dyn BlockSource, (min, max): (Cell, Cell)) -> Self {
        let mut map = NavMap::default();
        map.area_changed(min, max);
        map.force_update(blocks);
        let mut build = |prepare: fn(&mut NavMap, Body)| {
            prepare(&mut map, Body::default());
            let started = Instant::now();
            map.force_update(blocks);
            (started.elapsed().as_secs_f64() * 1e3, map.pin(), map.pin().bytes())
        };
        let (tiles, aids) = (build(NavMap::prepare), build(NavMap::accelerate));
        let bytes = [tiles.2, aids.2 - tiles.2];
        Self { map, milliseconds: [tiles.0, aids.0], bytes, unaided: tiles.1 }
    }

    pub fn costs(&self, terrain: &str) -> String {
        let ([tiles, aids], megabytes) =
            (self.milliseconds, self.bytes.map(|bytes| bytes as f64 / 1e6));
        format!(
            "| {terrain} | {tiles:.0} | {:.1} | {aids:.0} | {:.1} |",
            megabytes[0], megabytes[1]
        )
    }
}

/// A path's cost in the peer's units, in which a diagonal is exactly 99/70.
fn in_peer_units(path: &Path) -> u32 {
    let diagonals = path
        .waypoints()
        .windows(2)
        .filter(|pair| pair[0][0] != pair[1][0] && pair[0][2] != pair[1][2]);
    let diagonals = diagonals.count() as u32;
    let rest = path.cost() - f64::from(diagonals) * std::f64::consts::SQRT_2;
    (rest * f64::from(STRAIGHT)).round() as u32 + diagonals * DIAGONAL
}

/// The mean microseconds that a query took.
fn timed<T>(queries: &[(Cell, Cell)], mut search: impl FnMut(Cell, Cell) -> T) -> f64 {
    let started = Instant::now();
    queries.iter().for_each(|&(from, to)| drop(black_box(search(from, to))));
    started.elapsed().as_secs_f64() * 1e6 / queries.len() as f64
}

pub struct Row {
    queries: usize,
    peer_micros: f64,
    own_micros: f64,
    pub ratio: f64,
    ratio_unaided: f64,
}

impl Row {
    pub const HEADER: &str = "| workload | queries | peer, µs | stratum-host, µs | times as fast | without aids |\n\
        | --- | --- | --- | --- | --- | --- |";

    pub fn race(
        prepared: &Prepared,
        workload: &Workload,
        peer: impl Fn(Cell, Cell) -> Option<u32>,
    ) -> Self {
        let Workload { queries, budget, is_shut, .. } = workload;
        let (mut astar, iterations) =
            (AStar::default(), [prepared.map.pin(), prepared.unaided.clone()]);
        let mut search = |iteration: &Iteration, from, to| {
            let request = Request::new(Body::default(), from, to).with_search_depth(*budget);
            astar.search(iteration, &request).expect("the body is prepared")
        };
        for &(from, to) in queries {
            let cost = peer(from, to);
            assert_eq!(cost.is_none(), *is_shut, "from {from} to {to}");
            for iteration in &iterations {
                let own = search(iteration, from, to).path.as_ref().map(in_peer_units);
                assert_eq!(own, cost, "the costs differ from {from} to {to}");
            }
        }
        let rounds = [(); ROUNDS].map(|()| {
            let peer = timed(queries, &peer);
            let [with, without] =
                iterations.each_ref().map(|map| timed(queries, |from, to| search(map, from, to)));
            [peer, with, peer / with, peer / without]
        });
        let [peer_micros, own_micros, ratio, ratio_unaided] = std::array::from_fn(|figure| {
            let mut values = rounds.map(|round| round[figure]);
            values.sort_by(f64::total_cmp);
            values[ROUNDS / 2]
        });
        Self { queries: queries.len(), peer_micros, own_micros, ratio, ratio_unaided }
    }

    pub fn print(&self, name: &str) {
        let Self { queries, peer_micros, own_micros, ratio, ratio_unaided } = self;
        println!(
            "| {name} | {queries} | {peer_micros:.1} | {own_micros:.2} | **{ratio:.1}** | {ratio_unaided:.1} |"
        );
    }
}

//! Runs the search beside the `pathfinding` crate on the same terrain, one thread each, checks
//! that every cost agrees, and prints the table that `docs/performance.md` holds.

mod peer;
mod voxels;

use std::hint::black_box;
use std::ops::RangeInclusive;
use std::time::Instant;

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};
use stratum_host::nav::{Body, Iteration, NavMap};
use stratum_host::pathfinding::{AStar, Outcome, Path, Request};
use stratum_host::world::Cell;
use voxels::{HEIGHT, SIZE, Voxels};

const ROUNDS: usize = 7;
const PEN_BUDGET: u32 = 10_000;

struct Workload {
    name: &'static str,
    queries: Vec<(Cell, Cell)>,
    budget: u32,
}

struct Picker(Pcg64Mcg);

impl Picker {
    fn whole(&mut self, range: RangeInclusive<i32>) -> i32 {
        range.start() + (self.0.next_u32() % (range.end() - range.start() + 1) as u32) as i32
    }

    /// Any floor of a random column: on the surface, in a cave or in a house.
    fn floor(&mut self, voxels: &Voxels, x: i32, z: i32) -> Option<Cell> {
        let floors = voxels.floors(x, z);
        let index = self.whole(0..=floors.len().checked_sub(1)? as i32);
        Some(Cell::new(x, floors[index as usize], z))
    }

    fn anywhere(&mut self, voxels: &Voxels) -> Option<Cell> {
        let (x, z) = (self.whole(0..=SIZE - 1), self.whole(0..=SIZE - 1));
        self.floor(voxels, x, z)
    }

    fn away_from(
        &mut self,
        voxels: &Voxels,
        other: Cell,
        distances: RangeInclusive<i32>,
    ) -> Option<Cell> {
        let (sin, cos) = f64::from(self.whole(0..=359)).to_radians().sin_cos();
        let distance = f64::from(self.whole(distances));
        self.floor(
            voxels,
            other.x + (cos * distance).round() as i32,
            other.z + (sin * distance).round() as i32,
        )
    }
}

fn request(from: Cell, to: Cell, budget: u32) -> Request {
    Request::new(Body::default(), from, to).with_search_depth(budget)
}

fn workloads(
    voxels: &Voxels,
    iteration: &Iteration,
    pens: &[Cell],
    picker: &mut Picker,
) -> [Workload; 3] {
    let mut astar = AStar::default();
    let mut connected = |from, to| {
        let answer = astar.search(iteration, &request(from, to, u32::MAX));
        answer.is_ok_and(|answer| answer.outcome == Outcome::Found)
    };
    let mut pairs = |count, distances: RangeInclusive<i32>, rise: i32| {
        let attempts = std::iter::repeat_with(|| {
            let from = picker.anywhere(voxels)?;
            Some((from, picker.away_from(voxels, from, distances.clone())?))
        });
        attempts
            .flatten()
            .filter(|&(from, to)| (from.y - to.y).abs() <= rise && connected(from, to))
            .take(count)
            .collect()
    };
    let (short, long) = (pairs(2000, 8..=32, 8), pairs(300, 128..=400, HEIGHT));
    let outside =
        pens.iter().cycle().filter_map(|&pen| Some((picker.away_from(voxels, pen, 8..=32)?, pen)));
    [
        Workload { name: "goals 8 to 32 blocks away", queries: short, budget: u32::MAX },
        Workload { name: "goals 128 to 400 blocks away", queries: long, budget: u32::MAX },
        Workload {
            name: "goals shut in a pen (budget 10,000)",
            queries: outside.take(500).collect(),
            budget: PEN_BUDGET,
        },
    ]
}

/// A path's cost in the peer's units, in which a diagonal is exactly 99/70.
fn in_peer_units(path: &Path) -> u32 {
    let diagonals = path
        .waypoints()
        .windows(2)
        .filter(|pair| pair[0][0] != pair[1][0] && pair[0][2] != pair[1][2]);
    let diagonals = diagonals.count() as u32;
    let rest = path.cost() - f64::from(diagonals) * std::f64::consts::SQRT_2;
    (rest * f64::from(peer::STRAIGHT)).round() as u32 + diagonals * peer::DIAGONAL
}

/// Every query's result, and the mean microseconds that one took.
fn timed<T>(queries: &[(Cell, Cell)], mut search: impl FnMut(Cell, Cell) -> T) -> (Vec<T>, f64) {
    let started = Instant::now();
    let results: Vec<T> = queries.iter().map(|&(from, to)| black_box(search(from, to))).collect();
    (results, started.elapsed().as_secs_f64() * 1e6 / queries.len() as f64)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn race(voxels: &Voxels, iteration: &Iteration, Workload { name, queries, budget }: &Workload) {
    let mut astar = AStar::default();
    let rounds = [(); ROUNDS].map(|()| {
        let (costs, peer_micros) =
            timed(queries, |from, to| peer::search(voxels, from, to, *budget));
        let (answers, own_micros) =
            timed(queries, |from, to| astar.search(iteration, &request(from, to, *budget)));
        for ((answer, cost), (from, to)) in answers.into_iter().zip(costs).zip(queries) {
            let path = answer.expect("the body is prepared").path;
            assert_eq!(
                path.as_ref().map(in_peer_units),
                cost,
                "the costs differ from {from} to {to}"
            );
            assert_eq!(
                cost.is_none(),
                *budget == PEN_BUDGET,
                "only pens are shut, and all of them: {from} to {to}"
            );
        }
        (peer_micros, own_micros)
    });
    let peer = median(rounds.iter().map(|round| round.0).collect());
    let own = median(rounds.iter().map(|round| round.1).collect());
    let ratio = median(rounds.iter().map(|(peer, own)| peer / own).collect());
    println!("| {name} | {} | {peer:.1} | {own:.2} | {ratio:.1} |", queries.len());
}

/// `cargo bench -- pen` runs only the workloads with that word in their name.
fn main() {
    let filters: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let (mut voxels, mut picker) = (Voxels::generate(1), Picker(Pcg64Mcg::seed_from_u64(1)));
    let sites = (0..49).map(|i| (64 + i % 7 * 64, 64 + i / 7 * 64));
    let pens: Vec<Cell> = sites.filter_map(|(x, z)| voxels.build_pen(x, z)).collect();

    let mut map = NavMap::default();
    map.set_use_async_iterations(false);
    map.area_changed(Cell::default(), Cell::new(SIZE - 1, 0, SIZE - 1));
    map.sync(&voxels);
    map.prepare(Body::default());
    let started = Instant::now();
    map.sync(&voxels);
    println!(
        "Tiles for one body over {SIZE} x {SIZE} columns: {:.0} ms\n",
        started.elapsed().as_secs_f64() * 1e3
    );

    println!("| workload | queries | peer, µs | stratum-host, µs | times as fast |");
    println!("| --- | --- | --- | --- | --- |");
    for workload in workloads(&voxels, &map.pin(), &pens, &mut picker) {
        if filters.iter().all(|filter| workload.name.contains(filter)) {
            race(&voxels, &map.pin(), &workload);
        }
    }
}

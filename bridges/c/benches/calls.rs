//! What the C functions add to a search: the same requests on the same land, through them and
//! through the Rust API, in turns. Times are this thread's CPU time.

// Every call passes references to the benchmark's own values.
#![allow(clippy::undocumented_unsafe_blocks)]

#[allow(dead_code)]
#[path = "../tests/api/scene.rs"]
mod scene;

use std::hint::black_box;

use cpu_time::ThreadTime;
use scene::{Scene, empty_answer, ok, request};
use stratum_host::nav::{Body, NavMap};
use stratum_host::pathfinding::{AStar, Request};
use stratum_host::world::{Block, BlockSource, Cell, ChunkState, Section, Shape};
use stratum_paths::*;

const CALLS: u32 = 20_000;
const ROUNDS: usize = 21;

struct Floor(Block);

impl BlockSource for Floor {
    fn chunk(&self, x: i32, z: i32) -> ChunkState {
        if (x, z) == (0, 0) { ChunkState::Loaded(0..16) } else { ChunkState::Absent }
    }

    fn section(&self, origin: Cell) -> Section {
        Section::from_fn(origin, |cell| if cell.y == 0 { &self.0 } else { Block::air() })
    }
}

fn nanoseconds(mut call: impl FnMut()) -> f64 {
    let started = ThreadTime::now();
    (0..CALLS).for_each(|_| call());
    started.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS)
}

fn median(mut times: [f64; ROUNDS]) -> f64 {
    times.sort_by(f64::total_cmp);
    times[ROUNDS / 2]
}

fn main() {
    let scene = Scene::floor();
    let mut map = NavMap::default();
    map.area_changed(Cell::default(), Cell::default());
    map.force_update(&Floor(Block::new("stone", Shape::cube())));
    let (iteration, mut astar) = (map.pin(), AStar::default());

    println!("{:<28}{:>10}{:>10}{:>10}", "ns a call, median", "Rust", "C", "added");
    for steps in [1, 13] {
        let (start, goal) = ([1, 1, 2], [1 + steps, 1, 2]);
        let in_rust = Request::new(Body::default(), Cell::from(start), Cell::from(goal));
        let (in_c, mut answer) = (request(start, goal), empty_answer());
        let rounds = [(); ROUNDS].map(|()| {
            let rust = nanoseconds(|| _ = black_box(astar.search(&iteration, black_box(&in_rust))));
            let c = nanoseconds(|| {
                ok(unsafe { stratum_find(scene.world, black_box(&in_c), &mut answer) })
            });
            [rust, c, c - rust]
        });
        assert_eq!(answer.cost, f64::from(steps));
        let [rust, c, added] = [0, 1, 2].map(|column| median(rounds.map(|round| round[column])));
        println!(
            "{:<28}{rust:>10.0}{c:>10.0}{added:>10.0}",
            format!("stratum_find, path of {steps}")
        );
    }
    let whole = |name: &str, call: &dyn Fn()| {
        println!("{name:<28}{:>20.0}", median([(); ROUNDS].map(|()| nanoseconds(call))));
    };
    whole("stratum_tick, idle", &|| ok(stratum_tick(scene.world)));
    whole("stratum_counters", &|| _ = black_box(scene.counters()));
}

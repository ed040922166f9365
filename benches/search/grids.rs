//! The peer for the Moving AI maps, which knows that they are flat, and their scenarios.

use std::fs::read_to_string;
use std::path::Path;

use pathfinding::prelude::astar;
use stratum_host::world::Cell;

use crate::peer::{DIAGONAL, DIRECTIONS, STRAIGHT};
use crate::workloads::Workload;

const QUERIES: usize = 200;
const STRIDE: i32 = 2048;

/// With a wall all around, so that no move needs a check for the edge.
pub struct Grid(Vec<bool>);

fn index(x: i32, z: i32) -> i32 {
    (z + 1) * STRIDE + x + 1
}

impl Grid {
    pub fn read(file: &Path) -> Self {
        let text = read_to_string(file).expect("the map can be read");
        let mut open = vec![false; text.lines().count() * STRIDE as usize];
        for (z, row) in (0..).zip(text.lines().skip(4)) {
            assert!(row.len() < STRIDE as usize, "the map is too wide");
            for (x, symbol) in (0..).zip(row.bytes()) {
                open[index(x, z) as usize] = matches!(symbol, b'.' | b'G' | b'S');
            }
        }
        Self(open)
    }

    pub fn search(&self, from: Cell, to: Cell) -> Option<u32> {
        let is_open = |node: i32| self.0[node as usize];
        let successors = |&node: &i32| {
            DIRECTIONS.into_iter().filter_map(move |(x, z)| {
                let (next, diagonal) = (node + z * STRIDE + x, x != 0 && z != 0);
                (is_open(next) && (!diagonal || is_open(node + x) && is_open(next - x)))
                    .then_some((next, if diagonal { DIAGONAL } else { STRAIGHT }))
            })
        };
        let estimate = |&node: &i32| {
            let (x, z) = (
                (node & (STRIDE - 1)).abs_diff(to.x + 1),
                (node >> STRIDE.ilog2()).abs_diff(to.z + 1),
            );
            STRAIGHT * x.max(z) + (DIAGONAL - STRAIGHT) * x.min(z)
        };
        let goal = index(to.x, to.z);
        astar(&index(from.x, from.z), successors, estimate, |&node| node == goal)
            .map(|found| found.1)
    }
}

/// Queries spread evenly over the map's scenario file.
pub fn scenarios(map: &Path) -> Workload {
    let text = read_to_string(map.with_extension("map.scen")).expect("the map has scenarios");
    let ends = |line: &str| {
        let numbers: Vec<i32> =
            line.split_whitespace().skip(4).take(4).flat_map(str::parse).collect();
        let [x, z, goal_x, goal_z] = numbers.try_into().ok()?;
        Some((Cell::new(x, 1, z), Cell::new(goal_x, 1, goal_z)))
    };
    let all: Vec<_> = text.lines().filter_map(ends).collect();
    let count = QUERIES.min(all.len());
    let queries = (0..count).map(|i| all[i * all.len() / count]).collect();
    Workload { name: "", queries, budget: u32::MAX, is_shut: false }
}

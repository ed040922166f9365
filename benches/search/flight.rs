//! The race of fliers: Moving AI's voxel maps, and a generated scene, with all building counted.

use std::fs::read_to_string;
use std::path::Path;
use std::time::Instant;

use pathfinding::prelude::astar;
use stratum_host::nav::{Body, NavSettings};
use stratum_host::pathfinding::{AStar, Request};
use stratum_host::world::{BlockSource, Cell};

use crate::race::{medians, new_map};
use crate::terrains;
use crate::voxels::{Voxel, Voxels};

pub const HEADER: &str = "| flight | queries | peer, ms | stratum-host, ms | times as fast |\n\
    | --- | --- | --- | --- | --- |";
/// So many of a map's scenarios are raced, spread evenly over its file.
const QUERIES: usize = 200;
/// Along 1, 2 and 3 axes, each within 0.0001%.
const LENGTHS: [u32; 3] = [4109, 5811, 7117];

type Query = (Cell, Cell);

/// The peer: the `pathfinding` crate's `astar` on a flat array with a wall all around. A node is
/// its index. An expansion reads each of the 27 cells once, and allocates nothing.
struct Peer {
    is_solid: Vec<bool>,
    /// What a step along x, y and z adds to an index.
    strides: [i32; 3],
    /// For each direction: what it adds to an index, its length, and the cells that it sweeps.
    moves: [(i32, u32, u32); 26],
}

impl Peer {
    fn new(size: [i32; 3], solids: impl Iterator<Item = Cell>) -> Self {
        let strides = [size[1] + 2, 1, (size[0] + 2) * (size[1] + 2)];
        let offset = |cell: i32| [cell / 3 % 3 - 1, cell % 3 - 1, cell / 9 - 1];
        let moves = std::array::from_fn(|number| {
            let way = offset(number as i32 + i32::from(number >= 13));
            let swept =
                (0..27).filter(|&cell| (0..3).all(|i| [0, way[i]].contains(&offset(cell)[i])));
            let step = (0..3).map(|i| way[i] * strides[i]).sum();
            let axes = way.iter().filter(|part| **part != 0).count();
            (step, LENGTHS[axes - 1], swept.map(|cell| 1 << cell).sum())
        });
        let is_solid = vec![true; (strides[2] * (size[2] + 2)) as usize];
        let mut peer = Self { is_solid, strides, moves };
        for (x, z) in (0..size[2]).flat_map(|z| (0..size[0]).map(move |x| (x, z))) {
            let bottom = peer.index(Cell::new(x, 0, z)) as usize;
            peer.is_solid[bottom..][..size[1] as usize].fill(false);
        }
        for cell in solids {
            let index = peer.index(cell) as usize;
            peer.is_solid[index] = true;
        }
        peer
    }

    fn index(&self, Cell { x, y, z }: Cell) -> i32 {
        (x + 1) * self.strides[0] + y + 1 + (z + 1) * self.strides[2]
    }

    fn search(&self, (from, to): Query) -> Option<f64> {
        let [along_x, _, along_z] = self.strides;
        let successors = |&node: &i32| {
            let mut solid = 0;
            for column in 0..9 {
                let bottom = node + (column % 3 - 1) * along_x + (column / 3 - 1) * along_z - 1;
                for (y, is_solid) in (0..).zip(&self.is_solid[bottom as usize..][..3]) {
                    solid |= u32::from(*is_solid) << (3 * column + y);
                }
            }
            let open = self.moves.iter().filter(move |(_, _, swept)| solid & swept == 0);
            open.map(move |&(step, length, _)| (node + step, length))
        };
        let estimate = |&node: &i32| {
            let x = (node % along_z / along_x).abs_diff(to.x + 1);
            let (y, z) = ((node % along_x).abs_diff(to.y + 1), (node / along_z).abs_diff(to.z + 1));
            let (most, least) = (x.max(y).max(z), x.min(y).min(z));
            let [one, two, three] = LENGTHS;
            one * most + (two - one) * (x + y + z - most - least) + (three - two) * least
        };
        let goal = self.index(to);
        let (_, cost) = astar(&self.index(from), successors, estimate, |&node| node == goal)?;
        Some(f64::from(cost) / f64::from(LENGTHS[0]))
    }
}

/// `blocks` gives new sections for each round, because a section keeps its masks.
fn row<B: BlockSource>(
    name: &str,
    peer: &Peer,
    blocks: impl Fn() -> (B, (Cell, Cell)),
    queries: &[Query],
) -> String {
    let flier = Body::new(0.6, 0.6).and_then(|body| body.with_flight(true)).expect("it can fly");
    let [peer, own, ratio] = medians(|| {
        let ((blocks, bounds), started) = (blocks(), Instant::now());
        let expected: Vec<_> = queries.iter().map(|query| peer.search(*query)).collect();
        let (peer, started) = (started.elapsed().as_secs_f64() * 1e3, Instant::now());
        let (mut map, mut astar) =
            (new_map(bounds, NavSettings::default().cache_mb), AStar::default());
        map.sync(&blocks);
        let cost = |&(from, to): &Query| {
            let answer = astar.search(&map.pin(), &Request::new(flier, from, to));
            answer.expect("the map is built").path.map(|path| path.cost())
        };
        let costs: Vec<_> = queries.iter().map(cost).collect();
        let own = started.elapsed().as_secs_f64() * 1e3;
        for ((cost, expected), (from, to)) in costs.into_iter().zip(expected).zip(queries) {
            let agrees = cost.zip(expected).is_some_and(|(a, b)| (a - b).abs() <= 1e-5 * b);
            assert!(agrees, "from {from} to {to} in {name}: {cost:?}, not {expected:?}");
        }
        [peer, own, peer / own]
    });
    format!("| {name} | {} | {peer:.1} | {own:.2} | **{ratio:.1}** |", queries.len())
}

/// The first whole numbers of each line that has as many.
fn numbers<const N: usize>(text: &str) -> impl Iterator<Item = [i32; N]> {
    text.lines().filter_map(|line| {
        let numbers: Vec<i32> = line.split_whitespace().flat_map(str::parse).take(N).collect();
        numbers.try_into().ok()
    })
}

pub fn map_row(name: &str, file: &Path) -> String {
    let map = read_to_string(file).expect("the map can be read");
    let mut lines = numbers::<3>(&map);
    let peer = Peer::new(lines.next().expect("the map has a size"), lines.map(Cell::from));
    let scenarios = read_to_string(file.with_extension("3dmap.3dscen")).expect("it has scenarios");
    let ends = |[x, y, z, to @ ..]: [i32; 6]| (Cell::new(x, y, z), Cell::from(to));
    let all: Vec<_> = numbers(&scenarios).map(ends).collect();
    let count = QUERIES.min(all.len());
    let queries: Vec<_> = (0..count).map(|i| all[i * all.len() / count]).collect();
    let open = || {
        let world = terrains::open(file);
        let bounds = world.bounds();
        (world, bounds)
    };
    row(name, &peer, open, &queries)
}

/// Flights between the highest floors of columns, ground and treetops alike.
pub fn terrain_rows(terrain: &str, voxels: &Voxels) -> [String; 2] {
    let [width, _, length] = voxels.size;
    let solids = (0..width * length).flat_map(|i| {
        let column = (0..).zip(voxels.column(i % width, i / width).unwrap_or_default());
        let solid = column.filter(|(_, voxel)| **voxel != Voxel::Air);
        solid.map(move |(y, _)| Cell::new(i % width, y, i / width))
    });
    let peer = Peer::new(voxels.size, solids);
    let perch = |x: i32, z: i32| {
        let top = voxels.column(x, z)?.iter().rposition(|voxel| *voxel != Voxel::Air)? as i32;
        (top + 1 < voxels.size[1]).then(|| Cell::new(x, top + 1, z))
    };
    let sections = || {
        let sections = voxels.sections();
        let bounds = sections.bounds;
        (sections, bounds)
    };
    [("short", 2000, 8, 24), ("long", 50, 64, 128)].map(|(name, count, shortest, spread)| {
        // Multiples of large primes scatter the ends, and the golden angle their directions.
        let query = |i: i32| {
            let (x, z) = (i * 7919 % width, i * 104_729 / 7 % length);
            let (sin, cos) = (f64::from(i) * 2.399_963).sin_cos();
            let distance = f64::from(shortest + i * 31 % spread);
            perch(x, z).zip(perch(x + (cos * distance) as i32, z + (sin * distance) as i32))
        };
        let queries: Vec<_> = (0..10_000).filter_map(query).take(count).collect();
        row(&format!("{terrain}, {name} flights"), &peer, sections, &queries)
    })
}

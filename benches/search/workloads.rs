//! The queries on a voxel terrain, and the places that are built for them to fail at.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};
use stratum_host::nav::{Body, Iteration};
use stratum_host::pathfinding::{AStar, Outcome, Request};
use stratum_host::world::Cell;

use crate::voxels::{Voxel, Voxels};

const NAMES: [&str; 5] =
    ["8 to 32 blocks", "128 to 400 blocks", "in a pen", "on a pillar", "in 10,000 sealed cells"];
const SHUT_BUDGET: u32 = 10_000;
/// From the middle of the sealed area to its wall.
const SEALED_RADIUS: i32 = 51;

pub struct Workload {
    pub name: &'static str,
    pub queries: Vec<(Cell, Cell)>,
    pub budget: u32,
    /// None of the goals can be reached; otherwise all can.
    pub is_shut: bool,
}

pub struct Picker(Pcg64Mcg);

impl Picker {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    pub fn whole(&mut self, range: RangeInclusive<i32>) -> i32 {
        range.start() + (self.0.next_u32() % (range.end() - range.start() + 1) as u32) as i32
    }

    /// Any floor of a column: on the surface, in a cave or in a house.
    fn floor(&mut self, voxels: &Voxels, x: i32, z: i32) -> Option<Cell> {
        let floors = voxels.floors(x, z);
        let index = self.whole(0..=floors.len().checked_sub(1)? as i32);
        Some(Cell::new(x, floors[index as usize], z))
    }

    fn anywhere(&mut self, voxels: &Voxels) -> Option<Cell> {
        let (x, z) = (self.whole(0..=voxels.size[0] - 1), self.whole(0..=voxels.size[2] - 1));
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

fn square(radius: i32) -> impl Iterator<Item = (i32, i32)> {
    (-radius..=radius).flat_map(move |dx| (-radius..=radius).map(move |dz| (dx, dz)))
}

/// Walls in a square, from the bottom of the world to its top, and returns the floors inside.
fn build_wall(voxels: &mut Voxels, [x, z]: [i32; 2], radius: i32) -> Vec<Cell> {
    for (dx, dz) in square(radius).filter(|(dx, dz)| dx.abs().max(dz.abs()) == radius) {
        voxels.fill(x + dx, z + dz, 0..i32::MAX, Voxel::Solid);
    }
    let inside = square(radius - 1).map(|(dx, dz)| (x + dx, z + dz));
    inside.filter_map(|(x, z)| Some(Cell::new(x, voxels.floors(x, z).pop()?, z))).collect()
}

/// Its top is too high to step onto, and low enough to drop from.
fn build_pillar(voxels: &mut Voxels, [x, z]: [i32; 2]) -> Option<Cell> {
    let top = square(1).filter_map(|(dx, dz)| voxels.floors(x + dx, z + dz).pop()).max()? + 2;
    voxels.fill(x, z, 0..top, Voxel::Solid);
    voxels.floors(x, z).contains(&top).then_some(Cell::new(x, top, z))
}

/// The goals in pens, on pillars, and in the sealed area, which a small terrain does without.
pub fn build_enclosures(voxels: &mut Voxels) -> [Vec<Cell>; 3] {
    let [width, _, length] = voxels.size;
    let sites: Vec<_> =
        (1..width / 64).flat_map(|x| (1..length / 64).map(move |z| [x * 64, z * 64])).collect();
    let pens = sites.iter().flat_map(|site| build_wall(voxels, *site, 4)).collect();
    let pillars =
        sites.iter().filter_map(|[x, z]| build_pillar(voxels, [x + 20, z + 20])).collect();
    let sealed =
        (width.min(length) >= 512).then(|| build_wall(voxels, [width / 4; 2], SEALED_RADIUS));
    [pens, pillars, sealed.unwrap_or_default()]
}

pub fn all(
    voxels: &Voxels,
    iteration: &Iteration,
    [pens, pillars, sealed]: &[Vec<Cell>; 3],
) -> Vec<Workload> {
    let (mut astar, mut picker) = (AStar::default(), Picker::new(1));
    let mut outcome = |(from, to): (Cell, Cell)| {
        astar
            .search(iteration, &Request::new(Body::default(), from, to))
            .map(|answer| answer.outcome)
    };
    let mut workloads = Vec::new();
    for (name, count, distances, rise) in
        [(NAMES[0], 5000, 8..=32, 8), (NAMES[1], 300, 128..=400, i32::MAX)]
    {
        let attempts = (0..1_000_000).filter_map(|_| {
            let from = picker.anywhere(voxels)?;
            Some((from, picker.away_from(voxels, from, distances.clone())?))
        });
        let near = attempts.filter(|(from, to)| (from.y - to.y).abs() <= rise);
        let queries =
            near.filter(|ends| outcome(*ends) == Ok(Outcome::Found)).take(count).collect();
        workloads.push(Workload { name, queries, budget: u32::MAX, is_shut: false });
    }
    for (name, goals) in [(NAMES[2], pens), (NAMES[3], pillars), (NAMES[4], sealed)] {
        let inside: HashSet<_> = goals.iter().map(|goal| (goal.x, goal.z)).collect();
        let attempts = (0..100_000).filter_map(|_| {
            let goal = goals[picker.whole(0..=goals.len().checked_sub(1)? as i32) as usize];
            let Cell { x, z, .. } = picker.away_from(voxels, goal, 8..=32)?;
            let is_outside = !inside.contains(&(x, z));
            Some((Cell::new(x, voxels.floors(x, z).pop()?, z), goal)).filter(|_| is_outside)
        });
        let queries =
            attempts.filter(|ends| outcome(*ends) == Ok(Outcome::Unreachable)).take(300).collect();
        workloads.push(Workload { name, queries, budget: SHUT_BUDGET, is_shut: true });
    }
    workloads.retain(|workload| !workload.queries.is_empty());
    workloads
}

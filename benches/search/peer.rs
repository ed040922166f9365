//! The peer: the `pathfinding` crate's `astar`, as a careful game developer would use it.
//! A node is one `u32`, successors come straight from the flat array, and nothing is allocated
//! for an expansion. The rules are those of a body one cell wide on cubes and water.

use pathfinding::prelude::astar;
use stratum_host::nav::Body;
use stratum_host::world::Cell;

use crate::voxels::{Voxel, Voxels};

pub const STRAIGHT: u32 = 70;
pub const DIAGONAL: u32 = 99;
const WATER: u32 = 5 * STRAIGHT;
pub const DIRECTIONS: [(i32, i32); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)];

/// A body that steps up 1 and swims, in whole cells.
#[derive(Clone, Copy)]
pub struct PeerBody {
    /// Two cells high, not one.
    is_tall: bool,
    fall: usize,
}

impl PeerBody {
    pub fn of(body: &Body) -> Self {
        assert!(body.width() <= 1.0 && body.height() <= 2.0 && body.step() == 1.0);
        Self { is_tall: body.height() > 1.0, fall: body.fall() as usize }
    }
}

fn pack(Cell { x, y, z }: Cell) -> u32 {
    (x | z << 10 | y << 20) as u32
}

fn unpack(node: u32) -> Cell {
    let node = node as i32;
    Cell::new(node & 1023, node >> 20, node >> 10 & 1023)
}

#[inline(always)]
fn all_swept(
    target: &[Voxel],
    sides: Option<[&[Voxel]; 2]>,
    test: impl Fn(&[Voxel]) -> bool,
) -> bool {
    test(target) && sides.is_none_or(|[a, b]| test(a) && test(b))
}

#[inline(always)]
fn step<const HEIGHT: usize>(
    voxels: &Voxels,
    fall: usize,
    from: Cell,
    own: &[Voxel],
    (dx, dz): (i32, i32),
) -> Option<(u32, u32)> {
    let (x, y, z) = (from.x + dx, from.y as usize, from.z + dz);
    let target = voxels.column(x, z)?;
    let diagonal = dx != 0 && dz != 0;
    let sides =
        if diagonal { Some([voxels.column(x, from.z)?, voxels.column(from.x, z)?]) } else { None };

    let clear = |y: usize| {
        all_swept(target, sides, |column| {
            column[y] != Voxel::Solid && column[y + HEIGHT - 1] != Voxel::Solid
        })
    };

    let level = if clear(y) {
        y
    } else {
        (own[y + HEIGHT] != Voxel::Solid && clear(y + 1)).then_some(y + 1)?
    };
    if !all_swept(target, sides, |column| {
        column[level] != Voxel::Water || column[level + 1] != Voxel::Water
    }) {
        return None;
    }
    let feet = (level.saturating_sub(fall).max(1)..=level)
        .rfind(|&y| target[y] == Voxel::Water || target[y - 1] == Voxel::Solid)?;
    let cost = if diagonal { DIAGONAL } else { STRAIGHT }
        + if target[feet] == Voxel::Water { WATER } else { 0 };
    Some((pack(Cell::new(x, feet as i32, z)), cost))
}

/// The cost of a cheapest path, if one is found within `budget` expansions.
pub fn search(voxels: &Voxels, body: PeerBody, from: Cell, to: Cell, budget: u32) -> Option<u32> {
    let search = if body.is_tall { search_as::<2> } else { search_as::<1> };
    search(voxels, body.fall, from, to, budget)
}

fn search_as<const HEIGHT: usize>(
    voxels: &Voxels,
    fall: usize,
    from: Cell,
    to: Cell,
    budget: u32,
) -> Option<u32> {
    let successors = |&node: &u32| {
        let from = unpack(node);
        let own = voxels.column(from.x, from.z).unwrap_or_default();
        DIRECTIONS
            .into_iter()
            .filter_map(move |direction| step::<HEIGHT>(voxels, fall, from, own, direction))
    };
    let estimate = |&node: &u32| {
        let (x, z) = (unpack(node).x.abs_diff(to.x), unpack(node).z.abs_diff(to.z));
        STRAIGHT * x.max(z) + (DIAGONAL - STRAIGHT) * x.min(z)
    };
    let (goal, mut expanded) = (pack(to), 0);
    let (path, cost) = astar(&pack(from), successors, estimate, |&node| {
        expanded += 1;
        node == goal || expanded > budget
    })?;
    (path.last() == Some(&goal)).then_some(cost)
}

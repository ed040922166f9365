//! Finds places to stand in the live blocks, for spawning and for choosing where to go.

use glam::DVec3;

use crate::nav::{Body, Collider, ColliderKind, MoveFinder, Rules, Stance, gather};
use crate::world::{Aabb, Blocks, Cell};

/// A floor at least this thick is the ground, not a roof or a treetop.
const GROUND_THICKNESS: f64 = 8.0;
/// How far up and down a flier looks for open air, and for the ground.
const AIR_RANGE: f64 = 32.0;
const MAX_AIR_RANGE: f64 = 256.0;

pub(super) fn anchor(body: &Body, cell: Cell) -> [i32; 2] {
    [cell.x, cell.z].map(|value| value - (body.cells() - 1) / 2)
}

/// The dry stance at a cell's column that is nearest to it in height, within `range`. For a
/// body that lives in water, a wet one. A flier's are in the air.
pub(crate) fn dry_point(
    blocks: &Blocks,
    body: &Body,
    cell: Cell,
    range: f64,
    colliders: &mut Vec<Collider>,
) -> Option<DVec3> {
    if !blocks.holds(cell) {
        return None;
    } else if body.flies {
        let stances = air_stances(blocks, body, cell, range);
        return Some(stances[nearest_in_height(&stances, cell)?].position(body).into());
    }
    let ([x, z], y) = (body.centre(anchor(body, cell)), f64::from(cell.y));
    gather(
        blocks,
        body,
        &body.bounds([x, y, z]).between(y - range, y + range + body.height),
        colliders,
    );
    let rules = Rules::new(body, colliders);
    let fitting = rules.stances([x, z]).filter(|stance| stance.in_water == body.lives_in_water());
    let heights = fitting.map(|stance| stance.feet);
    let feet = heights.min_by(|a, b| (a - y).abs().total_cmp(&(b - y).abs()))?;
    ((feet - y).abs() <= range).then_some(DVec3::new(x, feet, z))
}

/// A flier's stances within `range` above and below a cell, from the bottom up.
fn air_stances(blocks: &Blocks, body: &Body, cell: Cell, range: f64) -> Vec<Stance> {
    let (range, mut stances) = (range.clamp(0.0, MAX_AIR_RANGE) as i32, Vec::new());
    let heights = cell.y - range..cell.y + range + 1;
    MoveFinder::new(blocks, body).stances(anchor(body, cell), heights, &mut stances);
    stances
}

fn nearest_in_height(stances: &[Stance], cell: Cell) -> Option<usize> {
    (0..stances.len()).rev().min_by_key(|index| stances[*index].cell_y().abs_diff(cell.y))
}

/// A flier's stance in a cell's column, `height` above the ground or the water, or as near to that
/// as a ceiling lets it. The ground is that of the open air nearest to the cell.
pub(super) fn air_point(blocks: &Blocks, body: &Body, cell: Cell, height: f64) -> Option<DVec3> {
    if !blocks.holds(cell) {
        return None;
    }
    let stances = air_stances(blocks, body, cell, AIR_RANGE + height.max(0.0));
    let nearest = stances[nearest_in_height(&stances, cell)?];
    let mut shafts = stances.chunk_by(|below, above| below.cell_y() + 1 == above.cell_y());
    let shaft = shafts.find(|shaft| shaft.contains(&nearest))?;
    Some(shaft.get(height as usize).or(shaft.last())?.position(body).into())
}

/// The highest dry stance on the ground in a column, or else on a roof or a tree. A stance below
/// water is in a cave under a lake, and does not count. `cell.y` is ignored.
pub(super) fn surface_point(
    blocks: &Blocks,
    body: &Body,
    cell: Cell,
    colliders: &mut Vec<Collider>,
) -> Option<DVec3> {
    let [x, z] = body.centre(anchor(body, cell));
    gather(blocks, body, &body.bounds([x, 0.0, z]).between(f64::MIN, f64::MAX), colliders);
    // The ground of a flat world is thin, but reaches the bottom of the world.
    let is_lowest =
        |bounds: &Aabb| blocks.get(Cell { y: bounds.bottom() as i32 - 1, ..cell }).is_none();
    let is_ground = |feet: &f64| {
        colliders.iter().any(|Collider { bounds, kind, .. }| {
            *kind == ColliderKind::Floor
                && (bounds.top() - bounds.bottom() >= GROUND_THICKNESS || is_lowest(bounds))
                && (0.0..1.0).contains(&(feet - bounds.top()))
        })
    };
    // A door opener also has stances inside closed gates, where it cannot simply appear.
    let body = body.opens_doors(false);
    let rules = Rules::new(&body, colliders);
    let wet = rules.stances([x, z]).filter(|stance| stance.in_water);
    let water = wet.map(|stance| stance.feet).fold(f64::MIN, f64::max);
    let heights = || rules.stances([x, z]).map(|stance| stance.feet).filter(|feet| *feet > water);
    heights()
        .filter(is_ground)
        .last()
        .or_else(|| heights().last())
        .map(|feet| DVec3::new(x, feet, z))
}

/// Where a body fits with its feet in a cell: on a stance, or else in the air. A flier that
/// does not fit there, as on a slab, is put in the cell above.
pub(crate) fn spawn_point(blocks: &Blocks, body: &Body, cell: Cell) -> Option<DVec3> {
    let (body, size, y) = (body.opens_doors(false), body.cells(), f64::from(cell.y));
    let mut colliders = Vec::new();
    let around = [anchor(&body, cell)]
        .into_iter()
        .chain((0..size * size).map(|i| [cell.x - i % size, cell.z - i / size]));
    around.map(|anchor| body.centre(anchor)).find_map(|[x, z]| {
        gather(
            blocks,
            &body,
            &body.bounds([x, y, z]).between(y, y + 1.0 + body.height),
            &mut colliders,
        );
        let rules = Rules::new(&body, &colliders);
        if body.flies {
            let feet = [y, y + 1.0].into_iter().find(|y| rules.is_clear(&body.bounds([x, *y, z])));
            return feet.map(|feet| DVec3::new(x, feet, z));
        }
        let standing = rules
            .stances([x, z])
            .map(|stance| stance.feet)
            .find(|feet| (y..y + 1.0).contains(feet));
        standing
            .or(rules.is_clear(&body.bounds([x, y, z])).then_some(y))
            .map(|feet| DVec3::new(x, feet, z))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::scene::{fill, plain};

    #[test]
    fn the_thin_ground_of_a_flat_world_comes_before_a_roof() {
        let mut world = plain(0, 15);
        fill(&mut world, "air", [0, -13, 0], [15, -1, 15]);
        fill(&mut world, "rock", [0, -9, 0], [15, -9, 15]);
        let point =
            surface_point(world.blocks(), &Body::default(), Cell::new(3, 0, 3), &mut Vec::new());
        assert_eq!(point.unwrap().y, -13.0);
    }

    #[test]
    fn a_cave_under_a_lake_is_not_the_surface() {
        let mut world = plain(0, 15);
        fill(&mut world, "air", [0, -7, 0], [15, -5, 15]);
        fill(&mut world, "rock", [0, -7, 8], [15, -5, 15]);
        fill(&mut world, "water", [0, -2, 0], [15, -1, 7]);
        let height = |z| {
            surface_point(world.blocks(), &Body::default(), Cell::new(3, 0, z), &mut Vec::new())
                .map(|point| point.y)
        };
        assert_eq!([height(3), height(12)], [None, Some(0.0)]);
    }
}

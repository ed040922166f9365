//! Finds places to stand in the live blocks, for spawning and for choosing where to go.

use glam::DVec3;

use super::{CreatureType, Habitat};
use crate::nav::{Body, Kind, Piece, Rules, gather};
use crate::world::{Blocks, Cell};

/// A floor at least this thick is the ground, not a roof or a treetop.
const GROUND_THICKNESS: f64 = 8.0;

fn anchor(body: &Body, cell: Cell) -> [i32; 2] {
    [cell.x, cell.z].map(|value| value - (body.cells() - 1) / 2)
}

/// The dry stance at a cell's column that is nearest to it in height, within `range`. For a
/// body that lives in water, a wet one.
pub(crate) fn dry_point(
    blocks: &Blocks,
    body: &Body,
    cell: Cell,
    range: f64,
    pieces: &mut Vec<Piece>,
) -> Option<DVec3> {
    blocks.holds(cell).then_some(())?;
    let ([x, z], y) = (body.centre(anchor(body, cell)), f64::from(cell.y));
    gather(
        blocks,
        body,
        &body.bounds([x, y, z]).between(y - range, y + range + body.height),
        pieces,
    );
    let rules = Rules::new(body, pieces);
    let fitting = rules.stances([x, z]).filter(|stance| stance.in_water == body.lives_in_water());
    let heights = fitting.map(|stance| stance.feet);
    let feet = heights.min_by(|a, b| (a - y).abs().total_cmp(&(b - y).abs()))?;
    ((feet - y).abs() <= range).then_some(DVec3::new(x, feet, z))
}

/// The dry stance in a column that is on the ground, or else its highest. None under water
/// counts, since that is a cave below a lake. `cell.y` is ignored.
pub(super) fn surface_point(
    blocks: &Blocks,
    body: &Body,
    cell: Cell,
    pieces: &mut Vec<Piece>,
) -> Option<DVec3> {
    let [x, z] = body.centre(anchor(body, cell));
    gather(blocks, body, &body.bounds([x, 0.0, z]).between(f64::MIN, f64::MAX), pieces);
    let is_ground = |feet: &f64| {
        pieces.iter().any(|Piece { bounds, kind, .. }| {
            *kind == Kind::Floor
                && bounds.top() - bounds.bottom() >= GROUND_THICKNESS
                && (0.0..1.0).contains(&(feet - bounds.top()))
        })
    };
    // A door opener also has stances inside closed gates, where it cannot simply appear.
    let body = body.opens_doors(false);
    let rules = Rules::new(&body, pieces);
    let wet = rules.stances([x, z]).filter(|stance| stance.in_water);
    let water = wet.map(|stance| stance.feet).fold(f64::MIN, f64::max);
    let heights = || rules.stances([x, z]).map(|stance| stance.feet).filter(|feet| *feet > water);
    heights()
        .filter(is_ground)
        .last()
        .or_else(|| heights().last())
        .map(|feet| DVec3::new(x, feet, z))
}

/// Where a body fits with its feet in a cell: on a stance, or else in the air.
pub(crate) fn spawn_point(blocks: &Blocks, body: &Body, cell: Cell) -> Option<DVec3> {
    let (body, size, y) = (body.opens_doors(false), body.cells(), f64::from(cell.y));
    let mut pieces = Vec::new();
    let around = [anchor(&body, cell)]
        .into_iter()
        .chain((0..size * size).map(|i| [cell.x - i % size, cell.z - i / size]));
    around.map(|anchor| body.centre(anchor)).find_map(|[x, z]| {
        gather(
            blocks,
            &body,
            &body.bounds([x, y, z]).between(y, y + 1.0 + body.height),
            &mut pieces,
        );
        let rules = Rules::new(&body, &pieces);
        let standing = rules
            .stances([x, z])
            .map(|stance| stance.feet)
            .find(|feet| (y..y + 1.0).contains(feet));
        standing
            .or(rules.is_clear(&body.bounds([x, y, z])).then_some(y))
            .map(|feet| DVec3::new(x, feet, z))
    })
}

/// Where in a column a creature of this type belongs: on the ground, over it, or in deep water.
pub(crate) fn habitat_point(
    blocks: &Blocks,
    kind: &CreatureType,
    cell: Cell,
    pieces: &mut Vec<Piece>,
) -> Option<DVec3> {
    let body = &kind.body;
    let ground = surface_point(blocks, body, cell, pieces);
    let (rules, [x, z]) = (Rules::new(body, pieces), body.centre(anchor(body, cell)));
    let afloat = || {
        rules
            .stances([x, z])
            .filter(|stance| stance.afloat)
            .last()
            .map(|stance| DVec3::new(x, stance.feet, z))
    };
    let if_clear = |point: &DVec3| rules.is_clear(&body.bounds((*point).into()));
    match kind.habitat {
        _ if body.lives_in_water() => {
            let heights: Vec<_> = rules.stances([x, z]).map(|stance| stance.feet).collect();
            heights.get(heights.len() / 2).map(|feet| DVec3::new(x, *feet, z))
        }
        Habitat::Land => ground,
        Habitat::Sea => afloat(),
        Habitat::Air => ground.map(|point| point + DVec3::Y * 3.0).filter(if_clear),
        Habitat::Underwater => afloat().map(|point| point - DVec3::Y).filter(if_clear),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::scene::{fill, plain};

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

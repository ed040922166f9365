//! Where in a column a new creature is put.

use glam::DVec3;

use super::ground::{air_point, anchor, dry_point, surface_point};
use super::{CreatureType, Habitat};
use crate::nav::{Body, Collider, Rules, gather};
use crate::world::{Area, Blocks, Cell, Column};

/// A flier appears this far above the ground, if there is room.
const FLIER_HEIGHT: f64 = 3.0;

/// The room that a world's spawn point lies in, if it lies under a roof.
#[derive(Clone, Copy)]
pub(crate) struct Shelter {
    spawn: Cell,
    /// The top of the highest block above the spawn point.
    roof: f64,
}

impl Shelter {
    /// A stance this near to the spawn point's height is on the same storey.
    const STOREY: f64 = 3.0;
    /// How far the spawn point's surroundings reach, on each axis.
    const RANGE: f64 = 32.0;

    pub(crate) fn at(blocks: &Blocks, spawn: Cell) -> Option<Self> {
        let Column::Loaded(chunk) = blocks.column(spawn.x, spawn.z) else { return None };
        let mut roof = None;
        chunk.runs(spawn.x, spawn.z, spawn.y + 1..i32::MAX, |block, heights| {
            if block.shape().is_solid() && !block.is_outside() {
                roof = Some(f64::from(heights.end));
            }
        });
        Some(Self { spawn, roof: roof? })
    }

    /// Whether a column is near the spawn point, or under the same roof, as all of the Nether is.
    fn reaches(self, blocks: &Blocks, column: Cell) -> bool {
        let there = Self::at(blocks, Cell { y: self.spawn.y, ..column });
        Area::around(self.spawn, Self::RANGE as i32).contains(column)
            || there.is_some_and(|there| there.roof == self.roof)
    }

    /// A dry stance in a column that is lower than the roof: on the spawn point's storey, or else
    /// on the ground, or else the nearest in height.
    fn point(
        self,
        blocks: &Blocks,
        body: &Body,
        column: Cell,
        colliders: &mut Vec<Collider>,
    ) -> Option<DVec3> {
        // A door opener also has stances inside closed doors, where it cannot simply appear.
        let (body, cell) = (body.opens_doors(false), Cell { y: self.spawn.y, ..column });
        let is_below_roof = |point: &DVec3| point.y < self.roof - 1.0;
        dry_point(blocks, &body, cell, Self::STOREY, colliders)
            .filter(is_below_roof)
            .or_else(|| surface_point(blocks, &body, cell, colliders).filter(is_below_roof))
            .or_else(|| {
                dry_point(blocks, &body, cell, Self::RANGE, colliders).filter(is_below_roof)
            })
    }
}

/// Where in a column a walker belongs.
fn land_point(
    blocks: &Blocks,
    body: &Body,
    cell: Cell,
    shelter: Option<Shelter>,
    colliders: &mut Vec<Collider>,
) -> Option<DVec3> {
    match shelter.filter(|shelter| shelter.reaches(blocks, cell)) {
        Some(shelter) => shelter.point(blocks, body, cell, colliders),
        None => surface_point(blocks, body, cell, colliders),
    }
}

/// Where in a column a creature of this type belongs: on the ground, over it, or in deep water.
pub(crate) fn habitat_point(
    blocks: &Blocks,
    kind: &CreatureType,
    cell: Cell,
    shelter: Option<Shelter>,
    colliders: &mut Vec<Collider>,
) -> Option<DVec3> {
    let body = &kind.body;
    if body.flies {
        let ground = land_point(blocks, &body.with_flight(false).ok()?, cell, shelter, colliders)?;
        let above = Cell { y: ground.y.ceil() as i32, ..cell };
        return air_point(blocks, body, above, FLIER_HEIGHT);
    } else if matches!(kind.habitat, Habitat::Land | Habitat::Air) && !body.lives_in_water() {
        return land_point(blocks, body, cell, shelter, colliders);
    }
    let [x, z] = body.centre(anchor(body, cell));
    gather(blocks, body, &body.bounds([x, 0.0, z]).between(f64::MIN, f64::MAX), colliders);
    let rules = Rules::new(body, colliders);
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
        Habitat::Underwater => afloat().map(|point| point - DVec3::Y).filter(if_clear),
        _ => afloat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::scene::{fill, plain};

    #[test]
    fn those_who_start_under_a_roof_do_not_start_on_it() {
        let mut world = plain(0, 95);
        fill(&mut world, "rock", [0, 5, 0], [79, 14, 79]);
        fill(&mut world, "rock", [88, 0, 0], [95, 19, 95]);
        let shelter = Shelter::at(world.blocks(), Cell::new(3, 0, 3));
        let height = |x, shelter| {
            let (kind, column) = (CreatureType::default(), Cell::new(x, 0, 3));
            habitat_point(world.blocks(), &kind, column, shelter, &mut Vec::new()).unwrap().y
        };
        assert_eq!([5, 70, 90].map(|x| height(x, shelter)), [0.0, 0.0, 20.0]);
        assert_eq!(height(5, None), 15.0);
        assert!(Shelter::at(world.blocks(), Cell::new(84, 0, 3)).is_none());
    }
}

//! `check --world`: whether anybody could stand at the ends of the mods' links.

use std::io;
use std::path::Path;

use super::Failure;
use crate::input::InputError;
use crate::mods::{Content, DeclaredLink, buried_end};
use crate::nav::Body;
use crate::query::LazyMap;
use crate::world::Cell;

/// Where a body of this width and height has no stance, no creature has one.
const SMALLEST_SIZE: f64 = 0.1;

/// A warning for each link that leads nowhere, with its mod's id.
pub(super) fn check(
    world: &Path,
    content: &Content,
    links: Vec<DeclaredLink>,
) -> Result<Vec<(String, InputError)>, Failure> {
    let (mut world, mut warnings) = (LazyMap::open(world, content)?, Vec::new());
    for DeclaredLink { modid, name, link, position } in links {
        for end in <[Cell; 2]>::from(link.ends()) {
            if !has_stance(&mut world, end)? {
                let why = buried_end(&link, world.blocks());
                let why = why.unwrap_or_else(|| format!("nobody can stand at its end {end}"));
                warnings
                    .push((modid, position.error(format!("the link {name} leads nowhere: {why}"))));
                break;
            }
        }
    }
    Ok(warnings)
}

pub(super) fn smallest_body() -> Body {
    let body = Body::new(SMALLEST_SIZE, SMALLEST_SIZE).expect("the size is within the limits");
    body.climbs(true).opens_doors(true).swims_up(true)
}

fn has_stance(world: &mut LazyMap, cell: Cell) -> Result<bool, Failure> {
    let body = smallest_body();
    world.load_area(cell.offset(-2, 0, -2), cell.offset(2, 0, 2))?;
    let [x, _, z] = cell.centre();
    let stance = world.pin().closest_stance(&body, [x, f64::from(cell.y) + 0.49, z], 0.5);
    Ok(stance.map_err(io::Error::other)?.is_some())
}

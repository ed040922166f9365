//! Trees: at most one in each plot of a grid, thick in woods and sparse between them.

use super::Palette;
use super::land::Land;
use crate::world::{Random, World};

const PLOT: i32 = 8;
/// The side of a wood or a clearing, in plots.
const STAND: i32 = 6;

pub(super) fn plant(world: &mut World, land: &Land, seed: u64, palette: &Palette) {
    let log = palette.get("log-grown-oak-ud");
    let branches = palette.get("leavesbranchy-grown-oak");
    let leaves = palette.get("leaves-grown-oak");
    let plots = world.bounds().1.x / PLOT + 1;
    for (x, z) in (0..plots * plots).map(|plot| (plot % plots, plot / plots)) {
        let density = Random::at(seed ^ 1, x / STAND, z / STAND).between(0.0, 1.0).powi(2);
        let mut random = Random::at(seed ^ 2, x, z);
        let root = land.tree_root(x * PLOT + random.whole(1..=6), z * PLOT + random.whole(1..=6));
        let Some(root) = root.filter(|_| random.chance(density)) else { continue };

        let top = root.offset(0, random.whole(4..=6), 0);
        for cell in top.offset(-2, -1, -2).through(top.offset(2, 2, 2)) {
            let reach = (cell.x - top.x).abs() + (cell.y - top.y).abs() + (cell.z - top.z).abs();
            if reach <= 3 && world.block(cell).is_some_and(|block| !block.shape().is_solid()) {
                world.set_block(cell, if reach <= 1 { &branches } else { &leaves });
            }
        }
        for cell in root.through(top) {
            world.set_block(cell, &log);
        }
    }
}

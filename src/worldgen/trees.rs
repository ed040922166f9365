//! Trees: at most one in each plot of a grid, thick in woods and sparse between them.

use super::land::Landscape;
use super::{ChunkBuilder, Palette};
use crate::util::Random;
use crate::world::Block;

const PLOT: i32 = 8;
/// The side of a wood or a clearing, in plots.
const STAND: i32 = 6;
/// How far a crown reaches from its trunk.
const CROWN: i32 = 2;

pub(super) struct Trees {
    seed: u64,
    last_plot: i32,
    log: Block,
    branches: Block,
    leaves: Block,
}

impl Trees {
    /// For terrain whose x and z run from 0 to `max`.
    pub(super) fn new(seed: u64, max: i32, palette: &Palette) -> Self {
        Self {
            seed,
            last_plot: max / PLOT,
            log: palette.get("log-grown-oak-ud"),
            branches: palette.get("leavesbranchy-grown-oak"),
            leaves: palette.get("leaves-grown-oak"),
        }
    }

    /// Plants every tree that reaches into a chunk. All chunks take the plots in the same
    /// order, so they agree where crowns meet.
    pub(super) fn plant(&self, chunk: &mut ChunkBuilder, land: &Landscape) {
        let [xs, zs] = [0, 1].map(|axis| {
            let (min, max) = (chunk.area.min[axis] - CROWN, chunk.area.max[axis] + CROWN);
            min.max(0) / PLOT..=self.last_plot.min(max / PLOT)
        });
        for z in zs {
            xs.clone().for_each(|x| self.plant_plot(x, z, chunk, land));
        }
    }

    fn plant_plot(&self, x: i32, z: i32, chunk: &mut ChunkBuilder, land: &Landscape) {
        let density = Random::at(self.seed ^ 1, x / STAND, z / STAND).between(0.0, 1.0).powi(2);
        let mut random = Random::at(self.seed ^ 2, x, z);
        let (x, z) = (x * PLOT + random.whole(1..=6), z * PLOT + random.whole(1..=6));
        let Some(root) = random.chance(density).then(|| land.tree_root(x, z)).flatten() else {
            return;
        };
        let top = root.offset(0, random.whole(4..=6), 0);
        for cell in top.offset(-CROWN, -1, -CROWN).through(top.offset(CROWN, 2, CROWN)) {
            let reach = (cell.x - top.x).abs() + (cell.y - top.y).abs() + (cell.z - top.z).abs();
            if reach <= 3 && chunk.block(cell).is_some_and(|block| !block.shape().is_solid()) {
                chunk.put(cell, if reach <= 1 { &self.branches } else { &self.leaves });
            }
        }
        root.through(top).for_each(|cell| chunk.put(cell, &self.log));
    }
}

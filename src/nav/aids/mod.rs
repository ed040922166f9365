//! What makes the searches of a busy body faster, at about 100 bytes a stance: each tile's
//! surface and jumps, and landmarks for the whole class. None of it changes the cost of a path,
//! and a search does without whatever is not up to date.

mod jumps;
mod landmarks;
mod surface;
mod upkeep;

pub(crate) use jumps::Jumps;
pub(crate) use landmarks::Bearings;
pub(super) use landmarks::Tables;
pub(crate) use surface::{Spot, Surface};
pub(super) use upkeep::{MAX_NODES, Upkeep};

use super::Tile;

/// The aids that follow from one tile alone.
#[derive(Debug)]
pub(crate) struct TileAids {
    pub(crate) jumps: Box<[Jumps]>,
    pub(crate) surface: Surface,
}

impl TileAids {
    fn of(tile: &Tile) -> Self {
        let (graph, components) = (&tile.graph, tile.components());
        Self { jumps: jumps::find(graph), surface: Surface::of(graph, components) }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.jumps)
    }
}

//! What an iteration holds, for the simulation of the server to look at.

use crate::nav::graph::Graph;
use crate::nav::{Body, Edit, Iteration, LandmarkDistances, TilePos};
use crate::world::{Block, Blocks, Column, World};

/// A copy of all that one body's search reads, which shares nothing that could be written.
#[derive(PartialEq)]
pub(crate) struct Contents {
    versions: (u64, Edit, u64),
    sections: Vec<(Vec<Block>, Option<Vec<u16>>)>,
    tiles: Vec<(TilePos, Graph, Option<Vec<LandmarkDistances>>)>,
}

impl Iteration {
    pub(crate) fn latest_edit(&self) -> Edit {
        self.edit
    }

    pub(crate) fn blocks(&self) -> &Blocks {
        &self.blocks
    }

    pub(crate) fn world(&self) -> World {
        let mut world = World::empty(Default::default(), Default::default());
        *world.blocks_mut() = self.blocks.clone();
        world
    }

    pub(crate) fn contents(&self, body: &Body) -> Contents {
        let view = self.view(body);
        let sections = self.blocks.loaded_chunks().flat_map(|at| match self.blocks.chunk(at) {
            Column::Loaded(chunk) => &chunk.sections[..],
            Column::Unloaded | Column::Absent => &[],
        });
        let tiles = self.tiles.iter().filter_map(|(at, _)| {
            Some((at, view.tiles.get(at)?.graph.clone(), view.landmark_table(at).map(Vec::from)))
        });
        Contents {
            versions: (self.id, self.edit, self.overlays.version()),
            sections: sections
                .map(|it| (it.palette().into(), it.indices().map(Vec::from)))
                .collect(),
            tiles: tiles.collect(),
        }
    }
}

//! All that is precomputed for 32 × 32 columns.

use super::shortcuts::{self, Shortcuts};
use super::surface::Surface;
use crate::nav::graph::{Components, Graph};

#[derive(Debug)]
pub(crate) struct Tile {
    pub(crate) graph: Graph,
    pub(crate) components: Components,
    pub(crate) shortcuts: Box<[Shortcuts]>,
    pub(crate) surface: Surface,
}

impl Tile {
    /// The work for each node's shortcuts, surface and component, as a `MoveFinder` counts work.
    pub(in crate::nav) const WORK_PER_NODE: u64 = 8;

    pub(in crate::nav) fn new(graph: Graph) -> Self {
        let components = Components::of_graph(&graph);
        Self {
            surface: Surface::of(&graph, &components),
            components,
            shortcuts: shortcuts::find(&graph),
            graph,
        }
    }

    pub(in crate::nav) fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.graph.bytes()
            + self.components.bytes()
            + size_of_val(&*self.shortcuts)
    }
}

//! Works out the graph of a tile a slice at a time, so that no world can hold up the builder.

use super::nodes::{Crossing, ExtraMove, FarJump, Graph, GraphNode};
use super::position::{GRID, TilePos};
use crate::nav::rules::{Edge, JumpChoice, MoveFinder, Stance};

/// Keeps the distance between neighbouring nodes within an `i16`.
const MAX_STANCES_IN_COLUMN: usize = 900;
/// Keeps the work that follows the graph, which is not sliced, within about a tick.
const MAX_NODES: usize = 1 << 16;

pub(in crate::nav) struct GraphBuilder {
    tile: TilePos,
    graph: Graph,
    stances: Vec<Stance>,
    edges: Vec<Edge>,
}

pub(in crate::nav) enum GraphProgress {
    Unfinished,
    Finished(Graph),
    /// Searches will have to go on reading this tile's land from the blocks.
    TooLarge,
}

impl GraphBuilder {
    pub(in crate::nav) fn new(tile: TilePos) -> Self {
        let mut starts = Vec::with_capacity(GRID * GRID + 1);
        starts.push(0);
        let graph = Graph { starts, ..Graph::default() };
        Self { tile, graph, stances: Vec::new(), edges: Vec::new() }
    }

    /// How many stances it has found so far.
    pub(in crate::nav) fn size(&self) -> usize {
        self.stances.len()
    }

    /// Goes on until the finder has done `budget` work. The blocks must be the same in each call.
    pub(in crate::nav) fn advance(
        &mut self,
        finder: &mut MoveFinder,
        budget: u64,
    ) -> GraphProgress {
        while finder.work < budget {
            let (columns, nodes) = (self.graph.starts.len() - 1, self.graph.nodes.len());
            if columns < GRID * GRID {
                let before = self.size();
                self.add_column(finder, columns);
                if self.size() > MAX_NODES || self.size() - before > MAX_STANCES_IN_COLUMN {
                    return GraphProgress::TooLarge;
                }
            } else if nodes < self.size() {
                self.graph.nodes.reserve_exact(self.size() - nodes);
                self.add_node(finder, self.stances[nodes]);
            } else {
                self.graph.feet = self.stances.iter().map(|stance| stance.feet).collect();
                self.graph.penalties = self.stances.iter().map(|stance| stance.penalty).collect();
                self.graph.longest_move = finder.body.longest_move();
                return GraphProgress::Finished(std::mem::take(&mut self.graph));
            }
        }
        GraphProgress::Unfinished
    }

    fn add_column(&mut self, finder: &mut MoveFinder, column: usize) {
        let [x, z] = self.tile.grid_corner();
        let anchor = [x + (column % GRID) as i32, z + (column / GRID) as i32];
        finder.stances(anchor, i32::MIN..i32::MAX, &mut self.stances);
        self.graph.starts.push(self.stances.len() as u32);
    }

    fn add_node(&mut self, finder: &mut MoveFinder, stance: Stance) {
        let (corner, index) = (self.tile.grid_corner(), self.graph.nodes.len() as u32);
        let [x, z] = [0, 1].map(|i| (stance.anchor[i] - corner[i]) as u8);
        let is_ghost = GraphNode::is_ghost_at([x, z]);
        let plain = stance.whole_feet().and_then(|feet| finder.plain_moves(stance.anchor, feet));
        let is_frontier =
            !is_ghost && plain.is_none() && finder.unloaded_beside(stance.anchor).next().is_some();
        let flags = (u8::from(is_ghost) * GraphNode::GHOST)
            | (u8::from(is_frontier) * GraphNode::FRONTIER)
            | (u8::from(stance.afloat) * GraphNode::AFLOAT);
        let mut node = GraphNode { steps: [0; 8], x, z, flags };

        match plain {
            Some(moves) => moves.list(stance.anchor, &mut self.edges),
            None => finder.moves(&stance, JumpChoice::Useful, &mut self.edges),
        }
        finder.work += 1;
        for edge in &self.edges {
            let Some(to) = self.index_of(&edge.to) else {
                if !is_ghost {
                    let crossing = self.crossing_to(finder, &edge.to);
                    let jump = FarJump { from: index, to: edge.to, cost: edge.cost, crossing };
                    self.graph.far_jumps.push(jump);
                    node.flags |= GraphNode::EXTRAS;
                }
                continue;
            };
            if let Some(direction) = edge.direction {
                node.steps[usize::from(direction)] = to.wrapping_sub(index) as i16;
                node.flags |= u8::from(edge.to.penalty > 0) * GraphNode::PENALTIES;
            } else if !is_ghost {
                self.graph.extras.push(ExtraMove { from: index, to, cost: edge.cost });
                node.flags |= GraphNode::EXTRAS;
            }
        }
        self.graph.nodes.push(node);
    }

    fn crossing_to(&self, finder: &mut MoveFinder, to: &Stance) -> Crossing {
        let (origin, mut column) = (self.tile.origin(), Vec::new());
        finder.stances(to.anchor, i32::MIN..to.cell_y() + 1, &mut column);
        let below = column.iter().take_while(|stance| !stance.is_at(to)).count();
        Crossing::beyond([0, 1].map(|i| to.anchor[i] - origin[i]), below as u16)
    }

    /// `None` for a stance beyond the ring of ghosts.
    fn index_of(&self, stance: &Stance) -> Option<u32> {
        let corner = self.tile.grid_corner();
        let [x, z] = [0, 1].map(|i| (stance.anchor[i] - corner[i]) as usize);
        let mut column = (x < GRID && z < GRID).then(|| self.graph.column(z * GRID + x))?;
        column.find(|&index| self.stances[index as usize].has_feet_at(stance.feet))
    }
}

//! The tiles of one body, and the stances and moves in them.

use std::sync::Arc;

use super::aids::Tables;
use super::roster::Ticket;
use super::{Bearings, Body, NodeId, Overlays, Tile, TilePos};
use crate::world::{Blocks, Grid};

#[derive(Clone, Debug)]
pub(super) struct Class {
    pub(super) ticket: Arc<Ticket>,
    pub(super) tiles: Grid<Arc<Tile>>,
    pub(super) landmarks: Option<Tables>,
    /// Its tiles have their aids, or are getting them.
    pub(super) has_aids: bool,
}

/// One class within one iteration.
#[derive(Clone, Copy)]
pub(crate) struct ClassView<'a> {
    pub(crate) body: &'a Body,
    pub(crate) blocks: &'a Blocks,
    pub(crate) overlays: &'a Overlays,
    pub(crate) has_aids: bool,
    pub(super) ticket: &'a Ticket,
    tiles: &'a Grid<Arc<Tile>>,
    landmarks: Option<&'a Tables>,
}

impl Class {
    pub(super) fn view<'a>(&'a self, blocks: &'a Blocks, overlays: &'a Overlays) -> ClassView<'a> {
        let (ticket, landmarks) = (&*self.ticket, self.landmarks.as_ref());
        ClassView {
            body: &ticket.body,
            blocks,
            overlays,
            has_aids: self.has_aids,
            ticket,
            tiles: &self.tiles,
            landmarks,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let tables =
            self.landmarks.iter().flat_map(Grid::iter).map(|(_, table)| size_of_val(&**table));
        self.tiles.iter().map(|(_, tile)| tile.bytes()).chain(tables).sum()
    }
}

impl<'a> ClassView<'a> {
    pub(crate) fn tile(&self, at: TilePos) -> Option<&'a Tile> {
        self.tiles.get(at.0).map(|tile| &**tile)
    }

    pub(super) fn tiles_in_order(&self) -> Vec<TilePos> {
        let mut tiles: Vec<_> = self.tiles.iter().map(|(at, _)| TilePos(at)).collect();
        tiles.sort_unstable();
        tiles
    }

    /// The bearings of a tile's nodes, if the class has landmarks.
    pub(crate) fn bearings(&self, at: TilePos) -> Option<&'a [Bearings]> {
        self.landmarks?.get(at.0).map(|table| &**table)
    }

    pub(crate) fn bearings_of(&self, id: NodeId) -> Option<&'a Bearings> {
        self.bearings(id.tile)?.get(id.index as usize)
    }

    /// Counts the nodes of a search that aids could shorten.
    pub(crate) fn note_effort(&self, expanded: u32) {
        self.ticket.note_effort(expanded);
    }

    /// The stances anchored at a column, with the height of their feet, from the bottom up.
    pub(crate) fn column(&self, anchor: [i32; 2]) -> impl Iterator<Item = (NodeId, f64)> + use<'a> {
        let tile = TilePos::of(anchor);
        self.tile(tile).into_iter().flat_map(move |Tile { graph, .. }| {
            graph
                .nodes_at(anchor)
                .map(move |index| (NodeId { tile, index }, graph.feet[index as usize]))
        })
    }

    /// The waypoint of a stance.
    pub(crate) fn position(&self, id: NodeId) -> Option<[f64; 3]> {
        let (graph, corner) = (&self.tile(id.tile)?.graph, id.tile.grid_corner());
        let node = &graph.nodes[id.index as usize];
        let [x, z] =
            self.body.centre([corner[0] + i32::from(node.x), corner[1] + i32::from(node.z)]);
        Some([x, graph.feet[id.index as usize], z])
    }

    /// Whether the body would go to a stance. One that cannot swim only starts from deep water.
    pub(crate) fn suits(&self, id: NodeId) -> bool {
        self.body.swims
            || self
                .tile(id.tile)
                .is_some_and(|tile| !tile.graph.nodes[id.index as usize].is_afloat())
    }

    /// The stances that one move leads to.
    pub(crate) fn successors(&self, id: NodeId) -> impl Iterator<Item = NodeId> + use<'a> {
        let class = *self;
        self.tile(id.tile).into_iter().flat_map(move |Tile { graph, .. }| {
            graph.moves(id.index).filter_map(move |(index, _)| {
                let crossing = graph.crossing(index);
                let tile = id.tile.offset(crossing.side.map(i32::from));
                Some(NodeId { tile, index: class.tile(tile)?.graph.arrival(crossing) })
            })
        })
    }

    /// The stance at a waypoint.
    pub(crate) fn node_at(&self, position: [f64; 3]) -> Option<NodeId> {
        let anchor = self.body.anchor(position);
        let tile = TilePos::of(anchor);
        let graph = &self.tile(tile)?.graph;
        let index = graph.nodes_at(anchor).find(|&index| graph.has_feet_at(index, position[1]))?;
        Some(NodeId { tile, index })
    }

    /// Whether a move leads from one waypoint to the other.
    pub(crate) fn has_move(&self, from: [f64; 3], to: [f64; 3]) -> bool {
        let Some(NodeId { tile, index }) = self.node_at(from) else { return false };
        let Some(Tile { graph, .. }) = self.tile(tile) else { return false };
        let (corner, anchor) = (tile.grid_corner(), self.body.anchor(to));
        graph.moves(index).any(|(target, _)| {
            let node = &graph.nodes[target as usize];
            [corner[0] + i32::from(node.x), corner[1] + i32::from(node.z)] == anchor
                && graph.has_feet_at(target, to[1])
        })
    }
}

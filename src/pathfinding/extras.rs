//! The links and regions that one search has met, worked out once for each tile that it enters.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::open_list::Entry;
use crate::nav::{ClassView, Hop, Layers, NodeId, Piece, TilePos, Zone};

pub(super) struct Extras<'a> {
    pub(super) layers: &'a Layers,
    zones: Vec<Zone<'a>>,
    /// Each with the index of a node that it leaves from.
    departures: Vec<(u32, &'a Hop)>,
    /// The hops taken and their whole costs, by the entry left and the slot arrived at.
    taken: FxHashMap<(u32, u32), (u32, &'a Hop)>,
    pieces: Vec<Piece>,
}

/// One tile's part of the extras.
#[derive(Clone, Default)]
pub(super) struct Share {
    zones: Range<usize>,
    departures: Range<usize>,
}

impl Share {
    pub(super) fn is_empty(&self) -> bool {
        self.zones.is_empty() && self.departures.is_empty()
    }
}

impl<'a> Extras<'a> {
    pub(super) fn new(layers: &'a Layers) -> Self {
        let (zones, departures, taken, pieces) = Default::default();
        Self { layers, zones, departures, taken, pieces }
    }

    pub(super) fn enter(&mut self, class: ClassView<'a>, tile: TilePos) -> Share {
        if class.overlays.is_empty() {
            return Share::default();
        }
        let (first_zone, first_departure) = (self.zones.len(), self.departures.len());
        self.zones.extend(class.overlays.zones(tile, self.layers));
        for hop in class.overlays.hops_from(tile).filter(|hop| self.layers.admits(&hop.link.layers))
        {
            let stances = class.link_stances(hop.from, &mut self.pieces).unwrap_or_default();
            let own = stances.into_iter().filter(|node| node.tile == tile);
            self.departures.extend(own.map(|node| (node.index, hop)));
        }
        self.departures[first_departure..].sort_by_key(|(index, _)| *index);
        Share {
            zones: first_zone..self.zones.len(),
            departures: first_departure..self.departures.len(),
        }
    }

    pub(super) fn zones(&self, share: &Share) -> &[Zone<'a>] {
        &self.zones[share.zones.clone()]
    }

    pub(super) fn hops_from(&self, share: &Share, node: u32) -> Vec<&'a Hop> {
        let all = &self.departures[share.departures.clone()];
        let own = all[all.partition_point(|(index, _)| *index < node)..].iter();
        own.map_while(|&(index, hop)| (index == node).then_some(hop)).collect()
    }

    /// `None` if the hop ends in a chunk that is not loaded.
    pub(super) fn arrivals(&mut self, class: ClassView, hop: &Hop) -> Option<Vec<NodeId>> {
        class.link_stances(hop.to, &mut self.pieces)
    }

    pub(super) fn note_taken(&mut self, arrival: Entry, hop: &'a Hop) {
        self.taken.insert((arrival.parent, arrival.slot), (arrival.cost, hop));
    }

    /// The hop by which an entry was reached, if it was not by a move.
    pub(super) fn hop_to(&self, entry: Entry) -> Option<&'a Hop> {
        let &(cost, hop) = self.taken.get(&(entry.parent, entry.slot))?;
        (cost == entry.cost).then_some(hop)
    }
}

//! The links, regions and surcharges that one search has met, worked out once for each tile that
//! it enters.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::open_list::Entry;
use crate::nav::{BodyView, Hop, Layers, Stance, TilePos, Zone};
use crate::pathfinding::request::Request;
use crate::pathfinding::surcharges::Surcharges;

pub(super) struct PageOverlays<'a> {
    pub(super) layers: &'a Layers,
    pub(super) surcharges: Option<Surcharges<'a>>,
    zones: Vec<Zone<'a>>,
    /// Each with a stance that it leaves from. A tile's are ordered by anchor.
    departures: Vec<(Stance, &'a Hop)>,
    /// The hops taken and their whole costs, by the entry left and the slot arrived at.
    taken: FxHashMap<(u32, u32), (u32, &'a Hop)>,
}

/// One tile's part of the zones and the departures.
#[derive(Clone, Default)]
pub(super) struct OverlayShare {
    zones: Range<usize>,
    departures: Range<usize>,
    has_surcharges: bool,
}

impl OverlayShare {
    pub(super) fn is_empty(&self) -> bool {
        self.zones.is_empty() && self.departures.is_empty() && !self.has_surcharges
    }
}

impl<'a> PageOverlays<'a> {
    pub(super) fn new(request: &'a Request) -> Self {
        Self {
            layers: &request.layers,
            surcharges: Surcharges::of(request),
            zones: Vec::new(),
            departures: Vec::new(),
            taken: FxHashMap::default(),
        }
    }

    #[inline]
    pub(super) fn enter(&mut self, view: BodyView<'a>, tile: TilePos) -> OverlayShare {
        let anchors = tile.area().grown(view.body.longest_move());
        let has_surcharges = self.surcharges.as_ref().is_some_and(|it| it.bear_on(anchors));
        if view.overlays.is_empty() {
            return OverlayShare { has_surcharges, ..OverlayShare::default() };
        }
        let (first_zone, first_departure) = (self.zones.len(), self.departures.len());
        self.zones.extend(view.overlays.zones_at(anchors, self.layers));
        let mut finder = view.finder();
        for hop in view.overlays.hops_from(tile).filter(|hop| self.layers.admits(&hop.link.layers))
        {
            let stances = finder.link_stances(hop.from).unwrap_or_default();
            let own = stances.into_iter().filter(|stance| TilePos::of(stance.anchor) == tile);
            self.departures.extend(own.map(|stance| (stance, hop)));
        }
        self.departures[first_departure..].sort_by_key(|(stance, _)| stance.anchor);
        OverlayShare {
            zones: first_zone..self.zones.len(),
            departures: first_departure..self.departures.len(),
            has_surcharges,
        }
    }

    pub(super) fn zones(&self, share: &OverlayShare) -> &[Zone<'a>] {
        &self.zones[share.zones.clone()]
    }

    pub(super) fn hops_from(&self, share: &OverlayShare, from: &Stance) -> Vec<&'a Hop> {
        let all = &self.departures[share.departures.clone()];
        let rest = &all[all.partition_point(|(stance, _)| stance.anchor < from.anchor)..];
        let at_anchor = rest.iter().take_while(|(stance, _)| stance.anchor == from.anchor);
        at_anchor.filter(|(stance, _)| stance.is_at(from)).map(|(_, hop)| *hop).collect()
    }

    pub(super) fn note_taken(&mut self, arrival: Entry, hop: &'a Hop) {
        self.taken.insert((arrival.parent, arrival.slot), (arrival.cost, hop));
    }

    /// The hop by which an entry was reached, if it was not by a move.
    #[inline]
    pub(super) fn hop_to(&self, entry: Entry) -> Option<&'a Hop> {
        let &(cost, hop) = self.taken.get(&(entry.parent, entry.slot))?;
        (cost == entry.cost).then_some(hop)
    }
}

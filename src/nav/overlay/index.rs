//! Links and regions, by name for the map's owner and by tile for
//! the search. An iteration shares them until they change, so a search keeps those that it
//! started with.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::layers::Layers;
use super::link::Link;
use super::region::Region;
use crate::nav::graph::TilePos;
use crate::nav::rules::{Body, MAX_WIDTH, units};
use crate::world::{Area, Cell};

pub(in crate::nav) type ByName<T> = BTreeMap<Arc<str>, Arc<T>>;

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct NamedOverlays {
    pub(in crate::nav) links: ByName<Link>,
    pub(in crate::nav) regions: ByName<Region>,
    /// Rises with every change.
    pub(in crate::nav) version: u64,
}

/// One direction of a link.
#[derive(Debug)]
pub(crate) struct Hop {
    pub(crate) name: Arc<str>,
    pub(crate) link: Arc<Link>,
    pub(crate) from: Cell,
    pub(crate) to: Cell,
    pub(crate) cost: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Overlays {
    pub(in crate::nav) named: Arc<NamedOverlays>,
    hops: Vec<Hop>,
    /// The hops whose start, and whose end, may have a stance in each tile.
    ends_in: [FxHashMap<TilePos, Vec<u32>>; 2],
    /// The smallest first.
    regions: Vec<(Arc<str>, Region)>,
}

impl Overlays {
    pub(in crate::nav) fn new(named: Arc<NamedOverlays>) -> Self {
        let mut hops = Vec::new();
        for (name, link) in &named.links {
            let ways = [(link.from, link.to), (link.to, link.from)];
            hops.extend(ways.into_iter().take(1 + usize::from(link.two_way)).map(|(from, to)| {
                Hop { name: name.clone(), link: link.clone(), from, to, cost: units(link.cost) }
            }));
        }
        let mut ends_in: [FxHashMap<_, Vec<_>>; 2] = Default::default();
        for (number, hop) in (0..).zip(&hops) {
            for (index, Cell { x, z, .. }) in ends_in.iter_mut().zip([hop.from, hop.to]) {
                for i in 0..4 {
                    let back = [i % 2, i / 2].map(|far| far * (MAX_WIDTH - 1));
                    let list = index.entry(TilePos::of([x - back[0], z - back[1]])).or_default();
                    if list.last() != Some(&number) {
                        list.push(number);
                    }
                }
            }
        }
        let regions = named.regions.iter().map(|(name, region)| (name.clone(), (**region).clone()));
        let mut regions: Vec<_> = regions.collect();
        regions.sort_by(|a, b| a.1.volume().total_cmp(&b.1.volume()));
        Self { named, hops, ends_in, regions }
    }

    pub(crate) fn version(&self) -> u64 {
        self.named.version
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.hops.is_empty() && self.regions.is_empty()
    }

    pub(crate) fn link(&self, name: &str) -> Option<&Link> {
        self.named.links.get(name).map(|link| &**link)
    }

    /// Every hop, whatever its layers.
    pub(crate) fn hops(&self) -> &[Hop] {
        &self.hops
    }

    pub(crate) fn hops_from(&self, tile: TilePos) -> impl Iterator<Item = &Hop> {
        self.hops_at(0, tile)
    }

    pub(crate) fn hops_into(&self, tile: TilePos) -> impl Iterator<Item = &Hop> {
        self.hops_at(1, tile)
    }

    fn hops_at(&self, end: usize, tile: TilePos) -> impl Iterator<Item = &Hop> {
        self.ends_in[end].get(&tile).into_iter().flatten().map(|&hop| &self.hops[hop as usize])
    }

    /// The regions that bear on a request's moves between some anchors, the smallest first.
    pub(crate) fn zones_at(
        &self,
        anchors: Area,
        layers: &Layers,
    ) -> impl Iterator<Item = Zone<'_>> {
        let near = self.regions.iter().filter(move |(_, region)| region.bears_on(anchors));
        near.filter_map(|(_, region)| {
            let shut = layers.shuts_out(&region.layers);
            (shut || layers.admits(&region.layers)).then_some(Zone { region, shut })
        })
    }

    /// The excluded region that a move between two positions would enter, with its name.
    pub(crate) fn barrier(
        &self,
        body: &Body,
        layers: &Layers,
        from: [f64; 3],
        to: [f64; 3],
    ) -> Option<(&str, &Region)> {
        let regions = if layers.excluded().is_empty() { &[][..] } else { &self.regions };
        let (from, to) = ((body.anchor(from), from[1]), (body.anchor(to), to[1]));
        let mut regions = regions.iter().map(|(name, region)| (&**name, region));
        regions.find(|(_, region)| {
            region.holds_stance(body, to.0, to.1)
                && !region.holds_stance(body, from.0, from.1)
                && layers.shuts_out(&region.layers)
        })
    }
}

/// A region as one request sees it.
#[derive(Clone, Copy)]
pub(crate) struct Zone<'a> {
    region: &'a Region,
    shut: bool,
}

impl<'a> Zone<'a> {
    pub(super) fn open(region: &'a Region) -> Self {
        Self { region, shut: false }
    }

    pub(crate) fn bounds(&self) -> (Cell, Cell) {
        self.region.bounds()
    }

    /// Whether the request may not enter it.
    pub(crate) fn is_shut(&self) -> bool {
        self.shut
    }

    pub(crate) fn bears_on(&self, anchors: Area) -> bool {
        self.region.bears_on(anchors)
    }

    /// What the zones add to a move of this length between two stances, each an anchor and
    /// the height of its feet. `None` if it may not be made.
    pub(crate) fn surcharge(
        zones: &[Self],
        body: &Body,
        from: ([i32; 2], f64),
        to: ([i32; 2], f64),
        length: u32,
    ) -> Option<u32> {
        let (mut travel, mut enter) = (None, 0_u32);
        for zone in zones.iter().filter(|zone| zone.region.holds_stance(body, to.0, to.1)) {
            if !zone.region.holds_stance(body, from.0, from.1) {
                enter = enter.saturating_add((!zone.shut).then(|| units(zone.region.enter_cost))?);
            }
            travel = travel.or((!zone.shut).then_some(zone.region.travel_cost));
        }
        let slowness = travel.map_or(0.0, |factor| factor - 1.0);
        Some(enter.saturating_add((f64::from(length) * slowness + 0.5) as u32))
    }
}

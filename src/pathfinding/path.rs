//! A path, and the check that it still holds in a later iteration.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::nav::{Body, COST_UNIT, ClassView, Iteration, Layers, Link, MOVE_COSTS, Tile, TilePos};

/// Every stance from the start to the goal. It pins no iteration.
#[derive(Clone, Debug)]
pub struct Path {
    pub(super) waypoints: Vec<[f64; 3]>,
    cost: f64,
    body: Body,
    layers: Layers,
    /// In order, each with the waypoint that it leads to and its name.
    pub(super) links: Vec<(usize, Arc<str>, Arc<Link>)>,
    /// The tiles that it crosses, with their versions when it was last found sound.
    tiles: SmallVec<[(TilePos, u64); 3]>,
    /// Likewise for the links and regions.
    overlays: u64,
}

impl Path {
    pub(super) fn new(class: ClassView, layers: &Layers, waypoints: Vec<[f64; 3]>) -> Self {
        let (body, layers, overlays) = (*class.body, layers.clone(), class.overlays.version());
        Self {
            waypoints,
            cost: 0.0,
            body,
            layers,
            links: Vec::new(),
            tiles: SmallVec::new(),
            overlays,
        }
    }

    #[inline]
    pub(super) fn crosses(&mut self, at: TilePos, tile: &Tile) {
        if self.tiles.last().is_none_or(|(last, _)| *last != at) {
            self.tiles.push((at, tile.version));
        }
    }

    /// The search counts a diagonal as 99/70; the caller gets its true length.
    pub(super) fn set_cost(&mut self, units: u32, diagonals: u32) {
        self.cost = f64::from(units - diagonals * MOVE_COSTS[7]) / f64::from(COST_UNIT)
            + f64::from(diagonals) * std::f64::consts::SQRT_2;
    }

    /// `[x, y of the feet, z]` of the body's centre at each stance, both ends included.
    pub fn waypoints(&self) -> &[[f64; 3]] {
        &self.waypoints
    }

    /// Its horizontal length, plus the costs of floors, water, ladders, doors, regions and links.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The link that leads to a waypoint from the one before, with its name. `None` where a
    /// move does.
    pub fn link_to(&self, waypoint: usize) -> Option<(&str, &Link)> {
        let index = self.links.binary_search_by_key(&waypoint, |taken| taken.0).ok()?;
        Some((&self.links[index].1, &self.links[index].2))
    }

    /// Whether the moves and links from waypoint `from` onward still exist in an iteration of
    /// the map that it was found on, and enter no excluded region. While nothing on its way
    /// changes, this only compares versions. An iteration without tiles for the body cannot
    /// tell, and counts as a yes.
    pub fn still_holds(&mut self, iteration: &Iteration, from: usize) -> bool {
        let Some(class) = iteration.class(&self.body) else { return true };
        let version = |tile| class.tile(tile).map_or(0, |tile| tile.version);
        let changed = self.tiles.iter().filter(|&&(tile, seen)| version(tile) != seen);
        let changed: SmallVec<[_; 2]> =
            changed.map(|&(at, seen)| (at, seen, class.tile(at))).collect();
        let has_same_overlays = self.overlays == class.overlays.version();
        if has_same_overlays && changed.is_empty() {
            return true;
        }
        // Most edits are beside the path, and to look at a move is to wait for memory.
        let [shift, _] = self.body.centre([0, 0]);
        let may_be_broken = |to: &usize| {
            let [x, _, z] = self.waypoints[to - 1];
            let (own, column) = TilePos::locate([x, z].map(|centre| (centre - shift) as i32));
            let differs = |&(at, seen, tile): &(_, _, Option<&Tile>)| {
                at == own && tile.is_none_or(|tile| tile.may_differ(seen, column))
            };
            !has_same_overlays || changed.iter().any(differs) || self.link_to(*to).is_some()
        };
        let ahead = from.saturating_add(1)..self.waypoints.len();
        let holds = ahead.filter(may_be_broken).all(|to| self.leads(class, to));
        if holds {
            self.overlays = class.overlays.version();
            self.tiles.iter_mut().for_each(|(tile, seen)| *seen = version(*tile));
        }
        holds
    }

    fn leads(&self, class: ClassView, waypoint: usize) -> bool {
        let (from, to) = (self.waypoints[waypoint - 1], self.waypoints[waypoint]);
        let exists = match self.link_to(waypoint) {
            None => class.has_move(from, to),
            Some((name, taken)) => class.overlays.link(name).is_some_and(|link| {
                link.ends() == taken.ends()
                    && self.layers.admits(&link.layers)
                    && class.is_bridged(link, from, to)
            }),
        };
        exists && class.overlays.barrier(&self.body, &self.layers, from, to).is_none()
    }
}

//! A path, and the check that it still holds in a later iteration.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::nav::{Body, ClassView, Iteration, Layers, Link, TilePos};

/// Every stance from the start to the goal. It pins no iteration.
#[derive(Clone, Debug)]
pub struct Path {
    pub(super) waypoints: Vec<[f64; 3]>,
    pub(super) cost: f64,
    pub(super) body: Body,
    pub(super) layers: Layers,
    /// In order, each with the waypoint that it leads to and its name.
    pub(super) links: Vec<(usize, Arc<str>, Arc<Link>)>,
    /// The tiles that it crosses, with their versions when it was last found sound.
    pub(super) tiles: SmallVec<[(TilePos, u64); 3]>,
    /// Likewise for the links and regions.
    pub(super) overlays: u64,
}

impl Path {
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
        if self.overlays == class.overlays.version()
            && self.tiles.iter().all(|&(tile, seen)| version(tile) == seen)
        {
            return true;
        }
        let holds = (from.saturating_add(1)..self.waypoints.len()).all(|to| self.leads(class, to));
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

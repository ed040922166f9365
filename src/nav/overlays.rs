//! The place in an iteration for what lies over the blocks: links and regions.
//!
//! Nothing adds any yet. They are held by value and shared on clone, like the tiles, so a
//! search keeps those that it started with.

#![expect(dead_code, reason = "reserved: no call adds a link or a region")]

use std::sync::Arc;

use crate::world::Cell;

#[derive(Clone, Debug, Default)]
pub(super) struct Overlays {
    links: Arc<[Link]>,
    regions: Arc<[Region]>,
}

#[derive(Debug)]
struct Link {
    ends: [Cell; 2],
    two_way: bool,
    cost: f64,
}

#[derive(Debug)]
struct Region {
    corners: [Cell; 2],
    layers: u32,
    enter_cost: f64,
    travel_cost: f64,
}

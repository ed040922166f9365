//! Bodies, the movement rules, and the navigation map that searches read.
//!
//! A [`NavMap`] turns blocks into tiles of stances and moves, one set for each [`Body`], and
//! publishes them as an immutable [`Iteration`]. Searches never read the live world.

mod aids;
mod body;
mod builder;
mod changes;
mod class;
mod columns;
mod components;
mod draft;
mod gaps;
mod iteration;
mod layers;
mod link;
mod locate;
mod map;
mod obstacle;
mod overlays;
mod piece;
mod region;
mod roster;
mod rules;
mod sight;
mod survey;
mod tile;
mod tile_builder;
mod tile_copy;

pub(crate) use aids::{Bearings, Jumps, Spot, Surface};
pub use body::{Body, BodyError};
pub use builder::NavBuilder;
pub use changes::Edit;
pub(crate) use class::ClassView;
pub use iteration::Iteration;
pub use layers::Layers;
pub use link::{Link, LinkKind};
pub(crate) use locate::Unloaded;
pub use map::{NavMap, NavReader, NavSettings};
pub use obstacle::Obstacle;
pub(crate) use obstacle::{Cause, End, Probe, guesses_around};
pub use overlays::OverlayError;
pub(crate) use overlays::{Hop, Overlays, Zone};
pub(crate) use piece::{Kind, Piece, gather};
pub use region::Region;
pub(crate) use rules::{COST_UNIT, FINE_BITS, HalfMove, Move, Rules};
pub(crate) use sight::line_is_clear;
pub(crate) use tile::{Crossing, DIRECTIONS, MOVE_COSTS, Node, NodeId, Tile, TilePos};

// As `super::threads`, so that the loom models can compile the same files against their own.
use crate::threads;

#[cfg(test)]
pub(crate) mod tests;

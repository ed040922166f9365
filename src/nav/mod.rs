//! Bodies, the movement rules, and the navigation map that searches read.
//!
//! A [`NavMap`] publishes the blocks as an immutable [`Iteration`], which answers any [`Body`] at
//! once. Where searches are frequent, it also caches their moves as tiles. Searches never read
//! the live world.

mod accel;
mod build;
mod demand;
mod edit;
mod graph;
mod iteration;
mod map;
mod obstacle;
mod overlay;
mod rules;

pub(crate) use accel::{LandmarkDistances, Shortcuts, Surface, Tile};
pub use build::NavBuilder;
pub(crate) use build::landmark_price;
pub use edit::Edit;
pub(crate) use graph::{Crossing, GRID, GraphNode, TilePos};
pub use iteration::Iteration;
pub(crate) use iteration::{BodyView, IterationIdentity};
pub use map::{NavMap, NavReader, NavSettings};
pub use obstacle::Obstacle;
pub(crate) use obstacle::{Cause, Probe, RequestEnd, guesses_around};
pub use overlay::{ExtraCosts, Layers, Link, LinkKind, OverlayError, Region};
pub(crate) use overlay::{Hop, Zone};
pub use rules::{Body, BodyError, MoveKind};
pub(crate) use rules::{
    BodyClass, COST_UNIT, Collider, ColliderKind, DIRECTIONS, Edge, FINE_BITS, HalfMove,
    JUMP_HEADROOM, JumpChoice, MAX_JUMP, MOVE_COSTS, Move, MoveFinder, NotLoaded, Rules, SINKING,
    Stance, StanceKey, gather, line_is_clear, units,
};

// As `super::threads`, so that the loom models can compile the same files against their own.
use crate::threads;

#[cfg(test)]
pub(crate) mod tests;

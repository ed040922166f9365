//! How bodies get about: along a path, out of each other's way, and under gravity.
//!
//! Invariant: a body that stands on a stance leaves it only by a move of the rules, checked on
//! the live blocks, or by a link of its path. That holds for a push too, so a pen holds.

mod doors;
mod leg;
mod physics;
mod pilot;
mod spots;
mod terrain;
mod walker;

pub(super) use doors::{Doors, DoorsClosed};
pub(super) use pilot::Delay;
pub(super) use spots::Spots;
pub(super) use terrain::Terrain;
pub(super) use walker::{Event, Walker};

//! How bodies get about: along a path, out of each other's way, and under gravity.
//!
//! Invariant: a body that stands on a stance leaves it only by a move of the rules, checked on
//! the live blocks, or by a link of its path. That holds for a push too, so a pen holds. On a
//! straight line it passes beside the stances, and still holds them one move after another.

mod avoidance;
mod context;
mod doors;
mod hover;
mod leg;
mod physics;
mod reservations;
mod side_step;
mod straight;
mod walker;

pub(super) use avoidance::Delay;
pub(super) use context::MovementContext;
pub(super) use doors::{DoorTracker, DoorsClosed};
pub(super) use reservations::Reservations;
pub(super) use walker::Walker;

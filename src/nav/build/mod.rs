//! From edits and the searches' demand to the next iteration.

mod builder;
mod cache;
mod changes;
mod credit;
mod state;

pub use builder::NavBuilder;
pub(super) use builder::{BuilderShared, CacheWork};
pub(super) use changes::Changes;
pub(crate) use credit::landmark_price;
pub(super) use state::{IterationJob, Warming};

// The loom models compile `builder` once more, beside these.
#[cfg(test)]
pub(super) use state::BuilderState;

// As `super::threads`, so that the loom models can compile the same file against their own.
use crate::threads;

//! The bounded queue of tasks, and the workers that serve it.

mod admission;
mod attribution;
mod counters;
mod deques;
mod ending;
mod ledger;
mod path_queue;
mod pool;
mod receipt;
mod settings;
mod shared;
mod shares;
mod task;
mod worker;

pub(crate) use attribution::{Attribution, LocatedTally, PLACE_SIZE, Source, Tally};
pub use counters::{Dropped, Outcomes, QueueStats};
pub use ending::{DropReason, Ending};
pub use path_queue::PathQueue;
pub use pool::WorkerPool;
pub(crate) use pool::WorkerStats;
pub use settings::PathfindingSettings;
pub use task::{PathfinderTask, TaskOptions};
pub use worker::PathWorker;

// From `super`, so that the loom models can compile the same files against their own.
use super::{AStar, Answer, Outcome, Request};
use crate::threads;

#[cfg(test)]
pub(crate) mod tests;

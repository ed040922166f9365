//! The search, the bounded queue of tasks, and the workers that serve it.
//!
//! An [`AStar`] answers one [`Request`] on the caller's thread. A [`PathQueue`] hands requests
//! to [`PathWorker`]s, each with its own `AStar`. None of it needs an entity store.

mod answer;
mod astar;
mod beeline;
mod connectivity;
mod counters;
mod deques;
mod explain;
mod extras;
mod frontier;
mod ledger;
mod open_list;
mod pages;
mod path;
mod pool;
mod queries;
mod queue;
mod request;
mod search;
mod settings;
mod target;
mod task;
mod worker;

pub use answer::{Answer, Outcome};
pub use astar::{AStar, NotReady};
pub use counters::{Dropped, QueueStats};
pub use path::Path;
pub use pool::WorkerPool;
pub(crate) use pool::WorkerStats;
pub use queue::PathQueue;
pub use request::{Goal, Request, Start};
pub(crate) use request::{MAX_GOALS, MAX_TOLERANCE};
pub use settings::PathfindingSettings;
pub use task::{DropReason, Ending, PathfinderTask, TaskOptions};
pub use worker::PathWorker;

// As `super::threads`, so that the loom models can compile the same files against their own.
use crate::threads;

#[cfg(test)]
pub(crate) mod tests;

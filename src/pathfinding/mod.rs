//! The search, the bounded queue of tasks, and the workers that serve it.
//!
//! A [`Pathfinder`] owns all of it. Of its parts, an [`AStar`] answers one [`Request`] on the
//! caller's thread, and a [`PathQueue`] hands requests to [`PathWorker`]s, each with its own
//! `AStar`. None of it needs an entity store.

mod answer;
mod path;
mod pathfinder;
mod queue;
mod request;
mod search;
mod smoothing;
mod surcharges;

pub use crate::nav::MoveKind;
pub use answer::{Answer, Outcome};
pub use path::Path;
pub use pathfinder::{Pathfinder, PathfinderBuilder};
pub(crate) use queue::{Attribution, LocatedTally, PLACE_SIZE, Source, Tally, WorkerStats};
pub use queue::{
    DropReason, Dropped, Ending, Outcomes, PathQueue, PathWorker, PathfinderTask,
    PathfindingSettings, QueueStats, TaskOptions, WorkerPool,
};
pub use request::{Goal, NotReady, Request, Start};
pub(crate) use request::{MAX_GOALS, MAX_TOLERANCE};
pub use search::AStar;

#[cfg(test)]
pub(crate) mod tests;

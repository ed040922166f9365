//! Everything that can happen to a simulated server.

use super::land::Disk;
use crate::config::Config;
use crate::nav::Body;
use crate::pathfinding::{PathfinderTask, Request, TaskOptions};
use crate::world::{Cell, EntityId};

#[derive(Clone, Debug)]
pub(super) enum Step {
    Tick {
        late_ms: u64,
    },
    /// Time passes without a tick.
    Pause {
        ms: u64,
    },
    /// Nothing happens if the thread is asleep.
    Run(Thread),
    /// Its sleep runs out.
    TimeOut(Thread),
    /// For the worker with this index.
    Work(usize, Turn),

    /// Fills a box with a block of the tests' kit.
    Fill(&'static str, Cell, Cell),
    Command(String),
    Kill(EntityId),
    Reload(Config),
    ReloadMods,
    Disk(Disk),
    Accelerate(Body),

    /// As a script does.
    Submit(Request, TaskOptions),
    Cancel(Handle),
    /// As HTTP does.
    Batch(Vec<Request>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Thread {
    Builder,
    WorldIo,
}

/// A worker that is in mid-search ends that search, whatever the turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Turn {
    /// A whole tick, after which it may sleep.
    Whole,
    /// It claims one task, and stays in mid-search.
    Begin,
    Panic,
    TimeOut,
}

/// A task that prints as its number.
#[derive(Clone)]
pub(super) struct Handle(pub(super) PathfinderTask);

impl std::fmt::Debug for Handle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "task {}", self.0.number())
    }
}

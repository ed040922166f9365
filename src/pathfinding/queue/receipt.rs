//! What the thread that ends a task tells the queue's own thread, which keeps the figures.

use std::time::Duration;

use super::ending::{DropReason, Ending};
use crate::pathfinding::Outcome;
use crate::world::{Cell, EntityId};

/// A source's place in the list of all that have been seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct SourceId(pub(super) u32);

#[derive(Debug)]
pub(super) struct Receipt {
    /// `None` in a queue that keeps no figures by source.
    pub(super) source: Option<SourceId>,
    pub(super) owner: Option<EntityId>,
    pub(super) start: Cell,
    pub(super) ending: EndingKind,
    pub(super) cost: SearchCost,
}

/// An [`Ending`] without its path.
#[derive(Clone, Copy, Debug)]
pub(super) enum EndingKind {
    Searched(Outcome),
    Cancelled,
    Failed,
    Dropped(DropReason),
}

/// All zero for a task that no worker began. A search that was cancelled has cost its time too.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SearchCost {
    pub(super) time: Duration,
    /// From enqueue to the search's end.
    pub(super) latency: Duration,
    pub(super) expanded: u32,
}

impl From<&Ending> for EndingKind {
    fn from(ending: &Ending) -> Self {
        match ending {
            Ending::Searched(answer) => Self::Searched(answer.outcome),
            Ending::Cancelled => Self::Cancelled,
            Ending::Failed => Self::Failed,
            Ending::Dropped(reason) => Self::Dropped(*reason),
        }
    }
}

//! The ways in which a task can end.

use std::fmt;

use super::Answer;

/// How a task ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Ending {
    /// A worker answered it.
    Searched(Answer),
    /// Its owner cancelled it.
    Cancelled,
    /// Its search panicked.
    Failed,
    /// The queue shed it. This says nothing about whether there is a path.
    Dropped(DropReason),
}

/// Why the queue shed a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DropReason {
    /// It waited longer than the greatest age.
    Stale,
    /// Its owner was gone, dead, inactive or despawning.
    OwnerGone,
    /// It was far from every player, under pressure.
    Far,
    /// The queue was full.
    Overflow,
    /// It was beyond its mod's share of the queue, and then grew stale or had to make room.
    OverShare,
}

impl fmt::Display for DropReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stale => "it waited too long",
            Self::OwnerGone => "its owner was gone",
            Self::Far => "it was far from every player while the queue was under pressure",
            Self::Overflow => "the queue was full",
            Self::OverShare => "its mod had asked for more than its share of the queue",
        })
    }
}

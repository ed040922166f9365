//! What a search returns.

use std::fmt;

use super::path::Path;
use crate::nav::Obstacle;
use crate::world::Cell;

/// The result of one search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// How it ended.
    pub outcome: Outcome,
    /// A cheapest path, exactly when the outcome is [`Outcome::Found`].
    pub path: Option<Path>,
    /// How many nodes it expanded.
    pub expanded: u32,
    /// Most answers have none.
    details: Option<Box<Details>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Details {
    pub(super) partial: Option<Path>,
    pub(super) obstacle: Option<Obstacle>,
    pub(super) reach: Vec<[f64; 3]>,
    pub(super) unloaded: Vec<Cell>,
}

impl Answer {
    pub(super) fn found(path: Path, expanded: u32) -> Self {
        Self { path: Some(path), ..Self::without_path(Outcome::Found, expanded) }
    }

    pub(super) fn without_path(outcome: Outcome, expanded: u32) -> Self {
        Self { outcome, path: None, expanded, details: None }
    }

    pub(super) fn details_mut(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }

    /// Its path, or else its partial one.
    pub(super) fn any_path_mut(&mut self) -> Option<&mut Path> {
        self.path.as_mut().or_else(|| self.details.as_mut()?.partial.as_mut())
    }

    /// For a [best-effort](super::Request::best_effort) request without a path: the path to the
    /// reachable stance nearest to the goal, or farthest from the threat. If the budget ran
    /// out, it is the best of those that the search got to.
    pub fn partial(&self) -> Option<&Path> {
        self.details.as_ref()?.partial.as_ref()
    }

    /// Where the [`partial`](Self::partial) path ends.
    pub fn closest(&self) -> Option<[f64; 3]> {
        self.partial()?.waypoints().last().copied()
    }

    /// For an [explained](super::Request::explained) request without a path: the cause.
    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.details.as_ref()?.obstacle.as_ref()
    }

    /// For [`Goal::Everywhere`](super::Goal::Everywhere): the stances that were reached, as
    /// waypoints. They are all that can be reached if the outcome is [`Outcome::Found`].
    pub fn reach(&self) -> &[[f64; 3]] {
        self.details.as_ref().map_or(&[], |details| &details.reach)
    }

    /// The chunks that the search would have gone on into, had they been loaded, each as its
    /// lowest corner at y = 0, the most promising first, and at most 4,096. That of an end is
    /// listed even if the world has no such chunk.
    ///
    /// If there are none, loading more changes neither the outcome nor the cost. Otherwise a
    /// path that was found is the cheapest of those through loaded chunks.
    pub fn unloaded(&self) -> &[Cell] {
        self.details.as_ref().map_or(&[], |details| &details.unloaded)
    }
}

/// How a search ended. It prints as the word that the command line uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// There is a path.
    Found,
    /// No path exists.
    Unreachable,
    /// The budget ran out first.
    SearchLimit,
    /// The start is inside blocks, or lands on no stance.
    StartBlocked,
    /// An end is outside the loaded world, or a path may lead through chunks that are not loaded.
    Unloaded,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Found => "found",
            Self::Unreachable => "unreachable",
            Self::SearchLimit => "search-limit",
            Self::StartBlocked => "start-blocked",
            Self::Unloaded => "unloaded",
        })
    }
}

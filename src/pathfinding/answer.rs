//! What a search returns.

use std::fmt;

use smallvec::SmallVec;

use crate::nav::{Body, Iteration, TilePos};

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

/// Every stance from the start to the goal. It pins no iteration.
#[derive(Clone, Debug)]
pub struct Path {
    pub(super) waypoints: Vec<[f64; 3]>,
    pub(super) cost: f64,
    pub(super) body: Body,
    /// The tiles that it crosses, with their versions when it was last found sound.
    pub(super) tiles: SmallVec<[(TilePos, u64); 4]>,
}

impl Path {
    /// `[x, y of the feet, z]` of the body's centre at each stance, both ends included.
    pub fn waypoints(&self) -> &[[f64; 3]] {
        &self.waypoints
    }

    /// Its horizontal length, plus the costs of floors, water, ladders and doors.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// Whether the moves from waypoint `from` onward still exist in an iteration of the map
    /// that it was found on. While no tile on its way changes, this only compares versions.
    /// An iteration without tiles for the body cannot tell, and counts as a yes.
    pub fn still_holds(&mut self, iteration: &Iteration, from: usize) -> bool {
        let Some(class) = iteration.class(&self.body) else { return true };
        let version = |tile| class.tile(tile).map_or(0, |tile| tile.version);
        if self.tiles.iter().all(|&(tile, seen)| version(tile) == seen) {
            return true;
        }
        let ahead = self.waypoints.get(from..).unwrap_or_default();
        let holds = ahead.windows(2).all(|pair| class.has_move(pair[0], pair[1]));
        if holds {
            self.tiles.iter_mut().for_each(|(tile, seen)| *seen = version(*tile));
        }
        holds
    }
}

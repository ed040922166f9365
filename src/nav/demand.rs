//! What searches have cost, and where. The builder reads it to decide what to cache.

use parking_lot::Mutex;

use super::graph::TilePos;
use super::rules::Body;

/// Reports beyond this many are lost while the builder is stalled, which only delays the cache.
const MAX_REPORTS: usize = 1 << 15;

/// The work of one search in one tile.
#[derive(Clone, Copy, Debug)]
pub(super) struct WorkReport {
    pub(super) body: Body,
    pub(super) tile: TilePos,
    pub(super) work: u64,
    /// The search had goals, so landmarks could have shortened it.
    pub(super) has_goals: bool,
}

/// Shared by all iterations of a map. Searches only write to it, so it changes no answer.
#[derive(Debug, Default)]
pub(super) struct SearchDemand(Mutex<Vec<WorkReport>>);

impl SearchDemand {
    pub(super) fn report(&self, reports: impl Iterator<Item = WorkReport>) {
        let mut all = self.0.lock();
        let room = MAX_REPORTS - all.len();
        all.extend(reports.take(room));
    }

    pub(super) fn take(&self) -> Vec<WorkReport> {
        std::mem::take(&mut self.0.lock())
    }
}

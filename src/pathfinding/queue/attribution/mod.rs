//! Who asks for paths: tasks, search time and endings by source, place and entity.
//!
//! Only the queue's own thread writes these figures. Invariant: each task is counted for exactly
//! one source, so the sources add up to the queue's counts, however many there are.

mod costliest;
mod sources;
mod tally;

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::receipt::{Receipt, SourceId};
use crate::util::LastMinute;
use crate::world::{Cell, EntityId};
use costliest::Costliest;
pub(crate) use sources::Source;
use sources::Sources;
pub(crate) use tally::{LocatedTally, Tally};

/// A place is a square of this many columns on each side.
pub(crate) const PLACE_SIZE: i32 = 32;
/// For each slice. Both fill a hash table to just short of its growing.
const MAX_PLACES: usize = 1792;
const MAX_ENTITIES: usize = 896;

/// A clone shares the slices, so another thread can add them up while the tick goes on.
#[derive(Clone, Default)]
pub(crate) struct Attribution {
    sources: Arc<Sources>,
    /// Since the start, by [`SourceId`].
    totals: Vec<Tally>,
    recent: LastMinute<Arc<Slice>>,
}

/// The tasks that ended in a few seconds.
#[derive(Clone, Default)]
struct Slice {
    sources: FxHashMap<SourceId, LocatedTally>,
    places: Costliest<[i32; 2], MAX_PLACES>,
    entities: Costliest<(EntityId, SourceId), MAX_ENTITIES>,
}

/// The lowest x and z of the place that holds a cell.
fn place_of(cell: Cell) -> [i32; 2] {
    [cell.x, cell.z].map(|column| column - column.rem_euclid(PLACE_SIZE))
}

impl Attribution {
    pub(super) fn count_submitted(&mut self, source: Source) -> SourceId {
        let id = self.sources.find(source);
        let id = id.unwrap_or_else(|| Arc::make_mut(&mut self.sources).add(source));
        self.totals.resize_with(self.sources.len(), Tally::default);
        self.totals[id.0 as usize].submitted += 1;
        id
    }

    pub(super) fn count_ended(&mut self, receipt: &Receipt, now: Duration) {
        let Some(source) = receipt.source else { return };
        self.totals[source.0 as usize].count_ending(receipt);
        let slice = Arc::make_mut(self.recent.current(now));
        slice.sources.entry(source).or_default().count(receipt);
        slice.places.entry(place_of(receipt.start)).count(receipt);
        if let Some(owner) = receipt.owner {
            slice.entities.entry((owner, source)).count(receipt);
        }
    }

    /// Since the start, in the order in which the sources first asked.
    pub(crate) fn totals(&self) -> impl Iterator<Item = (Source<'_>, Tally)> {
        self.sources.names().zip(self.totals.iter().copied())
    }

    /// What each source has added to its total since an earlier clone was made.
    pub(crate) fn since(&self, earlier: &Self) -> impl Iterator<Item = (Source<'_>, Tally)> {
        self.totals().enumerate().map(|(index, (name, tally))| {
            (name, tally - earlier.totals.get(index).copied().unwrap_or_default())
        })
    }

    /// The tasks that ended in the last minute. A source comes once for each slice, oldest first.
    pub(crate) fn recent_sources(
        &self,
        now: Duration,
    ) -> impl Iterator<Item = (Source<'_>, &LocatedTally)> {
        let entries = self.recent.slices(now).flat_map(|slice| &slice.sources);
        entries.map(|(id, tally)| (self.sources.name(*id), tally))
    }

    /// The same by the place where they start. Of very many places, only the costliest are kept.
    pub(crate) fn recent_places(
        &self,
        now: Duration,
    ) -> impl Iterator<Item = ([i32; 2], &LocatedTally)> {
        self.recent.slices(now).flat_map(|slice| slice.places.iter())
    }

    /// The same by owner and source. Of very many, only the costliest are kept.
    pub(crate) fn recent_entities(
        &self,
        now: Duration,
    ) -> impl Iterator<Item = ((EntityId, Source<'_>), &LocatedTally)> {
        let entries = self.recent.slices(now).flat_map(|slice| slice.entities.iter());
        entries.map(|((owner, id), tally)| ((owner, self.sources.name(id)), tally))
    }
}

//! Who holds which cells, and who waits for whom.
//!
//! A body holds the cells of the stance that it stands on or is stepping onto, and for half a
//! move those that it is leaving. Walkers look here once for each move, so a crowd costs nothing
//! between moves. Several bodies can hold one cell: that is how they squeeze past each other, and
//! why no crowd locks up.

use std::collections::hash_map::Entry;

use glam::DVec3;
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;
use smallvec::SmallVec;

use crate::entity::Key;
use crate::nav::Body;
use crate::threads::prefetch_whole;
use crate::world::Cell;

/// A longer line of waiting bodies is not followed to its end.
const LONGEST_QUEUE: usize = 64;

#[derive(Default)]
pub(in crate::entity) struct Spots {
    /// In the order in which they came.
    by_cell: FxHashMap<Cell, SmallVec<[Key; 1]>>,
    holders: SecondaryMap<Key, Holder>,
    /// Those whom another has come up against, for the tick to wake.
    pub(in crate::entity) touched: Vec<Key>,
}

struct Holder {
    spot: Spot,
    leaving: Option<Spot>,
    intent: Intent,
    /// A walker wants its spot, and will go on to this one.
    keep_free: Option<Cell>,
    /// Who is squeezing past it.
    squeezer: Option<Key>,
}

/// The cells of one stance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Spot {
    corner: Cell,
    side: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Intent {
    /// It has nowhere to go, and can be pushed.
    Stays,
    Moves,
    /// It is being pushed, or is waiting for a path, a door or the ground.
    Pauses,
    Follows(Key),
}

impl Spot {
    pub(super) fn at(body: &Body, position: DVec3) -> Self {
        let side = body.cells();
        let back = f64::from(side - 1) / 2.0;
        Self { corner: Cell::containing([position.x - back, position.y, position.z - back]), side }
    }

    fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.side).flat_map(move |z| (0..self.side).map(move |x| self.corner.offset(x, 0, z)))
    }

    pub(super) fn covers(self, cell: Cell) -> bool {
        cell.y == self.corner.y
            && (self.corner.x..self.corner.x + self.side).contains(&cell.x)
            && (self.corner.z..self.corner.z + self.side).contains(&cell.z)
    }
}

impl Spots {
    /// Takes a spot. It also keeps the one that it had, until it [vacates](Self::vacate) that.
    pub(super) fn hold(&mut self, key: Key, spot: Spot, intent: Intent) {
        self.vacate(key);
        let leaving = self.holders.get(key).map(|holder| holder.spot);
        for cell in spot.cells().filter(|cell| !leaving.is_some_and(|old| old.covers(*cell))) {
            let keys = self.by_cell.entry(cell).or_default();
            // Those who came earlier have been woken by the one after them.
            self.touched.extend(keys.last());
            keys.push(key);
        }
        self.holders.insert(key, Holder { spot, leaving, intent, keep_free: None, squeezer: None });
    }

    pub(super) fn vacate(&mut self, key: Key) {
        if let Some(Holder { spot, leaving, .. }) = self.holders.get_mut(key)
            && let (kept, Some(left)) = (*spot, leaving.take())
        {
            self.free(key, left.cells().filter(|cell| !kept.covers(*cell)));
        }
    }

    pub(in crate::entity) fn release(&mut self, key: Key) {
        self.vacate(key);
        if let Some(holder) = self.holders.remove(key) {
            self.free(key, holder.spot.cells());
        }
    }

    fn free(&mut self, key: Key, cells: impl Iterator<Item = Cell>) {
        for cell in cells {
            if let Entry::Occupied(mut keys) = self.by_cell.entry(cell) {
                keys.get_mut().retain(|other| *other != key);
                if keys.get().is_empty() {
                    keys.remove();
                }
            }
        }
    }

    /// Who holds the cells of a spot, but for the cells that `key` has already.
    pub(super) fn others_at(&self, key: Key, spot: Spot) -> impl Iterator<Item = Key> {
        let held = spot.cells().filter_map(|cell| self.by_cell.get(&cell));
        held.filter(move |keys| !keys.contains(&key)).flatten().copied()
    }

    /// One who has come into its cells after it, and how many share that cell with it. The last
    /// to come may stay.
    pub(super) fn newcomer(&self, key: Key) -> Option<(Key, usize)> {
        let held = self.holders.get(key)?.spot.cells().filter_map(|cell| self.by_cell.get(&cell));
        held.filter_map(|keys| Some((*keys.last()?, keys.len() - 1))).find(|(last, _)| *last != key)
    }

    pub(in crate::entity) fn prefetch(&self, key: Key) {
        self.holders.get(key).into_iter().for_each(prefetch_whole);
    }

    pub(super) fn intent(&self, key: Key) -> Intent {
        self.holders.get(key).map_or(Intent::Pauses, |holder| holder.intent)
    }

    pub(super) fn declare(&mut self, key: Key, intent: Intent) {
        self.holders.get_mut(key).into_iter().for_each(|holder| holder.intent = intent);
    }

    /// Whether `first` waits for `last`, perhaps through others.
    pub(super) fn waits_for(&self, first: Key, last: Key) -> bool {
        let ahead = |key: &Key| match self.intent(*key) {
            Intent::Follows(other) => Some(other),
            _ => None,
        };
        std::iter::successors(Some(first), ahead).take(LONGEST_QUEUE).any(|key| key == last)
    }

    /// Asks a body to step aside, to anywhere but `keep_free`.
    pub(super) fn shove(&mut self, key: Key, keep_free: Cell) {
        self.holders.get_mut(key).into_iter().for_each(|it| it.keep_free = Some(keep_free));
        self.touched.push(key);
    }

    /// The cell that a shove wants kept free, and who is squeezing past.
    pub(super) fn take_pushes(&mut self, key: Key) -> (Option<Cell>, Option<Key>) {
        self.holders
            .get_mut(key)
            .map_or((None, None), |it| (it.keep_free.take(), it.squeezer.take()))
    }

    pub(super) fn squeeze(&mut self, key: Key, by: Key) {
        self.holders.get_mut(key).into_iter().for_each(|holder| holder.squeezer = Some(by));
    }

    pub(super) fn squeezer(&self, key: Key) -> Option<Key> {
        self.holders.get(key)?.squeezer
    }

    /// Whether it is on its way out of a spot.
    pub(super) fn is_leaving(&self, key: Key, spot: Spot) -> bool {
        self.holders.get(key).is_none_or(|it| !spot.cells().any(|cell| it.spot.covers(cell)))
    }
}

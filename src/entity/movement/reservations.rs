//! Which cells each body has reserved, and which bodies wait for each other.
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

use crate::entity::EntityKey;
use crate::nav::Body;
use crate::util::prefetch_whole;
use crate::world::Cell;

/// A longer line of waiting bodies is not followed to its end.
const LONGEST_QUEUE: usize = 64;

#[derive(Default)]
pub(crate) struct Reservations {
    /// The bodies that hold each cell, in order of arrival.
    by_cell: FxHashMap<Cell, SmallVec<[EntityKey; 1]>>,
    by_entity: SecondaryMap<EntityKey, Reservation>,
    /// The bodies that another has run into or pushed. The tick wakes them.
    pub(crate) touched: Vec<EntityKey>,
}

struct Reservation {
    footprint: Footprint,
    leaving: Option<Footprint>,
    intent: Intent,
    /// Set when a walker has asked this body to step aside: the cell that the walker goes to next.
    keep_free: Option<Cell>,
    /// Who is squeezing past it.
    squeezer: Option<EntityKey>,
}

/// The cells of one stance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Footprint {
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
    Follows(EntityKey),
}

impl Footprint {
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

impl Reservations {
    /// Reserves the cells of a footprint. The body keeps its old cells too, until it
    /// [vacates](Self::vacate) them.
    pub(super) fn hold(&mut self, key: EntityKey, footprint: Footprint, intent: Intent) {
        self.vacate(key);
        let leaving = self.by_entity.get(key).map(|reservation| reservation.footprint);
        for cell in footprint.cells().filter(|cell| !leaving.is_some_and(|old| old.covers(*cell))) {
            let keys = self.by_cell.entry(cell).or_default();
            // Wake only the latest occupant. Each earlier one was woken by its successor.
            self.touched.extend(keys.last());
            keys.push(key);
        }
        self.by_entity.insert(
            key,
            Reservation { footprint, leaving, intent, keep_free: None, squeezer: None },
        );
    }

    pub(super) fn vacate(&mut self, key: EntityKey) {
        if let Some(Reservation { footprint, leaving, .. }) = self.by_entity.get_mut(key)
            && let (kept, Some(left)) = (*footprint, leaving.take())
        {
            self.free(key, left.cells().filter(|cell| !kept.covers(*cell)));
        }
    }

    pub(crate) fn release(&mut self, key: EntityKey) {
        self.vacate(key);
        if let Some(reservation) = self.by_entity.remove(key) {
            self.free(key, reservation.footprint.cells());
        }
    }

    fn free(&mut self, key: EntityKey, cells: impl Iterator<Item = Cell>) {
        for cell in cells {
            if let Entry::Occupied(mut keys) = self.by_cell.entry(cell) {
                keys.get_mut().retain(|other| *other != key);
                if keys.get().is_empty() {
                    keys.remove();
                }
            }
        }
    }

    /// The bodies that hold cells of a footprint. Cells that `key` holds too are left out.
    pub(super) fn others_at(
        &self,
        key: EntityKey,
        footprint: Footprint,
    ) -> impl Iterator<Item = EntityKey> {
        let held = footprint.cells().filter_map(|cell| self.by_cell.get(&cell));
        held.filter(move |keys| !keys.contains(&key)).flatten().copied()
    }

    /// A body that has entered a cell of `key` after it, and how many others are in that cell. The
    /// newest body may stay, and the others step aside.
    pub(super) fn newcomer(&self, key: EntityKey) -> Option<(EntityKey, usize)> {
        let held =
            self.by_entity.get(key)?.footprint.cells().filter_map(|cell| self.by_cell.get(&cell));
        held.filter_map(|keys| Some((*keys.last()?, keys.len() - 1))).find(|(last, _)| *last != key)
    }

    pub(crate) fn prefetch(&self, key: EntityKey) {
        if let Some(entry) = self.by_entity.get(key) {
            prefetch_whole(entry);
        }
    }

    pub(super) fn intent(&self, key: EntityKey) -> Intent {
        self.by_entity.get(key).map_or(Intent::Pauses, |reservation| reservation.intent)
    }

    pub(super) fn declare(&mut self, key: EntityKey, intent: Intent) {
        if let Some(reservation) = self.by_entity.get_mut(key) {
            reservation.intent = intent;
        }
    }

    /// Whether `first` waits for `last`, perhaps through others.
    pub(super) fn waits_for(&self, first: EntityKey, last: EntityKey) -> bool {
        let ahead = |key: &EntityKey| match self.intent(*key) {
            Intent::Follows(other) => Some(other),
            _ => None,
        };
        std::iter::successors(Some(first), ahead).take(LONGEST_QUEUE).any(|key| key == last)
    }

    /// Asks a body to step aside, to anywhere but `keep_free`.
    pub(super) fn shove(&mut self, key: EntityKey, keep_free: Cell) {
        if let Some(it) = self.by_entity.get_mut(key) {
            it.keep_free = Some(keep_free);
        }
        self.touched.push(key);
    }

    /// Takes the pending pushes on a body: the cell that it is asked to keep free, and who is
    /// squeezing past it.
    pub(super) fn take_pushes(&mut self, key: EntityKey) -> (Option<Cell>, Option<EntityKey>) {
        self.by_entity
            .get_mut(key)
            .map_or((None, None), |it| (it.keep_free.take(), it.squeezer.take()))
    }

    pub(super) fn squeeze(&mut self, key: EntityKey, by: EntityKey) {
        if let Some(reservation) = self.by_entity.get_mut(key) {
            reservation.squeezer = Some(by);
        }
    }

    pub(super) fn squeezer(&self, key: EntityKey) -> Option<EntityKey> {
        self.by_entity.get(key)?.squeezer
    }

    /// Whether the body `key` holds cells of a footprint only because it has not yet left them.
    pub(super) fn is_leaving(&self, key: EntityKey, footprint: Footprint) -> bool {
        self.by_entity
            .get(key)
            .is_none_or(|it| !footprint.cells().any(|cell| it.footprint.covers(cell)))
    }
}

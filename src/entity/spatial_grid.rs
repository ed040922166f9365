//! A grid of entity positions, for finding those near a place. Only entities that move cost time.

use glam::DVec3;
use slotmap::SecondaryMap;

use super::EntityKey;
use crate::world::{Aabb, EntityId};

/// Squares of 16 blocks, in a table that wraps around, so any coordinates fit.
const SQUARE: f64 = 16.0;
const SQUARES: i32 = 64;

#[derive(Clone, Copy)]
pub(super) struct GridEntry {
    pub(super) key: EntityKey,
    pub(super) id: EntityId,
    pub(super) position: DVec3,
    pub(super) kind: usize,
    pub(super) width: f64,
    pub(super) height: f64,
    /// The share of its health that it has lost.
    pub(super) injury: f64,
}

/// A set of creature types, as one bit for each. With more than 64 types some share a bit, so a
/// match has to be confirmed.
#[derive(Clone, Copy, Default)]
pub(super) struct TypeSet(u64);

pub(super) struct SpatialGrid {
    by_key: SecondaryMap<EntityKey, GridEntry>,
    members: Vec<Vec<(EntityKey, TypeSet)>>,
    /// The types present in each square. A search for other types skips the square.
    kinds: Vec<TypeSet>,
}

fn square(value: f64) -> i32 {
    // A cast rounds toward zero, and `floor` is a slow library call. The offset makes the value
    // positive, and is a multiple of the table size, so the slot stays the same.
    (value / SQUARE + f64::from(1 << 28)) as i32
}

fn slot(x: i32, z: i32) -> usize {
    (z.rem_euclid(SQUARES) * SQUARES + x.rem_euclid(SQUARES)) as usize
}

impl GridEntry {
    pub(super) fn middle(&self) -> DVec3 {
        self.position + DVec3::Y * self.height / 2.0
    }

    fn slot(&self) -> usize {
        slot(square(self.position.x), square(self.position.z))
    }
}

impl TypeSet {
    const ALL: Self = Self(u64::MAX);

    pub(super) fn of(indices: impl IntoIterator<Item = usize>) -> Self {
        Self(indices.into_iter().fold(0, |bits, index| bits | 1 << (index % 64)))
    }

    fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Default for SpatialGrid {
    fn default() -> Self {
        let squares = (SQUARES * SQUARES) as usize;
        let (members, kinds) = (vec![Vec::new(); squares], vec![TypeSet::default(); squares]);
        Self { by_key: SecondaryMap::new(), members, kinds }
    }
}

impl SpatialGrid {
    pub(super) fn add(&mut self, entry: GridEntry) {
        let (slot, kind) = (entry.slot(), TypeSet::of([entry.kind]));
        self.members[slot].push((entry.key, kind));
        self.kinds[slot].0 |= kind.0;
        self.by_key.insert(entry.key, entry);
    }

    pub(super) fn remove(&mut self, key: EntityKey) -> Option<GridEntry> {
        let entry = self.by_key.remove(key)?;
        let members = &mut self.members[entry.slot()];
        members.retain(|(other, _)| *other != key);
        self.kinds[entry.slot()].0 = members.iter().fold(0, |bits, (_, kind)| bits | kind.0);
        Some(entry)
    }

    pub(super) fn update(&mut self, key: EntityKey, position: DVec3, injury: f64) {
        let entry = &mut self.by_key[key];
        let moved = GridEntry { position, injury, ..*entry };
        if moved.slot() == entry.slot() {
            *entry = moved;
        } else {
            self.remove(key);
            self.add(moved);
        }
    }

    pub(super) fn get(&self, key: EntityKey) -> Option<&GridEntry> {
        self.by_key.get(key)
    }

    /// The entities whose x and z lie within the box, at any height.
    pub(super) fn over(&self, area: Aabb) -> impl Iterator<Item = &GridEntry> {
        self.of_kinds_over(TypeSet::ALL, area)
    }

    pub(super) fn of_kinds_over(
        &self,
        kinds: TypeSet,
        area: Aabb,
    ) -> impl Iterator<Item = &GridEntry> {
        let squares = move |axis: usize| {
            let first = square(area.min[axis]);
            first..square(area.max[axis]).saturating_add(1).min(first.saturating_add(SQUARES))
        };
        let (xs, zs) = (squares(0), squares(2));
        let slots = zs.flat_map(move |z| xs.clone().map(move |x| slot(x, z)));
        let members = slots
            .filter(move |slot| self.kinds[*slot].meets(kinds))
            .flat_map(|slot| &self.members[slot]);
        members
            .filter(move |(_, kind)| kind.meets(kinds))
            .map(|(key, _)| &self.by_key[*key])
            .filter(move |GridEntry { position, .. }| {
                (area.min[0]..=area.max[0]).contains(&position.x)
                    && (area.min[2]..=area.max[2]).contains(&position.z)
            })
    }
}

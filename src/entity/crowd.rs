//! Where everyone is, sorted by place so that looking around is cheap. Only who moves costs time.

use glam::DVec3;
use slotmap::SecondaryMap;

use super::{Entity, Key};
use crate::world::{Aabb, EntityId};

/// Squares of 16 blocks, in a table that wraps around, so any coordinates fit.
const SQUARE: f64 = 16.0;
const SQUARES: i32 = 64;

#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub(super) key: Key,
    pub(super) id: EntityId,
    pub(super) position: DVec3,
    pub(super) kind: usize,
    pub(super) width: f64,
    pub(super) height: f64,
}

/// A set of creature types. Beyond 64 types some share a bit, so it may hold too many.
#[derive(Clone, Copy, Default)]
pub(super) struct Kinds(u64);

pub(super) struct Crowd {
    by_key: SecondaryMap<Key, Sighting>,
    members: Vec<Vec<(Key, Kinds)>>,
    /// The types in each square, which spare most looks a visit to its members.
    kinds: Vec<Kinds>,
}

fn square(value: f64) -> i32 {
    // The offset, a whole number of tables, lets a cast round down: `floor` is a library call.
    (value / SQUARE + f64::from(1 << 28)) as i32
}

fn slot(x: i32, z: i32) -> usize {
    (z.rem_euclid(SQUARES) * SQUARES + x.rem_euclid(SQUARES)) as usize
}

impl Sighting {
    pub(super) fn middle(&self) -> DVec3 {
        self.position + DVec3::Y * self.height / 2.0
    }

    fn slot(&self) -> usize {
        slot(square(self.position.x), square(self.position.z))
    }
}

impl Kinds {
    const ALL: Self = Self(u64::MAX);

    pub(super) fn of(indices: impl IntoIterator<Item = usize>) -> Self {
        Self(indices.into_iter().fold(0, |bits, index| bits | 1 << (index % 64)))
    }

    fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Default for Crowd {
    fn default() -> Self {
        let squares = (SQUARES * SQUARES) as usize;
        let (members, kinds) = (vec![Vec::new(); squares], vec![Kinds::default(); squares]);
        Self { by_key: SecondaryMap::new(), members, kinds }
    }
}

impl Crowd {
    pub(super) fn add(&mut self, key: Key, entity: &Entity) {
        let (kind, body) = (entity.kind.index, &entity.kind.body);
        let (id, position) = (entity.id, entity.position());
        self.enter(Sighting { key, id, position, kind, width: body.width, height: body.height });
    }

    fn enter(&mut self, sighting: Sighting) {
        let (slot, kind) = (sighting.slot(), Kinds::of([sighting.kind]));
        self.members[slot].push((sighting.key, kind));
        self.kinds[slot].0 |= kind.0;
        self.by_key.insert(sighting.key, sighting);
    }

    pub(super) fn remove(&mut self, key: Key) -> Option<Sighting> {
        let sighting = self.by_key.remove(key)?;
        let members = &mut self.members[sighting.slot()];
        members.retain(|(other, _)| *other != key);
        self.kinds[sighting.slot()].0 = members.iter().fold(0, |bits, (_, kind)| bits | kind.0);
        Some(sighting)
    }

    pub(super) fn move_to(&mut self, key: Key, position: DVec3) {
        let sighting = &mut self.by_key[key];
        let moved = Sighting { position, ..*sighting };
        if moved.slot() == sighting.slot() {
            sighting.position = position;
        } else {
            self.remove(key);
            self.enter(moved);
        }
    }

    pub(super) fn get(&self, key: Key) -> Option<&Sighting> {
        self.by_key.get(key)
    }

    /// Everyone whose feet are above, in or below the box.
    pub(super) fn over(&self, area: Aabb) -> impl Iterator<Item = &Sighting> {
        self.of_kinds_over(Kinds::ALL, area)
    }

    pub(super) fn of_kinds_over(
        &self,
        kinds: Kinds,
        area: Aabb,
    ) -> impl Iterator<Item = &Sighting> {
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
            .filter(move |Sighting { position, .. }| {
                (area.min[0]..=area.max[0]).contains(&position.x)
                    && (area.min[2]..=area.max[2]).contains(&position.z)
            })
    }
}

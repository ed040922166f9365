//! Where everyone stood at the start of the tick, sorted by place so that looking around is cheap.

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

#[derive(Default)]
pub(super) struct Crowd {
    by_key: SecondaryMap<Key, Sighting>,
    by_square: Vec<Sighting>,
    /// Where each square begins in `by_square`, and where the last one ends.
    starts: Vec<u32>,
}

fn square(value: f64) -> i32 {
    (value / SQUARE).floor() as i32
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

impl Crowd {
    pub(super) fn rebuild<'a>(&mut self, entities: impl Iterator<Item = (Key, &'a Entity)>) {
        self.by_key.clear();
        self.starts.clear();
        self.starts.resize((SQUARES * SQUARES) as usize + 1, 0);
        for (key, entity) in entities {
            let (kind, body) = (entity.kind.index, &entity.kind.body);
            let sighting = Sighting {
                key,
                id: entity.id,
                position: entity.position(),
                kind,
                width: body.width,
                height: body.height,
            };
            self.starts[sighting.slot()] += 1;
            self.by_key.insert(key, sighting);
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.by_square.clear();
        self.by_square.extend(self.by_key.values());
        for sighting in self.by_key.values() {
            let start = &mut self.starts[sighting.slot()];
            *start -= 1;
            self.by_square[*start as usize] = *sighting;
        }
    }

    pub(super) fn get(&self, key: Key) -> Option<&Sighting> {
        self.by_key.get(key)
    }

    /// Everyone whose feet are above, in or below the box.
    pub(super) fn over(&self, area: Aabb) -> impl Iterator<Item = &Sighting> {
        let squares = move |axis: usize| {
            (square(area.min[axis])..=square(area.max[axis])).take(SQUARES as usize)
        };
        let slots = squares(2).flat_map(move |z| squares(0).map(move |x| slot(x, z)));
        let ranges = slots.filter_map(|slot| {
            Some(*self.starts.get(slot)? as usize..self.starts[slot + 1] as usize)
        });
        ranges.flat_map(|range| &self.by_square[range]).filter(
            move |Sighting { position, .. }| {
                (area.min[0]..=area.max[0]).contains(&position.x)
                    && (area.min[2]..=area.max[2]).contains(&position.z)
            },
        )
    }
}

//! Which columns of chunks a save has, found without reading most of its rows.

use std::collections::BTreeMap;

use super::database::Database;

/// The table is probed twice for each run of this many chunks along x.
const RUN: i64 = 16;
const X_MASK: i64 = (1 << 22) - 1;
const DIMENSION_BITS: i64 = 31 << 22 | 31 << 49;
/// Navigation reaches 2²⁵ blocks from the origin, and 4,096 up.
const MAX_XZ: i32 = 1 << 20;
const END: i64 = 128 << 54;
/// After this many damaged stretches, the rest of the table is given up.
const MAX_GAPS: usize = 100_000;

/// Chunks here are the game's, of 32³ blocks.
#[derive(Default)]
pub(super) struct ChunkIndex {
    /// For each z and each run of `RUN` chunks along x: the lowest and the highest x that exist.
    runs: BTreeMap<[i32; 2], [i32; 2]>,
    /// One more than the highest y.
    pub(super) layers: i32,
    /// The first fault in the table, behind which more chunks may lie.
    pub(super) damage: Option<String>,
}

pub(super) fn key([x, y, z]: [i32; 3]) -> i64 {
    i64::from(y) << 54 | i64::from(z) << 27 | i64::from(x)
}

pub(super) fn is_addressable([x, z]: [i32; 2]) -> bool {
    (0..MAX_XZ).contains(&x) && (0..MAX_XZ).contains(&z)
}

fn first_from(database: &Database, start: i64) -> Result<Option<i64>, String> {
    let query = "SELECT position FROM chunk WHERE position >= ?1 ORDER BY position LIMIT 1";
    match database.first_row(query, [start], |row| row.get(0))? {
        Some(key) if key < start => Err("the database is damaged (rows are out of order)".into()),
        key => Ok(key.filter(|key| *key < END)),
    }
}

/// A key soon after a damaged one, from which the table can be read again.
fn past_damage(database: &Database, damaged: i64) -> Option<i64> {
    let is_sound = |key: &i64| first_from(database, *key).is_ok();
    let mut sound = (0..62).map(|bit| damaged + (1 << bit)).find(is_sound)?;
    let mut damaged = damaged.midpoint(sound);
    while sound - damaged > 1 {
        let middle = damaged.midpoint(sound);
        if is_sound(&middle) {
            sound = middle;
        } else {
            damaged = middle;
        }
    }
    Some(sound).filter(|key| *key < END)
}

impl ChunkIndex {
    pub(super) fn read(database: &Database) -> Self {
        let (mut index, mut next, mut gaps) = (Self::default(), Some(0), 0);
        while let Some(start) = next.filter(|_| gaps < MAX_GAPS) {
            next = match first_from(database, start) {
                Ok(first) => first.map(|first| index.add_run(database, first)),
                Err(cause) => {
                    index.damage.get_or_insert(cause);
                    gaps += 1;
                    past_damage(database, start)
                }
            };
        }
        index
    }

    /// Returns the key that follows the run.
    fn add_run(&mut self, database: &Database, first: i64) -> i64 {
        let end = first | (RUN - 1);
        let [x, y, z] = [first & X_MASK, first >> 54, first >> 27 & X_MASK].map(|n| n as i32);
        if first & DIMENSION_BITS == 0 && is_addressable([x, z]) {
            let query =
                "SELECT position FROM chunk WHERE position <= ?1 ORDER BY position DESC LIMIT 1";
            let last = database.first_row(query, [end], |row| row.get::<_, i64>(0));
            let last = (last.ok().flatten().unwrap_or(end).clamp(first, end) & X_MASK) as i32;
            let run = self.runs.entry([z, x / RUN as i32]).or_insert([x, last]);
            *run = [run[0].min(x), run[1].max(last)];
            self.layers = self.layers.max(y + 1);
        }
        end + 1
    }

    pub(super) fn may_hold(&self, [x, z]: [i32; 2]) -> bool {
        let run = self.runs.get(&[z, x / RUN as i32]);
        run.is_some_and(|[first, last]| (*first..=*last).contains(&x))
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = [i32; 2]> {
        self.runs.iter().flat_map(|([z, _], [first, last])| (*first..=*last).map(|x| [x, *z]))
    }
}

//! Tallies for more keys than there is room for. The costliest and the busiest keys are kept.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::tally::{LocatedTally, Tally};

/// A key that was forgotten starts again from zero, so a tally is never too high.
#[derive(Clone)]
pub(super) struct Costliest<K, const MAX: usize>(FxHashMap<K, LocatedTally>);

impl<K, const MAX: usize> Default for Costliest<K, MAX> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Copy + Eq + Hash, const MAX: usize> Costliest<K, MAX> {
    pub(super) fn entry(&mut self, key: K) -> &mut LocatedTally {
        if self.0.len() >= MAX && !self.0.contains_key(&key) {
            self.forget_the_least();
        }
        self.0.entry(key).or_default()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (K, &LocatedTally)> {
        self.0.iter().map(|(key, tally)| (*key, tally))
    }

    /// Frees at least half of the room. Tasks count as well as time, since a flood that is shed
    /// takes no search time.
    fn forget_the_least(&mut self) {
        let least_cost = self.upper_quartile(Tally::cost);
        let least_tasks = self.upper_quartile(|tally| tally.submitted);
        let kept = self.0.drain().filter(|(_, LocatedTally { tally, .. })| {
            tally.cost() > least_cost || tally.submitted > least_tasks
        });
        // Drained and filled again, since removals leave marks that would make the table grow.
        let kept: Vec<_> = kept.collect();
        self.0.extend(kept);
    }

    fn upper_quartile<T: Copy + Ord>(&self, measure: impl Fn(&Tally) -> T) -> T {
        let mut values: Vec<_> = self.0.values().map(|entry| measure(&entry.tally)).collect();
        *values.select_nth_unstable(MAX * 3 / 4).1
    }
}

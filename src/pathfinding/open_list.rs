//! A priority queue for small integer keys that never fall: a ring of buckets, each a stack.
//!
//! Entries are never removed from their array, so they also record how each node was reached.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const BUCKETS: usize = 1024;
pub(super) const NONE: u32 = u32::MAX;

/// One way to reach a node.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) page: u32,
    /// The node's place in the search's costs.
    pub(super) slot: u32,
    pub(super) cost: u32,
    pub(super) parent: u32,
}

pub(super) struct OpenList {
    /// Each entry with the one below it in its bucket.
    entries: Vec<(Entry, u32)>,
    tops: [u32; BUCKETS],
    /// Entries whose keys lie beyond the ring.
    distant: BinaryHeap<Reverse<(u64, u32)>>,
    key: u64,
}

impl Default for OpenList {
    fn default() -> Self {
        Self { entries: Vec::new(), tops: [NONE; BUCKETS], distant: BinaryHeap::new(), key: 0 }
    }
}

impl OpenList {
    pub(super) fn reset(&mut self, lowest_key: u64) {
        self.tops.fill(NONE);
        self.entries.clear();
        self.distant.clear();
        self.key = lowest_key;
    }

    /// The key of the entry that was popped last.
    pub(super) fn key(&self) -> u64 {
        self.key
    }

    pub(super) fn entry(&self, id: u32) -> Entry {
        self.entries[id as usize].0
    }

    /// The entry that reached a slot at this cost.
    pub(super) fn find(&self, slot: u32, cost: u32) -> Option<u32> {
        let found =
            self.entries.iter().position(|(entry, _)| (entry.slot, entry.cost) == (slot, cost));
        found.map(|id| id as u32)
    }

    pub(super) fn capacity(&self) -> usize {
        self.entries.capacity()
    }

    pub(super) fn push(&mut self, key: u64, entry: Entry) {
        if key < self.key + BUCKETS as u64 {
            self.push_near(key.max(self.key), entry);
        } else {
            self.distant.push(Reverse((key, self.entries.len() as u32)));
            self.entries.push((entry, NONE));
        }
    }

    /// For a key that is known to lie within the ring, as it does after a move without a toll.
    #[inline(always)]
    pub(super) fn push_near(&mut self, key: u64, entry: Entry) {
        debug_assert!((self.key..self.key + BUCKETS as u64).contains(&key));
        let below =
            std::mem::replace(&mut self.tops[key as usize % BUCKETS], self.entries.len() as u32);
        self.entries.push((entry, below));
    }

    /// The newest of the entries with the current key.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(u32, Entry)> {
        let top = &mut self.tops[self.key as usize % BUCKETS];
        let &(entry, below) = self.entries.get(*top as usize)?;
        Some((std::mem::replace(top, below), entry))
    }

    /// Moves on from an empty bucket to the next key, and tells whether there is one.
    pub(super) fn advance(&mut self) -> bool {
        let (behind, ahead) = self.tops.split_at(self.key as usize % BUCKETS);
        let filled = |tops: &[u32]| tops.iter().position(|top| *top != NONE);
        let next = filled(ahead).or_else(|| Some(ahead.len() + filled(behind)?));
        match (next, self.distant.peek()) {
            (Some(distance), _) => self.key += distance as u64,
            (None, Some(&Reverse((key, _)))) => self.key = key,
            (None, None) => return false,
        }
        while let Some(&Reverse((key, id))) = self.distant.peek()
            && key - self.key < BUCKETS as u64
        {
            self.distant.pop();
            self.entries[id as usize].1 =
                std::mem::replace(&mut self.tops[key as usize % BUCKETS], id);
        }
        true
    }
}

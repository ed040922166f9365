//! The open list of a flight: a ring of buckets, each a stack, for keys that never fall.
//!
//! Keys are exact, so that equally cheap paths tie and the newest is followed to its end. Unlike a
//! walker's list it keeps no entry once that is popped, because a volume has far more nodes than
//! its surface.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// No move without a surcharge raises a key by as much.
const BUCKETS: usize = 1 << 16;
const WORDS: usize = BUCKETS / 64;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct BucketEntry {
    node: u32,
    cost: u32,
    /// The next in its bucket, or among the spare entries.
    below: u32,
}

#[derive(Default)]
pub(super) struct Queue {
    /// The nodes and costs with the current key.
    current: Vec<(u32, u32)>,
    key: u64,
    entries: Vec<BucketEntry>,
    spare: u32,
    /// Each counts only while its bit in `filled` is set. Empty until the first search.
    tops: Vec<u32>,
    filled: Vec<u64>,
    in_ring: usize,
    /// Those whose keys lie beyond the ring.
    distant: BinaryHeap<Reverse<(u64, u32, u32)>>,
}

impl Queue {
    pub(super) fn reset(&mut self, lowest_key: u64) {
        self.tops.resize(BUCKETS, NONE);
        self.filled.clear();
        self.filled.resize(WORDS, 0);
        self.current.clear();
        self.entries.clear();
        self.distant.clear();
        (self.key, self.spare, self.in_ring) = (lowest_key, NONE, 0);
    }

    pub(super) fn bytes(&self) -> usize {
        self.current.capacity() * 8 + self.entries.capacity() * 12 + self.distant.capacity() * 16
    }

    pub(super) fn len(&self) -> usize {
        self.current.len() + self.in_ring + self.distant.len()
    }

    /// No entry has a lower key.
    pub(super) fn key(&self) -> u64 {
        self.key
    }

    /// A key below the current one counts as that.
    #[inline(always)]
    pub(super) fn push(&mut self, key: u64, node: u32, cost: u32) {
        if key <= self.key {
            return self.current.push((node, cost));
        } else if key - self.key >= BUCKETS as u64 {
            return self.distant.push(Reverse((key, node, cost)));
        }
        let bucket = key as usize % BUCKETS;
        let (word, bit) = (&mut self.filled[bucket / 64], 1 << (bucket % 64));
        let below = if *word & bit == 0 { NONE } else { self.tops[bucket] };
        *word |= bit;
        let entry = BucketEntry { node, cost, below };
        self.in_ring += 1;
        if let Some(spare) = self.entries.get_mut(self.spare as usize) {
            self.tops[bucket] = self.spare;
            self.spare = std::mem::replace(spare, entry).below;
        } else {
            self.tops[bucket] = self.entries.len() as u32;
            self.entries.push(entry);
        }
    }

    /// The newest node with the current key, and its cost.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(u32, u32)> {
        self.current.pop()
    }

    /// Moves on to the next key once none has the current one, and tells whether there is any.
    pub(super) fn advance(&mut self) -> bool {
        let in_ring = self.next_in_ring();
        let distant = self.distant.peek().map(|Reverse((key, ..))| *key);
        let Some(key) = in_ring.into_iter().chain(distant).min() else { return false };
        self.key = key;
        if in_ring == Some(key) {
            let bucket = key as usize % BUCKETS;
            self.filled[bucket / 64] &= !(1 << (bucket % 64));
            let mut next = self.tops[bucket];
            while let Some(entry) = self.entries.get_mut(next as usize) {
                self.current.push((entry.node, entry.cost));
                self.in_ring -= 1;
                let below = std::mem::replace(&mut entry.below, self.spare);
                (self.spare, next) = (next, below);
            }
            self.current.reverse();
        }
        while let Some(&Reverse((_, node, cost))) = self.distant.peek().filter(|it| it.0.0 == key) {
            self.current.push((node, cost));
            self.distant.pop();
        }
        true
    }

    fn next_in_ring(&self) -> Option<u64> {
        if self.in_ring == 0 {
            return None;
        }
        let mut key = self.key;
        loop {
            match self.filled[key as usize / 64 % WORDS] >> (key % 64) {
                0 => key = (key | 63) + 1,
                bits => return Some(key + u64::from(bits.trailing_zeros())),
            }
        }
    }
}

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
    pub(super) node: u32,
    pub(super) cost: u32,
    pub(super) parent: u32,
}

pub(super) struct OpenList {
    /// Each entry with the one below it in its bucket.
    entries: Vec<(Entry, u32)>,
    tops: Box<[u32; BUCKETS]>,
    /// A bit for each bucket that may hold anything.
    filled: [u64; BUCKETS / 64],
    /// Entries whose keys lie beyond the ring.
    distant: BinaryHeap<Reverse<(u64, u32)>>,
    key: u64,
}

impl Default for OpenList {
    fn default() -> Self {
        let tops = Box::new([NONE; BUCKETS]);
        Self {
            entries: Vec::new(),
            tops,
            filled: [0; BUCKETS / 64],
            distant: BinaryHeap::new(),
            key: 0,
        }
    }
}

impl OpenList {
    pub(super) fn reset(&mut self, lowest_key: u64) {
        for (word, bits) in self.filled.iter_mut().enumerate() {
            while *bits != 0 {
                self.tops[word * 64 + bits.trailing_zeros() as usize] = NONE;
                *bits &= *bits - 1;
            }
        }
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

    pub(super) fn capacity(&self) -> usize {
        self.entries.capacity()
    }

    #[inline]
    pub(super) fn push(&mut self, key: u64, entry: Entry) {
        let id = self.entries.len() as u32;
        let key = key.max(self.key);
        let below = if key - self.key < BUCKETS as u64 {
            self.stack(key, id)
        } else {
            self.postpone(key, id);
            NONE
        };
        self.entries.push((entry, below));
    }

    #[inline]
    fn stack(&mut self, key: u64, id: u32) -> u32 {
        let bucket = key as usize % BUCKETS;
        self.filled[bucket / 64] |= 1 << (bucket % 64);
        std::mem::replace(&mut self.tops[bucket], id)
    }

    #[cold]
    fn postpone(&mut self, key: u64, id: u32) {
        self.distant.push(Reverse((key, id)));
    }

    /// The newest of the entries with the current key.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<(u32, Entry)> {
        let top = &mut self.tops[self.key as usize % BUCKETS];
        let id = *top;
        let (entry, below) = *self.entries.get(id as usize)?;
        *top = below;
        Some((id, entry))
    }

    /// Moves on from an empty bucket to the next key, and tells whether there is one.
    pub(super) fn advance(&mut self) -> bool {
        let bucket = self.key as usize % BUCKETS;
        self.filled[bucket / 64] &= !(1 << (bucket % 64));
        let words = self.filled.len();
        let next = (0..=words).find_map(|step| {
            let word = (bucket / 64 + step) % words;
            let bits =
                self.filled[word] & if step == 0 { u64::MAX << (bucket % 64) } else { u64::MAX };
            (bits != 0).then(|| word * 64 + bits.trailing_zeros() as usize)
        });
        match (next, self.distant.peek()) {
            (Some(next), _) => self.key += (next.wrapping_sub(bucket) % BUCKETS) as u64,
            (None, Some(&Reverse((key, _)))) => self.key = key,
            (None, None) => return false,
        }
        while let Some(&Reverse((key, id))) = self.distant.peek()
            && key - self.key < BUCKETS as u64
        {
            self.distant.pop();
            self.entries[id as usize].1 = self.stack(key, id);
        }
        true
    }
}

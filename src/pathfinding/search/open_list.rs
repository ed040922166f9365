//! A priority queue for small integer keys that never fall: a ring of buckets, each a stack.
//!
//! Entries are never removed from their array, so they also record how each node was reached.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const BUCKETS: usize = 4096;
pub(super) const NONE: u32 = u32::MAX;
/// The heading of an entry that no shortcut reached.
pub(super) const ANY_HEADING: u8 = 8;

/// One way to reach a node.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) page: u32,
    /// The node's place in the search's costs.
    pub(super) slot: u32,
    pub(super) cost: u32,
    pub(super) parent: u32,
    /// The node's column in its tile's grid.
    pub(super) column: [u8; 2],
    /// The direction of the shortcut from the parent.
    pub(super) heading: u8,
}

pub(super) struct OpenList {
    /// Each entry with the one below it in its bucket.
    entries: Vec<(Entry, u32)>,
    tops: Box<[u32; BUCKETS]>,
    /// A bit for each bucket that may hold an entry.
    filled: [u64; BUCKETS / 64],
    /// Entries whose keys lie beyond the ring.
    distant: BinaryHeap<Reverse<(u64, u32)>>,
    key: u64,
}

impl Default for OpenList {
    fn default() -> Self {
        let (tops, filled) = (Box::new([NONE; BUCKETS]), [0; BUCKETS / 64]);
        Self { entries: Vec::new(), tops, filled, distant: BinaryHeap::new(), key: 0 }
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

    /// Every entry so far, with its id.
    pub(super) fn entries(&self) -> impl Iterator<Item = (u32, Entry)> {
        (0..).zip(self.entries.iter().map(|(entry, _)| *entry))
    }

    pub(super) fn capacity(&self) -> usize {
        self.entries.capacity()
    }

    /// A key below the current one counts as that.
    #[inline(always)]
    pub(super) fn push(&mut self, key: u64, entry: Entry) {
        let below = self.file(key.max(self.key), self.entries.len() as u32);
        self.entries.push((entry, below));
    }

    /// Puts back the entry that was popped, under a greater key.
    #[inline(always)]
    pub(super) fn postpone(&mut self, key: u64, id: u32) {
        self.entries[id as usize].1 = self.file(key, id);
    }

    /// Puts an entry on top of its bucket, and returns the one that was there.
    #[inline(always)]
    fn file(&mut self, key: u64, id: u32) -> u32 {
        if key - self.key >= BUCKETS as u64 {
            self.distant.push(Reverse((key, id)));
            return NONE;
        }
        let bucket = key as usize % BUCKETS;
        self.filled[bucket / 64] |= 1 << (bucket % 64);
        std::mem::replace(&mut self.tops[bucket], id)
    }

    /// Records an entry that is dealt with at once, and returns its id.
    #[inline(always)]
    pub(super) fn record(&mut self, entry: Entry) -> u32 {
        self.entries.push((entry, NONE));
        self.entries.len() as u32 - 1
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
        let bucket = self.key as usize % BUCKETS;
        let (word, bit) = (bucket / 64, bucket % 64);
        self.filled[word] &= !(1 << bit);
        let next = match self.filled[word] >> bit {
            0 => (1..=BUCKETS / 64).find_map(|ahead| {
                let bits = self.filled[(word + ahead) % (BUCKETS / 64)];
                (bits != 0).then(|| ahead * 64 - bit + bits.trailing_zeros() as usize)
            }),
            bits => Some(bits.trailing_zeros() as usize),
        };
        match (next, self.distant.peek()) {
            (Some(distance), _) => self.key += distance as u64,
            (None, Some(&Reverse((key, _)))) => self.key = key,
            (None, None) => return false,
        }
        while let Some(&Reverse((key, id))) = self.distant.peek()
            && key - self.key < BUCKETS as u64
        {
            self.distant.pop();
            self.postpone(key, id);
        }
        true
    }
}

//! Mapblocks as bit masks, and the pages in which one search marks their nodes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

/// The most mapblocks that one search touches, which bounds its marks to 16 MB.
const MAX_PAGES: usize = 2048;
const VOLUME: usize = 4096;
const RECENT_SLOTS: usize = 64;

/// The x, y and z of a node, or of a mapblock.
pub(super) type Position = [i32; 3];

/// Why a search cannot go on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stop {
    Lacks(Position),
    TooLarge,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Node {
    Open,
    Walkable,
    Ignore,
}

/// For each column, by `z * 16 + x`: a bit for each walkable node in the low half, and for each
/// `ignore` in the high half.
pub(super) struct Mapblock([u32; 256]);

impl Mapblock {
    pub(super) fn new(nodes: &[u8; VOLUME]) -> Self {
        let mut columns = [0; 256];
        let (rows, _) = nodes.as_chunks::<16>();
        for (index, row) in rows.iter().enumerate() {
            let (y, z) = (index % 16, index / 16);
            for (column, &node) in columns[z * 16..][..16].iter_mut().zip(row) {
                *column |= (u32::from(node == 1) | u32::from(node > 1) << 16) << y;
            }
        }
        Self(columns)
    }
}

/// One column's part of a mapblock that the search has touched.
#[derive(Clone, Copy)]
pub(super) struct Column {
    bits: u32,
    first_mark: usize,
}

impl Column {
    #[inline]
    pub(super) fn node(self, y: i32) -> Node {
        match self.bits >> (y & 15) & 0x1_0001 {
            0 => Node::Open,
            1 => Node::Walkable,
            _ => Node::Ignore,
        }
    }

    /// Whether a node is open and the one below it walkable, if this mapblock has both.
    #[inline]
    pub(super) fn has_stance(self, y: i32) -> bool {
        let (walkable, ignore) = (self.bits & 0xFFFF, self.bits >> 16);
        (walkable << 1 & !(walkable | ignore)) >> (y & 15) & 1 != 0
    }

    /// The index of a node's mark. Marks lie in layers, since searches spread along the ground.
    #[inline]
    pub(super) fn mark(self, y: i32) -> usize {
        self.first_mark + (y & 15) as usize * 256
    }
}

pub(super) struct Map {
    held: FxHashMap<Position, Arc<Mapblock>>,
    unloaded: Arc<Mapblock>,
    /// The mapblocks that this search has touched, and the number of each one's page.
    pages: Vec<Arc<Mapblock>>,
    page_numbers: FxHashMap<Position, u32>,
    /// Spares most reads the hashing: any 4 × 4 × 4 mapblocks have a slot each.
    recent: [(Position, u32); RECENT_SLOTS],
}

/// No mapblock is this far out.
const NO_SLOT: (Position, u32) = ([i32::MAX; 3], 0);

impl Default for Map {
    fn default() -> Self {
        Self {
            held: FxHashMap::default(),
            unloaded: Arc::new(Mapblock([0xFFFF_0000; 256])),
            pages: Vec::new(),
            page_numbers: FxHashMap::default(),
            recent: [NO_SLOT; RECENT_SLOTS],
        }
    }
}

impl Map {
    pub(super) fn begin_search(&mut self) {
        self.pages.clear();
        self.page_numbers.clear();
        self.recent = [NO_SLOT; RECENT_SLOTS];
    }

    /// `None` is a mapblock that is not loaded, which only this search remembers.
    pub(super) fn supply(&mut self, at: Position, mapblock: Option<Mapblock>) {
        match mapblock {
            Some(mapblock) => _ = self.held.insert(at, Arc::new(mapblock)),
            None => _ = self.add_page(at, self.unloaded.clone()),
        }
    }

    pub(super) fn forget(&mut self, at: Position) {
        self.held.remove(&at);
    }

    /// How many marks this search's pages need.
    pub(super) fn mark_count(&self) -> usize {
        self.pages.len() * VOLUME
    }

    #[inline]
    pub(super) fn column(&mut self, [x, y, z]: Position) -> Result<Column, Stop> {
        let at = [x >> 4, y >> 4, z >> 4];
        let slot = (at[0] & 3 | (at[1] & 3) << 2 | (at[2] & 3) << 4) as usize;
        if self.recent[slot].0 != at {
            self.recent[slot] = (at, self.page_number(at)?);
        }
        let (page, column) = (self.recent[slot].1 as usize, ((z & 15) << 4 | x & 15) as usize);
        Ok(Column { bits: self.pages[page].0[column], first_mark: page * VOLUME + column })
    }

    #[inline]
    pub(super) fn node(&mut self, at: Position) -> Result<Node, Stop> {
        Ok(self.column(at)?.node(at[1]))
    }

    #[cold]
    fn page_number(&mut self, at: Position) -> Result<u32, Stop> {
        if let Some(&number) = self.page_numbers.get(&at) {
            return Ok(number);
        }
        if self.pages.len() == MAX_PAGES {
            return Err(Stop::TooLarge);
        }
        let mapblock = self.held.get(&at).ok_or(Stop::Lacks(at))?.clone();
        Ok(self.add_page(at, mapblock))
    }

    fn add_page(&mut self, at: Position, mapblock: Arc<Mapblock>) -> u32 {
        let number = self.pages.len() as u32;
        self.pages.push(mapblock);
        self.page_numbers.insert(at, number);
        number
    }
}

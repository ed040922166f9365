//! The cheapest known cost of each node, a *page* for each tile that the search has entered.
//!
//! Pages lie one after another in a single reused array, so memory follows the area searched,
//! and stays warm in the cache from one search to the next.

use rustc_hash::FxHashMap;

use super::extras::{Extras, Share};
use super::open_list::{ANY_HEADING, Entry, NONE};
use super::target::Bounds;
use crate::nav::{Bearings, ClassView, Crossing, Jumps, Layers, Node, NodeId, Tile, TilePos};
use crate::threads::prefetch;

/// The costs have this many spare slots at each end. So the slots that any `i16` step could
/// name always exist, and the inner loop needs one bounds check for a node, not eight.
pub(super) const REACH: usize = 1 << 15;

/// What is kept between searches.
#[derive(Default)]
pub(super) struct PageBuffers {
    costs: Vec<u32>,
    numbers: FxHashMap<TilePos, u32>,
    /// Always empty here; only its allocation is kept.
    list: Vec<Page<'static>>,
}

pub(super) struct Pages<'a> {
    pub(super) class: ClassView<'a>,
    pub(super) extras: Extras<'a>,
    pub(super) list: Vec<Page<'a>>,
    pub(super) costs: Vec<u32>,
    /// Where the next page will begin.
    end: usize,
    buffers: &'a mut PageBuffers,
}

pub(super) struct Page<'a> {
    pub(super) nodes: &'a [Node],
    /// Empty if the tile has none, or the page is not plain.
    jumps: &'a [Jumps],
    /// Empty if the class has no landmarks.
    pub(super) bearings: &'a [Bearings],
    /// The slot of its first node.
    pub(super) base: u32,
    corner: [i32; 2],
    pub(super) tile: &'a Tile,
    pub(super) at: TilePos,
    pub(super) extras: Share,
    /// No link leaves it, and no region bears on it.
    pub(super) is_plain: bool,
    /// The pages of the 3 × 3 tiles around, once they have been looked up.
    around: [u32; 9],
}

impl<'a> Page<'a> {
    #[inline(always)]
    pub(super) fn node(&self, slot: u32) -> &'a Node {
        &self.nodes[slot.wrapping_sub(self.base) as usize]
    }

    #[inline(always)]
    pub(super) fn jumps(&self, slot: u32) -> Option<&'a Jumps> {
        self.jumps.get(slot.wrapping_sub(self.base) as usize)
    }

    #[inline(always)]
    pub(super) fn prefetch_jumps(&self, slot: u32) {
        prefetch(self.jumps.as_ptr().wrapping_add(slot.wrapping_sub(self.base) as usize));
    }

    #[inline(always)]
    pub(super) fn step(&self, slot: u32, direction: usize) -> u32 {
        slot.wrapping_add_signed(self.node(slot).steps[direction].into())
    }

    #[inline(always)]
    pub(super) fn anchor(&self, [x, z]: [u8; 2]) -> [i32; 2] {
        [self.corner[0] + i32::from(x), self.corner[1] + i32::from(z)]
    }

    #[inline(always)]
    pub(super) fn overlaps(&self, bounds: Bounds) -> bool {
        bounds.overlaps(self.corner, self.at.offset([1, 1]).origin())
    }

    #[inline(always)]
    pub(super) fn feet(&self, slot: u32) -> f64 {
        self.tile.graph.feet[(slot - self.base) as usize]
    }

    #[inline(always)]
    pub(super) fn prefetch_bearings(&self, slot: u32) {
        prefetch(self.bearings.as_ptr().wrapping_add(slot.wrapping_sub(self.base) as usize));
    }

    /// A node's anchor, and the height of its feet.
    pub(super) fn stance(&self, slot: u32) -> ([i32; 2], f64) {
        (self.anchor([self.node(slot).x, self.node(slot).z]), self.feet(slot))
    }
}

/// Empties a vector and reuses its allocation for items of another lifetime.
fn recycle<'a>(mut pages: Vec<Page<'_>>) -> Vec<Page<'a>> {
    pages.clear();
    pages.into_iter().map(|_| unreachable!("the vector is empty")).collect()
}

impl<'a> Pages<'a> {
    pub(super) fn new(
        class: ClassView<'a>,
        layers: &'a Layers,
        buffers: &'a mut PageBuffers,
    ) -> Self {
        buffers.numbers.clear();
        let (list, costs) =
            (recycle(std::mem::take(&mut buffers.list)), std::mem::take(&mut buffers.costs));
        Self { class, extras: Extras::new(layers), list, costs, end: REACH, buffers }
    }

    /// The entry that starts a search at a node.
    pub(super) fn start_at(&mut self, id: NodeId) -> Option<Entry> {
        let page = self.enter(id.tile)?;
        let entry = self.entry(page, id.index, 0, NONE);
        self.costs[entry.slot as usize] = 0;
        Some(entry)
    }

    /// The entry for a node that is reached in any way but a jump.
    pub(super) fn entry(&self, page: u32, index: u32, cost: u32, parent: u32) -> Entry {
        let Page { nodes, base, .. } = self.list[page as usize];
        let Node { x, z, .. } = nodes[index as usize];
        Entry { page, slot: base + index, cost, parent, column: [x, z], heading: ANY_HEADING }
    }

    pub(super) fn enter(&mut self, at: TilePos) -> Option<u32> {
        if let Some(&page) = self.buffers.numbers.get(&at) {
            return Some(page);
        }
        let tile = self.class.tile(at)?;
        let (page, base, nodes) = (self.list.len() as u32, self.end, &tile.graph.nodes);
        self.end += nodes.len();
        self.costs.resize(self.costs.len().max(self.end + REACH), 0);
        self.costs[base..self.end].fill(u32::MAX);
        let extras = self.extras.enter(self.class, at);
        self.list.push(Page {
            jumps: tile.aids.get().filter(|_| extras.is_empty()).map_or(&[], |aids| &aids.jumps),
            is_plain: extras.is_empty(),
            extras,
            bearings: self.class.bearings(at).unwrap_or_default(),
            nodes,
            base: base as u32,
            corner: at.grid_corner(),
            tile,
            at,
            around: [NONE; 9],
        });
        self.buffers.numbers.insert(at, page);
        Some(page)
    }

    /// The entry for the real node that a ghost stands for, if this is its cheapest so far.
    #[inline]
    pub(super) fn cross(&mut self, ghost: Entry) -> Option<Entry> {
        let from = &self.list[ghost.page as usize];
        let crossing = match from.jumps(ghost.slot) {
            Some(jumps) => Crossing::new(ghost.column, jumps.layer()),
            None => from.tile.graph.crossing(ghost.slot - from.base),
        };
        let [x, z] = [i32::from(crossing.side[0]), i32::from(crossing.side[1])];
        let side = ((z + 1) * 3 + x + 1) as usize;
        let mut page = from.around[side];
        if page == NONE {
            page = self.enter(from.at.offset([x, z]))?;
            self.list[ghost.page as usize].around[side] = page;
        }
        let to = &self.list[page as usize];
        let slot = to.base + to.tile.graph.arrival(crossing);
        let known = &mut self.costs[slot as usize];
        (ghost.cost < *known).then(|| {
            *known = ghost.cost;
            Entry { page, slot, column: crossing.column, ..ghost }
        })
    }
}

impl Drop for Pages<'_> {
    fn drop(&mut self) {
        self.buffers.list = recycle(std::mem::take(&mut self.list));
        self.buffers.costs = std::mem::take(&mut self.costs);
    }
}

impl PageBuffers {
    pub(super) fn capacity(&self) -> usize {
        self.costs.capacity()
    }
}

//! The cheapest known cost of each node, a *page* for each tile that the search has entered.
//!
//! Pages lie one after another in a single reused array, so memory follows the area searched,
//! and stays warm in the cache from one search to the next. A cached tile's page has a slot for
//! each of its nodes. A page of land without a tile has one for each column of its grid, which goes to the
//! first stance that is found there; any others get slots in a chain from that one.

use rustc_hash::FxHashMap;

use super::bounds::Bounds;
use super::open_list::{ANY_HEADING, Entry, NONE};
use super::page_overlays::{OverlayShare, PageOverlays};
use crate::nav::{
    BodyView, Crossing, GRID, GraphNode, LandmarkDistances, Shortcuts, Stance, Tile, TilePos,
};
use crate::pathfinding::request::Request;
use crate::util::prefetch;
use crate::world::EPSILON;

/// The costs have this many spare slots at each end. So the slots that any `i16` step could
/// name always exist, and the inner loop needs one bounds check for a node, not eight.
pub(super) const REACH: usize = 1 << 15;
/// The heights of a slot that has no stance yet, and of one whose feet are inside a cell.
pub(super) const VACANT: i16 = i16::MIN;
pub(super) const FRACTIONAL: i16 = i16::MIN + 1;

/// What is kept between searches.
#[derive(Default)]
pub(super) struct PageBuffers {
    costs: Vec<u32>,
    heights: Vec<i16>,
    numbers: FxHashMap<TilePos, u32>,
    /// For each slot that belongs to no tile, the next one of its column.
    chains: Vec<u32>,
    /// The feet of the slots whose height is `FRACTIONAL`.
    fractional_feet: FxHashMap<u32, f64>,
    /// Always empty here; only its allocation is kept.
    list: Vec<SearchPage<'static>>,
}

pub(super) struct Pages<'a> {
    pub(super) view: BodyView<'a>,
    pub(super) overlays: PageOverlays<'a>,
    pub(super) list: Vec<SearchPage<'a>>,
    pub(super) costs: Vec<u32>,
    /// The feet of each slot that belongs to no tile.
    pub(super) heights: Vec<i16>,
    /// The first slot that is not in use.
    end: usize,
    buffers: &'a mut PageBuffers,
}

/// Which inner loop expands a page's plain nodes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PageKind {
    Masks,
    Tile,
    /// None does, because a link leaves it, or a region or a surcharge bears on it.
    Overlaid,
}

pub(super) struct SearchPage<'a> {
    pub(super) kind: PageKind,
    /// The slot of its first node.
    pub(super) base: u32,
    corner: [i32; 2],
    /// What the search has done in it, for the builder to know.
    pub(super) work: u64,
    /// These three are empty without a tile, and the last one also without landmarks.
    nodes: &'a [GraphNode],
    shortcuts: &'a [Shortcuts],
    distances: &'a [LandmarkDistances],
    pub(super) tile: Option<&'a Tile>,
    pub(super) at: TilePos,
    pub(super) overlays: OverlayShare,
    /// The pages of the 3 × 3 tiles around, once they have been looked up.
    around: [u32; 9],
}

impl<'a> SearchPage<'a> {
    #[inline(always)]
    fn index(&self, slot: u32) -> usize {
        slot.wrapping_sub(self.base) as usize
    }

    #[inline(always)]
    pub(super) fn node(&self, slot: u32) -> &'a GraphNode {
        &self.nodes[self.index(slot)]
    }

    #[inline(always)]
    pub(super) fn shortcuts(&self, slot: u32) -> &'a Shortcuts {
        &self.shortcuts[self.index(slot)]
    }

    #[inline(always)]
    pub(super) fn distances(&self, slot: u32) -> Option<&'a LandmarkDistances> {
        self.distances.get(self.index(slot))
    }

    #[inline(always)]
    pub(super) fn prefetch_shortcuts(&self, slot: u32) {
        prefetch(self.shortcuts.as_ptr().wrapping_add(self.index(slot)));
    }

    #[inline(always)]
    pub(super) fn prefetch_distances(&self, slot: u32) {
        prefetch(self.distances.as_ptr().wrapping_add(self.index(slot)));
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

    /// Without a tile: the slot of a column's first stance.
    #[inline(always)]
    pub(super) fn column_slot(&self, [x, z]: [u8; 2]) -> u32 {
        self.base + u32::from(z) * GRID as u32 + u32::from(x)
    }
}

/// Empties a vector and reuses its allocation for items of another lifetime.
fn recycle<'a>(mut pages: Vec<SearchPage<'_>>) -> Vec<SearchPage<'a>> {
    pages.clear();
    pages.into_iter().map(|_| unreachable!("the vector is empty")).collect()
}

fn height_of(feet: f64) -> i16 {
    if f64::from(feet as i16) == feet { feet as i16 } else { FRACTIONAL }
}

impl<'a> Pages<'a> {
    pub(super) fn new(
        view: BodyView<'a>,
        request: &'a Request,
        buffers: &'a mut PageBuffers,
    ) -> Self {
        // Clearing costs as much as a table is large, so one large search must not slow the next.
        buffers.numbers.clear();
        buffers.numbers.shrink_to(256);
        buffers.fractional_feet.clear();
        buffers.fractional_feet.shrink_to(1024);
        Self {
            view,
            overlays: PageOverlays::new(request),
            list: recycle(std::mem::take(&mut buffers.list)),
            costs: std::mem::take(&mut buffers.costs),
            heights: std::mem::take(&mut buffers.heights),
            end: REACH,
            buffers,
        }
    }

    /// Takes so many slots, none of which has been reached, and returns the first.
    fn allocate(&mut self, count: usize) -> u32 {
        let first = self.end;
        self.end += count;
        if self.costs.len() < self.end + REACH {
            self.costs.resize(self.end + REACH, 0);
            self.heights.resize(self.end + REACH, VACANT);
            self.buffers.chains.resize(self.end + REACH, NONE);
        }
        self.costs[first..self.end].fill(u32::MAX);
        first as u32
    }

    fn enter(&mut self, at: TilePos) -> u32 {
        if let Some(&page) = self.buffers.numbers.get(&at) {
            return page;
        }
        let tile = self.view.tiles.get(at);
        let slots = tile.map_or(GRID * GRID, |tile| tile.graph.nodes.len());
        let (page, base) = (self.list.len() as u32, self.allocate(slots));
        if tile.is_none() {
            self.heights[base as usize..self.end].fill(VACANT);
            self.buffers.chains[base as usize..self.end].fill(NONE);
        }
        let overlays = self.overlays.enter(self.view, at);
        self.list.push(SearchPage {
            kind: match tile {
                _ if !overlays.is_empty() => PageKind::Overlaid,
                Some(_) => PageKind::Tile,
                None => PageKind::Masks,
            },
            base,
            corner: at.grid_corner(),
            work: 0,
            nodes: tile.map_or(&[], |tile| &tile.graph.nodes),
            shortcuts: tile.map_or(&[], |tile| &tile.shortcuts),
            distances: tile.and(self.view.landmark_table(at)).unwrap_or_default(),
            tile,
            at,
            overlays,
            around: [NONE; 9],
        });
        self.buffers.numbers.insert(at, page);
        page
    }

    /// The page of the tile on one side of a page's own.
    #[inline(always)]
    fn beside(&mut self, page: u32, [x, z]: [i32; 2]) -> u32 {
        let (from, side) = (&self.list[page as usize], ((z + 1) * 3 + x + 1) as usize);
        if from.around[side] == NONE {
            let number = self.enter(from.at.offset([x, z]));
            self.list[page as usize].around[side] = number;
        }
        self.list[page as usize].around[side]
    }

    /// The entry for any stance.
    pub(super) fn entry_anywhere(
        &mut self,
        stance: &Stance,
        cost: u32,
        parent: u32,
    ) -> Option<Entry> {
        let page = self.enter(TilePos::of(stance.anchor));
        self.entry_in(page, stance, cost, parent)
    }

    /// The entry for a stance in a page's grid, where it may be a ghost.
    #[inline(always)]
    pub(super) fn entry_in(
        &mut self,
        page: u32,
        stance: &Stance,
        cost: u32,
        parent: u32,
    ) -> Option<Entry> {
        let to = &self.list[page as usize];
        let column = [0, 1].map(|i| (stance.anchor[i] - to.corner[i]) as u8);
        let slot = match to.tile {
            Some(tile) => to.base + tile.graph.node_at(column, stance.feet)?,
            None => self.claim(page, column, stance.feet),
        };
        Some(Entry { page, slot, cost, parent, column, heading: ANY_HEADING })
    }

    /// The slot of a stance on land without a tile.
    pub(super) fn claim(&mut self, page: u32, column: [u8; 2], feet: f64) -> u32 {
        let mut slot = self.list[page as usize].column_slot(column);
        if self.heights[slot as usize] != VACANT {
            match self.find_in_chain(slot, feet) {
                Ok(found) => return found,
                Err(last) => {
                    slot = self.allocate(1);
                    self.buffers.chains[last as usize] = slot;
                    self.buffers.chains[slot as usize] = NONE;
                }
            }
        }
        self.heights[slot as usize] = height_of(feet);
        if height_of(feet) == FRACTIONAL {
            self.buffers.fractional_feet.insert(slot, feet);
        }
        slot
    }

    /// The slot with these feet in the chain of a column, or else the chain's last.
    #[inline(always)]
    fn find_in_chain(&self, mut slot: u32, feet: f64) -> Result<u32, u32> {
        let height = height_of(feet);
        let has_feet = |slot| (self.buffers.fractional_feet[&slot] - feet).abs() <= EPSILON;
        while self.heights[slot as usize] != height || height == FRACTIONAL && !has_feet(slot) {
            slot = Some(self.buffers.chains[slot as usize])
                .filter(|next| *next != NONE)
                .ok_or(slot)?;
        }
        Ok(slot)
    }

    /// Whether some path to a stance has been found.
    pub(super) fn has_reached(&self, stance: &Stance) -> bool {
        let (at, column) = TilePos::locate(stance.anchor);
        let Some(&page) = self.buffers.numbers.get(&at) else { return false };
        let page = &self.list[page as usize];
        let slot = match page.tile {
            Some(tile) => tile.graph.node_at(column, stance.feet).map(|index| page.base + index),
            None => self.find_in_chain(page.column_slot(column), stance.feet).ok(),
        };
        slot.is_some_and(|slot| self.costs[slot as usize] != u32::MAX)
    }

    #[inline(always)]
    pub(super) fn anchor(&self, entry: Entry) -> [i32; 2] {
        self.list[entry.page as usize].anchor(entry.column)
    }

    #[inline(always)]
    pub(super) fn feet(&self, entry: Entry) -> f64 {
        let page = &self.list[entry.page as usize];
        match (page.tile, self.heights[entry.slot as usize]) {
            (Some(tile), _) => tile.graph.feet[page.index(entry.slot)],
            (None, FRACTIONAL) => self.buffers.fractional_feet[&entry.slot],
            (None, height) => height.into(),
        }
    }

    /// The entry for the real node that a ghost stands for, if this is its cheapest so far.
    #[inline]
    pub(super) fn cross(&mut self, ghost: Entry) -> Option<Entry> {
        let from = &self.list[ghost.page as usize];
        let layer = from.tile.map(|_| from.shortcuts(ghost.slot).layer());
        let crossing = Crossing::new(ghost.column, layer.unwrap_or(0));
        let page = self.beside(ghost.page, crossing.side.map(i32::from));
        let to = &self.list[page as usize];
        let slot = match (to.tile, layer) {
            (Some(tile), Some(_)) => to.base + tile.graph.arrival(crossing),
            (Some(tile), None) => {
                to.base + tile.graph.node_at(crossing.column, self.feet(ghost))?
            }
            (None, _) => self.claim(page, crossing.column, self.feet(ghost)),
        };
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
        self.buffers.heights = std::mem::take(&mut self.heights);
    }
}

impl PageBuffers {
    pub(super) fn capacity(&self) -> usize {
        self.costs.capacity()
    }
}

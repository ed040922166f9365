//! The inner loop of A*, over flat arrays.
//!
//! Each tile that a search enters gets a *page* of costs in one reused array, so memory follows
//! the area searched, and stays warm in the cache from one search to the next.

use rustc_hash::FxHashMap;

use super::Path;
use super::open_list::{Entry, NONE, OpenList};
use super::target::Target;
use crate::nav::{COST_UNIT, ClassView, DIRECTIONS, MOVE_COSTS, Node, NodeId, Tile, TilePos};

/// Costs are finer than keys by this many bits, so that any block cost is met within 0.01%.
/// Within one key, nodes come out in no order, and one may be expanded twice.
const FINE_BITS: u32 = 7;
/// About 446,000 blocks. It leaves room in a `u32` for the dearest single move.
const MAX_COST: u32 = 4_000_000_000;
/// Buffers that have grown beyond this many entries are freed after the search.
const KEPT_CAPACITY: usize = 1 << 21;

#[derive(Default)]
pub(super) struct Buffers {
    open: OpenList,
    costs: Vec<u32>,
    page_of_tile: FxHashMap<TilePos, u32>,
    /// Empty between searches; only its allocation is kept.
    pages: Vec<Page<'static>>,
}

#[derive(Clone, Copy)]
struct Page<'a> {
    tile: &'a Tile,
    at: TilePos,
    /// Where its costs begin.
    base: usize,
    /// The pages of the 3 × 3 tiles around, once they have been looked up.
    around: [u32; 9],
}

pub(super) enum Progress {
    /// The entry that ends a cheapest path.
    Arrived(u32),
    Exhausted,
    Paused,
}

/// One search under way.
pub(super) struct Frontier<'a, T> {
    class: ClassView<'a>,
    target: &'a T,
    buffers: &'a mut Buffers,
    pages: Vec<Page<'a>>,
    /// The cheapest arrival so far, and its cost.
    arrival: Option<(u32, u32)>,
    /// No move out of deep water may end at a greater cost.
    swim_limit: u32,
    pub(super) expanded: u32,
    pub(super) met_unloaded: bool,
    pub(super) too_costly: bool,
}

/// Empties a vector and reuses its allocation for items of another lifetime.
fn recycle<'a>(mut pages: Vec<Page<'_>>) -> Vec<Page<'a>> {
    pages.clear();
    pages.into_iter().map(|_| unreachable!("the vector is empty")).collect()
}

impl Page<'_> {
    fn anchor(&self, node: &Node) -> [i32; 2] {
        let [x, z] = self.at.grid_corner();
        [x + i32::from(node.x), z + i32::from(node.z)]
    }
}

impl<'a, T: Target> Frontier<'a, T> {
    pub(super) fn new(
        buffers: &'a mut Buffers,
        class: ClassView<'a>,
        starts: &[NodeId],
        target: &'a T,
        swim_limit: Option<u32>,
    ) -> Self {
        buffers.costs.clear();
        buffers.page_of_tile.clear();
        let pages = recycle(std::mem::take(&mut buffers.pages));
        let swim_limit = swim_limit.unwrap_or(u32::MAX);
        let mut frontier = Self {
            class,
            target,
            buffers,
            pages,
            arrival: None,
            swim_limit,
            expanded: 0,
            met_unloaded: false,
            too_costly: false,
        };
        let lowest =
            starts.iter().filter_map(|start| frontier.locate(*start)).map(|(_, key)| key).min();
        frontier.buffers.open.reset(lowest.unwrap_or(0));
        for &start in starts {
            if let Some((page, key)) = frontier.locate(start) {
                frontier.buffers.costs[frontier.pages[page as usize].base + start.index as usize] =
                    0;
                frontier
                    .buffers
                    .open
                    .push(key, Entry { page, node: start.index, cost: 0, parent: NONE });
            }
        }
        frontier
    }

    /// A node's page, and its estimate.
    fn locate(&mut self, id: NodeId) -> Option<(u32, u64)> {
        let number = self.page_at(id.tile)?;
        let page = &self.pages[number as usize];
        Some((number, self.target.estimate(page.anchor(&page.tile.graph.nodes[id.index as usize]))))
    }

    fn page_at(&mut self, at: TilePos) -> Option<u32> {
        if let Some(&page) = self.buffers.page_of_tile.get(&at) {
            return Some(page);
        }
        let tile = self.class.tile(at)?;
        let (page, base) = (self.pages.len() as u32, self.buffers.costs.len());
        self.buffers.costs.resize(base + tile.graph.nodes.len(), u32::MAX);
        self.pages.push(Page { tile, at, base, around: [NONE; 9] });
        self.buffers.page_of_tile.insert(at, page);
        Some(page)
    }

    /// Searches on until it has expanded `limit` nodes in all.
    pub(super) fn run(&mut self, limit: u32) -> Progress {
        loop {
            let Some((id, mut entry)) = self.buffers.open.pop() else {
                if let Some((arrival, _)) = self.arrival {
                    return Progress::Arrived(arrival);
                } else if !self.buffers.open.advance() {
                    return Progress::Exhausted;
                }
                continue;
            };
            let mut page = &self.pages[entry.page as usize];
            if self.buffers.costs[page.base + entry.node as usize] != entry.cost {
                continue;
            }
            let mut node = &page.tile.graph.nodes[entry.node as usize];
            if node.is_ghost() {
                let Some(real) = self.cross(entry) else { continue };
                (entry, page) = (real, &self.pages[real.page as usize]);
                node = &page.tile.graph.nodes[entry.node as usize];
            }

            let (anchor, base, key) = (page.anchor(node), page.base, self.buffers.open.key());
            if u64::from(entry.cost >> FINE_BITS) == key
                && self.target.is_reached(
                    NodeId { tile: page.at, index: entry.node },
                    anchor,
                    node.is_afloat(),
                )
            {
                if entry.cost.trailing_zeros() >= FINE_BITS {
                    return Progress::Arrived(id);
                } else if self.arrival.is_none_or(|(_, cost)| entry.cost < cost) {
                    // A slightly cheaper arrival may still wait under the same key.
                    self.arrival = Some((id, entry.cost));
                }
                continue;
            }
            if self.expanded == limit {
                self.buffers.open.push(key, entry);
                return Progress::Paused;
            }
            self.expanded += 1;
            if node.is_plain() && entry.cost < MAX_COST {
                self.expand_plain(id, entry, node, anchor, base);
            } else {
                self.expand(id, entry);
            }
        }
    }

    /// The entry for the real node that a ghost stands for, if this is its cheapest so far.
    fn cross(&mut self, ghost: Entry) -> Option<Entry> {
        let from = &self.pages[ghost.page as usize];
        let crossing = from.tile.graph.crossing(ghost.node);
        let [x, z] = crossing.side.map(i32::from);
        let side = ((z + 1) * 3 + x + 1) as usize;
        let mut page = from.around[side];
        if page == NONE {
            page = self.page_at(from.at.offset([x, z]))?;
            self.pages[ghost.page as usize].around[side] = page;
        }
        let to = &self.pages[page as usize];
        let node = to.tile.graph.arrival(crossing);
        let known = &mut self.buffers.costs[to.base + node as usize];
        (ghost.cost < *known).then(|| {
            *known = ghost.cost;
            Entry { page, node, ..ghost }
        })
    }

    /// All eight comparisons run without a branch: a missing move leads back to the node
    /// itself, which it cannot improve.
    #[inline]
    fn expand_plain(&mut self, id: u32, entry: Entry, node: &Node, [x, z]: [i32; 2], base: usize) {
        let Buffers { open, costs, .. } = &mut *self.buffers;
        let costs = &mut costs[base..];
        let neighbour =
            |direction: usize| entry.node.wrapping_add_signed(node.steps[direction].into());
        let mut improved = 0_u32;
        for (direction, length) in MOVE_COSTS.into_iter().enumerate() {
            improved |=
                u32::from(entry.cost + length < costs[neighbour(direction) as usize]) << direction;
        }
        while improved != 0 {
            let direction = improved.trailing_zeros() as usize % 8;
            improved &= improved - 1;
            let (to, cost) = (neighbour(direction), entry.cost + MOVE_COSTS[direction]);
            costs[to as usize] = cost;
            let [dx, dz] = DIRECTIONS[direction];
            let key = u64::from(cost >> FINE_BITS) + self.target.estimate([x + dx, z + dz]);
            open.push(key, Entry { page: entry.page, node: to, cost, parent: id });
        }
    }

    #[inline(never)]
    fn expand(&mut self, id: u32, entry: Entry) {
        let page = self.pages[entry.page as usize];
        let graph = &page.tile.graph;
        let from = &graph.nodes[entry.node as usize];
        self.met_unloaded |= from.is_frontier();
        let limit = if from.is_afloat() { self.swim_limit } else { u32::MAX };
        graph.moves(entry.node).for_each(|(to, cost)| {
            let cost = entry.cost.saturating_add(cost);
            let known = &mut self.buffers.costs[page.base + to as usize];
            if cost > MAX_COST {
                self.too_costly = true;
            } else if cost < *known && cost <= limit {
                *known = cost;
                let estimate = self.target.estimate(page.anchor(&graph.nodes[to as usize]));
                let reached = Entry { page: entry.page, node: to, cost, parent: id };
                self.buffers.open.push(u64::from(cost >> FINE_BITS) + estimate, reached);
            }
        });
    }

    pub(super) fn cost_of(&self, arrival: u32) -> u32 {
        self.buffers.open.entry(arrival).cost
    }

    pub(super) fn path(&self, arrival: u32) -> Path {
        let open = &self.buffers.open;
        let trail = || {
            let parent = |entry: &Entry| (entry.parent != NONE).then(|| open.entry(entry.parent));
            std::iter::successors(Some(open.entry(arrival)), parent)
        };
        let body = *self.class.body;
        let mut path = Path {
            waypoints: Vec::with_capacity(trail().count()),
            cost: 0.0,
            body,
            tiles: Default::default(),
        };
        let [shift, _] = body.centre([0, 0]);
        for entry in trail() {
            let page = &self.pages[entry.page as usize];
            let graph = &page.tile.graph;
            let [x, z] = page
                .anchor(&graph.nodes[entry.node as usize])
                .map(|value| f64::from(value) + shift);
            path.waypoints.push([x, graph.feet[entry.node as usize], z]);
            if path.tiles.last().is_none_or(|(last, _)| *last != page.at) {
                path.tiles.push((page.at, page.tile.version));
            }
        }
        path.waypoints.reverse();

        // The search counts a diagonal as 99/70; the caller gets its true length.
        let diagonals = path
            .waypoints
            .windows(2)
            .filter(|pair| pair[0][0] != pair[1][0] && pair[0][2] != pair[1][2]);
        let diagonals = diagonals.count() as u32;
        let rest = self.cost_of(arrival) - diagonals * MOVE_COSTS[7];
        path.cost = f64::from(rest) / f64::from(COST_UNIT)
            + f64::from(diagonals) * std::f64::consts::SQRT_2;
        path
    }
}

impl<T> Drop for Frontier<'_, T> {
    fn drop(&mut self) {
        self.buffers.pages = recycle(std::mem::take(&mut self.pages));
        if self.buffers.open.capacity().max(self.buffers.costs.capacity()) > KEPT_CAPACITY {
            *self.buffers = Buffers::default();
        }
    }
}

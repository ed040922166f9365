//! The inner loop of A*, over flat arrays.

use super::Path;
use super::open_list::{Entry, NONE, OpenList};
use super::pages::{Page, PageBuffers, Pages, REACH};
use super::target::Target;
use crate::nav::{Body, COST_UNIT, ClassView, DIRECTIONS, MOVE_COSTS, Node, NodeId};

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
    pages: PageBuffers,
}

impl Buffers {
    pub(super) fn trim(&mut self) {
        if self.open.capacity().max(self.pages.capacity()) > KEPT_CAPACITY {
            *self = Self::default();
        }
    }
}

pub(super) enum Progress {
    /// The entry that ends a cheapest path.
    Arrived(u32),
    Exhausted,
    Paused,
}

/// One search under way.
pub(super) struct Frontier<'a, T> {
    body: &'a Body,
    target: &'a T,
    open: &'a mut OpenList,
    pages: Pages<'a>,
    /// The cheapest arrival so far, and its cost.
    arrival: Option<(u32, u32)>,
    /// No move out of deep water may end at a greater cost.
    swim_limit: u32,
    pub(super) expanded: u32,
    pub(super) met_unloaded: bool,
    pub(super) too_costly: bool,
}

impl<'a, T: Target> Frontier<'a, T> {
    pub(super) fn new(
        buffers: &'a mut Buffers,
        class: ClassView<'a>,
        starts: &[NodeId],
        target: &'a T,
        swim_limit: Option<u32>,
    ) -> Self {
        let (open, mut pages) = (&mut buffers.open, Pages::new(class, &mut buffers.pages));
        let mut keyed = |start: &NodeId| {
            let entry = pages.start_at(*start)?;
            let page = &pages.list[entry.page as usize];
            Some((target.estimate(page.anchor(page.node(entry.slot))), entry))
        };
        open.reset(starts.iter().filter_map(&mut keyed).map(|(key, _)| key).min().unwrap_or(0));
        starts.iter().filter_map(keyed).for_each(|(key, entry)| open.push(key, entry));
        let (body, swim_limit) = (class.body, swim_limit.unwrap_or(u32::MAX));
        Self {
            body,
            target,
            open,
            pages,
            arrival: None,
            swim_limit,
            expanded: 0,
            met_unloaded: false,
            too_costly: false,
        }
    }

    /// Searches on until it has expanded `limit` nodes in all.
    pub(super) fn run(&mut self, limit: u32) -> Progress {
        loop {
            let mut budget = limit - self.expanded;
            let unusual = expand_plain_nodes(
                self.open,
                &self.pages.list,
                &mut self.pages.costs,
                self.target,
                &mut budget,
            );
            self.expanded = limit - budget;
            let progress = match (unusual, self.arrival) {
                (Some((id, entry)), _) => self.visit(id, entry, limit),
                (None, Some((arrival, _))) => Some(Progress::Arrived(arrival)),
                (None, None) => (!self.open.advance()).then_some(Progress::Exhausted),
            };
            if let Some(progress) = progress {
                return progress;
            }
        }
    }

    /// Deals with any node: a ghost, a goal, one with tolls, or the one after the budget.
    fn visit(&mut self, id: u32, entry: Entry, limit: u32) -> Option<Progress> {
        let (page, key) = (&self.pages.list[entry.page as usize], self.open.key());
        let node = page.node(entry.slot);
        if node.is_ghost() {
            self.open.push_near(key, self.pages.cross(entry)?);
        } else if u64::from(entry.cost >> FINE_BITS) == key
            && self.target.is_reached(
                NodeId { tile: page.at, index: entry.slot - page.base },
                page.anchor(node),
                node.is_afloat(),
            )
        {
            if entry.cost.trailing_zeros() >= FINE_BITS {
                return Some(Progress::Arrived(id));
            } else if self.arrival.is_none_or(|(_, cost)| entry.cost < cost) {
                // A slightly cheaper arrival may still wait under the same key.
                self.arrival = Some((id, entry.cost));
            }
        } else if self.expanded == limit {
            self.open.push_near(key, entry);
            return Some(Progress::Paused);
        } else {
            self.expand(id, entry);
        }
        None
    }

    fn expand(&mut self, id: u32, entry: Entry) {
        let page = &self.pages.list[entry.page as usize];
        let from = page.node(entry.slot);
        self.expanded += 1;
        self.met_unloaded |= from.is_frontier();
        let limit = if from.is_afloat() { self.swim_limit } else { u32::MAX };
        page.tile.graph.moves(entry.slot - page.base).for_each(|(to, cost)| {
            let (slot, cost) = (page.base + to, entry.cost.saturating_add(cost));
            let known = &mut self.pages.costs[slot as usize];
            if cost > MAX_COST {
                self.too_costly = true;
            } else if cost < *known && cost <= limit {
                *known = cost;
                let key = u64::from(cost >> FINE_BITS)
                    + self.target.estimate(page.anchor(page.node(slot)));
                self.open.push(key, Entry { page: entry.page, slot, cost, parent: id });
            }
        });
    }

    pub(super) fn cost_of(&self, arrival: u32) -> u32 {
        self.open.entry(arrival).cost
    }

    pub(super) fn path(&self, arrival: u32) -> Path {
        let trail = || {
            let parent =
                |entry: &Entry| (entry.parent != NONE).then(|| self.open.entry(entry.parent));
            std::iter::successors(Some(self.open.entry(arrival)), parent)
        };
        let waypoints = Vec::with_capacity(trail().count());
        let mut path = Path { waypoints, cost: 0.0, body: *self.body, tiles: Default::default() };
        let [shift, _] = self.body.centre([0, 0]);
        for entry in trail() {
            let page = &self.pages.list[entry.page as usize];
            let [x, z] = page.anchor(page.node(entry.slot));
            let feet = page.tile.graph.feet[(entry.slot - page.base) as usize];
            path.waypoints.push([f64::from(x) + shift, feet, f64::from(z) + shift]);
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

/// Where nearly all the time goes: expands the nodes of the current key until there are none,
/// or one needs more than eight steps without tolls. It returns that one.
#[inline(never)]
fn expand_plain_nodes(
    open: &mut OpenList,
    pages: &[Page],
    costs: &mut [u32],
    target: &impl Target,
    budget: &mut u32,
) -> Option<(u32, Entry)> {
    // A node that costs this much has an estimate of 0, so it may be a goal.
    let unusual_cost = (open.key() << FINE_BITS).min(MAX_COST.into()) as u32;
    loop {
        let (id, entry) = open.pop()?;
        let around: &mut [u32; 2 * REACH] =
            costs[entry.slot as usize - REACH..].first_chunk_mut().expect("costs are padded");
        if around[REACH] != entry.cost {
            continue;
        }
        let page = &pages[entry.page as usize];
        let node = page.node(entry.slot);
        if !node.is_plain() || entry.cost >= unusual_cost || *budget == 0 {
            return Some((id, entry));
        }
        *budget -= 1;

        // No branch here depends on the terrain: a missing move leads back to the node itself,
        // which it cannot improve.
        let neighbour = |direction: usize| REACH.wrapping_add_signed(node.steps[direction].into());
        let mut improved = 0_u32;
        for direction in (0..8).rev() {
            improved = 2 * improved
                + u32::from(entry.cost + MOVE_COSTS[direction] < around[neighbour(direction)]);
        }
        let [x, z] = page.anchor(node);
        while improved != 0 {
            let direction = improved.trailing_zeros() as usize % 8;
            improved &= improved - 1;
            let slot = entry.slot.wrapping_add_signed(node.steps[direction].into());
            let (cost, [dx, dz]) = (entry.cost + MOVE_COSTS[direction], DIRECTIONS[direction]);
            around[neighbour(direction)] = cost;
            prefetch_ahead(node, node.steps[direction].into());
            let key = u64::from(cost >> FINE_BITS) + target.estimate([x + dx, z + dz]);
            open.push_near(key, Entry { page: entry.page, slot, cost, parent: id });
        }
    }
}

/// Starts loading the next three nodes in a line. A search is mostly waiting for nodes that it
/// has never touched: in `cargo bench` this makes it about 1.3 times as fast.
#[inline(always)]
fn prefetch_ahead(node: &Node, step: isize) {
    for distance in 1..=3 {
        let ahead = std::ptr::from_ref(node).wrapping_offset(distance * step);
        #[cfg(not(target_arch = "x86_64"))]
        let _ = ahead;
        #[cfg(target_arch = "x86_64")]
        #[expect(unsafe_code, reason = "stable Rust has no safe prefetch")]
        // SAFETY: a prefetch is only a hint, and never faults on any address. It needs SSE,
        // which every x86-64 processor has.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(ahead.cast());
        }
    }
}

//! The inner loop of A*, over flat arrays.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Path;
use super::open_list::{Entry, NONE, OpenList};
use super::pages::{Page, PageBuffers, Pages, REACH};
use super::target::Target;
use crate::nav::{COST_UNIT, ClassView, DIRECTIONS, Hop, Layers, MOVE_COSTS, Node, NodeId, Zone};
use crate::world::{Cell, Column};

/// Costs are finer than keys by this many bits, so that any block cost is met within 0.01%.
/// Within one key, nodes come out in no order, and one may be expanded twice.
pub(super) const FINE_BITS: u32 = 7;
/// About 446,000 blocks. It leaves room in a `u32` for the dearest single move.
const MAX_COST: u32 = 4_000_000_000;
const MAX_UNLOADED: usize = 4096;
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

#[derive(Clone, Copy)]
pub(super) struct Reached {
    pub(super) position: [f64; 3],
    pub(super) cost: u32,
    slot: u32,
}

/// One search under way.
pub(super) struct Frontier<'a, T> {
    target: &'a T,
    open: &'a mut OpenList,
    pages: Pages<'a>,
    /// The cheapest arrival so far, and its cost.
    arrival: Option<(u32, u32)>,
    /// No move out of deep water may end at a greater cost.
    pub(super) swim_limit: u32,
    /// Nor may any other move end at a greater cost than this.
    max_cost: u32,
    pub(super) expanded: u32,
    /// The corners of the chunks that it would have gone on into.
    pub(super) unloaded: IndexSet<Cell, FxBuildHasher>,
    pub(super) too_costly: bool,
}

impl<'a, T: Target> Frontier<'a, T> {
    pub(super) fn new(
        buffers: &'a mut Buffers,
        class: ClassView<'a>,
        layers: &'a Layers,
        starts: &[NodeId],
        target: &'a T,
    ) -> Self {
        let (open, mut pages) = (&mut buffers.open, Pages::new(class, layers, &mut buffers.pages));
        let mut keyed = |start: &NodeId| {
            let entry = pages.start_at(*start)?;
            let page = &pages.list[entry.page as usize];
            Some((target.estimate(page.anchor(page.node(entry.slot))), entry))
        };
        open.reset(starts.iter().filter_map(&mut keyed).map(|(key, _)| key).min().unwrap_or(0));
        starts.iter().filter_map(keyed).for_each(|(key, entry)| open.push(key, entry));
        Self {
            target,
            open,
            pages,
            arrival: None,
            swim_limit: u32::MAX,
            max_cost: MAX_COST,
            expanded: 0,
            unloaded: IndexSet::default(),
            too_costly: false,
        }
    }

    pub(super) fn stay_within(&mut self, cost: f64) {
        self.max_cost = MAX_COST.min((cost * f64::from(COST_UNIT)) as u32);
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
                self.max_cost,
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
        let (page, body) = (&self.pages.list[entry.page as usize], self.pages.class.body);
        let (from, base, graph) = (page.node(entry.slot), page.base, &page.tile.graph);
        self.expanded += 1;
        if from.is_frontier() {
            let [x, z] = page.anchor(from);
            for i in 0..4 {
                let [dx, dz] = [i % 2, i / 2].map(|far| far * (body.cells() + 1) - 1);
                self.note_if_unloaded(x + dx, z + dz);
            }
        }
        let limit = if from.is_afloat() { self.swim_limit } else { u32::MAX };
        for (to, mut cost) in graph.moves(entry.slot - base) {
            let page = &self.pages.list[entry.page as usize];
            if !page.is_plain {
                let (from, to) = (page.stance(entry.slot), page.stance(base + to));
                let diagonal = from.0[0] != to.0[0] && from.0[1] != to.0[1];
                let (zones, length) =
                    (self.pages.extras.zones(&page.extras), MOVE_COSTS[4 * usize::from(diagonal)]);
                let Some(more) = Zone::surcharge(zones, body, from, to, length) else { continue };
                cost = cost.saturating_add(more);
            }
            let cost = entry.cost.saturating_add(cost);
            if cost <= limit {
                self.offer(Entry { page: entry.page, slot: base + to, cost, parent: id });
            }
        }
        let page = &self.pages.list[entry.page as usize];
        if !page.is_plain {
            for hop in self.pages.extras.hops_from(&page.extras, entry.slot - base) {
                self.take(hop, id, entry);
            }
        }
    }

    fn take(&mut self, hop: &'a Hop, id: u32, entry: Entry) {
        let Some(arrivals) = self.pages.extras.arrivals(self.pages.class, hop) else {
            let class = self.pages.class;
            return class
                .unloaded_around(hop.to)
                .for_each(|chunk| self.note_if_unloaded(chunk.x, chunk.z));
        };
        let from = self.pages.list[entry.page as usize].stance(entry.slot);
        for node in arrivals {
            let Some(number) = self.pages.enter(node.tile) else { continue };
            let page = &self.pages.list[number as usize];
            let (slot, zones) = (page.base + node.index, self.pages.extras.zones(&page.extras));
            let more = Zone::surcharge(zones, self.pages.class.body, from, page.stance(slot), 0);
            let Some(cost) = more.map(|more| more.saturating_add(hop.cost)) else { continue };
            let arrival =
                Entry { page: number, slot, cost: entry.cost.saturating_add(cost), parent: id };
            if self.offer(arrival) {
                self.pages.extras.note_taken(arrival, hop);
            }
        }
    }

    /// Keeps an entry if it is the cheapest way to its node so far, and tells whether it is.
    #[inline]
    fn offer(&mut self, entry: Entry) -> bool {
        let known = &mut self.pages.costs[entry.slot as usize];
        if entry.cost > self.max_cost {
            self.too_costly |= *known == u32::MAX;
            return false;
        } else if entry.cost >= *known {
            return false;
        }
        *known = entry.cost;
        let page = &self.pages.list[entry.page as usize];
        let estimate = self.target.estimate(page.anchor(page.node(entry.slot)));
        self.open.push(u64::from(entry.cost >> FINE_BITS) + estimate, entry);
        true
    }

    fn note_if_unloaded(&mut self, x: i32, z: i32) {
        if self.unloaded.len() < MAX_UNLOADED
            && matches!(self.pages.class.blocks.column(x, z), Column::Unloaded)
        {
            self.unloaded.insert(Cell::new(x & !15, 0, z & !15));
        }
    }

    /// Every stance that some path has been found to.
    pub(super) fn reached(&self) -> impl Iterator<Item = Reached> {
        self.pages.list.iter().flat_map(move |page| {
            (page.base..).zip(page.nodes).filter_map(move |(slot, node)| {
                let cost = self.pages.costs[slot as usize];
                (cost <= self.max_cost && !node.is_ghost()).then(|| {
                    let (anchor, feet) = page.stance(slot);
                    let [x, z] = self.pages.class.body.centre(anchor);
                    Reached { position: [x, feet, z], cost, slot }
                })
            })
        })
    }

    pub(super) fn path_to(&self, stance: Reached) -> Option<Path> {
        Some(self.path(self.open.find(stance.slot, stance.cost)?))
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
        let (class, count) = (self.pages.class, trail().count());
        let mut path = Path {
            waypoints: Vec::with_capacity(count),
            cost: 0.0,
            body: *class.body,
            layers: self.pages.extras.layers.clone(),
            links: Vec::new(),
            tiles: Default::default(),
            overlays: class.overlays.version(),
        };
        let [shift, _] = class.body.centre([0, 0]);
        for (waypoint, entry) in (0..count).rev().zip(trail()) {
            let page = &self.pages.list[entry.page as usize];
            let ([x, z], feet) = page.stance(entry.slot);
            path.waypoints.push([f64::from(x) + shift, feet, f64::from(z) + shift]);
            if path.tiles.last().is_none_or(|(last, _)| *last != page.at) {
                path.tiles.push((page.at, page.tile.version));
            }
            if let Some(hop) = self.pages.extras.hop_to(entry) {
                path.links.push((waypoint, hop.name.clone(), hop.link.clone()));
            }
        }
        path.waypoints.reverse();
        path.links.reverse();

        // The search counts a diagonal as 99/70; the caller gets its true length.
        let diagonals = (1..).zip(path.waypoints.windows(2)).filter(|(to, pair)| {
            pair[0][0] != pair[1][0] && pair[0][2] != pair[1][2] && path.link_to(*to).is_none()
        });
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
    max_cost: u32,
    budget: &mut u32,
) -> Option<(u32, Entry)> {
    // A node that costs this much has an estimate of 0, so it may be a goal.
    let unusual_cost = (open.key() << FINE_BITS).min(max_cost.into()) as u32;
    loop {
        let (id, entry) = open.pop()?;
        let around: &mut [u32; 2 * REACH] =
            costs[entry.slot as usize - REACH..].first_chunk_mut().expect("costs are padded");
        if around[REACH] != entry.cost {
            continue;
        }
        let page = &pages[entry.page as usize];
        let node = page.node(entry.slot);
        if !(node.is_plain() & page.is_plain) || entry.cost >= unusual_cost || *budget == 0 {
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

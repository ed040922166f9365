//! A* over flat arrays: the open nodes, and how any node is expanded. Nearly all the time goes
//! to the two inner loops, which deal with plain nodes only.

mod jumping;
mod stepping;
mod trail;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
pub(super) use trail::Reached;

use super::open_list::{Entry, OpenList};
use super::pages::{PageBuffers, Pages};
use super::target::{Bounds, Target};
use crate::nav::{
    Bearings, COST_UNIT, ClassView, FINE_BITS, Hop, Layers, MOVE_COSTS, NodeId, Zone,
};
use crate::world::{Cell, Column};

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

/// One search under way.
pub(super) struct Frontier<'a, T> {
    target: &'a T,
    open: &'a mut OpenList,
    pages: Pages<'a>,
    /// Where the goals are, if it searches by jumps.
    pub(super) window: Option<Bounds>,
    /// The goal's bearings, if it is guided by landmarks.
    pub(super) guide: Option<Bearings>,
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
            Some((target.estimate(page.anchor(entry.column)), entry))
        };
        open.reset(starts.iter().filter_map(&mut keyed).map(|(key, _)| key).min().unwrap_or(0));
        starts.iter().filter_map(keyed).for_each(|(key, entry)| open.push(key, entry));
        Self {
            target,
            open,
            pages,
            window: None,
            guide: None,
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
            let unusual = match self.window {
                Some(window) => self.expand_by_jumps(window, limit),
                None => self.expand_by_steps(limit),
            };
            let progress = match (unusual, self.arrival) {
                (Some((id, entry)), _) => self.visit(id, entry, limit),
                (None, Some((arrival, _))) => Some(Progress::Arrived(arrival)),
                (None, None) => Some(Progress::Exhausted),
            };
            if let Some(progress) = progress {
                return progress;
            }
        }
    }

    /// The next entry that is its node's cheapest. `None` when none is left, or none that could
    /// beat the arrival.
    ///
    /// The landmarks are asked only now, since their answer is slow to load and most entries
    /// never get this far. If they know better, the entry goes back.
    #[inline(always)]
    fn next_entry(&mut self) -> Option<(u32, Entry)> {
        loop {
            let Some((id, entry)) = self.open.pop() else {
                (self.arrival.is_none() && self.open.advance()).then_some(())?;
                continue;
            };
            if self.pages.costs[entry.slot as usize] != entry.cost {
                continue;
            }
            let Some(goal) = &self.guide else { return Some((id, entry)) };
            let page = &self.pages.list[entry.page as usize];
            let Some(bound) = page.bearings[(entry.slot - page.base) as usize].bound_to(goal)
            else {
                continue;
            };
            let key = u64::from(entry.cost >> FINE_BITS) + u64::from(bound);
            if key <= self.open.key() {
                return Some((id, entry));
            }
            self.open.postpone(key, id);
        }
    }

    /// Its estimate is 0, or it costs too much for the inner loops' sums.
    #[inline(always)]
    fn may_be_goal(&self, entry: Entry) -> bool {
        u64::from(entry.cost >> FINE_BITS) >= self.open.key() || entry.cost >= self.max_cost
    }

    /// Deals with any node: a ghost, a goal, one with tolls, or the one after the budget.
    fn visit(&mut self, id: u32, entry: Entry, limit: u32) -> Option<Progress> {
        let (page, key) = (&self.pages.list[entry.page as usize], self.open.key());
        let node = page.node(entry.slot);
        if node.is_ghost() {
            self.open.push(key, self.pages.cross(entry)?);
        } else if u64::from(entry.cost >> FINE_BITS) == key
            && self.target.is_reached(
                NodeId { tile: page.at, index: entry.slot - page.base },
                page.anchor(entry.column),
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
            self.open.push(key, entry);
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
            let [x, z] = page.anchor(entry.column);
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
            if cost <= limit && cost < self.pages.costs[(base + to) as usize] {
                self.offer(self.pages.entry(entry.page, to, cost, id));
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
            let arrival = self.pages.entry(number, node.index, entry.cost.saturating_add(cost), id);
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
        let estimate = self.target.estimate(page.anchor(entry.column));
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
}

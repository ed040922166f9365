//! A* over flat arrays. Nearly all the time goes to the inner loop, which deals with plain nodes
//! only, in one of three ways: on the masks, by a tile's steps, or by its shortcuts.

mod expansion;
mod on_masks;
mod shortcuts;
mod stepping;
mod trail;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
pub(super) use trail::ReachedStance;

use super::bounds::Bounds;
use super::open_list::{Entry, NONE, OpenList};
use super::pages::{PageBuffers, PageKind, Pages};
use super::target::Target;
use crate::nav::{
    BodyView, COST_UNIT, Edge, FINE_BITS, GraphNode, LandmarkDistances, MoveFinder, Stance, TilePos,
};
use crate::pathfinding::request::Request;
use crate::world::Cell;

/// About 446,000 blocks. It leaves room in a `u32` for the dearest single move.
const MAX_COST: u32 = 4_000_000_000;
const MAX_UNLOADED: usize = 4096;
/// Buffers that have grown beyond this many entries are freed after the search.
const KEPT_CAPACITY: usize = 1 << 21;
/// A run pauses after this much work outside the inner loop, however few nodes that was.
const MAX_SLOW_WORK: u64 = 20_000;
/// A search with less work than this is not reported, which keeps the workers from contending.
const MIN_REPORTED_WORK: u64 = 64;

#[derive(Default)]
pub(super) struct FrontierBuffers {
    open: OpenList,
    pages: PageBuffers,
    edges: Vec<Edge>,
}

impl FrontierBuffers {
    pub(super) fn trim(&mut self) {
        if self.open.capacity().max(self.pages.capacity()) > KEPT_CAPACITY {
            *self = Self::default();
        }
    }
}

pub(super) enum FrontierStop {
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
    finder: MoveFinder<'a>,
    edges: &'a mut Vec<Edge>,
    /// Where the goals are, if it crosses tiles by shortcuts. No shortcut passes through there.
    pub(super) window: Option<Bounds>,
    /// The goal's distances, if it is guided by landmarks.
    pub(super) guide: Option<LandmarkDistances>,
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
        buffers: &'a mut FrontierBuffers,
        view: BodyView<'a>,
        request: &'a Request,
        starts: &[Stance],
        target: &'a T,
    ) -> Self {
        let lowest_key = starts.iter().map(|start| target.estimate(start.anchor)).min();
        buffers.open.reset(lowest_key.unwrap_or(0));
        let mut frontier = Self {
            target,
            open: &mut buffers.open,
            pages: Pages::new(view, request, &mut buffers.pages),
            finder: view.finder(),
            edges: &mut buffers.edges,
            window: None,
            guide: None,
            arrival: None,
            swim_limit: u32::MAX,
            max_cost: MAX_COST,
            expanded: 0,
            unloaded: IndexSet::default(),
            too_costly: false,
        };
        for start in starts {
            if let Some(entry) = frontier.pages.entry_anywhere(start, 0, NONE) {
                frontier.offer(entry);
            }
        }
        frontier
    }

    pub(super) fn stay_within(&mut self, cost: f64) {
        self.max_cost = MAX_COST.min((cost * f64::from(COST_UNIT)) as u32);
    }

    pub(super) fn has_reached(&self, stance: &Stance) -> bool {
        self.pages.has_reached(stance)
    }

    /// Tells the builder what the search has cost in each tile. `more` was done beside it.
    pub(super) fn report_work(&self, has_goals: bool, more: Option<(TilePos, u64)>) {
        let tiles = self.pages.list.iter().map(|page| (page.at, page.work)).chain(more);
        if tiles.clone().map(|(_, work)| work).sum::<u64>() >= MIN_REPORTED_WORK {
            self.pages.view.report_work(has_goals, tiles);
        }
    }

    /// Searches on until it has expanded `limit` nodes in all, or sooner if they are slow.
    pub(super) fn run(&mut self, limit: u32) -> FrontierStop {
        let last_work = self.finder.work + MAX_SLOW_WORK;
        loop {
            let stop = match (self.expand_plain_nodes(limit), self.arrival) {
                (Some((id, entry)), _) => self.visit(id, entry, limit),
                (None, Some((arrival, _))) => Some(FrontierStop::Arrived(arrival)),
                (None, None) => Some(FrontierStop::Exhausted),
            };
            match stop {
                Some(stop) => return stop,
                None if self.finder.work > last_work => return FrontierStop::Paused,
                None => {}
            }
        }
    }

    /// The inner loop. It ends when no node is left, or returns one that it cannot expand.
    #[inline(never)]
    fn expand_plain_nodes(&mut self, limit: u32) -> Option<(u32, Entry)> {
        loop {
            let (mut id, mut entry) = self.next_entry()?;
            if GraphNode::is_ghost_at(entry.column) {
                let Some(real) = self.pages.cross(entry) else { continue };
                (id, entry) = (self.open.record(real), real);
            }
            let is_expanded = !self.may_be_goal(entry)
                && self.expanded < limit
                && match (self.pages.list[entry.page as usize].kind, self.window) {
                    (PageKind::Masks, _) => self.step_on_masks(id, entry),
                    (PageKind::Tile, window) => {
                        window.is_some_and(|window| self.take_shortcuts(id, entry, window))
                            || self.step_in_tile(id, entry)
                    }
                    (PageKind::Overlaid, _) => false,
                };
            if !is_expanded {
                return Some((id, entry));
            }
            self.expanded += 1;
            self.pages.list[entry.page as usize].work += 1;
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
            let Some(distances) = self.pages.list[entry.page as usize].distances(entry.slot) else {
                return Some((id, entry));
            };
            let Some(bound) = distances.bound_to(goal) else { continue };
            let key = u64::from(entry.cost >> FINE_BITS) + u64::from(bound);
            if key <= self.open.key() {
                return Some((id, entry));
            }
            self.open.postpone(key, id);
        }
    }

    /// Its estimate is 0, or it costs too much for the inner loop's sums.
    #[inline(always)]
    fn may_be_goal(&self, entry: Entry) -> bool {
        u64::from(entry.cost >> FINE_BITS) >= self.open.key() || entry.cost >= self.max_cost
    }

    /// Deals with any node: a goal, one that is not plain, or the one after the budget.
    fn visit(&mut self, id: u32, entry: Entry, limit: u32) -> Option<FrontierStop> {
        let (stance, key) = (self.stance(entry)?, self.open.key());
        if u64::from(entry.cost >> FINE_BITS) == key
            && self.target.is_reached(&mut self.finder, &stance)
        {
            if entry.cost.trailing_zeros() >= FINE_BITS {
                return Some(FrontierStop::Arrived(id));
            } else if self.arrival.is_none_or(|(_, cost)| entry.cost < cost) {
                // A slightly cheaper arrival may still wait under the same key.
                self.arrival = Some((id, entry.cost));
            }
        } else if self.expanded >= limit {
            self.open.postpone(key, id);
            return Some(FrontierStop::Paused);
        } else {
            self.expand(id, entry, &stance);
        }
        None
    }
}

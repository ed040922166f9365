//! Proves a goal unreachable on land without tiles: collects every stance from which the goal can
//! be reached, until there are no more. It heads for the start, so in open land it soon ends.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::bounds::Bounds;
use super::connectivity::Reachability;
use crate::nav::{BodyView, Layers, MoveFinder, Stance, StanceKey, TilePos};

#[derive(Default)]
pub(super) struct ReverseFlood {
    found: Vec<Stance>,
    seen: FxHashSet<StanceKey>,
    /// Indices into `found`, the nearest to the start first.
    waiting: BinaryHeap<(Reverse<u64>, usize)>,
    start: [i32; 2],
    /// It has come to a chunk that is not loaded, so running out would prove nothing.
    leaks: bool,
    origins: Vec<Stance>,
}

/// How far one call of [`ReverseFlood::run`] goes.
pub(super) struct FloodLimit {
    pub(super) work: u64,
    /// It pauses when it has got out of these.
    pub(super) anchors: Option<Bounds>,
}

impl ReverseFlood {
    pub(super) fn begin(&mut self, start: &Stance, goals: &[Stance]) {
        self.found.clear();
        self.waiting.clear();
        // Clearing costs as much as the table is large, and most floods are tiny.
        self.seen.clear();
        self.seen.shrink_to(1024);
        (self.start, self.leaks) = (start.anchor, false);
        goals.iter().for_each(|goal| self.add(*goal));
    }

    fn add(&mut self, stance: Stance) {
        if self.seen.insert(stance.key()) {
            let distance = Bounds::point(self.start).octile_distance(stance.anchor);
            self.waiting.push((Reverse(distance), self.found.len()));
            self.found.push(stance);
        }
    }

    /// Goes on from where it paused. `is_reached` knows the stances that the start leads to.
    pub(super) fn run(
        &mut self,
        view: BodyView,
        layers: &Layers,
        finder: &mut MoveFinder,
        limit: &FloodLimit,
        is_reached: impl Fn(&Stance) -> bool,
    ) -> Reachability {
        let last_work = finder.work + limit.work;
        while !self.leaks {
            let Some(&(_, index)) = self.waiting.peek() else { return Reachability::Unreachable };
            let stance = self.found[index];
            let is_outside = |bounds: Bounds| bounds.octile_distance(stance.anchor) > 0;
            if is_reached(&stance) {
                return Reachability::Connected;
            } else if finder.work >= last_work || limit.anchors.is_some_and(is_outside) {
                break;
            }
            self.waiting.pop();
            self.add_moves_into(finder, &stance);
            if !view.overlays.hops().is_empty() {
                self.add_links_into(view, layers, finder, &stance);
            }
        }
        Reachability::Unknown
    }

    fn add_moves_into(&mut self, finder: &mut MoveFinder, to: &Stance) {
        let mut origins = std::mem::take(&mut self.origins);
        self.leaks |= finder.origins(to, |from| self.seen.contains(&from.key()), &mut origins);
        origins.drain(..).for_each(|from| self.add(from));
        self.origins = origins;
    }

    /// Regions only take moves away, so they are ignored.
    fn add_links_into(
        &mut self,
        view: BodyView,
        layers: &Layers,
        finder: &mut MoveFinder,
        to: &Stance,
    ) {
        for hop in view.overlays.hops_into(TilePos::of(to.anchor)) {
            finder.work += 1;
            let is_here = Bounds::of_cell(view.body, hop.to).octile_distance(to.anchor) == 0;
            if is_here
                && layers.admits(&hop.link.layers)
                && finder
                    .link_stances(hop.to)
                    .is_some_and(|ends| ends.iter().any(|end| end.is_at(to)))
            {
                let starts = finder.link_stances(hop.from);
                self.leaks |= starts.is_none();
                starts.into_iter().flatten().for_each(|start| self.add(start));
            }
        }
    }
}

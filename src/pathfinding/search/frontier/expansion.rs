//! Expands any node, however it has to be done: with penalties, doors, ladders, jumps, regions,
//! links or surcharges.

use super::{Frontier, MAX_UNLOADED};
use crate::nav::{FINE_BITS, Hop, JumpChoice, MOVE_COSTS, Stance, Tile, Zone};
use crate::pathfinding::search::open_list::{ANY_HEADING, Entry};
use crate::pathfinding::search::pages::PageKind;
use crate::pathfinding::search::target::Target;
use crate::world::Cell;

/// How many columns apart two anchors are.
fn span(from: [i32; 2], to: [i32; 2]) -> u32 {
    from[0].abs_diff(to[0]).max(from[1].abs_diff(to[1]))
}

impl<'a, T: Target> Frontier<'a, T> {
    pub(super) fn stance(&mut self, entry: Entry) -> Option<Stance> {
        let page = &self.pages.list[entry.page as usize];
        let (anchor, feet) = (page.anchor(entry.column), self.pages.feet(entry));
        if page.tile.is_some() {
            return Some(Stance {
                afloat: page.node(entry.slot).is_afloat(),
                ..Stance::at(anchor, feet)
            });
        }
        // To be afloat matters only to a body that cannot swim.
        match self.finder.body.swims {
            true => Some(Stance::at(anchor, feet)),
            false => self.finder.stance(anchor, feet),
        }
    }

    pub(super) fn expand(&mut self, id: u32, entry: Entry, from: &Stance) {
        let before = self.finder.work;
        let page = &self.pages.list[entry.page as usize];
        let (tile, kind) = (page.tile, page.kind);
        if tile.is_none() || page.node(entry.slot).is_frontier() {
            self.note_unloaded(self.finder.unloaded_beside(from.anchor));
        }
        // A tile lacks the jumps that only dear ground makes useful.
        let needs_all_jumps = kind == PageKind::Overlaid && self.finder.body.jump > 0;
        match tile {
            _ if needs_all_jumps => self.expand_on_blocks(id, entry, from, JumpChoice::All),
            Some(tile) => self.expand_in_tile(id, entry, from, tile),
            None => self.expand_on_blocks(id, entry, from, JumpChoice::Useful),
        }
        if kind == PageKind::Overlaid {
            let share = &self.pages.list[entry.page as usize].overlays;
            for hop in self.pages.overlays.hops_from(share, from) {
                self.take(hop, id, entry, from);
            }
        }
        self.expanded += 1;
        self.pages.list[entry.page as usize].work += 1 + self.finder.work - before;
    }

    fn expand_in_tile(&mut self, id: u32, entry: Entry, from: &Stance, tile: &Tile) {
        let base = self.pages.list[entry.page as usize].base;
        for (index, cost) in tile.graph.moves(entry.slot - base) {
            let node = &tile.graph.nodes[index as usize];
            let (slot, column) = (base + index, [node.x, node.z]);
            let next = Entry { slot, cost, parent: id, column, heading: ANY_HEADING, ..entry };
            self.offer_move(entry, from, next);
        }
        for jump in tile.graph.far_jumps_of(entry.slot - base) {
            if let Some(next) = self.pages.entry_anywhere(&jump.to, jump.cost, id) {
                self.offer_move(entry, from, next);
            }
        }
    }

    fn expand_on_blocks(&mut self, id: u32, entry: Entry, from: &Stance, jumps: JumpChoice) {
        let mut edges = std::mem::take(self.edges);
        self.finder.moves(from, jumps, &mut edges);
        for edge in &edges {
            let next = match span(from.anchor, edge.to.anchor) {
                0 | 1 => self.pages.entry_in(entry.page, &edge.to, edge.cost, id),
                _ => self.pages.entry_anywhere(&edge.to, edge.cost, id),
            };
            if let Some(next) = next {
                self.offer_move(entry, from, next);
            }
        }
        *self.edges = edges;
    }

    /// `next` has the cost of the move alone.
    #[inline]
    fn offer_move(&mut self, entry: Entry, from: &Stance, mut next: Entry) {
        next.cost = next.cost.saturating_add(entry.cost);
        let may_improve = next.cost <= self.pages.costs[next.slot as usize];
        if may_improve && self.pages.list[entry.page as usize].kind == PageKind::Overlaid {
            let Some(more) = self.surcharge(entry, from, next) else { return };
            next.cost = next.cost.saturating_add(more);
        }
        if !from.afloat || next.cost <= self.swim_limit {
            self.offer(next);
        }
    }

    /// What regions and the request add to a move or a jump. `None` if it may not be made.
    fn surcharge(&mut self, entry: Entry, from: &Stance, next: Entry) -> Option<u32> {
        let (from, to) =
            ((from.anchor, from.feet), (self.pages.anchor(next), self.pages.feet(next)));
        let columns = span(from.0, to.0);
        let is_diagonal = from.0[0] != to.0[0] && from.0[1] != to.0[1];
        let length = columns.max(1) * MOVE_COSTS[4 * usize::from(is_diagonal)];
        let zones = self.pages.overlays.zones(&self.pages.list[entry.page as usize].overlays);
        let in_regions = Zone::surcharge(zones, self.finder.body, from, to, length)?;
        let own = match &mut self.pages.overlays.surcharges {
            None => 0,
            Some(own) if columns > 1 => own.of_jump(&self.finder, from, to, length),
            Some(own) => own.of_move(&mut self.finder, from, to, length),
        };
        Some(in_regions.saturating_add(own))
    }

    fn take(&mut self, hop: &'a Hop, id: u32, entry: Entry, from: &Stance) {
        let Some(arrivals) = self.finder.link_stances(hop.to) else {
            return self.note_unloaded(self.finder.unloaded_around(hop.to));
        };
        for to in arrivals {
            let cost = entry.cost.saturating_add(hop.cost);
            let Some(mut arrival) = self.pages.entry_anywhere(&to, cost, id) else { continue };
            let zones = self.pages.overlays.zones(&self.pages.list[arrival.page as usize].overlays);
            let (from, to) = ((from.anchor, from.feet), (to.anchor, to.feet));
            let Some(more) = Zone::surcharge(zones, self.finder.body, from, to, 0) else {
                continue;
            };
            let surcharges = self.pages.overlays.surcharges.as_ref();
            let own = surcharges.map_or(0, |it| it.of_link(&self.finder, from, to));
            arrival.cost = cost.saturating_add(more).saturating_add(own);
            if self.offer(arrival) {
                self.pages.overlays.note_taken(arrival, hop);
            }
        }
    }

    /// Keeps an entry if it is the cheapest way to its node so far, and tells whether it is.
    #[inline]
    pub(super) fn offer(&mut self, entry: Entry) -> bool {
        let known = &mut self.pages.costs[entry.slot as usize];
        if entry.cost >= *known && entry.cost != u32::MAX {
            return false;
        } else if entry.cost > self.max_cost {
            self.too_costly |= *known == u32::MAX;
            return false;
        }
        *known = entry.cost;
        let estimate = self.target.estimate(self.pages.anchor(entry));
        self.open.push(u64::from(entry.cost >> FINE_BITS) + estimate, entry);
        true
    }

    fn note_unloaded(&mut self, corners: impl Iterator<Item = Cell>) {
        for corner in corners {
            if self.unloaded.len() < MAX_UNLOADED {
                self.unloaded.insert(corner);
            }
        }
    }
}

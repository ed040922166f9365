//! The inner loop where the tiles have jumps.

use super::Frontier;
use crate::nav::{DIRECTIONS, FINE_BITS, Jumps, MOVE_COSTS, Node};
use crate::pathfinding::open_list::Entry;
use crate::pathfinding::target::{Bounds, Target};

impl<T: Target> Frontier<'_, T> {
    /// Expands nodes until none is left, or one needs more than its jumps. It returns
    /// that one. No jump passes through `window`, which holds the goals.
    #[inline(never)]
    pub(super) fn expand_by_jumps(&mut self, window: Bounds, limit: u32) -> Option<(u32, Entry)> {
        loop {
            let (mut id, mut entry) = self.next_entry()?;
            if Node::is_ghost_at(entry.column) {
                let Some(real) = self.pages.cross(entry) else { continue };
                (id, entry) = (self.open.record(real), real);
            }
            match self.pages.list[entry.page as usize].jumps(entry.slot) {
                Some(jumps)
                    if !jumps.is_unusual() && !self.may_be_goal(entry) && self.expanded < limit =>
                {
                    self.expanded += 1;
                    self.jump_from(id, entry, jumps, window);
                }
                _ => return Some((id, entry)),
            }
        }
    }

    #[inline(always)]
    fn jump_from(&mut self, id: u32, entry: Entry, jumps: &Jumps, window: Bounds) {
        let page = &self.pages.list[entry.page as usize];
        let (anchor, is_near_goal) = (page.anchor(entry.column), page.overlaps(window));
        let mut directions = jumps.onward.get(entry.heading as usize).copied().unwrap_or(u8::MAX);
        while directions != 0 {
            let direction = directions.trailing_zeros() as usize % 8;
            directions &= directions - 1;
            let (span, heading) = (jumps.spans[direction], DIRECTIONS[direction]);
            let to_the_goal =
                if is_near_goal { window.moves_to_line_up(anchor, heading) } else { i32::MAX };
            let (length, slot) = if to_the_goal <= span.length() {
                (
                    to_the_goal,
                    (0..to_the_goal).fold(entry.slot, |slot, _| page.step(slot, direction)),
                )
            } else if span.is_live() {
                (span.length(), entry.slot.wrapping_add_signed(jumps.ends[direction].into()))
            } else {
                continue;
            };
            let cost = entry.cost + length as u32 * MOVE_COSTS[direction];
            let known = &mut self.pages.costs[slot as usize];
            if cost < *known {
                *known = cost;
                let column =
                    [0, 1].map(|i| (i32::from(entry.column[i]) + length * heading[i]) as u8);
                page.prefetch_jumps(slot);
                if self.guide.is_some() {
                    page.prefetch_bearings(slot);
                }
                let key = u64::from(cost >> FINE_BITS) + self.target.estimate(page.anchor(column));
                let next = Entry {
                    page: entry.page,
                    slot,
                    cost,
                    parent: id,
                    column,
                    heading: direction as u8,
                };
                self.open.push(key, next);
            }
        }
    }
}

//! The inner loop's step in a tile, by its shortcuts.

use super::Frontier;
use crate::nav::{DIRECTIONS, FINE_BITS, MOVE_COSTS};
use crate::pathfinding::search::bounds::Bounds;
use crate::pathfinding::search::open_list::Entry;
use crate::pathfinding::search::target::Target;

impl<T: Target> Frontier<'_, T> {
    /// Expands a node that has shortcuts, and tells whether it was one. No shortcut passes through
    /// `window`, which holds the goals.
    #[inline(always)]
    pub(super) fn take_shortcuts(&mut self, id: u32, entry: Entry, window: Bounds) -> bool {
        let page = &self.pages.list[entry.page as usize];
        let shortcuts = page.shortcuts(entry.slot);
        if shortcuts.is_unusual() {
            return false;
        }
        let (anchor, is_near_goal) = (page.anchor(entry.column), page.overlaps(window));
        let mut directions =
            shortcuts.onward.get(entry.heading as usize).copied().unwrap_or(u8::MAX);
        while directions != 0 {
            let direction = directions.trailing_zeros() as usize % 8;
            directions &= directions - 1;
            let (span, heading) = (shortcuts.spans[direction], DIRECTIONS[direction]);
            let to_the_goal =
                if is_near_goal { window.moves_to_line_up(anchor, heading) } else { i32::MAX };
            let (length, slot) = if to_the_goal <= span.length() {
                (
                    to_the_goal,
                    (0..to_the_goal).fold(entry.slot, |slot, _| page.step(slot, direction)),
                )
            } else if span.is_live() {
                (span.length(), entry.slot.wrapping_add_signed(shortcuts.ends[direction].into()))
            } else {
                continue;
            };
            let cost = entry.cost + length as u32 * MOVE_COSTS[direction];
            let known = &mut self.pages.costs[slot as usize];
            if cost < *known {
                *known = cost;
                let column =
                    [0, 1].map(|i| (i32::from(entry.column[i]) + length * heading[i]) as u8);
                page.prefetch_shortcuts(slot);
                if self.guide.is_some() {
                    page.prefetch_distances(slot);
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
        true
    }
}

//! The inner loop where the tiles have no jumps, or every stance has to be visited.

use super::Frontier;
use crate::nav::{DIRECTIONS, FINE_BITS, MOVE_COSTS};
use crate::pathfinding::open_list::{ANY_HEADING, Entry};
use crate::pathfinding::pages::REACH;
use crate::pathfinding::target::Target;
use crate::threads::prefetch;

impl<T: Target> Frontier<'_, T> {
    /// Expands nodes until none is left, or one needs more than eight steps without
    /// tolls. It returns that one.
    #[inline(never)]
    pub(super) fn expand_by_steps(&mut self, limit: u32) -> Option<(u32, Entry)> {
        loop {
            let (id, entry) = self.next_entry()?;
            let page = &self.pages.list[entry.page as usize];
            let node = page.node(entry.slot);
            if !(node.is_plain() & page.is_plain)
                || self.may_be_goal(entry)
                || self.expanded == limit
            {
                return Some((id, entry));
            }
            self.expanded += 1;

            // No branch here depends on the terrain: a missing move leads back to the node itself,
            // which it cannot improve.
            let around: &mut [u32; 2 * REACH] = self.pages.costs[entry.slot as usize - REACH..]
                .first_chunk_mut()
                .expect("costs are padded");
            let neighbour =
                |direction: usize| REACH.wrapping_add_signed(node.steps[direction].into());
            let mut improved = 0_u32;
            for direction in (0..8).rev() {
                improved = 2 * improved
                    + u32::from(entry.cost + MOVE_COSTS[direction] < around[neighbour(direction)]);
            }
            while improved != 0 {
                let direction = improved.trailing_zeros() as usize % 8;
                improved &= improved - 1;
                let step = node.steps[direction];
                let (slot, cost) = (
                    entry.slot.wrapping_add_signed(step.into()),
                    entry.cost + MOVE_COSTS[direction],
                );
                around[neighbour(direction)] = cost;
                // The next three nodes in a line.
                (1..=3).for_each(|ahead| {
                    prefetch(std::ptr::from_ref(node).wrapping_offset(ahead * step as isize))
                });
                let column = [0, 1]
                    .map(|i| entry.column[i].wrapping_add_signed(DIRECTIONS[direction][i] as i8));
                let key = u64::from(cost >> FINE_BITS) + self.target.estimate(page.anchor(column));
                let next = Entry {
                    page: entry.page,
                    slot,
                    cost,
                    parent: id,
                    column,
                    heading: ANY_HEADING,
                };
                self.open.push(key, next);
            }
        }
    }
}

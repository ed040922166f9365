//! The inner loop's step in a tile, where it has no shortcuts, or has to visit every stance.

use super::Frontier;
use crate::nav::{DIRECTIONS, FINE_BITS, MOVE_COSTS};
use crate::pathfinding::search::open_list::{ANY_HEADING, Entry};
use crate::pathfinding::search::pages::REACH;
use crate::pathfinding::search::target::Target;
use crate::util::prefetch;

impl<T: Target> Frontier<'_, T> {
    /// Expands a node that has no moves but its steps, and tells whether it was one.
    #[inline(always)]
    pub(super) fn step_in_tile(&mut self, id: u32, entry: Entry) -> bool {
        let page = &self.pages.list[entry.page as usize];
        let node = page.node(entry.slot);
        if !node.has_only_steps() || node.is_afloat() && self.swim_limit != u32::MAX {
            return false;
        }
        let mut costs = MOVE_COSTS.map(|length| entry.cost + length);
        if let Some(tile) = page.tile.filter(|_| !node.is_plain()) {
            let index = (entry.slot - page.base) as usize;
            for (cost, step) in costs.iter_mut().zip(node.steps) {
                *cost += tile.graph.penalties[index.wrapping_add_signed(step.into())];
            }
        }

        // No branch here depends on the terrain: a missing move leads back to the node itself,
        // which it cannot improve.
        let around: &mut [u32; 2 * REACH] = self.pages.costs[entry.slot as usize - REACH..]
            .first_chunk_mut()
            .expect("costs are padded");
        let neighbour = |direction: usize| REACH.wrapping_add_signed(node.steps[direction].into());
        let mut improved = 0_u32;
        for direction in (0..8).rev() {
            improved = 2 * improved + u32::from(costs[direction] < around[neighbour(direction)]);
        }
        while improved != 0 {
            let direction = improved.trailing_zeros() as usize % 8;
            improved &= improved - 1;
            let step = node.steps[direction];
            let (slot, cost) = (entry.slot.wrapping_add_signed(step.into()), costs[direction]);
            around[neighbour(direction)] = cost;
            // The next three nodes in a line.
            (1..=3).for_each(|ahead| {
                prefetch(std::ptr::from_ref(node).wrapping_offset(ahead * step as isize))
            });
            let column =
                [0, 1].map(|i| entry.column[i].wrapping_add_signed(DIRECTIONS[direction][i] as i8));
            let key = u64::from(cost >> FINE_BITS) + self.target.estimate(page.anchor(column));
            let next =
                Entry { page: entry.page, slot, cost, parent: id, column, heading: ANY_HEADING };
            self.open.push(key, next);
        }
        true
    }
}

//! The inner loop's step on land that has no tile.

use wide::{i16x8, u32x8};

use super::Frontier;
use crate::nav::{DIRECTIONS, FINE_BITS, GRID};
use crate::pathfinding::search::open_list::{ANY_HEADING, Entry};
use crate::pathfinding::search::pages::{FRACTIONAL, VACANT};
use crate::pathfinding::search::target::Target;

/// The slots of a column's neighbours lie within this many of its own.
const SPAN: usize = GRID + 1;

/// The slot of the neighbour in a direction, counted from the first neighbour's.
#[inline(always)]
fn neighbour(direction: usize) -> usize {
    let [x, z] = DIRECTIONS[direction];
    SPAN.wrapping_add_signed((z * GRID as i32 + x) as isize)
}

/// What a list by slot holds for each neighbour.
#[inline(always)]
fn of_neighbours<T: Copy + Default>(by_slot: &[T], first: usize) -> [T; 8] {
    let (around, mut values) = (&by_slot[first..first + 2 * SPAN + 1], [T::default(); 8]);
    for (direction, value) in values.iter_mut().enumerate() {
        *value = around[neighbour(direction)];
    }
    values
}

impl<T: Target> Frontier<'_, T> {
    /// Expands a node among plain cubes and water, and tells whether it was one.
    #[inline(always)]
    pub(super) fn step_on_masks(&mut self, id: u32, entry: Entry) -> bool {
        let page = &self.pages.list[entry.page as usize];
        let (anchor, feet) = (page.anchor(entry.column), self.pages.heights[entry.slot as usize]);
        if feet == FRACTIONAL {
            return false;
        }
        let Some(moves) = self.finder.plain_moves(anchor, feet.into()) else { return false };

        // No branch here depends on the terrain. A column whose slot is another stance's counts
        // as improved, for the loop below to sort out.
        let first = page.column_slot(entry.column) as usize - SPAN;
        let offered = u32x8::splat(entry.cost) + moves.costs;
        let cheaper = offered.simd_lt(u32x8::from(of_neighbours(&self.pages.costs, first)));
        let other = moves.feet.simd_ne(i16x8::from(of_neighbours(&self.pages.heights, first)));
        let mut improved = moves.directions & (cheaper.to_bitmask() | other.to_bitmask());
        while improved != 0 {
            let direction = improved.trailing_zeros() as usize % 8;
            improved &= improved - 1;
            let ([dx, dz], [x, z]) = (DIRECTIONS[direction], entry.column);
            let column = [x.wrapping_add_signed(dx as i8), z.wrapping_add_signed(dz as i8)];
            let (feet, cost) = (moves.feet.as_array()[direction], offered.as_array()[direction]);
            let mut slot = first + neighbour(direction);
            let owner = &mut self.pages.heights[slot];
            if (*owner == feet) | (*owner == VACANT) {
                *owner = feet;
            } else {
                slot = self.pages.claim(entry.page, column, feet.into()) as usize;
                if cost >= self.pages.costs[slot] {
                    continue;
                }
            }
            self.pages.costs[slot] = cost;
            let estimate = self.target.estimate([anchor[0] + dx, anchor[1] + dz]);
            let (page, slot) = (entry.page, slot as u32);
            let next = Entry { page, slot, cost, parent: id, column, heading: ANY_HEADING };
            self.open.push(u64::from(cost >> FINE_BITS) + estimate, next);
        }
        true
    }
}

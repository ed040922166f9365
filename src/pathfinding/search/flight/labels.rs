//! What a side of the search has found in a brick.

use super::airspace::{Node, PLACES};
use super::paged::Page;

pub(super) const UNREACHED: u32 = u32::MAX;

/// The cheapest known way to each place of a brick: its cost, and the direction of its last move.
pub(super) struct Labels {
    pub(super) costs: [u32; PLACES],
    pub(super) headings: [u8; PLACES],
}

impl Labels {
    /// Keeps a way if it is the cheapest so far, and tells whether it is.
    #[inline(always)]
    pub(super) fn improve(&mut self, node: Node, cost: u32, heading: usize) -> bool {
        let is_cheaper = cost < self.costs[node.index()];
        if is_cheaper {
            self.costs[node.index()] = cost;
            self.headings[node.index()] = heading as u8;
        }
        is_cheaper
    }
}

impl Page for Labels {
    const EMPTY: Self = Self { costs: [UNREACHED; PLACES], headings: [0; PLACES] };
}

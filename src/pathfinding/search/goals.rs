//! The stances at which a request with goal cells is satisfied.
//!
//! With a tolerance there can be thousands, each of which takes a line of sight to confirm. So a
//! stance is tested when the search gets to it, and they are listed only for a long search.

use std::cell::Cell as Counter;

use super::bounds::Bounds;
use crate::nav::{BodyView, MoveFinder, NotLoaded, Stance};
use crate::world::Cell;

/// The most work that one request spends on finding and testing its goals: about a second.
const MAX_WORK: u64 = 10_000_000;

#[derive(Default)]
pub(super) struct GoalSet {
    /// The cells that lie in the loaded world, if there is a tolerance.
    cells: Vec<Cell>,
    tolerance: i32,
    /// The cells' own stances, ordered by anchor.
    own: Vec<Stance>,
    /// For each cell that may have any: where its stances lie.
    pub(super) bounds: Vec<Bounds>,
    /// How many cells lie outside the loaded world.
    pub(super) unloaded: usize,
    /// The last cell is on the main floor of a tile, so it is hardly in a pen.
    pub(super) is_on_surface: bool,
    work: Counter<u64>,
}

impl GoalSet {
    /// Returns false if that was cancelled, or took too much work.
    pub(super) fn locate(
        &mut self,
        view: BodyView,
        finder: &mut MoveFinder,
        cells: &[Cell],
        tolerance: u32,
        cancelled: &dyn Fn() -> bool,
    ) -> bool {
        self.cells.clear();
        self.own.clear();
        self.bounds.clear();
        (self.tolerance, self.unloaded) = (tolerance as i32, 0);
        for (index, &cell) in cells.iter().enumerate() {
            if index > 0 && (finder.work > MAX_WORK || cancelled()) {
                return false;
            }
            let first = self.own.len();
            let cached = view.cached_stances(cell, &mut self.own);
            self.is_on_surface = cached == Some(true);
            let located =
                if cached.is_some() { Ok(()) } else { finder.goal_stances(cell, &mut self.own) };
            match located {
                Err(NotLoaded) => self.unloaded += 1,
                Ok(()) if tolerance == 0 => self.bounds.extend(Bounds::around(&self.own[first..])),
                Ok(()) => {
                    self.cells.push(cell);
                    self.bounds.push(Bounds::of_cell(finder.body, cell).grown(self.tolerance));
                }
            }
        }
        self.own.sort_unstable_by_key(|stance| stance.anchor);
        self.work.set(finder.work);
        true
    }

    /// The search has to end as one whose budget has run out.
    pub(super) fn has_taken_too_long(&self) -> bool {
        self.work.get() > MAX_WORK
    }

    #[inline]
    pub(super) fn contains(&self, finder: &mut MoveFinder, stance: &Stance) -> bool {
        let from_anchor = &self.own[self.own.partition_point(|own| own.anchor < stance.anchor)..];
        let mut at_anchor = from_anchor.iter().take_while(|own| own.anchor == stance.anchor);
        if at_anchor.any(|own| own.has_feet_at(stance.feet)) {
            return true;
        }
        let before = finder.work;
        finder.work += self.cells.len() as u64 / 32;
        let mut cells = self.cells.iter();
        let sees_one = cells
            .any(|&cell| finder.is_near(stance, cell, self.tolerance) && finder.sees(stance, cell));
        self.work.update(|work| work + finder.work - before);
        sees_one
    }

    /// The stances of the cells themselves, which are all that there are without a tolerance.
    pub(super) fn own(&self) -> &[Stance] {
        &self.own
    }

    /// How many anchors have to be looked at to [`list`](Self::list) the stances.
    pub(super) fn anchors_to_list(&self) -> u64 {
        self.cells.len() as u64 * (2 * self.tolerance as u64 + 1).pow(2)
    }

    /// Replaces `found` with all the stances, and tells whether `allowance` was enough work.
    pub(super) fn list(
        &self,
        finder: &mut MoveFinder,
        allowance: u64,
        found: &mut Vec<Stance>,
    ) -> bool {
        found.clone_from(&self.own);
        let limit = finder.work + allowance;
        self.anchors_to_list() <= allowance
            && self.cells.iter().all(|&cell| {
                finder.anchors(cell, self.tolerance).all(|anchor| {
                    finder.stances_in_sight(anchor, cell, self.tolerance, found);
                    finder.work <= limit
                })
            })
    }
}

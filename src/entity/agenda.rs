//! When each entity next needs the tick.

use std::time::Duration;

use super::TICKS_PER_SECOND;
use crate::world::EntityId;

/// Each entity measures its distance to the players once in this many ticks.
pub(super) const RANGE_CHECK_TICKS: u64 = TICKS_PER_SECOND as u64;

/// All that the tick reads of one that sleeps.
pub(super) struct Agenda {
    pub(super) thinks_at: Duration,
    pub(super) moves: bool,
    /// How many ticks its body may yet skip, and how many it has skipped.
    pub(super) may_skip: u8,
    skipped: u8,
    /// Its place in the round of range checks.
    pub(super) turn: u8,
}

impl Agenda {
    pub(super) fn new(id: EntityId) -> Self {
        let turn = (id.0 % RANGE_CHECK_TICKS) as u8;
        Self { thinks_at: Duration::ZERO, moves: true, may_skip: 0, skipped: 0, turn }
    }

    pub(super) fn wake(&mut self) {
        self.thinks_at = Duration::ZERO;
        self.stir();
    }

    /// Wakes its body alone.
    pub(super) fn stir(&mut self) {
        (self.moves, self.may_skip) = (true, 0);
    }

    /// How many steps its body takes in this tick.
    pub(super) fn steps_due(&mut self) -> u8 {
        if self.may_skip > 0 {
            (self.may_skip, self.skipped) = (self.may_skip - 1, self.skipped + 1);
            return 0;
        }
        std::mem::take(&mut self.skipped) + 1
    }
}

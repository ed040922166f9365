//! When each entity next needs the tick.

use std::time::Duration;

use super::TICKS_PER_SECOND;
use crate::world::EntityId;

/// Each entity measures its distance to the players once in this many ticks.
pub(super) const RANGE_CHECK_TICKS: u64 = TICKS_PER_SECOND as u64;

/// When an entity next needs its AI or its physics run. Kept apart from the entity, so that the
/// tick skips sleepers without loading them.
pub(super) struct WakeSchedule {
    pub(super) thinks_at: Duration,
    /// False while the body is at rest with nowhere to go.
    pub(super) moves: bool,
    /// How many ticks its movement may still be put off, and how many it has been put off. Walkers
    /// far from players take several steps at once.
    pub(super) may_skip: u8,
    skipped: u8,
    /// The tick, modulo `RANGE_CHECK_TICKS`, in which it measures its distance to the players.
    pub(super) turn: u8,
}

impl WakeSchedule {
    pub(super) fn new(id: EntityId) -> Self {
        let turn = (id.0 % RANGE_CHECK_TICKS) as u8;
        Self { thinks_at: Duration::ZERO, moves: true, may_skip: 0, skipped: 0, turn }
    }

    pub(super) fn wake(&mut self) {
        self.thinks_at = Duration::ZERO;
        self.wake_body();
    }

    /// Runs its movement in the next tick, and lets its AI sleep on.
    pub(super) fn wake_body(&mut self) {
        (self.moves, self.may_skip) = (true, 0);
    }

    /// How many movement steps the entity takes in this tick: 0, or all that were put off.
    pub(super) fn steps_due(&mut self) -> u8 {
        if self.may_skip > 0 {
            self.may_skip -= 1;
            self.skipped += 1;
            return 0;
        }
        std::mem::take(&mut self.skipped) + 1
    }
}

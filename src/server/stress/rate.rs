//! Spreads a rate over the ticks.

use crate::entity::TICKS_PER_SECOND;

/// Turns a count a second into a count for each tick, and carries the remainder over.
#[derive(Default)]
pub(super) struct Rate {
    owed: u64,
}

impl Rate {
    pub(super) fn due(&mut self, per_second: u64) -> u64 {
        self.owed += per_second;
        let due = self.owed / u64::from(TICKS_PER_SECOND);
        self.owed %= u64::from(TICKS_PER_SECOND);
        due
    }
}

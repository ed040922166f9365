//! Splits the time of a tick among the systems and the mods that spent it.

use std::sync::Arc;
use std::time::Duration;

use super::Clock;

/// A stopwatch whose every lap is charged to a name.
pub(crate) struct Laps {
    clock: Arc<dyn Clock>,
    last: Duration,
    /// Since the last reset.
    pub(crate) ticks: u64,
    /// In the order of their first laps.
    pub(crate) accounts: Vec<Account>,
}

pub(crate) struct Account {
    pub(crate) name: String,
    pub(crate) is_mod: bool,
    pub(crate) total: Duration,
    pub(crate) longest: Duration,
}

impl Laps {
    pub(crate) fn new(clock: Arc<dyn Clock>) -> Self {
        Self { last: clock.now(), clock, ticks: 0, accounts: Vec::new() }
    }

    /// Begins a tick. The time since the last lap is charged to nobody.
    pub(crate) fn start(&mut self) {
        self.last = self.clock.now();
        self.ticks += 1;
    }

    /// Charges the time since the last lap to a system.
    pub(crate) fn lap(&mut self, system: &str) {
        self.charge(system, false);
    }

    /// Charges the time since the last lap to a mod.
    pub(crate) fn lap_mod(&mut self, modid: &str) {
        self.charge(modid, true);
    }

    pub(crate) fn reset(&mut self) {
        self.ticks = 0;
        self.accounts.clear();
    }

    fn charge(&mut self, name: &str, is_mod: bool) {
        let now = self.clock.now();
        let time = now.saturating_sub(std::mem::replace(&mut self.last, now));
        match self.accounts.iter_mut().find(|own| own.is_mod == is_mod && own.name == name) {
            Some(account) => {
                account.total += time;
                account.longest = account.longest.max(time);
            }
            None => self.accounts.push(Account {
                name: name.into(),
                is_mod,
                total: time,
                longest: time,
            }),
        }
    }
}

//! Splits the time of a tick among the systems and the mods that spent it.

use std::sync::Arc;
use std::time::Duration;

use super::Clock;

/// A stopwatch whose every lap is charged to a name.
pub(crate) struct TickProfiler {
    clock: Arc<dyn Clock>,
    last: Duration,
    /// How many ticks have begun since the last reset.
    pub(crate) ticks: u64,
    /// In the order of their first laps.
    pub(crate) entries: Vec<ProfileEntry>,
}

pub(crate) struct ProfileEntry {
    pub(crate) name: String,
    pub(crate) is_mod: bool,
    pub(crate) total: Duration,
    pub(crate) longest: Duration,
}

impl TickProfiler {
    pub(crate) fn new(clock: Arc<dyn Clock>) -> Self {
        Self { last: clock.now(), clock, ticks: 0, entries: Vec::new() }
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
        self.entries.clear();
    }

    fn charge(&mut self, name: &str, is_mod: bool) {
        let now = self.clock.now();
        let time = now.saturating_sub(self.last);
        self.last = now;
        match self.entries.iter_mut().find(|own| own.is_mod == is_mod && own.name == name) {
            Some(entry) => {
                entry.total += time;
                entry.longest = entry.longest.max(time);
            }
            None => self.entries.push(ProfileEntry {
                name: name.into(),
                is_mod,
                total: time,
                longest: time,
            }),
        }
    }
}

//! What clients have done wrong: counted for the metrics, and logged without flooding the log.

use std::fmt::Display;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

const BETWEEN_LINES: Duration = Duration::from_secs(10);
const RECENT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub(super) enum Incident {
    Stalled,
    TooManyConnections,
    WrongToken,
    Foreign,
}

/// The metrics' label for each [`Incident`], in the order of its variants.
const NAMES: [&str; 4] = ["stalled", "too_many_connections", "wrong_token", "foreign"];

#[derive(Default)]
pub(super) struct Incidents([Mutex<IncidentCount>; NAMES.len()]);

#[derive(Default)]
struct IncidentCount {
    count: u64,
    logged: Option<(Instant, String)>,
}

impl Incidents {
    pub(super) fn note(&self, incident: Incident, text: impl Display) {
        let mut record = self.0[incident as usize].lock();
        record.count += 1;
        if record.logged.as_ref().is_none_or(|(at, _)| at.elapsed() >= BETWEEN_LINES) {
            let line = format!("{text} ({} so far)", record.count);
            log::warn!("{line}");
            record.logged = Some((Instant::now(), line));
        }
    }

    pub(super) fn counts(&self) -> impl Iterator<Item = (&'static str, u64)> {
        NAMES.into_iter().zip(self.0.iter().map(|record| record.lock().count))
    }

    pub(super) fn recent(&self) -> impl Iterator<Item = String> {
        let logged = self.0.iter().filter_map(|record| record.lock().logged.clone());
        logged.filter(|(at, _)| at.elapsed() < RECENT).map(|(_, line)| line)
    }
}

//! Gathers all that is wrong, for `/stratum doctor` and `GET /api/doctor`.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;

use super::diagnosis::{Diagnosis, Health};
use super::finding::{Finding, FindingKind};
use super::flood_watch::FloodWatch;
use super::status::Status;
use super::stranded::Stranded;
use crate::mods::{Problem, Severity};
use crate::server::Server;

/// A diagnosis covers the last one to two periods of this length.
const WINDOW_SECONDS: f64 = 10.0;

/// Returns the findings about a part that the server does not know, such as HTTP.
pub(crate) type Checkup = Box<dyn Fn() -> Vec<String> + Send>;

/// What the doctor needs besides the present status.
pub(crate) struct Doctor {
    history: StatusHistory,
    floods: FloodWatch,
    /// The errors for which the latest reload of the mods was refused.
    pub(in crate::server) refused_mods: Arc<Mutex<Vec<Problem>>>,
    cores: usize,
    pub(crate) checkups: Vec<Checkup>,
}

#[derive(Serialize)]
pub(crate) struct DoctorReport {
    pub(crate) health: Health,
    /// Errors first.
    pub(crate) findings: Vec<Finding>,
}

impl Default for Doctor {
    fn default() -> Self {
        Self {
            history: StatusHistory::default(),
            floods: FloodWatch::default(),
            refused_mods: Arc::default(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            checkups: Vec::new(),
        }
    }
}

/// The status at the last two of its regular readings.
#[derive(Default)]
struct StatusHistory {
    older: Arc<Status>,
    newer: Arc<Status>,
}

impl StatusHistory {
    fn is_due(&self, uptime: Duration) -> bool {
        uptime.as_secs_f64() >= self.newer.seconds + WINDOW_SECONDS
    }

    fn push(&mut self, status: Status) {
        self.older = std::mem::replace(&mut self.newer, Arc::new(status));
    }

    /// Forgets what came before, so that new settings are judged by their own effect.
    fn restart(&mut self, status: Status) {
        self.newer = Arc::new(status);
        self.older = self.newer.clone();
    }
}

impl Server {
    /// Takes the readings that are due, and logs a flood.
    pub(in crate::server) fn take_readings(&mut self) {
        let now = self.stats.uptime;
        if self.doctor.history.is_due(now) {
            self.doctor.history.push(self.status());
        }
        let Doctor { history, floods, .. } = &mut self.doctor;
        if floods.is_due(now)
            && let Some(attribution) = &self.simulation.queue.attribution
        {
            let settings = &self.simulation.config.pathfinding;
            let sources: Vec<_> = attribution.since(&history.older.sources).collect();
            let cap = settings.max_queued as usize;
            let is_full = cap > 0 && self.stats.intervals.latest_peak_queued() >= cap;
            if let Some((level, line)) = floods.check(now, &sources, is_full, settings) {
                log::log!(level, "{line}");
            }
        }
    }

    pub(in crate::server) fn restart_readings(&mut self) {
        self.doctor.history.restart(self.status());
        self.doctor.floods.note_new_settings();
    }

    /// All findings but those of [`Stranded`].
    pub(in crate::server) fn diagnose(&self) -> DoctorReport {
        let diagnosis = Diagnosis {
            before: &self.doctor.history.older,
            now: &self.status(),
            floods: &self.doctor.floods,
            config: &self.simulation.config,
            tick_time: self.tick_time,
            cores: self.doctor.cores,
        };
        let mut findings = self.standing_problems();
        findings.extend(diagnosis.findings());
        let others = self.doctor.checkups.iter().flat_map(|checkup| checkup());
        findings.extend(others.map(|text| Finding::new(FindingKind::Other, text)));
        findings.sort_by_key(|finding| finding.severity != Severity::Error);
        DoctorReport { health: diagnosis.health(), findings }
    }

    /// It submits no search, so a stranded creature is named without its obstacle.
    pub(crate) fn doctor_report(&self) -> DoctorReport {
        let mut report = self.diagnose();
        report.findings.extend(Stranded::find(&self.simulation).findings().into_iter().flatten());
        report
    }
}

//! The figures of streaming and saving.

use serde::Serialize;

use super::Streamer;
use crate::server::level::Level;
use crate::util::Percentiles;

/// `world` in the status JSON.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct WorldStats {
    pub(crate) loaded_chunks: u64,
    /// Chunks whose changes no save holds yet.
    pub(crate) changed_chunks: usize,
    /// Wanted, but not yet loaded and navigable.
    pub(crate) pending_chunks: usize,
    pub(crate) damaged_chunks: usize,
    pub(crate) loads: u64,
    pub(crate) unloads: u64,
    /// The dormant creatures in memory. The save may hold more.
    pub(crate) dormant_entities: usize,
    pub(crate) saves: u64,
    pub(crate) failed_saves: u64,
    pub(crate) save_ms: Percentiles,
    /// Cleared when a save succeeds.
    pub(crate) last_save_error: Option<String>,
    /// How far each bot has flown, on average, with `--travel`.
    pub(crate) travelled_blocks: f64,
}

impl Streamer {
    pub(in crate::server) fn stats(&self, level: &Level) -> WorldStats {
        let saver = &self.saver;
        let being_written = saver.writing.iter().flatten();
        let only_being_written = being_written.filter(|at| !level.changed_chunks.contains(*at));
        WorldStats {
            loaded_chunks: self.loads - self.unloads,
            changed_chunks: level.changed_chunks.len() + only_being_written.count(),
            pending_chunks: level.tracker.pending() * 4,
            damaged_chunks: level.damaged.len(),
            loads: self.loads,
            unloads: self.unloads,
            dormant_entities: self.dormant.len(),
            saves: saver.saves,
            failed_saves: saver.failures,
            save_ms: saver.times.percentiles(),
            last_save_error: saver.error.clone(),
            travelled_blocks: 0.0,
        }
    }
}

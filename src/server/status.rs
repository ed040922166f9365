//! The status JSON, and the same figures as text. Counters run from the start.

use serde::Serialize;

use crate::entity::CreatureStats;
use crate::pathfinding::{QueueStats, WorkerStats};
use crate::threads::Percentiles;

#[derive(Serialize)]
pub(super) struct Status {
    pub(super) seconds: f64,
    pub(super) ticks: u64,
    pub(super) tps: f64,
    pub(super) tick_ms: Percentiles,
    /// Creatures and simulated players together.
    pub(super) entities: usize,
    pub(super) players: usize,
    pub(super) rss_mb: f64,
    pub(super) config: serde_json::Value,
    pub(super) threads: Vec<WorkerStats>,
    pub(super) pathfinding: Pathfinding,
    pub(super) navigation: Navigation,
    pub(super) creatures: CreatureStats,
}

#[derive(Serialize)]
pub(super) struct Pathfinding {
    #[serde(flatten)]
    pub(super) counts: QueueStats,
    pub(super) queued: usize,
    pub(super) latency_ms: Percentiles,
}

#[derive(Serialize)]
pub(super) struct Navigation {
    pub(super) iteration: u64,
    pub(super) edits: u64,
    pub(super) skipped_syncs: u64,
    pub(super) sync_ms: Percentiles,
    pub(super) edit_to_visible_ms: Percentiles,
}

impl Status {
    pub(super) fn overview(&self) -> String {
        let Self { seconds, ticks, tps, tick_ms, entities, players, rss_mb, .. } = self;
        let CreatureStats { walks, arrived, stuck, died, despawned } = self.creatures;
        let Navigation { iteration, edits, skipped_syncs, sync_ms, edit_to_visible_ms } =
            &self.navigation;
        let (counts, queued) = (&self.pathfinding.counts, self.pathfinding.queued);
        format!(
            "Up {seconds:.0} s: {ticks} ticks, {tps:.1} a second ({tick_ms}), {rss_mb} MB\n\
             Entities: {entities}, of which {players} players; {died} died, {despawned} despawned\n\
             Walks: {walks} begun, {arrived} arrived, {stuck} stuck\n\
             Pathfinding: {} workers, {queued} queued, {} searched, {} dropped\n\
             Navigation: iteration {iteration}, {edits} edits, {skipped_syncs} skipped syncs\n\
             \x20 sync: {sync_ms}\n\
             \x20 edit to visible: {edit_to_visible_ms}",
            self.threads.len(),
            counts.searched,
            counts.dropped.total(),
        )
    }

    /// `queue` describes the cap and the priority rule.
    pub(super) fn pathfinding_details(&self, queue: &str) -> String {
        let Pathfinding { counts, queued, latency_ms } = &self.pathfinding;
        let QueueStats {
            submitted,
            searched,
            found,
            cancelled,
            failed,
            pending,
            peak_queued,
            dropped,
        } = counts;
        let workers = self.threads.iter().map(|WorkerStats { name, ticks, searched, stolen }| {
            format!("\n  {name}: {ticks} ticks, {searched} searched, {stolen} stolen")
        });
        format!(
            "Workers: {}{}\n\
             Queue: {queued} waiting (peak {peak_queued}), {queue}\n\
             Tasks: {submitted} submitted, {searched} searched ({found} found), {cancelled} cancelled, \
             {failed} failed, {pending} pending\n\
             Dropped: {} overflow, {} stale, {} far, {} owner gone, {} total\n\
             Latency: {latency_ms}",
            self.threads.len(),
            workers.collect::<String>(),
            dropped.overflow,
            dropped.stale,
            dropped.far,
            dropped.owner_gone,
            dropped.total(),
        )
    }
}

//! The status as text, for `/stratum status` and `/stratum pathfinding`.

use super::last_minute::TaskRates;
use super::status::{NavigationStatus, PathfindingStatus, Status};
use crate::entity::CreatureStats;
use crate::pathfinding::{Dropped, QueueStats, WorkerStats};
use crate::server::streaming::WorldStats;

/// Such as `12 found, 3 unreachable`.
fn listed(counts: impl IntoIterator<Item = (&'static str, u64)>) -> String {
    let parts =
        counts.into_iter().map(|(name, count)| format!("{count} {}", name.replace('_', " ")));
    parts.collect::<Vec<_>>().join(", ")
}

fn drops(dropped: &Dropped) -> String {
    listed(dropped.named().into_iter().chain([("total", dropped.total())]))
}

impl Status {
    pub(in crate::server) fn overview(&self) -> String {
        let Self { seconds, ticks, tps, tick_ms, entities, players, rss_mb, .. } = self;
        let CreatureStats { walks, arrived, stuck, died, despawned } = self.creatures;
        let NavigationStatus {
            iteration, edits, skipped_syncs, sync_ms, edit_to_visible_ms, ..
        } = &self.navigation;
        let WorldStats { loaded_chunks, saves, .. } = self.world;
        let (counts, queued) = (&self.pathfinding.counts, self.pathfinding.queued);
        let recent = &self.last_minute;
        let background: String =
            self.background_systems.iter().map(|one| format!("\n{one}")).collect();
        format!(
            "Up {seconds:.0} s: {ticks} ticks, {tps:.1} a second ({tick_ms}), {rss_mb} MB\n\
             Entities: {entities}, of which {players} players; {died} died, {despawned} despawned\n\
             Walks: {walks} begun, {arrived} arrived, {stuck} stuck\n\
             Pathfinding: {} workers, {queued} queued, {} searched, {} dropped\n\
             Navigation: iteration {iteration}, {edits} edits, {skipped_syncs} skipped syncs\n\
             \x20 sync: {sync_ms}\n\
             \x20 edit to visible: {edit_to_visible_ms}\n\
             World: {loaded_chunks} chunks loaded, {saves} saves{background}\n\
             The last {:.0} s: {:.1} ticks a second ({})\n\
             \x20 pathfinding: {:.0} searched and {:.0} dropped a second, at most {} queued\n\
             \x20 latency: {}",
            self.threads.len(),
            counts.searched,
            counts.dropped.total(),
            recent.seconds,
            recent.tps,
            recent.tick_ms,
            recent.per_second.searched,
            recent.per_second.dropped,
            recent.peak_queued,
            recent.latency_ms,
        )
    }

    /// `queue` describes the cap and the priority rule.
    pub(in crate::server) fn pathfinding_details(&self, queue: &str) -> String {
        let PathfindingStatus { counts, queued, latency_ms } = &self.pathfinding;
        let QueueStats {
            submitted,
            searched,
            found,
            cancelled,
            failed,
            pending,
            peak_queued,
            dropped,
            outcomes,
        } = counts;
        let workers = self.threads.iter().map(|WorkerStats { name, ticks, searched, stolen }| {
            format!("\n  {name}: {ticks} ticks, {searched} searched, {stolen} stolen")
        });
        format!(
            "Workers: {}{}\n\
             Queue: {queued} waiting (peak {peak_queued}), {queue}\n\
             Tasks: {submitted} submitted, {searched} searched ({found} found), {cancelled} cancelled, \
             {failed} panicked, {pending} pending\n\
             Outcomes: {}\n\
             Dropped: {}\n\
             Latency: {latency_ms}\n\
             {}",
            self.threads.len(),
            workers.collect::<String>(),
            listed(outcomes.named()),
            drops(dropped),
            self.recent_pathfinding(),
        )
    }

    fn recent_pathfinding(&self) -> String {
        let recent = &self.last_minute;
        let TaskRates { submitted, searched, found, dropped } = recent.per_second;
        format!(
            "The last {:.0} s: at most {} waiting\n\
             \x20 a second: {submitted:.0} tasks, {searched:.0} searched ({found:.0} found), \
             {dropped:.0} dropped\n\
             \x20 outcomes: {}\n\
             \x20 dropped: {}\n\
             \x20 latency: {}",
            recent.seconds,
            recent.peak_queued,
            listed(recent.tasks.outcomes().named()),
            drops(&recent.tasks.drops()),
            recent.latency_ms,
        )
    }
}

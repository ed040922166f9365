//! The status JSON, and the same figures as text. Counters run from the start.

use serde::Serialize;

use super::{Server, Simulation, WorldStats};
use crate::entity::CreatureStats;
use crate::pathfinding::{QueueStats, WorkerStats};
use crate::threads::Percentiles;

#[derive(Default, Serialize)]
pub(crate) struct Status {
    pub(crate) seconds: f64,
    pub(crate) ticks: u64,
    pub(crate) tps: f64,
    pub(crate) tick_ms: Percentiles,
    /// Creatures and simulated players together.
    pub(crate) entities: usize,
    pub(crate) players: usize,
    pub(crate) rss_mb: f64,
    pub(crate) config: serde_json::Value,
    pub(crate) threads: Vec<WorkerStats>,
    pub(crate) pathfinding: Pathfinding,
    pub(crate) navigation: Navigation,
    pub(crate) creatures: CreatureStats,
    pub(crate) world: WorldStats,
    /// Every thread that ticks, the tick thread first.
    pub(crate) load: Vec<ThreadLoad>,
    /// The parts of the tick, since the timings were last reset.
    pub(crate) systems: Vec<SystemLoad>,
}

#[derive(Serialize)]
pub(crate) struct ThreadLoad {
    pub(crate) name: String,
    pub(crate) ticks: u64,
    pub(crate) busy_seconds: f64,
}

#[derive(Serialize)]
pub(crate) struct SystemLoad {
    pub(crate) name: String,
    pub(crate) is_mod: bool,
    pub(crate) seconds: f64,
}

#[derive(Default, Serialize)]
pub(crate) struct Pathfinding {
    #[serde(flatten)]
    pub(crate) counts: QueueStats,
    pub(crate) queued: usize,
    pub(crate) latency_ms: Percentiles,
}

#[derive(Default, Serialize)]
pub(crate) struct Navigation {
    pub(crate) iteration: u64,
    pub(crate) edits: u64,
    pub(crate) skipped_syncs: u64,
    pub(crate) sync_ms: Percentiles,
    pub(crate) edit_to_visible_ms: Percentiles,
}

impl Server {
    pub(crate) fn status(&self) -> Status {
        let Simulation { stage, queue, config, sync_times, edit_to_visible, .. } = &self.simulation;
        let seconds = self.ticked_for.as_secs_f64();
        let tick_ms = self.tick_times.percentiles();
        let busy_seconds = tick_ms.tally.sum.as_secs_f64();
        let tick_thread = ThreadLoad { name: "main".into(), ticks: self.ticks, busy_seconds };
        let others = self.threads.running().map(|thread| ThreadLoad {
            name: thread.name().into(),
            ticks: thread.ticks(),
            busy_seconds: thread.busy().as_secs_f64(),
        });
        let systems = self.simulation.laps.accounts.iter().map(|account| SystemLoad {
            name: account.name.clone(),
            is_mod: account.is_mod,
            seconds: account.total.as_secs_f64(),
        });
        Status {
            seconds,
            ticks: self.ticks,
            tps: if seconds == 0.0 { 0.0 } else { self.ticks as f64 / seconds },
            tick_ms,
            entities: stage.entities.len(),
            players: stage.entities.players().len(),
            rss_mb: self.memory.resident_mb(),
            config: config.to_json(),
            threads: self.workers.stats(),
            pathfinding: Pathfinding {
                counts: queue.stats(),
                queued: queue.queued(),
                latency_ms: queue.latency(),
            },
            navigation: Navigation {
                iteration: stage.map.pin().id(),
                edits: stage.edits,
                skipped_syncs: stage.map.skipped_syncs(),
                sync_ms: sync_times.percentiles(),
                edit_to_visible_ms: edit_to_visible.percentiles(),
            },
            creatures: stage.entities.stats,
            world: self.simulation.world_stats(),
            load: [tick_thread].into_iter().chain(others).collect(),
            systems: systems.collect(),
        }
    }
}

impl Status {
    pub(super) fn overview(&self) -> String {
        let Self { seconds, ticks, tps, tick_ms, entities, players, rss_mb, .. } = self;
        let CreatureStats { walks, arrived, stuck, died, despawned } = self.creatures;
        let Navigation { iteration, edits, skipped_syncs, sync_ms, edit_to_visible_ms } =
            &self.navigation;
        let WorldStats { loaded_chunks, saves, .. } = self.world;
        let (counts, queued) = (&self.pathfinding.counts, self.pathfinding.queued);
        format!(
            "Up {seconds:.0} s: {ticks} ticks, {tps:.1} a second ({tick_ms}), {rss_mb} MB\n\
             Entities: {entities}, of which {players} players; {died} died, {despawned} despawned\n\
             Walks: {walks} begun, {arrived} arrived, {stuck} stuck\n\
             Pathfinding: {} workers, {queued} queued, {} searched, {} dropped\n\
             Navigation: iteration {iteration}, {edits} edits, {skipped_syncs} skipped syncs\n\
             \x20 sync: {sync_ms}\n\
             \x20 edit to visible: {edit_to_visible_ms}\n\
             World: {loaded_chunks} chunks loaded, {saves} saves",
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

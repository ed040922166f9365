//! The status JSON. Counters run from the start.

use std::time::Duration;

use serde::Serialize;

use super::last_minute::LastMinuteStatus;
use super::top::serialize_sources;
use crate::entity::CreatureStats;
use crate::pathfinding::{Attribution, QueueStats, WorkerStats};
use crate::server::streaming::WorldStats;
use crate::server::{BackgroundSystemStatus, Server, Simulation};
use crate::util::Percentiles;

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
    pub(crate) pathfinding: PathfindingStatus,
    pub(crate) navigation: NavigationStatus,
    pub(crate) creatures: CreatureStats,
    pub(crate) world: WorldStats,
    /// Every thread that ticks, the tick thread first.
    pub(crate) load: Vec<ThreadLoad>,
    /// The parts of the tick, since the timings were last reset.
    pub(crate) systems: Vec<SystemLoad>,
    pub(crate) background_systems: Vec<BackgroundSystemStatus>,
    #[serde(serialize_with = "serialize_sources")]
    pub(crate) sources: Attribution,
    pub(crate) last_minute: LastMinuteStatus,
    /// By how much all ticks together have passed their time.
    #[serde(skip)]
    pub(crate) overrun: Duration,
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
pub(crate) struct PathfindingStatus {
    #[serde(flatten)]
    pub(crate) counts: QueueStats,
    pub(crate) queued: usize,
    pub(crate) latency_ms: Percentiles,
}

#[derive(Default, Serialize)]
pub(crate) struct NavigationStatus {
    pub(crate) iteration: u64,
    pub(crate) edits: u64,
    pub(crate) skipped_syncs: u64,
    pub(crate) builder_panics: u64,
    pub(crate) cached_tiles: usize,
    pub(crate) cache_mb: f64,
    pub(crate) sync_ms: Percentiles,
    pub(crate) edit_to_visible_ms: Percentiles,
}

impl Server {
    pub(crate) fn status(&self) -> Status {
        let Simulation { level, queue, config, nav_sync, .. } = &self.simulation;
        let seconds = self.stats.uptime.as_secs_f64();
        let tick_ms = self.stats.tick_times.percentiles();
        let busy_seconds = tick_ms.counts.sum.as_secs_f64();
        let tick_thread = ThreadLoad { name: "main".into(), ticks: self.stats.ticks, busy_seconds };
        let others = self.threads.running().map(|thread| ThreadLoad {
            name: thread.name().into(),
            ticks: thread.ticks(),
            busy_seconds: thread.busy().as_secs_f64(),
        });
        let systems = self.simulation.profiler.entries.iter().map(|entry| SystemLoad {
            name: entry.name.clone(),
            is_mod: entry.is_mod,
            seconds: entry.total.as_secs_f64(),
        });
        Status {
            seconds,
            ticks: self.stats.ticks,
            tps: if seconds == 0.0 { 0.0 } else { self.stats.ticks as f64 / seconds },
            tick_ms,
            entities: level.entities.len(),
            players: level.entities.players().len(),
            rss_mb: self.stats.memory.resident_mb(),
            config: config.to_json(),
            threads: self.workers.stats(),
            pathfinding: PathfindingStatus {
                counts: queue.stats(),
                queued: queue.queued(),
                latency_ms: queue.latency.percentiles(),
            },
            navigation: NavigationStatus {
                iteration: level.map.pin().id(),
                edits: level.edits,
                skipped_syncs: level.map.skipped_syncs(),
                builder_panics: level.map.builder_panics(),
                cached_tiles: level.map.pin().cached_tiles(),
                cache_mb: level.map.pin().bytes() as f64 / f64::from(1 << 20),
                sync_ms: nav_sync.sync_times.percentiles(),
                edit_to_visible_ms: nav_sync.edit_to_visible.percentiles(),
            },
            creatures: level.entities.stats,
            world: self.simulation.world_stats(),
            load: [tick_thread].into_iter().chain(others).collect(),
            systems: systems.collect(),
            background_systems: self
                .plugins
                .iter()
                .flat_map(|it| it.background_systems())
                .collect(),
            sources: queue.attribution.clone().unwrap_or_default(),
            last_minute: self.last_minute(),
            overrun: self.stats.overrun,
        }
    }
}

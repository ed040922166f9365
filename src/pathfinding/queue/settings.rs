//! The settings of the queue, the workers and the creatures that use them.

use std::time::Duration;

/// `Performance.Pathfinding`, as `docs/configuration.md` describes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathfindingSettings {
    /// Off, one worker is left.
    pub use_async: bool,
    /// 0 is half the cores, and at least 2.
    pub worker_threads: u32,
    /// The most tasks that wait. 0 is no cap.
    pub max_queued: u32,
    /// A task that has waited longer is stale. 0 is never.
    pub max_task_age_ms: u32,
    /// Off, oldest first is the whole rule.
    pub priority_enabled: bool,
    /// The depth at which pressure begins. 0 is half of `max_queued`.
    pub priority_queue_threshold: u32,
    /// A task is far when every player is beyond this distance. 0 is never.
    pub far_task_distance_blocks: u32,
    /// Whether pressure drops far tasks.
    pub drop_far_tasks_under_pressure: bool,
    /// The part of `max_queued` that one mod's tasks may take before they wait behind all others.
    /// 0 is off. Only the server tells mods apart.
    pub mod_share_percent: u32,
    /// Failures in a row that start a creature's cooldown. 0 is never.
    pub failure_cooldown_after_failures: u32,
    /// The length of that cooldown.
    pub failure_cooldown_ms: u32,
}

impl Default for PathfindingSettings {
    fn default() -> Self {
        Self {
            use_async: true,
            worker_threads: 0,
            max_queued: 512,
            max_task_age_ms: 2000,
            priority_enabled: true,
            priority_queue_threshold: 64,
            far_task_distance_blocks: 160,
            drop_far_tasks_under_pressure: true,
            mod_share_percent: 0,
            failure_cooldown_after_failures: 3,
            failure_cooldown_ms: 1500,
        }
    }
}

impl PathfindingSettings {
    pub(crate) fn worker_count(&self, cores: usize) -> usize {
        match self.worker_threads {
            _ if !self.use_async => 1,
            0 => (cores / 2).max(2),
            count => count as usize,
        }
    }

    /// The depth at and above which the queue is under pressure, if it ever is.
    pub(crate) fn pressure_depth(&self) -> Option<usize> {
        match (self.priority_queue_threshold, self.max_queued) {
            _ if !self.priority_enabled => None,
            (0, 0) => None,
            (0, cap) => Some((cap as usize / 2).max(1)),
            (threshold, _) => Some(threshold as usize),
        }
    }

    /// How many tasks a mod's share holds, if there are shares. Without a cap, it is a part of the
    /// default one.
    pub(crate) fn mod_share(&self) -> Option<usize> {
        let cap = if self.max_queued == 0 { Self::default().max_queued } else { self.max_queued };
        let share = u64::from(cap) * u64::from(self.mod_share_percent) / 100;
        (self.mod_share_percent > 0).then_some(share.max(1) as usize)
    }

    pub(super) fn is_stale(&self, age: Duration) -> bool {
        self.max_task_age_ms > 0 && age > Duration::from_millis(self.max_task_age_ms.into())
    }

    pub(super) fn is_far(&self, player_distance: f64) -> bool {
        self.far_task_distance_blocks > 0
            && player_distance > f64::from(self.far_task_distance_blocks)
    }
}

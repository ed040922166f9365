//! The part of a queue that its workers share.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use arc_swap::ArcSwap;

use super::PathfindingSettings;
use super::counters::Counters;
use super::deques::Deques;
use crate::nav::NavReader;
use crate::threads::Clock;

pub(super) struct QueueShared {
    pub(super) deques: Deques,
    pub(super) counters: Arc<Counters>,
    pub(super) settings: ArcSwap<PathfindingSettings>,
    pub(super) map: NavReader,
    pub(super) clock: Arc<dyn Clock>,
    /// Every search counts as cancelled.
    pub(super) is_stopping: AtomicBool,
}

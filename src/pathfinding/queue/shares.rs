//! Counts each mod's waiting tasks against its share of the queue.
//!
//! A task beyond the share is not counted. So a mod gets its share back as its earlier tasks are
//! served, however many more it has asked for.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

/// By modid. Requests of no mod have one share between them, under the empty name.
#[derive(Default)]
pub(super) struct Shares(FxHashMap<String, Arc<AtomicUsize>>);

/// A task's place in its mod's share.
#[derive(Debug)]
pub(super) struct SharePlace(Arc<AtomicUsize>);

impl Shares {
    pub(super) fn waiting(&self, modid: Option<&str>) -> usize {
        self.0.get(modid.unwrap_or_default()).map_or(0, |count| count.load(Ordering::Relaxed))
    }

    pub(super) fn take_place(&mut self, modid: Option<&str>) -> SharePlace {
        let modid = modid.unwrap_or_default();
        let count = match self.0.get(modid) {
            Some(count) => count.clone(),
            None => self.0.entry(modid.to_owned()).or_default().clone(),
        };
        count.fetch_add(1, Ordering::Relaxed);
        SharePlace(count)
    }
}

impl SharePlace {
    /// Call it once, when the task stops waiting.
    pub(super) fn release(&self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

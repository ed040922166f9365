//! The builder's working copy of the map, from which each iteration is a snapshot.

use std::sync::Arc;

use super::cache::CacheBuilder;
use super::changes::BlockUpdate;
use crate::nav::demand::SearchDemand;
use crate::nav::edit::Edit;
use crate::nav::iteration::{Iteration, IterationIdentity};
use crate::nav::overlay::{NamedOverlays, Overlays};
use crate::nav::rules::Body;
use crate::util::Grid;
use crate::world::{Blocks, Column};

/// One build, as the sync orders it.
pub(in crate::nav) struct IterationJob {
    pub(in crate::nav) id: u64,
    pub(in crate::nav) edit: Edit,
    pub(in crate::nav) updates: Vec<BlockUpdate>,
    pub(in crate::nav) overlays: Arc<NamedOverlays>,
    pub(in crate::nav) warmings: Vec<(Body, Warming)>,
    pub(in crate::nav) cache_bytes: usize,
    /// The slot that this build fills. Its old content is freed by the builder, off the tick.
    pub(in crate::nav) slot: Option<Arc<Iteration>>,
}

/// What the map's owner has asked to be cached for a body, over all loaded land.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::nav) enum Warming {
    Tiles,
    Landmarks,
}

#[derive(Default)]
pub(in crate::nav) struct BuilderState {
    blocks: Blocks,
    loaded_chunks: usize,
    chunk_versions: Grid<u64>,
    overlays: Arc<Overlays>,
    demand: Arc<SearchDemand>,
    cache: CacheBuilder,
    cache_bytes: usize,
    /// So many of the next steps panic.
    #[cfg(test)]
    pub(in crate::nav) planted_panics: u32,
}

impl BuilderState {
    /// After a panic, the same job can be applied again.
    pub(in crate::nav) fn apply(&mut self, job: &IterationJob) {
        self.cache_bytes = job.cache_bytes;
        self.cache.set_budget(job.cache_bytes);
        for update in &job.updates {
            self.update_blocks(update, job.id);
        }
        self.fail_if_planted();
        if self.overlays.version() != job.overlays.version {
            self.overlays = Arc::new(Overlays::new(job.overlays.clone()));
            self.cache.relink(&self.overlays);
        }
        for &(body, warming) in &job.warmings {
            match warming {
                Warming::Tiles => self.cache.prepare(body, &self.blocks),
                Warming::Landmarks => self.cache.accelerate(body, &self.blocks),
            }
        }
    }

    fn update_blocks(&mut self, update: &BlockUpdate, id: u64) {
        let Some(area) = update.difference(&self.blocks) else { return };
        let at = update.chunk();
        let was_loaded = matches!(self.blocks.chunk(at), Column::Loaded(_));
        let is_loaded = matches!(update, BlockUpdate::Section(..) | BlockUpdate::Loaded(..));
        self.chunk_versions.set([at.x, at.z], is_loaded.then_some(id));
        update.apply(&mut self.blocks);
        self.loaded_chunks = self.loaded_chunks + usize::from(is_loaded) - usize::from(was_loaded);
        self.cache.outdate(area, self.blocks.spill().sideways);
    }

    /// Does about `budget` work on the cache.
    pub(in crate::nav) fn tend_cache(&mut self, budget: u64) {
        self.fail_if_planted();
        self.cache.earn(&self.demand.take(), &self.blocks, self.loaded_chunks);
        self.cache.work(&self.blocks, &self.overlays, budget);
    }

    pub(in crate::nav) fn has_cache_work(&self) -> bool {
        self.cache.has_work()
    }

    pub(in crate::nav) fn has_cache_changed(&self) -> bool {
        self.cache.has_changed
    }

    /// For a cache that a panic may have left half changed.
    pub(in crate::nav) fn drop_cache(&mut self) {
        self.cache = CacheBuilder::default();
        self.cache.set_budget(self.cache_bytes);
        self.cache.has_changed = true;
    }

    pub(in crate::nav) fn snapshot(&mut self, id: u64, edit: Edit) -> Iteration {
        self.cache.has_changed = false;
        Iteration {
            id,
            identity: IterationIdentity::default(),
            edit,
            blocks: self.blocks.clone(),
            chunk_versions: self.chunk_versions.clone(),
            overlays: self.overlays.clone(),
            tiles: self.cache.tiles.clone(),
            landmarks: self.cache.landmarks(),
            cache_bytes: self.cache.bytes(),
            demand: self.demand.clone(),
        }
    }

    #[cfg(test)]
    pub(in crate::nav) fn evict_down_to(&mut self, bytes: usize) {
        self.cache.set_budget(bytes);
        self.cache.set_budget(self.cache_bytes);
    }

    fn fail_if_planted(&mut self) {
        #[cfg(test)]
        if let Some(left) = self.planted_panics.checked_sub(1) {
            self.planted_panics = left;
            std::panic::resume_unwind(Box::new("a planted fault"));
        }
    }
}

//! The two iteration slots, and the sync that swaps them.
//!
//! New searches pin the active slot. The spare one is rebuilt when something has changed, but
//! not while a search still pins it: that sync is skipped, and the next one tries again.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::build::{BuilderShared, CacheWork, Changes, IterationJob, NavBuilder, Warming};
use super::edit::Edit;
use super::iteration::Iteration;
use super::overlay::{Link, NamedOverlays, OverlayError, Region, check_entry};
use super::rules::Body;
use super::threads::ServerThreads;
use super::threads::sync::ArcSwap;
use crate::world::{BlockSource, Cell};

/// What a new map starts with.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavSettings {
    /// Build in the background (the default), not inside [`NavMap::sync`].
    pub use_async_iterations: bool,
    /// The most memory for cached tiles and landmarks, 256 by default. With 0 nothing is cached.
    /// Paths cost the same with any budget.
    pub cache_mb: u32,
}

impl Default for NavSettings {
    fn default() -> Self {
        Self { use_async_iterations: true, cache_mb: 256 }
    }
}

/// A navigation map, owned by the thread that changes the blocks.
///
/// Tell it what has changed, and call [`sync`](Self::sync) once a tick.
pub struct NavMap {
    reader: NavReader,
    spare: Option<Arc<Iteration>>,
    building: bool,
    owes_wake: bool,
    changes: Changes,
    /// What `prepare` and `accelerate` have asked for since the last build began.
    warmings: Vec<(Body, Warming)>,
    overlays: Arc<NamedOverlays>,
    /// An iteration has been swapped in since `take_changed` last looked.
    changed: bool,
    shared: Arc<BuilderShared>,
    /// Runs the builder, unless the owner has taken that over. `None` until either happens.
    builder_thread: Option<ServerThreads>,
    settings: NavSettings,
    /// The budget that the builder was last given.
    ordered_cache_mb: Option<u32>,
    skipped_syncs: u64,
}

/// Gives any thread the active iteration of one map.
#[derive(Clone, Debug, Default)]
pub struct NavReader(Arc<ArcSwap<Iteration>>);

impl NavReader {
    /// The active iteration. Hold it for one search: the map's next build but one waits for it.
    pub fn pin(&self) -> Arc<Iteration> {
        self.0.load_full()
    }
}

impl Default for NavMap {
    fn default() -> Self {
        Self::new(&NavSettings::default())
    }
}

impl NavMap {
    /// A map of no blocks. [`area_changed`](Self::area_changed) tells it where they are.
    pub fn new(settings: &NavSettings) -> Self {
        Self {
            reader: NavReader::default(),
            spare: None,
            building: false,
            owes_wake: false,
            changes: Changes::default(),
            warmings: Vec::new(),
            overlays: Arc::default(),
            changed: false,
            shared: Arc::default(),
            builder_thread: None,
            settings: settings.clone(),
            ordered_cache_mb: None,
            skipped_syncs: 0,
        }
    }

    /// Whether builds run in the background.
    pub fn use_async_iterations(&self) -> bool {
        self.settings.use_async_iterations
    }

    /// With this off, a build runs inside the sync, and an edit is visible when that returns.
    pub fn set_use_async_iterations(&mut self, enabled: bool) {
        self.settings.use_async_iterations = enabled;
    }

    /// The settings in force.
    pub fn settings(&self) -> &NavSettings {
        &self.settings
    }

    /// Applies new settings from the next sync on. A smaller cache evicts what is beyond it.
    pub fn configure(&mut self, settings: &NavSettings) {
        self.settings = settings.clone();
    }

    /// The builder, for the caller to tick. If nobody takes it, the map starts a thread named
    /// `nav-builder` at its first background build.
    pub fn builder(&mut self) -> NavBuilder {
        self.builder_thread = Some(ServerThreads::default());
        NavBuilder::new(self.shared.clone())
    }

    /// A handle for other threads.
    pub fn reader(&self) -> NavReader {
        self.reader.clone()
    }

    /// The active iteration; see [`NavReader::pin`].
    pub fn pin(&self) -> Arc<Iteration> {
        self.reader.pin()
    }

    /// Warms the cache: has a body's tiles built for the land that is loaded at the next sync, as
    /// far as the budget allows. No search needs this. Tiles are built by themselves wherever
    /// searches are frequent, and edits and evictions drop these like any others.
    pub fn prepare(&mut self, body: Body) {
        self.warm(body, Warming::Tiles);
    }

    /// Has a body's tiles and landmarks built for all loaded land, and kept up to date. They
    /// take about 140 bytes a stance, and make long searches several times as fast. Paths cost
    /// the same, but another of equal cost may be chosen, and fewer nodes are expanded.
    ///
    /// Without this call a body gets them once its searches have cost more than building them
    /// does. They are built a slice at a time between edits, or all at once by
    /// [`force_update`](Self::force_update), and are given up if they outgrow the budget.
    /// A body that jumps gets only tiles, and a flier needs neither.
    pub fn accelerate(&mut self, body: Body) {
        self.warm(body, if body.jump > 0 { Warming::Tiles } else { Warming::Landmarks });
    }

    fn warm(&mut self, body: Body, warming: Warming) {
        let body = body.without_preferences();
        if !body.flies && !self.warmings.contains(&(body, warming)) {
            self.warmings.push((body, warming));
        }
    }

    /// Notes that the block in a loaded cell has changed.
    pub fn block_changed(&mut self, cell: Cell) -> Edit {
        self.changes.block(cell)
    }

    /// Notes that the chunks between two cells were loaded, unloaded or changed in bulk.
    /// The next sync reads them again at their full height.
    ///
    /// In a box of over a million chunks, it reads only those that the map has, and up to 16,384
    /// more that hang together with them, with the box's middle or with the origin.
    pub fn area_changed(&mut self, from: Cell, to: Cell) -> Edit {
        self.changes.area(from, to)
    }

    /// Adds a link, or replaces the one with this name.
    ///
    /// # Errors
    /// There are 4,096 links, a name is empty or over 200 bytes, or it has over 32 layers.
    pub fn set_link(&mut self, name: &str, link: Link) -> Result<Edit, OverlayError> {
        check_entry(&self.overlays.links, "link", name, &link.layers)?;
        let edit = self.changes.link([link.from, link.to]);
        self.overlays_mut().links.insert(name.into(), link.into());
        Ok(edit)
    }

    /// Removes a link. `None` if there is none with this name.
    pub fn remove_link(&mut self, name: &str) -> Option<Edit> {
        self.overlays.links.get(name)?;
        self.overlays_mut().links.remove(name);
        Some(self.changes.next_edit())
    }

    /// The links as of the latest edit, in the order of their names.
    pub fn links(&self) -> impl Iterator<Item = (&str, &Link)> {
        self.overlays.links.iter().map(|(name, link)| (&**name, &**link))
    }

    /// Adds a region, or replaces the one with this name.
    ///
    /// # Errors
    /// There are 4,096 regions, a name is empty or over 200 bytes, or it has over 32 layers.
    pub fn set_region(&mut self, name: &str, region: Region) -> Result<Edit, OverlayError> {
        check_entry(&self.overlays.regions, "region", name, &region.layers)?;
        self.overlays_mut().regions.insert(name.into(), region.into());
        Ok(self.changes.next_edit())
    }

    /// Removes a region. `None` if there is none with this name.
    pub fn remove_region(&mut self, name: &str) -> Option<Edit> {
        self.overlays.regions.get(name)?;
        self.overlays_mut().regions.remove(name);
        Some(self.changes.next_edit())
    }

    /// The regions as of the latest edit, in the order of their names.
    pub fn regions(&self) -> impl Iterator<Item = (&str, &Region)> {
        self.overlays.regions.iter().map(|(name, region)| (&**name, &**region))
    }

    fn overlays_mut(&mut self) -> &mut NamedOverlays {
        let overlays = Arc::make_mut(&mut self.overlays);
        overlays.version += 1;
        overlays
    }

    /// The changed event: the id of the active iteration, if that has been swapped in since
    /// the last call.
    pub fn take_changed(&mut self) -> Option<u64> {
        std::mem::take(&mut self.changed).then(|| self.reader.0.load().id)
    }

    /// A sync that waits: when it returns, the active iteration holds every edit, and all that
    /// `prepare` and `accelerate` asked for, whatever `use_async_iterations` says.
    pub fn force_update(&mut self, source: &dyn BlockSource) {
        self.sync_at_once(source, CacheWork::All);
    }

    /// The active iteration, built on this thread first if it lacks any edit.
    pub(crate) fn catch_up(&mut self, source: &dyn BlockSource) -> Arc<Iteration> {
        if self.pin().id > 0 && self.pin().holds(self.changes.latest) {
            self.sync(source);
        } else {
            self.sync_at_once(source, CacheWork::Slice);
        }
        self.pin()
    }

    /// The latest edit that the map was told of.
    pub fn latest_edit(&self) -> Edit {
        self.changes.latest
    }

    /// How many syncs could not start a build because a search pinned the spare slot.
    pub fn skipped_syncs(&self) -> u64 {
        self.skipped_syncs
    }

    /// How often the builder has panicked, and started again without its cache.
    pub fn builder_panics(&self) -> u64 {
        self.shared.panics.load(Ordering::Relaxed)
    }

    /// Swaps in a finished build, and starts the next one if anything has changed. With
    /// builds in the background it waits for nothing.
    pub fn sync(&mut self, source: &dyn BlockSource) {
        self.sync_without_waking(source);
        self.wake_builder();
    }

    /// Wakes the builder if a sync has ordered a build. That can cost this thread its core for
    /// several milliseconds, so a tick does it last.
    pub(crate) fn wake_builder(&mut self) {
        if std::mem::take(&mut self.owes_wake) {
            self.shared.wake();
        }
    }

    /// A sync whose build waits for [`wake_builder`](Self::wake_builder).
    pub(crate) fn sync_without_waking(&mut self, source: &dyn BlockSource) {
        if !self.settings.use_async_iterations || !self.has_builder() {
            return self.sync_at_once(source, CacheWork::Slice);
        }
        self.swap_in_finished();
        if self.building || !self.is_dirty() {
            return;
        }
        if self.spare.as_ref().is_some_and(|spare| Arc::strong_count(spare) > 1) {
            self.skipped_syncs += 1;
        } else {
            self.order_build(source);
            self.owes_wake = true;
        }
    }

    /// Builds on this thread. A pinned spare slot is replaced, not waited for.
    fn sync_at_once(&mut self, source: &dyn BlockSource, work: CacheWork) {
        if self.building || !self.is_dirty() {
            self.shared.run(CacheWork::Slice);
            self.swap_in_finished();
        }
        let has_more = || work == CacheWork::All && self.shared.state.lock().has_cache_work();
        if !self.building && (self.is_dirty() || has_more()) {
            self.order_build(source);
            self.shared.run(work);
            self.swap_in_finished();
        }
    }

    fn has_builder(&mut self) -> bool {
        if self.builder_thread.is_none() {
            let mut threads = ServerThreads::default();
            match threads.add_thread("nav-builder", NavBuilder::new(self.shared.clone())) {
                Ok(_) => self.builder_thread = Some(threads),
                Err(error) => {
                    log::warn!("No thread for the navigation builder, so the sync builds: {error}")
                }
            }
        }
        self.builder_thread.is_some()
    }

    fn is_dirty(&self) -> bool {
        !self.reader.0.load().holds(self.changes.latest)
            || !self.warmings.is_empty()
            || self.ordered_cache_mb != Some(self.settings.cache_mb)
            || self.shared.cache_changed.load(Ordering::Acquire)
    }

    fn order_build(&mut self, source: &dyn BlockSource) {
        let active = self.pin();
        self.shared.order(IterationJob {
            id: active.id + 1,
            edit: self.changes.latest,
            updates: self.changes.read(source, &active.blocks),
            overlays: self.overlays.clone(),
            warmings: std::mem::take(&mut self.warmings),
            cache_bytes: (self.settings.cache_mb as usize).saturating_mul(1 << 20),
            slot: self.spare.take(),
        });
        self.ordered_cache_mb = Some(self.settings.cache_mb);
        self.building = true;
    }

    fn swap_in_finished(&mut self) {
        if let Some(built) = self.shared.finished.swap(None) {
            self.spare = Some(self.reader.0.swap(built));
            (self.building, self.changed) = (false, true);
        }
    }

    /// Evicts as a lower budget would, for worlds that are too small for any real one.
    #[cfg(test)]
    pub(crate) fn evict_down_to(&self, bytes: usize) {
        self.shared.state.lock().evict_down_to(bytes);
    }

    /// Makes so many of the builder's next steps panic.
    #[cfg(test)]
    pub(crate) fn plant_panics(&self, count: u32) {
        self.shared.state.lock().planted_panics = count;
    }
}

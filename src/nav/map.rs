//! The two iteration slots, and the sync that swaps them.
//!
//! New searches pin the active slot. The spare one is rebuilt when something has changed, but
//! not while a search still pins it: that sync is skipped, and the next one tries again.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::builder::Workshop;
use super::changes::Changes;
use super::draft::Job;
use super::overlays::{Named, check_entry};
use super::roster::{Roster, Tenure};
use super::threads::ServerThreads;
use super::threads::sync::{ArcSwap, Mutex};
use super::{Body, Edit, Iteration, Link, NavBuilder, OverlayError, Region};
use crate::world::{BlockSource, Cell};

/// What a new map starts with.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavSettings {
    /// Build in the background (the default), not inside [`NavMap::sync`].
    pub use_async_iterations: bool,
}

impl Default for NavSettings {
    fn default() -> Self {
        Self { use_async_iterations: true }
    }
}

/// A navigation map, owned by the thread that changes the blocks.
///
/// Tell it what has changed, and call [`sync`](Self::sync) once a tick.
pub struct NavMap {
    reader: NavReader,
    spare: Option<Arc<Iteration>>,
    building: bool,
    changes: Changes,
    roster: Roster,
    overlays: Arc<Named>,
    /// An iteration has been swapped in since `take_changed` last looked.
    changed: bool,
    workshop: Arc<Workshop>,
    /// Runs the builder, unless the owner has taken that over. `None` until either happens.
    builder_thread: Option<ServerThreads>,
    use_async_iterations: bool,
    skipped_syncs: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    InBackground,
    AtOnce,
    Forced,
}

/// Gives any thread the active iteration of one map.
#[derive(Clone, Debug, Default)]
pub struct NavReader(Arc<Published>);

#[derive(Debug, Default)]
struct Published {
    active: ArcSwap<Iteration>,
    wanted: Mutex<Vec<Body>>,
}

impl NavReader {
    /// The active iteration. Hold it for one search: the map's next build but one waits for it.
    pub fn pin(&self) -> Arc<Iteration> {
        self.0.active.load_full()
    }

    /// Asks the next sync for tiles for a body, for as long as it is in use.
    pub(crate) fn want(&self, body: &Body) {
        let mut wanted = self.0.wanted.lock();
        if !wanted.contains(body) {
            wanted.push(*body);
        }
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
            changes: Changes::default(),
            roster: Roster::default(),
            overlays: Arc::default(),
            changed: false,
            workshop: Arc::default(),
            builder_thread: None,
            use_async_iterations: settings.use_async_iterations,
            skipped_syncs: 0,
        }
    }

    /// Whether builds run in the background.
    pub fn use_async_iterations(&self) -> bool {
        self.use_async_iterations
    }

    /// With this off, a build runs inside the sync, and an edit is visible when that returns.
    pub fn set_use_async_iterations(&mut self, enabled: bool) {
        self.use_async_iterations = enabled;
    }

    /// The builder, for the caller to tick. If nobody takes it, the map starts a thread named
    /// `nav-builder` at its first background build.
    pub fn builder(&mut self) -> NavBuilder {
        self.builder_thread = Some(ServerThreads::default());
        NavBuilder::new(self.workshop.clone())
    }

    /// A handle for other threads.
    pub fn reader(&self) -> NavReader {
        self.reader.clone()
    }

    /// The active iteration; see [`NavReader::pin`].
    pub fn pin(&self) -> Arc<Iteration> {
        self.reader.pin()
    }

    /// Has tiles built and kept for a body. A queue asks for its tasks' bodies by itself.
    /// Beyond 64 bodies, the one that was used longest ago is evicted.
    pub fn prepare(&mut self, body: Body) {
        self.roster.admit(body, Tenure::Kept);
    }

    /// As [`prepare`](Self::prepare), and also has aids built and kept, which make the body's
    /// searches several times as fast for about 100 bytes a stance. Paths cost the same, but
    /// another of equal cost may be chosen, and fewer nodes are expanded.
    ///
    /// Without this call a body gets its aids once its searches have cost about as much as
    /// building them does, up to 3 million stances for the whole map. They are built a slice at a
    /// time between other builds, or all at once by [`force_update`](Self::force_update).
    pub fn accelerate(&mut self, body: Body) {
        self.prepare(body);
        self.roster.ask_for_aids(body);
    }

    /// Notes that the block in a loaded cell has changed.
    pub fn block_changed(&mut self, cell: Cell) -> Edit {
        self.changes.block(cell)
    }

    /// Notes that the chunks between two cells were loaded, unloaded or changed in bulk.
    /// They are read again at their full height.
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

    fn overlays_mut(&mut self) -> &mut Named {
        let overlays = Arc::make_mut(&mut self.overlays);
        overlays.version += 1;
        overlays
    }

    /// The changed event: the id of the active iteration, if that has been swapped in since
    /// the last call.
    pub fn take_changed(&mut self) -> Option<u64> {
        std::mem::take(&mut self.changed).then(|| self.reader.0.active.load().id)
    }

    /// A sync that waits: when it returns, the active iteration holds every edit and serves
    /// every prepared body, with its aids if it has any, whatever `use_async_iterations` says.
    pub fn force_update(&mut self, source: &dyn BlockSource) {
        self.sync_as(Manner::Forced, source);
    }

    /// The latest edit that the map was told of.
    pub fn latest_edit(&self) -> Edit {
        self.changes.latest
    }

    /// How many syncs could not start a build because a search pinned the spare slot.
    pub fn skipped_syncs(&self) -> u64 {
        self.skipped_syncs
    }

    /// Swaps in a finished build, and starts the next one if anything has changed. With
    /// builds in the background it waits for nothing.
    pub fn sync(&mut self, source: &dyn BlockSource) {
        let in_background = self.use_async_iterations && self.has_builder();
        self.sync_as(if in_background { Manner::InBackground } else { Manner::AtOnce }, source);
    }

    fn sync_as(&mut self, manner: Manner, source: &dyn BlockSource) {
        self.roster.age();
        for body in std::mem::take(&mut *self.reader.0.wanted.lock()) {
            self.roster.admit(body, Tenure::WhileUsed);
        }
        let in_background = manner == Manner::InBackground;
        if self.building && !in_background {
            self.workshop.finish_ordered();
        }
        if let Some(built) = self.workshop.finished.swap(None) {
            self.building = false;
            self.swap_in(built);
        }
        if manner == Manner::AtOnce && !self.is_dirty(manner) {
            self.workshop.tend_now();
        }
        if self.building || !self.is_dirty(manner) {
            return;
        }
        if !in_background {
            let job = self.next_job(source);
            self.swap_in(Arc::new(self.workshop.build_now(job, manner == Manner::Forced)));
        } else if self.spare.as_ref().is_some_and(|spare| Arc::strong_count(spare) > 1) {
            self.skipped_syncs += 1;
        } else {
            let job = self.next_job(source);
            self.workshop.order(job);
            self.building = true;
        }
    }

    fn has_builder(&mut self) -> bool {
        if self.builder_thread.is_none() {
            let mut threads = ServerThreads::default();
            match threads.add_thread("nav-builder", NavBuilder::new(self.workshop.clone())) {
                Ok(_) => self.builder_thread = Some(threads),
                Err(error) => {
                    log::warn!("No thread for the navigation builder, so the sync builds: {error}")
                }
            }
        }
        self.builder_thread.is_some()
    }

    fn is_dirty(&self, manner: Manner) -> bool {
        let active = self.reader.0.active.load();
        !active.holds(self.changes.latest)
            || self.roster.has_changed()
            || self.workshop.class_finished.load(Ordering::Acquire)
            || manner != Manner::InBackground && active.classes.len() < self.roster.len()
            || manner == Manner::Forced && self.workshop.has_aid_work()
    }

    fn next_job(&mut self, source: &dyn BlockSource) -> Job {
        self.workshop.class_finished.store(false, Ordering::Release);
        Job {
            id: self.reader.0.active.load().id + 1,
            edit: self.changes.latest,
            updates: self.changes.read(source),
            roster: self.roster.publish(),
            overlays: self.overlays.clone(),
            slot: self.spare.take(),
        }
    }

    fn swap_in(&mut self, built: Arc<Iteration>) {
        self.changed = true;
        self.spare = Some(self.reader.0.active.swap(built));
    }
}

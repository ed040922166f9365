//! A world: its blocks, its land and its pathfinder, shared between the caller's threads.
//!
//! Changes take one lock. A search at once takes it only to publish changes that are still
//! waiting, and then runs on a snapshot.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use stratum_host::nav::{Iteration, NavReader, NavSettings};
use stratum_host::pathfinding::{Pathfinder, PathfinderTask, PathfindingSettings};
use stratum_host::world::Block;

use crate::handles::Handles;
use crate::land::Land;
use crate::pointers::{OutStruct, Versioned, out_value, read_struct, write_defaults};
use crate::status::{Error, Result, StratumStatus, guard};

const MAX_HEIGHT: i32 = 4096;
const MAX_WORKERS: u32 = 256;

/// A handle to a copy of a game's land, with the threads that search it.
pub type StratumWorld = u64;

/// What a world is created with. Start from stratum_settings_init.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StratumSettings {
    /// The size of this struct.
    pub size: u32,
    /// The lowest y of any block: a multiple of 16, from -4096. Default 0.
    pub min_y: i32,
    /// One more than the highest y: a multiple of 16, up to 4096. Above is air. Default 256.
    pub max_y: i32,
    /// On, land that was not given does not exist. Off (the default), it counts as unloaded.
    pub is_complete: u32,
    /// The threads for submitted requests, up to 256. They start at the first stratum_submit.
    /// Default 0: half the cores, and at least 2.
    pub workers: u32,
    /// The most tasks that wait. Beyond it the oldest is dropped. 0 is no cap. Default 512.
    pub max_queued: u32,
    /// A task that has waited longer is dropped. 0 is never. Default 2000.
    pub max_task_age_ms: u32,
    /// The most memory for the cache that speeds up searches in busy areas. Default 256.
    pub cache_mb: u32,
}

impl Default for StratumSettings {
    fn default() -> Self {
        let queue = PathfindingSettings::default();
        Self {
            size: size_of::<Self>() as u32,
            min_y: 0,
            max_y: 256,
            is_complete: 0,
            workers: queue.worker_threads,
            max_queued: queue.max_queued,
            max_task_age_ms: queue.max_task_age_ms,
            cache_mb: NavSettings::default().cache_mb,
        }
    }
}

// SAFETY: it is `repr(C)`, begins with its size, and holds only numbers.
unsafe impl Versioned for StratumSettings {
    const NAME: &str = "StratumSettings";
}

/// What a world holds, and what it has done since it was created.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct StratumCounters {
    /// The size of this struct.
    pub size: u32,
    /// The kinds of block, air included.
    pub blocks: u32,
    /// The sections that are held.
    pub sections: u64,
    /// The number of the snapshot that searches read. It rises as changes are published.
    pub iteration: u64,
    /// Searches by stratum_find.
    pub direct_searches: u64,
    /// Those of them that found a path.
    pub direct_found: u64,
    /// Tasks from stratum_submit. At rest it is the sum of the next five.
    pub submitted: u64,
    /// Tasks whose search ran to its end.
    pub searched: u64,
    /// Tasks that were cancelled in time.
    pub cancelled: u64,
    /// Tasks whose search panicked.
    pub failed: u64,
    /// Tasks that the queue shed.
    pub dropped: u64,
    /// Tasks that are waiting or being searched.
    pub pending: u64,
    /// The searched tasks that found a path.
    pub found: u64,
    /// The most tasks that ever waited at once.
    pub peak_queued: u64,
}

// SAFETY: it is `repr(C)`, begins with its size, and holds only numbers.
unsafe impl Versioned for StratumCounters {
    const NAME: &str = "StratumCounters";
}

pub(crate) static WORLDS: Handles<World> = Handles::new("world");

pub(crate) struct World {
    pub(crate) state: Mutex<WorldState>,
    reader: NavReader,
    /// The land has changes that the active iteration may lack. It is written only under the
    /// lock, and cleared only after the swap, so a search that reads `false` pins every change
    /// whose call has returned.
    has_changes: AtomicBool,
    pub(crate) direct_searches: AtomicU64,
    pub(crate) direct_found: AtomicU64,
}

pub(crate) struct WorldState {
    /// By id.
    pub(crate) blocks: Vec<Block>,
    /// The ids of closed doors. None may open to another: a long chain would overflow the stack.
    pub(crate) doors: FxHashSet<u32>,
    pub(crate) land: Land,
    pub(crate) paths: Pathfinder,
    pub(crate) has_workers: bool,
    /// Those that have been neither collected nor cancelled.
    pub(crate) tasks: FxHashMap<u64, PathfinderTask>,
}

impl WorldState {
    pub(crate) fn tick(&mut self) {
        self.paths.tick(&self.land);
    }
}

impl World {
    fn new(settings: &StratumSettings) -> Result<Self> {
        let StratumSettings { min_y, max_y, workers, .. } = *settings;
        if (min_y | max_y) & 15 != 0 || min_y >= max_y || min_y < -MAX_HEIGHT || max_y > MAX_HEIGHT
        {
            return Err(Error::argument(format_args!(
                "min_y and max_y must be rising multiples of 16 within ±{MAX_HEIGHT}, \
                 not {min_y} and {max_y}"
            )));
        }
        if workers > MAX_WORKERS {
            let text = format!("workers must be at most {MAX_WORKERS}, not {workers}");
            return Err(Error::argument(text));
        }
        let (mut queue, mut navigation) = (PathfindingSettings::default(), NavSettings::default());
        queue.worker_threads = workers;
        queue.max_queued = settings.max_queued;
        queue.max_task_age_ms = settings.max_task_age_ms;
        navigation.cache_mb = settings.cache_mb;
        let builder = Pathfinder::builder().settings(queue).navigation(navigation);
        let paths = builder.defer_workers().build().map_err(Error::limit)?;
        Ok(Self {
            reader: paths.map().reader(),
            state: Mutex::new(WorldState {
                blocks: vec![Block::air().clone()],
                doors: FxHashSet::default(),
                land: Land::new(min_y..max_y, settings.is_complete != 0),
                paths,
                has_workers: false,
                tasks: FxHashMap::default(),
            }),
            // The first search builds the first iteration.
            has_changes: AtomicBool::new(true),
            direct_searches: AtomicU64::new(0),
            direct_found: AtomicU64::new(0),
        })
    }

    pub(crate) fn change_land(
        &self,
        change: impl FnOnce(&mut WorldState) -> Result<()>,
    ) -> Result<()> {
        let mut state = self.state.lock();
        self.has_changes.store(true, Ordering::Release);
        change(&mut state)
    }

    /// An iteration that holds every change so far.
    pub(crate) fn current(&self) -> Arc<Iteration> {
        if self.has_changes.load(Ordering::Acquire) {
            let WorldState { paths, land, .. } = &mut *self.state.lock();
            paths.catch_up(land);
            self.has_changes.store(false, Ordering::Release);
        }
        self.reader.pin()
    }

    fn counters(&self) -> StratumCounters {
        let state = self.state.lock();
        let queue = state.paths.queue().stats();
        StratumCounters {
            size: 0,
            blocks: state.blocks.len() as u32,
            sections: state.land.section_count,
            iteration: self.reader.pin().id(),
            direct_searches: self.direct_searches.load(Ordering::Relaxed),
            direct_found: self.direct_found.load(Ordering::Relaxed),
            submitted: queue.submitted,
            searched: queue.searched,
            cancelled: queue.cancelled,
            failed: queue.failed,
            dropped: queue.dropped.total(),
            pending: queue.pending,
            found: queue.found,
            peak_queued: queue.peak_queued,
        }
    }
}

/// Fills in the defaults. Set `size` first.
///
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratum_settings_init(settings: *mut StratumSettings) -> StratumStatus {
    // SAFETY: the caller's pointer.
    guard(|| unsafe { write_defaults(settings) })
}

/// Creates a world with no land. Its only block is air, with the id 0.
///
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratum_world_create(
    settings: *const StratumSettings,
    world: *mut StratumWorld,
) -> StratumStatus {
    guard(|| {
        // SAFETY: the caller's pointers.
        let (settings, out) = unsafe { (read_struct(settings)?, out_value(world, "world")?) };
        out.write(WORLDS.insert(World::new(&settings)?));
        Ok(())
    })
}

/// Cancels the world's tasks, ends its threads and frees it.
///
/// Threads: any, even while others are in a call on this world. Those calls finish as usual, and
/// the last of them does the freeing.
#[unsafe(no_mangle)]
pub extern "C" fn stratum_world_destroy(world: StratumWorld) -> StratumStatus {
    guard(|| WORLDS.remove(world).map(drop))
}

/// Call this once a game tick. It hands changes to the thread `nav-builder`, publishes what that
/// has built, and releases the tasks that waited for it. It waits for neither. Without it answers
/// are the same, but the cache is not kept up.
///
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn stratum_tick(world: StratumWorld) -> StratumStatus {
    guard(|| {
        WORLDS.get(world)?.state.lock().tick();
        Ok(())
    })
}

/// Reads the counters. Set `size` first.
///
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratum_counters(
    world: StratumWorld,
    counters: *mut StratumCounters,
) -> StratumStatus {
    guard(|| {
        // SAFETY: the caller's pointer.
        unsafe { OutStruct::new(counters) }?.write(WORLDS.get(world)?.counters());
        Ok(())
    })
}

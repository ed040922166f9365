//! The library's front door: a map, a queue and its workers, wired together.

use std::io;
use std::sync::Arc;

use super::answer::Answer;
use super::queue::{PathQueue, PathfinderTask, PathfindingSettings, TaskOptions, WorkerPool};
use super::request::Request;
use super::search::AStar;
use crate::nav::{Edit, Iteration, NavMap, NavSettings};
use crate::threads::{Clock, ServerThreads, SystemClock};
use crate::world::{Block, BlockSource, Cell, Section};

/// Finds paths in a game's blocks, at once or on worker threads. The [crate's first page](crate)
/// shows it in use.
///
/// It belongs to the thread that changes the blocks. Tell it which land is loaded and what
/// changes, and call [`tick`](Self::tick) once a tick. Dropping it cancels its tasks, and ends its
/// threads.
pub struct Pathfinder {
    map: NavMap,
    queue: PathQueue,
    workers: WorkerPool,
    threads: ServerThreads,
    /// For [`find`](Self::find).
    astar: AStar,
}

/// The settings of a [`Pathfinder`] that is yet to be built.
#[derive(Default)]
pub struct PathfinderBuilder {
    settings: PathfindingSettings,
    navigation: NavSettings,
    clock: Option<Arc<dyn Clock>>,
    defers_workers: bool,
}

impl PathfinderBuilder {
    /// Sets the number of worker threads. The default, 0, is half the cores, and at least 2.
    pub fn workers(mut self, count: u32) -> Self {
        self.settings.worker_threads = count;
        self
    }

    /// Replaces all settings of the queue and the workers, their number included.
    pub fn settings(self, settings: PathfindingSettings) -> Self {
        Self { settings, ..self }
    }

    /// Replaces the settings of the map.
    pub fn navigation(self, navigation: NavSettings) -> Self {
        Self { navigation, ..self }
    }

    /// Sets the clock by which tasks age. The default is the system's.
    pub fn clock(self, clock: Arc<dyn Clock>) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Starts no worker before the first [`configure`](Pathfinder::configure), for a program that
    /// may only ever search on its own threads.
    pub fn defer_workers(self) -> Self {
        Self { defers_workers: true, ..self }
    }

    /// Starts the workers.
    ///
    /// # Errors
    /// The operating system refuses a thread.
    pub fn build(self) -> io::Result<Pathfinder> {
        let map = NavMap::new(&self.navigation);
        let clock = self.clock.unwrap_or_else(|| Arc::new(SystemClock::default()));
        let queue = PathQueue::new(self.settings, map.reader(), clock);
        let (mut workers, mut threads) = (WorkerPool::default(), ServerThreads::default());
        if !self.defers_workers {
            workers.resize(&queue, &mut threads)?;
        }
        Ok(Pathfinder { map, queue, workers, threads, astar: AStar::default() })
    }
}

impl Pathfinder {
    /// Begins with the default settings.
    pub fn builder() -> PathfinderBuilder {
        PathfinderBuilder::default()
    }

    /// Notes that the chunks between two cells were loaded, unloaded or changed in bulk. Until it
    /// is told of some, it knows no land. See [`NavMap::area_changed`].
    pub fn area_changed(&mut self, from: Cell, to: Cell) -> Edit {
        self.map.area_changed(from, to)
    }

    /// Notes that the block in a loaded cell has changed.
    pub fn block_changed(&mut self, cell: Cell) -> Edit {
        self.map.block_changed(cell)
    }

    /// For a game that stores [`Section`]s: replaces a block in the one that holds `cell`, and
    /// notes the change. Searches that have begun keep the section as it was.
    pub fn set_block(&mut self, section: &mut Section, cell: Cell, block: &Block) -> Edit {
        section.set(cell, block);
        self.block_changed(cell)
    }

    /// Hands the changes to the builder, swaps in what it has built, and releases the tasks that
    /// waited for that. It never waits.
    pub fn tick(&mut self, blocks: &dyn BlockSource) {
        self.map.sync(blocks);
        self.queue.maintain();
    }

    /// Answers a request on this thread, with every change so far in view.
    pub fn find(&mut self, blocks: &dyn BlockSource, request: &Request) -> Answer {
        self.astar.search_until(&self.map.catch_up(blocks), request, &|| false)
    }

    /// The iteration with every change so far, built on this thread if need be. Other threads can
    /// search it, each with an [`AStar`] of its own.
    pub fn catch_up(&mut self, blocks: &dyn BlockSource) -> Arc<Iteration> {
        self.map.catch_up(blocks)
    }

    /// Gives a request to the workers. Its answer will have every change so far in view. Go on
    /// calling [`tick`](Self::tick), and poll [`PathfinderTask::ending`].
    pub fn submit(&mut self, request: Request) -> PathfinderTask {
        self.submit_with(request, TaskOptions::default())
    }

    /// As [`submit`](Self::submit), with the task's owner and priority.
    pub fn submit_with(&mut self, request: Request, options: TaskOptions) -> PathfinderTask {
        self.queue.submit(request.after(self.map.latest_edit()), options)
    }

    /// The settings of the queue and the workers. The map has [its own](NavMap::settings).
    pub fn settings(&self) -> &PathfindingSettings {
        self.queue.settings()
    }

    /// Applies new settings at once, and starts or retires workers to match.
    ///
    /// # Errors
    /// The operating system refuses a thread. Those that did start keep running.
    pub fn configure(&mut self, settings: PathfindingSettings) -> io::Result<()> {
        self.queue.configure(settings);
        self.workers.resize(&self.queue, &mut self.threads)
    }

    /// The map, for its iterations and its settings.
    pub fn map(&self) -> &NavMap {
        &self.map
    }

    /// The map, for links, regions and the cache.
    pub fn map_mut(&mut self) -> &mut NavMap {
        &mut self.map
    }

    /// The queue, for its counts.
    pub fn queue(&self) -> &PathQueue {
        &self.queue
    }

    /// The queue, for owners that are gone, and for tasks that need not wait for the latest edit.
    pub fn queue_mut(&mut self) -> &mut PathQueue {
        &mut self.queue
    }
}

impl Drop for Pathfinder {
    fn drop(&mut self) {
        self.queue.cancel_searches();
    }
}

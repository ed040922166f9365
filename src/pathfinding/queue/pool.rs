//! Keeps as many `ai-pathfinding` threads running as the settings ask for.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde::Serialize;

use super::PathQueue;
use super::deques::Seat;
use crate::threads::{ServerThreads, ThreadHandle};

/// The worker threads of one queue: `ai-pathfinding`, `ai-pathfinding-2`, and so on.
pub struct WorkerPool {
    workers: Vec<(ThreadHandle, Arc<Seat>)>,
    /// Read once, because it reads a container's limits from files.
    cores: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct WorkerStats {
    pub(crate) name: String,
    pub(crate) ticks: u64,
    pub(crate) searched: u64,
    pub(crate) stolen: u64,
}

impl Default for WorkerPool {
    fn default() -> Self {
        Self::for_cores(std::thread::available_parallelism().map_or(1, usize::from))
    }
}

impl WorkerPool {
    /// A pool that sizes itself as on a machine with so many cores.
    pub(crate) fn for_cores(cores: usize) -> Self {
        Self { workers: Vec::new(), cores }
    }

    /// Starts or retires threads to match the queue's settings. A retiring worker finishes
    /// its search and hands its other tasks back; this does not wait for it.
    ///
    /// # Errors
    /// The operating system refuses another thread. Those that did start keep running.
    pub fn resize(&mut self, queue: &PathQueue, threads: &mut ServerThreads) -> io::Result<()> {
        let wanted = queue.settings().worker_count(self.cores);
        for (thread, seat) in self.workers.drain(wanted.min(self.workers.len())..) {
            thread.remove();
            seat.retiring.store(true, Ordering::Relaxed);
        }
        for number in self.workers.len() + 1..=wanted {
            let name = if number == 1 {
                "ai-pathfinding".into()
            } else {
                format!("ai-pathfinding-{number}")
            };
            let worker = queue.worker();
            let seat = worker.seat.clone();
            self.workers.push((threads.add_thread(&name, worker)?, seat));
        }
        Ok(())
    }

    pub(crate) fn stats(&self) -> Vec<WorkerStats> {
        let stats = self.workers.iter().map(|(thread, seat)| WorkerStats {
            name: thread.name().to_owned(),
            ticks: thread.ticks(),
            searched: seat.searched.load(Ordering::Relaxed),
            stolen: seat.stolen.load(Ordering::Relaxed),
        });
        stats.collect()
    }
}

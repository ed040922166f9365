//! A worker that can be stopped in mid-search, and a look inside a task, for the simulation of
//! the server.

use std::sync::atomic::Ordering;

use super::*;
use crate::nav::Iteration;
use crate::pathfinding::queue::worker::Claim;
use crate::threads::SteppedThread;

pub(crate) struct SteppedWorker {
    pub(crate) thread: SteppedThread<PathWorker>,
    claim: Option<Claim>,
}

impl SteppedWorker {
    pub(crate) fn new(queue: &PathQueue) -> Self {
        Self { thread: SteppedThread::new(queue.worker()), claim: None }
    }

    /// The task that it is in the middle of, and the iteration that it pins.
    pub(crate) fn search(&self) -> Option<(PathfinderTask, &Arc<Iteration>)> {
        self.claim.as_ref().map(|claim| (PathfinderTask(claim.task.clone()), &claim.iteration))
    }

    pub(crate) fn begin_search(&mut self) {
        if self.thread.is_awake() {
            let worker = &mut self.thread.system;
            self.claim = worker.next_waiting().and_then(|task| worker.claim(task));
        }
    }

    pub(crate) fn end_search(&mut self) {
        if let Some(claim) = self.claim.take() {
            self.thread.system.search(claim, AStar::search_until);
        }
    }

    /// The panic passes the panic hook by, so it prints nothing.
    pub(crate) fn panic_in_search(&mut self) {
        if let Some(claim) = self.claim.take() {
            self.thread.system.search(claim, |_, _, _, _| std::panic::resume_unwind(Box::new(())));
        }
    }
}

impl PathfinderTask {
    pub(crate) fn number(&self) -> u64 {
        self.0.number
    }

    pub(crate) fn request(&self) -> &Request {
        &self.0.request
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.0.is_waiting()
    }

    pub(crate) fn was_cancelled(&self) -> bool {
        self.0.cancel_was_asked()
    }

    pub(crate) fn is_over_share(&self) -> bool {
        self.0.band == task::Band::OverShare
    }

    pub(crate) fn is_parked(&self) -> bool {
        self.0.parked.load(Ordering::Relaxed)
    }
}

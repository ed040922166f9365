//! Feeds batches of outside requests to the queue, in the tick and in the pause after it.
//!
//! Only a few of them are in the queue at a time, so they neither put it under pressure nor
//! make a creature wait for long. While their searches are slow, a worker is left free.

use std::collections::{HashMap, VecDeque};
use std::sync::{Weak, mpsc};
use std::time::Duration;

use super::{Hold, Simulation};
use crate::nav::Edit;
use crate::pathfinding::{Answer, Ending, PathfinderTask, Request, Start, TaskOptions};
use crate::world::Cell;

/// A task that takes longer, waiting included, halves the window.
const SLOW: Duration = Duration::from_millis(20);
const MAX_WINDOW: usize = 256;
/// Once a batch's answers hold this many points, no more of its requests are begun.
pub(crate) const MAX_POINTS: usize = 4_000_000;
/// How often one request may have land loaded and be searched again.
const MAX_LOADS: usize = 32;
const MAX_CHUNKS_PER_LOAD: usize = 512;
/// A batch begins no new request while this many of its own wait for land.
const MAX_LOADING: usize = 16;
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(2);

/// Why the land that a request lacked was not loaded, by the request's index.
type LandRefusals = HashMap<usize, String>;

/// Requests that are answered together.
pub(crate) struct PathBatch {
    pub(crate) requests: Vec<Request>,
    /// Gets the ended task of each, in order. The list is shorter if [`MAX_POINTS`] cut it off.
    pub(crate) reply: Box<dyn FnOnce(Vec<PathfinderTask>, LandRefusals) + Send>,
    /// When this is gone, the rest is cancelled.
    pub(crate) asker: Weak<()>,
}

pub(super) struct PathFeed {
    incoming: mpsc::Receiver<PathBatch>,
    batches: VecDeque<Progress>,
    /// The last edit that a command or a client was told of.
    pub(super) acknowledged: Edit,
    pub(super) workers: usize,
    /// How many tasks may be in the queue or with the workers.
    window: usize,
}

struct Progress {
    batch: PathBatch,
    after: Edit,
    /// The latest task of each request that has been begun.
    tasks: Vec<PathfinderTask>,
    searching: Vec<Attempt>,
    loading: Vec<Attempt>,
    refusals: LandRefusals,
    points: usize,
}

#[derive(Default)]
struct Attempt {
    index: usize,
    submitted_at: Duration,
    /// The iteration that was active then.
    iteration: u64,
    land: Vec<Hold>,
}

impl PathFeed {
    pub(super) fn new(incoming: mpsc::Receiver<PathBatch>) -> Self {
        let (batches, acknowledged) = Default::default();
        Self { incoming, batches, acknowledged, workers: 1, window: 1 }
    }

    /// Serves the batches until `due`, and sleeps when there is nothing to do.
    pub(super) fn serve_until(&mut self, due: Duration, simulation: &mut Simulation) {
        let mut pause = SHORTEST_PAUSE;
        loop {
            pause =
                if self.step(simulation) { SHORTEST_PAUSE } else { LONGEST_PAUSE.min(pause * 2) };
            let left = due.saturating_sub(simulation.clock.now());
            if left.is_zero() {
                return;
            }
            let sleep = if self.batches.is_empty() { left } else { left.min(pause) };
            if let Ok(batch) = self.incoming.recv_timeout(sleep) {
                self.accept(batch);
            }
        }
    }

    /// Whoever waits for a batch learns that it will not be answered.
    pub(super) fn close(&mut self) {
        *self = Self::new(mpsc::channel().1);
    }

    fn accept(&mut self, batch: PathBatch) {
        if self.batches.is_empty() {
            self.window = 0;
        }
        let (tasks, searching, loading, refusals) = Default::default();
        let after = self.acknowledged;
        self.batches.push_front(Progress {
            batch,
            after,
            tasks,
            searching,
            loading,
            refusals,
            points: 0,
        });
    }

    /// Tells whether any task was submitted.
    fn step(&mut self, simulation: &mut Simulation) -> bool {
        while let Ok(batch) = self.incoming.try_recv() {
            self.accept(batch);
        }
        if self.batches.is_empty() {
            return false;
        }
        let now = simulation.clock.now();
        for mut progress in std::mem::take(&mut self.batches) {
            progress.collect(simulation, |submitted_at| {
                self.window =
                    if now - submitted_at > SLOW { self.window / 2 } else { self.window + 1 };
            });
            if progress.batch.asker.strong_count() == 0 {
                progress.searching.iter().for_each(|one| progress.tasks[one.index].cancel());
            } else if progress.is_done() {
                (progress.batch.reply)(progress.tasks, progress.refusals);
            } else {
                self.batches.push_back(progress);
            }
        }
        self.submit(simulation, now)
    }

    /// The batches take turns, a request each.
    fn submit(&mut self, simulation: &mut Simulation, now: Duration) -> bool {
        let settings = simulation.queue.settings();
        let cap = Some(settings.max_queued as usize).filter(|cap| *cap > 0).unwrap_or(usize::MAX);
        let depth = cap.min(settings.pressure_depth().unwrap_or(cap));
        let widest = (depth / 2).clamp(1, MAX_WINDOW).max(self.workers);
        self.window = self.window.clamp(self.workers.saturating_sub(1).max(1), widest);

        let iteration = simulation.stage.map.pin();
        let before: usize = self.batches.iter().map(|progress| progress.searching.len()).sum();
        let (mut searching, mut passes) = (before, 0);
        while searching < self.window
            && simulation.queue.queued() < cap
            && passes < self.batches.len()
        {
            let progress = &mut self.batches[0];
            passes += 1;
            if iteration.holds(progress.after)
                && let Some(attempt) = progress.next_attempt()
            {
                let request = progress.batch.requests[attempt.index].clone();
                let task = simulation
                    .queue
                    .submit(request, TaskOptions { bulk: true, ..Default::default() });
                match progress.tasks.get_mut(attempt.index) {
                    Some(earlier) => *earlier = task,
                    None => progress.tasks.push(task),
                }
                progress.searching.push(Attempt {
                    submitted_at: now,
                    iteration: iteration.id(),
                    ..attempt
                });
                (searching, passes) = (searching + 1, 0);
            }
            self.batches.rotate_left(1);
        }
        searching > before
    }
}

impl Progress {
    fn has_more(&self) -> bool {
        self.tasks.len() < self.batch.requests.len() && self.points < MAX_POINTS
    }

    fn is_done(&self) -> bool {
        !self.has_more() && self.searching.is_empty() && self.loading.is_empty()
    }

    fn next_attempt(&mut self) -> Option<Attempt> {
        match self.loading.iter().position(|one| one.land.iter().all(Hold::is_navigable)) {
            Some(loaded) => Some(self.loading.remove(loaded)),
            None => (self.has_more() && self.loading.len() < MAX_LOADING)
                .then(|| Attempt { index: self.tasks.len(), ..Attempt::default() }),
        }
    }

    /// Takes the tasks that have ended, and has the land loaded that their searches lacked.
    fn collect(&mut self, simulation: &mut Simulation, mut ended: impl FnMut(Duration)) {
        let tasks = &self.tasks;
        for mut attempt in self.searching.extract_if(.., |one| tasks[one.index].ending().is_some())
        {
            ended(attempt.submitted_at);
            let Some(Ending::Searched(answer)) = tasks[attempt.index].ending() else { continue };
            let load = attempt.load(&self.batch.requests[attempt.index], answer, simulation);
            if load == Ok(true) {
                self.loading.push(attempt);
            } else {
                self.refusals.extend(load.err().map(|cause| (attempt.index, cause)));
                let path = answer.path.as_ref().or(answer.partial());
                self.points += path.map_or(0, |path| path.waypoints().len()) + answer.reach().len();
            }
        }
    }
}

impl Attempt {
    /// Tells whether another search may give a better answer.
    fn load(
        &mut self,
        request: &Request,
        answer: &Answer,
        simulation: &mut Simulation,
    ) -> Result<bool, String> {
        if answer.unloaded().is_empty() || self.land.len() >= MAX_LOADS {
            return Ok(false);
        }
        let lacking = answer.unloaded().iter().take(MAX_CHUNKS_PER_LOAD).copied();
        let ahead = if self.land.is_empty() { straight_way(request) } else { Vec::new() };
        let hold = simulation.stage.load_cells(lacking.chain(ahead))?;
        let is_news = !hold.is_navigable() || simulation.stage.map.pin().id() != self.iteration;
        self.land.push(hold);
        Ok(is_news)
    }
}

/// A cell every few blocks from the start to a single goal, which saves many rounds of loading.
fn straight_way(request: &Request) -> Vec<Cell> {
    let (Start::Cell(from), [to]) = (request.start, request.goal.cells()) else {
        return Vec::new();
    };
    let (from, to) = (from.centre(), to.centre());
    let steps = ((to[0] - from[0]).hypot(to[2] - from[2]) / 16.0).ceil().max(1.0) as usize;
    let at = |step: usize| {
        let share = step as f64 / steps as f64;
        Cell::containing(std::array::from_fn(|axis| from[axis] + (to[axis] - from[axis]) * share))
    };
    (0..=steps).take(MAX_CHUNKS_PER_LOAD).map(at).collect()
}

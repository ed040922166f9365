//! Feeds batches of outside requests to the queue, in the tick and in the pause after it.
//!
//! Only a *window* of them is in the queue at a time, so they neither put it under pressure nor
//! make a creature wait for long. The window widens while searches are quick. While they are slow
//! it narrows, down to one less than the workers, which leaves a worker free for creatures.

use std::collections::{HashMap, VecDeque};
use std::sync::{Weak, mpsc};
use std::time::Duration;

use super::level::Level;
use super::request_land::RequestLand;
use super::simulation::Simulation;
use crate::nav::Edit;
use crate::pathfinding::{
    Ending, PathfinderTask, PathfindingSettings, Request, Source, TaskOptions,
};

/// A task that takes longer, waiting included, halves the window.
const SLOW: Duration = Duration::from_millis(20);
const MAX_WINDOW: usize = 256;
/// Once a batch's answers hold this many points, no more of its requests are begun.
pub(crate) const MAX_POINTS: usize = 4_000_000;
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
    /// The asker holds the `Arc`. When it drops that, the rest of the batch is cancelled.
    pub(crate) asker: Weak<()>,
}

pub(super) struct PathFeed {
    incoming: mpsc::Receiver<PathBatch>,
    batches: VecDeque<OpenBatch>,
    /// The last edit that a command or a client was told of.
    pub(super) acknowledged: Edit,
    pub(super) workers: usize,
    /// How many tasks may be in the queue or with the workers.
    window: usize,
}

struct OpenBatch {
    batch: PathBatch,
    /// The edit that its answers must see.
    after: Edit,
    /// An entry for each request that has been begun: its latest task, once it has had one.
    tasks: Vec<Option<PathfinderTask>>,
    searching: Vec<Attempt>,
    loading: Vec<Attempt>,
    refusals: LandRefusals,
    /// How many waypoints and stances its answers hold.
    points: usize,
}

/// A request that has been begun, and has no final answer yet.
struct Attempt {
    index: usize,
    submitted_at: Duration,
    land: RequestLand,
}

impl PathFeed {
    pub(super) fn new(incoming: mpsc::Receiver<PathBatch>) -> Self {
        Self {
            incoming,
            batches: VecDeque::new(),
            acknowledged: Edit::default(),
            workers: 1,
            window: 1,
        }
    }

    /// Serves the batches until `due`, and sleeps when there is nothing to do.
    pub(super) fn serve_until(&mut self, due: Duration, simulation: &mut Simulation) {
        let mut pause = SHORTEST_PAUSE;
        loop {
            let has_submitted = self.step(simulation);
            pause = if has_submitted { SHORTEST_PAUSE } else { LONGEST_PAUSE.min(pause * 2) };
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
        self.batches.push_front(OpenBatch {
            batch,
            after: self.acknowledged,
            tasks: Vec::new(),
            searching: Vec::new(),
            loading: Vec::new(),
            refusals: LandRefusals::new(),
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
        for mut open in std::mem::take(&mut self.batches) {
            open.collect(&mut simulation.level, |submitted_at| {
                let was_slow = now - submitted_at > SLOW;
                self.window = if was_slow { self.window / 2 } else { self.window + 1 };
            });
            if open.batch.asker.strong_count() == 0 {
                open.tasks.iter().flatten().for_each(PathfinderTask::cancel);
            } else if open.is_done() {
                (open.batch.reply)(open.tasks.into_iter().flatten().collect(), open.refusals);
            } else {
                self.batches.push_back(open);
            }
        }
        self.submit(simulation, now)
    }

    /// Fills the window. The batches take turns, a request each.
    fn submit(&mut self, Simulation { level, queue, .. }: &mut Simulation, now: Duration) -> bool {
        let cap = queue_cap(queue.settings());
        let pressure_depth = queue.settings().pressure_depth().unwrap_or(cap).min(cap);
        let widest = (pressure_depth / 2).clamp(1, MAX_WINDOW).max(self.workers);
        let narrowest = self.workers.saturating_sub(1).max(1);
        self.window = self.window.clamp(narrowest, widest);

        let iteration = level.map.pin();
        let before: usize = self.batches.iter().map(|open| open.searching.len()).sum();
        let mut searching = before;
        // How many batches in a row have had nothing to submit.
        let mut idle = 0;
        while searching < self.window && queue.queued() < cap && idle < self.batches.len() {
            let open = &mut self.batches[0];
            if iteration.holds(open.after)
                && let Some(attempt) = open.next_ready(level)
            {
                let request = open.batch.requests[attempt.index].clone();
                let options = TaskOptions { bulk: true, ..TaskOptions::default() };
                let task = queue.submit_from(Source::origin("http"), request, options);
                open.tasks[attempt.index] = Some(task);
                open.searching.push(Attempt { submitted_at: now, ..attempt });
                searching += 1;
                idle = 0;
            } else {
                idle += 1;
            }
            self.batches.rotate_left(1);
        }
        searching > before
    }
}

fn queue_cap(settings: &PathfindingSettings) -> usize {
    match settings.max_queued {
        0 => usize::MAX,
        cap => cap as usize,
    }
}

impl OpenBatch {
    fn has_more(&self) -> bool {
        self.tasks.len() < self.batch.requests.len() && self.points < MAX_POINTS
    }

    fn is_done(&self) -> bool {
        !self.has_more() && self.searching.is_empty() && self.loading.is_empty()
    }

    /// A request whose land is there. New ones are begun until one is, or too many wait for land.
    fn next_ready(&mut self, level: &mut Level) -> Option<Attempt> {
        if let Some(ready) = self.loading.iter().position(|attempt| attempt.land.is_ready()) {
            return Some(self.loading.remove(ready));
        }
        while self.has_more() && self.loading.len() < MAX_LOADING {
            let index = self.tasks.len();
            self.tasks.push(None);
            let land = RequestLand::begin(&self.batch.requests[index], level);
            let attempt = Attempt { index, submitted_at: Duration::ZERO, land };
            if attempt.land.is_ready() {
                return Some(attempt);
            }
            self.loading.push(attempt);
        }
        None
    }

    /// Takes the searches that have ended. `ended` gets the time at which each was submitted.
    fn collect(&mut self, level: &mut Level, mut ended: impl FnMut(Duration)) {
        let ending = |attempt: &Attempt| self.tasks[attempt.index].as_ref()?.ending();
        for mut attempt in self.searching.extract_if(.., |attempt| ending(attempt).is_some()) {
            ended(attempt.submitted_at);
            let Some(Ending::Searched(answer)) = ending(&attempt) else { continue };
            if attempt.land.retry(&self.batch.requests[attempt.index], answer, level) {
                self.loading.push(attempt);
                continue;
            }
            if let Some(cause) = attempt.land.refusal() {
                self.refusals.insert(attempt.index, cause.into());
            }
            let path = answer.path.as_ref().or(answer.partial());
            self.points += path.map_or(0, |path| path.waypoints().len()) + answer.reach().len();
        }
    }
}

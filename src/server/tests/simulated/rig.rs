//! A real server whose threads are stepped by hand.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use tempfile::TempDir;

use super::land::Land;
use super::step::{Step, Thread, Turn};
use crate::config::Config;
use crate::mods::Content;
use crate::nav::{Iteration, NavBuilder};
use crate::pathfinding::tests::stepped::SteppedWorker;
use crate::server::save::{Origin, SaveFile};
use crate::server::startup::WorldSetup;
use crate::server::streaming::WorldIo;
use crate::server::{PathBatch, Server, ServerOptions, Simulation};
use crate::threads::SteppedThread;
use crate::threads::{Clock, ManualClock};
use crate::world::BlockCatalog;
use crate::world::scene::Kit;

const CORES: usize = 6;

static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(|| Arc::new(Content::load(&[]).unwrap()));

pub(super) struct Rig {
    pub(super) server: Server,
    clock: Arc<ManualClock>,
    land: Arc<Land>,
    pub(super) workers: Vec<Worker>,
    builder: SteppedThread<NavBuilder>,
    io: SteppedThread<WorldIo>,
    /// Each command and batch holds a clone until it has had its reply.
    askers: Arc<()>,
    _save_folder: Option<TempDir>,
}

pub(super) struct Worker {
    pub(super) stepped: SteppedWorker,
    /// It ends at its next turn, or after its search.
    retiring: bool,
}

impl Rig {
    pub(super) fn new(
        land: Land,
        save_folder: Option<TempDir>,
        config: Config,
        options: &ServerOptions,
    ) -> Self {
        let (land, clock) = (Arc::new(land), Arc::new(ManualClock::default()));
        let origin = Origin::File { format: "simulated".into(), name: "land".into() };
        let open = |folder: &TempDir| {
            SaveFile::open(&folder.path().join("save"), &origin, folder.path()).unwrap()
        };
        let opened = WorldSetup {
            save: save_folder.as_ref().map(open),
            ..WorldSetup::unsaved(land.clone(), None)
        };
        let mut simulation =
            Simulation::open(opened, CONTENT.clone(), config, options, clock.clone()).unwrap();
        simulation.queue.journal = Some(Vec::new());
        let mut rig = Self {
            builder: SteppedThread::new(simulation.level.map.builder()),
            io: SteppedThread::new(simulation.streamer.io()),
            server: Server::new(simulation, options, Arc::default()),
            workers: Vec::new(),
            askers: Arc::default(),
            _save_folder: save_folder,
            clock,
            land,
        };
        rig.match_workers_to_config();
        rig
    }

    pub(super) fn unanswered(&self) -> usize {
        Arc::strong_count(&self.askers) - 1
    }

    /// Returns the iteration that any search which ended in this step has read.
    pub(super) fn take(&mut self, step: Step) -> Arc<Iteration> {
        let simulation = &mut self.server.simulation;
        match step {
            Step::Tick { late_ms } => {
                self.clock.advance(self.server.tick_time + Duration::from_millis(late_ms));
                self.server.tick();
                self.server.paths.serve_until(self.clock.now(), &mut self.server.simulation);
            }
            Step::Pause { ms } => self.clock.advance(Duration::from_millis(ms)),
            Step::Run(Thread::Builder) => self.builder.tick(),
            Step::Run(Thread::WorldIo) => self.io.tick(),
            Step::TimeOut(Thread::Builder) => self.builder.time_out(),
            Step::TimeOut(Thread::WorldIo) => self.io.time_out(),
            Step::Work(worker, turn) => return self.work(worker, turn),
            Step::Fill(code, from, to) => _ = simulation.level.fill(from, to, &Kit.block(code)),
            Step::Command(line) => {
                let asker = self.askers.clone();
                self.server.command(
                    &line,
                    Box::new(|output| {
                        let error = output.err().unwrap_or_default();
                        assert!(
                            !error.contains("usage"),
                            "the script has a command wrong: {error}"
                        );
                        drop(asker);
                    }),
                );
            }
            Step::Kill(id) => simulation.level.entities.set_health(id, 0.0),
            Step::Reload(config) => {
                simulation.configure(config);
                self.match_workers_to_config();
            }
            Step::ReloadMods => simulation.replace_content(CONTENT.clone()),
            Step::Disk(disk) => *self.land.disk.lock() = disk,
            Step::Accelerate(body) => simulation.level.map.accelerate(body),
            Step::Submit(request, options) => _ = simulation.queue.submit(request, options),
            Step::Cancel(task) => task.0.cancel(),
            Step::Batch(requests) => {
                let (asker, count) = (self.askers.clone(), requests.len());
                self.server.handle.find_paths(PathBatch {
                    requests,
                    asker: Arc::downgrade(&asker),
                    reply: Box::new(move |tasks, _| {
                        let ended = tasks.iter().filter(|task| task.ending().is_some());
                        assert_eq!(ended.count(), count, "a batch was answered in part");
                        drop(asker);
                    }),
                });
            }
        }
        self.server.simulation.level.map.pin()
    }

    fn work(&mut self, index: usize, turn: Turn) -> Arc<Iteration> {
        let Worker { stepped, retiring } = &mut self.workers[index];
        let pinned = stepped.search().map(|(_, iteration)| iteration.clone());
        match (&pinned, turn) {
            (Some(_), Turn::Panic) => stepped.panic_in_search(),
            (Some(_), _) => stepped.end_search(),
            (None, _) if *retiring => drop(self.workers.remove(index)),
            (None, Turn::Whole) => stepped.thread.tick(),
            (None, Turn::Begin | Turn::Panic) => stepped.begin_search(),
            (None, Turn::TimeOut) => stepped.thread.time_out(),
        }
        pinned.unwrap_or_else(|| self.server.simulation.level.map.pin())
    }

    /// What `WorkerPool::resize` does with threads.
    fn match_workers_to_config(&mut self) {
        let queue = &self.server.simulation.queue;
        let wanted = queue.settings().worker_count(CORES);
        let mut staying = 0;
        for worker in self.workers.iter_mut().filter(|worker| !worker.retiring) {
            staying += 1;
            if staying > wanted {
                worker.retiring = true;
                worker.stepped.thread.time_out();
            }
        }
        let new = |_| Worker { stepped: SteppedWorker::new(queue), retiring: false };
        self.workers.extend((staying..wanted).map(new));
        self.server.paths.workers = wanted;
    }
}

//! The one thread that reads the world's source and uses its save.
//!
//! Its results reach the tick in the order in which it did the work. So a plot that is read
//! before a save commits also arrives before the tick hears of the commit, and the tick always
//! knows whether the saved entities that come with a plot are out of date.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Plot;
use crate::json::InputError;
use crate::mods::Content;
use crate::server::Reply;
use crate::server::save::{Record, SaveFile, Snapshot};
use crate::threads::{AsyncServerSystem, Waker, panic_message};
use crate::world::Chunk;
use crate::world::store::ChunkStore;

type Read = Result<Option<Chunk>, InputError>;

pub(super) struct Arrival {
    pub(super) plot: Plot,
    pub(super) chunks: [Read; 4],
    /// `None` if no save knows the plot.
    pub(super) entities: Result<Option<Vec<Record>>, InputError>,
}

pub(super) enum Done {
    Read(Box<Arrival>),
    /// With the time that it took.
    Saved(Result<Duration, String>),
}

/// What somebody waits for.
pub(super) enum Waiter {
    Save(Reply),
    Backup(Reply),
}

struct Keeper {
    store: Arc<dyn ChunkStore>,
    save: Option<SaveFile>,
    backup_folder: PathBuf,
    reads: Receiver<(Plot, Arc<Content>)>,
    writes: Receiver<(Snapshot, Vec<Waiter>)>,
    done: Sender<Done>,
    plots_read: std::cell::Cell<u64>,
}

/// The keeper, for a thread to tick.
#[derive(Clone)]
pub(in crate::server) struct WorldIo {
    keeper: Arc<Mutex<Keeper>>,
    waker: Arc<OnceLock<Waker>>,
}

/// The tick's end of the line to the keeper. Nothing in it waits.
pub(super) struct Orders {
    pub(super) io: WorldIo,
    reads: Sender<(Plot, Arc<Content>)>,
    writes: Sender<(Snapshot, Vec<Waiter>)>,
    pub(super) done: Receiver<Done>,
}

impl Orders {
    pub(super) fn new(
        store: Arc<dyn ChunkStore>,
        save: Option<SaveFile>,
        backup_folder: PathBuf,
    ) -> Self {
        let (reads, writes, done, plots_read) = (channel(), channel(), channel(), 0.into());
        let keeper = Keeper {
            store,
            save,
            backup_folder,
            reads: reads.1,
            writes: writes.1,
            done: done.0,
            plots_read,
        };
        let io = WorldIo { keeper: Arc::new(Mutex::new(keeper)), waker: Arc::default() };
        Self { io, reads: reads.0, writes: writes.0, done: done.1 }
    }

    pub(super) fn read(&self, plot: Plot, content: &Arc<Content>) {
        self.reads.send((plot, content.clone())).ok();
        self.io.wake();
    }

    pub(super) fn write(&self, snapshot: Snapshot, waiters: Vec<Waiter>) {
        self.writes.send((snapshot, waiters)).ok();
        self.io.wake();
    }
}

impl WorldIo {
    fn wake(&self) {
        self.waker.get().into_iter().for_each(Waker::wake);
    }

    /// Reads many plots before the first tick, with every core.
    pub(super) fn read_now(&self, plots: &[Plot], content: &Content) -> Vec<Arrival> {
        let keeper = self.keeper.lock();
        let mut arrivals: Vec<_> = plots.iter().map(|plot| keeper.saved(*plot, content)).collect();
        let (store, rest) = (&*keeper.store, Mutex::new(arrivals.iter_mut()));
        let next = || rest.lock().next();
        let work = || std::iter::from_fn(next).for_each(|arrival| arrival.complete(store, content));
        std::thread::scope(|scope| {
            for _ in 1..std::thread::available_parallelism().map_or(1, usize::from).min(8) {
                std::thread::Builder::new().name("world-io".into()).spawn_scoped(scope, work).ok();
            }
            work();
        });
        arrivals
    }
}

impl AsyncServerSystem for WorldIo {
    fn on_separate_thread_tick(&mut self) {
        let mut keeper = self.keeper.lock();
        keeper.serve_reads();
        while let Ok((snapshot, waiters)) = keeper.writes.try_recv() {
            keeper.write(&snapshot, waiters);
        }
    }

    fn off_thread_interval(&self) -> Duration {
        Duration::from_secs(1)
    }

    fn on_thread_start(&mut self, waker: Waker) {
        self.waker.set(waker).ok();
    }

    fn report(&mut self, _period: Duration) -> Option<String> {
        Some(format!("{} chunks read", self.keeper.lock().plots_read.take() * 4))
    }
}

/// A panic must not leave the tick waiting for an answer.
fn guarded<T>(what: &str, work: impl FnOnce() -> Result<T, InputError>) -> Result<T, InputError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        Err(InputError::new(what, format!("panicked: {}", panic_message(&*panic))))
    })
}

impl Arrival {
    /// Takes the chunks that the save lacks from the source.
    fn complete(&mut self, store: &dyn ChunkStore, content: &Content) {
        for (at, chunk) in self.plot.chunks().into_iter().zip(&mut self.chunks) {
            if matches!(chunk, Ok(None)) && store.may_hold(at) {
                *chunk = guarded("reading a chunk", || store.read(at, content));
            }
        }
    }
}

impl Keeper {
    fn saved(&self, plot: Plot, content: &Content) -> Arrival {
        let save = self.save.as_ref();
        let entities = save.map_or(Ok(None), |save| save.entities(plot));
        let chunks = plot.chunks().map(|at| match (save, &entities) {
            // Creatures that came to live here would take the place of those that are saved.
            (_, Err(error)) => Err(error.clone()),
            (Some(save), _) => guarded("reading a saved chunk", || save.chunk(at, content)),
            (None, _) => Ok(None),
        });
        Arrival { plot, chunks, entities }
    }

    /// The tick keeps only so many on order, but may keep ordering: this takes those now there.
    fn serve_reads(&self) {
        for (plot, content) in self.reads.try_iter().collect::<Vec<_>>() {
            let mut arrival = self.saved(plot, &content);
            arrival.complete(&*self.store, &content);
            self.plots_read.update(|count| count + 1);
            self.done.send(Done::Read(Box::new(arrival))).ok();
        }
    }

    fn write(&mut self, snapshot: &Snapshot, waiters: Vec<Waiter>) {
        let Some(save) = &mut self.save else { return };
        let began = Instant::now();
        let result = guarded("saving", || save.write(snapshot)).map(|()| began.elapsed());
        let rescue = || save.back_up(&self.backup_folder, Some(snapshot), || {});
        let result = result.map_err(|error| match snapshot.is_last.then(rescue) {
            Some(Ok(copy)) => format!("{error}. The world was saved to {} instead", copy.display()),
            Some(Err(_)) => format!("{error}. What has changed since the last save is lost"),
            None => format!("{error}. Nothing was written, and the next save will try again"),
        });
        let (chunks, entities) = (snapshot.chunks.len(), snapshot.entities.len());
        let contents = format!("{chunks} changed chunks and {entities} creatures");
        let output = format!("Saved {contents} to {}", save.path().display());
        match &result {
            Ok(time) => log::info!("World saved: {contents}, in {} ms", time.as_millis()),
            Err(error) => log::error!("Saving failed: {error}"),
        }
        self.done.send(Done::Saved(result.clone())).ok();
        for waiter in waiters {
            match waiter {
                Waiter::Save(reply) => reply(result.clone().map(|_| output.clone())),
                Waiter::Backup(reply) => reply(self.back_up(result.is_err().then_some(snapshot))),
            }
        }
    }

    fn back_up(&self, unsaved: Option<&Snapshot>) -> Result<String, String> {
        let save = self.save.as_ref().expect("only a keeper with a save writes");
        let copy = save.back_up(&self.backup_folder, unsaved, || self.serve_reads());
        let copy = copy.inspect_err(|error| log::error!("The backup failed: {error}"));
        Ok(format!("Backup written to {}", copy.map_err(|error| error.to_string())?.display()))
    }
}

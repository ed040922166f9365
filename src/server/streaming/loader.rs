//! The one thread that reads the world's source and uses its save.
//!
//! Its results reach the tick in the order in which it did the work. So a group that is read
//! before a save commits also arrives before the tick hears of the commit, and the tick always
//! knows whether the saved entities that come with a group are out of date.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::input::InputError;
use crate::mods::Content;
use crate::server::Reply;
use crate::server::save::{EntityRecord, SaveFile, Snapshot};
use crate::threads::{AsyncServerSystem, Waker, panic_message};
use crate::world::store::ChunkStore;
use crate::world::{Chunk, ChunkGroup};

/// `None` where there is no chunk.
type ChunkRead = Result<Option<Chunk>, InputError>;

pub(super) struct LoadedGroup {
    pub(super) group: ChunkGroup,
    pub(super) chunks: [ChunkRead; 4],
    /// `None` if no save knows the group.
    pub(super) entities: Result<Option<Vec<EntityRecord>>, InputError>,
}

pub(super) enum LoaderResult {
    Read(Box<LoadedGroup>),
    /// With the time that it took.
    Saved(Result<Duration, String>),
}

/// A command that waits for a save.
pub(super) enum SaveWaiter {
    Save(Reply),
    Backup(Reply),
}

struct ChunkLoader {
    store: Arc<dyn ChunkStore>,
    save: Option<SaveFile>,
    reads: Receiver<(ChunkGroup, Arc<Content>)>,
    writes: Receiver<(Snapshot, Vec<SaveWaiter>)>,
    results: Sender<LoaderResult>,
    groups_read: std::cell::Cell<u64>,
}

/// The [`ChunkLoader`] as the system that the thread `world-io` ticks.
#[derive(Clone)]
pub(in crate::server) struct WorldIo {
    loader: Arc<Mutex<ChunkLoader>>,
    waker: Arc<OnceLock<Waker>>,
}

/// The tick's channels to the loader and back. None of its calls blocks.
pub(super) struct LoaderChannel {
    pub(super) io: WorldIo,
    reads: Sender<(ChunkGroup, Arc<Content>)>,
    writes: Sender<(Snapshot, Vec<SaveWaiter>)>,
    pub(super) results: Receiver<LoaderResult>,
}

impl LoaderChannel {
    pub(super) fn new(store: Arc<dyn ChunkStore>, save: Option<SaveFile>) -> Self {
        let (reads, read_requests) = channel();
        let (writes, write_requests) = channel();
        let (result_sender, results) = channel();
        let loader = ChunkLoader {
            store,
            save,
            reads: read_requests,
            writes: write_requests,
            results: result_sender,
            groups_read: 0.into(),
        };
        let io = WorldIo { loader: Arc::new(Mutex::new(loader)), waker: Arc::default() };
        Self { io, reads, writes, results }
    }

    pub(super) fn read(&self, group: ChunkGroup, content: &Arc<Content>) {
        self.reads.send((group, content.clone())).ok();
        self.io.wake();
    }

    pub(super) fn write(&self, snapshot: Snapshot, waiters: Vec<SaveWaiter>) {
        self.writes.send((snapshot, waiters)).ok();
        self.io.wake();
    }
}

impl WorldIo {
    fn wake(&self) {
        self.waker.get().into_iter().for_each(Waker::wake);
    }

    /// Reads many groups before the first tick, with every core.
    pub(super) fn read_now(&self, groups: &[ChunkGroup], content: &Content) -> Vec<LoadedGroup> {
        let loader = self.loader.lock();
        let mut all_loaded: Vec<_> =
            groups.iter().map(|group| loader.saved(*group, content)).collect();
        let (store, rest) = (&*loader.store, Mutex::new(all_loaded.iter_mut()));
        let next = || rest.lock().next();
        let work = || std::iter::from_fn(next).for_each(|loaded| loaded.complete(store, content));
        std::thread::scope(|scope| {
            for _ in 1..std::thread::available_parallelism().map_or(1, usize::from).min(8) {
                std::thread::Builder::new().name("world-io".into()).spawn_scoped(scope, work).ok();
            }
            work();
        });
        all_loaded
    }
}

impl AsyncServerSystem for WorldIo {
    fn on_separate_thread_tick(&mut self) {
        let mut loader = self.loader.lock();
        loader.serve_reads();
        while let Ok((snapshot, waiters)) = loader.writes.try_recv() {
            loader.write(&snapshot, waiters);
        }
    }

    fn off_thread_interval(&self) -> Duration {
        Duration::from_secs(1)
    }

    fn on_thread_start(&mut self, waker: Waker) {
        self.waker.set(waker).ok();
    }

    fn has_news(&self, _period: Duration) -> bool {
        self.loader.lock().groups_read.get() > 0
    }

    fn report(&mut self, _period: Duration) -> Option<String> {
        Some(format!("{} chunks read", self.loader.lock().groups_read.take() * 4))
    }
}

/// Turns a panic into an error, so that the tick still gets its answer.
fn catching_panics<T>(
    what: &str,
    work: impl FnOnce() -> Result<T, InputError>,
) -> Result<T, InputError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        Err(InputError::new(what, format!("panicked: {}", panic_message(&*panic))))
    })
}

impl LoadedGroup {
    /// Takes the chunks that the save lacks from the source.
    fn complete(&mut self, store: &dyn ChunkStore, content: &Content) {
        for (at, chunk) in self.group.chunks().into_iter().zip(&mut self.chunks) {
            if matches!(chunk, Ok(None)) && store.may_hold(at) {
                *chunk = catching_panics("reading a chunk", || store.read(at, content));
            }
        }
    }
}

impl ChunkLoader {
    /// What the save holds of a group.
    fn saved(&self, group: ChunkGroup, content: &Content) -> LoadedGroup {
        let save = self.save.as_ref();
        let entities = save.map_or(Ok(None), |save| save.entities(group));
        let chunks = group.chunks().map(|at| match (save, &entities) {
            // The land stays unloaded: a later save would overwrite the unreadable creatures with newcomers.
            (_, Err(error)) => Err(error.clone()),
            (Some(save), _) => catching_panics("reading a saved chunk", || save.chunk(at, content)),
            (None, _) => Ok(None),
        });
        LoadedGroup { group, chunks, entities }
    }

    /// Serves only the reads that wait now, so that a stream of new ones cannot starve a save.
    fn serve_reads(&self) {
        for (group, content) in self.reads.try_iter().collect::<Vec<_>>() {
            let mut loaded = self.saved(group, &content);
            loaded.complete(&*self.store, &content);
            self.groups_read.update(|count| count + 1);
            self.results.send(LoaderResult::Read(Box::new(loaded))).ok();
        }
    }

    fn write(&mut self, snapshot: &Snapshot, waiters: Vec<SaveWaiter>) {
        let Some(save) = &mut self.save else { return };
        let began = Instant::now();
        let result = catching_panics("saving", || save.write(snapshot)).map(|()| began.elapsed());
        let result = result.map_err(|error| format!("{error}. {}", after_failure(save, snapshot)));
        let (chunks, entities) = (snapshot.chunks.len(), snapshot.entities.len());
        let contents = format!("{chunks} changed chunks and {entities} creatures");
        let output = format!("Saved {contents} to {}", save.path().display());
        match &result {
            Ok(time) => log::info!("World saved: {contents}, in {} ms", time.as_millis()),
            Err(error) => log::error!("Saving failed: {error}"),
        }
        self.results.send(LoaderResult::Saved(result.clone())).ok();
        for waiter in waiters {
            match waiter {
                SaveWaiter::Save(reply) => reply(result.clone().map(|_| output.clone())),
                SaveWaiter::Backup(reply) => {
                    reply(self.back_up(result.is_err().then_some(snapshot)))
                }
            }
        }
    }

    fn back_up(&self, unsaved: Option<&Snapshot>) -> Result<String, String> {
        let save = self.save.as_ref().expect("only a loader with a save writes");
        let copy = save.back_up(unsaved, || self.serve_reads());
        match copy.and_then(|copy| save.check_backup(&copy).map(|()| copy)) {
            Ok(copy) => Ok(format!("Backup written to {}", copy.display())),
            Err(error) => {
                log::error!("The backup failed: {error}");
                Err(error.to_string())
            }
        }
    }
}

/// What becomes of a snapshot that the save did not take. The last one goes into a backup.
fn after_failure(save: &SaveFile, snapshot: &Snapshot) -> String {
    if !snapshot.is_last {
        return match save.is_damaged() {
            true => {
                "Nothing more is written to it; /backup and the stop put the changes into a copy"
            }
            false => "Nothing was written, and the next save will try again",
        }
        .into();
    }
    let Ok(copy) = save.back_up(Some(snapshot), || {}) else {
        return "What has changed since the last save is lost".into();
    };
    match save.check_backup(&copy) {
        Ok(()) => format!("The world was saved to {} instead", copy.display()),
        Err(error) => format!("The world was saved to a copy instead, but {error}"),
    }
}

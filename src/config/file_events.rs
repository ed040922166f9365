//! Hears of changes in folders, and says when the editor has had time to finish.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::threads::Waker;

/// How long after a change the files are read, so that a save in several writes is whole.
const SETTLE: Duration = Duration::from_millis(80);
const POLL: Duration = Duration::from_secs(1);

pub(crate) struct FileEvents {
    watcher: Option<RecommendedWatcher>,
    watched: Vec<PathBuf>,
    signal: Arc<Signal>,
    read_at: Option<Instant>,
}

#[derive(Default)]
pub(crate) struct Signal {
    waker: OnceLock<Waker>,
    stirred: AtomicBool,
}

impl Signal {
    pub(crate) fn attach(&self, waker: Waker) {
        self.waker.get_or_init(|| waker);
    }

    pub(super) fn wake(&self) {
        if let Some(waker) = self.waker.get() {
            waker.wake();
        }
    }
}

impl FileEvents {
    /// An event counts if it names a path that `matters`, or none, or is an error.
    pub(crate) fn new(matters: fn(&Path) -> bool) -> Self {
        let signal = Arc::<Signal>::default();
        let notified = signal.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            let paths = event.map(|event| event.paths).unwrap_or_default();
            if (paths.is_empty() || paths.iter().any(|path| matters(path)))
                && !notified.stirred.swap(true, Ordering::AcqRel)
            {
                notified.wake();
            }
        };
        // Without the mask, reading a file would report an event, and so on for ever.
        let watcher = RecommendedWatcher::new(
            on_event,
            notify::Config::default().with_event_kinds(EventKindMask::CORE),
        )
        .inspect_err(|error| log::warn!("File events are not available: {error}"))
        .ok();
        Self { watcher, watched: Vec::new(), signal, read_at: None }
    }

    pub(crate) fn signal(&self) -> &Arc<Signal> {
        &self.signal
    }

    /// Give it folders, not files: saving by rename orphans a watch on the file.
    pub(crate) fn watch(&mut self, folders: Vec<PathBuf>, mode: RecursiveMode) {
        if let Some(watcher) = &mut self.watcher {
            for old in self.watched.iter().filter(|folder| !folders.contains(folder)) {
                // The watch on a deleted folder has gone by itself.
                watcher.unwatch(old).ok();
            }
            for new in folders.iter().filter(|folder| !self.watched.contains(folder)) {
                if let Err(error) = watcher.watch(new, mode) {
                    log::warn!("{} cannot be watched: {error}", new.display());
                }
            }
        }
        self.watched = folders;
    }

    /// Whether it is time to read. `changed_unheard` can report a change that sent no event.
    pub(crate) fn have_settled(&mut self, changed_unheard: impl FnOnce() -> bool) -> bool {
        if self.read_at.take_if(|due| *due <= Instant::now()).is_some() {
            self.signal.stirred.store(false, Ordering::Release);
            return true;
        } else if self.read_at.is_none()
            && (self.signal.stirred.load(Ordering::Acquire) || changed_unheard())
        {
            self.read_at = Some(Instant::now() + SETTLE);
        }
        false
    }

    pub(crate) fn next_look(&self) -> Duration {
        self.read_at.map_or(POLL, |due| due.saturating_duration_since(Instant::now()))
    }
}

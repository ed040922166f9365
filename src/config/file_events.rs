//! Watches folders for changes, and waits a moment after one, so that an editor can finish saving.

use std::path::PathBuf;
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
    signal: Arc<ChangeSignal>,
    read_at: Option<Instant>,
}

#[derive(Default)]
pub(crate) struct ChangeSignal {
    waker: OnceLock<Waker>,
    changed: AtomicBool,
}

impl ChangeSignal {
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
    /// Every event counts, and so does an error: swapping a symbolic link may not name the file.
    pub(crate) fn new() -> Self {
        let signal = Arc::<ChangeSignal>::default();
        let notified = signal.clone();
        let on_event = move |_: notify::Result<notify::Event>| {
            if !notified.changed.swap(true, Ordering::AcqRel) {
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

    pub(crate) fn signal(&self) -> &Arc<ChangeSignal> {
        &self.signal
    }

    /// Replaces the watched folders. A watch on a file would be lost when it is saved by rename.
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

    /// Whether a change has been noticed, long enough ago to read the files now. `changed_unheard`
    /// looks for a change that sent no event.
    pub(crate) fn have_settled(&mut self, changed_unheard: impl FnOnce() -> bool) -> bool {
        if self.read_at.take_if(|due| *due <= Instant::now()).is_some() {
            self.signal.changed.store(false, Ordering::Release);
            return true;
        } else if self.read_at.is_none()
            && (self.signal.changed.load(Ordering::Acquire) || changed_unheard())
        {
            self.read_at = Some(Instant::now() + SETTLE);
        }
        false
    }

    /// How long the thread may sleep before it asks again.
    pub(crate) fn next_look(&self) -> Duration {
        self.read_at.map_or(POLL, |due| due.saturating_duration_since(Instant::now()))
    }
}

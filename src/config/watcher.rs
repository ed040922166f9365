//! The `config` thread: notices a save, waits for the editor to finish, and reloads.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::{Config, ConfigFiles};
use crate::threads::{AsyncServerSystem, Waker};

/// How long after a change the files are read, so that a save in several writes is whole.
const SETTLE: Duration = Duration::from_millis(80);
/// Network mounts send no events although watching succeeds, so the files are also compared
/// this often.
const POLL: Duration = Duration::from_secs(1);

type Reply = Box<dyn FnOnce(Result<String, String>) + Send>;

pub(crate) struct ConfigWatcher {
    files: ConfigFiles,
    apply: Box<dyn FnMut(Config) + Send>,
    watcher: Option<RecommendedWatcher>,
    watched: Vec<PathBuf>,
    signal: Arc<Signal>,
    requests: mpsc::Receiver<Reply>,
    read_at: Option<Instant>,
}

#[derive(Default)]
struct Signal {
    waker: OnceLock<Waker>,
    /// Something has happened in a watched folder.
    stirred: AtomicBool,
}

/// Asks the `config` thread to reload now, as `/stratum reload` does.
pub(crate) struct ReloadRequests {
    sender: mpsc::Sender<Reply>,
    signal: Arc<Signal>,
}

impl Signal {
    fn wake(&self) {
        if let Some(waker) = self.waker.get() {
            waker.wake();
        }
    }
}

impl ReloadRequests {
    pub(crate) fn send(&self, reply: Reply) {
        match self.sender.send(reply) {
            Ok(()) => self.signal.wake(),
            Err(mpsc::SendError(reply)) => reply(Err("the config thread has stopped".into())),
        }
    }
}

impl ConfigWatcher {
    /// `apply` gets each new, valid config, on the watcher's thread.
    pub(crate) fn new(
        files: ConfigFiles,
        apply: impl FnMut(Config) + Send + 'static,
    ) -> (Self, ReloadRequests) {
        let (signal, (sender, requests)) = (Arc::<Signal>::default(), mpsc::channel());
        let notified = signal.clone();
        // Any event counts, errors too: swapping a link may never name the file itself.
        let on_event = move |_: notify::Result<notify::Event>| {
            if !notified.stirred.swap(true, Ordering::AcqRel) {
                notified.wake();
            }
        };
        // Without the mask, reading the file would report an event, and so on for ever.
        let watcher = RecommendedWatcher::new(
            on_event,
            notify::Config::default().with_event_kinds(EventKindMask::CORE),
        )
        .inspect_err(|error| {
            log::warn!("File events are not available, so the config is polled: {error}")
        })
        .ok();
        let (apply, watched) = (Box::new(apply), Vec::new());
        let mut this = Self {
            files,
            apply,
            watcher,
            watched,
            signal: signal.clone(),
            requests,
            read_at: None,
        };
        this.watch_folders();
        (this, ReloadRequests { sender, signal })
    }

    /// Watches folders, not files, because saving by rename orphans a watch on the file.
    fn watch_folders(&mut self) {
        let folders = self.files.folders();
        if let Some(watcher) = &mut self.watcher {
            for old in self.watched.iter().filter(|folder| !folders.contains(folder)) {
                // The watch on a deleted folder has gone by itself.
                watcher.unwatch(old).ok();
            }
            for new in folders.iter().filter(|folder| !self.watched.contains(folder)) {
                if let Err(error) = watcher.watch(new, RecursiveMode::NonRecursive) {
                    log::warn!(
                        "{} cannot be watched, so the config is polled: {error}",
                        new.display()
                    );
                }
            }
        }
        self.watched = folders;
    }

    fn reload(&mut self) -> Result<String, String> {
        self.watch_folders();
        let report = self
            .files
            .reload()
            .inspect_err(|error| log::error!("{error}"))
            .map_err(|error| error.to_string())?;
        if !report.changes.is_empty() {
            // Before the log line, so that whoever reads that line finds the change in force.
            (self.apply)(self.files.config.clone());
        }
        report.log();
        Ok(match report.changes.len() {
            0 => "Reloaded the config: no setting changed".into(),
            _ => format!("Reloaded the config:\n{}", report.changes.join("\n")),
        })
    }
}

impl AsyncServerSystem for ConfigWatcher {
    fn on_separate_thread_tick(&mut self) {
        while let Ok(reply) = self.requests.try_recv() {
            reply(self.reload());
        }
        match self.read_at {
            Some(due) if Instant::now() < due => {}
            Some(_) => {
                self.read_at = None;
                self.signal.stirred.store(false, Ordering::Release);
                if self.files.have_changed() {
                    // The log has the outcome, and nobody is waiting for a reply.
                    self.reload().ok();
                }
            }
            None if self.signal.stirred.load(Ordering::Acquire) || self.files.have_changed() => {
                self.read_at = Some(Instant::now() + SETTLE);
            }
            None => {}
        }
    }

    fn off_thread_interval(&self) -> Duration {
        self.read_at.map_or(POLL, |due| due.saturating_duration_since(Instant::now()))
    }

    fn on_thread_start(&mut self, waker: Waker) {
        self.signal.waker.get_or_init(|| waker);
    }
}

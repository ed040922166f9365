//! The `mods` thread: when a mod's file is saved, loads all the mods again, off the tick.

use std::sync::Arc;
use std::time::{Duration, Instant};

use notify::RecursiveMode;
use parking_lot::Mutex;

use super::mod_fingerprint::ModFingerprint;
use crate::config::FileEvents;
use crate::mods::{Content, Loader, ModSources, Problem, Severity};
use crate::server::handle::Message;
use crate::threads::{AsyncServerSystem, Waker};

/// Without an event, the files are looked at only so often that it takes this share of the time.
const POLLING_SHARE: f64 = 0.02;

pub(super) struct ModWatcher {
    sources: ModSources,
    events: FileEvents,
    /// The files as they were just before the last load.
    loaded: ModFingerprint,
    /// The files of the mods in force, and which of those mods have loaded.
    in_force: (ModFingerprint, Vec<String>),
    /// The problems of the mods in force, which have been logged.
    problems: Vec<Problem>,
    next_poll: Instant,
    /// The errors for which the latest reload was refused, for the doctor.
    refused: Arc<Mutex<Vec<Problem>>>,
    apply: Box<dyn FnMut(Message) + Send>,
}

fn loaded_mods(content: &Content) -> Vec<String> {
    let loaded = content.report.mods.iter().filter(|report| report.loaded);
    loaded.map(|report| report.modid.clone()).collect()
}

impl ModWatcher {
    /// `loaded` must have been taken before `in_force` was read, so that no change falls between.
    pub(super) fn new(
        sources: ModSources,
        loaded: ModFingerprint,
        in_force: &Content,
        refused: Arc<Mutex<Vec<Problem>>>,
        apply: impl FnMut(Message) + Send + 'static,
    ) -> Self {
        let mut watcher = Self {
            sources,
            events: FileEvents::new(),
            loaded,
            in_force: (loaded, loaded_mods(in_force)),
            problems: in_force.report.problems.clone(),
            next_poll: Instant::now(),
            refused,
            apply: Box::new(apply),
        };
        watcher.watch_anew();
        watcher
    }

    /// A folder that was replaced needs a new watch, though its path is the same.
    fn watch_anew(&mut self) {
        let roots = self.sources.paths.iter().chain(&self.sources.config_folder);
        let existing = roots.filter(|path| path.exists()).cloned().collect();
        self.events.watch(Vec::new(), RecursiveMode::Recursive);
        self.events.watch(existing, RecursiveMode::Recursive);
    }

    /// A file that has errors in the mods in force does not prevent a reload.
    fn was_broken(&self, file: &str) -> bool {
        let mut errors = self.problems.iter().filter(|it| it.severity == Severity::Error);
        errors.any(|problem| problem.error.file() == file)
    }

    fn reload(&mut self) {
        let content = match Loader::open(&self.sources) {
            Ok(loader) => loader.finish(),
            Err(error) => {
                let (severity, modid) = (Severity::Error, String::new());
                *self.refused.lock() = vec![Problem { severity, modid, error: error.clone() }];
                return log::error!("{error}; keeping the mods in force");
            }
        };
        let errors = content.report.errors();
        let new_errors = errors.filter(|problem| !self.was_broken(problem.error.file())).cloned();
        // The reload is refused, so nothing is skipped or left out.
        let new_errors = Vec::from_iter(
            new_errors.map(|it| Problem { error: it.error.without_consequence(), ..it }),
        );
        self.refused.lock().clone_from(&new_errors);
        if !new_errors.is_empty() {
            new_errors.iter().for_each(|problem| log::error!("{problem}"));
            return log::error!(
                "The mods were not reloaded: those in force stay until that is mended"
            );
        }
        let before = std::mem::replace(&mut self.problems, content.report.problems.clone());
        for problem in self.problems.iter().filter(|problem| !before.contains(problem)) {
            log::warn!("{problem}");
        }
        let (files, mods) =
            std::mem::replace(&mut self.in_force, (self.loaded, loaded_mods(&content)));
        let is_config_alone = files.differs_only_in_config(self.loaded) && mods == self.in_force.1;
        let message = if is_config_alone { Message::ModConfig } else { Message::Content };
        (self.apply)(message(Arc::new(content)));
    }
}

impl AsyncServerSystem for ModWatcher {
    fn on_separate_thread_tick(&mut self) {
        let poll = || {
            let began = Instant::now();
            if began < self.next_poll {
                return false;
            }
            let has_changed = ModFingerprint::of(&self.sources) != self.loaded;
            self.next_poll = began + began.elapsed().div_f64(POLLING_SHARE);
            has_changed
        };
        if !self.events.have_settled(poll) {
            return;
        }
        let current = ModFingerprint::of(&self.sources);
        if current != self.loaded {
            self.loaded = current;
            self.watch_anew();
            self.reload();
        }
    }

    fn off_thread_interval(&self) -> Duration {
        self.events.next_look()
    }

    fn has_news(&self, _period: Duration) -> bool {
        false
    }

    fn on_thread_start(&mut self, waker: Waker) {
        self.events.signal().attach(waker);
    }
}

//! The `mods` thread: when a mod's file is saved, loads all the mods again, off the tick.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use notify::RecursiveMode;

use crate::config::FileEvents;
use crate::mods::{Content, Loader, ModSources, Problem};
use crate::threads::{AsyncServerSystem, Waker};

pub(super) struct ModWatcher {
    sources: ModSources,
    events: FileEvents,
    /// The files that were broken already, which do not hold a reload up.
    broken: Vec<String>,
    apply: Box<dyn FnMut(Arc<Content>) + Send>,
}

fn broken_files(content: &Content) -> Vec<String> {
    content.report.errors().map(|problem| problem.error.file().to_owned()).collect()
}

/// Editors' swap files, and a repository's own, are no reason to reload.
fn is_mod_file(path: &Path) -> bool {
    let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_read = path.extension().is_none_or(|own| {
        ["json", "luau", "zip"].iter().any(|known| own.eq_ignore_ascii_case(known))
    });
    is_read && !hidden && !path.iter().any(|part| part == ".git")
}

impl ModWatcher {
    pub(super) fn new(
        sources: ModSources,
        in_force: &Content,
        apply: impl FnMut(Arc<Content>) + Send + 'static,
    ) -> Self {
        let mut events = FileEvents::new(is_mod_file);
        let paths = sources.paths.iter().chain(&sources.config_folder).filter(|path| path.exists());
        events.watch(paths.cloned().collect(), RecursiveMode::Recursive);
        Self { sources, events, broken: broken_files(in_force), apply: Box::new(apply) }
    }

    fn reload(&mut self) {
        let content = match Loader::open(&self.sources) {
            Ok(loader) => loader.finish(),
            Err(error) => return log::error!("{error}; keeping the mods in force"),
        };
        let is_new =
            |problem: &&Problem| !self.broken.iter().any(|file| file == problem.error.file());
        if content
            .report
            .errors()
            .filter(is_new)
            .inspect(|problem| log::error!("{problem}"))
            .count()
            > 0
        {
            return log::error!(
                "The mods were not reloaded: those in force stay until that is mended"
            );
        }
        self.broken = broken_files(&content);
        (self.apply)(Arc::new(content));
    }
}

impl AsyncServerSystem for ModWatcher {
    fn on_separate_thread_tick(&mut self) {
        if self.events.have_settled(|| false) {
            self.reload();
        }
    }

    fn off_thread_interval(&self) -> Duration {
        self.events.next_look()
    }

    fn on_thread_start(&mut self, waker: Waker) {
        self.events.signal().attach(waker);
    }
}

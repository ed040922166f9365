//! The `config` thread: notices a save, waits for the editor to finish, and reloads.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use notify::RecursiveMode;

use super::file_events::Signal;
use super::{Config, ConfigFiles, FileEvents};
use crate::threads::{AsyncServerSystem, Waker};

type Reply = Box<dyn FnOnce(Result<String, String>) + Send>;

pub(crate) struct ConfigWatcher {
    files: ConfigFiles,
    apply: Box<dyn FnMut(Config) + Send>,
    events: FileEvents,
    requests: mpsc::Receiver<Reply>,
}

/// Asks the `config` thread to reload now, as `/stratum reload` does.
pub(crate) struct ReloadRequests {
    sender: mpsc::Sender<Reply>,
    signal: Arc<Signal>,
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
        // Any event counts: swapping a link may never name the file itself.
        let (mut events, (sender, requests)) = (FileEvents::new(|_| true), mpsc::channel());
        events.watch(files.folders(), RecursiveMode::NonRecursive);
        let signal = events.signal().clone();
        (
            Self { files, apply: Box::new(apply), events, requests },
            ReloadRequests { sender, signal },
        )
    }

    fn reload(&mut self) -> Result<String, String> {
        self.events.watch(self.files.folders(), RecursiveMode::NonRecursive);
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
        // Network mounts send no events although watching succeeds, so the files are also compared.
        if self.events.have_settled(|| self.files.have_changed()) && self.files.have_changed() {
            // The log has the outcome, and nobody is waiting for a reply.
            self.reload().ok();
        }
    }

    fn off_thread_interval(&self) -> Duration {
        self.events.next_look()
    }

    fn on_thread_start(&mut self, waker: Waker) {
        self.events.signal().attach(waker);
    }
}

//! The `config` thread: notices a save, waits for the editor to finish, and reloads.

use std::sync::Arc;
use std::sync::mpsc::{self, TrySendError};
use std::time::Duration;

use notify::RecursiveMode;
use parking_lot::Mutex;

use super::file_events::ChangeSignal;
use super::{Assignment, Config, ConfigFaults, ConfigFiles, FileEvents};
use crate::input::InputError;
use crate::threads::{AsyncServerSystem, Waker};

const MAX_REQUESTS: usize = 256;
const MAX_ERRORS_SHOWN: usize = 50;

type ReloadReply = Box<dyn FnOnce(Result<String, String>) + Send>;

pub(crate) struct ConfigWatcher {
    files: ConfigFiles,
    apply: Box<dyn FnMut(Config) + Send>,
    events: FileEvents,
    requests: mpsc::Receiver<(Option<Assignment>, ReloadReply)>,
    trouble: Arc<Mutex<Vec<InputError>>>,
}

/// Asks the `config` thread to reload now, as `/stratum reload` does.
pub(crate) struct ReloadRequests {
    sender: mpsc::SyncSender<(Option<Assignment>, ReloadReply)>,
    signal: Arc<ChangeSignal>,
    trouble: Arc<Mutex<Vec<InputError>>>,
}

impl ReloadRequests {
    /// The errors in the files, for as long as they are not in force.
    pub(crate) fn trouble(&self) -> Vec<InputError> {
        self.trouble.lock().clone()
    }

    /// Asks for a reload. With an assignment, that is written to the file first.
    pub(crate) fn send(&self, assignment: Option<Assignment>, reply: ReloadReply) {
        match self.sender.try_send((assignment, reply)) {
            Ok(()) => self.signal.wake(),
            Err(TrySendError::Full((_, reply))) => {
                reply(Err(format!("{MAX_REQUESTS} changes to the config are waiting already")));
            }
            Err(TrySendError::Disconnected((_, reply))) => {
                reply(Err("the config thread has stopped".into()));
            }
        }
    }
}

impl ConfigWatcher {
    /// `apply` gets each new, valid config, on the watcher's thread.
    pub(crate) fn new(
        files: ConfigFiles,
        apply: impl FnMut(Config) + Send + 'static,
    ) -> (Self, ReloadRequests) {
        let mut events = FileEvents::new();
        let (sender, requests) = mpsc::sync_channel(MAX_REQUESTS);
        events.watch(files.folders(), RecursiveMode::NonRecursive);
        let (signal, trouble) = (events.signal().clone(), Arc::<Mutex<_>>::default());
        (
            Self { files, apply: Box::new(apply), events, requests, trouble: trouble.clone() },
            ReloadRequests { sender, signal, trouble },
        )
    }

    fn reload(&mut self) -> Result<String, String> {
        self.events.watch(self.files.folders(), RecursiveMode::NonRecursive);
        let outcome = self.files.reload();
        let errors = outcome.as_ref().err().into_iter().flat_map(|faults| &faults.errors);
        *self.trouble.lock() = errors.take(MAX_ERRORS_SHOWN).cloned().collect();
        let report = outcome.map_err(|ConfigFaults { errors, warnings }| {
            warnings.iter().take(MAX_ERRORS_SHOWN).for_each(|warning| log::warn!("{warning}"));
            let shown =
                errors.iter().take(MAX_ERRORS_SHOWN).inspect(|error| log::error!("{error}"));
            shown.map(ToString::to_string).collect::<Vec<_>>().join("\n")
        })?;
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

    fn assign(&mut self, assignment: &Assignment) -> Result<String, String> {
        let file = self.files.assign(assignment).map_err(|error| error.to_string())?.display();
        let saved = format!("Set {} to {} in {file}", assignment.key.path, assignment.value);
        match self.reload() {
            Ok(_) => Ok(saved),
            Err(errors) => Err(format!("{saved}, but it is not in force yet: {errors}")),
        }
    }
}

impl AsyncServerSystem for ConfigWatcher {
    fn on_separate_thread_tick(&mut self) {
        while let Ok((assignment, reply)) = self.requests.try_recv() {
            reply(match assignment {
                Some(assignment) => self.assign(&assignment),
                None => self.reload(),
            });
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

    fn has_news(&self, _period: Duration) -> bool {
        false
    }

    fn on_thread_start(&mut self, waker: Waker) {
        self.events.signal().attach(waker);
    }
}

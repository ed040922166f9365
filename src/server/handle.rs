//! How other threads talk to the tick.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use super::Server;
use super::commands::Reply;
use crate::config::Config;
use crate::mods::Content;

/// A sender waits while this many messages are unread.
const INBOX: usize = 256;

pub(super) enum Message {
    Command(String, Reply),
    Config(Config),
    Content(Arc<Content>),
    Run(Box<dyn FnOnce(&mut Server) + Send>),
}

/// Lets any thread give commands to a running [`Server`].
#[derive(Clone, Debug)]
pub struct ServerHandle {
    inbox: mpsc::SyncSender<Message>,
    stop: Arc<AtomicBool>,
}

impl ServerHandle {
    pub(super) fn new(stop: Arc<AtomicBool>) -> (Self, mpsc::Receiver<Message>) {
        let (inbox, messages) = mpsc::sync_channel(INBOX);
        (Self { inbox, stop }, messages)
    }

    /// Runs a console command at the next tick, and waits for its output. Calling this on the
    /// thread that runs the server would wait for ever.
    ///
    /// # Errors
    /// The command's own error message, or that the server has stopped.
    pub fn command(&self, line: &str) -> Result<String, String> {
        let (sender, output) = mpsc::channel();
        self.send(Message::Command(
            line.to_owned(),
            Box::new(move |result| _ = sender.send(result)),
        ));
        output.recv().unwrap_or_else(|_| Err("the server has stopped".into()))
    }

    /// Runs `work` on the tick thread, at the start of a tick. It waits while the inbox is
    /// full, so the tick thread itself must not call it.
    pub(crate) fn on_tick(&self, work: impl FnOnce(&mut Server) + Send + 'static) {
        self.send(Message::Run(Box::new(work)));
    }

    /// Makes the server stop after its current tick.
    pub fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_stopping(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// A message to a server that has stopped is dropped.
    pub(super) fn send(&self, message: Message) {
        self.inbox.send(message).ok();
    }
}

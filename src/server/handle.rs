//! How other threads talk to the tick.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use arc_swap::ArcSwap;

use super::own_blocks::OwnBlocks;
use super::reply::Reply;
use super::{PathBatch, Server};
use crate::config::Config;
use crate::mods::Content;
use crate::nav::Body;
use crate::world::Block;

/// A sender waits while this many messages are unread.
const INBOX: usize = 256;

pub(super) enum Message {
    Command(String, Reply),
    Content(Arc<Content>),
    /// Mods that differ from those in force only in their scripts' config.
    ModConfig(Arc<Content>),
    Run(Box<dyn FnOnce(&mut Server) + Send>),
}

/// Lets any thread give commands to a running [`Server`].
#[derive(Clone)]
pub struct ServerHandle {
    inbox: mpsc::SyncSender<Message>,
    batches: mpsc::Sender<PathBatch>,
    content: Arc<ArcSwap<Content>>,
    stop: Arc<AtomicBool>,
    /// The body of a request that gives none, which depends on the world.
    pub(crate) default_body: Body,
    pub(crate) own_blocks: OwnBlocks,
}

impl std::fmt::Debug for ServerHandle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ServerHandle").field("stop", &self.stop).finish_non_exhaustive()
    }
}

impl ServerHandle {
    pub(super) fn new(
        stop: Arc<AtomicBool>,
        content: Arc<Content>,
        default_body: Body,
    ) -> (Self, mpsc::Receiver<Message>, mpsc::Receiver<PathBatch>) {
        let (inbox, messages) = mpsc::sync_channel(INBOX);
        let (batches, incoming) = mpsc::channel();
        let (content, own_blocks) = (Arc::new(content.into()), OwnBlocks::default());
        (Self { inbox, batches, content, stop, default_body, own_blocks }, messages, incoming)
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

    /// Waits until the tick has put a config in force, or the server has stopped. Batches of paths
    /// are served between ticks, so without the wait a later batch could overtake the config.
    pub(super) fn configure(&self, config: Config) {
        let (sender, applied) = mpsc::channel();
        self.on_tick(move |server| {
            server.configure(config);
            sender.send(()).ok();
        });
        applied.recv().ok();
    }

    /// Runs `work` on the tick thread, at the start of a tick. It waits while the inbox is
    /// full, so the tick thread itself must not call it.
    pub(crate) fn on_tick(&self, work: impl FnOnce(&mut Server) + Send + 'static) {
        self.send(Message::Run(Box::new(work)));
    }

    /// Like [`on_tick`](Self::on_tick), but when the inbox is full it drops the work.
    pub(crate) fn try_on_tick(&self, work: impl FnOnce(&mut Server) + Send + 'static) {
        self.inbox.try_send(Message::Run(Box::new(work))).ok();
    }

    /// Hands over a batch, which is served between ticks too. The channel has no bound, so the
    /// caller must limit its open requests.
    pub(crate) fn find_paths(&self, batch: PathBatch) {
        self.batches.send(batch).ok();
    }

    /// The mods in force.
    pub(crate) fn content(&self) -> Arc<Content> {
        self.content.load_full()
    }

    /// As [`Content::typed_block`], but a client's own blocks come first.
    pub(crate) fn typed_block(&self, code: &str) -> Result<(Block, Option<String>), String> {
        match self.own_blocks.get(code) {
            Some(block) => Ok((block, None)),
            None => {
                let content = self.content();
                content.typed_block(code).map_err(|cause| {
                    content.mistyped_own_block(code, &self.own_blocks.codes()).unwrap_or(cause)
                })
            }
        }
    }

    pub(super) fn publish(&self, content: Arc<Content>) {
        self.content.store(content);
    }

    /// Makes the server stop after its current tick.
    pub fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_stopping(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// A message to a server that has stopped is dropped.
    pub(super) fn send(&self, message: Message) {
        self.inbox.send(message).ok();
    }
}

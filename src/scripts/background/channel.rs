//! What the tick and one background system share. No lock here is held while a script runs.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, OnceLock};

use mlua::Value;
use parking_lot::Mutex;

use crate::nav::Edit;
use crate::scripts::api::options::Bodies;
use crate::scripts::json::SizeLimit;
use crate::scripts::watchdog::Watchdog;

/// In each direction.
pub(super) const MAX_WAITING: usize = 256;
const LIMIT: SizeLimit = SizeLimit { what: "a message", kb: 64 };

pub(super) struct Channel {
    pub(super) to_system: Mutex<Mailbox>,
    pub(super) to_tick: Mutex<Mailbox>,
    /// The config and the creature types after a reload, until the system takes them.
    pub(super) reloaded: Mutex<Option<(serde_json::Value, Bodies)>>,
    /// Why the system has stopped.
    pub(super) fault: OnceLock<String>,
    pub(super) searched: AtomicU64,
    /// The system's own. The tick cancels it to end a long turn.
    pub(super) watchdog: Arc<Watchdog>,
}

#[derive(Default)]
pub(super) struct Mailbox {
    pub(super) waiting: VecDeque<SystemMessage>,
    pub(super) taken: u64,
    pub(super) refused: u64,
}

pub(super) struct SystemMessage {
    /// JSON, whose length bounds its memory.
    pub(super) text: String,
    /// A system reads it only in an iteration that holds this edit.
    pub(super) after: Edit,
}

impl Channel {
    pub(super) fn new() -> Self {
        Self {
            to_system: Mutex::default(),
            to_tick: Mutex::default(),
            reloaded: Mutex::default(),
            fault: OnceLock::new(),
            searched: AtomicU64::default(),
            watchdog: Arc::new(Watchdog::for_background()),
        }
    }
}

impl SystemMessage {
    pub(super) fn new(value: &Value, after: Edit) -> mlua::Result<Self> {
        Ok(Self { text: LIMIT.to_text(&LIMIT.to_json(value, 0)?)?, after })
    }
}

impl Mailbox {
    /// Tells whether there was room.
    pub(super) fn put(&mut self, message: SystemMessage) -> bool {
        let has_room = self.waiting.len() < MAX_WAITING;
        if has_room {
            self.waiting.push_back(message);
        } else {
            self.refused += 1;
        }
        has_room
    }

    /// The oldest message, if `is_ready` holds for it.
    pub(super) fn take_if(
        &mut self,
        is_ready: impl FnOnce(&SystemMessage) -> bool,
    ) -> Option<SystemMessage> {
        let message = self.waiting.pop_front_if(|message| is_ready(message))?;
        self.taken += 1;
        Some(message)
    }
}

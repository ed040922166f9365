//! How code beyond the server takes part in the tick.

use std::fmt;

use serde::Serialize;

use super::Simulation;
use super::level::MAX_CHANGES_TOLD;
use super::reply::{Output, Reply};
use crate::entity::{EntityEvent, ScriptCall};
use crate::mods::Content;
use crate::threads::ServerThreads;
use crate::world::{Block, Cell};

/// What has happened since the plug-ins last ran. Their own changes appear in the next tick's events.
pub(crate) struct TickEvents {
    pub(crate) happenings: Vec<EntityEvent>,
    /// Each cell that changed, with what it held.
    pub(crate) changes: Vec<(Cell, Block)>,
    pub(crate) calls: Vec<ScriptCall>,
}

impl TickEvents {
    pub(crate) fn may_lack_changes(&self) -> bool {
        self.changes.len() >= MAX_CHANGES_TOLD
    }
}

/// A mod's own thread, as the status shows it. Its counters begin anew when its script does.
#[derive(Serialize)]
pub(crate) struct BackgroundSystemStatus {
    /// The thread's name.
    pub(crate) name: String,
    #[serde(rename = "mod")]
    pub(crate) modid: String,
    pub(crate) searched: u64,
    /// The messages that it has taken from the tick, and that the tick has taken from it.
    pub(crate) received: u64,
    pub(crate) sent: u64,
    /// In both directions together.
    pub(crate) waiting: usize,
    pub(crate) refused: u64,
}

impl fmt::Display for BackgroundSystemStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, searched, received, sent, waiting, refused, .. } = self;
        write!(
            f,
            "Background system {name}: {searched} searched; messages: {received} received, \
             {sent} sent, {waiting} waiting, {refused} refused"
        )
    }
}

/// All of these are called on the tick thread.
pub(crate) trait Plugin: Send {
    /// Before the first tick, and again whenever the mods have been reloaded.
    fn load(&mut self, simulation: &mut Simulation);

    /// Whether [`load`](Self::load) would start nothing afresh for these mods.
    fn keeps_running(&self, _: &Content) -> bool {
        true
    }

    /// Starts and wakes its threads, at the end of each tick.
    fn tend_threads(&mut self, _: &mut ServerThreads) {}

    /// Cuts short what its threads are doing, since the server is about to wait for them.
    fn stop_threads(&mut self) {}

    fn background_systems(&self) -> Vec<BackgroundSystemStatus> {
        Vec::new()
    }

    /// After the entities have moved, and before the navigation sync.
    fn tick(&mut self, simulation: &mut Simulation, events: &TickEvents);

    /// The name and the description of each of its commands.
    fn commands(&self) -> Vec<(String, String)>;

    /// Runs a command, if `words` begin with one of its own.
    fn command(&mut self, simulation: &mut Simulation, words: &[&str]) -> Option<Output>;

    /// The mod whose command this was, until its part stopped.
    fn lost_command(&self, _name: &str) -> Option<&str> {
        None
    }

    /// The command lines that it wants run. It is asked at the start of each tick.
    fn take_commands(&mut self) -> Vec<(String, Reply)> {
        Vec::new()
    }

    /// Why a mod's part in it has stopped, if it has.
    fn trouble(&self, modid: &str) -> Option<&str>;

    /// Why the latest version of a mod's part could not start, if an older one runs in its place.
    fn failed_reload(&self, _modid: &str) -> Option<&str> {
        None
    }
}

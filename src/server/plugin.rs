//! How code beyond the server takes part in the tick.

use super::Simulation;
use super::commands::{Output, Reply};
use crate::entity::{Happening, ScriptCall};
use crate::world::{Block, Cell};

/// Plug-ins hear of no more block changes than this in one tick.
pub(super) const MAX_CHANGES_TOLD: usize = 4096;

/// What has happened since the plug-ins' last turn began, so what they do themselves is told
/// to them in the next tick.
pub(crate) struct News {
    pub(crate) happenings: Vec<Happening>,
    /// Each cell that changed, with what it held.
    pub(crate) changes: Vec<(Cell, Block)>,
    pub(crate) calls: Vec<ScriptCall>,
}

impl News {
    pub(crate) fn may_lack_changes(&self) -> bool {
        self.changes.len() >= MAX_CHANGES_TOLD
    }
}

/// All of these are called on the tick thread.
pub(crate) trait Plugin: Send {
    /// Before the first tick, and again whenever the mods have been reloaded.
    fn load(&mut self, simulation: &mut Simulation);

    /// After the entities have moved, and before the navigation sync.
    fn tick(&mut self, simulation: &mut Simulation, news: &News);

    /// The name and the description of each of its commands.
    fn commands(&self) -> Vec<(String, String)>;

    /// Runs a command, if `words` begin with one of its own.
    fn command(&mut self, simulation: &mut Simulation, words: &[&str]) -> Option<Output>;

    /// The command lines that it wants run. It is asked at the start of each tick.
    fn take_commands(&mut self) -> Vec<(String, Reply)> {
        Vec::new()
    }

    /// Why a mod's part in it has stopped, if it has.
    fn trouble(&self, modid: &str) -> Option<&str>;
}

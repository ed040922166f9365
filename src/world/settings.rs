//! How much of a world a server keeps in memory, and how often it saves.

/// The section `World` of the config.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WorldSettings {
    /// 0 turns timed saves off.
    pub(crate) save_interval_seconds: u32,
    /// Land this near to a player is loaded.
    pub(crate) load_distance_blocks: u32,
    /// Land that nobody has needed for this long is unloaded.
    pub(crate) unload_after_seconds: u32,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self { save_interval_seconds: 60, load_distance_blocks: 224, unload_after_seconds: 10 }
    }
}

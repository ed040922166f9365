//! Counts of what has happened to creatures since the start.

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct CreatureStats {
    /// Paths that a creature began.
    pub(crate) walks: u64,
    pub(crate) arrived: u64,
    /// Paths given up because the physics would not follow them, though they were valid.
    pub(crate) stuck: u64,
    pub(crate) died: u64,
    pub(crate) despawned: u64,
}

//! What streaming and saving borrow from the rest of the simulation.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::mods::Content;
use crate::pathfinding::PathQueue;
use crate::server::level::Level;
use crate::server::spawning::Spawning;
use crate::threads::Clock;
use crate::world::WorldSettings;

pub(in crate::server) struct StreamingContext<'a> {
    pub(in crate::server) level: &'a mut Level,
    pub(in crate::server) queue: &'a mut PathQueue,
    pub(in crate::server) spawning: &'a mut Spawning,
    pub(in crate::server) content: &'a Arc<Content>,
    pub(in crate::server) script_data: &'a BTreeMap<String, Arc<serde_json::Value>>,
    pub(in crate::server) settings: &'a WorldSettings,
    pub(in crate::server) clock: &'a dyn Clock,
}

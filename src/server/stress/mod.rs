//! Made-up load for measuring the server: `--edits`, `--requests` and `--travel`.

mod edits;
mod rate;
mod requests;
mod travel;

use edits::RandomEdits;
use requests::BulkRequests;
use travel::Travel;

use super::ServerOptions;
use super::level::Level;
use crate::mods::Content;
use crate::pathfinding::PathQueue;

pub(super) struct Stress {
    pub(super) edits: RandomEdits,
    pub(super) travel: Travel,
    requests: BulkRequests,
}

impl Stress {
    pub(super) fn new(content: &Content, options: &ServerOptions) -> Self {
        Self {
            edits: RandomEdits::new(content, options),
            travel: Travel::new(options),
            requests: BulkRequests::new(options),
        }
    }

    /// Submits this tick's extra path tasks, and moves the travelling bots.
    pub(super) fn add_load(&mut self, level: &mut Level, queue: &mut PathQueue) {
        self.requests.submit(&level.world, &level.entities, queue);
        self.travel.fly(level);
    }
}

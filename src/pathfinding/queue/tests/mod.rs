mod modelled;
mod shares;
mod shedding;
mod sources;
#[cfg(feature = "server")]
pub(crate) mod stepped;
mod workers;

use std::sync::Arc;
use std::time::Duration;

use super::*;
use crate::nav::{Body, NavMap};
use crate::pathfinding::tests::stroll;
use crate::threads::ManualClock;
use crate::world::{Cell, EntityId, World, scene};

/// A queue on flat ground, with a clock that stands still and no worker but those that a
/// test steps by hand.
struct Rig {
    world: World,
    map: NavMap,
    clock: Arc<ManualClock>,
    queue: PathQueue,
}

const NEAR: TaskOptions = TaskOptions {
    owner: None,
    player_distance: Some(10.0),
    bulk: false,
    exempt_from_far_rule: false,
};
const FAR: TaskOptions = TaskOptions { player_distance: Some(161.0), ..NEAR };
const BULK: TaskOptions = TaskOptions { bulk: true, ..NEAR };

fn owned_by(id: u64) -> TaskOptions {
    TaskOptions { owner: Some(EntityId(id)), ..NEAR }
}

impl Rig {
    fn new(adjust: impl FnOnce(&mut PathfindingSettings)) -> Self {
        let world = scene::plain(0, 15);
        let (map, clock) =
            (crate::nav::tests::map_of(&world, Body::default()), Arc::new(ManualClock::default()));
        let mut settings = PathfindingSettings::default();
        adjust(&mut settings);
        Self { queue: PathQueue::new(settings, map.reader(), clock.clone()), world, map, clock }
    }

    fn submit<const N: usize>(&mut self, options: [TaskOptions; N]) -> Vec<PathfinderTask> {
        options.map(|options| self.queue.submit(stroll(), options)).into()
    }

    fn submit_for<const N: usize>(
        &mut self,
        modid: &str,
        options: [TaskOptions; N],
    ) -> Vec<PathfinderTask> {
        let source = Source::other(Some(modid));
        options.map(|options| self.queue.submit_from(source, stroll(), options)).into()
    }

    fn wait_ms(&self, millis: u64) {
        self.clock.advance(Duration::from_millis(millis));
    }

    fn sync(&mut self) {
        self.map.sync(&self.world);
        self.queue.maintain();
    }

    /// One word for each task, and a check that the counts add up.
    #[track_caller]
    fn states(&self, tasks: &[PathfinderTask]) -> String {
        let stats = self.queue.stats();
        assert_eq!(
            stats.submitted,
            stats.searched + stats.cancelled + stats.failed + stats.pending + stats.dropped.total()
        );
        let words = tasks.iter().map(|task| match task.ending() {
            None => "waits".into(),
            Some(Ending::Searched(answer)) => answer.outcome.to_string(),
            Some(Ending::Dropped(reason)) => format!("{reason:?}").to_lowercase(),
            Some(other) => format!("{other:?}").to_lowercase(),
        });
        words.collect::<Vec<_>>().join(" ")
    }
}

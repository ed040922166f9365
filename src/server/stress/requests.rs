//! The extra path tasks of `--requests`.

use glam::DVec3;

use super::rate::Rate;
use crate::entity::{Entities, Entity};
use crate::pathfinding::{PathQueue, Request, Source, Start, TaskOptions};
use crate::server::ServerOptions;
use crate::util::Random;
use crate::world::{Area, Cell, World};

const GOAL_DISTANCES: (f64, f64) = (8.0, 200.0);
const TRIES_PER_GOAL: usize = 8;

pub(in crate::server) struct BulkRequests {
    per_second: u32,
    rate: Rate,
    random: Random,
}

impl BulkRequests {
    pub(in crate::server) fn new(options: &ServerOptions) -> Self {
        let random = Random::new(options.seed ^ 0xB01C);
        Self { per_second: options.requests_per_second, rate: Rate::default(), random }
    }

    /// Nobody reads the answers, and no creature's own task is cancelled.
    pub(in crate::server) fn submit(
        &mut self,
        world: &World,
        entities: &Entities,
        queue: &mut PathQueue,
    ) {
        let due = self.rate.due(self.per_second.into());
        if due == 0 {
            return;
        }
        let owners: Vec<_> = entities.active_creatures().collect();
        for _ in 0..due {
            let Some(owner) = self.random.pick(&owners) else { return };
            let request = Request::new(
                owner.kind.body,
                Start::Position(owner.position().into()),
                self.goal(world, owner),
            )
            .with_layers(owner.kind.layers.clone());
            let options = TaskOptions { bulk: true, ..owner.task_options() };
            queue.submit_from(Source::origin("load"), request, options);
        }
    }

    /// A random cell at the top of the world. The worker finds the ground below it, so the tick
    /// thread reads no block for a request.
    fn goal(&mut self, world: &World, owner: &Entity) -> Cell {
        let (min, max) = world.bounds();
        let mut goals = (0..TRIES_PER_GOAL).map(|_| {
            let [x, z] = self.random.offset(GOAL_DISTANCES.0, GOAL_DISTANCES.1);
            Cell { y: max.y, ..Cell::containing((owner.position() + DVec3::new(x, 0.0, z)).into()) }
        });
        goals.find(|goal| Area::between(min, max).contains(*goal)).unwrap_or(max)
    }
}

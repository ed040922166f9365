//! Made-up load: spreading a rate over the ticks, and the extra path tasks of `--requests`.

use glam::DVec3;

use super::ServerOptions;
use crate::entity::{Entities, Entity, TICKS_PER_SECOND, surface_point};
use crate::nav::Piece;
use crate::pathfinding::{PathQueue, Request, Start, TaskOptions};
use crate::world::{Cell, Random, World};

const GOAL_DISTANCES: (f64, f64) = (8.0, 200.0);
const TRIES_PER_GOAL: usize = 8;

/// So many things a second, handed out tick by tick without rounding any away.
#[derive(Default)]
pub(super) struct Rate {
    owed: u64,
}

impl Rate {
    pub(super) fn due(&mut self, per_second: u64) -> u64 {
        self.owed += per_second;
        let due = self.owed / u64::from(TICKS_PER_SECOND);
        self.owed %= u64::from(TICKS_PER_SECOND);
        due
    }
}

pub(super) struct BulkRequests {
    per_second: u32,
    rate: Rate,
    random: Random,
    pieces: Vec<Piece>,
}

impl BulkRequests {
    pub(super) fn new(options: &ServerOptions) -> Self {
        let random = Random::new(options.seed ^ 0xB01C);
        Self {
            per_second: options.requests_per_second,
            rate: Rate::default(),
            random,
            pieces: Vec::new(),
        }
    }

    /// Nobody reads the answers, and no creature's own task is cancelled.
    pub(super) fn submit(&mut self, world: &World, entities: &Entities, queue: &mut PathQueue) {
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
            );
            queue.submit(request, TaskOptions { bulk: true, ..owner.task_options() });
        }
    }

    /// A column of the world, and a place to stand in it if it has one.
    fn goal(&mut self, world: &World, owner: &Entity) -> Cell {
        let mut column = owner.cell();
        for _ in 0..TRIES_PER_GOAL {
            let [x, z] = self.random.offset(GOAL_DISTANCES.0, GOAL_DISTANCES.1);
            column = Cell::containing((owner.position() + DVec3::new(x, 0.0, z)).into());
            if world.block(column).is_some() {
                break;
            }
        }
        let ground = surface_point(world.blocks(), &owner.kind.body, column, &mut self.pieces);
        ground.map_or(column, |point| Cell::containing(point.into()))
    }
}

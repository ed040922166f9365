//! The state that a tick advances, and the order in which it does.
//!
//! It starts no thread and reads only the injected clock. Whoever owns it ticks the workers
//! and the builder, on threads or by hand.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::builders::Builders;
use super::load::BulkRequests;
use super::population::Population;
use super::{ServerOptions, StartError};
use crate::config::Config;
use crate::entity::Entities;
use crate::mods::Content;
use crate::nav::{Edit, NavMap};
use crate::pathfinding::PathQueue;
use crate::threads::{Clock, Timings};
use crate::world::{Block, Cell, World};

pub(super) struct Simulation {
    pub(super) config: Config,
    pub(super) clock: Arc<dyn Clock>,
    pub(super) content: Content,
    pub(super) stage: Stage,
    pub(super) queue: PathQueue,
    pub(super) sync_times: Timings,
    pub(super) edit_to_visible: Timings,
    population: Population,
    builders: Builders,
    requests: BulkRequests,
    /// The last edit of each tick that had any, and when that was, until it is visible.
    unseen_edits: VecDeque<(Edit, Duration)>,
}

/// The blocks, with the two things that have to hear of every change to them.
pub(super) struct Stage {
    pub(super) world: World,
    pub(super) map: NavMap,
    pub(super) entities: Entities,
    pub(super) edits: u64,
}

impl Stage {
    /// Puts a block in every cell between two, and returns how many that changed.
    pub(super) fn fill(&mut self, from: Cell, to: Cell, block: &Block) -> u64 {
        let before = self.edits;
        for cell in from.through(to) {
            if self.world.set_block(cell, block) {
                self.map.block_changed(cell);
                self.edits += 1;
            }
        }
        if self.edits > before {
            self.entities.disturb(from, to);
        }
        self.edits - before
    }

    fn swing_doors(&mut self) {
        for cell in self.entities.swing_doors(&mut self.world) {
            self.map.block_changed(cell);
            self.entities.disturb(cell, cell);
            self.edits += 1;
        }
    }
}

impl Simulation {
    /// Spawns the population, and builds the first iteration for its bodies.
    pub(super) fn new(
        world: World,
        content: Content,
        config: Config,
        options: &ServerOptions,
        clock: Arc<dyn Clock>,
    ) -> Result<Self, StartError> {
        let mut entities = Entities::new(config.creatures.clone(), options.seed);
        let mut population = Population::new(&content, &world, options)?;
        population.spawn_all(&world, &mut entities, clock.now());

        let mut map = NavMap::new(&config.navigation);
        let (min, max) = world.bounds();
        map.area_changed(min, max);
        population.bodies().for_each(|body| map.prepare(body));
        map.set_use_async_iterations(false);
        map.sync(&world);
        map.set_use_async_iterations(config.navigation.use_async_iterations);

        Ok(Self {
            queue: PathQueue::new(config.pathfinding.clone(), map.reader(), clock.clone()),
            builders: Builders::new(&content, options),
            requests: BulkRequests::new(options),
            stage: Stage { world, map, entities, edits: 0 },
            sync_times: Timings::default(),
            edit_to_visible: Timings::default(),
            unseen_edits: VecDeque::new(),
            config,
            clock,
            content,
            population,
        })
    }

    pub(super) fn configure(&mut self, config: Config) {
        self.queue.configure(config.pathfinding.clone());
        self.stage.map.set_use_async_iterations(config.navigation.use_async_iterations);
        self.stage.entities.settings = config.creatures.clone();
        self.config = config;
    }

    pub(super) fn tick(&mut self) {
        let now = self.clock.now();
        let Stage { world, map, entities, .. } = &mut self.stage;
        entities.take_paths(&map.pin(), &mut self.queue, now);
        entities.think(world, &mut self.queue, map.latest_edit(), now);
        self.requests.submit(world, entities, &mut self.queue);
        entities.move_all(world);

        self.stage.swing_doors();
        self.builders.build(&mut self.stage);
        let Stage { world, entities, .. } = &mut self.stage;
        let gone = entities.reap(&mut self.queue, now);
        self.population.replace(&gone, world, entities, now);

        self.sync_navigation();
        self.queue.maintain();
    }

    fn sync_navigation(&mut self) {
        let (map, started) = (&mut self.stage.map, self.clock.now());
        if !map.pin().holds(map.latest_edit())
            && self.unseen_edits.back().is_none_or(|(edit, _)| *edit < map.latest_edit())
        {
            self.unseen_edits.push_back((map.latest_edit(), started));
        }
        map.sync(&self.stage.world);
        let (iteration, now) = (map.pin(), self.clock.now());
        self.sync_times.record(now.saturating_sub(started));
        while let Some((_, made)) =
            self.unseen_edits.pop_front_if(|(edit, _)| iteration.holds(*edit))
        {
            self.edit_to_visible.record(now.saturating_sub(made));
        }
    }
}

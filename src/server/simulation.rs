//! The state that a tick advances, and the order in which it does.
//!
//! It starts no thread and reads only the injected clock. Whoever owns it ticks the workers
//! and the builder, on threads or by hand.

use std::collections::VecDeque;
use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use super::builders::Builders;
use super::load::BulkRequests;
use super::population::Population;
use super::spawner::Spawner;
use super::{MAX_ENTITIES, News, Plugin, ServerOptions, StartError};
use crate::config::Config;
use crate::entity::{Entities, spawn_point};
use crate::mods::Content;
use crate::nav::{Edit, NavMap};
use crate::pathfinding::PathQueue;
use crate::threads::{Clock, Timings};
use crate::world::{Block, Cell, EntityId, Placement, World};

/// Plug-ins hear of no more block changes than this in one tick.
const MAX_CHANGES_TOLD: usize = 4096;

pub(crate) struct Simulation {
    pub(super) config: Config,
    pub(crate) clock: Arc<dyn Clock>,
    pub(crate) content: Arc<Content>,
    pub(crate) stage: Stage,
    pub(crate) queue: PathQueue,
    pub(super) sync_times: Timings,
    pub(super) edit_to_visible: Timings,
    population: Population,
    /// `None` when the population was given on the command line.
    spawner: Option<Spawner>,
    builders: Builders,
    requests: BulkRequests,
    /// The last edit of each tick that had any, and when that was, until it is visible.
    unseen_edits: VecDeque<(Edit, Duration)>,
}

/// The blocks, with the two things that have to hear of every change to them.
pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) map: NavMap,
    pub(crate) entities: Entities,
    pub(super) edits: u64,
    /// The cells that have changed since the plug-ins last looked, with what they held.
    changes: Vec<(Cell, Block)>,
}

impl Stage {
    /// Puts a block in every cell between two, and returns how many that changed.
    pub(super) fn fill(&mut self, from: Cell, to: Cell, block: &Block) -> u64 {
        let before = self.edits;
        for cell in from.through(to) {
            let old = self.world.block(cell).cloned();
            if self.world.set_block(cell, block) {
                self.map.block_changed(cell);
                self.note_change(cell, old);
            }
        }
        if self.edits > before {
            self.entities.disturb(from, to);
        }
        self.edits - before
    }

    /// Puts one block in a cell, and its other parts around it if it is a door or a multiblock.
    pub(crate) fn place(&mut self, cell: Cell, block: &Block) {
        for (cell, part) in Placement::default().assemble(cell, block) {
            self.fill(cell, cell, &part);
        }
    }

    fn note_change(&mut self, cell: Cell, old: Option<Block>) {
        self.edits += 1;
        self.changes
            .extend(old.filter(|_| self.changes.len() < MAX_CHANGES_TOLD).map(|old| (cell, old)));
    }

    fn swing_doors(&mut self) {
        for (cell, old) in self.entities.swing_doors(&mut self.world, &mut self.map) {
            self.note_change(cell, Some(old));
        }
    }
}

impl Simulation {
    /// Spawns the population, and builds the first iteration for its bodies.
    pub(super) fn new(
        world: World,
        content: Arc<Content>,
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

        let mut stage = Stage { world, map, entities, edits: 0, changes: Vec::new() };
        let mut spawner = options.spawn.is_empty().then(|| Spawner::new(options.seed));
        if let Some(spawner) = spawner.as_mut().filter(|_| options.world_file.is_none()) {
            spawner.populate_terrain(&content, &mut stage, clock.now());
        }
        stage.entities.happenings.clear();
        Ok(Self {
            spawner,
            queue: PathQueue::new(config.pathfinding.clone(), stage.map.reader(), clock.clone()),
            builders: Builders::new(&content, options),
            requests: BulkRequests::new(options),
            stage,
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

    /// Spawns the first type that a code matches, with its feet in a cell.
    pub(crate) fn spawn(&mut self, code: &str, cell: Cell) -> Result<EntityId, String> {
        let (kind, Stage { world, entities, .. }) =
            (&self.content.creatures_matching(code)?[0], &mut self.stage);
        if entities.len() >= MAX_ENTITIES {
            return Err(format!("there are {MAX_ENTITIES} entities, which is the limit"));
        }
        let position =
            world.block(cell).and_then(|_| spawn_point(world.blocks(), &kind.body, cell));
        let position = position.ok_or_else(|| {
            format!("{} does not fit at {cell}: blocks are in the way", kind.code)
        })?;
        Ok(entities.spawn(kind, position, self.clock.now()))
    }

    /// Living creatures take their new types. Blocks that stand in the world keep their shapes.
    pub(super) fn replace_content(&mut self, content: Arc<Content>) {
        self.stage.entities.retype(
            |code| content.creature(code).cloned(),
            &mut self.queue,
            self.clock.now(),
        );
        self.population.retype(&content);
        self.content = content;
    }

    pub(super) fn tick(&mut self, plugins: &mut [Box<dyn Plugin>]) {
        let now = self.clock.now();
        let Stage { world, map, entities, .. } = &mut self.stage;
        entities.advance(world, map, &mut self.queue, now);
        self.requests.submit(world, entities, &mut self.queue);

        self.stage.swing_doors();
        self.builders.build(&mut self.stage);
        let Stage { world, entities, .. } = &mut self.stage;
        let gone = entities.reap(&mut self.queue, now);
        self.population.replace(&gone, world, entities, now);

        if let Some(spawner) = &mut self.spawner {
            spawner.tick(&self.content, &mut self.stage, now);
        }
        let news = News {
            happenings: take(&mut self.stage.entities.happenings),
            changes: take(&mut self.stage.changes),
            calls: take(&mut self.stage.entities.script_calls),
        };
        plugins.iter_mut().for_each(|plugin| plugin.tick(self, &news));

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
        map.sync(&self.stage.entities.with_doors_closed(&self.stage.world));
        let (iteration, now) = (map.pin(), self.clock.now());
        self.sync_times.record(now.saturating_sub(started));
        while let Some((_, made)) =
            self.unseen_edits.pop_front_if(|(edit, _)| iteration.holds(*edit))
        {
            self.edit_to_visible.record(now.saturating_sub(made));
        }
    }
}

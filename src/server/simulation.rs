//! The state that a tick advances, and the order in which it does.
//!
//! It starts no thread and reads only the injected clock. Whoever owns it ticks the workers,
//! the builder and the world's I/O, on threads or by hand.

use std::collections::{BTreeMap, VecDeque};
use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use super::builders::Builders;
use super::load::BulkRequests;
use super::opening::Opened;
use super::population::Population;
use super::spawner::Spawner;
pub(super) use super::stage::Stage;
use super::streaming::Streamer;
use super::travel::Travel;
use super::{MAX_ENTITIES, News, Plugin, ServerOptions, StartError};
use crate::config::Config;
use crate::entity::{Entities, spawn_point};
use crate::mods::Content;
use crate::nav::{Edit, NavMap};
use crate::pathfinding::PathQueue;
use crate::threads::{Clock, Laps, Timings};
use crate::world::{Cell, EntityId, World};

pub(crate) struct Simulation {
    pub(super) config: Config,
    pub(crate) clock: Arc<dyn Clock>,
    pub(crate) content: Arc<Content>,
    pub(crate) stage: Stage,
    pub(crate) queue: PathQueue,
    /// What each mod's script keeps in the save, by modid. An absent mod's data stays.
    pub(crate) script_data: BTreeMap<String, Arc<serde_json::Value>>,
    pub(crate) laps: Laps,
    pub(super) sync_times: Timings,
    pub(super) edit_to_visible: Timings,
    pub(super) streamer: Streamer,
    pub(super) population: Population,
    /// `None` when the population was given on the command line.
    pub(super) spawner: Option<Spawner>,
    pub(super) travel: Travel,
    builders: Builders,
    requests: BulkRequests,
    /// The last edit of each tick that had any, and when that was, until it is visible.
    unseen_edits: VecDeque<(Edit, Duration)>,
}

impl Simulation {
    /// A world that is all in memory, with no save.
    #[cfg(test)]
    pub(crate) fn new(
        world: World,
        content: Arc<Content>,
        config: Config,
        options: &ServerOptions,
        clock: Arc<dyn Clock>,
    ) -> Result<Self, StartError> {
        let village = world.village.clone();
        let store = Arc::new(crate::world::store::Whole(world));
        Self::open(Opened::unsaved(store, village), content, config, options, clock)
    }

    /// Loads the land around the world's home, restores what the save holds there, spawns what
    /// the population lacks, and builds the first iteration for its bodies.
    pub(super) fn open(
        Opened { store, village, save, globals, herds }: Opened,
        content: Arc<Content>,
        config: Config,
        options: &ServerOptions,
        clock: Arc<dyn Clock>,
    ) -> Result<Self, StartError> {
        let (min, max) = store.bounds();
        let home = village.as_ref().map_or_else(|| store.spawn(&*content), |found| found.centre);
        let place = if village.is_some() { "The village is" } else { "The players start" };
        log::info!("{place} at {home}");
        let mut world = World::empty(min, max);
        world.village = village;

        let mut entities = Entities::new(config.creatures.clone(), options.seed);
        entities.reserve_ids(globals.last_entity_id);
        let mut map = NavMap::new(&config.navigation);
        let links = globals.links.into_iter().map(|(name, link)| map.set_link(&name, link));
        let mut refused: Vec<_> = links.filter_map(Result::err).collect();
        let regions = globals.regions.into_iter().map(|(name, area)| map.set_region(&name, area));
        refused.extend(regions.filter_map(Result::err));
        refused.iter().for_each(|error| log::warn!("A saved link or region is left out: {error}"));
        content.apply_overlays(None, &mut map);

        let stage = Stage::new(world, map, entities, home, clock.now());
        let mut simulation = Self {
            population: Population::new(&content, &stage, options, herds)?,
            spawner: options.spawn.is_empty().then(|| Spawner::new(options.seed)),
            streamer: Streamer::new(store, save, options.backup_folder(), clock.now()),
            queue: PathQueue::new(config.pathfinding.clone(), stage.map.reader(), clock.clone()),
            travel: Travel::new(options),
            builders: Builders::new(&content, options),
            requests: BulkRequests::new(options),
            script_data: globals.script_data,
            laps: Laps::new(clock.clone()),
            sync_times: Timings::default(),
            edit_to_visible: Timings::default(),
            unseen_edits: VecDeque::new(),
            stage,
            config,
            clock,
            content,
        };
        let new_plots = simulation.load_at_start(simulation.population.first_area());
        let Self { population, stage, clock, .. } = &mut simulation;
        population.spawn_all(stage, clock.now());
        population.bodies().for_each(|body| stage.map.prepare(body));
        simulation.map_at_start();
        new_plots.into_iter().for_each(|plot| simulation.populate(plot));
        simulation.stage.entities.happenings.clear();
        Ok(simulation)
    }

    pub(super) fn configure(&mut self, config: Config) {
        self.queue.configure(config.pathfinding.clone());
        self.stage.map.set_use_async_iterations(config.navigation.use_async_iterations);
        self.stage.entities.settings = config.creatures.clone();
        self.config = config;
    }

    /// Spawns the first type that a code matches, with its feet in a cell.
    pub(crate) fn spawn(&mut self, code: &str, cell: Cell) -> Result<EntityId, String> {
        let kind = &self.content.creatures_matching(code)?[0];
        if self.stage.is_unloaded(cell) {
            self.stage.load_cells([cell])?;
            return Err(format!("{cell} is not loaded yet"));
        }
        let Stage { world, entities, .. } = &mut self.stage;
        if entities.len() >= MAX_ENTITIES {
            return Err(format!("there are {MAX_ENTITIES} entities, which is the limit"));
        }
        let position =
            world.block(cell).and_then(|_| spawn_point(world.blocks(), &kind.body, cell));
        let position = position.ok_or_else(|| {
            format!("{} does not fit at {cell}: blocks are in the way", kind.code)
        })?;
        let id = entities.spawn(kind, position, self.clock.now());
        self.streamer.tended.insert(id);
        Ok(id)
    }

    /// Living creatures take their new types. Blocks that stand in the world keep their shapes.
    pub(super) fn replace_content(&mut self, content: Arc<Content>) {
        self.lay_down_orphans(&content);
        self.stage.entities.retype(
            |code| content.creature(code).cloned(),
            &mut self.queue,
            self.clock.now(),
        );
        self.population.retype(&content);
        content.apply_overlays(Some(&self.content), &mut self.stage.map);
        self.content = content;
        self.wake_orphans();
    }

    pub(super) fn tick(&mut self, plugins: &mut [Box<dyn Plugin>]) {
        let now = self.clock.now();
        let Stage { world, map, entities, .. } = &mut self.stage;
        entities.advance(world, map, &mut self.queue, now, &mut self.laps);
        self.requests.submit(world, entities, &mut self.queue);
        self.travel.fly(&mut self.stage);
        self.laps.lap("made-up load");

        self.stage.swing_doors();
        self.builders.build(&mut self.stage);
        self.laps.lap("block changes");
        let gone = self.stage.entities.reap(&mut self.queue, now);
        self.population.replace(&gone, &mut self.stage, now);
        if let Some(spawner) = &mut self.spawner {
            spawner.tick(&self.content, &mut self.stage, now);
        }
        self.laps.lap("spawning");
        let news = News {
            happenings: take(&mut self.stage.entities.happenings),
            changes: take(&mut self.stage.changes),
            calls: take(&mut self.stage.entities.script_calls),
        };
        plugins.iter_mut().for_each(|plugin| plugin.tick(self, &news));
        self.laps.lap("scripts");

        self.stream();
        self.laps.lap("chunks");
        self.sync_navigation();
        self.laps.lap("navigation sync");
        self.queue.maintain();
        self.laps.lap("queue");
        self.save_if_due();
        self.laps.lap("saving");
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

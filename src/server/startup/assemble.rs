//! Builds the simulation and the server from an opened world. No thread is started here.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::opening::WorldSetup;
use crate::config::Config;
use crate::entity::{Entities, TICKS_PER_SECOND};
use crate::formats::default_body;
use crate::mods::Content;
use crate::nav::{Link, NavMap, Region};
use crate::pathfinding::{Attribution, PathQueue, WorkerPool};
use crate::server::diagnostics::{Doctor, TickStats};
use crate::server::inbox::Inbox;
use crate::server::nav_sync::NavSync;
use crate::server::path_feed::PathFeed;
use crate::server::spawning::{Population, Spawner, Spawning};
use crate::server::streaming::Streamer;
use crate::server::stress::Stress;
use crate::server::{Level, Server, ServerHandle, ServerOptions, Simulation, StartError};
use crate::threads::{Clock, TickProfiler};
use crate::world::World;

pub(in crate::server) const TICK: Duration =
    Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);

impl Simulation {
    /// Loads the land around the world's home, restores what the save holds there, spawns what
    /// the population lacks, and builds the first iteration.
    pub(in crate::server) fn open(
        WorldSetup { store, village, save, globals, herds, first_groups }: WorldSetup,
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
        entities.sea_level = store.sea_level();
        entities.reserve_ids(globals.last_entity_id);
        let mut map = NavMap::new(&config.navigation);
        restore_overlays(globals.links, globals.regions, &mut map);
        content.apply_overlays(None, &mut map);

        let mut level = Level::new(world, map, entities, home, clock.now());
        first_groups.into_iter().for_each(|group| level.tracker.want(group, 0));
        let spawning = Spawning {
            population: Population::new(&content, &level, options, herds)?,
            spawner: options.spawn.is_empty().then(|| Spawner::new(options.seed)),
        };
        let mut simulation = Self {
            spawning,
            default_body: default_body(&*store),
            streamer: Streamer::new(store, save, clock.now()),
            queue: PathQueue::new(config.pathfinding.clone(), level.map.reader(), clock.clone()),
            stress: Stress::new(&content, options),
            script_data: globals.script_data,
            profiler: TickProfiler::new(clock.clone()),
            nav_sync: NavSync::default(),
            seed: options.seed,
            stepper: None,
            level,
            config,
            clock,
            content,
        };
        simulation.queue.attribution = Some(Attribution::default());
        simulation.load_first_land();
        Ok(simulation)
    }

    fn load_first_land(&mut self) {
        let (streamer, mut context) = self.streaming();
        let new_groups =
            streamer.load_at_start(context.spawning.population.first_area(), &mut context);
        let population = &mut context.spawning.population;
        population.spawn_all(context.level, context.clock.now());
        streamer.map_at_start(context.level);
        for group in new_groups {
            streamer.populate(group, &mut context);
        }
        // Scripts get no `spawn` or `load` event for the entities that the server starts with.
        context.level.entities.happenings.clear();
    }
}

fn restore_overlays(links: Vec<(String, Link)>, regions: Vec<(String, Region)>, map: &mut NavMap) {
    let mut refused = Vec::new();
    for (name, link) in links {
        refused.extend(map.set_link(&name, link).err());
    }
    for (name, region) in regions {
        refused.extend(map.set_region(&name, region).err());
    }
    for error in refused {
        log::warn!("A saved link or region is left out: {error}");
    }
}

impl Server {
    pub(in crate::server) fn new(
        simulation: Simulation,
        options: &ServerOptions,
        stop: Arc<AtomicBool>,
    ) -> Self {
        let (handle, messages, batches) =
            ServerHandle::new(stop, simulation.content.clone(), simulation.default_body);
        Self {
            inbox: Inbox::new(messages),
            threads: simulation.new_threads(),
            simulation,
            handle,
            reload: None,
            plugins: Vec::new(),
            waiting: Vec::new(),
            paths: PathFeed::new(batches),
            workers: WorkerPool::default(),
            doctor: Doctor::default(),
            stats: TickStats::default(),
            tick_time: TICK,
            duration: options.duration,
        }
    }
}

//! The state that a tick advances. Each phase of the tick owns one field of it.
//!
//! It starts no thread and reads only the injected clock. Whoever owns it ticks the workers,
//! the builder and the world's I/O, on threads or by hand.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::level::Level;
use super::nav_sync::NavSync;
use super::spawning::{MAX_ENTITIES, Spawning};
use super::streaming::{Streamer, StreamingContext, WorldStats};
use super::stress::Stress;
use crate::config::Config;
use crate::entity::spawn_point;
use crate::mods::Content;
use crate::nav::Body;
use crate::pathfinding::PathQueue;
use crate::threads::{Clock, ServerThreads, ThreadStepper, TickProfiler};
use crate::world::{Area, Cell, EntityId};

pub(crate) struct Simulation {
    pub(super) config: Config,
    pub(crate) clock: Arc<dyn Clock>,
    pub(crate) content: Arc<Content>,
    /// The body of a request that gives none, which depends on the world.
    pub(crate) default_body: Body,
    pub(crate) level: Level,
    pub(crate) queue: PathQueue,
    /// What each mod's script keeps in the save, by modid. An absent mod's data stays.
    pub(crate) script_data: BTreeMap<String, Arc<serde_json::Value>>,
    pub(crate) profiler: TickProfiler,
    /// The seed of every random choice.
    pub(crate) seed: u64,
    /// Only a simulated server has one.
    pub(super) stepper: Option<ThreadStepper>,
    pub(super) stress: Stress,
    pub(super) spawning: Spawning,
    pub(super) streamer: Streamer,
    pub(super) nav_sync: NavSync,
}

impl Simulation {
    /// Whether this is a simulated server, in which nothing may depend on real time or real threads.
    pub(crate) fn is_simulated(&self) -> bool {
        self.stepper.is_some()
    }

    /// The seed, if this is a simulated server.
    pub(crate) fn simulated_seed(&self) -> Option<u64> {
        self.is_simulated().then_some(self.seed)
    }

    /// An empty set of threads. Those of a simulated server take turns after each tick.
    pub(crate) fn new_threads(&self) -> ServerThreads {
        ServerThreads::new(self.stepper.clone())
    }

    /// The streamer, with the rest of the state that its work needs.
    pub(super) fn streaming(&mut self) -> (&mut Streamer, StreamingContext<'_>) {
        let context = StreamingContext {
            level: &mut self.level,
            queue: &mut self.queue,
            spawning: &mut self.spawning,
            content: &self.content,
            script_data: &self.script_data,
            settings: &self.config.world,
            clock: &*self.clock,
        };
        (&mut self.streamer, context)
    }

    pub(super) fn configure(&mut self, config: Config) {
        self.queue.configure(config.pathfinding.clone());
        self.level.map.configure(&config.navigation);
        self.level.entities.settings = config.creatures.clone();
        self.config = config;
    }

    /// Spawns the first type that a code matches, with its feet in a cell.
    pub(crate) fn spawn(&mut self, code: &str, cell: Cell) -> Result<EntityId, String> {
        let kind = &self.content.creatures_matching(code)?[0];
        if self.level.is_unloaded(cell) {
            self.level.load_cells([cell])?;
            return Err(format!("{cell} is not loaded yet"));
        }
        let Level { world, entities, .. } = &mut self.level;
        if entities.len() >= MAX_ENTITIES {
            return Err(format!("there are {MAX_ENTITIES} entities, which is the limit"));
        }
        let position =
            world.block(cell).and_then(|_| spawn_point(world.blocks(), &kind.body, cell));
        let position = position.ok_or_else(|| {
            format!("{} does not fit at {cell}: blocks are in the way", kind.code)
        })?;
        let id = entities.spawn(kind, position, self.clock.now());
        self.streamer.hand_spawned.insert(id);
        Ok(id)
    }

    /// Drops the chunks of a world that started empty, and counts them.
    pub(crate) fn forget(&mut self, area: Area) -> Result<usize, String> {
        let (streamer, mut context) = self.streaming();
        streamer.forget(area, &mut context)
    }

    /// Living creatures take their new types. Blocks that stand in the world keep their shapes.
    pub(super) fn replace_content(&mut self, content: Arc<Content>) {
        let old = std::mem::replace(&mut self.content, content.clone());
        let (streamer, mut context) = self.streaming();
        streamer.dormant.take_undefined(&mut context);

        let new_type = |code: &str| content.creature(code).cloned();
        context.level.entities.retype(new_type, context.queue, context.clock.now());
        context.spawning.population.retype(&content);
        content.apply_overlays(Some(&old), &mut context.level.map);
        streamer.dormant.wake_all(&mut context);
    }

    /// Writes the last save on this thread. The other threads must have stopped.
    pub(super) fn close(&mut self) -> Result<(), String> {
        let (streamer, mut context) = self.streaming();
        streamer.close(&mut context)
    }

    pub(super) fn world_stats(&self) -> WorldStats {
        let travelled_blocks = self.stress.travel.mean_distance();
        WorldStats { travelled_blocks, ..self.streamer.stats(&self.level) }
    }
}

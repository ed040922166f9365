//! A script's own navigation maps: a part of the world, with links and regions that no
//! creature sees.

use std::collections::BTreeMap;

use mlua::{Error, Lua};

use crate::nav::{NavMap, NavSettings};
use crate::pathfinding::{PathQueue, PathfindingSettings};
use crate::scripts::binding::{simulation, state};
use crate::server::{ChunkTicket, Simulation, TickEvents};
use crate::threads::ServerThreads;
use crate::world::{BlockSource, Cell, ChunkPos, ChunkState, Section};

const MAX_MAPS: usize = 4;
/// For each map's tiles and landmarks.
const CACHE_MB: u32 = 16;
const MAX_SIDE: u32 = 256;
/// The limit for a map without async iterations, which the tick thread builds.
const MAX_SIDE_IN_SYNC: u32 = 64;

#[derive(Default)]
pub(in crate::scripts) struct OwnMaps(BTreeMap<String, OwnMap>);

struct OwnMap {
    map: NavMap,
    queue: PathQueue,
    _worker: ServerThreads,
    corners: (Cell, Cell),
    land: ChunkTicket,
    /// Whether its land has loaded, and the map has been told of it.
    is_read: bool,
}

/// The chunks of a source that lie between two cells.
struct ClippedSource<'a>(&'a dyn BlockSource, (Cell, Cell));

fn touches((min, max): (Cell, Cell), x: i32, z: i32) -> bool {
    let (first, last, at) = (ChunkPos::of(min), ChunkPos::of(max), ChunkPos::of_column(x, z));
    (first.x..=last.x).contains(&at.x) && (first.z..=last.z).contains(&at.z)
}

fn is_wider((from, to): (Cell, Cell), side: u32) -> bool {
    from.x.abs_diff(to.x).max(from.z.abs_diff(to.z)) >= side
}

impl BlockSource for ClippedSource<'_> {
    fn chunk(&self, x: i32, z: i32) -> ChunkState {
        if touches(self.1, x, z) { self.0.chunk(x, z) } else { ChunkState::Absent }
    }

    fn section(&self, origin: Cell) -> Section {
        self.0.section(origin)
    }
}

fn unknown(name: &str) -> Error {
    Error::runtime(format!("the script has no map {name:.80}"))
}

/// Runs `work` on a map and its queue: the script's map of that name, or else the server's.
pub(super) fn with_map<T>(
    lua: &Lua,
    name: Option<&str>,
    work: impl FnOnce(&mut NavMap, &mut PathQueue) -> mlua::Result<T>,
) -> mlua::Result<T> {
    match name {
        None => simulation(lua, |Simulation { level, queue, .. }| work(&mut level.map, queue)),
        Some(name) => state(lua, |maps: &mut OwnMaps| {
            let OwnMap { map, queue, .. } = maps.0.get_mut(name).ok_or_else(|| unknown(name))?;
            work(map, queue)
        }),
    }
}

impl OwnMaps {
    pub(super) fn add(
        &mut self,
        name: String,
        (from, to): (Cell, Cell),
        simulation: &mut Simulation,
    ) -> mlua::Result<()> {
        let refusal = if self.0.contains_key(&name) {
            Some(format!("the script has a map {name} already"))
        } else if self.0.len() >= MAX_MAPS {
            Some(format!("more maps than the limit of {MAX_MAPS}"))
        } else {
            is_wider((from, to), MAX_SIDE)
                .then(|| format!("a map is wider than the limit of {MAX_SIDE} blocks"))
        };
        refusal.map_or(Ok(()), |cause| Err(Error::runtime(cause)))?;
        let land = simulation.level.load_area(from, to).map_err(Error::runtime)?;
        let use_async_iterations = simulation.level.map.use_async_iterations();
        let mut map = NavMap::new(&NavSettings { use_async_iterations, cache_mb: CACHE_MB });
        // The limit on a script's open requests is the only cap that this queue needs.
        let settings =
            PathfindingSettings { max_queued: 0, max_task_age_ms: 0, ..Default::default() };
        let queue = PathQueue::new(settings, map.reader(), simulation.clock.clone());
        let mut worker = simulation.new_threads();
        worker.add_thread("nav-builder", map.builder()).map_err(Error::external)?;
        worker
            .add_thread(&format!("script-map-{name}"), queue.worker())
            .map_err(Error::external)?;
        let corners = from.span(to);
        self.0.insert(name, OwnMap { map, queue, _worker: worker, corners, land, is_read: false });
        Ok(())
    }

    pub(super) fn set_async(&mut self, name: &str, enabled: bool) -> mlua::Result<()> {
        let own = self.0.get_mut(name).ok_or_else(|| unknown(name))?;
        if !enabled && is_wider(own.corners, MAX_SIDE_IN_SYNC) {
            return Err(Error::runtime(format!(
                "a map without async iterations is wider than the limit of {MAX_SIDE_IN_SYNC} blocks"
            )));
        }
        own.map.set_use_async_iterations(enabled);
        Ok(())
    }

    pub(super) fn is_read(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|own| own.is_read)
    }

    /// Tells the maps of the blocks that have changed, and syncs them. Returns those that have a
    /// new iteration, with its id.
    pub(in crate::scripts) fn sync(
        &mut self,
        simulation: &Simulation,
        events: &TickEvents,
    ) -> Vec<(String, u64)> {
        let blocks = simulation.level.entities.with_doors_closed(&simulation.level.world);
        let changed = self.0.iter_mut().filter_map(|(name, own)| {
            if own.land.has_blocks() && (!own.is_read || events.may_lack_changes()) {
                own.map.area_changed(own.corners.0, own.corners.1);
                own.is_read = true;
            }
            let inside =
                events.changes.iter().filter(|(cell, _)| touches(own.corners, cell.x, cell.z));
            inside.for_each(|(cell, _)| _ = own.map.block_changed(*cell));
            own.map.sync(&ClippedSource(&blocks, own.corners));
            own.queue.maintain();
            Some((name.clone(), own.map.take_changed()?))
        });
        changed.collect()
    }
}

/// Dropping a map joins its threads. The tick may not wait, so another thread does that.
impl Drop for OwnMaps {
    fn drop(&mut self) {
        let maps = std::mem::take(&mut self.0);
        if !maps.is_empty() {
            std::thread::Builder::new().name("script-maps".into()).spawn(|| drop(maps)).ok();
        }
    }
}

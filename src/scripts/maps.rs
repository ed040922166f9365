//! A script's own navigation maps: a part of the world, with links and regions that no
//! creature sees.

use std::collections::BTreeMap;

use mlua::{Error, Lua};

use super::api::{hooks, simulation};
use crate::nav::{NavMap, NavSettings};
use crate::pathfinding::{PathQueue, PathfindingSettings};
use crate::server::{Hold, News, Simulation};
use crate::threads::ServerThreads;
use crate::world::{BlockSource, Cell, ChunkState, Section};

const MAX_MAPS: usize = 4;
const MAX_SIDE: u32 = 256;
/// For a map that a script has the tick thread build.
const MAX_SIDE_IN_SYNC: u32 = 64;

#[derive(Default)]
pub(super) struct OwnMaps(BTreeMap<String, OwnMap>);

struct OwnMap {
    map: NavMap,
    queue: PathQueue,
    _worker: ServerThreads,
    corners: (Cell, Cell),
    land: Hold,
    is_read: bool,
}

/// The chunks of a source that lie between two cells.
struct Part<'a>(&'a dyn BlockSource, (Cell, Cell));

fn touches((min, max): (Cell, Cell), x: i32, z: i32) -> bool {
    (min.x >> 4..=max.x >> 4).contains(&(x >> 4)) && (min.z >> 4..=max.z >> 4).contains(&(z >> 4))
}

fn is_wider((from, to): (Cell, Cell), side: u32) -> bool {
    from.x.abs_diff(to.x).max(from.z.abs_diff(to.z)) >= side
}

impl BlockSource for Part<'_> {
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

/// Lends the map with a name, or without one the server's, and its queue.
pub(super) fn with_map<T>(
    lua: &Lua,
    name: Option<&str>,
    work: impl FnOnce(&mut NavMap, &mut PathQueue) -> mlua::Result<T>,
) -> mlua::Result<T> {
    match name {
        None => simulation(lua, |Simulation { stage, queue, .. }| work(&mut stage.map, queue)),
        Some(name) => hooks(lua, |hooks| {
            let OwnMap { map, queue, .. } =
                hooks.maps.0.get_mut(name).ok_or_else(|| unknown(name))?;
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
        let land = simulation.stage.load_area(from, to).map_err(Error::runtime)?;
        let use_async_iterations = simulation.stage.map.use_async_iterations();
        let map = NavMap::new(&NavSettings { use_async_iterations });
        // The limit on a script's open requests is the only cap that this queue needs.
        let settings =
            PathfindingSettings { max_queued: 0, max_task_age_ms: 0, ..Default::default() };
        let queue = PathQueue::new(settings, map.reader(), simulation.clock.clone());
        let mut worker = ServerThreads::default();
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
    pub(super) fn sync(&mut self, simulation: &Simulation, news: &News) -> Vec<(String, u64)> {
        let blocks = simulation.stage.entities.with_doors_closed(&simulation.stage.world);
        let changed = self.0.iter_mut().filter_map(|(name, own)| {
            if own.land.has_blocks() && (!own.is_read || news.may_lack_changes()) {
                own.map.area_changed(own.corners.0, own.corners.1);
                own.is_read = true;
            }
            let inside =
                news.changes.iter().filter(|(cell, _)| touches(own.corners, cell.x, cell.z));
            inside.for_each(|(cell, _)| _ = own.map.block_changed(*cell));
            own.map.sync(&Part(&blocks, own.corners));
            own.queue.maintain();
            Some((name.clone(), own.map.take_changed()?))
        });
        changed.collect()
    }
}

/// Dropping a map waits for its threads, which the tick must not.
impl Drop for OwnMaps {
    fn drop(&mut self) {
        let maps = std::mem::take(&mut self.0);
        if !maps.is_empty() {
            std::thread::Builder::new().name("script-maps".into()).spawn(|| drop(maps)).ok();
        }
    }
}

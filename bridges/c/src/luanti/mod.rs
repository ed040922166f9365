//! A search by the rule of Luanti's `core.find_path`, which the project's own rules cannot
//! express: four directions, a body of one node, and every walkable node a full cube.
//!
//! The search stops whenever it lacks a mapblock and goes on when the caller has read it, so only
//! the land that it touches is read, and no callback crosses into Lua.

mod mapblocks;
mod rule;
mod search;

use parking_lot::Mutex;

use self::mapblocks::{Mapblock, Stop};
use self::rule::Rule;
use self::search::Search;
use crate::answer::{STRATUM_FOUND, STRATUM_PENDING, STRATUM_SEARCH_LIMIT, STRATUM_UNREACHABLE};
use crate::handles::Handles;
use crate::land::StratumCell;
use crate::pointers::{OutStruct, Versioned, array, first, out_value, read_struct};
use crate::status::{Error, Result, StratumStatus, guard};

/// A node that is not `walkable`.
pub const STRATUM_NODE_OPEN: u8 = 0;
/// A `walkable` node.
pub const STRATUM_NODE_WALKABLE: u8 = 1;
/// `ignore`: a body neither enters it nor stands on it.
pub const STRATUM_NODE_IGNORE: u8 = 2;

/// A handle to a copy of Luanti mapblocks at 1 KB each, with one search by the rule of that
/// engine's `core.find_path`. It shares nothing with a StratumWorld.
pub type StratumLuanti = u64;

/// The arguments of `core.find_path`, in whole nodes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct StratumLuantiRequest {
    /// The size of this struct.
    pub size: u32,
    /// In the air, it sinks by up to `max_drop`.
    pub start: StratumCell,
    /// In the air, it sinks by up to `max_jump`.
    pub goal: StratumCell,
    /// How far beyond the box around both ends a path may lead.
    pub search_distance: u32,
    /// The greatest rise in a step.
    pub max_jump: u32,
    /// The greatest drop in a step.
    pub max_drop: u32,
}

// SAFETY: it is `repr(C)`, begins with its size, and holds only numbers.
unsafe impl Versioned for StratumLuantiRequest {
    const NAME: &str = "StratumLuantiRequest";
}

/// How far a search has got. Set `size` before the call that fills it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct StratumLuantiAnswer {
    /// The size of this struct.
    pub size: u32,
    /// STRATUM_FOUND; STRATUM_UNREACHABLE; STRATUM_PENDING, while it waits for `mapblock`; or
    /// STRATUM_SEARCH_LIMIT, once it has touched 2048 mapblocks.
    pub outcome: u32,
    /// The position, in mapblocks, of the one to give to stratum_luanti_resume.
    pub mapblock: StratumCell,
    /// How many waypoints there are.
    pub waypoint_count: u32,
    /// A cheapest path, both ends included. It lasts until the next call with this handle.
    pub waypoints: *const StratumCell,
}

// SAFETY: it is `repr(C)`, begins with its size, and holds only numbers and a raw pointer.
unsafe impl Versioned for StratumLuantiAnswer {
    const NAME: &str = "StratumLuantiAnswer";
}

#[derive(Default)]
struct Luanti {
    search: Search,
    /// The mapblock that the search waits for.
    wanted: Option<[i32; 3]>,
}

static MAPS: Handles<Mutex<Luanti>> = Handles::new("Luanti map");

impl Luanti {
    fn run(&mut self) -> StratumLuantiAnswer {
        let mut answer = StratumLuantiAnswer::default();
        self.wanted = None;
        match self.search.run() {
            Ok([]) => answer.outcome = STRATUM_UNREACHABLE,
            Ok(path) => {
                answer.outcome = STRATUM_FOUND;
                (answer.waypoints, answer.waypoint_count) = (first(path), path.len() as u32);
            }
            Err(Stop::Lacks([x, y, z])) => {
                (answer.outcome, answer.mapblock) = (STRATUM_PENDING, StratumCell { x, y, z });
                self.wanted = Some([x, y, z]);
            }
            Err(Stop::TooLarge) => answer.outcome = STRATUM_SEARCH_LIMIT,
        }
        answer
    }

    fn resume(&mut self, mapblock: Option<Mapblock>) -> Result<StratumLuantiAnswer> {
        let at = self.wanted.ok_or_else(|| Error::argument("no search waits for a mapblock"))?;
        self.search.map.supply(at, mapblock);
        Ok(self.run())
    }
}

/// Creates a Luanti map that holds no mapblocks.
///
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratum_luanti_create(map: *mut StratumLuanti) -> StratumStatus {
    guard(|| {
        // SAFETY: the caller's pointer.
        unsafe { out_value(map, "map") }?.write(MAPS.insert(Mutex::default()));
        Ok(())
    })
}

/// Frees a Luanti map.
///
/// Threads: one at a time for each map.
#[unsafe(no_mangle)]
pub extern "C" fn stratum_luanti_destroy(map: StratumLuanti) -> StratumStatus {
    guard(|| MAPS.remove(map).map(drop))
}

/// Begins a search, in place of any that still waits.
///
/// Threads: one at a time for each map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratum_luanti_find(
    map: StratumLuanti,
    request: *const StratumLuantiRequest,
    answer: *mut StratumLuantiAnswer,
) -> StratumStatus {
    guard(|| {
        // SAFETY: the caller's pointers.
        let (given, out) = unsafe { (read_struct(request)?, OutStruct::new(answer)?) };
        let ends = [given.start.checked("start")?, given.goal.checked("goal")?];
        let ends = ends.map(|cell| [cell.x, cell.y, cell.z]);
        let map = MAPS.get(map)?;
        let mut luanti = map.lock();
        let rule = Rule::new(ends, given.search_distance, given.max_jump, given.max_drop);
        luanti.search.begin(rule, ends);
        out.write(luanti.run());
        Ok(())
    })
}

/// Gives the mapblock that the search waits for, and goes on. `nodes` has 4096 STRATUM_NODE_
/// values, in the order of a VoxelManip: x fastest, then y, then z. They are kept until
/// stratum_luanti_forget. Null says that the mapblock is not loaded, and the next search asks again.
///
/// Threads: one at a time for each map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratum_luanti_resume(
    map: StratumLuanti,
    nodes: *const u8,
    answer: *mut StratumLuantiAnswer,
) -> StratumStatus {
    guard(|| {
        let count = if nodes.is_null() { 0 } else { 4096 };
        // SAFETY: the caller's pointers.
        let (nodes, out) =
            unsafe { (array(nodes, count, 4096, "nodes")?, OutStruct::new(answer)?) };
        let mapblock = nodes.try_into().ok().map(Mapblock::new);
        out.write(MAPS.get(map)?.lock().resume(mapblock)?);
        Ok(())
    })
}

/// Forgets the mapblock at this position, in mapblocks, and ends any search that still waits.
///
/// Threads: one at a time for each map.
#[unsafe(no_mangle)]
pub extern "C" fn stratum_luanti_forget(
    map: StratumLuanti,
    x: i32,
    y: i32,
    z: i32,
) -> StratumStatus {
    guard(|| {
        let map = MAPS.get(map)?;
        let mut luanti = map.lock();
        luanti.wanted = None;
        luanti.search.map.forget([x, y, z]);
        Ok(())
    })
}

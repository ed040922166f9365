//! A request as C gives it, and its check.

use std::ffi::c_char;

use stratum_host::nav::{Body, BodyError, ExtraCosts, Region};
use stratum_host::pathfinding::{Goal, Request, Start};
use stratum_host::world::CreatureKind;

use crate::block::{KINDS, STRATUM_KIND_LAND};
use crate::land::{MAX_COORDINATE, StratumCell};
use crate::pointers::{Versioned, array, read_struct, text, write_defaults};
use crate::status::{Error, Result, StratumStatus, guard};

const MAX_GOALS: u32 = 4096;
const MAX_TOLERANCE: u32 = 32;
const MAX_COSTS: u32 = 256;

/// The path leads to `goal`. In the air, that is the stance below it.
pub const STRATUM_GOAL_CELL: u32 = 0;
/// The path leads to the cheapest of `goals`.
pub const STRATUM_GOAL_ANY_OF: u32 = 1;
/// The path leads to the cheapest stance at least `flee_distance` from `goal`, horizontally.
pub const STRATUM_GOAL_AWAY_FROM: u32 = 2;

/// What some blocks cost one request, on top of their own costs.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StratumBlockCost {
    /// A block's code, in which `*` stands for anything. The first pattern that matches counts.
    pub pattern: *const c_char,
    /// Paid by each step that ends on or in such a block.
    pub cost: f64,
}

/// What a box of cells costs one request.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StratumAreaCost {
    /// One corner.
    pub from: StratumCell,
    /// The opposite corner, included.
    pub to: StratumCell,
    /// Paid by a move from outside into it: from 0 to 10000.
    pub enter_cost: f64,
    /// The factor on the length of each move that ends in it: from 1 to 1000.
    pub travel_cost: f64,
}

/// A body, where it is, and where it wants to be. Start from stratum_request_init. A default that
/// is not named is 0.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StratumRequest {
    /// The size of this struct.
    pub size: u32,
    /// A STRATUM_KIND_ value.
    pub kind: u32,
    /// The side of the body's square footprint, from 0.01 to 8. Default 0.6.
    pub width: f64,
    /// From 0.01 to 32. Default 1.8.
    pub height: f64,
    /// The greatest rise in half a move. Default 1.
    pub step: f64,
    /// The greatest drop in half a move. Default 3.
    pub fall: f64,
    /// The greatest drop into deep water, if that is more than `fall`.
    pub dive: f64,
    /// Added for each block by which a move rises.
    pub rise_cost: f64,
    /// Added for each block by which a move drops.
    pub drop_cost: f64,
    /// Added to a move that ends beside a deep drop, lava or fire.
    pub edge_cost: f64,
    /// The widest gap that it jumps, up to 4 cells.
    pub jump: u32,
    /// On (the default), it floats across deep water.
    pub swims: u32,
    /// On, it also swims up and down.
    pub swims_up: u32,
    /// On, it uses ladders.
    pub climbs: u32,
    /// On, it opens doors on its way.
    pub opens_doors: u32,
    /// On, it flies, and makes no other kind of move.
    pub flies: u32,
    /// Off, the path begins in the cell that holds `start`, or where the body would land from
    /// there. On, it begins at the nearest stance that the body can walk straight to from `start`.
    /// A body that is a little inside a floor, a wall or a ceiling is pushed out first.
    pub start_is_exact: u32,
    /// A STRATUM_GOAL_ value.
    pub goal_kind: u32,
    /// The x, y and z of the middle of the feet. Up to 0.01 below a floor's top counts as on it.
    pub start: [f64; 3],
    /// The goal, or the threat to get away from.
    pub goal: StratumCell,
    /// For STRATUM_GOAL_ANY_OF: from 1 to 4096.
    pub goal_count: u32,
    /// For STRATUM_GOAL_ANY_OF.
    pub goals: *const StratumCell,
    /// For STRATUM_GOAL_AWAY_FROM.
    pub flee_distance: f64,
    /// Also good enough: a stance within this many cells of a goal on each axis, from which the
    /// goal can be seen. Up to 32.
    pub tolerance: u32,
    /// The most nodes to expand. 0 is no limit.
    pub search_depth: u32,
    /// On, an answer without a path has the waypoints to the nearest stance that can be reached.
    /// That takes a search of all that can be reached, so set `search_depth` too.
    pub best_effort: u32,
    /// On, it is a best effort, and an answer without a path also says what is in the way.
    pub explain: u32,
    /// On, the answer has `moves`.
    pub with_moves: u32,
    /// On, the answer has `moves` and `corners`.
    pub smooth: u32,
    /// Up to 256.
    pub block_cost_count: u32,
    /// Up to 256.
    pub area_cost_count: u32,
    /// Blocks that are dearer for this request.
    pub block_costs: *const StratumBlockCost,
    /// Areas that are dearer for this request.
    pub area_costs: *const StratumAreaCost,
}

impl Default for StratumRequest {
    fn default() -> Self {
        let body = Body::default();
        Self {
            size: size_of::<Self>() as u32,
            kind: STRATUM_KIND_LAND,
            width: body.width(),
            height: body.height(),
            step: body.step(),
            fall: body.fall(),
            swims: body.can_swim().into(),
            // SAFETY: zero is a value of every number and raw pointer.
            ..unsafe { std::mem::zeroed() }
        }
    }
}

// SAFETY: it is `repr(C)`, begins with its size, and holds only numbers and raw pointers.
unsafe impl Versioned for StratumRequest {
    const NAME: &str = "StratumRequest";
}

impl StratumRequest {
    fn body(&self, kind: CreatureKind) -> std::result::Result<Body, BodyError> {
        let body =
            Body::new(self.width, self.height)?.with_step(self.step)?.with_fall(self.fall)?;
        body.of_kind(kind)
            .swims(self.swims != 0)
            .swims_up(self.swims_up != 0)
            .climbs(self.climbs != 0)
            .opens_doors(self.opens_doors != 0)
            .with_flight(self.flies != 0)?
            .with_jump(self.jump)?
            .with_dive(self.dive)?
            .with_rise_cost(self.rise_cost)?
            .with_drop_cost(self.drop_cost)?
            .with_edge_cost(self.edge_cost)
    }

    fn start(&self) -> Result<Start> {
        if !self.start.iter().all(|value| value.abs() <= f64::from(MAX_COORDINATE)) {
            let text = format!("start must be within ±{MAX_COORDINATE}, not {:?}", self.start);
            return Err(Error::argument(text));
        }
        Ok(match self.start_is_exact {
            0 => Start::Cell(Start::Approximate(self.start).cell()),
            _ => Start::Approximate(self.start),
        })
    }

    unsafe fn goal(&self) -> Result<Goal> {
        match self.goal_kind {
            STRATUM_GOAL_CELL => self.goal.checked("goal").map(Goal::Cell),
            STRATUM_GOAL_ANY_OF if self.goal_count == 0 => Err(Error::argument("goal_count is 0")),
            STRATUM_GOAL_ANY_OF => {
                // SAFETY: the caller's pointer.
                let cells = unsafe { array(self.goals, self.goal_count, MAX_GOALS, "goals") }?;
                let cells = cells.iter().map(|cell| cell.checked("a goal"));
                cells.collect::<Result<_>>().map(Goal::AnyOf)
            }
            STRATUM_GOAL_AWAY_FROM => match self.flee_distance {
                distance if (0.0..=f64::from(MAX_COORDINATE)).contains(&distance) => {
                    Ok(Goal::AwayFrom(self.goal.checked("goal")?, distance))
                }
                distance => Err(Error::argument(format_args!(
                    "flee_distance must be from 0 to {MAX_COORDINATE}, not {distance}"
                ))),
            },
            other => Err(Error::argument(format_args!("goal_kind must be 0, 1 or 2, not {other}"))),
        }
    }

    unsafe fn costs(&self) -> Result<ExtraCosts> {
        // SAFETY: the caller's pointers.
        let (blocks, areas) = unsafe {
            (
                array(self.block_costs, self.block_cost_count, MAX_COSTS, "block_costs")?,
                array(self.area_costs, self.area_cost_count, MAX_COSTS, "area_costs")?,
            )
        };
        let mut costs = ExtraCosts::default();
        for block in blocks {
            // SAFETY: the caller's pointer.
            let pattern = unsafe { text(block.pattern, "pattern") }?;
            costs = costs.with_block(pattern, block.cost).map_err(Error::argument)?;
        }
        for area in areas {
            costs = Region::new(area.from.checked("from")?, area.to.checked("to")?)
                .with_enter_cost(area.enter_cost)
                .and_then(|region| region.with_travel_cost(area.travel_cost))
                .and_then(|region| costs.with_area(region))
                .map_err(Error::argument)?;
        }
        Ok(costs)
    }
}

pub(crate) unsafe fn read_request(pointer: *const StratumRequest) -> Result<Request> {
    // SAFETY: the caller's pointer, and those in its struct.
    let (given, goal) = unsafe {
        let given = read_struct(pointer)?;
        (given, given.goal()?)
    };
    let Some(&kind) = KINDS.get(given.kind as usize) else {
        return Err(Error::argument(format_args!("kind must be from 0 to 3, not {}", given.kind)));
    };
    if given.tolerance > MAX_TOLERANCE {
        let text = format!("tolerance must be at most {MAX_TOLERANCE}, not {}", given.tolerance);
        return Err(Error::argument(text));
    }
    let body = given.body(kind).map_err(Error::argument)?;
    let mut request = Request::new(body, given.start()?, goal).with_tolerance(given.tolerance);
    if given.search_depth != 0 {
        request = request.with_search_depth(given.search_depth);
    }
    if given.block_cost_count != 0 || given.area_cost_count != 0 {
        // SAFETY: the pointers in the caller's struct.
        request = request.with_costs(unsafe { given.costs() }?);
    }
    if given.best_effort != 0 {
        request = request.best_effort();
    }
    if given.explain != 0 {
        request = request.explained();
    }
    if given.with_moves != 0 {
        request = request.with_moves();
    }
    if given.smooth != 0 {
        request = request.smoothed();
    }
    Ok(request)
}

/// Fills in the defaults. Set `size` first.
///
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratum_request_init(request: *mut StratumRequest) -> StratumStatus {
    // SAFETY: the caller's pointer.
    guard(|| unsafe { write_defaults(request) })
}

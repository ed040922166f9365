//! Kinds of block: their shapes and their costs.

use std::ffi::c_char;

use stratum_host::world::{Block, CreatureKind, Shape};

use crate::pointers::{Versioned, array, out_value, read_struct, text, write_defaults};
use crate::status::{Error, Result, StratumStatus, guard};
use crate::world::{StratumWorld, WORLDS};

const MAX_BLOCKS: usize = 1 << 20;
const MAX_BOXES: u32 = 4096;

/// A kind of creature, which chooses among a block's costs: most animals.
pub const STRATUM_KIND_LAND: u32 = 0;
/// People.
pub const STRATUM_KIND_HUMANOID: u32 = 1;
/// A creature that heat does not hurt.
pub const STRATUM_KIND_HEAT_PROOF: u32 = 2;
/// A creature that stays in water, where it moves in three dimensions.
pub const STRATUM_KIND_SEA: u32 = 3;

pub(crate) const KINDS: [CreatureKind; 4] =
    [CreatureKind::Land, CreatureKind::Humanoid, CreatureKind::HeatProof, CreatureKind::Sea];

/// The cell is dry.
pub const STRATUM_FLUID_NONE: u32 = 0;
/// Water, which bodies wade or swim in.
pub const STRATUM_FLUID_WATER: u32 = 1;
/// Lava or fire, which no body enters or stands on.
pub const STRATUM_FLUID_HAZARD: u32 = 2;

/// A collision box. Its cell runs from 0 to 1, and it may reach two cells beyond that.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StratumBox {
    /// The lowest x, y and z.
    pub min: [f64; 3],
    /// The highest x, y and z.
    pub max: [f64; 3],
}

/// A kind of block. Start from stratum_block_init. Every default but that of `code` is 0.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StratumBlock {
    /// The size of this struct.
    pub size: u32,
    /// How many boxes there are, up to 4096.
    pub box_count: u32,
    /// Its collision boxes. It may be null if there are none.
    pub boxes: *const StratumBox,
    /// Its name in explanations and in a request's costs, of up to 200 bytes. Default "block".
    pub code: *const c_char,
    /// On, nobody stands on its boxes.
    pub unsteppable: u32,
    /// On, it is a ladder.
    pub climbable: u32,
    /// What fills the rest of the cell: a STRATUM_FLUID_ value.
    pub fluid: u32,
    /// On, it is a closed door.
    pub is_door: u32,
    /// With `is_door`, the id of the block that it is when open.
    pub opens_to: u32,
    /// Off, its fluid has the usual costs: water 5, or nothing to a sea creature.
    pub has_fluid_costs: u32,
    /// By STRATUM_KIND_, what a move costs beyond its length if it ends on this block, or in it if
    /// it has no boxes. Above 10000 is impassable. Default 0.
    pub costs: [f64; 4],
    /// With `has_fluid_costs`, the same for its fluid. A hazard with a cost of up to 10000 is water
    /// to that kind. Negative is the usual cost.
    pub fluid_costs: [f64; 4],
}

impl Default for StratumBlock {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            box_count: 0,
            boxes: std::ptr::null(),
            code: c"block".as_ptr(),
            unsteppable: 0,
            climbable: 0,
            fluid: STRATUM_FLUID_NONE,
            is_door: 0,
            opens_to: 0,
            has_fluid_costs: 0,
            costs: [0.0; 4],
            fluid_costs: [0.0; 4],
        }
    }
}

// SAFETY: it is `repr(C)`, begins with its size, and holds only numbers and raw pointers.
unsafe impl Versioned for StratumBlock {
    const NAME: &str = "StratumBlock";
}

pub(crate) fn block_with_id(blocks: &[Block], id: u32) -> Result<&Block> {
    blocks.get(id as usize).ok_or_else(|| {
        Error::argument(format_args!("no block has the id {id}; the last is {}", blocks.len() - 1))
    })
}

impl StratumBlock {
    fn to_block(self, code: &str, boxes: &[StratumBox], known: &[Block]) -> Result<Block> {
        let corners = boxes
            .iter()
            .map(|StratumBox { min, max }| [min[0], min[1], min[2], max[0], max[1], max[2]]);
        if corners.clone().flatten().chain(self.costs).chain(self.fluid_costs).any(f64::is_nan) {
            return Err(Error::argument(format_args!("a box or a cost of {code} is not a number")));
        }
        if self.is_door == 0 && self.opens_to != 0 {
            return Err(Error::argument(format_args!("{code} has opens_to, but is_door is off")));
        }
        if self.has_fluid_costs == 0 && self.fluid_costs != [0.0; 4] {
            let text = format!("{code} has fluid_costs, but has_fluid_costs is off");
            return Err(Error::argument(text));
        }
        let mut shape = Shape::boxes(corners);
        if self.costs == [self.costs[0]; 4] {
            shape = shape.with_cost(self.costs[0]);
        } else {
            shape = with_costs(shape, self.costs);
        }
        if self.unsteppable != 0 {
            shape = shape.unsteppable();
        }
        if self.climbable != 0 {
            shape = shape.climbable();
        }
        if self.is_door != 0 {
            shape = shape.opens_to(block_with_id(known, self.opens_to)?.clone());
        }
        let block = Block::new(code, shape);
        let fluid = match self.fluid {
            STRATUM_FLUID_NONE => return Ok(block),
            STRATUM_FLUID_WATER => Shape::water(),
            STRATUM_FLUID_HAZARD => Shape::hazard(),
            other => return Err(Error::argument(format!("fluid must be 0, 1 or 2, not {other}"))),
        };
        let fluid = match self.has_fluid_costs {
            0 => fluid,
            _ => with_costs(fluid, self.fluid_costs),
        };
        Ok(block.flooded(&Block::new(code, fluid)))
    }
}

fn with_costs(shape: Shape, costs: [f64; 4]) -> Shape {
    let given = KINDS.into_iter().zip(costs).filter(|(_, cost)| *cost >= 0.0);
    given.fold(shape, |shape, (kind, cost)| shape.with_cost_for(kind, cost))
}

/// Fills in the defaults. Set `size` first.
///
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratum_block_init(block: *mut StratumBlock) -> StratumStatus {
    // SAFETY: the caller's pointer.
    guard(|| unsafe { write_defaults(block) })
}

/// Registers a kind of block, at any time, and gives its id. Ids count up from 1, to 1,048,575.
/// Where a shape differs from cell to cell, register each one that occurs.
///
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratum_add_block(
    world: StratumWorld,
    block: *const StratumBlock,
    id: *mut u32,
) -> StratumStatus {
    guard(|| {
        // SAFETY: the caller's pointers, and those in its struct.
        let (given, code, boxes, out) = unsafe {
            let given = read_struct(block)?;
            let boxes = array(given.boxes, given.box_count, MAX_BOXES, "boxes")?;
            (given, text(given.code, "code")?, boxes, out_value(id, "id")?)
        };
        let world = WORLDS.get(world)?;
        let state = &mut *world.state.lock();
        if state.blocks.len() == MAX_BLOCKS {
            return Err(Error::limit(format_args!("a world has at most {MAX_BLOCKS} blocks")));
        }
        if given.is_door != 0 && state.doors.contains(&given.opens_to) {
            return Err(Error::argument(format_args!("{code} opens to another closed door")));
        }
        let (block, new_id) = (given.to_block(code, boxes, &state.blocks)?, state.blocks.len());
        state.blocks.push(block);
        if given.is_door != 0 {
            state.doors.insert(new_id as u32);
        }
        out.write(new_id as u32);
        Ok(())
    })
}

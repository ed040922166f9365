//! Giving, changing and forgetting land.

use stratum_host::world::{Cell, Section};

use crate::block::block_with_id;
use crate::land::StratumCell;
use crate::pointers::{Versioned, array, read_struct};
use crate::status::{Error, Result, StratumStatus, guard};
use crate::world::{StratumWorld, WORLDS, WorldState};

const MAX_SECTIONS_IN_A_CALL: u64 = 1 << 16;
const MAX_IDS: u32 = 1 << 28;
const MAX_EDITS: u32 = 1 << 24;

/// A box of whole sections, each 16 × 16 × 16 cells, in the game's own order of cells. The cell at
/// origin + (x, y, z) holds `ids[x * strides[0] + y * strides[1] + z * strides[2]]`. So with
/// strides of 0, one id fills the box.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct StratumSections {
    /// The size of this struct.
    pub size: u32,
    /// The lowest cell. Each coordinate is a multiple of 16.
    pub origin: StratumCell,
    /// The cells along x, y and z, each a multiple of 16. A box has up to 65,536 sections.
    pub extent: [u32; 3],
    /// How far apart in `ids` two neighbours along x, y and z are.
    pub strides: [u32; 3],
    /// How many ids there are.
    pub id_count: u32,
    /// Block ids from stratum_add_block.
    pub ids: *const u32,
}

// SAFETY: it is `repr(C)`, begins with its size, and holds only numbers and a raw pointer.
unsafe impl Versioned for StratumSections {
    const NAME: &str = "StratumSections";
}

/// A new block for one cell.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StratumEdit {
    /// Where.
    pub cell: StratumCell,
    /// An id from stratum_add_block.
    pub block: u32,
}

impl StratumSections {
    /// The lowest and the highest cell, if the box is sound and `ids` covers it.
    fn bounds(&self) -> Result<(Cell, Cell)> {
        let (min, [x, y, z]) = (self.origin.checked("origin")?, self.extent);
        if (min.x | min.y | min.z) & 15 != 0 || (x | y | z) & 15 != 0 || self.extent.contains(&0) {
            return Err(Error::argument(format_args!(
                "origin and extent must be multiples of 16, and the extent above 0, \
                 not {min} and {x},{y},{z}"
            )));
        }
        let sections = self.extent.iter().map(|cells| u64::from(cells / 16));
        if sections.fold(1, u64::saturating_mul) > MAX_SECTIONS_IN_A_CALL {
            let text = format!("one call gives at most {MAX_SECTIONS_IN_A_CALL} sections");
            return Err(Error::limit(text));
        }
        let last = self.index(self.extent.map(|cells| cells as i32 - 1));
        if last >= u64::from(self.id_count) {
            let text = format!("the box needs {} ids, and there are {}", last + 1, self.id_count);
            return Err(Error::argument(text));
        }
        let max = Cell::new(min.x + x as i32 - 1, min.y + y as i32 - 1, min.z + z as i32 - 1);
        Ok((min, StratumCell::from(max).checked("the box's far corner")?))
    }

    fn index(&self, offset: [i32; 3]) -> u64 {
        (0..3).map(|axis| offset[axis] as u64 * u64::from(self.strides[axis])).sum()
    }

    fn give(&self, ids: &[u32], state: &mut WorldState) -> Result<()> {
        let WorldState { blocks, land, paths, .. } = state;
        let (min, max) = self.bounds()?;
        if min.y < land.heights.start || max.y >= land.heights.end {
            return Err(Error::argument(format_args!(
                "the box has y from {} to {}, and the world's min_y and max_y are {} and {}",
                min.y, max.y, land.heights.start, land.heights.end
            )));
        }
        // The sections are all made before any is stored, so that a bad id changes nothing.
        let (mut sections, mut highest_id) = (Vec::new(), 0);
        for x in (min.x..max.x).step_by(16) {
            for z in (min.z..max.z).step_by(16) {
                for origin in (min.y..max.y).step_by(16).map(|y| Cell::new(x, y, z)) {
                    let section = Section::from_fn(origin, |cell| {
                        let offset = [cell.x - min.x, cell.y - min.y, cell.z - min.z];
                        let id = ids[self.index(offset) as usize];
                        highest_id = highest_id.max(id);
                        blocks.get(id as usize).unwrap_or(&blocks[0])
                    });
                    sections.push((origin, section));
                }
            }
        }
        block_with_id(blocks, highest_id)?;
        sections.into_iter().for_each(|(origin, section)| land.insert(origin, section, paths));
        Ok(())
    }
}

/// Gives sections, or replaces them. Every later search sees them.
///
/// A chunk is 16 × 16 columns. It is loaded while any of its sections is held, and its other
/// sections then count as solid, with no top to stand on. So give the air above the ground too.
///
/// Threads: any. Searches that have begun go on in the land as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratum_set_sections(
    world: StratumWorld,
    sections: *const StratumSections,
) -> StratumStatus {
    guard(|| {
        // SAFETY: the caller's pointer, and the one in its struct.
        let (given, ids) = unsafe {
            let given = read_struct(sections)?;
            (given, array(given.ids, given.id_count, MAX_IDS, "ids")?)
        };
        WORLDS.get(world)?.change_land(|state| given.give(ids, state))
    })
}

/// Changes single cells, up to 16,777,216. Those in no held section are passed over.
///
/// Threads: any. Searches that have begun go on in the land as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratum_set_cells(
    world: StratumWorld,
    edits: *const StratumEdit,
    count: u32,
) -> StratumStatus {
    guard(|| {
        // SAFETY: the caller's pointer.
        let edits = unsafe { array(edits, count, MAX_EDITS, "edits") }?;
        WORLDS.get(world)?.change_land(|WorldState { blocks, land, paths, .. }| {
            let check = |edit: &StratumEdit| {
                Ok((edit.cell.checked("an edit's cell")?, block_with_id(blocks, edit.block)?))
            };
            for (cell, block) in edits.iter().map(check).collect::<Result<Vec<_>>>()? {
                land.set(cell, block, paths);
            }
            Ok(())
        })
    })
}

/// Forgets every section that has a cell of the box between two cells, both included.
///
/// Threads: any. Searches that have begun go on in the land as it was.
#[unsafe(no_mangle)]
pub extern "C" fn stratum_forget(
    world: StratumWorld,
    x1: i32,
    y1: i32,
    z1: i32,
    x2: i32,
    y2: i32,
    z2: i32,
) -> StratumStatus {
    guard(|| {
        let corner = |pick: fn(i32, i32) -> i32| {
            StratumCell { x: pick(x1, x2), y: pick(y1, y2), z: pick(z1, z2) }.checked("a corner")
        };
        let (min, max) = (corner(i32::min)?, corner(i32::max)?);
        WORLDS.get(world)?.change_land(|state| {
            state.land.forget(min, max, &mut state.paths);
            Ok(())
        })
    })
}

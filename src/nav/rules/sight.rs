//! Lines of sight through the blocks.

use super::mask_reader::{HeightWindow, MaskReader};
use crate::world::{Aabb, Blocks, Cell, EPSILON};

/// A line is taken in stretches of this many blocks, so that the cells tested follow its length.
const STRETCH: f64 = 4.0;

/// Whether a straight line neither meets nor touches any box but those of the cell `except`.
pub(crate) fn line_is_clear(
    blocks: &Blocks,
    from: [f64; 3],
    to: [f64; 3],
    except: Option<Cell>,
) -> bool {
    is_clear_in(&mut MaskReader::new(blocks), blocks, from, to, except)
}

pub(super) fn is_clear_in(
    masks: &mut MaskReader,
    blocks: &Blocks,
    from: [f64; 3],
    to: [f64; 3],
    except: Option<Cell>,
) -> bool {
    let travel = [0, 1, 2].map(|i| to[i] - from[i]);
    let longest = travel.iter().fold(0.0_f64, |most, length| most.max(length.abs()));
    let stretches = (longest / STRETCH) as u32 + 1;
    let point = |stretch: u32| {
        let share = f64::from(stretch) / f64::from(stretches);
        let at = [0, 1, 2].map(|i| from[i] + travel[i] * share);
        Aabb { min: at, max: at }
    };
    let meets = |bounds: &Aabb, cell: Cell| {
        bounds.moved(cell.corner()).grown(EPSILON).entered_at(from, travel).is_some()
    };
    let spill = blocks.spill();
    (0..stretches).all(|stretch| {
        let around = point(stretch).union(&point(stretch + 1)).grown(3.0 * EPSILON);
        let (low, last) = (Cell::containing(around.min), Cell::containing(around.max));
        let first = low.offset(-spill.sideways, -spill.up, -spill.sideways);
        let count = last.y + spill.down + 1 - first.y;
        let window = HeightWindow::new(first.y, count as u32);
        // Only odd cells have boxes that reach beyond their own.
        let own_heights = ((2 << (last.y - low.y)) - 1) << spill.up;
        for z in first.z..=last.z + spill.sideways {
            for x in first.x..=last.x + spill.sideways {
                let mask = masks.column([x, z], window);
                let mut filled = mask.solid() & own_heights | mask.odd();
                while filled != 0 {
                    let bit = filled.trailing_zeros();
                    filled &= filled - 1;
                    let cell = Cell::new(x, first.y + bit as i32, z);
                    // A solid cell may be lava, or beyond the world: only its block tells.
                    let may_be_hit = mask.odd() >> bit & 1 == 1 || meets(&Aabb::CUBE, cell);
                    let block = (may_be_hit && Some(cell) != except).then(|| blocks.get(cell));
                    let mut boxes = block.flatten().into_iter().flat_map(|it| &it.shape().boxes);
                    if boxes.any(|bounds| meets(bounds, cell)) {
                        return false;
                    }
                }
            }
        }
        true
    })
}

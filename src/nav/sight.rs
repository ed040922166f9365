//! Lines of sight through the blocks.

use crate::world::{Aabb, Blocks, Cell, EPSILON};

/// Whether a straight line neither meets nor touches any box but those of the cell `except`.
pub(crate) fn line_is_clear(
    blocks: &Blocks,
    from: [f64; 3],
    to: [f64; 3],
    except: Option<Cell>,
) -> bool {
    let travel = [0, 1, 2].map(|i| to[i] - from[i]);
    let stretches = travel.iter().fold(1.0_f64, |most, length| most.max(length.abs() / 2.0)).ceil();
    let point = |stretch: f64| [0, 1, 2].map(|i| from[i] + travel[i] * stretch / stretches);
    let spill = blocks.spill();
    let is_hit = |cell: Cell| {
        let boxes = blocks.get(cell).into_iter().flat_map(|block| &block.shape().boxes);
        boxes
            .map(|bounds| bounds.moved(cell.corner()).grown(EPSILON))
            .any(|bounds| bounds.entered_at(from, travel).is_some())
    };
    // Taken in short stretches, so that the cells tested follow the line's length.
    (0..stretches as u32).map(f64::from).all(|stretch| {
        let [start, end] =
            [stretch, stretch + 1.0].map(|at| Aabb { min: point(at), max: point(at) });
        let around = start.union(&end).grown(3.0 * EPSILON);
        let first =
            Cell::containing(around.min).offset(-spill.sideways, -spill.up, -spill.sideways);
        let last = Cell::containing(around.max).offset(spill.sideways, spill.down, spill.sideways);
        !first.through(last).any(|cell| Some(cell) != except && is_hit(cell))
    })
}

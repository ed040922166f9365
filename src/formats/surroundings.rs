//! The flat land that a schematic of any format is stood on.

use crate::world::Cell;

/// How far the rock reaches beyond the schematic, and the air above it.
const MARGIN: i32 = 32;
pub(super) const GROUND: &str = "game:rock-granite";

/// The lowest x and z and the highest cell of the world around a schematic.
pub(super) fn surroundings(size: Cell) -> ([i32; 2], Cell) {
    let end = |side: i32| (side + MARGIN - 1) | 15;
    ([-MARGIN; 2], Cell::new(end(size.x), (size.y + MARGIN).max(255), end(size.z)))
}

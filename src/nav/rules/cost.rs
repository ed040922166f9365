//! Costs as integers, and the eight directions with what a move in each costs.

/// Costs are finer than seventieths of a block by this many bits, so that any block's cost is
/// met within 0.01%.
pub(crate) const FINE_BITS: u32 = 7;
/// The cost of one straight move. A diagonal one is 99/70 of it, within 0.006% of √2.
pub(crate) const COST_UNIT: u32 = 70 << FINE_BITS;
pub(super) const DOOR_COST: u32 = 2 * COST_UNIT;
/// What a jump costs beyond its length.
pub(super) const JUMP_COST: u32 = 2 * COST_UNIT;

/// Straight ones first. The search takes the last of equal moves, which is then the longer.
pub(crate) const DIRECTIONS: [[i32; 2]; 8] =
    [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];
/// The directions along x and z.
pub(crate) const STRAIGHT: [[i32; 2]; 4] = *DIRECTIONS.first_chunk().unwrap();
pub(crate) const MOVE_COSTS: [u32; 8] = {
    let (straight, diagonal) = (COST_UNIT, COST_UNIT / 70 * 99);
    [straight, straight, straight, straight, diagonal, diagonal, diagonal, diagonal]
};

/// A cost in blocks, as [`COST_UNIT`]s.
pub(crate) fn units(cost: f64) -> u32 {
    (cost * f64::from(COST_UNIT) + 0.5) as u32
}

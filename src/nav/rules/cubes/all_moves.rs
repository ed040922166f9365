//! All eight moves of a stance at once, a direction in each lane of a vector.

use wide::{i16x8, i32x8, u16x8, u32x8};

use super::{CubeRules, Neighbourhood, OWN, below, beside, union};
use crate::nav::rules::cost::{DIRECTIONS, MOVE_COSTS, units};
use crate::nav::rules::stance::{Edge, Stance};
use crate::world::{ColumnMask, WATER_COST};

/// Where each of a stance's eight moves ends, among plain cubes and water.
pub(crate) struct PlainMoves {
    /// A bit for each direction that has a move.
    pub(crate) directions: u32,
    /// The height of the feet after each of those.
    pub(crate) feet: i16x8,
    /// And its whole cost.
    pub(crate) costs: u32x8,
}

impl PlainMoves {
    /// Replaces `edges` with the moves, which start at `anchor`. Their ends do not tell of water.
    pub(crate) fn list(&self, [x, z]: [i32; 2], edges: &mut Vec<Edge>) {
        edges.clear();
        for direction in (0..8).filter(|direction| self.directions >> direction & 1 == 1) {
            let ([dx, dz], feet) = (DIRECTIONS[direction], self.feet.as_array()[direction]);
            let cost = self.costs.as_array()[direction];
            let penalty = cost - MOVE_COSTS[direction];
            let to = Stance { penalty, ..Stance::at([x + dx, z + dz], feet.into()) };
            edges.push(Edge { to, cost, direction: Some(direction as u8) });
        }
    }
}

impl CubeRules<'_> {
    /// `None` where any of the moves takes more than the masks can tell at once.
    #[inline(always)]
    pub(in crate::nav::rules) fn plain_moves(
        &mut self,
        anchor: [i32; 2],
        feet: i32,
    ) -> Option<PlainMoves> {
        let around = self.around(anchor, feet);
        if !self.shows_all_moves {
            return None;
        } else if !Self::is_dry_ground(&around, self.feet + self.rise) {
            return self.wet_moves(&around, feet);
        }
        let (targets, sweeps) = targets_and_sweeps(&around, ColumnMask::solid);
        let level = self.levels(around[OWN], sweeps, self.dry_rise());
        self.land(self.floors(targets, level), feet, MOVE_COSTS.into())
    }

    /// The same beside water, for a body that would never be kept out of it or stranded in it.
    #[inline(never)]
    fn wet_moves(&self, around: &Neighbourhood, feet: i32) -> Option<PlainMoves> {
        let (all, own) = (union(around), around[OWN]);
        // A cell that is both solid and water stands for a chunk that is not loaded.
        let is_unusual = |mask: &ColumnMask| mask.solid() & (mask.marked() | mask.water()) != 0;
        let is_kept_out = !self.class.swims && all.marked() != 0;
        if self.needs_the_rules(all) || around.iter().any(is_unusual) || is_kept_out {
            return None;
        }
        let (solids, solid_sweeps) = targets_and_sweeps(around, ColumnMask::solid);
        let (depths, deep_sweeps) = targets_and_sweeps(around, ColumnMask::marked);
        let (waters, _) = targets_and_sweeps(around, ColumnMask::water);
        let rise = if own.water() >> self.feet & 1 == 1 { self.rise } else { self.dry_rise() };
        let level =
            self.levels(own, solid_sweeps, rise) & !(deep_sweeps | u16x8::splat(own.marked()));
        let floors = self.floors(solids | depths, level);
        // The highest floor is in water if the wet ones make the greater number.
        let is_wet = (floors & waters).simd_gt(floors & !waters) & u16x8::ONE;
        let penalties = i32x8::from_u16x8(is_wet).cast_unsigned() * u32x8::splat(units(WATER_COST));
        self.land(floors, feet, u32x8::from(MOVE_COSTS) + penalties)
    }

    /// The reverse of [`plain_moves`](Self::plain_moves): for each direction, the stances there
    /// from which a move may lead here, as bits from the height that is returned with them. It
    /// leaves none out, and with a step above the body's height may have one too many.
    #[inline]
    pub(in crate::nav::rules) fn plain_origins(
        &mut self,
        anchor: [i32; 2],
        feet: i32,
    ) -> Option<([u16; 8], i32)> {
        // The window is turned around: a step below the feet, and a fall above them.
        let own_bit = self.margins[0] + self.rise;
        let around = self.around(anchor, feet + self.feet as i32 - own_bit as i32);
        if !self.applies || !self.is_whole || !Self::is_dry_ground(&around, own_bit + self.drop) {
            return None;
        }
        let (origins, sweeps) = targets_and_sweeps(&around, ColumnMask::solid);
        let mut levels = !self.blocked(sweeps) & self.levels_above(around[OWN], own_bit, self.drop);
        for _ in 0..self.dry_rise() {
            levels |= (levels >> 1_u32) & !self.blocked(origins);
        }
        Some(((levels & (origins << 1_u32)).to_array(), feet - own_bit as i32))
    }

    /// The levels at which some part of the body would be in one of these cubes.
    #[inline(always)]
    fn blocked(&self, mut solids: u16x8) -> u16x8 {
        for _ in 1..self.height {
            solids |= solids >> 1_u32;
        }
        solids
    }

    /// The levels from the bit `feet` up to which the body can rise in its own footprint, and no
    /// more than `most` above that bit.
    #[inline(always)]
    fn levels_above(&self, own: ColumnMask, feet: u32, most: u32) -> u16x8 {
        let ceiling = (u32::from(own.solid()) >> feet).trailing_zeros();
        let count = (ceiling + 1).saturating_sub(self.height).min(most + 1);
        u16x8::splat((below(count) << feet) as u16)
    }

    /// For each direction, the bit of the lowest level at which the body gets through its sweep.
    #[inline(always)]
    fn levels(&self, own: ColumnMask, sweeps: u16x8, rise: u32) -> u16x8 {
        let free = !self.blocked(sweeps) & self.levels_above(own, self.feet, rise);
        free & (u16x8::ZERO - free)
    }

    /// For each direction, the tops of `supports` that the body may drop to from its level.
    #[inline(always)]
    fn floors(&self, supports: u16x8, level: u16x8) -> u16x8 {
        let up_to_level = level + level - u16x8::ONE;
        (supports << 1_u32) & up_to_level & (u16x8::ZERO - (level >> self.drop))
    }

    /// The moves that end on the highest of each direction's floors.
    #[inline(always)]
    fn land(&self, floors: u16x8, feet: i32, costs: u32x8) -> Option<PlainMoves> {
        let directions = floors.simd_ne(u16x8::ZERO).to_bitmask();
        let feet = highest_bits(floors) + i16x8::splat((feet - self.feet as i32) as i16);
        (self.is_whole || directions == 0xFF).then_some(PlainMoves { directions, feet, costs })
    }
}

/// For each direction, one plane of the footprint there, and of all that the move sweeps.
#[inline(always)]
fn targets_and_sweeps(around: &Neighbourhood, plane: fn(ColumnMask) -> u16) -> (u16x8, u16x8) {
    let (mut targets, mut sides) = ([0; 8], [[0; 8]; 2]);
    for (direction, [x, z]) in DIRECTIONS.into_iter().enumerate() {
        targets[direction] = plane(around[beside([x, z])]);
        // A straight move has no sides, and repeats its target.
        sides[0][direction] = plane(around[beside(if x == 0 { [x, z] } else { [x, 0] })]);
        sides[1][direction] = plane(around[beside(if z == 0 { [x, z] } else { [0, z] })]);
    }
    let targets = u16x8::from(targets);
    (targets, targets | u16x8::from(sides[0]) | u16x8::from(sides[1]))
}

/// The number of each lane's highest bit, which is its exponent as a float.
#[inline(always)]
fn highest_bits(lanes: u16x8) -> i16x8 {
    let exponents = i32x8::from_u16x8(lanes).round_float().to_bits().cast_signed() >> 23_u32;
    i16x8::from_i32x8_saturate(exponents) - i16x8::splat(127)
}

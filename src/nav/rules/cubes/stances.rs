//! Where a body can stand or float among cubes and water.

use super::{CubeMove, CubeRules, below};
use crate::nav::rules::cost::units;
use crate::nav::rules::mask_reader::HeightWindow;
use crate::nav::rules::stance::Stance;
use crate::world::{Cell, ColumnMask, CreatureKind, WATER_COST};

impl CubeRules<'_> {
    /// How many heights [`stances`](Self::stances) looks at in one call, at most.
    pub(in crate::nav::rules) fn heights_at_once(&self) -> i32 {
        (17 - self.margins[0] - self.height - self.margins[1]) as i32
    }

    /// Appends the stances of an anchor with feet in `count` cells from `lowest` up. Returns false,
    /// with none appended, if it takes the full rules to find them.
    #[inline]
    pub(in crate::nav::rules) fn stances(
        &mut self,
        anchor: [i32; 2],
        lowest: i32,
        count: u32,
        found: &mut Vec<Stance>,
    ) -> bool {
        let [under, over] = self.margins;
        let bottom = lowest - under as i32;
        let window = HeightWindow::new(bottom, under + count - 1 + self.height + over);
        let mask = self.footprint(anchor, window);
        if self.needs_the_rules(mask) {
            return false;
        } else if !self.applies {
            let is_hopeless = match self.class.kind {
                CreatureKind::Sea => mask.water() == 0,
                _ => mask.solid() | mask.water() == 0,
            };
            return is_hopeless;
        }
        let blocked = (0..self.height).fold(mask.marked(), |all, up| all | mask.solid() >> up);
        let supported = (mask.solid() | mask.marked()) << 1;
        let mut candidates = u32::from(supported & !blocked) & below(count) << under;
        let first = found.len();
        while candidates != 0 {
            let bit = candidates.trailing_zeros();
            candidates &= candidates - 1;
            match self.stance(anchor, bottom + bit as i32, mask, bit) {
                CubeMove::Lands(stance) => found.push(stance),
                CubeMove::Blocked => {}
                CubeMove::AskTheRules => {
                    found.truncate(first);
                    return false;
                }
            }
        }
        true
    }

    /// The stance of a footprint that is clear from the bit `bit`, and has some support under it.
    #[inline(always)]
    pub(super) fn stance(
        &self,
        anchor: [i32; 2],
        feet: i32,
        mask: ColumnMask,
        bit: u32,
    ) -> CubeMove {
        let is_under = |plane: u16| plane >> (bit - 1) & 1 == 1;
        let afloat = !is_under(mask.solid());
        let in_water = mask.water() >> bit & 1 == 1;
        let mut penalty = u32::from(in_water) * units(WATER_COST);
        if !afloat && is_under(mask.marked()) {
            let corner = Cell::new(anchor[0], feet - 1, anchor[1]);
            match self.floor_cost(corner, [self.class.width.into(); 2]) {
                Some(cost) => penalty += cost,
                // A wide body may float beside a cube that it cannot stand on.
                None if is_under(mask.water()) => return CubeMove::AskTheRules,
                None => return CubeMove::Blocked,
            }
        }
        CubeMove::Lands(Stance { anchor, feet: feet.into(), penalty, in_water, afloat })
    }

    /// The greatest cost of the tops in a layer of cells that can be stood on, if any can.
    pub(super) fn floor_cost(&self, corner: Cell, [width, length]: [i32; 2]) -> Option<u32> {
        let cells = corner.through(corner.offset(width - 1, 0, length - 1));
        let shapes = cells.filter_map(|cell| Some(self.blocks.get(cell)?.shape()));
        let floors = shapes.filter(|shape| shape.is_solid());
        let footings = floors.map(|shape| shape.footing(self.class.kind));
        footings.filter(|footing| footing.steppable).map(|footing| units(footing.floor_cost)).max()
    }
}

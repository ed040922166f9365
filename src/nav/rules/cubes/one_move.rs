//! One move at a time, which can also deal with floors that have a cost or cannot be stood on.

use super::{CubeMove, CubeRules, Neighbourhood, OWN, below, beside, union};
use crate::nav::rules::mask_reader::column_in_chunk;
use crate::nav::rules::stance::Stance;
use crate::world::{Cell, ColumnMask};

impl CubeRules<'_> {
    /// The heights at which a move crosses and ends, if it leads over dry ground at no penalty.
    #[inline(always)]
    pub(in crate::nav::rules) fn plain_move(
        &mut self,
        [x, z]: [i32; 2],
        feet: i32,
        way: [i32; 2],
    ) -> Option<[i32; 2]> {
        let window = self.window(feet);
        let [end_x, end_z] = [x + way[0], z + way[1]];
        let corners = [[x, z], [end_x, end_z], [end_x, z], [x, end_z]];
        let mut masks = [ColumnMask::default(); 4];
        if self.is_narrow && (x ^ end_x | z ^ end_z) >> 4 == 0 {
            let sections = self.masks.sections([x, z], window);
            for (mask, corner) in masks.iter_mut().zip(corners) {
                *mask = sections.column(column_in_chunk(corner), window);
            }
        } else {
            masks = self.corner_footprints(corners, window);
        }
        let ([own, target, ..], sweep) = (masks, union(&masks));
        let level = self.level(own, sweep, self.dry_rise())?;
        let landing = self.landing(target.solid(), level)?;
        let is_plain = self.applies && Self::is_dry_ground(&[sweep, target], self.feet + self.rise);
        let has_floor = own.solid() >> (self.feet - 1) & 1 == 1;
        (is_plain && has_floor)
            .then_some([level, landing].map(|bit| feet + bit as i32 - self.feet as i32))
    }

    /// Any move from a stance whose feet are at the bottom of the cell `feet`.
    pub(in crate::nav::rules) fn cross(
        &self,
        from: &Stance,
        feet: i32,
        around: &Neighbourhood,
        [dx, dz]: [i32; 2],
    ) -> CubeMove {
        let (own, target) = (around[OWN], around[beside([dx, dz])]);
        let sweep = own | target | around[beside([dx, 0])] | around[beside([0, dz])];
        let has = |plane: u16, bit: u32| plane >> bit & 1 == 1;
        let height_of = |bit: u32| feet + bit as i32 - self.feet as i32;
        let declined = self.beyond_the_window();

        let rise = if has(own.water(), self.feet) { self.rise } else { self.dry_rise() };
        let level = self.level(own, sweep, rise);
        let landing = level.and_then(|level| self.landing(target.solid() | target.marked(), level));
        // Odd cells far below the move do not bear on it.
        let lowest = landing.map_or(0, |landing| landing.min(self.feet) - self.margins[0]);
        let may_dive = self.class.dives && level.is_some() && landing.is_none();
        let may_swim_under = self.class.swims_up && sweep.water() != 0;
        if sweep.odd() >> lowest != 0 || may_dive || may_swim_under {
            return CubeMove::AskTheRules;
        }
        let (Some(level), Some(landing)) = (level, landing) else { return declined };

        let (width, [x, z]) = (i32::from(self.class.width), from.anchor);
        if level > self.feet && has(sweep.marked(), level - 1) {
            let corner = Cell::new(x + dx.min(0), height_of(level - 1), z + dz.min(0));
            if self.floor_cost(corner, [width + dx.abs(), width + dz.abs()]).is_none() {
                // The rules would go on to a higher level.
                return if level < self.feet + rise { CubeMove::AskTheRules } else { declined };
            }
        }
        let is_submerged = has(sweep.marked(), level);
        match self.stance([x + dx, z + dz], height_of(landing), target, landing) {
            CubeMove::Lands(_) if is_submerged => CubeMove::Blocked,
            CubeMove::Lands(to) if to.afloat && !self.class.swims && !from.afloat => {
                CubeMove::Blocked
            }
            verdict => verdict,
        }
    }

    /// The lowest level, as a bit of the window, at which the body gets through a sweep.
    #[inline(always)]
    fn level(&self, own: ColumnMask, sweep: ColumnMask, rise: u32) -> Option<u32> {
        let in_the_way = |level: u32| u32::from(sweep.solid()) & below(self.height) << level;
        let mut level = self.feet;
        for _ in 0..rise {
            level = level.max((in_the_way(level) << 1 | 1).ilog2());
        }
        let overhead = (u32::from(own.solid()) & below(level)) >> self.feet;
        (level <= self.feet + rise && in_the_way(level) | overhead == 0).then_some(level)
    }

    /// The top of the highest of `supports` under a level, if the body may drop that far.
    #[inline(always)]
    pub(super) fn landing(&self, supports: u16, level: u32) -> Option<u32> {
        let top = (u32::from(supports) << 1 & below(level + 1)).checked_ilog2()?;
        (level - top <= self.drop).then_some(top)
    }
}

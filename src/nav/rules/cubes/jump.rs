//! A jump among plain cubes.

use super::{CubeMove, CubeRules, below};
use crate::nav::rules::stance::Stance;
use crate::world::ColumnMask;

impl CubeRules<'_> {
    /// The jump from a stance to the anchor that is `length` columns away along x or z.
    pub(in crate::nav::rules) fn jump(
        &mut self,
        from: &Stance,
        way: [i32; 2],
        length: i32,
    ) -> CubeMove {
        let Some(feet) = from.whole_feet().filter(|_| self.applies) else {
            return CubeMove::AskTheRules;
        };
        let window = self.window(feet);
        let anchor = |columns: i32| [0, 1].map(|i| from.anchor[i] + columns * way[i]);
        let own = self.footprint(from.anchor, window);
        let (mut sweep, mut target) = (own, ColumnMask::default());
        for columns in 1..=length {
            target = self.footprint(anchor(columns), window);
            sweep = sweep | target;
        }
        let has = |plane: u16, bit: u32| plane >> bit & 1 == 1;
        if sweep.odd() != 0 {
            return CubeMove::AskTheRules;
        } else if has(own.water(), self.feet) {
            return CubeMove::Blocked;
        } else if target.water() != 0 {
            return CubeMove::AskTheRules;
        }

        let space = |level: u32| below(self.class.jump_height.into()) << level;
        let is_level = |level: &u32| {
            let is_offered = *level == self.feet || has(target.solid(), level - 1);
            is_offered && u32::from(sweep.solid()) & space(*level) == 0
        };
        let Some(level) = (self.feet..=self.feet + self.dry_rise()).find(is_level) else {
            return self.beyond_the_window();
        };
        if level > self.feet && has(target.marked(), level - 1) {
            return CubeMove::AskTheRules;
        } else if (u32::from(own.solid()) & below(level)) >> self.feet != 0 {
            return CubeMove::Blocked;
        }
        match self.landing(target.solid(), level) {
            Some(bit) => {
                self.stance(anchor(length), feet + bit as i32 - self.feet as i32, target, bit)
            }
            None if self.class.dives => CubeMove::AskTheRules,
            None => self.beyond_the_window(),
        }
    }
}

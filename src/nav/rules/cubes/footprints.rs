//! Reads the masks under a body, and around it, each footprint's columns as one.

use super::{CubeRules, Neighbourhood, union};
use crate::nav::rules::body::MAX_WIDTH;
use crate::nav::rules::mask_reader::{HeightWindow, column_in_chunk};
use crate::world::ColumnMask;

/// The widest footprint, with a column on each side.
const MAX_SQUARE: usize = MAX_WIDTH as usize + 2;
const OFFSETS: [[i32; 2]; 9] =
    [[-1, -1], [0, -1], [1, -1], [-1, 0], [0, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

impl CubeRules<'_> {
    /// The columns of a footprint as one, with its deep water marked.
    #[inline(always)]
    pub(super) fn footprint(&mut self, anchor: [i32; 2], window: HeightWindow) -> ColumnMask {
        if self.is_narrow {
            return self.masks.column(anchor, window).with_depths();
        }
        self.rectangle(anchor, [self.class.width.into(); 2], window)
    }

    /// Some columns as one, with the odd cells whose boxes could reach in from beside them.
    #[inline(always)]
    fn rectangle(&mut self, [x, z]: [i32; 2], size: [i32; 2], window: HeightWindow) -> ColumnMask {
        let spill = self.blocks.spill().sideways;
        let mut all = ColumnMask::default();
        for dz in -spill..size[1] + spill {
            for dx in -spill..size[0] + spill {
                let column = self.masks.column([x + dx, z + dz], window);
                let is_inside = (0..size[0]).contains(&dx) && (0..size[1]).contains(&dz);
                all = all | if is_inside { column.with_depths() } else { column.only_odd() };
            }
        }
        all
    }

    #[inline(always)]
    pub(in crate::nav::rules) fn around(&mut self, [x, z]: [i32; 2], feet: i32) -> Neighbourhood {
        let window = self.window(feet);
        if !self.is_narrow {
            return self.around_wide([x, z], window);
        }
        let mut columns = Neighbourhood::default();
        if (1..15).contains(&(x & 15)) & (1..15).contains(&(z & 15)) {
            let (sections, own) = (self.masks.sections([x, z], window), column_in_chunk([x, z]));
            for (column, [dx, dz]) in columns.iter_mut().zip(OFFSETS) {
                *column = sections.column(own.wrapping_add_signed((dz * 16 + dx) as i8), window);
            }
        } else {
            self.masks.square([x - 1, z - 1], 3, window, &mut columns);
        }
        if union(&columns).water() != 0 {
            columns.iter_mut().for_each(|column| *column = column.with_depths());
        }
        columns
    }

    /// The nine footprints overlap, so each column is read once, and added to all that cover it.
    #[inline(never)]
    fn around_wide(&mut self, [x, z]: [i32; 2], window: HeightWindow) -> Neighbourhood {
        if self.blocks.spill().sideways > 0 {
            return OFFSETS.map(|[dx, dz]| self.footprint([x + dx, z + dz], window));
        }
        let width = i32::from(self.class.width);
        let side = width as usize + 2;
        let mut columns = [ColumnMask::default(); MAX_SQUARE * MAX_SQUARE];
        self.masks.square([x - 1, z - 1], side, window, &mut columns);
        let mut around = Neighbourhood::default();
        for (dz, row) in columns.chunks_exact(side).take(side).enumerate() {
            let deep = |columns: &[ColumnMask]| {
                columns.iter().fold(ColumnMask::default(), |all, column| all | column.with_depths())
            };
            let parts = [deep(&row[..side - 2]), deep(&row[1..side - 1]), deep(&row[2..])];
            for shift in (dz + 3).saturating_sub(side)..=dz.min(2) {
                let footprints = &mut around[3 * shift..][..3];
                footprints.iter_mut().zip(parts).for_each(|(all, more)| *all = *all | more);
            }
        }
        around
    }

    /// For a move: its own footprint, its target, and two that cover the rest of its sweep.
    #[inline(never)]
    pub(super) fn corner_footprints(
        &mut self,
        corners: [[i32; 2]; 4],
        window: HeightWindow,
    ) -> [ColumnMask; 4] {
        let (own, target) =
            (self.footprint(corners[0], window), self.footprint(corners[1], window));
        if corners[2] == corners[0] || corners[3] == corners[0] {
            return [own, target, own, own];
        }
        // Of each side, only the column in the sweep's far corner is in neither of those two.
        let ([x, z], [end_x, end_z]) = (corners[0], corners[1]);
        let far = i32::from(self.class.width) - 1;
        let outer = |to: i32, from: i32| if to > from { to + far } else { to };
        let first = self.rectangle([outer(end_x, x), outer(z, end_z)], [1, 1], window);
        let second = self.rectangle([outer(x, end_x), outer(end_z, z)], [1, 1], window);
        [own, target, first, second]
    }
}

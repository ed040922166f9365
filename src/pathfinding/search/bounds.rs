//! Rectangles of anchors, and the distances to them in seventieths of a block.

use crate::nav::{Body, Stance};
use crate::world::{Area, Cell};

/// The lowest and the highest x and z of some anchors.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    min: [i32; 2],
    max: [i32; 2],
}

impl Bounds {
    pub(super) fn point(anchor: [i32; 2]) -> Self {
        Self { min: anchor, max: anchor }
    }

    pub(super) fn around(stances: &[Stance]) -> Option<Self> {
        stances.iter().map(|stance| Self::point(stance.anchor)).reduce(Self::union)
    }

    pub(super) fn grown(self, by: i32) -> Self {
        Self { min: self.min.map(|value| value - by), max: self.max.map(|value| value + by) }
    }

    pub(super) fn area(self) -> Area {
        Area { min: self.min, max: self.max }
    }

    pub(super) fn nearest_to(&self, anchor: [i32; 2]) -> [i32; 2] {
        [0, 1].map(|i| anchor[i].max(self.min[i]).min(self.max[i]))
    }

    /// The anchors of the stances that a cell can have.
    pub(super) fn of_cell(body: &Body, cell: Cell) -> Self {
        // A goal may be anywhere; this keeps differences within an `i32`.
        let max = [cell.x, cell.z].map(|value| value.clamp(-1 << 29, 1 << 29));
        Self { min: max.map(|value| value - body.cells() + 1), max }
    }

    /// From the nearest of its anchors to the nearest of the other's.
    pub(super) fn gap_to(&self, other: &Self) -> u64 {
        other.octile_distance(self.nearest_to(other.min))
    }

    #[inline(always)]
    pub(super) fn overlaps(&self, min: [i32; 2], max: [i32; 2]) -> bool {
        (self.min[0] <= max[0])
            & (min[0] <= self.max[0])
            & (self.min[1] <= max[1])
            & (min[1] <= self.max[1])
    }

    /// How many moves lead from an anchor into the bounds, or on a diagonal to where a straight
    /// line beside it does. `i32::MAX` if none do.
    #[inline(always)]
    pub(super) fn moves_to_line_up(&self, anchor: [i32; 2], heading: [i32; 2]) -> i32 {
        let mut moves = i32::MAX;
        for i in 0..2 {
            let (near, far) = (self.min[i] - anchor[i], self.max[i] - anchor[i]);
            let (near, far) = if heading[i] < 0 { (-far, -near) } else { (near, far) };
            if far < heading[i].abs() || heading[i] == 0 && near > 0 {
                return i32::MAX;
            } else if heading[i] != 0 {
                moves = moves.min(near.max(1));
            }
        }
        moves
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|i| self.min[i].min(other.min[i])),
            max: [0, 1].map(|i| self.max[i].max(other.max[i])),
        }
    }

    #[inline(always)]
    pub(super) fn octile_distance(&self, [x, z]: [i32; 2]) -> u64 {
        let x = (self.min[0] - x).max(x - self.max[0]).max(0) as u64;
        let z = (self.min[1] - z).max(z - self.max[1]).max(0) as u64;
        70 * x.max(z) + 29 * x.min(z)
    }
}

//! Axis-aligned boxes.

use std::array::from_fn;

/// Boxes that overlap by no more than this only touch.
pub(crate) const EPSILON: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub(crate) min: [f64; 3],
    pub(crate) max: [f64; 3],
}

impl Aabb {
    pub(crate) const CUBE: Self = Self { min: [0.0; 3], max: [1.0; 3] };

    pub(crate) fn bottom(&self) -> f64 {
        self.min[1]
    }

    pub(crate) fn top(&self) -> f64 {
        self.max[1]
    }

    pub(crate) fn centre(&self) -> [f64; 3] {
        from_fn(|i| self.min[i].midpoint(self.max[i]))
    }

    pub(crate) fn moved(&self, by: [f64; 3]) -> Self {
        Self { min: from_fn(|i| self.min[i] + by[i]), max: from_fn(|i| self.max[i] + by[i]) }
    }

    pub(crate) fn grown(&self, by: f64) -> Self {
        Self { min: self.min.map(|value| value - by), max: self.max.map(|value| value + by) }
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        Self {
            min: from_fn(|i| self.min[i].min(other.min[i])),
            max: from_fn(|i| self.max[i].max(other.max[i])),
        }
    }

    /// The part of it that lies in another box.
    pub(crate) fn within(&self, other: &Self) -> Option<Self> {
        let (min, max) = (
            from_fn(|i| self.min[i].max(other.min[i])),
            from_fn(|i| self.max[i].min(other.max[i])),
        );
        self.overlaps(other).then_some(Self { min, max })
    }

    /// The same footprint, from `bottom` up to `top`.
    pub(crate) fn between(mut self, bottom: f64, top: f64) -> Self {
        (self.min[1], self.max[1]) = (bottom, top);
        self
    }

    pub(crate) fn overlaps_on(&self, other: &Self, axis: usize) -> bool {
        self.min[axis] + EPSILON < other.max[axis] && other.min[axis] + EPSILON < self.max[axis]
    }

    /// Whether they overlap as seen from above.
    pub(crate) fn overlaps_footprint(&self, other: &Self) -> bool {
        self.overlaps_on(other, 0) && self.overlaps_on(other, 2)
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.overlaps_on(other, 1) && self.overlaps_footprint(other)
    }

    /// How far along the line from `from` to `from + travel` it is first in or on the box,
    /// from 0 to 1.
    pub(crate) fn entered_at(&self, from: [f64; 3], travel: [f64; 3]) -> Option<f64> {
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for axis in 0..3 {
            let (near, far) = (self.min[axis] - from[axis], self.max[axis] - from[axis]);
            if travel[axis] != 0.0 {
                let (near, far) = (near / travel[axis], far / travel[axis]);
                (enter, leave) = (enter.max(near.min(far)), leave.min(near.max(far)));
            } else if near > 0.0 || far < 0.0 {
                return None;
            }
        }
        (enter <= leave).then_some(enter)
    }
}

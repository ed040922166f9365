//! Rectangles of columns.

use super::Cell;

/// The x and z of its first and its last column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Area {
    pub(crate) min: [i32; 2],
    pub(crate) max: [i32; 2],
}

impl Area {
    pub(crate) fn between(min: Cell, max: Cell) -> Self {
        Self { min: [min.x, min.z], max: [max.x, max.z] }
    }

    /// The square that reaches `radius` columns from a cell.
    pub(crate) fn around(cell: Cell, radius: i32) -> Self {
        Self::between(cell, cell).grown(radius)
    }

    pub(crate) fn grown(self, columns: i32) -> Self {
        Self {
            min: self.min.map(|value| value.saturating_sub(columns)),
            max: self.max.map(|value| value.saturating_add(columns)),
        }
    }

    /// The smallest area that holds both.
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|i| self.min[i].min(other.min[i])),
            max: [0, 1].map(|i| self.max[i].max(other.max[i])),
        }
    }

    /// The columns that both have.
    pub(crate) fn within(self, other: Self) -> Option<Self> {
        let min = [0, 1].map(|i| self.min[i].max(other.min[i]));
        let max = [0, 1].map(|i| self.max[i].min(other.max[i]));
        (min[0] <= max[0] && min[1] <= max[1]).then_some(Self { min, max })
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        (self.min[0]..=self.max[0]).contains(&cell.x)
            && (self.min[1]..=self.max[1]).contains(&cell.z)
    }
}

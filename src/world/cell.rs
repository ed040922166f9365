//! The address of one block.

use std::fmt;
use std::str::FromStr;

use super::EPSILON;
use crate::input::{InputError, JsonNode};

/// One block of the world, named by its lowest corner. x is east, y is up, z is south.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// East.
    pub x: i32,
    /// Up.
    pub y: i32,
    /// South.
    pub z: i32,
}

/// `floor`, without the function call that it is on x86-64.
#[inline]
pub(crate) fn round_down(value: f64) -> i32 {
    let whole = value as i32;
    whole.saturating_sub(i32::from(f64::from(whole) > value))
}

impl Cell {
    /// The cell at these coordinates.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// The cell that holds a position. A position on a face belongs to the higher cell.
    pub fn containing(position: [f64; 3]) -> Self {
        position.map(|value| round_down(value + EPSILON)).into()
    }

    pub(crate) fn offset(self, x: i32, y: i32, z: i32) -> Self {
        Self::new(self.x + x, self.y + y, self.z + z)
    }

    /// The lowest cell of the section of 16³ cells that holds this one.
    pub(crate) fn section_origin(self) -> Self {
        Self::new(self.x & !15, self.y & !15, self.z & !15)
    }

    pub(crate) fn corner(self) -> [f64; 3] {
        [self.x, self.y, self.z].map(f64::from)
    }

    pub(crate) fn centre(self) -> [f64; 3] {
        self.corner().map(|value| value + 0.5)
    }

    /// The lowest and the highest corner of the box between two cells.
    pub(crate) fn span(self, other: Self) -> (Self, Self) {
        (
            Self::new(self.x.min(other.x), self.y.min(other.y), self.z.min(other.z)),
            Self::new(self.x.max(other.x), self.y.max(other.y), self.z.max(other.z)),
        )
    }

    /// The lowest and the highest corner of the smallest box around some cells.
    pub(crate) fn enclosing(cells: impl IntoIterator<Item = Self>) -> Option<(Self, Self)> {
        let boxes = cells.into_iter().map(|cell| (cell, cell));
        boxes.reduce(|(min, max), (cell, _)| (min.span(cell).0, max.span(cell).1))
    }

    /// `[1, 2, 3]`, or `"1,2,3"` as on the command line. Errors call it `name`.
    pub(crate) fn read(node: &JsonNode, name: &str) -> Result<Self, InputError> {
        match node.as_str() {
            Some(text) => text.parse().map_err(|error| node.error(error)),
            None => node.read::<[i32; 3]>(name).map(Self::from),
        }
    }

    /// Every cell of the box between two cells, both included.
    pub(crate) fn through(self, other: Self) -> impl Iterator<Item = Self> {
        let (min, max) = self.span(other);
        (min.z..=max.z).flat_map(move |z| {
            (min.x..=max.x).flat_map(move |x| (min.y..=max.y).map(move |y| Self::new(x, y, z)))
        })
    }
}

impl From<[i32; 3]> for Cell {
    fn from([x, y, z]: [i32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.x, self.y, self.z)
    }
}

/// The text was not of the form `X,Y,Z`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a cell is three whole numbers such as 12,64,-7, not {0:?}")]
pub struct ParseCellError(String);

impl FromStr for Cell {
    type Err = ParseCellError;

    fn from_str(text: &str) -> Result<Self, ParseCellError> {
        let numbers: Option<Vec<i32>> =
            text.split(',').map(|part| part.trim().parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[x, y, z]) => Ok(Self { x, y, z }),
            _ => Err(ParseCellError(text.chars().take(60).collect())),
        }
    }
}

//! The ends of a request: cells, or positions with fractions, as another game's creatures have.

use std::str::FromStr;

use crate::input::{InputError, JsonNode};
use crate::pathfinding::Start;
use crate::world::Cell;

/// Three numbers, each within the range of a cell's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place([f64; 3]);

impl Place {
    /// `[1, 2.5, 3]`, or `"1,2.5,3"` as on the command line. Errors call it `name`.
    pub(super) fn read(node: &JsonNode, name: &str) -> Result<Self, InputError> {
        match node.as_str() {
            Some(text) => text.parse(),
            None => Self::new(node.read(name)?),
        }
        .map_err(|cause| node.error(format!("{name} {cause}")))
    }

    fn new(numbers: [f64; 3]) -> Result<Self, String> {
        let (min, max) = (f64::from(i32::MIN), f64::from(i32::MAX));
        match numbers.into_iter().find(|number| !(min..=max).contains(number)) {
            Some(number) => Err(format!("must have numbers from {min} to {max}, not {number}")),
            None => Ok(Self(numbers)),
        }
    }

    /// The cell that holds it, allowing for feet that rounding has put just below a floor's top.
    pub(crate) fn cell(self) -> Cell {
        Start::Approximate(self.0).cell()
    }

    /// Whole numbers name a cell. Any fraction makes it the middle of the body's feet.
    pub(crate) fn start(self) -> Start {
        match self.0.iter().all(|number| number.fract() == 0.0) {
            true => Start::Cell(self.cell()),
            false => Start::Approximate(self.0),
        }
    }
}

impl FromStr for Place {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers: Option<Vec<_>> =
            text.split(',').map(|part| part.trim().parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[x, y, z]) => Self::new([x, y, z]),
            _ => Err(format!(
                "must be three whole numbers such as 12,64,-7, or a position such as 12.5,64,-6.5, \
                 not {:?}",
                format!("{text:.60}")
            )),
        }
    }
}

//! The nodes and the edges of the graph that a search walks.

use super::body::Body;
use crate::world::{EPSILON, round_down};

/// A place where a body can stand, float or hold on to a ladder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stance {
    /// The lowest x and z of the columns that the body is centred on.
    pub(crate) anchor: [i32; 2],
    pub(crate) feet: f64,
    /// What a move that ends here costs beyond its length.
    pub(crate) penalty: u32,
    pub(crate) in_water: bool,
    /// Only deep water holds the body up.
    pub(crate) afloat: bool,
}

/// Tells stances apart in a hash table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StanceKey([i32; 3]);

/// Whether two waypoints are too far apart for any other move between them.
pub(super) fn is_jump(from: [f64; 3], to: [f64; 3]) -> bool {
    (from[0] - to[0]).abs().max((from[2] - to[2]).abs()) >= 2.0 - EPSILON
}

/// One move out of a stance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) to: Stance,
    pub(crate) cost: u32,
    /// An index into `DIRECTIONS`, if the move costs just its length and the penalty. A jump, or a
    /// move on a ladder or through a door, has none.
    pub(crate) direction: Option<u8>,
}

impl Stance {
    /// A stance that is known to exist, for those who ask only where it is.
    pub(crate) fn at(anchor: [i32; 2], feet: f64) -> Self {
        Self { anchor, feet, penalty: 0, in_water: false, afloat: false }
    }

    /// The waypoint: the body's centre, at the height of its feet.
    pub(crate) fn position(&self, body: &Body) -> [f64; 3] {
        let [x, z] = body.centre(self.anchor);
        [x, self.feet, z]
    }

    /// The y of the cells that hold the feet.
    pub(crate) fn cell_y(&self) -> i32 {
        round_down(self.feet + EPSILON)
    }

    /// The height of the feet, if they are at the bottom of a cell.
    #[inline]
    pub(crate) fn whole_feet(&self) -> Option<i32> {
        Some(self.feet as i32).filter(|y| f64::from(*y) == self.feet)
    }

    pub(crate) fn has_feet_at(&self, y: f64) -> bool {
        (self.feet - y).abs() <= EPSILON
    }

    pub(crate) fn is_at(&self, other: &Self) -> bool {
        self.anchor == other.anchor && self.has_feet_at(other.feet)
    }

    pub(crate) fn key(&self) -> StanceKey {
        StanceKey::new(self.anchor, self.feet)
    }
}

impl StanceKey {
    #[inline]
    pub(crate) fn new([x, z]: [i32; 2], feet: f64) -> Self {
        // The finest steps with which every height of a world fits into an `i32`.
        Self([x, z, (feet * f64::from(1 << 18)) as i32])
    }
}

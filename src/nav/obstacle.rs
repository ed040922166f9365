//! What stops a body.

use std::fmt;

use crate::world::Cell;

/// The cause of an answer without a path. It prints as its reason.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// Where it is.
    pub at: Cell,
    /// The code of the block there.
    pub block: String,
    /// One sentence with the cause and the place.
    pub reason: String,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

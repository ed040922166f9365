//! Where the village of a generated world lies, for whoever places creatures in it.

use super::{Area, Cell};

#[derive(Clone, Debug)]
pub(crate) struct Village {
    pub(crate) centre: Cell,
    pub(crate) grounds: Area,
    /// The inside of each pen.
    pub(crate) pens: Vec<Area>,
}

//! What lies over the blocks: links, regions, the layers by which a request chooses them, and the
//! costs that it adds.

mod extra_costs;
mod index;
mod layers;
mod limits;
mod link;
mod region;

pub use extra_costs::ExtraCosts;
pub(super) use index::NamedOverlays;
pub(crate) use index::{Hop, Overlays, Zone};
pub use layers::Layers;
pub use limits::OverlayError;
pub(super) use limits::check_entry;
pub use link::{Link, LinkKind};
pub use region::Region;

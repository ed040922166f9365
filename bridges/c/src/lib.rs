//! The pathfinding of stratum-host as a C library. `include/stratum_paths.h` is made from the
//! comments on the public items here, so they speak to a C programmer.
//!
//! Every exported function runs inside `status::guard`, so no panic reaches the caller.
//!
//! Safety, for every `unsafe` function: each pointer is null, or points to as many values as the
//! header says, for the length of the call.

// The one contract stands above, and at the top of the header.
#![allow(clippy::missing_safety_doc)]

mod answer;
mod block;
mod handles;
mod land;
mod luanti;
mod pointers;
mod request;
mod search;
mod sections;
mod status;
mod world;

pub use answer::*;
pub use block::*;
pub use land::StratumCell;
pub use luanti::*;
pub use request::*;
pub use search::*;
pub use sections::*;
pub use status::*;
pub use world::*;

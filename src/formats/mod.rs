//! Other programs' world files, which are only ever read.
//!
//! Each format has one file or folder. `detect` tells them apart, and `open` calls the right
//! reader. The binary formats need the crates of the `server` feature.

// What several formats share.
#[cfg(feature = "server")]
mod block_box;
mod block_entity;
#[cfg(feature = "server")]
mod block_state;
mod chunks;
#[cfg(feature = "server")]
mod detect;
mod limits;
#[cfg(feature = "server")]
mod nbt;
#[cfg(feature = "server")]
mod sections;
mod surroundings;
#[cfg(feature = "server")]
mod unpack;

// The formats.
#[cfg(feature = "server")]
mod anvil;
#[cfg(feature = "server")]
mod litematica;
mod moving_ai;
mod moving_ai_voxels;
#[cfg(feature = "server")]
mod sponge;
#[cfg(feature = "server")]
mod structure;
#[cfg(feature = "server")]
mod vcdbs;
mod vs_schematic;

// What works on any format.
#[cfg(feature = "server")]
mod building;
#[cfg(feature = "server")]
mod census;
#[cfg(feature = "server")]
mod nbt_schematic;
mod open;

#[cfg(feature = "server")]
pub(crate) use building::Building;
#[cfg(feature = "server")]
pub(crate) use census::Census;
#[cfg(feature = "server")]
pub(crate) use detect::SAVE_APPLICATION_ID;
pub(crate) use moving_ai::{Scenario, read_scenarios};
#[cfg(feature = "server")]
pub(crate) use open::default_body;
pub(crate) use open::open_store;

#[cfg(all(test, feature = "server"))]
mod tests;

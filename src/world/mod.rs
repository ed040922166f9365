//! Cells, blocks and their boxes, chunks, terrain, and world files.
//!
//! Navigation reads blocks only through [`BlockSource`]. [`World`] implements it as any
//! other game's storage would.

mod aabb;
mod area;
mod block;
mod blocks;
mod cell;
mod creature_kind;
mod dry_ground;
mod entity_id;
mod fitting;
mod formats;
mod grid;
mod live;
mod random;
mod section;
mod settings;
mod source;
pub(crate) mod store;
mod terrain;

pub(crate) use aabb::{Aabb, EPSILON};
pub(crate) use area::Area;
pub(crate) use block::Fluid;
pub use block::{Block, BlockCatalog, Shape};
pub(crate) use blocks::{Blocks, Chunk, Column};
pub use cell::{Cell, ParseCellError};
pub use creature_kind::CreatureKind;
pub use entity_id::EntityId;
pub(crate) use fitting::{Fitting, Placement};
pub(crate) use formats::read_scenarios;
#[cfg(feature = "server")]
pub(crate) use formats::{Building, Census};
pub(crate) use grid::Grid;
pub use live::World;
pub(crate) use random::Random;
pub use section::Section;
pub(crate) use settings::WorldSettings;
pub(crate) use source::MAX_HEIGHT;
pub use source::{BlockSource, ChunkState};
pub(crate) use terrain::{GENERATOR_VERSION, MAX_SIZE, MIN_SIZE, SEA_LEVEL, Terrain, Village};

#[cfg(test)]
pub(crate) mod scene;

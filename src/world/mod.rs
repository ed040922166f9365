//! Cells, blocks and their boxes, chunks, and the live world.
//!
//! Navigation reads blocks only through [`BlockSource`]. [`World`] implements it as any
//! other game's storage would.

mod aabb;
mod area;
mod block;
mod blocks;
mod cell;
mod chunk_group;
mod chunk_pos;
mod code_pattern;
mod creature_kind;
mod entity_id;
mod fitting;
mod live;
pub(crate) mod masks;
mod own_shape;
mod parts;
mod placement;
mod recipe;
mod section;
mod settings;
mod source;
mod spawn_point;
pub(crate) mod store;
mod village;

pub(crate) use aabb::{Aabb, EPSILON};
pub(crate) use area::Area;
pub use block::{Block, BlockCatalog, Shape};
pub(crate) use block::{Fluid, Spill, WATER_COST};
pub(crate) use blocks::{Blocks, Chunk, Column};
pub(crate) use cell::round_down;
pub use cell::{Cell, ParseCellError};
pub(crate) use chunk_group::ChunkGroup;
pub(crate) use chunk_pos::ChunkPos;
pub(crate) use code_pattern::code_matches;
pub use creature_kind::CreatureKind;
pub use entity_id::EntityId;
pub(crate) use fitting::Fitting;
pub use live::World;
pub(crate) use live::WorldFile;
pub(crate) use masks::ColumnMask;
pub(crate) use own_shape::{Corners, OwnShape};
pub(crate) use parts::Passage;
pub(crate) use placement::Placement;
pub use section::Section;
pub(crate) use settings::WorldSettings;
pub(crate) use source::MAX_HEIGHT;
pub use source::{BlockSource, ChunkState};
pub(crate) use spawn_point::SpawnPoint;
pub(crate) use village::Village;

#[cfg(test)]
pub(crate) mod scene;

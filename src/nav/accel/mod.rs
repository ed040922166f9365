//! The cache that makes searches faster where they are frequent: tiles with their surfaces and
//! shortcuts, and landmarks. None of it changes the cost of a path, and a search does without what
//! is missing.

mod landmarks;
mod shortcuts;
mod surface;
mod tile;
mod tile_cache;

pub(crate) use landmarks::LandmarkDistances;
pub(super) use landmarks::{LandmarkTables, LandmarkUpkeep};
pub(crate) use shortcuts::Shortcuts;
pub(crate) use surface::Surface;
pub(crate) use tile::Tile;
pub(crate) use tile_cache::BodyTiles;
pub(super) use tile_cache::{CachedTile, TileCache};

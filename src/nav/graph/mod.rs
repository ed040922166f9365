//! The stances and moves of one tile as flat arrays, and how they hang together.

mod builder;
mod columns;
mod components;
mod nodes;
mod position;

pub(super) use builder::{GraphBuilder, GraphProgress};
pub(super) use columns::ColumnSet;
pub(crate) use components::Components;
pub(crate) use nodes::{Crossing, Graph, GraphNode};
pub(crate) use position::{GRID, NodeId, TILE_SIZE, TilePos};

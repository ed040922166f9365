//! Fast, exact creature pathfinding for block worlds, and a headless server built around it.
//!
//! A game with its own blocks needs only [`world::BlockSource`], [`nav`] and [`pathfinding`],
//! which build with `default-features = false`:
//!
//! ```
//! use stratum_host::nav::{Body, NavMap};
//! use stratum_host::pathfinding::{AStar, Request};
//! use stratum_host::world::{Block, BlockSource, Cell, ChunkState, Section, Shape};
//!
//! /// Flat ground whose top is y = 0.
//! struct Plain(Block);
//!
//! impl BlockSource for Plain {
//!     fn chunk(&self, _x: i32, _z: i32) -> ChunkState {
//!         ChunkState::Loaded(-16..16)
//!     }
//!
//!     fn section(&self, origin: Cell) -> Section {
//!         Section::from_fn(origin, |cell| if cell.y < 0 { &self.0 } else { Block::air() })
//!     }
//! }
//!
//! let (blocks, wolf) = (Plain(Block::new("stone", Shape::cube())), Body::new(0.9, 0.9)?);
//! let mut map = NavMap::default();
//! map.set_use_async_iterations(false);
//! map.area_changed(Cell::new(0, 0, 0), Cell::new(63, 0, 63));
//! map.prepare(wolf);
//! map.sync(&blocks);
//!
//! let request = Request::new(wolf, Cell::new(2, 0, 2), Cell::new(42, 0, 2));
//! let answer = AStar::default().search(&map.pin(), &request)?;
//! assert_eq!(answer.path.map(|path| path.cost()), Some(40.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The lower modules hold helpers that only the server's modules call.
#![cfg_attr(not(feature = "server"), allow(dead_code, unused_imports))]

// A module uses only those above it.
mod json;

pub mod threads;

pub mod world;

pub mod nav;

pub mod pathfinding;

#[cfg(feature = "server")]
mod entity;

#[cfg(feature = "server")]
pub mod mods;

#[cfg(feature = "server")]
mod config;

#[cfg(feature = "server")]
pub mod server;

#[cfg(feature = "server")]
mod scripts;

#[cfg(feature = "server")]
mod admin;

#[cfg(feature = "server")]
mod cli;

#[cfg(all(fuzzing, feature = "server"))]
mod fuzzing;

#[cfg(feature = "server")]
#[doc(hidden)]
pub use cli::main as run_command_line;
#[cfg(all(fuzzing, feature = "server"))]
pub use fuzzing::fuzz;
pub use json::InputError;

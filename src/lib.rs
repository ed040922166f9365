//! Fast, exact creature pathfinding for block worlds, and a headless server built around it.
//!
//! A game with its own blocks implements [`world::BlockSource`], and asks a
//! [`Pathfinder`](pathfinding::Pathfinder). That needs no more than `default-features = false`:
//!
//! ```
//! use stratum_host::nav::Body;
//! use stratum_host::pathfinding::{Pathfinder, Request};
//! use stratum_host::world::{Block, BlockSource, Cell, ChunkState, Section, Shape};
//!
//! /// Your game's blocks: here, stone below y = 0 and in the cells of a list.
//! struct Game(Block, Vec<Cell>);
//!
//! impl BlockSource for Game {
//!     fn chunk(&self, _x: i32, _z: i32) -> ChunkState {
//!         ChunkState::Loaded(-16..16)
//!     }
//!
//!     fn section(&self, origin: Cell) -> Section {
//!         let is_stone = |cell: Cell| cell.y < 0 || self.1.contains(&cell);
//!         Section::from_fn(origin, |cell| if is_stone(cell) { &self.0 } else { Block::air() })
//!     }
//! }
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let mut game = Game(Block::new("stone", Shape::cube()), Vec::new());
//!     let mut paths = Pathfinder::builder().workers(2).build()?;
//!     paths.area_changed(Cell::new(0, 0, 0), Cell::new(63, 0, 63)); // the loaded land
//!
//!     let request = Request::new(Body::new(0.9, 0.9)?, Cell::new(2, 0, 2), Cell::new(42, 0, 2));
//!     let answer = paths.find(&game, &request); // at once, on this thread
//!     assert_eq!(answer.path.map(|path| path.cost()), Some(40.0));
//!
//!     game.1.push(Cell::new(9, 0, 2));
//!     paths.block_changed(Cell::new(9, 0, 2));
//!     let task = paths.submit(request); // on a worker, which will see the edit
//!     while task.ending().is_none() {
//!         paths.tick(&game); // once a tick; it never waits
//!     }
//!     println!("{:?}", task.ending());
//!     Ok(())
//! }
//! ```
//!
//! The parts behind it are public too, for a program that runs them its own way:
//!
//! | part | its job |
//! | --- | --- |
//! | [`NavMap`](nav::NavMap) | publishes the blocks as snapshots, which are built in the background |
//! | [`AStar`](pathfinding::AStar) | one search at a time; each thread has its own |
//! | [`PathQueue`](pathfinding::PathQueue) | the bounded queue; a [`PathfinderTask`](pathfinding::PathfinderTask) is one request in it |
//! | [`WorkerPool`](pathfinding::WorkerPool) | keeps the `ai-pathfinding` threads running |
//! | [`ServerThreads`](threads::ServerThreads) | gives any [`AsyncServerSystem`](threads::AsyncServerSystem) a named thread that ticks it |

// The lower modules hold helpers that only the server's modules call.
#![cfg_attr(not(feature = "server"), allow(dead_code, unused_imports))]

// The README's example is compiled and run with the tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExample;

// A module uses only those above it.
mod util;

mod input;

pub mod threads;

pub mod world;

pub mod nav;

pub mod pathfinding;

mod formats;

mod worldgen;

#[cfg(feature = "server")]
mod entity;

#[cfg(feature = "server")]
pub mod mods;

#[cfg(feature = "server")]
mod query;

#[cfg(feature = "server")]
mod config;

#[cfg(feature = "server")]
pub mod server;

#[cfg(feature = "server")]
mod scripts;

#[cfg(feature = "server")]
mod picture;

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
pub use input::InputError;

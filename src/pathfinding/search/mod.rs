//! One search, from a request to its answer.
//!
//! `astar` finds the stances at both ends, and tries the `direct_path`. Otherwise the `driver`
//! runs A* (the `frontier`) in slices, and between them looks for a cancel, and for `proof` that
//! the goal is shut off. A flier's request goes to `flight` instead.

mod astar;
mod bounds;
mod connectivity;
mod direct_path;
mod driver;
mod explain;
mod flight;
mod frontier;
mod goals;
mod open_list;
mod page_overlays;
mod pages;
mod proof;
mod queries;
mod reverse_flood;
mod target;

pub use astar::AStar;

//! Costs between every stance and a few far-off landmarks. By the triangle inequality they
//! bound the cost between any two stances from below, and unlike a straight line that bound
//! knows of walls, lakes and dead ends.
//!
//! The bound is true as long as no move is cheaper than the difference between the distances at
//! its ends. An edit that takes moves away cannot break that. One that adds moves is repaired by
//! lowering distances, and an iteration gets the tables only when no repair is outstanding.

mod choice;
mod distances;
mod tables;
mod upkeep;

pub(crate) use distances::LandmarkDistances;
pub(in crate::nav) use tables::LandmarkTables;
pub(in crate::nav) use upkeep::LandmarkUpkeep;

//! Small tools that know nothing of the game.

mod grid;
mod last_minute;
mod prefetch;
#[cfg(feature = "server")]
mod progress;
mod random;
mod timings;

pub(crate) use grid::Grid;
pub(crate) use last_minute::{LastMinute, last_minute_span};
pub(crate) use prefetch::{prefetch, prefetch_whole};
#[cfg(feature = "server")]
pub(crate) use progress::ProgressMeter;
pub(crate) use random::Random;
pub(crate) use timings::{Percentiles, RecentTimings, Timings};

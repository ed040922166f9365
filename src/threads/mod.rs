//! Named threads that tick an [`AsyncServerSystem`], and the clock that everything reads.
//!
//! Systems are step functions that a thread merely calls, so a test can call them by hand
//! against a [`ManualClock`].

mod clock;
mod laps;
mod prefetch;
mod runner;
pub(crate) mod sync;
mod system;
mod timings;

pub use clock::{Clock, ManualClock, SystemClock};
pub(crate) use laps::Laps;
pub(crate) use prefetch::{prefetch, prefetch_whole};
pub use runner::{ServerThreads, ThreadHandle};
pub(crate) use system::panic_message;
pub use system::{AsyncServerSystem, Waker};
pub(crate) use timings::{Percentiles, Timings};

#[cfg(test)]
pub(crate) mod tests;

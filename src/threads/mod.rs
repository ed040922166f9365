//! Named threads that tick an [`AsyncServerSystem`], and the clock that everything reads.
//!
//! Systems are step functions that a thread merely calls, so a simulation can call them in
//! turns, against a [`ManualClock`].

mod clock;
mod handle;
mod profiler;
mod runner;
mod stepped;
pub(crate) mod sync;
mod system;

pub use clock::{Clock, ManualClock, SystemClock};
pub use handle::ThreadHandle;
pub(crate) use profiler::TickProfiler;
pub use runner::ServerThreads;
#[cfg(test)]
pub(crate) use stepped::SteppedThread;
pub(crate) use stepped::{ThreadStepper, stepped_thread_name};
pub(crate) use system::panic_message;
pub use system::{AsyncServerSystem, Waker};

#[cfg(test)]
pub(crate) mod tests;

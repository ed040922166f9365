//! Background systems: a mod's named server threads, each with a VM of its own.
//!
//! A system sees nothing of the tick but an immutable iteration, the clock and its messages, and
//! the tick never waits for it. It is a step function, so a simulated server steps it repeatably.
//! `owner` is the tick's side, and `system` the thread's; `channel` is all that they share.

mod calls;
mod channel;
pub(super) mod owner;
mod system;

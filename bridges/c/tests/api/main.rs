//! The library, through the functions that C calls.

// Every call passes references to the test's own values.
#![allow(clippy::undocumented_unsafe_blocks)]

mod luanti;
mod refusals;
mod scene;
mod searches;
mod threads;

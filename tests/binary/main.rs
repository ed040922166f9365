//! Drives the real program, and waits on its output rather than on the clock.

#![cfg(feature = "server")]

mod mods;
mod path;
mod running;
mod server;

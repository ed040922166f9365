//! Drives the real program, and waits on its output rather than on the clock.

#![cfg(feature = "server")]

mod creatures;
mod http;
mod mods;
mod path;
mod running;
mod saves;
mod server;
mod worlds;

//! Drives the real program, and waits on its output rather than on the clock.

#![cfg(feature = "server")]

mod client;
mod creatures;
mod http;
mod http_abuse;
mod mods;
mod navigation;
mod operating;
mod path;
mod running;
mod saves;
mod server;
mod worlds;

//! Drives the real program, and waits on its output rather than on the clock.

#![cfg(feature = "server")]

mod client;
mod creatures;
mod front_ends;
mod http;
mod http_abuse;
mod map;
mod modding;
mod mods;
mod moves;
mod navigation;
mod operating;
mod overload;
mod own_world;
mod path;
mod reload;
mod running;
mod saves;
mod scripts;
mod server;
mod worlds;

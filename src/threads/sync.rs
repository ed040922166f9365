//! The types through which threads hand each other tasks, wakes and iterations.
//!
//! The files that do so take them from here, and the loom models compile those same files with
//! `tests::modelled::sync` in its place.

pub(crate) use std::sync::OnceLock;
pub(crate) use std::sync::atomic::{AtomicBool, AtomicUsize, fence};

pub(crate) use arc_swap::{ArcSwap, ArcSwapOption};
pub(crate) use crossbeam_deque::{Injector, Stealer, Worker};
pub(crate) use parking_lot::{Condvar, Mutex};

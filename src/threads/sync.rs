//! The types through which threads hand each other tasks, wakes and iterations.
//!
//! Files that pass data between threads import these types from here. The loom tests compile the
//! same files against `tests::modelled::sync` instead.

pub(crate) use std::sync::OnceLock;
pub(crate) use std::sync::atomic::{AtomicBool, AtomicUsize, fence};

pub(crate) use arc_swap::{ArcSwap, ArcSwapOption};
pub(crate) use crossbeam_deque::{Injector, Stealer, Worker};
pub(crate) use parking_lot::{Condvar, Mutex};

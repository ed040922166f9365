//! `nav::build`, with the one file of it that threads share compiled against loom's types.

#[path = "../../build/builder.rs"]
mod builder;

mod state {
    pub(super) use crate::nav::build::{BuilderState, IterationJob};
}

pub(super) use builder::{BuilderShared, CacheWork, NavBuilder};

use super::threads;
pub(super) use crate::nav::build::{Changes, IterationJob, Warming};

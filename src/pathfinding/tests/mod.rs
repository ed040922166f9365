mod abilities;
mod bounded;
mod cache;
mod dijkstra;
mod flight;
pub(crate) mod oracle;
mod overlays;
mod pathfinder;
mod queries;
mod reference;
mod search;

#[cfg(feature = "server")]
pub(crate) use super::queue::tests::stepped;
use super::*;
use crate::nav::{Body, NavMap};
use crate::world::{Cell, World};

pub(super) fn stroll() -> Request {
    Request::new(Body::default(), Cell::new(1, 0, 1), Cell::new(9, 0, 1))
}

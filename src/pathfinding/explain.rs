//! From an answer without a path to its cause.

use super::{Answer, Request};
use crate::nav::{ClassView, Obstacle};
use crate::world::Cell;

/// `answer` has no path. It has its closest stance, unless the start has none.
pub(super) fn obstacle(class: ClassView, _request: &Request, answer: &Answer) -> Option<Obstacle> {
    let at = Cell::containing(answer.closest()?);
    let block = class.blocks.get(at)?.code().to_owned();
    Some(Obstacle { at, block, reason: format!("no move leads nearer from {at}") })
}

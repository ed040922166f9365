//! One immutable snapshot of the navigation map.

use std::sync::Arc;

use super::class::Class;
use super::overlays::Overlays;
use super::{Body, ClassView, Edit};
use crate::world::Blocks;

/// Tiles, links, regions and the blocks, as of one moment. It points at nothing that
/// can change, so a search that holds it is safe from every later edit.
#[derive(Debug, Default)]
pub struct Iteration {
    pub(super) id: u64,
    pub(super) edit: Edit,
    pub(super) blocks: Blocks,
    pub(super) classes: Vec<Class>,
    pub(crate) overlays: Arc<Overlays>,
}

impl Iteration {
    /// Rises with every swap. 0 is the empty iteration before the first.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Whether this edit is in it.
    pub fn holds(&self, edit: Edit) -> bool {
        self.edit >= edit
    }

    /// Whether it has tiles for this body.
    pub fn serves(&self, body: &Body) -> bool {
        self.class(body).is_some()
    }

    /// Whether this body has aids, with its landmarks up to date; see
    /// [`NavMap::accelerate`](super::NavMap::accelerate).
    #[doc(hidden)] // For the benchmarks.
    pub fn is_accelerated(&self, body: &Body) -> bool {
        self.classes.iter().any(|class| class.ticket.body == *body && class.landmarks.is_some())
    }

    /// The memory that its tiles and aids take, most of which it shares with the iterations
    /// before and after it. This looks at every tile.
    #[doc(hidden)] // For the benchmarks.
    pub fn bytes(&self) -> usize {
        self.classes.iter().map(Class::bytes).sum()
    }

    /// Asking counts as a use, which keeps the class from being evicted.
    pub(crate) fn class(&self, body: &Body) -> Option<ClassView<'_>> {
        let class = self.classes.iter().find(|class| class.ticket.body == *body)?;
        class.ticket.note_use();
        Some(class.view(&self.blocks, &self.overlays))
    }
}

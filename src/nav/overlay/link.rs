//! Connections that the blocks do not give: a translocator, a rope, a jump.

use super::layers::layer_names;
use super::limits::{MAX_COST, OverlayError, within};
use crate::nav::rules::MAX_COORDINATE;
use crate::world::Cell;

/// A way from the stances of one cell to those of another, at a cost of its own. A cell in the
/// air means the stance below it.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub(crate) from: Cell,
    pub(crate) to: Cell,
    pub(crate) cost: f64,
    pub(crate) two_way: bool,
    pub(crate) kind: LinkKind,
    pub(crate) layers: Vec<String>,
}

/// How a creature gets across a link. The search treats all kinds alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkKind {
    /// At once.
    #[default]
    Teleport,
    /// Along the straight line.
    Rope,
    /// In an arc.
    Jump,
}

impl Link {
    /// A teleport that works both ways, for every request.
    ///
    /// # Errors
    /// The cost is not from 0 to 10,000, or an end lies beyond ±33,554,432.
    pub fn new(from: Cell, to: Cell, cost: f64) -> Result<Self, OverlayError> {
        let limit = f64::from(MAX_COORDINATE);
        for coordinate in [from.corner(), to.corner()].into_iter().flatten() {
            within("a coordinate of a link", coordinate, -limit..=limit)?;
        }
        let cost = within("the cost", cost, 0.0..=MAX_COST)?;
        Ok(Self { from, to, cost, two_way: true, kind: LinkKind::default(), layers: Vec::new() })
    }

    /// Leads only from its first end to its second.
    pub fn one_way(self) -> Self {
        Self { two_way: false, ..self }
    }

    /// Sets how a creature gets across.
    pub fn of_kind(self, kind: LinkKind) -> Self {
        Self { kind, ..self }
    }

    /// Keeps it for the requests that include one of these [`Layers`](super::Layers), and
    /// exclude none.
    pub fn with_layers(self, layers: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { layers: layer_names(layers), ..self }
    }

    /// Its first end and its second.
    pub fn ends(&self) -> (Cell, Cell) {
        (self.from, self.to)
    }

    /// What taking it costs, in place of its length.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// Whether it also leads back.
    pub fn is_two_way(&self) -> bool {
        self.two_way
    }

    /// How a creature gets across.
    pub fn kind(&self) -> LinkKind {
        self.kind
    }

    /// Its layers, in lower case.
    pub fn layers(&self) -> &[String] {
        &self.layers
    }
}

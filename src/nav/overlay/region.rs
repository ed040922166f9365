//! Boxes that cost more to enter or to cross, or that a request keeps out of.

use super::layers::layer_names;
use super::limits::{MAX_COST, OverlayError, within};
use crate::nav::rules::{Body, MAX_WIDTH};
use crate::world::{Area, Cell, EPSILON};

const MAX_TRAVEL_COST: f64 = 1000.0;

/// A box of cells. A stance is in it if any of the cells that hold its feet is.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    pub(crate) min: Cell,
    pub(crate) max: Cell,
    pub(crate) enter_cost: f64,
    pub(crate) travel_cost: f64,
    pub(crate) layers: Vec<String>,
}

impl Region {
    /// The box between two cells, both included. It costs nothing, and holds for every request.
    pub fn new(corner: Cell, opposite: Cell) -> Self {
        let (min, max) = corner.span(opposite);
        Self { min, max, enter_cost: 0.0, travel_cost: 1.0, layers: Vec::new() }
    }

    /// Sets what a move or a link from outside into it costs on top.
    ///
    /// # Errors
    /// It is not from 0 to 10,000.
    pub fn with_enter_cost(self, cost: f64) -> Result<Self, OverlayError> {
        Ok(Self { enter_cost: within("the enter cost", cost, 0.0..=MAX_COST)?, ..self })
    }

    /// Sets the factor on the length of each move that ends in it. Where regions overlap, the
    /// smallest sets the factor, so a road is a small region of 1 inside a large dear one.
    ///
    /// # Errors
    /// It is not from 1 to 1,000.
    pub fn with_travel_cost(self, factor: f64) -> Result<Self, OverlayError> {
        Ok(Self { travel_cost: within("the travel cost", factor, 1.0..=MAX_TRAVEL_COST)?, ..self })
    }

    /// Keeps its costs for the requests that include one of these [`Layers`](super::Layers).
    /// A request that excludes one never enters it.
    pub fn with_layers(self, layers: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { layers: layer_names(layers), ..self }
    }

    /// Its lowest and its highest cell.
    pub fn bounds(&self) -> (Cell, Cell) {
        (self.min, self.max)
    }

    /// See [`with_enter_cost`](Self::with_enter_cost).
    pub fn enter_cost(&self) -> f64 {
        self.enter_cost
    }

    /// See [`with_travel_cost`](Self::with_travel_cost).
    pub fn travel_cost(&self) -> f64 {
        self.travel_cost
    }

    /// Its layers, in lower case.
    pub fn layers(&self) -> &[String] {
        &self.layers
    }

    pub(super) fn volume(&self) -> f64 {
        let (min, max) = (self.min.corner(), self.max.corner());
        (0..3).map(|axis| max[axis] - min[axis] + 1.0).product()
    }

    /// Whether it may hold a stance of some anchors.
    pub(super) fn bears_on(&self, anchors: Area) -> bool {
        self.overlaps(anchors.min, anchors.max.map(|value| value.saturating_add(MAX_WIDTH)))
    }

    /// Whether it has any of the columns from `min` to `max`.
    fn overlaps(&self, min: [i32; 2], max: [i32; 2]) -> bool {
        self.min.x <= max[0] && min[0] <= self.max.x && self.min.z <= max[1] && min[1] <= self.max.z
    }

    pub(super) fn holds_stance(&self, body: &Body, anchor: [i32; 2], feet: f64) -> bool {
        self.overlaps(anchor, anchor.map(|value| value.saturating_add(body.cells() - 1)))
            && (f64::from(self.min.y)..f64::from(self.max.y) + 1.0).contains(&(feet + EPSILON))
    }
}

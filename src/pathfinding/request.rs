//! What a search is asked.

use crate::nav::{Body, Edit, Layers};
use crate::world::Cell;

pub(crate) const MAX_TOLERANCE: u32 = 32;
pub(crate) const MAX_GOALS: usize = 4096;

/// A body, where it is, and where it wants to be.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub(crate) body: Body,
    pub(crate) start: Start,
    pub(crate) goal: Goal,
    pub(crate) tolerance: u32,
    pub(crate) search_depth: Option<u32>,
    pub(crate) after: Edit,
    pub(crate) layers: Layers,
    pub(crate) best_effort: bool,
    pub(crate) explained: bool,
}

/// Where a path begins.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Start {
    /// Any stance of this cell. In the air: where the body would land.
    Cell(Cell),
    /// The nearest stance that a body with its feet here can walk straight to.
    Position([f64; 3]),
}

/// Where a path may end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Goal {
    /// Any stance of this cell. In the air: the stance below it.
    Cell(Cell),
    /// The cheapest of these cells to reach.
    AnyOf(Vec<Cell>),
    /// The cheapest stance at least this far, horizontally, from the centre of the cell.
    AwayFrom(Cell, f64),
    /// Any of the stances that a path of at most this cost reaches, each as likely as another.
    Random {
        /// On level ground, the farthest that it may be.
        radius: f64,
        /// The same seed picks the same stance of the same map.
        seed: u64,
    },
    /// Every stance that can be reached, as [`Answer::reach`](super::Answer::reach). The path
    /// leads to the one that costs most.
    Everywhere,
}

impl Start {
    pub(crate) fn cell(self) -> Cell {
        match self {
            Self::Cell(cell) => cell,
            Self::Position(position) => Cell::containing(position),
        }
    }
}

impl Goal {
    /// The cells that it names as places to get to.
    pub(crate) fn cells(&self) -> &[Cell] {
        match self {
            Self::Cell(cell) => std::slice::from_ref(cell),
            Self::AnyOf(cells) => cells,
            Self::AwayFrom(..) | Self::Random { .. } | Self::Everywhere => &[],
        }
    }
}

impl From<Cell> for Start {
    fn from(cell: Cell) -> Self {
        Self::Cell(cell)
    }
}

impl From<Cell> for Goal {
    fn from(cell: Cell) -> Self {
        Self::Cell(cell)
    }
}

impl Request {
    /// A request with no tolerance and no budget.
    pub fn new(body: Body, start: impl Into<Start>, goal: impl Into<Goal>) -> Self {
        Self {
            body,
            start: start.into(),
            goal: goal.into(),
            tolerance: 0,
            search_depth: None,
            after: Edit::default(),
            layers: Layers::default(),
            best_effort: false,
            explained: false,
        }
    }

    /// Also accepts a stance within this many cells of a goal, on each axis, from which the
    /// goal can be seen. More than 32 counts as 32.
    pub fn with_tolerance(self, cells: u32) -> Self {
        Self { tolerance: cells.min(MAX_TOLERANCE), ..self }
    }

    /// Gives up after expanding this many nodes.
    pub fn with_search_depth(self, nodes: u32) -> Self {
        Self { search_depth: Some(nodes), ..self }
    }

    /// Chooses the links and regions that it heeds.
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Where there is no path, asks for a [`partial`](super::Answer::partial) one. Finding that
    /// takes a search of all that can be reached, so give it a budget in a large world.
    pub fn best_effort(self) -> Self {
        Self { best_effort: true, ..self }
    }

    /// As [`best_effort`](Self::best_effort), and also asks for the
    /// [`obstacle`](super::Answer::obstacle).
    pub fn explained(self) -> Self {
        Self { explained: true, ..self.best_effort() }
    }

    /// Is answered only by an iteration that holds this edit.
    pub fn after(self, edit: Edit) -> Self {
        Self { after: edit, ..self }
    }
}

//! What a search is asked.

use crate::nav::{Body, Edit, ExtraCosts, Iteration, Layers, SINKING};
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
    pub(crate) costs: ExtraCosts,
    pub(crate) has_moves: bool,
    pub(crate) smoothed: bool,
}

/// Where a path begins.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Start {
    /// Any stance of this cell. In the air: where the body would land.
    Cell(Cell),
    /// The nearest stance that a body with its feet here can walk straight to. If there is none,
    /// as in mid-air, the same from where it would come to rest.
    Position([f64; 3]),
    /// A position from another game, whose body may be a little inside a floor, a wall or a
    /// ceiling. It is first pushed out: by up to half its size, and at most 0.5 sideways and 0.25
    /// up or down.
    Approximate([f64; 3]),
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

/// The iteration cannot answer the request yet; a later one will.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotReady {
    /// It is the empty one that a map has until its first build, which serves no body.
    #[error("the map has not been built yet: sync until it has")]
    Body,
    /// It is older than the edit that the request waits for.
    #[error("the map does not hold the request's edit yet: sync until it does")]
    Edit,
}

impl Start {
    /// The cell that holds the feet. Approximate ones up to 0.01 below a cell count as in it.
    pub fn cell(self) -> Cell {
        match self {
            Self::Cell(cell) => cell,
            Self::Position(position) => Cell::containing(position),
            Self::Approximate([x, y, z]) => Cell::containing([x, y + SINKING, z]),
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
            costs: ExtraCosts::default(),
            has_moves: false,
            smoothed: false,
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

    /// Makes some blocks or areas dearer, for this search only. Nothing is rebuilt.
    pub fn with_costs(self, costs: ExtraCosts) -> Self {
        Self { costs, ..self }
    }

    /// Asks for the path's [`moves`](super::Path::moves).
    pub fn with_moves(self) -> Self {
        Self { has_moves: true, ..self }
    }

    /// As [`with_moves`](Self::with_moves), and also asks for its [`corners`](super::Path::corners).
    pub fn smoothed(self) -> Self {
        Self { smoothed: true, ..self.with_moves() }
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

    /// Who moves.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// Where the path begins.
    pub fn start(&self) -> Start {
        self.start
    }

    /// Where it may end.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// See [`with_tolerance`](Self::with_tolerance).
    pub fn tolerance(&self) -> u32 {
        self.tolerance
    }

    /// See [`with_search_depth`](Self::with_search_depth). `None` is no limit.
    pub fn search_depth(&self) -> Option<u32> {
        self.search_depth
    }

    /// See [`with_layers`](Self::with_layers).
    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    /// See [`with_costs`](Self::with_costs).
    pub fn costs(&self) -> &ExtraCosts {
        &self.costs
    }

    /// See [`with_moves`](Self::with_moves).
    pub fn has_moves(&self) -> bool {
        self.has_moves
    }

    /// See [`smoothed`](Self::smoothed).
    pub fn is_smoothed(&self) -> bool {
        self.smoothed
    }

    /// See [`best_effort`](Self::best_effort).
    pub fn is_best_effort(&self) -> bool {
        self.best_effort
    }

    /// See [`explained`](Self::explained).
    pub fn is_explained(&self) -> bool {
        self.explained
    }

    /// See [`after`](Self::after).
    pub fn awaited_edit(&self) -> Edit {
        self.after
    }

    /// Whether it pays more for some moves than the map and its regions ask.
    pub(super) fn has_surcharges(&self) -> bool {
        self.body.has_preferences() || !self.costs.is_empty()
    }

    pub(super) fn is_ready_in(&self, iteration: &Iteration) -> Result<(), NotReady> {
        if !iteration.serves(&self.body) {
            return Err(NotReady::Body);
        }
        iteration.holds(self.after).then_some(()).ok_or(NotReady::Edit)
    }
}

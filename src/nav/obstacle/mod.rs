//! What stops a body, where, and how to say it in one sentence.
//!
//! The rules decide that a move or a stance fails. This only looks for the block at fault, so
//! it never changes an outcome.

mod flight;
mod jumps;
mod moves;
mod openings;
mod probe;
mod stances;
mod words;

use std::collections::BTreeSet;
use std::fmt;

pub(crate) use probe::Probe;
pub(crate) use words::{Cause, RequestEnd};

use super::rules::Body;
use crate::world::{Block, Blocks, Cell};

/// The cause of an answer without a path. It prints as its [`sentence`](Self::sentence) about
/// "the body".
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    at: Cell,
    block: Option<Block>,
    body: Box<Body>,
    pub(crate) cause: Cause,
    is_decisive: bool,
    /// The end of the request that it leaves without a stance.
    end: Option<RequestEnd>,
    /// A block that it rests on, whose shape is a guess.
    guess: Option<Block>,
}

impl Obstacle {
    /// One that rests on no block's shape.
    pub(crate) fn new(blocks: &Blocks, body: Body, at: Cell, cause: Cause) -> Self {
        Self {
            at,
            block: blocks.get(at).cloned(),
            body: Box::new(body),
            cause,
            is_decisive: false,
            end: None,
            guess: None,
        }
    }

    fn resting_on(self, blocks: &Blocks, cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut found = cells.into_iter().filter_map(|cell| blocks.get(cell));
        let guess = found.find(|block| block.shape().is_guessed()).cloned();
        Self { guess: self.guess.or(guess), ..self }
    }

    fn at_end(self, end: RequestEnd) -> Self {
        Self { end: Some(end), ..self }
    }

    /// This and the obstacle beside it, as one that bars the diagonal between them.
    pub(crate) fn cornered_with(self, other: Self) -> Self {
        let is_solid =
            |one: &Self| matches!(one.cause, Cause::Wall { .. } | Cause::Unsteppable { .. });
        let touch = self.at.x.abs_diff(other.at.x) == 1 && self.at.z.abs_diff(other.at.z) == 1;
        if !(touch && is_solid(&self) && is_solid(&other)) {
            return self;
        }
        Self { cause: Cause::Corner { other: other.at }, guess: self.guess.or(other.guess), ..self }
    }

    pub(crate) fn is_at_an_end(&self) -> bool {
        self.end.is_some()
    }

    pub(crate) fn decisive(self, is_decisive: bool) -> Self {
        Self { is_decisive, ..self }
    }

    /// Whether a search has shown that there is a path with this one obstacle out of the way.
    /// Otherwise there may be more behind it.
    pub fn is_decisive(&self) -> bool {
        self.is_decisive
    }

    /// Where it is.
    pub fn at(&self) -> Cell {
        self.at
    }

    /// The block there, which for a gap or a drop is air. `None` outside the loaded world.
    pub fn block(&self) -> Option<&Block> {
        self.block.as_ref()
    }

    /// A word for its sort, such as `wall`, `gap` or `door`. `docs/navigation.md` lists them.
    pub fn cause(&self) -> &'static str {
        self.cause.word()
    }

    /// Whether it rests on a [guessed](crate::world::Shape::guessed) shape.
    pub fn is_guess(&self) -> bool {
        self.guess.is_some()
    }

    /// The cause and the place, for a body that goes by a name: "the gap at 6,1,3 is 1 wide;
    /// the bear is 1.4".
    pub fn sentence(&self, name: &str) -> String {
        words::sentence(self, name)
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence("body"))
    }
}

/// The codes of the guessed blocks that bear on a body's stances, or on the moves from them.
pub(crate) fn guesses_around(
    blocks: &Blocks,
    body: &Body,
    stances: &[[f64; 3]],
) -> BTreeSet<String> {
    let mut codes = BTreeSet::new();
    for &stance in stances {
        let bounds = body.bounds(stance).grown(0.99);
        let cells = Cell::containing(bounds.min).through(Cell::containing(bounds.max));
        for block in cells.filter_map(|cell| blocks.get(cell)) {
            if block.shape().is_guessed() && !codes.contains(block.code()) {
                codes.insert(block.code().to_owned());
            }
        }
    }
    codes
}

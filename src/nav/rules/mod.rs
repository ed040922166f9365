//! Where a body can stand, and where it can move from there.
//!
//! [`Rules`] states that in full, for boxes of any shape. `cubes` gives the same answers from bit
//! masks, where all the cells around are plain. A [`MoveFinder`] picks between the two.

mod body;
mod boxes;
mod collider;
mod cost;
mod cubes;
mod danger;
mod finder;
mod flight;
mod jump;
mod locate;
mod mask_reader;
mod move_kind;
mod origins;
mod overlap;
mod sea;
mod sight;
mod stance;
mod straight_line;
mod vertical;

pub use body::{Body, BodyError};
pub(crate) use body::{BodyClass, JUMP_HEADROOM, MAX_JUMP, MAX_WIDTH};
pub(crate) use boxes::{HalfMove, Move, Rules};
pub(crate) use collider::{Collider, ColliderKind, gather};
pub(crate) use cost::{COST_UNIT, DIRECTIONS, FINE_BITS, MOVE_COSTS, units};
pub(crate) use finder::{JumpChoice, MoveFinder};
pub(crate) use locate::{MAX_COORDINATE, NotLoaded};
pub use move_kind::MoveKind;
pub(crate) use overlap::SINKING;
pub(crate) use sight::line_is_clear;
pub(crate) use stance::{Edge, Stance, StanceKey};

//! The size and the abilities of something that moves.

use std::ops::RangeInclusive;

use crate::world::{Aabb, CreatureKind, EPSILON};

pub(super) const MAX_WIDTH: i32 = 8;
/// No world is taller, so a greater step or fall changes nothing.
const ANY_HEIGHT: f64 = 8192.0;

/// A box with a square footprint, and what it can do. Equal bodies share their tiles.
///
/// The default is 0.6 wide and 1.8 high, steps up 1, drops 3, and swims.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub(crate) width: f64,
    pub(crate) height: f64,
    pub(crate) step: f64,
    pub(crate) fall: f64,
    pub(crate) swims: bool,
    pub(crate) climbs: bool,
    pub(crate) opens_doors: bool,
    pub(crate) kind: CreatureKind,
}

/// A measure of a body is out of range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{name} must be {expected}, not {value}")]
pub struct BodyError {
    name: &'static str,
    expected: String,
    value: f64,
}

fn checked(name: &'static str, value: f64, range: RangeInclusive<f64>) -> Result<f64, BodyError> {
    if range.contains(&value) {
        // Rounding lets a size that came through an `f32` equal the same size typed out.
        return Ok((value.min(ANY_HEIGHT) * 1e6).round() / 1e6);
    }
    let expected = match range.into_inner() {
        (min, f64::INFINITY) => format!("at least {min}"),
        (min, max) => format!("from {min} to {max}"),
    };
    Err(BodyError { name, expected, value })
}

impl Default for Body {
    fn default() -> Self {
        Self {
            width: 0.6,
            height: 1.8,
            step: 1.0,
            fall: 3.0,
            swims: true,
            climbs: false,
            opens_doors: false,
            kind: CreatureKind::Land,
        }
    }
}

impl Body {
    /// The default body in another size.
    ///
    /// # Errors
    /// The width is not from 0.01 to 8, or the height not from 0.01 to 32.
    pub fn new(width: f64, height: f64) -> Result<Self, BodyError> {
        Self::default().with_size(width, height)
    }

    pub(crate) fn with_size(self, width: f64, height: f64) -> Result<Self, BodyError> {
        let width = checked("width", width, 0.01..=f64::from(MAX_WIDTH))?;
        Ok(Self { width, height: checked("height", height, 0.01..=32.0)?, ..self })
    }

    /// Sets the greatest rise in one half-move.
    ///
    /// # Errors
    /// It is negative.
    pub fn with_step(self, step: f64) -> Result<Self, BodyError> {
        Ok(Self { step: checked("step", step, 0.0..=f64::INFINITY)?, ..self })
    }

    /// Sets the greatest drop in one half-move.
    ///
    /// # Errors
    /// It is negative.
    pub fn with_fall(self, fall: f64) -> Result<Self, BodyError> {
        Ok(Self { fall: checked("fall", fall, 0.0..=f64::INFINITY)?, ..self })
    }

    /// Sets whether it floats across deep water.
    pub fn swims(self, swims: bool) -> Self {
        Self { swims, ..self }
    }

    /// Sets whether it uses ladders.
    pub fn climbs(self, climbs: bool) -> Self {
        Self { climbs, ..self }
    }

    /// Sets whether it opens doors, gates and trapdoors on its way.
    pub fn opens_doors(self, opens_doors: bool) -> Self {
        Self { opens_doors, ..self }
    }

    /// Sets which of the blocks' costs it pays, and whether it lives in water.
    pub fn of_kind(self, kind: CreatureKind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn lives_in_water(&self) -> bool {
        self.kind == CreatureKind::Sea
    }

    /// A stance is centred on this many cells a side.
    pub(crate) fn cells(&self) -> i32 {
        (self.width - 2.0 * EPSILON).ceil() as i32
    }

    /// The centre of the stances whose lowest column is `anchor`.
    pub(crate) fn centre(&self, anchor: [i32; 2]) -> [f64; 2] {
        anchor.map(|cell| f64::from(cell) + f64::from(self.cells()) / 2.0)
    }

    /// The anchor of the centre nearest to a position.
    pub(crate) fn anchor(&self, [x, _, z]: [f64; 3]) -> [i32; 2] {
        [x, z].map(|value| (value - f64::from(self.cells()) / 2.0).round() as i32)
    }

    pub(crate) fn bounds(&self, [x, y, z]: [f64; 3]) -> Aabb {
        let half = self.width / 2.0;
        Aabb { min: [x - half, y, z - half], max: [x + half, y + self.height, z + half] }
    }

    pub(crate) fn step_in(&self, water: bool) -> f64 {
        if water { self.step.max(1.25) } else { self.step }
    }

    /// All the space that a move from `from` to the centre `to` could depend on.
    pub(crate) fn reach(&self, from: [f64; 3], [x, z]: [f64; 2]) -> Aabb {
        let (bottom, top) =
            (from[1] - 2.0 * self.fall.max(0.5), from[1] + 2.0 * self.step_in(true));
        self.bounds(from).union(&self.bounds([x, from[1], z])).between(bottom, top + self.height)
    }
}

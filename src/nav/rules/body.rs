//! The size and the abilities of something that moves.

use std::ops::RangeInclusive;

use crate::world::{Aabb, CreatureKind, EPSILON};

pub(crate) const MAX_WIDTH: i32 = 8;
/// The widest gap that any body jumps, in cells.
pub(crate) const MAX_JUMP: i32 = 4;
/// What a jump needs above the body's head.
pub(crate) const JUMP_HEADROOM: f64 = 0.5;
const MAX_PREFERENCE: f64 = 10_000.0;
/// No world is taller, so a greater step or fall changes nothing.
const ANY_HEIGHT: f64 = 8192.0;

/// A box with a square footprint, and what it can do.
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
    pub(crate) jump: u8,
    /// As it was set, which may be less than `fall`.
    pub(in crate::nav) dive: f64,
    pub(crate) swims_up: bool,
    pub(crate) flies: bool,
    pub(in crate::nav) preferences: Preferences,
}

/// Costs that change which path is cheapest, but not where the body can go.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::nav) struct Preferences {
    rise: f64,
    drop: f64,
    edge: f64,
}

/// All that plain cubes and water can tell of a body. Many sizes come to the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BodyClass {
    /// The measures, in whole cells.
    pub(crate) width: u8,
    pub(crate) height: u8,
    pub(super) step: u16,
    pub(super) fall: u16,
    pub(super) swims: bool,
    pub(super) kind: CreatureKind,
    pub(crate) jump: u8,
    /// Its height with the headroom of a jump. 0 if it does not jump.
    pub(super) jump_height: u8,
    /// It drops farther into water than onto land.
    pub(super) dives: bool,
    pub(super) swims_up: bool,
    pub(super) flies: bool,
}

/// `ceil` for a positive value. The real one is a function call on x86-64.
fn round_up(value: f64) -> i32 {
    let whole = value as i32;
    whole + i32::from(f64::from(whole) < value)
}

/// A measure of a body is out of range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{name} must be {expected}, not {value}")]
pub struct BodyError {
    name: &'static str,
    expected: String,
    value: String,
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
    Err(BodyError { name, expected, value: value.to_string() })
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
            jump: 0,
            dive: 0.0,
            swims_up: false,
            flies: false,
            preferences: Preferences::default(),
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

    /// Sets the widest gap that it jumps, in cells.
    ///
    /// # Errors
    /// It is more than 4.
    pub fn with_jump(self, cells: u32) -> Result<Self, BodyError> {
        Ok(Self { jump: checked("jump", cells.into(), 0.0..=MAX_JUMP.into())? as u8, ..self })
    }

    /// Sets the greatest drop into deep water. Less than its [fall](Self::fall) counts as that.
    ///
    /// # Errors
    /// It is negative.
    pub fn with_dive(self, dive: f64) -> Result<Self, BodyError> {
        Ok(Self { dive: checked("dive", dive, 0.0..=f64::INFINITY)?, ..self })
    }

    /// Sets whether it flies. A flier makes no other kind of move.
    ///
    /// # Errors
    /// It is a sea creature.
    pub fn with_flight(self, flies: bool) -> Result<Self, BodyError> {
        if flies && self.lives_in_water() {
            let expected = "false for a sea creature".into();
            return Err(BodyError { name: "flies", expected, value: flies.to_string() });
        }
        Ok(Self { flies, ..self })
    }

    /// Sets what a move or a jump costs on top, for each block by which it ends higher.
    ///
    /// # Errors
    /// It is not from 0 to 10,000.
    pub fn with_rise_cost(mut self, cost: f64) -> Result<Self, BodyError> {
        self.preferences.rise = checked("riseCost", cost, 0.0..=MAX_PREFERENCE)?;
        Ok(self)
    }

    /// Sets what a move or a jump costs on top, for each block by which it ends lower.
    ///
    /// # Errors
    /// It is not from 0 to 10,000.
    pub fn with_drop_cost(mut self, cost: f64) -> Result<Self, BodyError> {
        self.preferences.drop = checked("dropCost", cost, 0.0..=MAX_PREFERENCE)?;
        Ok(self)
    }

    /// Sets what a move costs on top if it ends beside lava, fire, or a drop beyond its fall.
    ///
    /// # Errors
    /// It is not from 0 to 10,000.
    pub fn with_edge_cost(mut self, cost: f64) -> Result<Self, BodyError> {
        self.preferences.edge = checked("edgeCost", cost, 0.0..=MAX_PREFERENCE)?;
        Ok(self)
    }

    /// Sets whether it floats across deep water. One that does not cannot swim up either.
    pub fn swims(self, swims: bool) -> Self {
        Self { swims, swims_up: self.swims_up && swims, ..self }
    }

    /// Sets whether it swims under water, and straight up and down. One that does also swims.
    pub fn swims_up(self, swims_up: bool) -> Self {
        Self { swims_up, swims: self.swims || swims_up, ..self }
    }

    /// Sets whether it uses ladders.
    pub fn climbs(self, climbs: bool) -> Self {
        Self { climbs, ..self }
    }

    /// Sets whether it opens doors, gates and trapdoors on its way.
    pub fn opens_doors(self, opens_doors: bool) -> Self {
        Self { opens_doors, ..self }
    }

    /// Sets which of the blocks' costs it pays, and whether it lives in water. One that does
    /// cannot fly.
    pub fn of_kind(self, kind: CreatureKind) -> Self {
        Self { kind, flies: self.flies && kind != CreatureKind::Sea, ..self }
    }

    /// The side of its footprint.
    pub fn width(&self) -> f64 {
        self.width
    }

    /// From its feet to the top of its head.
    pub fn height(&self) -> f64 {
        self.height
    }

    /// See [`with_step`](Self::with_step).
    pub fn step(&self) -> f64 {
        self.step
    }

    /// See [`with_fall`](Self::with_fall).
    pub fn fall(&self) -> f64 {
        self.fall
    }

    /// See [`with_jump`](Self::with_jump).
    pub fn jump(&self) -> u32 {
        self.jump.into()
    }

    /// See [`with_dive`](Self::with_dive).
    pub fn dive(&self) -> f64 {
        self.dive.max(self.fall)
    }

    /// See [`with_rise_cost`](Self::with_rise_cost).
    pub fn rise_cost(&self) -> f64 {
        self.preferences.rise
    }

    /// See [`with_drop_cost`](Self::with_drop_cost).
    pub fn drop_cost(&self) -> f64 {
        self.preferences.drop
    }

    /// See [`with_edge_cost`](Self::with_edge_cost).
    pub fn edge_cost(&self) -> f64 {
        self.preferences.edge
    }

    /// See [`with_flight`](Self::with_flight).
    pub fn can_fly(&self) -> bool {
        self.flies
    }

    /// See [`swims_up`](Self::swims_up).
    pub fn can_swim_up(&self) -> bool {
        self.swims_up
    }

    /// See [`swims`](Self::swims).
    pub fn can_swim(&self) -> bool {
        self.swims
    }

    /// See [`climbs`](Self::climbs).
    pub fn can_climb(&self) -> bool {
        self.climbs
    }

    /// See [`opens_doors`](Self::opens_doors).
    pub fn can_open_doors(&self) -> bool {
        self.opens_doors
    }

    /// See [`of_kind`](Self::of_kind).
    pub fn kind(&self) -> CreatureKind {
        self.kind
    }

    pub(crate) fn class(&self) -> BodyClass {
        BodyClass {
            width: self.cells() as u8,
            height: round_up(self.height - EPSILON) as u8,
            step: (self.step + EPSILON) as u16,
            fall: (self.fall + EPSILON) as u16,
            swims: self.swims,
            kind: self.kind,
            jump: self.jump,
            jump_height: match self.jump {
                0 => 0,
                _ => round_up(self.height + JUMP_HEADROOM - EPSILON) as u8,
            },
            dives: self.dive > self.fall,
            swims_up: self.swims_up,
            flies: self.flies,
        }
    }

    pub(crate) fn has_preferences(&self) -> bool {
        self.preferences != Preferences::default()
    }

    /// A search adds preferences to the cached costs, so bodies that differ only in them share
    /// tiles and landmarks.
    pub(in crate::nav) fn without_preferences(&self) -> Self {
        Self { preferences: Preferences::default(), ..*self }
    }

    /// How many columns away its longest move ends.
    pub(crate) fn longest_move(&self) -> i32 {
        1 + i32::from(self.jump)
    }

    /// Whether any of its moves may lead straight up or down.
    pub(super) fn moves_vertically(&self) -> bool {
        self.climbs || self.roams_under_water()
    }

    pub(crate) fn lives_in_water(&self) -> bool {
        self.kind == CreatureKind::Sea
    }

    /// It has a stance in every cell of deep water, where others have one in each column.
    pub(crate) fn roams_under_water(&self) -> bool {
        self.swims_up || self.lives_in_water()
    }

    /// A stance is centred on this many cells a side.
    pub(crate) fn cells(&self) -> i32 {
        round_up(self.width - 2.0 * EPSILON)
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
            (from[1] - 2.0 * self.dive().max(0.5), from[1] + 2.0 * self.step_in(true));
        self.bounds(from).union(&self.bounds([x, from[1], z])).between(bottom, top + self.height)
    }
}

//! AI tasks, as a creature's JSON lists them, and the brain that schedules them.

mod brain;
mod config;
mod flee;
mod idle;
mod melee;
mod seek;
mod targets;
mod wander;

use std::time::Duration;

pub(super) use brain::Brain;
pub(crate) use config::TaskConfig;
use glam::DVec3;

use super::Key;
use super::crowd::{Crowd, Sighting};
use super::traveller::Traveller;
use crate::nav::{Body, Piece};
use crate::world::{Blocks, Random};

/// One kind of behaviour with its settings, shared by every creature of a type.
trait AiTask: Send + Sync {
    /// Whether it uses the creature's one traveller.
    fn travels(&self) -> bool;

    /// Its start test. It must not act, since the task that it would cancel still runs.
    fn consider(&self, memory: &Memory, senses: &mut Senses) -> Option<Run>;

    /// Called once after `consider` has said yes.
    fn begin(&self, _run: &mut Run, _senses: &mut Senses) {}

    /// Called every tick, from the one in which it begins.
    fn step(&self, run: &mut Run, memory: &mut Memory, senses: &mut Senses) -> Step;
}

enum Step {
    Continue,
    Done,
    /// It has failed, and should not be tried again for this long.
    GiveUp(Duration),
}

/// The state of one task while it runs.
#[derive(Default)]
struct Run {
    ends_at: Duration,
    /// When it next may, or must, do something.
    acts_at: Duration,
    target: Key,
    /// The place that it is heading for, or away from.
    aim: DVec3,
    distance: f64,
}

/// What a creature keeps between tasks.
struct Memory {
    home: DVec3,
    /// The share of its wander range that it tries. Goals out of reach shrink it.
    roaming: f64,
    attacker: Option<(Key, Duration)>,
}

/// What a task can see and do.
pub(super) struct Senses<'a> {
    pub(super) own: &'a Sighting,
    pub(super) body: &'a Body,
    pub(super) traveller: &'a mut Traveller,
    /// False during the cooldown after failed searches.
    pub(super) may_travel: bool,
    pub(super) crowd: &'a Crowd,
    pub(super) blocks: &'a Blocks,
    pub(super) pieces: &'a mut Vec<Piece>,
    pub(super) random: &'a mut Random,
    pub(super) blows: &'a mut Vec<Blow>,
    pub(super) now: Duration,
}

pub(super) struct Blow {
    pub(super) attacker: Key,
    pub(super) victim: Key,
    pub(super) damage: f64,
}

/// A time from a creature's JSON. Anything beyond a year is as good as endless.
fn millis(count: f64) -> Duration {
    Duration::from_secs_f64((count / 1000.0).clamp(0.0, 3.2e7))
}

/// Blocks a second for a `movespeed`.
fn speed(movespeed: f64) -> f64 {
    (movespeed * 140.0).clamp(0.05, 60.0)
}

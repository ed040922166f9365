//! AI tasks, as a creature's JSON lists them, and the brain that schedules them.

mod brain;
mod conditions;
mod config;
mod eat;
mod emotions;
mod flee;
mod follow;
mod idle;
mod leave_water;
mod melee;
mod scripted;
mod seek;
mod targets;
mod wander;

use std::time::Duration;

pub(super) use brain::Brain;
pub(crate) use conditions::hour_of_day;
pub(crate) use config::TaskConfig;
pub(crate) use emotions::Emotion;
use glam::DVec3;
pub(crate) use scripted::ScriptCall;

use super::Key;
use super::crowd::{Crowd, Sighting};
use super::traveller::{Errand, Traveller};
use crate::nav::{Body, Piece};
use crate::world::{Block, Blocks, Cell, Random};

/// How often a running task looks at a creature that it is about.
const GLANCE: Duration = Duration::from_millis(150);

/// One kind of behaviour with its settings, shared by every creature of a type.
trait AiTask: Send + Sync {
    /// Whether it uses the creature's one traveller.
    fn travels(&self) -> bool;

    /// What its start test looks for, to follow "needs". Only tasks that travel are asked.
    fn needs(&self) -> String {
        "its turn".into()
    }

    /// Its own factor on the chance, each tick, that its start test is run.
    fn chance(&self) -> f64 {
        1.0
    }

    /// The least time between two start tests.
    fn pause_between_tests(&self) -> Duration {
        Duration::ZERO
    }

    /// Its start test. It must not act, since the task that it would cancel still runs.
    fn consider(&self, memory: &Memory, senses: &mut Senses) -> Option<Run>;

    /// Called once after `consider` has said yes.
    fn begin(&self, _run: &mut Run, _senses: &mut Senses) {}

    /// Called in the tick in which it begins, at `next_step`, at the run's end, when the errand
    /// is over or the creature is hurt, and whenever else the brain is awake.
    fn step(&self, run: &mut Run, memory: &mut Memory, senses: &mut Senses) -> Step;

    /// When it next has to look at the world of its own accord.
    fn next_step(&self, _run: &Run, _now: Duration) -> Duration {
        Duration::MAX
    }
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
    mood: emotions::Mood,
    /// It has just finished a meal.
    fed: bool,
}

impl Memory {
    fn was_hurt_since(&self, time: Duration) -> bool {
        self.attacker.is_some_and(|(_, at)| at >= time)
    }
}

/// What a task can see and do.
pub(super) struct Senses<'a> {
    pub(super) script_calls: &'a mut Vec<ScriptCall>,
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

impl Senses<'_> {
    fn feet(&self) -> Cell {
        Cell::containing(self.own.position.into())
    }

    fn is_in_water(&self) -> bool {
        self.blocks.get(self.feet()).is_some_and(|block| block.shape().is_water())
    }

    fn walk_to(&mut self, aim: DVec3, tolerance: u32, search_depth: u32, movespeed: f64) {
        self.traveller.go(Errand {
            goal: Cell::containing(aim.into()).into(),
            tolerance,
            search_depth,
            speed: speed(movespeed),
        });
    }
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

/// Whether a code without its domain is in a list of exact codes and of prefixes that end in `*`.
fn is_listed(list: &[String], code: &str) -> bool {
    list.iter().map(|entry| entry.rsplit(':').next().unwrap_or_default()).any(|entry| {
        match entry.strip_suffix('*') {
            Some(prefix) => {
                code.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
            }
            None => code.eq_ignore_ascii_case(entry),
        }
    })
}

fn is_block_listed(list: &[String], block: &Block) -> bool {
    is_listed(list, block.code().rsplit(':').next().unwrap_or_default())
}

/// Blocks a second for a `movespeed`.
fn speed(movespeed: f64) -> f64 {
    movespeed * 140.0
}

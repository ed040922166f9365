//! AI tasks, as a creature's JSON lists them, and the brain that schedules them.
//!
//! Each task has a file, and a line in `config::read_task`. Many have two sets of keys: the
//! classic ones, and those of the task that the game rewrote under a code ending in `-r`.

mod brain;
mod circle;
mod conditions;
mod config;
mod emotions;
mod flee;
mod fly_wander;
mod follow;
mod idle;
mod leave_water;
mod melee;
mod return_to_water;
mod scripted;
mod seek;
mod stay_in_range;
mod swoop;
mod tags;
mod targets;
mod time_frames;
mod visit_block;
mod wander;

use std::time::Duration;

pub(super) use brain::Brain;
pub(crate) use config::TaskConfig;
pub(crate) use emotions::Emotion;
use glam::DVec3;
pub(crate) use scripted::ScriptCall;
pub(crate) use tags::read_tags;
pub(crate) use targets::TargetType;

use super::EntityKey;
use super::daylight::light_level;
use super::ground::air_point;
use super::navigation::{MoveGoal, MoveResult, Navigator};
use super::spatial_grid::{GridEntry, SpatialGrid};
use crate::nav::{Body, Collider};
use crate::pathfinding::Goal;
use crate::util::Random;
use crate::world::{Block, Blocks, Cell};

/// How often a running task checks where its target is.
const TARGET_CHECK_INTERVAL: Duration = Duration::from_millis(150);

/// The least share of its range that a wandering creature uses.
const LEAST_ROAMING: f64 = 0.125;

/// One kind of behaviour with its settings, shared by every creature of a type.
trait AiTask: Send + Sync {
    /// Whether the task moves the creature. Only one such task runs at a time.
    fn travels(&self) -> bool;

    /// Why a body cannot do it, if it cannot.
    fn unfit_for(&self, _body: &Body) -> Option<&'static str> {
        None
    }

    /// What the start test looks for, for a sentence such as "wander needs …". Only tasks that
    /// travel are asked.
    fn needs(&self) -> String {
        "its turn".into()
    }

    /// The task's own factor on `executionChance`.
    fn chance(&self) -> f64 {
        1.0
    }

    /// The least pause after it ends.
    fn least_cooldown(&self) -> Duration {
        Duration::ZERO
    }

    /// The least time between two start tests.
    fn pause_between_tests(&self) -> Duration {
        Duration::ZERO
    }

    /// Whether it takes up a target that a member of the herd has raised the alarm about.
    fn answers_alarms(&self) -> bool {
        false
    }

    /// The start test. It must change nothing, since the task that this one would cancel is still
    /// running.
    fn consider(&self, memory: &Memory, context: &mut TaskContext) -> Option<TaskRun>;

    /// Called once after `consider` has said yes.
    fn begin(&self, _run: &mut TaskRun, _context: &mut TaskContext) {}

    /// Called in the tick in which it begins, at `next_step`, at the run's end, when the move goal
    /// is over or the creature is hurt, and whenever else the brain is awake.
    fn step(&self, run: &mut TaskRun, memory: &mut Memory, context: &mut TaskContext)
    -> TaskStatus;

    /// When `step` has to be called next, if nothing else wakes the brain.
    fn next_step(&self, _run: &TaskRun, _now: Duration) -> Duration {
        Duration::MAX
    }
}

enum TaskStatus {
    Continue,
    Done,
    /// It is over, and should not be tried again for this long.
    DoneFor(Duration),
}

/// The state of one task while it runs.
#[derive(Default)]
struct TaskRun {
    ends_at: Duration,
    /// A time whose meaning is the task's own, such as when a blow lands or a meal ends.
    acts_at: Duration,
    target: EntityKey,
    /// The place that it is heading for, or away from.
    aim: DVec3,
    distance: f64,
    started_at: Duration,
    /// It has left its first goal for its second, as when a hunter gives up and flees.
    is_retreating: bool,
    /// On a circle: the direction from the centre to the point that it is heading for, in radians,
    /// and how many points of the lap it has passed.
    bearing: f32,
    points_passed: u8,
}

/// What a creature keeps between tasks.
struct Memory {
    home: DVec3,
    /// The share of its wander range that the creature uses. Each goal that it cannot reach shrinks
    /// the share, so a penned creature learns to stay near.
    roaming: f64,
    /// Who last hurt the creature, and when.
    attacker: Option<(EntityKey, Duration)>,
    /// The target that a member of its herd has just raised the alarm about.
    alarm: Option<EntityKey>,
    mood: emotions::Mood,
    /// It has just finished a meal.
    fed: bool,
}

impl Memory {
    /// Who has hurt the creature in the last 30 seconds.
    fn recent_attacker(&self, now: Duration) -> Option<EntityKey> {
        let (attacker, at) = self.attacker?;
        (now < at + Duration::from_secs(30)).then_some(attacker)
    }

    /// Ends a wander once its move goal is over, and learns from that how far to roam.
    fn end_wander(&mut self, navigator: &Navigator) -> TaskStatus {
        let Some(result) = navigator.result() else { return TaskStatus::Continue };
        let factor = if result == MoveResult::Arrived { 1.5 } else { 0.5 };
        self.roaming = (self.roaming * factor).clamp(LEAST_ROAMING, 1.0);
        TaskStatus::Done
    }

    fn was_hurt_since(&self, time: Duration) -> bool {
        self.attacker.is_some_and(|(_, at)| at >= time)
    }
}

/// What a task can see and do.
pub(super) struct TaskContext<'a> {
    pub(super) script_calls: &'a mut Vec<ScriptCall>,
    pub(super) own: &'a GridEntry,
    pub(super) body: &'a Body,
    pub(super) navigator: &'a mut Navigator,
    /// False during the cooldown after failed searches.
    pub(super) may_travel: bool,
    pub(super) grid: &'a SpatialGrid,
    pub(super) blocks: &'a Blocks,
    pub(super) colliders: &'a mut Vec<Collider>,
    pub(super) random: &'a mut Random,
    /// Each with the creature that causes it.
    pub(super) effects: &'a mut Vec<(EntityKey, Effect)>,
    pub(super) sea_level: i32,
    pub(super) now: Duration,
}

impl TaskContext<'_> {
    fn feet(&self) -> Cell {
        Cell::containing(self.own.position.into())
    }

    fn is_in_water(&self) -> bool {
        self.blocks.get(self.feet()).is_some_and(|block| block.shape().is_water())
    }

    fn light_level(&self) -> f64 {
        light_level(self.blocks, self.feet(), self.now)
    }

    /// The flier's stance `height` above the ground at a place.
    fn air_point(&self, place: DVec3, height: f64) -> Option<DVec3> {
        air_point(self.blocks, self.body, Cell::containing(place.into()), height)
    }

    fn cause(&mut self, effect: Effect) {
        self.effects.push((self.own.key, effect));
    }

    /// Heads for the nearest place that is at least `distance` from `threat`.
    fn walk_away(&mut self, threat: DVec3, distance: f64, search_depth: u32, movespeed: f64) {
        let goal = Goal::AwayFrom(Cell::containing(threat.into()), distance);
        self.navigator.go(MoveGoal::new(goal, 0, search_depth, speed(movespeed)));
    }

    fn walk_to(&mut self, aim: DVec3, tolerance: u32, search_depth: u32, movespeed: f64) {
        let goal = Cell::containing(aim.into()).into();
        self.navigator.go(MoveGoal::new(goal, tolerance, search_depth, speed(movespeed)));
    }
}

/// What a task does to entities. It is applied after all brains have run.
pub(super) enum Effect {
    Attack { victim: EntityKey, damage: f64 },
    AlarmHerd { target: EntityKey, range: f64 },
    Teleport(DVec3),
}

/// Which keys and defaults a task's entry has.
#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Classic,
    /// That of the tasks whose codes end in `-r`.
    Rewritten,
}

impl Dialect {
    /// One of two keys or defaults. A task asks only for its own dialect's keys, because `check`
    /// reports the others as ignored.
    fn pick<T>(self, classic: T, rewritten: T) -> T {
        if self == Self::Classic { classic } else { rewritten }
    }
}

/// A time in milliseconds from a mod, clamped to between 0 and a year.
fn millis(count: f64) -> Duration {
    // A draw between two infinite times is not a number, and `min` makes that a year too.
    let seconds = (count / 1000.0).min(3.2e7);
    Duration::from_secs_f64(seconds.max(0.0))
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

fn needs_flight(body: &Body) -> Option<&'static str> {
    (!body.flies).then_some("the creature does not fly")
}

/// Blocks a second for a `movespeed`.
fn speed(movespeed: f64) -> f64 {
    movespeed * 140.0
}

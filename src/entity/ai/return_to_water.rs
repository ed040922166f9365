//! `fishoutofwater`: a stranded fish flops over land to the nearest water.

use std::time::Duration;

use super::{AiTask, Memory, TaskContext, TaskRun, TaskStatus, speed};
use crate::entity::navigation::{MoveGoal, MoveResult};
use crate::input::{InputError, JsonNode};
use crate::nav::Body;
use crate::pathfinding::Goal;
use crate::world::Cell;

/// How far it looks for water: to each side, and down.
const RANGE: i32 = 12;
const DEPTH: i32 = 4;
/// The search chooses among this many of the nearest cells of water.
const MAX_GOALS: usize = 64;
const SEARCH_DEPTH: u32 = 1000;
const PAUSE_BETWEEN_TESTS: Duration = Duration::from_millis(500);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(4);

pub(super) struct ReturnToWater {
    movespeed: f64,
}

impl ReturnToWater {
    pub(super) fn read(node: &JsonNode) -> Result<Self, InputError> {
        Ok(Self { movespeed: node.field("movespeed")?.unwrap_or(0.03) })
    }
}

/// The nearest cells at the surface of any water.
fn nearest_water(context: &TaskContext) -> Vec<Cell> {
    let here = context.feet();
    let is_water = |cell| context.blocks.get(cell).is_some_and(|block| block.shape().is_water());
    let around = here.offset(-RANGE, -DEPTH, -RANGE).through(here.offset(RANGE, 1, RANGE));
    let mut cells: Vec<_> =
        around.filter(|cell| is_water(*cell) && !is_water(cell.offset(0, 1, 0))).collect();
    cells.sort_by_key(|cell| (cell.x - here.x).pow(2) + (cell.z - here.z).pow(2));
    cells.truncate(MAX_GOALS);
    cells
}

impl AiTask for ReturnToWater {
    fn travels(&self) -> bool {
        true
    }

    fn unfit_for(&self, body: &Body) -> Option<&'static str> {
        (!body.lives_in_water()).then_some("the creature does not live in water")
    }

    fn needs(&self) -> String {
        format!("to be stranded within {RANGE} blocks of water")
    }

    fn pause_between_tests(&self) -> Duration {
        PAUSE_BETWEEN_TESTS
    }

    fn consider(&self, _memory: &Memory, context: &mut TaskContext) -> Option<TaskRun> {
        let is_due = !context.is_in_water() && !nearest_water(context).is_empty();
        is_due.then(|| TaskRun { ends_at: Duration::MAX, ..TaskRun::default() })
    }

    fn begin(&self, _run: &mut TaskRun, context: &mut TaskContext) {
        let goal = Goal::AnyOf(nearest_water(context));
        let move_goal = MoveGoal::new(goal, 0, SEARCH_DEPTH, speed(self.movespeed));
        context.navigator.go(MoveGoal { is_overland: true, ..move_goal });
    }

    fn step(
        &self,
        _run: &mut TaskRun,
        _memory: &mut Memory,
        context: &mut TaskContext,
    ) -> TaskStatus {
        match context.navigator.result() {
            None => TaskStatus::Continue,
            Some(MoveResult::Arrived) => TaskStatus::Done,
            Some(_) => TaskStatus::DoneFor(PAUSE_AFTER_FAILURE),
        }
    }
}

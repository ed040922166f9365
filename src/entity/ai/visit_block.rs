//! `seekfoodandeat` and `seekblockandlay`: walks to a block of food, or a nest, and stays a
//! moment. There are no items, so nothing is used up and no egg is left.

use std::time::Duration;

use super::{AiTask, Dialect, Memory, TaskContext, TaskRun, TaskStatus, is_block_listed, millis};
use crate::entity::TICK_SECONDS;
use crate::entity::daylight::SECONDS_PER_HOUR;
use crate::entity::navigation::MoveResult;
use crate::input::{InputError, JsonNode};
use crate::world::{Block, Cell, Section};

const FOOD: [&str; 5] =
    ["trough-*", "crop-*", "smallberrybush-*", "bigberrybush-*", "fruitingbush-*"];
const NESTS: [&str; 2] = ["henbox*", "nestbox*"];
const MAX_RANGE: f64 = 128.0;
const SEARCH_DEPTH: u32 = 1000;
/// The average time between two looks for a block, unless the task says otherwise.
const LOOK_INTERVAL_MS: f64 = 15_000.0;

pub(super) struct VisitBlock {
    purpose: VisitPurpose,
    codes: Vec<String>,
    movespeed: f64,
    range: f64,
    stay: Duration,
    look_interval_ms: f64,
}

#[derive(PartialEq)]
enum VisitPurpose {
    Eat,
    Lay,
}

impl VisitBlock {
    pub(super) fn read_food(node: &JsonNode, dialect: Dialect) -> Result<Self, InputError> {
        let number = |key, default: f64| node.field(key).map(|value| value.unwrap_or(default));
        let (seconds, range, look_interval_ms) = match dialect {
            Dialect::Classic => (number("eatTime", 1.5)?, 48.0, LOOK_INTERVAL_MS),
            Dialect::Rewritten => (
                number("eatTimeSec", 1.5)?,
                number("poiSearchRange", 48.0)?,
                number("poiSearchCooldown", LOOK_INTERVAL_MS)?,
            ),
        };
        Ok(Self {
            purpose: VisitPurpose::Eat,
            codes: node.field("foodBlocks")?.unwrap_or_else(|| FOOD.map(String::from).into()),
            movespeed: number("movespeed", 0.02)?,
            range: range.clamp(0.0, MAX_RANGE),
            stay: millis(seconds * 1000.0),
            look_interval_ms,
        })
    }

    pub(super) fn read_nest(node: &JsonNode) -> Result<Self, InputError> {
        Ok(Self {
            purpose: VisitPurpose::Lay,
            codes: node.field("nestBlocks")?.unwrap_or_else(|| NESTS.map(String::from).into()),
            movespeed: node.field("movespeed")?.unwrap_or(0.02),
            range: 42.0,
            stay: millis(node.field("layTime")?.unwrap_or(1.5) * 1000.0),
            look_interval_ms: LOOK_INTERVAL_MS,
        })
    }

    /// Palettes tell which sections hold any such block, so only the nearest of those are read.
    fn nearest_block(&self, context: &TaskContext) -> Option<Cell> {
        const SECTIONS_READ: usize = 4;
        let (here, size) = (context.feet(), Section::SIZE);
        let is_wanted = |block: &Block| is_block_listed(&self.codes, block);
        let distance = |cell: &Cell| {
            (cell.x - here.x).pow(2) + (cell.y - here.y).pow(2) + (cell.z - here.z).pow(2)
        };
        let has_any = |cell: &Cell| {
            context
                .blocks
                .section(*cell)
                .is_some_and(|section| section.palette().iter().any(is_wanted))
        };
        let reach = (self.range / f64::from(size)).ceil() as i32;
        let steps = Cell::new(-reach, -1, -reach).through(Cell::new(reach, 1, reach));
        let sections = steps.map(|step| here.offset(step.x * size, step.y * size, step.z * size));
        let mut sections: Vec<_> = sections.filter(has_any).collect();
        sections.sort_by_key(distance);
        sections.into_iter().take(SECTIONS_READ).map(Cell::section_origin).find_map(|origin| {
            let cells = origin.through(origin.offset(size - 1, size - 1, size - 1));
            let wanted = cells.filter(|cell| context.blocks.get(*cell).is_some_and(is_wanted));
            wanted
                .min_by_key(distance)
                .filter(|cell| f64::from(distance(cell)).sqrt() <= self.range)
        })
    }
}

impl AiTask for VisitBlock {
    fn travels(&self) -> bool {
        true
    }

    fn chance(&self) -> f64 {
        TICK_SECONDS * 1000.0 / self.look_interval_ms.max(1000.0)
    }

    fn needs(&self) -> String {
        let wanted = if self.purpose == VisitPurpose::Eat { "a block of food" } else { "a nest" };
        format!("{wanted} within about {} blocks", self.range)
    }

    fn consider(&self, _memory: &Memory, context: &mut TaskContext) -> Option<TaskRun> {
        let aim = self.nearest_block(context)?.centre().into();
        Some(TaskRun { ends_at: Duration::MAX, acts_at: Duration::MAX, aim, ..TaskRun::default() })
    }

    fn begin(&self, run: &mut TaskRun, context: &mut TaskContext) {
        context.walk_to(run.aim, 1, SEARCH_DEPTH, self.movespeed);
    }

    fn next_step(&self, run: &TaskRun, _now: Duration) -> Duration {
        run.acts_at
    }

    fn step(
        &self,
        run: &mut TaskRun,
        memory: &mut Memory,
        context: &mut TaskContext,
    ) -> TaskStatus {
        match context.navigator.result() {
            None => return TaskStatus::Continue,
            Some(MoveResult::Arrived) => run.acts_at = run.acts_at.min(context.now + self.stay),
            Some(_) => return TaskStatus::Done,
        }
        match self.purpose {
            _ if context.now < run.acts_at => TaskStatus::Continue,
            VisitPurpose::Eat => {
                memory.fed = true;
                TaskStatus::Done
            }
            // In the game hunger limits laying. Here it is one egg a day.
            VisitPurpose::Lay => {
                TaskStatus::DoneFor(Duration::from_secs_f64(24.0 * SECONDS_PER_HOUR))
            }
        }
    }
}

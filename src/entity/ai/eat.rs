//! `seekfoodandeat`: walks to a block of food and stays a moment. There are no items, so
//! nothing is used up.

use std::time::Duration;

use serde::Deserialize;

use super::{AiTask, Memory, Run, Senses, Step, is_block_listed, millis};
use crate::entity::TICKS_PER_SECOND;
use crate::entity::traveller::Finish;
use crate::world::{Block, Cell};

/// It looks about once in this many seconds.
const LOOK_INTERVAL: f64 = 15.0;
/// In sections, to each side.
const RANGE: i32 = 3;
const SEARCH_DEPTH: u32 = 1000;

#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Eat {
    movespeed: f64,
    /// In seconds.
    eat_time: f64,
    food_blocks: Vec<String>,
}

impl Default for Eat {
    fn default() -> Self {
        let food_blocks =
            ["trough-*", "crop-*", "smallberrybush-*", "bigberrybush-*", "fruitingbush-*"]
                .map(String::from);
        Self { movespeed: 0.02, eat_time: 1.5, food_blocks: food_blocks.into() }
    }
}

impl Eat {
    /// Palettes tell which sections hold any food, so only the nearest of those is read.
    fn nearest_food(&self, senses: &Senses) -> Option<Cell> {
        let (here, is_food) =
            (senses.feet(), |block: &Block| is_block_listed(&self.food_blocks, block));
        let distance = |cell: &Cell| {
            (cell.x - here.x).pow(2) + (cell.y - here.y).pow(2) + (cell.z - here.z).pow(2)
        };
        let around = Cell::new(-RANGE, -1, -RANGE).through(Cell::new(RANGE, 1, RANGE));
        let stocked =
            around.map(|step| here.offset(step.x * 16, step.y * 16, step.z * 16)).filter(|cell| {
                senses
                    .blocks
                    .section(*cell)
                    .is_some_and(|section| section.palette().iter().any(is_food))
            });
        let corner = stocked
            .min_by_key(distance)
            .map(|cell| Cell::new(cell.x & !15, cell.y & !15, cell.z & !15))?;
        corner
            .through(corner.offset(15, 15, 15))
            .filter(|cell| senses.blocks.get(*cell).is_some_and(is_food))
            .min_by_key(distance)
    }
}

impl AiTask for Eat {
    fn travels(&self) -> bool {
        true
    }

    fn chance(&self) -> f64 {
        1.0 / (LOOK_INTERVAL * f64::from(TICKS_PER_SECOND))
    }

    fn needs(&self) -> String {
        format!("a block of food within about {} blocks", RANGE * 16)
    }

    fn consider(&self, _memory: &Memory, senses: &mut Senses) -> Option<Run> {
        let food = self.nearest_food(senses)?;
        Some(Run {
            ends_at: Duration::MAX,
            acts_at: Duration::MAX,
            aim: food.centre().into(),
            ..Run::default()
        })
    }

    fn begin(&self, run: &mut Run, senses: &mut Senses) {
        senses.walk_to(run.aim, 1, SEARCH_DEPTH, self.movespeed);
    }

    fn next_step(&self, run: &Run, _now: Duration) -> Duration {
        run.acts_at
    }

    fn step(&self, run: &mut Run, memory: &mut Memory, senses: &mut Senses) -> Step {
        match senses.traveller.finish() {
            None => return Step::Continue,
            Some(Finish::Arrived) => {
                run.acts_at = run.acts_at.min(senses.now + millis(self.eat_time * 1000.0))
            }
            Some(_) => return Step::Done,
        }
        memory.fed = senses.now >= run.acts_at;
        if memory.fed { Step::Done } else { Step::Continue }
    }
}

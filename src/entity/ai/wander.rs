//! `wander`: strolls to a dry place nearby, or swims to a wet one, by a path from the queue.

use std::time::Duration;

use glam::DVec3;
use serde::Deserialize;

use super::{AiTask, Memory, Run, Senses, Step};
use crate::entity::ground::dry_point;
use crate::entity::traveller::Finish;
use crate::world::Cell;

const TRIES: usize = 9;
const LEAST_ROAMING: f64 = 0.125;

#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Wander {
    movespeed: f64,
    wander_range_min: f64,
    wander_range_max: f64,
    max_height: f64,
    max_distance_to_spawn: Option<f64>,
    search_depth: u32,
}

impl Default for Wander {
    fn default() -> Self {
        Self {
            movespeed: 0.03,
            wander_range_min: 3.0,
            wander_range_max: 30.0,
            max_height: 7.0,
            max_distance_to_spawn: None,
            search_depth: 3500,
        }
    }
}

impl AiTask for Wander {
    fn travels(&self) -> bool {
        true
    }

    fn needs(&self) -> String {
        format!("its turn and a place to stand within {} blocks", self.wander_range_max)
    }

    fn consider(&self, memory: &Memory, senses: &mut Senses) -> Option<Run> {
        let here = senses.own.position;
        let leash = self.max_distance_to_spawn.unwrap_or(f64::MAX).max(here.distance(memory.home));
        // In the middle of a lake no dry place is in the usual range, and in a pond no wet one.
        let last_scale = if senses.body.lives_in_water() { LEAST_ROAMING } else { 2.0 };
        let aim = (0..TRIES).find_map(|attempt| {
            let scale = if attempt + 1 < TRIES { memory.roaming } else { last_scale };
            let [x, z] =
                senses.random.offset(self.wander_range_min * scale, self.wander_range_max * scale);
            let depth = if senses.body.lives_in_water() { self.max_height / 2.0 } else { 0.0 };
            let spot = Some(here + DVec3::new(x, senses.random.between(-depth, depth), z))
                .filter(|spot| spot.distance(memory.home) <= leash)?;
            dry_point(
                senses.blocks,
                senses.body,
                Cell::containing(spot.into()),
                self.max_height,
                senses.pieces,
            )
        })?;
        Some(Run { ends_at: Duration::MAX, aim, ..Run::default() })
    }

    fn begin(&self, run: &mut Run, senses: &mut Senses) {
        senses.walk_to(run.aim, 0, self.search_depth, self.movespeed);
    }

    fn step(&self, _run: &mut Run, memory: &mut Memory, senses: &mut Senses) -> Step {
        let Some(finish) = senses.traveller.finish() else { return Step::Continue };
        let factor = if finish == Finish::Arrived { 1.5 } else { 0.5 };
        memory.roaming = (memory.roaming * factor).clamp(LEAST_ROAMING, 1.0);
        Step::Done
    }
}

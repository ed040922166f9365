//! `getoutofwater`: makes for dry ground.

use std::time::Duration;

use glam::DVec3;
use serde::Deserialize;

use super::{AiTask, GLANCE, Memory, Run, Senses, Step};
use crate::entity::ground::dry_point;
use crate::world::Cell;

const TRIES: u32 = 10;
const RANGE: f64 = 25.0;
const SEARCH_DEPTH: u32 = 3500;

#[derive(Deserialize)]
#[serde(default)]
pub(super) struct LeaveWater {
    movespeed: f64,
}

impl Default for LeaveWater {
    fn default() -> Self {
        Self { movespeed: 0.06 }
    }
}

impl AiTask for LeaveWater {
    fn travels(&self) -> bool {
        true
    }

    fn needs(&self) -> String {
        format!("wet feet and a bank within {RANGE} blocks")
    }

    fn consider(&self, _memory: &Memory, senses: &mut Senses) -> Option<Run> {
        let tries = if senses.is_in_water() && !senses.body.lives_in_water() { TRIES } else { 0 };
        let aim = (1..=tries).find_map(|attempt| {
            let [x, z] = senses.random.offset(1.0, RANGE * f64::from(attempt) / f64::from(TRIES));
            let spot = Cell::containing((senses.own.position + DVec3::new(x, 0.0, z)).into());
            dry_point(senses.blocks, senses.body, spot, 3.0, senses.pieces)
        })?;
        Some(Run { ends_at: Duration::MAX, aim, ..Run::default() })
    }

    fn begin(&self, run: &mut Run, senses: &mut Senses) {
        senses.walk_to(run.aim, 0, SEARCH_DEPTH, self.movespeed);
    }

    fn next_step(&self, _run: &Run, now: Duration) -> Duration {
        now + GLANCE
    }

    fn step(&self, _run: &mut Run, _memory: &mut Memory, senses: &mut Senses) -> Step {
        if senses.is_in_water() && senses.traveller.finish().is_none() {
            Step::Continue
        } else {
            Step::Done
        }
    }
}

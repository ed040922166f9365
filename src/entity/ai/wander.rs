//! `wander`: strolls to a dry place nearby, or swims or flies to one, by a path from the queue. The
//! game's `fishmovefast` and `butterflywander` are the same task.

use std::time::Duration;

use glam::DVec3;
use serde::Deserialize;

use super::{AiTask, Dialect, LEAST_ROAMING, Memory, TaskContext, TaskRun, TaskStatus};
use crate::entity::ground::dry_point;
use crate::input::{InputError, JsonNode};
use crate::world::Cell;

const TRIES: usize = 9;
/// How near the points of a butterfly's flight are to each other.
const FLUTTER_RANGE: (f64, f64) = (2.0, 6.0);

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

impl Wander {
    pub(super) fn read(node: &JsonNode, dialect: Dialect) -> Result<Self, InputError> {
        let mut task: Self = node.read("")?;
        // For `wander-r`, 0 is no limit.
        task.max_distance_to_spawn.take_if(|limit| dialect == Dialect::Rewritten && *limit <= 0.0);
        Ok(task)
    }

    pub(super) fn read_butterfly(node: &JsonNode) -> Result<Self, InputError> {
        let (wander_range_min, wander_range_max) = FLUTTER_RANGE;
        let usual = Self::default();
        Ok(Self {
            movespeed: node.field("movespeed")?.unwrap_or(usual.movespeed),
            wander_range_min,
            wander_range_max,
            max_height: node.field("maxHeight")?.unwrap_or(usual.max_height),
            max_distance_to_spawn: node.field("maxDistanceToSpawn")?,
            search_depth: node.field("searchDepth")?.unwrap_or(usual.search_depth),
        })
    }
}

impl AiTask for Wander {
    fn travels(&self) -> bool {
        true
    }

    fn needs(&self) -> String {
        format!("its turn and a place to go within {} blocks", self.wander_range_max)
    }

    fn consider(&self, memory: &Memory, context: &mut TaskContext) -> Option<TaskRun> {
        let here = context.own.position;
        // Beyond its leash it heads home, as in the game. Every other try is a stroll as usual, so
        // that a creature with no way home does not stand still for good.
        let has_strayed =
            self.max_distance_to_spawn.is_some_and(|leash| here.distance(memory.home) > leash);
        if has_strayed && context.random.chance(0.5) {
            return Some(TaskRun {
                ends_at: Duration::MAX,
                aim: memory.home,
                ..TaskRun::default()
            });
        }
        let leash = self.max_distance_to_spawn.unwrap_or(f64::MAX).max(here.distance(memory.home));
        // The last try uses another range: a walker in the middle of a lake has to look further for
        // dry land, and a fish in a pond nearer for water.
        let last_scale = if context.body.lives_in_water() { LEAST_ROAMING } else { 2.0 };
        let aim = (0..TRIES).find_map(|attempt| {
            let scale = if attempt + 1 < TRIES { memory.roaming } else { last_scale };
            let [x, z] =
                context.random.offset(self.wander_range_min * scale, self.wander_range_max * scale);
            let depth = if context.body.lives_in_water() { self.max_height / 2.0 } else { 0.0 };
            let place = here + DVec3::new(x, context.random.between(-depth, depth), z);
            if place.distance(memory.home) > leash {
                return None;
            } else if context.body.flies {
                let height = context.random.between(0.0, self.max_height + 1.0);
                return context.air_point(place, height);
            }
            dry_point(
                context.blocks,
                context.body,
                Cell::containing(place.into()),
                self.max_height,
                context.colliders,
            )
        })?;
        Some(TaskRun { ends_at: Duration::MAX, aim, ..TaskRun::default() })
    }

    fn begin(&self, run: &mut TaskRun, context: &mut TaskContext) {
        context.walk_to(run.aim, 0, self.search_depth, self.movespeed);
    }

    fn step(
        &self,
        _run: &mut TaskRun,
        memory: &mut Memory,
        context: &mut TaskContext,
    ) -> TaskStatus {
        memory.end_wander(context.navigator)
    }
}

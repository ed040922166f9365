//! `idle` and `lookaround`: stands for a while.

use std::time::Duration;

use serde::Deserialize;

use super::targets::{Candidates, Targets};
use super::{AiTask, Dialect, Memory, TaskContext, TaskRun, TaskStatus, is_block_listed, millis};
use crate::input::{InputError, JsonNode};

/// How often it looks for what would disturb it.
const DISTURBANCE_CHECK_INTERVAL: Duration = Duration::from_millis(300);

#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Idle {
    minduration: f64,
    /// Negative is endless.
    maxduration: f64,
    chance: f64,
    stop_on_hurt: bool,
    stop_range: f64,
    on_block_below_code: Option<String>,
    #[serde(skip)]
    disturbers: Targets,
}

impl Default for Idle {
    fn default() -> Self {
        let (stop_on_hurt, stop_range, on_block_below_code, disturbers) = Default::default();
        Self {
            minduration: 2000.0,
            maxduration: 4000.0,
            chance: 1.0,
            stop_on_hurt,
            stop_range,
            on_block_below_code,
            disturbers,
        }
    }
}

impl Idle {
    pub(super) fn read(
        node: &JsonNode,
        dialect: Dialect,
        types: Candidates,
    ) -> Result<Self, InputError> {
        if dialect == Dialect::Classic {
            let codes =
                node.field("stopOnNearbyEntityCodes")?.unwrap_or_else(|| vec!["player".to_owned()]);
            return Ok(Self { disturbers: Targets::with_codes(&codes, types), ..node.read("")? });
        }
        // The conditions that all rewritten tasks have end it, by its duration or when it is hurt.
        let is_alert = node.field("stopWhenTargetDetected")?.unwrap_or(false);
        Ok(Self {
            maxduration: -1.0,
            stop_range: if is_alert { node.field("seekingRange")?.unwrap_or(25.0) } else { 0.0 },
            on_block_below_code: node.field("allowedBlockBelowCode")?,
            disturbers: Targets::read(node, dialect, types)?,
            ..Self::default()
        })
    }

    /// Unlike `idle-r`, `lookaround-r` ends by itself if it is given no duration.
    pub(super) fn read_look_around(
        node: &JsonNode,
        dialect: Dialect,
        types: Candidates,
    ) -> Result<Self, InputError> {
        let has_duration = node.field("maxDurationMs")?.is_some_and(|ms: f64| ms > 0.0);
        match dialect {
            Dialect::Rewritten if !has_duration => Ok(Self::default()),
            _ => Self::read(node, dialect, types),
        }
    }

    fn is_disturbed(&self, memory: &Memory, context: &TaskContext) -> bool {
        self.stop_range > 0.0 && self.disturbers.nearest(self.stop_range, memory, context).is_some()
    }

    fn likes_the_floor(&self, context: &TaskContext) -> bool {
        self.on_block_below_code.is_none()
            || [0, -1].iter().any(|&rise| {
                let block = context.blocks.get(context.feet().offset(0, rise, 0));
                block.is_some_and(|block| {
                    is_block_listed(self.on_block_below_code.as_slice(), block)
                })
            })
    }
}

impl AiTask for Idle {
    fn travels(&self) -> bool {
        false
    }

    fn chance(&self) -> f64 {
        self.chance
    }

    fn consider(&self, memory: &Memory, context: &mut TaskContext) -> Option<TaskRun> {
        if context.is_in_water() != context.body.lives_in_water()
            || !self.likes_the_floor(context)
            || self.is_disturbed(memory, context)
        {
            return None;
        }
        let duration = if self.maxduration < 0.0 {
            f64::MAX
        } else {
            context.random.between(self.minduration, self.maxduration)
        };
        Some(TaskRun { ends_at: context.now + millis(duration), ..TaskRun::default() })
    }

    fn next_step(&self, _run: &TaskRun, now: Duration) -> Duration {
        if self.stop_range > 0.0 { now + DISTURBANCE_CHECK_INTERVAL } else { Duration::MAX }
    }

    fn step(
        &self,
        run: &mut TaskRun,
        memory: &mut Memory,
        context: &mut TaskContext,
    ) -> TaskStatus {
        let hurt = self.stop_on_hurt && memory.was_hurt_since(run.started_at);
        if hurt || self.is_disturbed(memory, context) {
            TaskStatus::Done
        } else {
            TaskStatus::Continue
        }
    }
}

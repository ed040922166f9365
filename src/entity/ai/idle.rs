//! `idle` and `lookaround`: stands for a while.

use std::time::Duration;

use serde::Deserialize;

use super::targets::Targets;
use super::{AiTask, Memory, Run, Senses, Step, is_block_listed, millis};
use crate::json::{InputError, Node};

/// How often it looks for what would disturb it.
const ALERTNESS: Duration = Duration::from_millis(300);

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
    pub(super) fn read(node: &Node, creatures: &[&str]) -> Result<Self, InputError> {
        let disturbers =
            node.field("stopOnNearbyEntityCodes")?.unwrap_or_else(|| vec!["player".to_owned()]);
        Ok(Self { disturbers: Targets::of(&disturbers, &[], creatures), ..node.read("")? })
    }

    fn is_disturbed(&self, memory: &Memory, senses: &Senses) -> bool {
        self.stop_range > 0.0 && self.disturbers.nearest(self.stop_range, memory, senses).is_some()
    }

    fn likes_the_floor(&self, senses: &Senses) -> bool {
        self.on_block_below_code.is_none()
            || [0, -1].iter().any(|&rise| {
                let block = senses.blocks.get(senses.feet().offset(0, rise, 0));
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

    fn consider(&self, memory: &Memory, senses: &mut Senses) -> Option<Run> {
        if senses.is_in_water() != senses.body.lives_in_water()
            || !self.likes_the_floor(senses)
            || self.is_disturbed(memory, senses)
        {
            return None;
        }
        let duration = if self.maxduration < 0.0 {
            f64::MAX
        } else {
            senses.random.between(self.minduration, self.maxduration)
        };
        Some(Run { ends_at: senses.now + millis(duration), acts_at: senses.now, ..Run::default() })
    }

    fn next_step(&self, _run: &Run, now: Duration) -> Duration {
        if self.stop_range > 0.0 { now + ALERTNESS } else { Duration::MAX }
    }

    fn step(&self, run: &mut Run, memory: &mut Memory, senses: &mut Senses) -> Step {
        let hurt = self.stop_on_hurt && memory.was_hurt_since(run.acts_at);
        if hurt || self.is_disturbed(memory, senses) { Step::Done } else { Step::Continue }
    }
}

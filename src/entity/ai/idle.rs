//! `idle`: stands for a while.

use serde::Deserialize;

use super::{AiTask, Memory, Run, Senses, Step, millis};
use crate::world::Cell;

#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Idle {
    minduration: f64,
    /// Negative is endless.
    maxduration: f64,
    chance: f64,
    stop_on_hurt: bool,
}

impl Default for Idle {
    fn default() -> Self {
        Self { minduration: 2000.0, maxduration: 4000.0, chance: 1.0, stop_on_hurt: false }
    }
}

impl AiTask for Idle {
    fn travels(&self) -> bool {
        false
    }

    fn consider(&self, _memory: &Memory, senses: &mut Senses) -> Option<Run> {
        let feet = Cell::containing(senses.own.position.into());
        if !senses.random.chance(self.chance)
            || senses.blocks.get(feet).is_some_and(|block| block.shape().is_water())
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

    fn step(&self, run: &mut Run, memory: &mut Memory, _senses: &mut Senses) -> Step {
        let hurt = memory.attacker.is_some_and(|(_, at)| at >= run.acts_at);
        if hurt && self.stop_on_hurt { Step::Done } else { Step::Continue }
    }
}

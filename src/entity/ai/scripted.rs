//! A task that a script runs. The brain only notes its questions; scripts answer them after
//! the tick's AI, and the answers count from the next tick.

use std::sync::Arc;
use std::time::Duration;

use super::{AiTask, Memory, Run, Senses, Step};
use crate::world::EntityId;

pub(crate) struct ScriptCall {
    pub(crate) entity: EntityId,
    /// The task's place in its creature type's list.
    pub(crate) task: usize,
    /// Its entry in the creature's JSON.
    pub(crate) entry: Arc<serde_json::Value>,
    /// Whether the question is "go on?" and not "start?".
    pub(crate) running: bool,
}

pub(super) struct Scripted;

impl AiTask for Scripted {
    fn travels(&self) -> bool {
        true
    }

    fn needs(&self) -> String {
        "a yes from its script".into()
    }

    fn consider(&self, _memory: &Memory, _senses: &mut Senses) -> Option<Run> {
        Some(Run { ends_at: Duration::MAX, ..Run::default() })
    }

    fn begin(&self, _run: &mut Run, senses: &mut Senses) {
        senses.traveller.forget();
    }

    fn next_step(&self, _run: &Run, now: Duration) -> Duration {
        now
    }

    fn step(&self, _run: &mut Run, _memory: &mut Memory, _senses: &mut Senses) -> Step {
        Step::Continue
    }
}

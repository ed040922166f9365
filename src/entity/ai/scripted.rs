//! A task that a script runs. The brain only notes its questions; scripts answer them after
//! the tick's AI, and the answers count from the next tick.

use std::sync::Arc;
use std::time::Duration;

use super::{AiTask, Memory, TaskContext, TaskRun, TaskStatus};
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

pub(super) struct ScriptTask;

impl AiTask for ScriptTask {
    fn travels(&self) -> bool {
        true
    }

    fn needs(&self) -> String {
        "a yes from its script".into()
    }

    fn consider(&self, _memory: &Memory, _context: &mut TaskContext) -> Option<TaskRun> {
        Some(TaskRun { ends_at: Duration::MAX, ..TaskRun::default() })
    }

    fn begin(&self, _run: &mut TaskRun, context: &mut TaskContext) {
        context.navigator.forget();
    }

    fn next_step(&self, _run: &TaskRun, now: Duration) -> Duration {
        now
    }

    fn step(
        &self,
        _run: &mut TaskRun,
        _memory: &mut Memory,
        _context: &mut TaskContext,
    ) -> TaskStatus {
        TaskStatus::Continue
    }
}

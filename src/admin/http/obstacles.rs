//! Names what is in the way of a creature that is selected on the map.
//!
//! That takes a long search, which anyone who may read can cause. So only one runs at a time, with
//! pauses between, and its finding stands until the next one has ended.

use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;

use crate::entity::FailedGoal;
use crate::nav::Edit;
use crate::pathfinding::{Ending, PathfinderTask, Source, TaskOptions};
use crate::server::Simulation;
use crate::world::{Cell, EntityId};

const CREATURES_KEPT: usize = 64;
/// A finding is renewed no sooner than this.
const RENEWAL: Duration = Duration::from_secs(2);
/// The pause after a search is this many times as long as the search took.
const PAUSE_FACTOR: u32 = 4;

#[derive(Clone, Serialize)]
pub(super) struct ObstacleFinding {
    sentence: String,
    goal: Option<[i32; 3]>,
    obstacle: Option<[i32; 3]>,
}

/// A search for an obstacle, and what it was made for.
struct Inquiry {
    failed: FailedGoal,
    /// What the sentence calls the creature.
    name: String,
    edit: Edit,
    began: Duration,
}

#[derive(Default)]
pub(super) struct Obstacles {
    /// The oldest comes first.
    found: IndexMap<EntityId, (Inquiry, ObstacleFinding)>,
    running: Option<(EntityId, Inquiry, PathfinderTask)>,
    paused_until: Duration,
}

impl Obstacles {
    /// The latest finding on a creature, which outlasts it. Begins a search if one is due.
    pub(super) fn finding(
        &mut self,
        id: EntityId,
        simulation: &mut Simulation,
    ) -> Option<ObstacleFinding> {
        let Simulation { level, queue, clock, .. } = simulation;
        let (now, edit) = (clock.now(), level.map.latest_edit());
        self.collect(now);
        if let Some(entity) = level.entities.get(id) {
            let Some(failed) = level.entities.failed_goals.latest(entity, now) else {
                self.found.shift_remove(&id);
                return None;
            };
            let is_due = self.found.get(&id).is_none_or(|(last, _)| {
                now >= last.began + RENEWAL && (last.failed.at, last.edit) != (failed.at, edit)
            });
            let may_search = self.running.is_none() && now >= self.paused_until;
            if let Some(request) = failed.inquiry.as_ref().filter(|_| is_due && may_search) {
                let (source, request) = (Source::origin("http"), request.clone().after(edit));
                let task = queue.submit_from(source, request, TaskOptions::default());
                let (failed, name) = (failed.clone(), entity.kind.name().to_owned());
                self.running = Some((id, Inquiry { failed, name, edit, began: now }, task));
            }
        }
        self.found.get(&id).map(|(_, finding)| finding.clone())
    }

    /// Takes the result of the running search, if it has ended.
    fn collect(&mut self, now: Duration) {
        let ended = self.running.take_if(|(.., task)| task.ending().is_some());
        let Some((id, inquiry, task)) = ended else { return };
        let Some(Ending::Searched(answer)) = task.ending() else {
            self.paused_until = now + RENEWAL;
            return;
        };
        // Nobody may have looked for a while, so the time since it began is only an upper bound.
        self.paused_until = now + now.saturating_sub(inquiry.began).min(RENEWAL) * PAUSE_FACTOR;
        let as_list = |Cell { x, y, z }| [x, y, z];
        let finding = ObstacleFinding {
            sentence: inquiry.failed.in_plain_words(answer, &inquiry.name),
            goal: inquiry.failed.cell().map(as_list),
            obstacle: answer.obstacle().map(|obstacle| as_list(obstacle.at())),
        };
        self.found.shift_remove(&id);
        self.found.insert(id, (inquiry, finding));
        if self.found.len() > CREATURES_KEPT {
            self.found.shift_remove_index(0);
        }
    }
}

//! The waiting tasks in age order and by owner, which deques cannot give.
//!
//! Only the queue's own thread touches it. Tasks that have been claimed stay behind as dead
//! entries, until they reach a head or a purge removes them.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::task::Task;
use crate::world::EntityId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lane {
    Front,
    /// The back band, but for the tasks that the far rule may drop.
    Back,
    Far,
    /// Beyond their mods' shares, whatever their lanes would be.
    OverShare,
}

impl Lane {
    pub(super) const ALL: &[Self] = &[Self::Front, Self::Back, Self::Far, Self::OverShare];
    pub(super) const BACK_BAND: &[Self] = &[Self::Back, Self::Far];
}

#[derive(Default)]
pub(super) struct Ledger {
    lanes: [VecDeque<Arc<Task>>; 4],
    by_owner: FxHashMap<EntityId, SmallVec<[Arc<Task>; 2]>>,
    /// How many tasks, dead or alive, may still be referred to from here or from a deque.
    recorded: usize,
}

impl Ledger {
    pub(super) fn record(&mut self, task: &Arc<Task>, lane: Lane) {
        self.lanes[lane as usize].push_back(task.clone());
        if let Some(owner) = task.owner {
            self.by_owner.entry(owner).or_default().push(task.clone());
        }
        self.recorded += 1;
    }

    pub(super) fn recorded(&self) -> usize {
        self.recorded
    }

    /// No fewer than the tasks that wait.
    pub(super) fn len(&self) -> usize {
        self.lanes.iter().map(VecDeque::len).sum()
    }

    /// The oldest task that waits in any of these lanes.
    pub(super) fn oldest(&mut self, lanes: &[Lane]) -> Option<&Task> {
        for &lane in lanes {
            while self.lanes[lane as usize].pop_front_if(|task| !task.is_waiting()).is_some() {}
        }
        let heads = lanes.iter().filter_map(|&lane| self.lanes[lane as usize].front());
        heads.min_by_key(|task| task.number).map(|task| &**task)
    }

    pub(super) fn take_tasks_of(
        &mut self,
        owner: EntityId,
    ) -> impl Iterator<Item = Arc<Task>> + use<> {
        self.by_owner.remove(&owner).into_iter().flatten()
    }

    pub(super) fn purge(&mut self) {
        self.lanes.iter_mut().for_each(|lane| lane.retain(|task| task.is_waiting()));
        self.by_owner.retain(|_, tasks| {
            tasks.retain(|task| task.is_waiting());
            !tasks.is_empty()
        });
        self.recorded = self.len();
        // A sweep costs as much as the table is large, so a burst must not leave it large.
        if self.by_owner.capacity() > 8 * self.recorded + 256 {
            self.by_owner.shrink_to_fit();
        }
    }
}

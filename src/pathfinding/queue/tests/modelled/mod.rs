//! The queue and its workers, compiled once more against loom's types. Only the search is a
//! stand-in.

#![allow(dead_code, clippy::duplicate_mod)]

#[path = "../../admission.rs"]
mod admission;
#[path = "../../counters.rs"]
mod counters;
#[path = "../../deques.rs"]
mod deques;
#[path = "../../ledger.rs"]
mod ledger;
#[path = "../../path_queue.rs"]
mod path_queue;
#[path = "../../shared.rs"]
mod shared;
#[path = "../../task.rs"]
mod task;
#[path = "../../worker.rs"]
mod worker;

mod endings;
mod wakes;

use std::mem::ManuallyDrop;
use std::sync::{Arc, LazyLock};

use counters::QueueStats;
use path_queue::PathQueue;
use task::{PathfinderTask, TaskOptions};
use worker::PathWorker;

use super::super::{attribution, receipt, shares};
use super::stroll;
use crate::nav::{Body, Iteration, NavReader};
use crate::pathfinding::{Answer, DropReason, Ending, Outcome, PathfindingSettings, Request};
use crate::threads::ManualClock;
use crate::threads::tests::modelled as threads;
use crate::world::{EntityId, scene};

const OWNER: EntityId = EntityId(1);

static MAP: LazyLock<NavReader> =
    LazyLock::new(|| crate::nav::tests::map_of(&scene::plain(0, 1), Body::default()).reader());

#[derive(Default)]
struct AStar {}

impl AStar {
    fn search_until(&mut self, _: &Iteration, _: &Request, cancelled: &dyn Fn() -> bool) -> Answer {
        let outcome = if cancelled() { Outcome::SearchLimit } else { Outcome::Unreachable };
        Answer::without_path(outcome, 0)
    }
}

/// It is never dropped by a failure, since a destructor that called loom then would abort.
struct Model(ManuallyDrop<PathQueue>);

impl Model {
    fn new(adjust: impl FnOnce(&mut PathfindingSettings)) -> Self {
        let mut settings = PathfindingSettings { priority_enabled: false, ..Default::default() };
        adjust(&mut settings);
        let clock = Arc::new(ManualClock::default());
        Self(ManuallyDrop::new(PathQueue::new(settings, MAP.clone(), clock)))
    }

    fn submit(&mut self) -> PathfinderTask {
        self.0.submit(stroll(), TaskOptions { owner: Some(OWNER), ..TaskOptions::default() })
    }

    /// Checks that these are all its tasks, that each has ended, and that each was counted once.
    #[track_caller]
    fn close(self, tasks: &[PathfinderTask]) {
        let mut expected = QueueStats { submitted: tasks.len() as u64, ..QueueStats::default() };
        for task in tasks {
            *match task.ending().expect("every task ends") {
                Ending::Searched(answer) => {
                    assert_eq!(answer.outcome, Outcome::Unreachable, "a cut-off search answered");
                    expected.outcomes.unreachable += 1;
                    &mut expected.searched
                }
                Ending::Cancelled => &mut expected.cancelled,
                Ending::Dropped(DropReason::OwnerGone) => &mut expected.dropped.owner_gone,
                Ending::Dropped(DropReason::Overflow) => &mut expected.dropped.overflow,
                other => panic!("nothing here ends as {other:?}"),
            } += 1;
        }
        assert_eq!(QueueStats { peak_queued: 0, ..self.0.stats() }, expected);
        drop(ManuallyDrop::into_inner(self.0));
    }
}

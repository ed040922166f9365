//! The invariants of the queue, checked against a book of every task that was submitted.

use std::collections::BTreeMap;
use std::mem::take;
use std::time::Duration;

use super::Tally;
use super::rig::Rig;
use super::step::{Step, Turn};
use crate::pathfinding::{Attribution, DropReason, Ending, PathfinderTask, QueueStats};
use crate::server::Simulation;
use crate::world::EntityId;

/// Far from every player, a creature moves in one tick out of three.
const MAX_TICKS_UNHEARD: u32 = 3;

#[derive(Default)]
pub(super) struct TaskChecks {
    open: Vec<Entry>,
    /// What the queue's own counts must say.
    counts: QueueStats,
    /// For how many ticks each ended task has still been awaited.
    unheard: BTreeMap<u64, u32>,
}

struct Entry {
    task: PathfinderTask,
    owner: Option<EntityId>,
    /// The owner asked for it in order to walk it.
    is_errand: bool,
    submitted_at: Duration,
    was_waiting: bool,
}

impl Entry {
    fn is_stale(&self, simulation: &Simulation) -> bool {
        let limit = Duration::from_millis(simulation.config.pathfinding.max_task_age_ms.into());
        !limit.is_zero() && simulation.clock.now() - self.submitted_at > limit
    }

    fn has_lost_its_owner(&self, simulation: &Simulation) -> bool {
        self.owner.is_some_and(|id| simulation.level.entities.get(id).is_none_or(|it| !it.active))
    }
}

impl TaskChecks {
    pub(super) fn open(&self) -> impl Iterator<Item = &PathfinderTask> {
        self.open.iter().map(|entry| &entry.task)
    }

    /// Returns the tasks that have ended in this step.
    pub(super) fn check(
        &mut self,
        step: &Step,
        rig: &mut Rig,
        tally: &mut Tally,
    ) -> Vec<PathfinderTask> {
        let waited_before = self.open.iter().filter(|entry| entry.was_waiting).count();
        let simulation = &mut rig.server.simulation;
        let submitted = take(simulation.queue.journal.as_mut().unwrap());
        let offered = waited_before + submitted.len();
        self.counts.submitted += submitted.len() as u64;
        self.open.extend(submitted.into_iter().map(|(task, options)| Entry {
            task,
            owner: options.owner,
            is_errand: options.owner.is_some()
                && !options.bulk
                && !matches!(step, Step::Submit(..)),
            submitted_at: simulation.clock.now(),
            was_waiting: true,
        }));

        let (before, simulation) = (self.counts, &*simulation);
        for entry in &mut self.open {
            let was_waiting = std::mem::replace(&mut entry.was_waiting, entry.task.is_waiting());
            let was_shed =
                matches!(entry.task.ending(), Some(Ending::Dropped(_) | Ending::Cancelled));
            if was_waiting && !entry.was_waiting && !was_shed {
                assert!(!entry.is_stale(simulation), "a worker searched a stale task");
            }
        }
        let ended: Vec<_> = self.open.extract_if(.., |it| it.task.ending().is_some()).collect();
        ended.iter().for_each(|entry| self.count(entry, step, simulation));
        self.counts.pending = self.open.len() as u64;
        let stats = simulation.queue.stats();
        assert_eq!(
            QueueStats { peak_queued: 0, outcomes: self.counts.outcomes, ..stats },
            self.counts,
            "a task did not end exactly once"
        );

        let sources = simulation.queue.attribution.iter().flat_map(Attribution::totals);
        let attributed: u64 = sources.map(|(_, tally)| tally.submitted).sum();
        assert_eq!(attributed, stats.submitted, "the sources do not add up");

        let overflowed = self.counts.dropped.overflow - before.dropped.overflow;
        self.check_cap(offered, overflowed as usize, simulation);
        self.check_waiting(step, simulation);
        self.check_owners_hear(step, simulation);
        self.check_workers(rig);
        note(&before, &self.counts, tally);
        tally.add("steps with a parked task", self.waiting().any(|it| it.task.is_parked()));
        ended.into_iter().map(|entry| entry.task).collect()
    }

    fn waiting(&self) -> impl Iterator<Item = &Entry> {
        self.open.iter().filter(|entry| entry.task.is_waiting())
    }

    /// Each ending needs its cause.
    fn count(&mut self, entry: &Entry, step: &Step, simulation: &Simulation) {
        let (counts, settings) = (&mut self.counts, &simulation.config.pathfinding);
        let ending = entry.task.ending().unwrap();
        let (count, has_cause) = match ending {
            Ending::Searched(answer) => {
                counts.found += u64::from(answer.path.is_some());
                (&mut counts.searched, matches!(step, Step::Work(..)))
            }
            Ending::Cancelled => (&mut counts.cancelled, entry.task.was_cancelled()),
            Ending::Failed => (&mut counts.failed, matches!(step, Step::Work(_, Turn::Panic))),
            Ending::Dropped(DropReason::Stale) => {
                (&mut counts.dropped.stale, entry.is_stale(simulation))
            }
            Ending::Dropped(DropReason::OwnerGone) => {
                (&mut counts.dropped.owner_gone, entry.has_lost_its_owner(simulation))
            }
            Ending::Dropped(DropReason::Far) => {
                (&mut counts.dropped.far, settings.drop_far_tasks_under_pressure)
            }
            Ending::Dropped(DropReason::OverShare) => {
                (&mut counts.dropped.over_share, entry.task.is_over_share())
            }
            Ending::Dropped(DropReason::Overflow) => {
                (&mut counts.dropped.overflow, !entry.is_stale(simulation))
            }
        };
        assert!(has_cause, "task {} had no cause to end as {ending:?}", entry.task.number());
        *count += 1;
    }

    fn check_cap(&self, offered: usize, overflowed: usize, simulation: &Simulation) {
        let waiting = self.waiting().count();
        let cap = Some(simulation.config.pathfinding.max_queued as usize).filter(|cap| *cap > 0);
        let cap = cap.unwrap_or(usize::MAX);
        assert!(waiting <= cap, "{waiting} tasks wait, and MaxQueued is {cap}");
        assert_eq!(simulation.queue.queued(), waiting, "the queue miscounts what waits");
        assert!(overflowed <= offered.saturating_sub(cap), "a queue with room overflowed");
        assert!(
            overflowed == 0 || !self.waiting().any(|entry| entry.is_stale(simulation)),
            "a useful task was shed before a stale one"
        );
    }

    fn check_waiting(&self, step: &Step, simulation: &Simulation) {
        let (level, iteration) = (&simulation.level, simulation.level.map.pin());
        for entry @ Entry { task, owner, .. } in self.waiting() {
            let number = task.number();
            assert!(!entry.has_lost_its_owner(simulation), "task {number} outlives its owner");
            let awaited = owner.and_then(|id| level.entities.get(id)?.awaited_task());
            assert!(
                !entry.is_errand || awaited.is_some_and(|awaited| awaited.number() == number),
                "task {number} waits though its owner has moved on"
            );
            if let Step::Tick { .. } = step {
                assert!(!entry.is_stale(simulation), "task {number} is stale after a tick");
                let request = task.request();
                assert!(
                    !(task.is_parked()
                        && iteration.holds(request.after)
                        && iteration.serves(&request.body)),
                    "task {number} stays parked though the map can answer it"
                );
            }
        }
    }

    fn check_owners_hear(&mut self, step: &Step, simulation: &Simulation) {
        if let Step::Tick { .. } = step {
            let awaited = simulation.level.entities.iter().filter_map(|it| it.awaited_task());
            let ended = awaited.filter(|task| task.ending().is_some()).map(PathfinderTask::number);
            let before = take(&mut self.unheard);
            self.unheard = ended.map(|task| (task, before.get(&task).unwrap_or(&0) + 1)).collect();
            assert!(
                self.unheard.values().all(|ticks| *ticks <= MAX_TICKS_UNHEARD),
                "an owner does not learn how its task ended: {:?}",
                self.unheard
            );
        }
    }

    fn check_workers(&self, rig: &mut Rig) {
        let searches = rig.workers.iter().filter_map(|worker| worker.stepped.search());
        let mut searched: Vec<_> = searches.map(|(task, _)| task.number()).collect();
        searched.sort_unstable();
        let claimed = self.open().filter(|task| !task.is_waiting()).map(PathfinderTask::number);
        assert_eq!(searched, Vec::from_iter(claimed), "each claimed task has one worker");
        assert!(
            self.waiting().all(|entry| entry.task.is_parked())
                || rig.workers.iter_mut().any(|worker| worker.stepped.thread.is_awake()),
            "a task waits while every worker sleeps"
        );
    }
}

fn note(before: &QueueStats, after: &QueueStats, tally: &mut Tally) {
    let mut add =
        |what, count: fn(&QueueStats) -> u64| tally.add(what, count(after) - count(before));
    add("tasks searched", |counts| counts.searched);
    add("tasks cancelled", |counts| counts.cancelled);
    add("tasks failed", |counts| counts.failed);
    add("tasks dropped as stale", |counts| counts.dropped.stale);
    add("tasks dropped with their owner", |counts| counts.dropped.owner_gone);
    add("tasks dropped as far", |counts| counts.dropped.far);
    add("tasks dropped by overflow", |counts| counts.dropped.overflow);
}

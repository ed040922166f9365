//! Stealing, retiring, panics and cancels, and the real threads.

use super::*;
use crate::pathfinding::Goal;
use crate::threads::tests::wait_until;
use crate::threads::{AsyncServerSystem, ServerThreads};
use crate::util::Random;

#[test]
fn an_idle_worker_steals_from_a_busy_one() {
    let mut rig = Rig::new(|_| {});
    let tasks = rig.submit([BULK; 12]);
    let (mut busy, mut idle) = (rig.queue.worker(), rig.queue.worker());
    busy.serve_one();
    idle.on_separate_thread_tick();
    assert_eq!(rig.states(&tasks), ["found"; 12].join(" "));
    assert_eq!(idle.report(Duration::from_secs(1)).unwrap().split(", ").nth(1), Some("3 stolen"));
}

#[test]
fn a_retiring_worker_hands_its_tasks_back() {
    let mut rig = Rig::new(|_| {});
    let tasks = rig.submit([BULK; 12]);
    rig.queue.worker().serve_one();
    rig.queue.worker().on_separate_thread_tick();
    assert_eq!(rig.states(&tasks), ["found"; 12].join(" "));
}

#[test]
fn a_tick_takes_a_hundred_tasks_and_loses_none() {
    let mut rig = Rig::new(|_| {});
    rig.submit([NEAR; 101]);
    let mut worker = rig.queue.worker();
    worker.on_separate_thread_tick();
    assert_eq!((rig.queue.stats().searched, worker.off_thread_interval()), (100, Duration::ZERO));
    worker.on_separate_thread_tick();
    assert_eq!(rig.queue.stats().searched, 101);
    assert!(worker.off_thread_interval() > Duration::ZERO);
}

#[test]
fn a_panic_fails_that_one_task() {
    let mut rig = Rig::new(|_| {});
    let tasks = rig.submit([NEAR; 2]);
    let mut worker = rig.queue.worker();
    let claim = worker.claim(tasks[0].0.clone()).unwrap();
    worker.search(claim, |_, _, _, _| panic!("planted"));
    worker.serve_one();
    assert_eq!(rig.states(&tasks), "failed found");
}

#[test]
fn a_running_search_notices_a_cancel() {
    let mut rig = Rig::new(|_| {});
    let map = crate::nav::tests::map_of(&scene::plain(0, 95), Body::default());
    let hopeless = Request { goal: Goal::AwayFrom(Cell::default(), 1000.0), ..stroll() };
    let (tasks, iteration) = (rig.submit([NEAR]), map.pin());
    let mut expanded = 0;
    let mut worker = rig.queue.worker();
    let claim = worker.claim(tasks[0].0.clone()).unwrap();
    worker.search(claim, |astar, _, _, cancelled| {
        tasks[0].cancel();
        let answer = astar.search_until(&iteration, &hopeless, cancelled);
        expanded = answer.expanded;
        answer
    });
    assert_eq!((rig.states(&tasks).as_str(), expanded), ("cancelled", 1024));
}

#[test]
fn the_worker_count_follows_the_settings() {
    let count = |use_async, worker_threads, cores| {
        PathfindingSettings { use_async, worker_threads, ..Default::default() }.worker_count(cores)
    };
    assert_eq!(
        [count(true, 0, 1), count(true, 0, 16), count(true, 5, 2), count(false, 5, 16)],
        [2, 8, 5, 1]
    );
}

#[test]
fn on_real_threads_every_task_ends_once_while_the_pool_changes() {
    let mut rig = Rig::new(|_| {});
    let (mut threads, mut pool, mut random) =
        (ServerThreads::default(), WorkerPool::default(), Random::new(1));
    let mut tasks = Vec::new();
    for _ in 0..200 {
        let worker_threads = random.whole(1..=5) as u32;
        rig.queue.configure(PathfindingSettings {
            worker_threads,
            max_queued: 16,
            priority_queue_threshold: 8,
            ..Default::default()
        });
        pool.resize(&rig.queue, &mut threads).unwrap();
        for _ in 0..20 {
            tasks.extend(rig.submit([NEAR, FAR, BULK, owned_by(1), owned_by(2)]));
            tasks[tasks.len() - random.whole(1..=5) as usize].cancel();
            rig.queue.owner_gone(EntityId(2));
        }
    }
    wait_until(|| tasks.iter().all(|task| task.ending().is_some()));
    let searched = tasks.iter().filter(|task| matches!(task.wait(), Ending::Searched(_))).count();
    drop(threads);
    rig.states(&tasks);
    let stats = rig.queue.stats();
    assert_eq!((stats.submitted, stats.searched, stats.pending), (20_000, searched as u64, 0));
    assert!(stats.peak_queued <= 16 && searched > 0, "{stats:?}");
}

#[test]
fn under_load_a_request_that_waits_for_its_wall_never_goes_through_it() {
    let mut rig = Rig::new(|settings| settings.max_queued = 0);
    let (mut threads, mut pool) = (ServerThreads::default(), WorkerPool::default());
    pool.resize(&rig.queue, &mut threads).unwrap();
    rig.map.set_use_async_iterations(true);
    // Eight lanes run along x, and each has its own wall that comes and goes.
    (0..8).for_each(|lane| {
        scene::fill(&mut rig.world, "fence", [0, 0, 2 * lane + 1], [15, 0, 2 * lane + 1])
    });
    rig.map.area_changed(Cell::default(), Cell::default());
    let mut lanes: [(bool, Option<PathfinderTask>); 8] = Default::default();
    let mut walls = 0;
    wait_until(|| {
        for ((is_walled, task), z) in lanes.iter_mut().zip((0..).step_by(2)) {
            match task.as_ref().map(PathfinderTask::ending) {
                Some(None) => continue,
                Some(Some(Ending::Searched(answer))) => {
                    assert_eq!(answer.path.is_none(), *is_walled)
                }
                Some(Some(other)) => panic!("{other:?}"),
                None => {}
            }
            walls += u32::from(*is_walled);
            *is_walled = !*is_walled;
            scene::fill(
                &mut rig.world,
                if *is_walled { "fence" } else { "air" },
                [8, 0, z],
                [8, 0, z],
            );
            let edit = rig.map.block_changed(Cell::new(8, 0, z));
            let request = Request::new(Body::default(), Cell::new(1, 0, z), Cell::new(14, 0, z));
            rig.queue.submit(request.clone(), BULK);
            *task = Some(rig.queue.submit(request.after(edit), NEAR));
        }
        rig.sync();
        walls >= 10_000
    });
}

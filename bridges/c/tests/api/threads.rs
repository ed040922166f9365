//! Tasks on the workers, and calls from several threads at once.

use std::sync::Barrier;
use std::time::{Duration, Instant};

use stratum_paths::*;

use crate::scene::*;

fn submit(scene: &Scene, request: &StratumRequest) -> StratumTask {
    let mut task = 0;
    ok(unsafe { stratum_submit(scene.world, request, &mut task) });
    task
}

fn wait(scene: &Scene, task: StratumTask) -> StratumAnswer {
    let (deadline, mut answer) = (Instant::now() + Duration::from_secs(60), empty_answer());
    loop {
        ok(unsafe { stratum_poll(scene.world, task, &mut answer) });
        if answer.outcome != STRATUM_PENDING {
            return answer;
        }
        assert!(Instant::now() < deadline, "the task never ended");
        std::thread::yield_now();
    }
}

#[test]
fn a_task_is_answered_dropped_or_cancelled_and_counted_once() {
    let settings =
        StratumSettings { max_y: 16, max_queued: 2, max_task_age_ms: 0, ..Default::default() };
    let scene = Scene::new(settings);
    scene.give_floor([0; 3]);
    // Nothing has published the floor, so all three wait.
    let [oldest, cancelled, kept] =
        [(); 3].map(|()| submit(&scene, &request([2, 1, 2], [9, 1, 2])));
    ok(stratum_cancel(scene.world, cancelled));
    let dropped = wait(&scene, oldest);
    assert_eq!(dropped.outcome, STRATUM_DROPPED);
    assert_eq!(text(dropped.reason), "the queue was full");
    assert_eq!(wait(&scene, kept).cost, 7.0);

    for task in [oldest, cancelled, kept] {
        assert_eq!(stratum_cancel(scene.world, task), STRATUM_ERROR_HANDLE);
    }
    let counters = scene.counters();
    assert_eq!((counters.submitted, counters.dropped, counters.cancelled), (3, 1, 1));
}

#[test]
fn four_threads_search_while_each_of_them_and_a_fifth_change_the_land() {
    let settings = StratumSettings { max_y: 16, max_task_age_ms: 0, ..Default::default() };
    let scene = &Scene::new(settings);
    std::thread::scope(|threads| {
        // Each has an island of its own, so it knows the answer whatever the others do.
        for x in [0, 64, 128, 192] {
            threads.spawn(move || {
                scene.give_floor([x, 0, 0]);
                let across = request([x + 2, 1, 2], [x + 12, 1, 2]);
                for round in 0..200 {
                    let is_walled = round % 2 == 0;
                    let block = if is_walled { scene.stone } else { 0 };
                    scene.fill([x + 7, 1, 0], [x + 7, 2, 15], block);
                    let answer = match round % 7 {
                        0 => wait(scene, submit(scene, &across)),
                        _ => scene.find(&across),
                    };
                    assert_eq!(answer.outcome == STRATUM_FOUND, !is_walled);
                }
            });
        }
        for _ in 0..200 {
            scene.give_floor([0, 0, 64]);
            ok(stratum_tick(scene.world));
            ok(stratum_forget(scene.world, 0, 0, 64, 0, 0, 64));
        }
    });
}

#[test]
fn a_world_can_be_destroyed_while_others_search_it() {
    let (scene, searching) = (Scene::floor(), Barrier::new(5));
    std::thread::scope(|threads| {
        for _ in 0..4 {
            threads.spawn(|| {
                let (across, mut answer) = (request([2, 1, 2], [12, 1, 2]), empty_answer());
                searching.wait();
                loop {
                    match unsafe { stratum_find(scene.world, &across, &mut answer) } {
                        STRATUM_OK => assert_eq!(answer.cost, 10.0),
                        status => break assert_eq!(status, STRATUM_ERROR_HANDLE),
                    }
                }
            });
        }
        searching.wait();
        submit(&scene, &request([2, 1, 2], [12, 1, 2]));
        ok(stratum_world_destroy(scene.world));
    });
}

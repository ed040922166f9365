//! Whoever races for a task, it ends exactly once, and the cap holds.

use loom::thread::JoinHandle;

use super::threads::{explore, spawn};
use super::*;

/// A worker that looks for a task so many times, and never sleeps.
fn serve(model: &Model, looks: usize) -> JoinHandle<ManuallyDrop<PathWorker>> {
    let mut worker = ManuallyDrop::new(model.0.worker());
    spawn(move || {
        (0..looks).for_each(|_| _ = worker.serve_one());
        worker
    })
}

fn retire(worker: JoinHandle<ManuallyDrop<PathWorker>>) {
    drop(ManuallyDrop::into_inner(worker.join().unwrap()));
}

#[test]
fn a_search_a_cancel_and_a_drop_end_a_task_once() {
    explore(3, || {
        let mut model = Model::new(|_| {});
        let task = model.submit();
        let (worker, handle) = (serve(&model, 1), task.clone());
        let owner = spawn(move || handle.cancel());
        model.0.owner_gone(OWNER);
        task.wait();
        owner.join().unwrap();
        retire(worker);
        model.close(&[task]);
    });
}

#[test]
fn a_task_that_is_in_both_injectors_is_searched_once() {
    explore(3, || {
        let mut model = Model::new(|settings| {
            (settings.priority_enabled, settings.priority_queue_threshold) = (true, 1);
        });
        let task = model.submit();
        [serve(&model, 1), serve(&model, 1)].into_iter().for_each(retire);
        model.close(&[task]);
    });
}

#[test]
fn the_cap_holds_while_a_worker_races_the_shedding() {
    explore(3, || {
        let mut model = Model::new(|settings| settings.max_queued = 1);
        let (mut tasks, worker) = (vec![model.submit()], serve(&model, 1));
        for _ in 0..2 {
            tasks.push(model.submit());
            assert!(tasks.iter().filter(|task| task.0.is_waiting()).count() <= 1, "over the cap");
        }
        retire(worker);
        retire(serve(&model, 1));
        assert!(matches!(tasks[2].ending(), Some(Ending::Searched(_))), "the newest was shed");
        model.close(&tasks);
    });
}

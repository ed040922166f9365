//! No task waits while a worker sleeps. Here no sleep times out, so one that did would deadlock.

use std::sync::atomic::Ordering;

use super::threads::{ModelThread, explore};
use super::*;

#[test]
fn an_enqueue_wakes_a_worker_that_is_falling_asleep() {
    explore(3, || {
        let mut model = Model::new(|_| {});
        let worker = ModelThread::start(model.0.worker());
        let tasks = [(); 2].map(|()| {
            let task = model.submit();
            task.wait();
            task
        });
        worker.stop();
        model.close(&tasks);
    });
}

#[test]
fn a_retiring_worker_passes_its_wake_on() {
    explore(2, || {
        let mut model = Model::new(|_| {});
        let workers = [model.0.worker(), model.0.worker()];
        let seat = workers[0].seat.clone();
        let [retiring, staying] = workers.map(ModelThread::start);
        retiring.remove();
        seat.retiring.store(true, Ordering::Relaxed);
        let task = model.submit();
        task.wait();
        [retiring, staying].into_iter().for_each(ModelThread::stop);
        model.close(&[task]);
    });
}

#[test]
fn a_task_in_a_busy_workers_batch_is_stolen() {
    explore(2, || {
        let mut model = Model::new(|_| {});
        let tasks = [model.submit(), model.submit()];
        let mut busy = ManuallyDrop::new(model.0.worker());
        let thief = ModelThread::start(model.0.worker());
        // This worker takes a batch, and its search outlasts whatever else is in that.
        let claim = busy.next_waiting().and_then(|task| busy.claim(task));
        let is_own = |task: &PathfinderTask| {
            claim.as_ref().is_some_and(|claim| Arc::ptr_eq(&claim.task, &task.0))
        };
        tasks.iter().filter(|task| !is_own(task)).for_each(|task| _ = task.wait());
        claim.into_iter().for_each(|claim| busy.search(claim, AStar::search_until));
        thief.stop();
        drop(ManuallyDrop::into_inner(busy));
        model.close(&tasks);
    });
}

#[test]
fn a_purge_leaves_no_worker_asleep_beside_a_task() {
    explore(3, || {
        let mut model = Model::new(|_| {});
        let task = model.submit();
        let worker = ModelThread::start(model.0.worker());
        model.0.shared.deques.purge();
        task.wait();
        worker.stop();
        model.close(&[task]);
    });
}

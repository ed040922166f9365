//! The front door.

use super::*;
use crate::threads::tests::wait_until;
use crate::world::scene::{fill, plain};

fn opened(world: &World) -> Pathfinder {
    let mut paths = Pathfinder::builder().workers(1).build().unwrap();
    paths.area_changed(world.bounds().0, world.bounds().1);
    paths
}

fn outcome_of(task: &PathfinderTask, paths: &mut Pathfinder, world: &World) -> Outcome {
    wait_until(|| {
        paths.tick(world);
        task.ending().is_some()
    });
    match task.wait() {
        Ending::Searched(answer) => answer.outcome,
        other => panic!("the task ended as {other:?}"),
    }
}

#[test]
fn a_search_at_once_and_a_task_both_see_every_edit_before_them() {
    let mut world = plain(0, 15);
    let mut paths = opened(&world);
    let settings = PathfindingSettings { max_task_age_ms: 0, ..paths.settings().clone() };
    paths.configure(settings).unwrap();
    assert_eq!(paths.find(&world, &stroll()).path.unwrap().cost(), 8.0);

    for (code, outcome) in [("fence", Outcome::Unreachable), ("air", Outcome::Found)] {
        fill(&mut world, code, [5, 0, 0], [5, 0, 15]);
        (0..16).for_each(|z| _ = paths.block_changed(Cell::new(5, 0, z)));
        let task = paths.submit(stroll());
        if code == "air" {
            assert_eq!(paths.find(&world, &stroll()).outcome, outcome);
        }
        assert_eq!(outcome_of(&task, &mut paths, &world), outcome);
    }
    assert_eq!((paths.queue().stats().searched, paths.settings().worker_threads), (2, 1));
}

#[test]
fn without_land_a_request_is_unloaded_and_a_drop_ends_the_tasks() {
    let world = plain(0, 15);
    let mut paths = Pathfinder::builder().build().unwrap();
    assert_eq!(paths.find(&world, &stroll()).outcome, Outcome::Unloaded);

    let mut paths = opened(&world);
    let task = paths.submit(stroll());
    drop(paths);
    assert!(matches!(task.ending(), Some(Ending::Cancelled)));
}

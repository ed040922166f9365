//! A mod beyond its share of the queue waits behind the others, and is shed before them.

use super::*;

/// A cap of 4, of which a share is 1.
fn rig() -> Rig {
    Rig::new(|settings| (settings.max_queued, settings.mod_share_percent) = (4, 25))
}

#[test]
fn without_shares_a_flood_pushes_the_others_out() {
    let mut rig = Rig::new(|settings| settings.max_queued = 4);
    let victim = rig.submit_for("farm", [NEAR]);
    rig.submit_for("flood", [NEAR; 4]);
    assert_eq!(rig.states(&victim), "overflow");
}

#[test]
fn a_flood_sheds_only_itself_and_is_served_last() {
    let mut rig = rig();
    let mut tasks = rig.submit_for("flood", [NEAR; 5]);
    assert_eq!(rig.states(&tasks), "waits overshare waits waits waits");
    tasks.extend(rig.submit_for("farm", [BULK]));
    assert_eq!(rig.states(&tasks), "waits overshare overshare waits waits waits");

    let mut worker = rig.queue.worker();
    (0..2).for_each(|_| assert!(worker.serve_one()));
    assert_eq!(rig.states(&tasks), "found overshare overshare waits waits found");
    (0..2).for_each(|_| assert!(worker.serve_one()));
    assert_eq!(rig.states(&tasks), "found overshare overshare found found found");
}

#[test]
fn a_share_is_free_again_however_its_task_ends() {
    let mut rig = rig();
    let endings: [fn(&mut Rig, &PathfinderTask); 4] = [
        |_, task| task.cancel(),
        |rig, _| rig.queue.owner_gone(EntityId(1)),
        |rig, _| assert!(rig.queue.worker().serve_one()),
        |rig, _| rig.wait_ms(2001),
    ];
    for end in endings {
        let tasks = rig.submit_for("farm", [owned_by(1), NEAR]);
        assert!(rig.queue.has_used_its_share(Some("farm")));
        end(&mut rig, &tasks[0]);
        rig.sync();
        assert!(!rig.queue.has_used_its_share(Some("farm")));
    }
}

#[test]
fn tasks_beyond_a_share_are_no_pressure_and_bulk_work_there_displaces_nothing() {
    let mut rig = rig();
    rig.queue.configure(PathfindingSettings {
        priority_queue_threshold: 2,
        ..rig.queue.settings().clone()
    });
    let mut tasks = rig.submit_for("flood", [NEAR, NEAR, NEAR, NEAR, BULK]);
    tasks.extend(rig.submit_for("farm", [FAR]));
    assert_eq!(rig.states(&tasks), "waits overshare waits waits overshare waits");

    rig.wait_ms(2001);
    rig.sync();
    assert_eq!(rig.states(&tasks), "stale overshare overshare overshare overshare stale");
}

//! Which task is shed, and which is served first.

use super::*;

#[test]
fn a_full_queue_sheds_the_oldest() {
    let mut rig = Rig::new(|settings| settings.max_queued = 3);
    let tasks = rig.submit([NEAR; 5]);
    assert_eq!(rig.states(&tasks), "overflow overflow waits waits waits");
    assert_eq!(rig.queue.stats().peak_queued, 3);
}

#[test]
fn each_kind_of_obsolete_task_goes_before_a_useful_one() {
    let mut rig = Rig::new(|settings| settings.max_queued = 4);
    let mut tasks = rig.submit([NEAR]);
    rig.wait_ms(2001);
    tasks.extend(rig.submit([NEAR, owned_by(7), NEAR]));
    tasks.extend(rig.submit([NEAR]));
    assert_eq!(rig.states(&tasks), "stale waits waits waits waits");

    rig.queue.owner_gone(EntityId(7));
    tasks[3].cancel();
    tasks.extend(rig.submit([NEAR; 2]));
    assert_eq!(rig.states(&tasks), "stale waits ownergone cancelled waits waits waits");

    rig.queue.worker().serve_one();
    tasks.extend(rig.submit([NEAR]));
    assert_eq!(rig.states(&tasks), "stale found ownergone cancelled waits waits waits waits");
}

#[test]
fn an_owner_may_have_several_tasks_and_takes_them_all_with_it() {
    let mut rig = Rig::new(|_| {});
    let tasks = rig.submit([owned_by(1), owned_by(2), owned_by(1)]);
    rig.queue.owner_gone(EntityId(1));
    assert_eq!(rig.states(&tasks), "ownergone waits ownergone");
}

#[test]
fn a_task_is_stale_only_beyond_its_age_whoever_finds_it() {
    let mut rig = Rig::new(|settings| settings.max_task_age_ms = 100);
    let tasks = rig.submit([NEAR; 3]);
    let mut worker = rig.queue.worker();
    rig.wait_ms(100);
    rig.queue.maintain();
    worker.serve_one();
    rig.wait_ms(1);
    worker.serve_one();
    assert_eq!(rig.states(&tasks), "found stale waits");
    rig.queue.maintain();
    assert_eq!(rig.states(&tasks), "found stale stale");
}

#[test]
fn with_an_age_of_zero_nothing_is_stale() {
    let mut rig = Rig::new(|settings| settings.max_task_age_ms = 0);
    let tasks = rig.submit([NEAR]);
    rig.wait_ms(86_400_000);
    rig.queue.maintain();
    rig.queue.worker().serve_one();
    assert_eq!(rig.states(&tasks), "found");
}

#[test]
fn with_a_cap_of_zero_nothing_overflows_and_nothing_is_pruned() {
    let mut rig = Rig::new(|settings| settings.max_queued = 0);
    rig.submit([FAR]);
    rig.submit([NEAR; 3000]);
    assert_eq!((rig.queue.queued(), rig.queue.stats().dropped.total()), (3001, 0));
}

#[test]
fn pressure_drops_far_tasks_but_not_exempt_ones() {
    let mut rig = Rig::new(|settings| settings.priority_queue_threshold = 4);
    let at_the_limit = TaskOptions { player_distance: Some(160.0), ..NEAR };
    let (exempt, no_players) =
        (TaskOptions { exempt_from_far_rule: true, ..FAR }, TaskOptions::default());
    let mut tasks = rig.submit([FAR, exempt, at_the_limit, no_players]);
    assert_eq!(rig.states(&tasks), "waits waits waits waits");
    tasks.extend(rig.submit([FAR, NEAR, exempt]));
    assert_eq!(rig.states(&tasks), "far waits waits waits far waits waits");
}

#[test]
fn each_of_three_keys_turns_the_far_rule_off() {
    let keys: [fn(&mut PathfindingSettings); 3] = [
        |settings| settings.drop_far_tasks_under_pressure = false,
        |settings| settings.far_task_distance_blocks = 0,
        |settings| settings.priority_enabled = false,
    ];
    for key in keys {
        let mut rig = Rig::new(|settings| {
            settings.priority_queue_threshold = 1;
            key(settings);
        });
        let tasks = rig.submit([FAR, FAR, NEAR]);
        assert_eq!(rig.states(&tasks), "waits waits waits");
    }
}

#[test]
fn a_threshold_of_zero_is_half_the_cap_or_never() {
    let depth = |max_queued| {
        PathfindingSettings { max_queued, priority_queue_threshold: 0, ..Default::default() }
            .pressure_depth()
    };
    assert_eq!([0, 1, 512].map(depth), [None, Some(1), Some(256)]);
}

#[test]
fn under_pressure_the_front_band_is_shed_last_and_never_displaced() {
    let mut rig =
        Rig::new(|settings| (settings.max_queued, settings.priority_queue_threshold) = (3, 2));
    let mut tasks = rig.submit([NEAR, BULK, BULK, BULK]);
    assert_eq!(rig.states(&tasks), "waits overflow waits waits");
    tasks.extend(rig.submit([NEAR, NEAR, BULK]));
    assert_eq!(rig.states(&tasks), "waits overflow overflow overflow waits waits overflow");
}

#[test]
fn the_front_band_is_served_first_only_under_pressure() {
    let mut rig = Rig::new(|settings| settings.priority_queue_threshold = 4);
    let tasks = rig.submit([BULK, BULK, NEAR, NEAR]);
    let mut worker = rig.queue.worker();
    worker.serve_one();
    assert_eq!(rig.states(&tasks), "waits waits found waits");
    worker.serve_one();
    assert_eq!(rig.states(&tasks), "found waits found waits");
    while worker.serve_one() {}
    assert_eq!(rig.queue.stats().searched, 4);
}

#[test]
fn with_priority_off_oldest_first_is_the_whole_rule() {
    let mut rig = Rig::new(|settings| {
        (settings.max_queued, settings.priority_queue_threshold, settings.priority_enabled) =
            (2, 1, false);
    });
    let tasks = rig.submit([NEAR, BULK, NEAR]);
    rig.queue.worker().serve_one();
    assert_eq!(rig.states(&tasks), "overflow found waits");
}

#[test]
fn a_lower_cap_applies_at_once() {
    let mut rig = Rig::new(|_| {});
    let tasks = rig.submit([NEAR; 4]);
    rig.queue.configure(PathfindingSettings { max_queued: 1, ..Default::default() });
    assert_eq!(rig.states(&tasks), "overflow overflow overflow waits");
}

#[test]
fn memory_stays_bounded_while_every_worker_is_stalled() {
    let mut rig = Rig::new(|settings| settings.max_queued = 64);
    let _stalled = rig.queue.worker();
    let first = Arc::downgrade(&rig.submit([owned_by(0)])[0].0);
    for id in 1..20_000 {
        rig.submit([owned_by(id), BULK]);
        assert!(rig.queue.shared.deques.entries() + rig.queue.ledger.len() < 64 * 10);
    }
    assert!(first.upgrade().is_none(), "something still holds a task that ended long ago");
}

#[test]
fn a_task_is_parked_until_the_map_has_its_edit_and_never_for_its_body() {
    let mut rig = Rig::new(|_| {});
    scene::fill(&mut rig.world, "rock", [5, 0, 0], [5, 3, 15]);
    let edit = rig.map.area_changed(Cell::new(5, 0, 0), Cell::new(5, 3, 15));
    let new_body = Request { body: Body::new(0.3, 0.3).unwrap(), ..stroll() };
    let tasks =
        [stroll(), stroll().after(edit), new_body].map(|request| rig.queue.submit(request, NEAR));
    let mut worker = rig.queue.worker();
    while worker.serve_one() {}
    assert_eq!((rig.states(&tasks).as_str(), rig.queue.queued()), ("found waits found", 1));

    rig.sync();
    while worker.serve_one() {}
    assert_eq!(rig.states(&tasks), "found unreachable found");
}

#[test]
fn a_task_whose_tiles_were_evicted_is_answered_at_once() {
    let mut rig = Rig::new(|_| {});
    let tasks = rig.submit([NEAR]);
    rig.map.evict_down_to(0);
    rig.sync();
    let mut worker = rig.queue.worker();
    while worker.serve_one() {}
    assert_eq!((rig.states(&tasks).as_str(), rig.map.pin().cached_tiles()), ("found", 0));
}

#[test]
fn dropping_the_queue_ends_its_tasks() {
    let tasks = Rig::new(|_| {}).submit([NEAR]);
    assert!(matches!(tasks[0].ending(), Some(Ending::Cancelled)));
}

//! AI tasks, and their dealings with the queue.

use super::*;

const HUNT: &str = "{code: 'meleeattack', slot: 1, entityCodes: ['pr*'], damage: 4}
    {code: 'seekentity', priority: 1, entityCodes: ['prey'], movespeed: 0.04}";

#[test]
fn a_hunter_runs_down_prey_that_flees_but_not_prey_in_a_pen() {
    let mut world = plain(0, 63);
    ring(&mut world, "fence", 2, 6);
    let mut farm = Farm::new(world);
    let flee = "{code: 'fleeentity', entityCodes: ['hunter'], movespeed: 0.01, seekingRange: 10}";
    let [penned, free] =
        [[3.5, 0.0, 3.5], [30.5, 0.0, 30.5]].map(|at| farm.spawn(plain_kind("prey", flee), at));
    for at in [[1.5, 0.0, 3.5], [24.5, 0.0, 30.5]] {
        farm.spawn(plain_kind("hunter", HUNT), at);
    }
    farm.run(45);
    assert_eq!(farm.get(free).task(), "fleeentity");
    assert!(farm.get(free).position().x > 31.0);
    farm.run(900);
    assert!(farm.entities.get(free).is_none() && farm.entities.stats.died == 1);
    assert_eq!((farm.get(penned).health, farm.get(penned).cell().x), (10.0, 5));
}

#[test]
fn a_task_cancels_only_one_of_lower_priority() {
    for (priority, expected) in [(1.0, "idle"), (1.1, "wander")] {
        let mut farm = Farm::new(plain(0, 63));
        let tasks = format!(
            "{{code: 'idle', priority: 1, maxduration: -1, maxcooldown: 0}} {{code: 'wander', priority: {priority}, wanderChance: 1}}"
        );
        let id = farm.spawn(plain_kind("prey", &tasks), [31.5, 0.0, 31.5]);
        farm.run(5);
        assert_eq!(farm.get(id).task(), expected);
    }
}

#[test]
fn three_failures_start_a_cooldown_that_follows_the_live_settings() {
    let mut farm = Farm::new(plain(0, 15));
    let id = farm.spawn(plain_kind("prey", ""), [1.5, 0.0, 1.5]);
    let (buried, open) = ([5, -3, 5], [1, 0, 1]);
    farm.tick();
    assert_eq!([buried, buried, open, buried, buried, buried].map(|to| farm.go(id, to)), [2; 6]);
    assert_eq!(
        farm.why(id),
        "task goto: in cooldown for 1.5 s after 3 failures; it found no path to 5,-3,5"
    );
    assert_eq!(farm.go(id, open), 47);

    farm.queue.configure(PathfindingSettings {
        failure_cooldown_after_failures: 1,
        ..Default::default()
    });
    farm.go(id, buried);
    farm.queue.configure(PathfindingSettings { failure_cooldown_ms: 500, ..Default::default() });
    assert_eq!(farm.go(id, open), 17);
    farm.queue.configure(PathfindingSettings {
        failure_cooldown_after_failures: 0,
        ..Default::default()
    });
    assert_eq!([buried; 5].map(|to| farm.go(id, to)), [2; 5]);
}

#[test]
fn a_dropped_task_is_no_failure_and_is_asked_for_again() {
    let mut farm = Farm::new(plain(0, 15));
    farm.queue.configure(PathfindingSettings { max_queued: 1, ..Default::default() });
    let (id, worker) = (farm.spawn(plain_kind("prey", ""), [1.5, 0.0, 1.5]), farm.worker.take());
    farm.entities.order_to(id, Cell::new(9, 0, 1));
    for _ in 0..5 {
        farm.run(20);
        assert_eq!(farm.why(id), "task goto: waiting for a path to 9,0,1");
        farm.queue.submit(
            Request::new(Body::default(), Cell::default(), Cell::default()),
            TaskOptions::default(),
        );
        farm.tick();
        assert_eq!(farm.why(id), "task goto: its task was dropped: the queue was full");
    }
    farm.worker = worker;
    farm.run(120);
    assert_eq!(farm.get(id).cell(), Cell::new(9, 0, 1));
}

#[test]
fn an_owner_that_is_removed_dead_inactive_or_despawned_loses_its_task() {
    let endings: [fn(&mut Farm, EntityId); 4] = [
        |farm, id| _ = farm.entities.remove(id, &mut farm.queue),
        |farm, id| farm.entities.set_health(id, 0.0),
        |farm, _| {
            farm.entities.settings.active_distance_blocks = 5;
            farm.spawn(plain_kind("player", ""), [9.5, 0.0, 1.5]);
        },
        |farm, _| _ = farm.spawn(plain_kind("player", ""), [15.5, 0.0, 15.5]),
    ];
    for end in endings {
        let mut farm = Farm::new(plain(0, 15));
        farm.worker = None;
        let despawn = vec![Despawn {
            player_distance: Some(12.0),
            after: Duration::from_millis(100),
            ..Despawn::default()
        }];
        let id = farm.spawn(CreatureType { despawn, ..plain_kind("prey", "") }, [1.5, 0.0, 1.5]);
        farm.entities.order_to(id, Cell::new(9, 0, 9));
        farm.run(20);
        assert_eq!(farm.queue.queued(), 1);
        end(&mut farm, id);
        farm.run(35);
        assert_eq!((farm.queue.stats().dropped.owner_gone, farm.queue.stats().submitted), (1, 1));
    }
}

#[test]
fn a_follower_catches_up_and_a_wader_leaves_the_water() {
    let mut farm = Farm::new(plain(0, 31));
    farm.put("water", [20, -1, 20], [26, -1, 26]);
    farm.spawn(plain_kind("player", ""), [14.5, 0.0, 1.5]);
    let follow = "{code: 'stayclosetoentity', entityCode: 'player', searchRange: 20, maxDistance: 5, executionChance: 1}";
    let follower = farm.spawn(plain_kind("prey", follow), [1.5, 0.0, 1.5]);
    let wader = farm.spawn(plain_kind("prey", "{code: 'getoutofwater'}"), [23.5, -1.0, 23.5]);
    farm.run(300);
    assert_eq!((farm.get(follower).cell().x, farm.get(wader).position().y), (12, 0.0));
}

#[test]
fn a_wound_and_a_meal_bring_on_the_emotions_that_tasks_wait_for() {
    let emotions =
        "[{code: 'fleeondamage', chance: 1, duration: 9}, {code: 'saturated', duration: 999}]";
    let feeling = |tasks| CreatureType {
        emotions: input::parse(emotions, "").unwrap().read("").unwrap(),
        ..plain_kind("prey", tasks)
    };
    let mut farm = Farm::new(plain(0, 47));
    farm.put("trough-small", [40, 0, 40], [40, 0, 40]);
    let timid = farm.spawn(
        feeling(
            "{code: 'fleeentity', entityCodes: ['hunter'], whenInEmotionState: 'x|fleeondamage'}",
        ),
        [5.5, 0.0, 5.5],
    );
    let eat = "{code: 'seekfoodandeat', whenNotInEmotionState: 'saturated'} {code: 'idle', whenInEmotionState: 'saturated', maxduration: -1}";
    let hungry = farm.spawn(feeling(eat), [30.5, 0.0, 40.5]);
    farm.spawn(
        plain_kind("hunter", "{code: 'meleeattack', entityCodes: ['prey']}"),
        [4.5, 0.0, 5.5],
    );
    farm.run(25);
    assert_eq!(farm.get(timid).task(), "none");
    farm.run(60);
    assert_eq!(farm.get(timid).task(), "fleeentity");
    farm.run(3000);
    assert_eq!((farm.get(hungry).task(), farm.get(hungry).cell().x), ("idle", 39));
}

#[test]
fn a_chase_follows_a_moving_target_with_few_searches() {
    let mut farm = Farm::new(plain(0, 95));
    let seek = "{code: 'seekentity', entityCodes: ['prey'], movespeed: 0.03}";
    let hunter = farm.spawn(plain_kind("hunter", seek), [2.5, 0.0, 2.5]);
    let prey = farm.spawn(plain_kind("prey", ""), [10.5, 0.0, 2.5]);
    let mut ticks = 0;
    for corner in [[70, 0, 2], [70, 0, 60], [20, 0, 90]] {
        ticks += farm.go(prey, corner);
        assert!(farm.get(hunter).position().distance(farm.get(prey).position()) < 10.0);
    }
    let searches = farm.queue.stats().submitted as usize;
    assert!(ticks > 1300 && searches * 20 < ticks, "{searches} searches in {ticks} ticks");

    farm.run(90);
    let searches = farm.queue.stats().submitted;
    farm.run(90);
    assert!(farm.get(hunter).position().distance(farm.get(prey).position()) < 2.5);
    assert_eq!(farm.queue.stats().submitted, searches, "a target that stands needs no search");
}

#[test]
fn a_sleeping_brain_starts_a_task_as_often_as_a_die_rolled_each_tick() {
    let mut farm = Farm::new(plain(0, 31));
    let idle = "{code: 'idle', chance: 0.02, maxduration: -1, maxcooldown: 0}";
    for i in 0..900 {
        farm.spawn(
            plain_kind("prey", idle),
            [f64::from(i % 30) + 0.5, 0.0, f64::from(i / 30) + 0.5],
        );
    }
    for ticks in [20, 40, 60] {
        farm.run(20);
        let started = farm.entities.iter().filter(|entity| entity.task() == "idle").count();
        let expected = 900.0 * (1.0 - 0.98_f64.powi(ticks));
        assert!((started as f64 - expected).abs() < 45.0, "{started} of {expected}");
    }
}

#[test]
fn a_burst_of_requests_is_spread_over_ticks_and_none_is_shed() {
    let mut farm = Farm::new(plain(0, 31));
    farm.queue.configure(PathfindingSettings { max_queued: 16, ..Default::default() });
    for i in 0..200 {
        let (x, z) = (i % 20, i / 20 * 3);
        let id = farm.spawn(plain_kind("prey", ""), [f64::from(x) + 0.5, 0.0, f64::from(z) + 0.5]);
        farm.entities.order_to(id, Cell::new(x, 0, z + 1));
    }
    farm.run(2);
    assert_eq!(
        farm.why(EntityId(200)),
        "task goto: waiting for room in the queue, to ask for a path to 19,0,28"
    );
    farm.run(30);
    assert_eq!((farm.entities.stats.arrived, farm.queue.stats().dropped.total()), (200, 0));
}

#[test]
fn every_way_of_standing_still_has_its_sentence() {
    let why = |kind: CreatureType, at, ticks| {
        let mut farm = Farm::new(plain(0, 15));
        let id = farm.spawn(kind, at);
        farm.run(ticks);
        farm.why(id)
    };
    let (ground, air) = ([1.5, 0.0, 1.5], [1.5, 9.0, 1.5]);
    let nap =
        "{code: 'idle', minduration: 3000, maxduration: 3000, maxcooldown: 0} {code: 'wander'}";
    let hunt = "{code: 'seekentity', seekingRange: 9, whenInEmotionState: 'anger'}";
    let sentences = [
        why(plain_kind("prey", ""), ground, 2),
        why(plain_kind("prey", nap), ground, 31),
        why(plain_kind("hunter", hunt), ground, 2),
        why(plain_kind("prey", ""), air, 2),
        why(bird(""), air, 2),
    ];
    let expected = [
        "task none: standing; its type has no task that walks",
        "task idle: standing for up to 2.0 s more",
        "task none: standing; seekentity needs a target within 9 blocks and to feel anger",
        "task none: falling, floating or sliding to a rest",
        "task none: hovering; its type has no task that flies",
    ];
    assert_eq!(sentences, expected);

    let mut farm = Farm::new(plain(0, 15));
    farm.entities.settings.active_distance_blocks = 5;
    farm.spawn(plain_kind("player", ""), [9.5, 0.0, 1.5]);
    let id = farm.spawn(plain_kind("prey", ""), ground);
    assert_eq!(farm.why(id), "inactive: no player within 5 blocks; the nearest is 8 away");
}

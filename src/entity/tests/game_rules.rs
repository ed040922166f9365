//! The rules of Vintage Story's tasks and behaviours, key by key.

use super::*;

const MIDDLE: [f64; 3] = [31.5, 0.0, 31.5];
const ENDLESS_IDLE: &str = "code: 'idle', maxduration: -1, maxcooldown: 0";

fn farm_at(hour: f64) -> Farm {
    let farm = Farm::new(plain(0, 63));
    farm.clock.advance(Duration::from_secs_f64((hour + 18.0) * SECONDS_PER_HOUR));
    farm
}

/// Whether a hunter in the middle runs any task within the next five seconds.
fn starts(farm: &mut Farm, task: &str) -> bool {
    let id = farm.spawn(plain_kind("hunter", &format!("{{{task}}}")), MIDDLE);
    let started = (0..150).any(|_| (farm.tick(), farm.get(id).task() != "none").1);
    farm.entities.remove(id, &mut farm.queue);
    started
}

fn distance(farm: &Farm, a: EntityId, b: EntityId) -> f64 {
    farm.get(a).position().distance(farm.get(b).position())
}

#[test]
fn wander_chance_and_execution_chance_are_one_value_and_the_later_wins() {
    for (keys, expected) in [
        ("code: 'wander', executionChance: 0, wanderChance: 1", true),
        ("code: 'wander', wanderChance: 1, executionChance: 0", false),
        ("code: 'wander', wanderChance: 0, executionChance: 1", true),
        ("code: 'wander-r', wanderChance: 0, maxDistanceToSpawn: 0", true),
    ] {
        assert_eq!(starts(&mut farm_at(12.0), keys), expected, "{keys}");
    }
}

#[test]
fn conditions_gate_a_start() {
    let night = "duringDayTimeFrames: [{fromHour: 22, toHour: 4}]";
    for (hour, keys, expected) in [
        (23.0, night, true),
        (3.0, night, true),
        (12.0, night, false),
        (12.0, "whenInEmotionStates: ['saturated']", false),
        (12.0, "whenNotInEmotionStates: ['saturated'], whenInEmotionStates: []", true),
        (12.0, "entityLightLevels: [0, 10]", false),
        (23.0, "entityLightLevels: [0, 10]", true),
        (12.0, "temperatureRange: [-20, 5]", false),
        (12.0, "temperatureRange: [12, 30], maxGeneration: 0", true),
        (12.0, "maxGeneration: -1", false),
    ] {
        assert_eq!(
            starts(&mut farm_at(hour), &format!("{ENDLESS_IDLE}, {keys}")),
            expected,
            "{hour}: {keys}"
        );
    }
    let mut farm = farm_at(12.0);
    farm.put("rock", [31, 9, 31], [31, 9, 31]);
    assert!(starts(&mut farm, &format!("{ENDLESS_IDLE}, entityLightLevels: [0, 0]")));
}

#[test]
fn a_task_ends_with_its_time_frame_or_its_duration() {
    let classic = format!("{ENDLESS_IDLE}, duringDayTimeFrames: [{{fromHour: 11, toHour: 12}}]");
    let joined = format!(
        "{ENDLESS_IDLE}, duringDayTimeFrames: [{{fromHour: 11, toHour: 12}}, {{fromHour: 12, toHour: 13}}]"
    );
    let rewritten = "code: 'idle-r', executionChance: 1, duringDayTimeFramesHours: [[11, 12]], dayTimeFrameInaccuracy: 0";
    for (keys, goes_on) in [
        (&*classic, false),
        (&joined, true),
        (rewritten, true),
        (&format!("{rewritten}, stopIfOutOfDayTimeFrames: true"), false),
        (&format!("{rewritten}, minDurationMs: 7000, MAXDURATIONMS: 8000"), false),
    ] {
        let mut farm = farm_at(11.95);
        let id = farm.spawn(plain_kind("prey", &format!("{{{keys}}}")), MIDDLE);
        farm.run(150);
        assert_ne!(farm.get(id).task(), "none", "{keys}");
        farm.run(150);
        assert_eq!(farm.get(id).task() != "none", goes_on, "{keys}");
    }
}

#[test]
fn a_flight_from_daylight_needs_the_sun_and_the_surface() {
    let flee = "code: 'fleeentity', minDayLight: 0.8";
    let deep = format!("{flee}, ignoreDeepDayLight: true");
    for (hour, sea_level, keys, expected) in [
        (12.0, 9, flee, true),
        (23.0, 0, flee, false),
        (12.0, 2, &deep, true),
        (12.0, 3, &deep, false),
    ] {
        let mut farm = farm_at(hour);
        farm.entities.sea_level = sea_level;
        farm.spawn(plain_kind("player", ""), [28.5, 0.0, 31.5]);
        assert_eq!(starts(&mut farm, keys), expected, "{hour}, {sea_level}: {keys}");
    }
}

#[test]
fn targets_are_chosen_by_code_or_by_tags_weight_and_injury() {
    for (keys, expected) in [
        ("", false),
        ("entityTags: ['animal', 'huntable']", true),
        ("entityTags: ['animal', 'human']", false),
        ("entityTags: [['human'], ['huntable']]", true),
        ("entityTags: []", false),
        ("entityTags: {anyOf: ['human', 'animal'], noneOf: ['predator']}", true),
        ("entityTags: {allOf: ['animal'], noneOf: ['huntable']}", false),
        (
            "entityTags: {anyOf: [{allOf: ['human']}, {allOf: ['animal'], noneOf: ['predator']}]}",
            true,
        ),
        ("entityTags: ['animal'], minTargetWeight: 0.5, maxTargetWeight: 0", true),
        ("entityTags: ['animal'], maxTargetWeight: 0.4", false),
        ("entityCodes: ['prey'], maxTargetWeight: 0.4", true),
        ("entityTags: ['animal'], skipEntityCodes: ['prey']", false),
        ("entityCodes: ['prey'], minTargetInjury: 0.25", true),
        ("entityCodes: ['prey'], minTargetInjury: 0.5", false),
        ("entityCodes: ['prey'], maxTargetInjury: 0.1", false),
    ] {
        for code in ["seekentity", "seekentity-r"] {
            let mut farm = farm_at(12.0);
            let prey = farm.spawn(plain_kind("prey", ""), [20.5, 0.0, 31.5]);
            farm.entities.set_health(prey, 7.0);
            farm.tick();
            assert_eq!(
                starts(&mut farm, &format!("code: '{code}', {keys}")),
                expected,
                "{code}: {keys}"
            );
        }
    }
}

#[test]
fn an_alarm_sets_the_herd_within_range_on_the_same_target() {
    for alarms in [false, true] {
        let mut farm = farm_at(12.0);
        let task = format!(
            "{{code: 'seekentity', entityCodes: ['prey'], seekingRange: 10, alarmHerd: {alarms}}}"
        );
        farm.spawn(plain_kind("prey", ""), [2.5, 0.0, 5.5]);
        let pack =
            [10.5, 19.5, 28.5].map(|x| farm.spawn(plain_kind("hunter", &task), [x, 0.0, 5.5]));
        farm.run(90);
        assert_eq!(pack.map(|id| farm.get(id).task() == "seekentity"), [true, alarms, false]);
    }
}

#[test]
fn a_rewritten_attack_has_its_own_keys_and_rests_as_long_as_it_lasts() {
    for (keys, health) in [
        ("", 10.0),
        ("damage: 1", 7.0),
        ("damage: 1, maxAttackDistance: 1, minDist: 9", 10.0),
        ("damage: 1, damageWindowMs: [2000, 3000]", 10.0),
    ] {
        let mut farm = farm_at(12.0);
        let task = format!("{{code: 'meleeattack-r', executionChance: 1, {keys}}}");
        farm.spawn(plain_kind("hunter", &task), MIDDLE);
        let player = farm.spawn(plain_kind("player", ""), [33.5, 0.0, 31.5]);
        farm.run(150);
        assert_eq!(farm.get(player).health, health, "{keys}");
    }
}

#[test]
fn a_rewritten_task_can_stop_when_hurt_and_wait_after_an_attack() {
    let mut farm = farm_at(12.0);
    let task = "{code: 'idle-r', executionChance: 1, stopOnHurt: true, dontExecuteIfRecentlyAttacked: true}";
    let prey = farm.spawn(plain_kind("prey", task), MIDDLE);
    let bite = "{code: 'meleeattack', entityCodes: ['prey'], damage: 1, mincooldown: 1e6, maxcooldown: 1e6, initialMinCooldown: 0, initialMaxCooldown: 0}";
    farm.spawn(plain_kind("hunter", bite), [32.5, 0.0, 31.5]);
    let tasks =
        [20, 40, 800, 100].map(|ticks| (farm.run(ticks), farm.get(prey).task().to_owned()).1);
    assert_eq!(tasks, ["idle-r", "none", "none", "idle-r"]);
}

#[test]
fn a_rewritten_hunter_flees_from_what_it_cannot_reach() {
    for flees in [false, true] {
        let mut world = plain(0, 63);
        ring(&mut world, "fence", 28, 34);
        let mut farm = Farm::new(world);
        let player = farm.spawn(plain_kind("player", ""), MIDDLE);
        let task = format!("{{code: 'seekentity-r', seekingRange: 12, fleeIfCantReach: {flees}}}");
        let hunter = farm.spawn(plain_kind("hunter", &task), [25.5, 0.0, 31.5]);
        farm.run(200);
        assert_eq!(distance(&farm, hunter, player) > 11.0, flees);
    }
}

#[test]
fn a_creature_moves_into_the_range_that_its_task_wants() {
    for (keys, x, range) in [
        ("code: 'stayinrange', targetRange: 10", 28.5, 8.0..12.0),
        ("code: 'stayinrange', targetRange: 10", 9.5, 8.0..12.0),
        ("code: 'stayinrange-r', targetRangeMin: 4, targetRangeMax: 7", 12.5, 4.0..7.0),
        ("code: 'stayclosetoentity-r'", 12.5, 0.0..2.1),
        ("code: 'stayclosetoentity-r', minRangeToTrigger: 20", 12.5, 18.9..19.1),
        (
            "code: 'stayclosetoentity-r', moveSpeed: 0, allowTeleport: true, teleportAfterRange: 9",
            12.5,
            1.0..5.5,
        ),
        ("code: 'fleeentity-r', seekingRange: 5, fleeingDistance: 12", 28.5, 11.9..14.0),
    ] {
        let mut farm = farm_at(12.0);
        let player = farm.spawn(plain_kind("player", ""), MIDDLE);
        let id = farm.spawn(plain_kind("hunter", &format!("{{{keys}}}")), [x, 0.0, 31.5]);
        farm.run(300);
        assert!(
            range.contains(&distance(&farm, id, player)),
            "{keys}: {}",
            distance(&farm, id, player)
        );
    }
}

#[test]
fn a_hen_walks_to_a_nest_and_an_eater_to_food_in_its_range() {
    for (keys, block, arrives) in [
        ("code: 'seekblockandlay'", "henbox-empty", true),
        ("code: 'seekblockandlay'", "trough-small", false),
        ("code: 'seekfoodandeat-r'", "trough-small", true),
        ("code: 'seekfoodandeat-r', poiSearchRange: 8", "trough-small", false),
    ] {
        let mut farm = farm_at(12.0);
        farm.put(block, [41, 0, 31], [41, 0, 31]);
        let id =
            farm.spawn(plain_kind("prey", &format!("{{{keys}, executionChance: 100}}")), MIDDLE);
        farm.run(200);
        assert_eq!(farm.get(id).cell().x, if arrives { 40 } else { 31 }, "{keys}: {block}");
    }
}

#[test]
fn each_despawn_rule_has_its_own_timer_which_light_or_a_player_resets() {
    let after = Duration::from_secs(2);
    let in_the_dark = Despawn { light_level: Some(8.0), after, ..Despawn::default() };
    let alone = Despawn { player_distance: Some(20.0), after, ..Despawn::default() };
    let aged = Despawn { after: Duration::MAX, max_age: Some(after), ..in_the_dark };
    for (number, (hour, despawn, goes)) in [
        (12.0, vec![in_the_dark], false),
        (23.0, vec![in_the_dark], true),
        (23.0, vec![alone], false),
        (23.0, vec![alone, in_the_dark], true),
        (23.0, vec![Despawn { light_level: Some(8.0), ..alone }], false),
        (12.0, vec![aged], false),
        (23.0, vec![aged], true),
    ]
    .into_iter()
    .enumerate()
    {
        let mut farm = farm_at(hour);
        farm.spawn(plain_kind("player", ""), [25.5, 0.0, 31.5]);
        let id = farm.spawn(CreatureType { despawn, ..plain_kind("prey", "") }, MIDDLE);
        farm.run(120);
        assert_eq!(farm.entities.get(id).is_none(), goes, "case {number}");
    }
}

#[test]
fn a_cooldown_too_long_to_count_is_endless() {
    let task = "code: 'idle-r', minCooldownHours: 1e308, maxCooldownHours: 1e308";
    assert!(!starts(&mut farm_at(12.0), task));
}

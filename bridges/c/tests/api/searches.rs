//! Each field of a block, a request and an answer has its effect.

use std::slice::from_raw_parts;

use stratum_paths::*;

use crate::scene::*;

fn across() -> StratumRequest {
    request([2, 1, 2], [12, 1, 2])
}

fn moves(answer: &StratumAnswer) -> &[u8] {
    assert_eq!(answer.outcome, STRATUM_FOUND);
    unsafe { from_raw_parts(answer.moves, answer.move_count as usize) }
}

fn end(answer: &StratumAnswer) -> &[f64] {
    unsafe { from_raw_parts(answer.waypoints.add(3 * answer.waypoint_count as usize - 3), 3) }
}

#[test]
fn land_that_is_lacking_is_named_then_given_then_forgotten() {
    let scene = Scene::new(StratumSettings { min_y: -32, max_y: 0, ..Default::default() });
    let x = -512_000;
    let far = request([x + 2, -15, 2], [x + 40, -15, 2]);
    assert_eq!(scene.find(&far).outcome, STRATUM_UNLOADED);
    scene.give_floor([x, -16, 0]);
    scene.give_floor([x + 32, -16, 0]);
    let answer = scene.find(&far);
    let lacking = unsafe { from_raw_parts(answer.unloaded, answer.unloaded_count as usize) };
    assert_eq!(answer.outcome, STRATUM_UNLOADED);
    assert!(lacking.contains(&cell([x + 16, 0, 0])));

    scene.give_floor([x + 16, -16, 0]);
    let answer = scene.find(&far);
    assert_eq!((answer.cost, end(&answer)), (38.0, &[f64::from(x) + 40.5, -15.0, 2.5][..]));

    ok(stratum_forget(scene.world, x + 20, -100, 3, x + 17, 100, 3));
    assert_eq!((scene.find(&far).outcome, scene.counters().sections), (STRATUM_UNLOADED, 2));
    ok(stratum_forget(scene.world, -30_000_000, -16, -30_000_000, 30_000_000, -16, 30_000_000));
    let counters = scene.counters();
    assert_eq!((counters.sections, counters.direct_searches, counters.direct_found), (0, 4, 1));
}

#[test]
fn a_section_that_was_not_given_is_solid() {
    let scene = Scene::new(StratumSettings { max_y: 32, is_complete: 1, ..Default::default() });
    scene.give_floor([0, 0, 0]);
    scene.fill([7, 1, 0], [7, 15, 15], scene.stone);
    let flier = StratumRequest { flies: 1, ..across() };
    assert_eq!(scene.find(&flier).outcome, STRATUM_UNREACHABLE);
    ok(unsafe { stratum_set_sections(scene.world, &section([0, 16, 0], &[0; 16])) });
    assert_eq!(scene.find(&flier).outcome, STRATUM_FOUND);
}

#[test]
fn costs_follow_the_kind_of_creature_and_the_request() {
    let scene = Scene::floor();
    let mud = StratumBlock { code: c"mud".as_ptr(), costs: [2.0, 0.0, 20_000.0, 0.0], ..cube() };
    scene.fill([7, 0, 0], [7, 0, 15], scene.add(mud));
    let of_kind = |kind| scene.find(&StratumRequest { kind, ..across() });
    assert_eq!(of_kind(STRATUM_KIND_LAND).cost, 12.0);
    assert_eq!(of_kind(STRATUM_KIND_HUMANOID).cost, 10.0);
    assert_eq!(of_kind(STRATUM_KIND_HEAT_PROOF).outcome, STRATUM_UNREACHABLE);

    let block = StratumBlockCost { pattern: c"m*".as_ptr(), cost: 3.0 };
    let (from, to) = (cell([9, 0, 0]), cell([9, 9, 15]));
    let area = StratumAreaCost { from, to, enter_cost: 4.0, travel_cost: 2.0 };
    let dearer = StratumRequest { block_costs: &block, block_cost_count: 1, ..across() };
    assert_eq!(scene.find(&dearer).cost, 15.0);
    let dearer = StratumRequest { area_costs: &area, area_cost_count: 1, ..across() };
    assert_eq!(scene.find(&dearer).cost, 17.0);

    scene.fill([4, 1, 0], [4, 1, 15], scene.stone);
    let hilly = StratumRequest { rise_cost: 1.0, drop_cost: 0.5, ..across() };
    assert_eq!(scene.find(&hilly).cost, 13.5);
}

#[test]
fn each_barrier_stops_the_default_body_and_not_the_one_that_is_able() {
    let asking = StratumRequest { with_moves: 1, ..across() };
    let barrier = |block: &dyn Fn(&Scene) -> u32, heights: [i32; 2], able, word| {
        let scene = Scene::floor();
        scene.fill([7, heights[0], 0], [7, heights[1], 15], block(&scene));
        assert_eq!(scene.find(&asking).outcome, STRATUM_UNREACHABLE);
        assert!(moves(&scene.find(&able)).contains(&word));
    };
    let lava = StratumBlock { fluid: STRATUM_FLUID_HAZARD, ..Default::default() };
    barrier(
        &|scene| scene.add(lava),
        [0, 0],
        StratumRequest { jump: 1, ..asking },
        STRATUM_MOVE_JUMP,
    );
    let fence = StratumBlock { unsteppable: 1, ..cube() };
    barrier(
        &|scene| scene.add(fence),
        [1, 1],
        StratumRequest { flies: 1, ..asking },
        STRATUM_MOVE_FLY,
    );
    let door = |scene: &Scene| scene.add(StratumBlock { is_door: 1, ..cube() });
    barrier(&door, [1, 2], StratumRequest { opens_doors: 1, ..asking }, STRATUM_MOVE_DOOR);
    barrier(
        &|scene| scene.stone,
        [1, 2],
        StratumRequest { step: 2.0, ..asking },
        STRATUM_MOVE_RISE,
    );
}

#[test]
fn ladders_and_water_lead_up() {
    let ladder = StratumBlock { climbable: 1, ..Default::default() };
    let water = StratumBlock { fluid: STRATUM_FLUID_WATER, ..Default::default() };
    let up = StratumRequest { with_moves: 1, ..request([2, 1, 2], [7, 7, 2]) };
    for (block, able, word) in [
        (ladder, StratumRequest { climbs: 1, ..up }, STRATUM_MOVE_CLIMB),
        (water, StratumRequest { swims_up: 1, ..up }, STRATUM_MOVE_SWIM),
    ] {
        let scene = Scene::floor();
        scene.fill([7, 1, 2], [7, 6, 2], scene.stone);
        scene.fill([6, 1, 2], [6, 6, 2], scene.add(block));
        assert_eq!(scene.find(&up).outcome, STRATUM_UNREACHABLE);
        assert!(moves(&scene.find(&able)).contains(&word));
    }
}

#[test]
fn goals_tolerance_flight_from_a_threat_and_the_budget() {
    let scene = Scene::floor();
    let goals = [cell([14, 1, 2]), cell([2, 1, 5])];
    let (goals, goal_kind) = (goals.as_ptr(), STRATUM_GOAL_ANY_OF);
    let any = StratumRequest { goal_kind, goals, goal_count: 2, ..across() };
    assert_eq!(end(&scene.find(&any)), [2.5, 1.0, 5.5]);
    assert_eq!(scene.find(&StratumRequest { tolerance: 2, ..across() }).cost, 8.0);
    let away = StratumRequest {
        goal_kind: STRATUM_GOAL_AWAY_FROM,
        flee_distance: 6.0,
        ..request([2, 1, 2], [0, 1, 2])
    };
    assert_eq!(end(&scene.find(&away)), [6.5, 1.0, 2.5]);
    let smooth = scene.find(&StratumRequest { smooth: 1, ..request([2, 1, 2], [12, 1, 6]) });
    assert_eq!(unsafe { from_raw_parts(smooth.corners, smooth.corner_count as usize) }, [0, 10]);

    scene.fill([7, 1, 0], [7, 3, 14], scene.stone);
    let short = StratumRequest { search_depth: 5, ..across() };
    assert_eq!(scene.find(&short).outcome, STRATUM_SEARCH_LIMIT);
    assert_eq!(scene.find(&request([7, 1, 2], [2, 1, 2])).outcome, STRATUM_START_BLOCKED);
}

#[test]
fn an_explanation_names_the_wall_and_leads_up_to_it() {
    let scene = Scene::floor();
    scene.fill([7, 1, 0], [7, 3, 15], scene.stone);
    let answer = scene.find(&StratumRequest { explain: 1, ..across() });
    assert_eq!((answer.outcome, text(answer.cause)), (STRATUM_UNREACHABLE, "wall".into()));
    assert_eq!((answer.obstacle.x, end(&answer)), (7, &[6.5, 1.0, 2.5][..]));
    assert!(text(answer.reason).contains("7,"));
    assert!(scene.find(&across()).reason.is_null());
}

#[test]
fn a_zeroed_block_is_no_door_and_its_lava_is_no_water() {
    let size = size_of::<StratumBlock>() as u32;
    let zeroed = StratumBlock { size, code: c"zeroed".as_ptr(), ..unsafe { std::mem::zeroed() } };
    let wall = StratumBlock { boxes: cube().boxes, box_count: 1, ..zeroed };
    let lava = StratumBlock { fluid: STRATUM_FLUID_HAZARD, ..zeroed };
    let tepid = StratumBlock { has_fluid_costs: 1, ..lava };
    for (block, top, outcome) in
        [(wall, 3, STRATUM_UNREACHABLE), (lava, 1, STRATUM_UNREACHABLE), (tepid, 1, STRATUM_FOUND)]
    {
        let scene = Scene::floor();
        scene.fill([8, 1, 0], [8, top, 15], scene.add(block));
        let opener = StratumRequest { opens_doors: 1, ..request([2, 1, 2], [14, 1, 2]) };
        assert_eq!(scene.find(&opener).outcome, outcome);
    }
}

#[test]
fn feet_that_rounding_has_sunk_are_on_the_floor() {
    let (scene, start) = (Scene::floor(), [2.3, 0.99999, 2.4]);
    for start_is_exact in [0, 1] {
        let sunk = StratumRequest { start, start_is_exact, ..request([0; 3], [14, 1, 2]) };
        assert_eq!(scene.find(&sunk).cost, 12.0);
    }
}

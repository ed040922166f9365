//! Bad arguments get a status and a text, and change nothing.

use std::ptr::{null, null_mut};

use stratum_paths::*;

use crate::scene::*;

#[track_caller]
fn refused(status: StratumStatus, expected: StratumStatus, words: &str) {
    assert_eq!(status, expected, "{}", last_error());
    assert!(last_error().contains(words), "{}", last_error());
}

#[track_caller]
fn bad_argument(status: StratumStatus, words: &str) {
    refused(status, STRATUM_ERROR_ARGUMENT, words);
}

#[test]
fn a_null_stale_or_mistaken_handle_is_an_error() {
    let (stale, mut other_kind) = (Scene::floor().world, 0);
    ok(unsafe { stratum_luanti_create(&mut other_kind) });
    let (asked, layers) = (request([2, 1, 2], [3, 1, 2]), [0; 16]);
    for world in [0, stale, other_kind] {
        let statuses = unsafe {
            [
                stratum_add_block(world, &cube(), &mut 0),
                stratum_set_sections(world, &section([0; 3], &layers)),
                stratum_set_cells(world, null(), 0),
                stratum_forget(world, 0, 0, 0, 0, 0, 0),
                stratum_tick(world),
                stratum_find(world, &asked, &mut empty_answer()),
                stratum_submit(world, &asked, &mut 0),
                stratum_poll(world, 1, &mut empty_answer()),
                stratum_cancel(world, 1),
                stratum_world_destroy(world),
            ]
        };
        assert_eq!(statuses, [STRATUM_ERROR_HANDLE; 10]);
    }
    ok(stratum_luanti_destroy(other_kind));
    refused(stratum_luanti_forget(other_kind, 0, 0, 0), STRATUM_ERROR_HANDLE, "destroyed");
}

#[test]
fn null_pointers_are_errors() {
    let (scene, asked) = (Scene::floor(), request([2, 1, 2], [3, 1, 2]));
    let world = scene.world;
    unsafe {
        bad_argument(stratum_request_init(null_mut()), "StratumRequest is null");
        bad_argument(stratum_world_create(&Default::default(), null_mut()), "world is null");
        bad_argument(stratum_find(world, null(), &mut empty_answer()), "StratumRequest is null");
        bad_argument(stratum_find(world, &asked, null_mut()), "StratumAnswer is null");
        bad_argument(stratum_submit(world, &asked, null_mut()), "task is null");
        bad_argument(stratum_set_cells(world, null(), 1), "edits is null");
        bad_argument(stratum_counters(world, null_mut()), "StratumCounters is null");
        let block = StratumBlock { boxes: null(), ..cube() };
        bad_argument(stratum_add_block(world, &block, &mut 0), "boxes is null");
    }
    assert_eq!((scene.counters().submitted, scene.counters().blocks), (0, 2));
}

#[test]
fn a_struct_from_a_later_header_works_while_its_new_fields_are_zero() {
    #[repr(C)]
    struct Later(StratumRequest, u64);
    let scene = Scene::floor();
    let mut later =
        Later(StratumRequest { size: size_of::<Later>() as u32, ..request([0; 3], [0; 3]) }, 9);
    let find = |later: &Later| unsafe {
        stratum_find(scene.world, std::ptr::from_ref(later).cast(), &mut empty_answer())
    };
    bad_argument(find(&later), "does not have");
    ok(unsafe { stratum_request_init((&raw mut later).cast()) });
    assert_eq!((later.0.size as usize, later.0.width, later.1), (size_of::<Later>(), 0.6, 0));
    ok(find(&later));
    later.0.size = 0;
    bad_argument(find(&later), "StratumRequest.size is 0");
}

#[test]
fn values_out_of_range_are_named() {
    let (scene, good) = (Scene::floor(), request([2, 1, 2], [3, 1, 2]));
    for (bad, words) in [
        (StratumRequest { width: f64::NAN, ..good }, "width must be"),
        (StratumRequest { jump: 9, ..good }, "jump must be"),
        (StratumRequest { kind: 4, ..good }, "kind must be"),
        (StratumRequest { tolerance: 33, ..good }, "tolerance must be"),
        (StratumRequest { start: [f64::NAN; 3], ..good }, "start must be"),
        (StratumRequest { goal: cell([i32::MIN; 3]), ..good }, "goal is"),
        (StratumRequest { goal_kind: STRATUM_GOAL_ANY_OF, ..good }, "goal_count is 0"),
        (StratumRequest { goal_kind: 2, flee_distance: -1.0, ..good }, "flee_distance must be"),
    ] {
        bad_argument(unsafe { stratum_find(scene.world, &bad, &mut empty_answer()) }, words);
    }
    let door = scene.add(StratumBlock { is_door: 1, ..cube() });
    for (bad, words) in [
        (StratumBlock { is_door: 1, opens_to: 99, ..cube() }, "no block has the id 99"),
        (StratumBlock { opens_to: 1, ..cube() }, "is_door is off"),
        (StratumBlock { fluid_costs: [2.0; 4], ..cube() }, "has_fluid_costs is off"),
        (StratumBlock { is_door: 1, opens_to: door, ..cube() }, "another closed door"),
        (StratumBlock { fluid: 3, ..cube() }, "fluid must be"),
        (StratumBlock { costs: [f64::NAN; 4], ..cube() }, "not a number"),
    ] {
        bad_argument(unsafe { stratum_add_block(scene.world, &bad, &mut 0) }, words);
    }
    let settings = StratumSettings { max_y: 100, ..Default::default() };
    bad_argument(unsafe { stratum_world_create(&settings, &mut 0) }, "multiples of 16");
}

#[test]
fn refused_land_changes_nothing() {
    let scene = Scene::floor();
    let (air, unknown) = ([0; 16], [7; 16]);
    let good = section([0; 3], &air);
    let give = |sections| unsafe { stratum_set_sections(scene.world, &sections) };
    bad_argument(give(section([0; 3], &unknown)), "no block has the id 7");
    bad_argument(give(section([1, 0, 0], &air)), "multiples of 16");
    bad_argument(give(section([0, 16, 0], &air)), "min_y and max_y");
    bad_argument(give(StratumSections { strides: [u32::MAX; 3], ..good }), "there are 16");
    refused(give(StratumSections { extent: [!15; 3], ..good }), STRATUM_ERROR_LIMIT, "at most");
    let edits = [0, 7].map(|block| StratumEdit { cell: cell([2, 0, 2]), block });
    bad_argument(unsafe { stratum_set_cells(scene.world, edits.as_ptr(), 2) }, "the id 7");
    assert_eq!(scene.find(&request([2, 1, 2], [3, 1, 2])).outcome, STRATUM_FOUND);
}

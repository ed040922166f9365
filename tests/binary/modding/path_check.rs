use std::process::Stdio;

use super::Project;
use crate::running::{RunToEnd, exit_status, program};

const CHECK: &str = "path --world w --queries q --check";
const PEN: &str = "type octile\nheight 3\nwidth 5\nmap\n..@..\n..@..\n..@..\n";
const REQUESTS: &str = "\
{why: 'no wolf gets in', creature: 'wolf', from: [0,1,0], to: [4,1,0], expect: {outcome: 'unreachable'}}
// A comment keeps its line.
{why: 'the hen reaches its nest', from: [3,1,0], to: [4,1,1], EXPECT: {Outcome: 'Found', cost: '1.41'}}";

#[test]
fn a_changed_build_fails_with_the_line_and_the_way_in_or_the_obstacle() {
    let project = Project::with(&[("w", PEN), ("q", REQUESTS)]);
    assert_eq!(project.run(CHECK).expect(0, &[]).out, "2 passed, 0 failed\n");

    project.write("w", "type octile\nheight 3\nwidth 5\nmap\n.....\n..@@@\n..@..\n");
    let failures = [
        "q:1: no wolf gets in: expected unreachable, got found at cost 4.00\n  corners: 0.5,1,0.5 4.5,1,0.5\n",
        "q:3: the hen reaches its nest: expected found at cost 1.41, got unreachable\n  why: ",
        "0 passed, 2 failed",
    ];
    project.run(CHECK).expect(1, &failures);
    project.run("path --world w --queries q").expect(0, &[]);

    let as_json = project.run(&format!("{CHECK} --json")).expect(1, &["error: q:1: no wolf"]);
    assert!(as_json.out.lines().count() == 2 && as_json.out.lines().all(|it| it.starts_with('{')));
    assert_eq!(project.run(&format!("{CHECK} --summary")).expect(1, &[]).json()["found"], 1);
}

#[test]
fn the_sample_farm_passes() {
    let mut command = program();
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    command.args("path --world samples/farm.json --queries samples/farm.jsonl --check".split(' '));
    assert_eq!(command.run_to_end().stdout, b"2 passed, 0 failed\n");
}

#[test]
fn a_cost_and_a_scenarios_length_are_compared() {
    let project = Project::with(&[("w", PEN), ("q", &REQUESTS.replace("1.41", "1.44"))]);
    project.run(CHECK).expect(1, &["at cost 1.44, got found at cost 1.41", "1 passed, 1 failed"]);
    project
        .write("q", "version 1\n0 w 5 3 0 0 1 2 2.41421\n0 w 5 3 0 0 4 0 0\n0 w 5 3 0 0 1 0 2\n");
    project.run(CHECK).expect(1, &["q:4: expected found at cost 2.00", "2 passed, 1 failed"]);
}

#[test]
fn a_check_that_could_not_fail_is_refused() {
    let project = Project::with(&[("w", PEN), ("q", "// nothing")]);
    project.run(CHECK).expect(1, &["no request to check"]);
    project.run("path --world w --from 0,1,0 --to 1,1,0 --check").expect(2, &["--check"]);
    for (keys, status, cause) in [
        ("expected: {outcome: 'found'}", 1, "q:2:1: --check needs each request's expect"),
        ("expect: {cost: 1}", 1, "the key outcome is missing"),
        ("expect: {outcome: 'blocked'}", 1, "outcome must be one of found, unreachable"),
        ("expect: {outcome: 'found', costs: 9}", 1, "did you mean cost?"),
        ("expect: {outcome: 'unreachable', cost: 9}", 1, "has no cost"),
        ("expect: {outcome: 'found', moves: 9}", 0, "expect.moves is not compared"),
    ] {
        project.write("q", &format!("\n{{from: [0,1,0], to: [1,1,0], {keys}}}"));
        project.run(CHECK).expect(status, &[cause]);
    }
}

#[test]
fn a_failure_keeps_its_exit_status_when_nobody_reads_the_output() {
    let project = Project::with(&[("w", PEN), ("q", &REQUESTS.replace("1.41", "9")), super::INFO]);
    for arguments in [CHECK, "check farm --strict"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = program();
        command.current_dir(&project.0).args(arguments.split(' ')).stderr(Stdio::null());
        assert_eq!(exit_status(&mut command.stdout(writer).spawn().unwrap()).code(), Some(1));
    }
}

#[test]
fn a_goal_where_nothing_can_stand_draws_a_warning() {
    let farm = include_str!("../../../samples/farm.json");
    let project = Project::with(&[("w.json", farm)]);
    for (goal, warns) in [
        ("to: [28,0,12]", true),
        ("goals: [[15,2,5], [28,0,12]]", true),
        ("to: [15,2,5]", false),
        ("to: [15,3,5]", false),
    ] {
        let request = format!(
            "{{creature: 'wolf', from: [31,2,12], {goal}, expect: {{outcome: 'unreachable'}}}}"
        );
        project.write("q", &request);
        let ran = project.run("path --world w.json --queries q --check").expect(0, &["1 passed"]);
        assert_eq!(
            ran.errors.contains("q:1: nothing can stand at the goal 28,0,12"),
            warns,
            "{ran:?}"
        );
        assert_eq!(ran.errors.contains("nothing can stand"), warns, "{ran:?}");
    }
}

#[test]
fn a_creature_is_found_in_the_folder_of_mods_or_the_error_says_how_to_load_it() {
    let request = "{creature: 'goats:critter', from: [0,1,0], to: [1,1,0]}";
    let project = Project::with(&[("w", PEN), ("q", request)]);
    let commands = ["path --from 0,1,0 --to 1,1,0", "reach --from 0,1,0", "stance --near 0,1,0"]
        .map(|command| format!("{command} --world w --creature goats:critter"));
    for command in &commands {
        project.run(command).expect(2, &["--addModPath"]);
    }
    project.run("path --world w --queries q").expect(1, &["q:1", "--addModPath"]);
    project.run("mod new mods/goats").expect(0, &[]);
    for command in &commands {
        project.run(command).expect(0, &[]);
    }
}

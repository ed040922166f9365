use std::fs;

use serde_json::{Value, json};

use crate::running::{RunToEnd, program};

const MAP: &str = "type octile\nheight 3\nwidth 5\nmap\n..@..\n..@..\n.....\n";
/// One fence post at 0,0,0.
const SCHEMATIC: &str = r#"{"SizeX": 1, "SizeY": 1, "SizeZ": 1, "BlockCodes": {"1": "woodenfence-oak-empty-free"},
    "Indices": [0], "BlockIds": [1]}"#;

/// The exit status, and standard output or else standard error.
fn path(world: &str, queries: &str, flags: &str) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("w"), world).unwrap();
    fs::write(folder.path().join("q"), queries).unwrap();
    let output = program()
        .current_dir(&folder)
        .args(["path", "--world", "w"])
        .args(flags.split_whitespace())
        .run_to_end();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "path wrote a file");
    let text = if output.status.success() { output.stdout } else { output.stderr };
    (output.status.code().unwrap(), String::from_utf8(text).unwrap())
}

fn json_lines(world: &str, queries: &str, flags: &str) -> Vec<Value> {
    path(world, queries, flags).1.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn one_request_with_negative_cells_and_a_creatures_body() {
    let expected = json!({"outcome": "found", "cost": 1.0, "waypoints": [[-4.5, 0.0, -0.5], [-3.5, 0.0, -0.5]], "moves": ["walk"], "expanded": 1});
    assert_eq!(json_lines(SCHEMATIC, "", "--from -5,0,-1 --to -4,0,-1 --json"), [expected]);
    assert_eq!(
        json_lines(SCHEMATIC, "", "--from 3,0,3 --to 3,0,3 --creature bear --json")[0]["waypoints"]
            [0][0]
            .as_f64()
            .unwrap()
            .fract(),
        0.0
    );
    assert_eq!(
        path(SCHEMATIC, "", "--from -5,0,-1 --to 0,0,0"),
        (0, "unreachable: 0 nodes expanded\n".into())
    );
}

#[test]
fn a_file_of_requests_is_answered_in_order_with_the_flags_as_defaults() {
    let queries = "{\"from\": [0,1,0], \"to\": [4,1,0], \"why\": 1}\r\n\r\n{FROM: '0,1,0', to: [4,1,0], width: '0.5'}";
    let outcomes = |flags| {
        json_lines(MAP, queries, flags)
            .iter()
            .map(|line| line["outcome"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(outcomes("--queries q --json"), ["found", "found"]);
    assert_eq!(outcomes("--queries q --json --width 1.4"), ["unreachable", "found"]);
}

#[test]
fn a_summary_adds_up_a_scenario_file() {
    let summary = &json_lines(
        MAP,
        "version 1\n0 w 5 3 0 0 4 0 6.83\n0 w 5 3 0 0 2 0 0\n",
        "--queries q --summary",
    )[0];
    assert_eq!((&summary["queries"], &summary["found"]), (&json!(2), &json!(1)));
    assert!((summary["total_cost"].as_f64().unwrap() - (4.0 + 2.0 * 2_f64.sqrt())).abs() < 1e-9);
}

#[test]
fn wrong_input_is_status_1_and_a_wrong_command_line_2() {
    for (query, flags, status, message) in [
        (
            "\n{from: [0,1], to: [1,1,1]}",
            "--queries q",
            1,
            "q:2:8: from must be a list of 3, not a list of 2",
        ),
        (
            "{from: [0,1,0], to: [1,1,1], width: 1e9}",
            "--queries q",
            1,
            "q:1:1: width must be from 0.01 to 8",
        ),
        ("{from: [0,1,0], to: [1,1,1], widht: 1}", "--queries q", 1, "did you mean width?"),
        ("{from: [0,1,0]}", "--queries q", 1, "exactly one of to, goals and fleeFrom"),
        ("", "--from 0,1,0 --to 1,1", 2, "three whole numbers"),
        ("", "--from 0,1,0 --to 1,1,1 --height -1", 2, "height must be from 0.01 to 32, not -1"),
        ("", "", 2, "required"),
    ] {
        let (code, error) = path(MAP, query, flags);
        assert!(code == status && error.contains(message), "{flags}: {code} {error}");
    }
}

#[test]
fn a_repeated_key_or_an_empty_file_of_requests_draws_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("w"), MAP).unwrap();
    for (queries, warning) in [
        ("{from: [0,1,0], to: [1,1,1], to: [0,1,1]}", "q:1:33: to is written twice"),
        ("{from: [0,1,0], to: [1,1,1], TO: [0,1,1]}", "q:1:34: TO is written twice"),
        ("\n", "q: holds no request"),
    ] {
        fs::write(folder.path().join("q"), queries).unwrap();
        let arguments = ["path", "--world", "w", "--queries", "q"];
        let output = program().current_dir(&folder).args(arguments).run_to_end();
        let warnings = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && warnings.contains(warning), "{warnings}");
    }
}

/// Runs a command on the sample farm, with the sample mod.
fn on_farm(command: &str) -> String {
    let output = program()
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(command.split_whitespace())
        .args(["--world", "samples/farm.json", "--addModPath", "samples/mods"])
        .run_to_end();
    assert!(output.status.success() && output.stderr.is_empty(), "{command}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn json_on_farm(command: &str) -> Value {
    serde_json::from_str(&on_farm(&format!("{command} --json"))).unwrap()
}

const WOLF_TO_HENS: &str = "--creature wolf --from 31,2,12 --to 15,2,4";

#[test]
fn explain_names_the_obstacle_and_best_effort_leads_up_to_it() {
    let answer = json_on_farm(&format!("path {WOLF_TO_HENS} --explain --bestEffort"));
    let reason = "the gate at 17,2,7 is closed, and the wolf does not open it";
    assert_eq!(answer["obstacle"]["cause"], "door");
    assert_eq!(answer["partial"]["waypoints"].as_array().unwrap().last(), Some(&answer["closest"]));
    assert_eq!((&answer["outcome"], &answer["waypoints"]), (&json!("unreachable"), &json!([])));

    let text = on_farm("path --creature wolf --from 31,2,12 --to 15,2,3 --explain");
    assert!(text.contains(reason) && text.contains("closest: 15.5,2,1.5"), "{text}");
    let bear = json_on_farm("path --creature bear --from 31,2,12 --to 27,2,6 --explain");
    assert_eq!(bear["obstacle"]["reason"], "the gap at 27,2,8 is 1 wide; the bear is 1.4");
    let buried = json_on_farm("path --from 0,-5,0 --to 27,2,6 --explain");
    assert_eq!((buried.get("closest"), buried.get("partial")), (Some(&Value::Null), None));
}

#[test]
fn a_mods_links_and_regions_hold_for_the_requests_with_their_layers() {
    let burrowed = json_on_farm(&format!("path {WOLF_TO_HENS} --include Diggers,indoors"));
    let last = burrowed["waypoints"].as_array().unwrap().len() - 1;
    assert_eq!(
        burrowed["links"],
        json!([{"waypoint": last, "name": "burrow", "kind": "teleport"}])
    );

    let mistyped = "path --world samples/farm.json --from 0,2,0 --to 1,2,0 --exclude indors";
    let output =
        program().current_dir(env!("CARGO_MANIFEST_DIR")).args(mistyped.split(' ')).run_to_end();
    assert!(String::from_utf8(output.stderr).unwrap().contains("has the layer indors"));

    let takes_the_lane = |flags: &str| {
        let answer = json_on_farm(&format!("path --from 0,2,8 --to 33,2,9 {flags}"));
        answer["waypoints"].as_array().unwrap().iter().any(|waypoint| waypoint[2] == 10.5)
    };
    assert_eq!([takes_the_lane(""), takes_the_lane("--include roads")], [false, true]);

    let text =
        on_farm("path --creature wolf --from 27,2,12 --to 27,2,7 --exclude indoors --explain");
    assert!(
        text.contains("27,2,8 is in the region \"barn\", which is closed to the wolf"),
        "{text}"
    );
}

#[test]
fn reach_counts_a_pen_and_tells_whether_a_goal_is_in_it() {
    let hens = json_on_farm("reach --creature chicken --from 15,2,4");
    assert_eq!(hens, json!({"stances": 28, "bounds": [14, 2, 3, 20, 2, 6], "outcome": "found"}));
    assert_eq!(json_on_farm(&format!("reach {WOLF_TO_HENS}"))["to"], "unreachable");
    assert_eq!(json_on_farm("reach --creature wolf --from 31,2,12 --to 6,2,17")["to"], "found");
    let cut_short = on_farm("reach --from 31,2,12 --searchDepth 10");
    assert!(cut_short.contains("more beyond the --searchDepth"), "{cut_short}");
    let buried = json_on_farm("reach --from 0,-5,0");
    assert_eq!((&buried["stances"], &buried["obstacle"]["cause"]), (&json!(0), &json!("solid")));
}

#[test]
fn stance_straight_random_and_the_creature_type_answer_their_questions() {
    assert_eq!(on_farm("stance --near 15,7,4"), "15.5,2,4.5\n");
    assert_eq!(json_on_farm("stance --near 15,7,4 --radius 3"), json!({"stance": null}));
    let straight =
        |to| json_on_farm(&format!("path --from 1,2,10 --to {to} --straight"))["straight"].clone();
    assert_eq!([straight("30,2,11"), straight("11,2,1")], [true, false]);

    let ends = (0..6).map(|seed| {
        let answer = json_on_farm(&format!("path --from 15,2,4 --random 50 --seed {seed}"));
        answer["waypoints"].as_array().unwrap().last().unwrap().clone()
    });
    let ends: Vec<_> = ends.collect();
    assert!(ends.iter().all(|end| (14.0..21.0).contains(&end[0].as_f64().unwrap())));
    assert!(ends.iter().any(|end| *end != ends[0]));

    let dive = "path --from 22,1,16 --to 25,0,16 --height 0.5";
    assert_eq!(json_on_farm(&format!("{dive} --creatureType sea"))["cost"], 4.0);
    assert_eq!(json_on_farm(dive)["outcome"], "unreachable");
}

#[test]
fn an_answer_that_rests_on_a_guessed_shape_says_so() {
    let odd = SCHEMATIC.replace("woodenfence-oak-empty-free", "odd:gizmo");
    let over = &json_lines(&odd, "", "--from -1,0,0 --to 0,1,0 --explain --json")[0];
    assert_eq!(over["guessed"], json!(["odd:gizmo"]));
    let buried = &json_lines(&odd, "", "--from 9,0,0 --to 9,-1,0 --explain --json")[0];
    assert_eq!(
        (&buried["guessed"], &buried["obstacle"]["guessed"]),
        (&over["guessed"], &json!(false))
    );
    let into = &json_lines(&odd, "", "--from -1,0,0 --to 0,1,0 --step 0.5 --explain --json")[0];
    assert_eq!(
        into["obstacle"],
        json!({"at": [0, 0, 0], "block": "odd:gizmo", "cause": "wall", "guessed": true,
            "decisive": true, "reason":
            "the wall at 0,0,0 rises 1; the body steps up 0.5 (the shape of odd:gizmo is a guess)"})
    );
}

#[test]
fn a_picture_marks_an_obstacle_only_where_there_is_one() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("farm.png");
    let has = |command: &str| {
        on_farm(&format!("{command} --png {}", file.display()));
        let decoder = png::Decoder::new(std::io::Cursor::new(fs::read(&file).unwrap()));
        let mut reader = decoder.read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        let (path, obstacle) = ([20, 70, 200], [215, 25, 35]);
        [path, obstacle].map(|colour| pixels.chunks(3).any(|pixel| pixel == colour))
    };
    assert_eq!(has(&format!("path {WOLF_TO_HENS}")), [true, true]);
    assert_eq!(has(&format!("path {WOLF_TO_HENS} --include diggers")), [true, false]);
    assert_eq!(has("reach --from 15,2,4"), [false, false]);
    assert_eq!(
        has("path --from 2147483647,-2147483648,0 --to -2147483648,9,2147483647"),
        [false; 2]
    );

    let (status, error) = path(MAP, "", "--from 0,1,0 --to 4,1,0 --png no/such.png");
    assert!(status == 1 && error.contains("no/such.png: cannot be written"), "{error}");
    assert_eq!(path(MAP, "", "--queries q --png p.png").0, 2);
}

#[test]
fn a_picture_never_replaces_the_world() {
    let (status, error) = path(MAP, "", "--from 0,1,0 --to 4,1,0 --png w");
    assert!(status == 1 && error.contains("w: cannot be written: it exists, and is not a PNG"));
}

#[test]
fn a_link_that_ends_in_a_block_draws_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("mods/well/assets/well/config");
    fs::create_dir_all(&config).unwrap();
    let info = "{type: 'content', name: 'Well', version: '1.0.0'}";
    fs::write(folder.path().join("mods/well/modinfo.json"), info).unwrap();
    let links =
        "{links: {sunk: {from: [0,1,0], to: [4,0,0]}, sound: {from: [0,1,0], to: [4,1,0]}}}";
    fs::write(config.join("stratum-navigation.json"), links).unwrap();
    fs::write(folder.path().join("w"), MAP).unwrap();
    let command = "path --world w --addModPath mods --from 0,1,0 --to 4,1,0";
    let output = program().current_dir(&folder).args(command.split(' ')).run_to_end();
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(warnings.contains("the link sunk: its end 4,0,0 is inside"), "{warnings}");
    assert!(output.status.success() && !warnings.contains("sound"), "{warnings}");
}

use std::fs;

use serde_json::{Value, json};

use crate::running::program;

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
        .output()
        .unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "path wrote a file");
    let text = if output.status.success() { output.stdout } else { output.stderr };
    (output.status.code().unwrap(), String::from_utf8(text).unwrap())
}

fn json_lines(world: &str, queries: &str, flags: &str) -> Vec<Value> {
    path(world, queries, flags).1.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn one_request_with_negative_cells_and_a_creatures_body() {
    let expected = json!({"outcome": "found", "cost": 1.0, "waypoints": [[-4.5, 0.0, -0.5], [-3.5, 0.0, -0.5]], "expanded": 1});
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

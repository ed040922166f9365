//! Jumps, dives, flight, preferences and smoothing, as flags, in files and over HTTP.

use std::fs;
use std::process::Output;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::Client;
use crate::running::{RunToEnd, Running, program};

/// A server whose land is these boxes of blocks.
fn land(boxes: &[&str]) -> (Running, Client) {
    let mut server = Running::start("\"MaxTaskAgeMs\": 0", "--port 0 --empty --heights 0,31");
    boxes.iter().for_each(|filling| _ = server.command(&format!("/fill {filling}"), "Filled"));
    let client = Client::of(&mut server);
    (server, client)
}

fn ask(client: &Client, from: [i32; 3], to: [i32; 3], mut keys: Value) -> Value {
    (keys["from"], keys["to"]) = (json!(from), json!(to));
    client.post("/api/path", &keys)
}

#[test]
fn a_gap_is_jumped_or_flown_over_and_the_moves_say_so() {
    let (_server, client) = land(&["rock-granite 0,9,0 5,9,0", "air 2,9,0 3,9,0"]);
    let cross = |keys| ask(&client, [0, 10, 0], [5, 10, 0], keys);
    let short = cross(json!({"jump": 1}));
    assert_eq!((&short["outcome"], short.get("moves")), (&json!("unreachable"), None));
    let jumped = cross(json!({"jump": 2}));
    assert_eq!(
        (&jumped["cost"], &jumped["moves"]),
        (&json!(7.0), &json!(["walk", "jump", "walk"]))
    );
    assert_eq!(jumped.get("corners"), None);
    let flown = cross(json!({"flies": true, "smooth": true}));
    assert_eq!(flown["moves"], json!(vec!["fly"; 5]));
    assert_eq!(flown["corners"], json!([[0.5, 10.0, 0.5], [5.5, 10.0, 0.5]]));
    let reach = client.post("/api/reach", &json!({"from": [0, 10, 0], "jump": 2}));
    assert_eq!(reach["stances"].as_array().unwrap().len(), 4);
}

#[test]
fn water_is_dived_into_and_swum_up() {
    let (_server, client) = land(&[
        "rock-granite 0,0,0 1,9,0",
        "air 1,1,0 1,9,0",
        "water-still-7 1,1,0 1,3,0",
        "rock-granite 4,0,0 5,9,0",
        "water-still-7 5,1,0 5,9,0",
    ]);
    let down = |keys| ask(&client, [0, 10, 0], [1, 3, 0], keys)["outcome"].clone();
    assert_eq!([down(json!({})), down(json!({"dive": 7}))], ["unreachable", "found"]);
    let well = ask(&client, [5, 1, 0], [4, 10, 0], json!({"swimsUp": true}));
    assert_eq!(
        (&well["waypoints"][0], &well["moves"][0]),
        (&json!([5.5, 1.0, 0.5]), &json!("swim"))
    );
}

#[test]
fn each_preference_adds_its_cost_to_one_request_alone() {
    let (_server, client) =
        land(&["rock-granite 0,9,0 4,10,0", "air 0,10,0 0,10,0", "air 3,10,0 4,10,0"]);
    let area = json!({"from": [4, 0, 0], "to": [4, 20, 0], "enterCost": 6});
    for (keys, cost) in [
        (json!({"riseCost": 2}), 6.0),
        (json!({"dropCost": 3}), 7.0),
        (json!({"edgeCost": 0.5}), 6.0),
        (json!({"costs": {"blocks": [{"block": "rock-*", "cost": 2}]}}), 12.0),
        (json!({"costs": {"areas": [area]}}), 10.0),
        (json!({}), 4.0),
    ] {
        assert_eq!(ask(&client, [0, 10, 0], [4, 10, 0], keys.clone())["cost"], cost, "{keys}");
    }
}

#[test]
fn a_bad_value_is_refused_with_its_key_and_its_range() {
    let (_server, client) = land(&[]);
    for (keys, words) in [
        ("jump: 9", ["jump", "0 to 4"]),
        ("jump: -1", ["jump", "0 to 4"]),
        ("jump: 1.5", ["jump", "0 to 4"]),
        ("dive: -1", ["dive", "at least 0"]),
        ("riseCost: -1", ["riseCost", "from 0"]),
        ("dropCost: -1", ["dropCost", "from 0"]),
        ("edgeCost: -1", ["edgeCost", "from 0"]),
        ("flies: true, creatureType: 'sea'", ["flies", "sea"]),
        ("flies: true, creature: 'fish'", ["flies", "sea"]),
        ("swimsUp: true, swims: false", ["swimsUp", "swims"]),
        ("flys: true", ["flys", "did you mean flies?"]),
        ("costs: {blocks: [{block: 'a', cost: -1}]}", ["cost", "from 0"]),
        ("costs: {area: []}", ["area is not a key", "areas"]),
    ] {
        let request = format!("{{from: [0, 1, 0], to: [1, 1, 0], {keys}}}");
        words.iter().for_each(|word| client.expect_refusal("/api/path", &request, 400, word));
    }
}

/// Runs a command on a Moving AI map with a wall in its middle, in a folder of its own.
fn on_map(folder: &TempDir, arguments: &[&str]) -> Output {
    let map = "type octile\nheight 3\nwidth 9\nmap\n.........\n....@....\n.........\n";
    fs::write(folder.path().join("a.map"), map).unwrap();
    program().current_dir(folder).args(arguments).args(["--world", "a.map"]).run_to_end()
}

#[test]
fn the_flags_mean_what_the_keys_mean() {
    let folder = tempfile::tempdir().unwrap();
    let costs = "{areas: [{from: [4, 0, 0], to: [4, 9, 0], enterCost: 50}]}";
    let line = format!("{{from: [0,1,0], to: [8,1,0], smooth: true, edgeCost: 1, costs: {costs}}}");
    fs::write(folder.path().join("one.jsonl"), line).unwrap();
    let by_file = on_map(&folder, &["path", "--json", "--queries", "one.jsonl"]);
    let flags = "path --json --from 0,1,0 --to 8,1,0 --smooth --edgeCost 1 --costs".split(' ');
    let by_flags = on_map(&folder, &Vec::from_iter(flags.chain([costs])));
    assert_eq!(by_file.stdout, by_flags.stdout);
    let answer: Value = serde_json::from_slice(&by_flags.stdout).unwrap();
    assert!(answer["waypoints"].as_array().unwrap().contains(&json!([4.5, 1.0, 2.5])), "{answer}");
    assert!((3..9).contains(&answer["corners"].as_array().unwrap().len()), "{answer}");

    let refused = on_map(&folder, &["reach", "--from", "0,1,0", "--jump", "9"]);
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("0 to 4"));
}

#[test]
fn a_flier_s_picture_has_a_side_view_below_the_map() {
    let folder = tempfile::tempdir().unwrap();
    for command in ["path --to 8,1,1", "reach"] {
        let [walker, flier] = ["false", "true"].map(|flies| {
            let line = format!("{command} --from 0,1,1 --height 0.6 --png a.png --flies {flies}");
            assert!(on_map(&folder, &Vec::from_iter(line.split(' '))).status.success());
            let png = fs::read(folder.path().join("a.png")).unwrap();
            u32::from_be_bytes(png[20..24].try_into().unwrap())
        });
        assert!(flier > walker + 100, "{command}: {walker} and {flier} pixels high");
    }
}

#[test]
fn a_text_answer_names_a_dive() {
    let folder = TempDir::new().unwrap();
    let cliff = (0..8).map(|y| (y << 20, 1));
    let pool = (0..3).map(|y| (y << 20 | 1, 2));
    let (indices, ids): (Vec<i32>, Vec<i32>) = cliff.chain(pool).unzip();
    let world = json!({
        "SizeX": 2, "SizeY": 8, "SizeZ": 1, "Indices": indices, "BlockIds": ids,
        "BlockCodes": {"1": "rock-granite", "2": "water-still-7"},
    });
    fs::write(folder.path().join("a.json"), world.to_string()).unwrap();
    let arguments = "path --world a.json --from 0,8,0 --to 1,2,0 --dive 9".split(' ');
    let output = program().current_dir(&folder).args(arguments).run_to_end();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains(" by a dive\n"), "{text}");
}

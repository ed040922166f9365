//! The server as the pathfinder of another game, which sends it a world of its own.

use serde_json::{Value, json};

use crate::client::Client;
use crate::running::{RunToEnd, Running, program};

fn start(flags: &str) -> (Running, Client) {
    let mut server = Running::start("\"MaxTaskAgeMs\": 0", &format!("--port 0 {flags}"));
    let client = Client::of(&mut server);
    (server, client)
}

fn fill(client: &Client, from: [i32; 3], to: [i32; 3], block: &str) -> Value {
    let cells: i32 = (0..3).map(|i| to[i] - from[i] + 1).product();
    let volume = json!({"from": from, "to": to, "palette": [block], "runs": [[cells, 0]]});
    client.post("/api/volume", &volume)
}

/// A floor of three chunks, one column wide, whose top is y = -99.
fn bridge(client: &Client) {
    assert_eq!(fill(client, [-32, -100, -5], [15, -100, -5], "rock-granite")["changed"], 48);
}

fn cross(client: &Client, body: Value) -> Value {
    let mut request = json!({"from": [-30, -99, -5], "to": [10, -99, -5]});
    request.as_object_mut().unwrap().extend(body.as_object().unwrap().clone());
    client.post("/api/path", &request)
}

#[test]
fn an_empty_world_has_only_the_chunks_that_were_sent_and_not_forgotten() {
    let (mut server, client) = start("--empty");
    let chunks = || client.get("/api/status")["world"]["loaded_chunks"].clone();
    assert_eq!(cross(&client, json!({}))["outcome"], "unloaded");
    server.command("/getblock 0,0,0", "has not been sent");
    bridge(&client);
    assert_eq!(cross(&client, json!({}))["cost"], 40.0);
    assert_eq!((chunks(), client.get("/api/entities")), (json!(3), json!([])));

    server.command("/entity spawn chicken -8,-99,-5", "Spawned");
    let middle = json!({"from": [-3, 0, -3], "to": [-3, 0, -3]});
    assert_eq!(client.post("/api/forget", &middle), json!({"chunks": 1}));
    assert_eq!(cross(&client, json!({}))["outcome"], "unreachable");
    assert_eq!((chunks(), client.get("/api/entities")), (json!(2), json!([])));
    assert_eq!(client.post("/api/forget", &middle), json!({"chunks": 0}));

    server.command("/fill rock-granite -16,-100,-5 -1,-100,-5", "16 changed");
    assert_eq!(cross(&client, json!({}))["cost"], 40.0);
    let all = json!({"from": [i32::MIN, 0, i32::MIN], "to": [i32::MAX, 0, i32::MAX]});
    assert_eq!(client.post("/api/forget", &all), json!({"chunks": 3}));
    assert_eq!(cross(&client, json!({}))["outcome"], "unloaded");
}

#[test]
fn an_empty_world_has_the_heights_that_are_asked_for_out_to_its_corners() {
    let (_server, client) = start("--empty --heights -4096,4095");
    for [x, y, z] in [[-32_000_000, -4096, -32_000_000], [31_999_979, 4090, 31_999_999]] {
        fill(&client, [x, y, z], [x + 20, y, z], "rock-granite");
        let request = json!({"from": [x, y + 1, z], "to": [x + 20, y + 1, z]});
        assert_eq!(client.post("/api/path", &request)["cost"], 20.0);
    }
    let edits = "[{at: [0, 0, 0], block: 'air'}, {at: [0, 4096, 0], block: 'air'}]";
    client.expect_refusal("/api/blocks", edits, 400, "--heights");
    assert_eq!(client.get("/api/status")["world"]["loaded_chunks"], 4);

    for flags in ["--empty --heights 0,4096", "--heights 0,15", "--empty --bots 1"] {
        assert_eq!(program().args(flags.split(' ')).run_to_end().status.code(), Some(2), "{flags}");
    }
}

#[test]
fn too_many_chunks_are_refused_whole() {
    let (_server, client) = start("--empty --heights 0,15");
    let edit = |index: i32| json!({"at": [index % 256 * 16, 0, index / 256 * 16], "block": "air"});
    client.post("/api/blocks", &json!([edit(-1)]));
    let edits: Value = (0..65_536).map(edit).collect();
    client.expect_refusal("/api/blocks", &edits.to_string(), 413, "limit of 65536");
    assert_eq!(client.get("/api/status")["world"]["loaded_chunks"], 1);
}

#[test]
fn a_client_s_own_shapes_decide_its_paths() {
    let (mut server, client) = start("--empty");
    let shapes = json!({
        "Slab": {"boxes": [[0, 0, 0, 1, 0.5, 1]]},
        "fence": {"boxes": [[0.4, 0, 0, 0.6, 1.5, 1]], "steppable": false},
        "gate": {"boxes": [[0.4, 0, 0, 0.6, 1.5, 1]], "steppable": false, "openBoxes": []},
        "thorns": {"boxes": [], "cost": 7},
        "pond": {"liquid": "water"},
        "acid": {"liquid": "hazard"},
        "rock-granite": {},
    });
    assert_eq!(client.post("/api/shapes", &shapes), json!({"defined": 7}));
    assert_eq!(client.post("/api/shapes", &shapes), json!({"defined": 0}));
    bridge(&client);
    for (block, body, cost) in [
        ("slab", json!({"step": 0.5}), Some(40.0)),
        ("slab", json!({"step": 0.4}), None),
        ("fence", json!({"step": 2, "opensDoors": true}), None),
        ("gate", json!({}), None),
        ("gate", json!({"opensDoors": true}), Some(42.0)),
        ("thorns", json!({}), Some(47.0)),
        ("pond", json!({}), Some(45.0)),
        ("acid", json!({}), None),
    ] {
        fill(&client, [0, -99, -5], [0, -99, -5], block);
        assert_eq!(cross(&client, body.clone())["cost"].as_f64(), cost, "{block} for {body}");
    }
    server.command("/setblock fence 0,-99,-5", "is now fence");
    assert_eq!(cross(&client, json!({"explain": true}))["obstacle"]["block"], "fence");

    for (shapes, cause) in [
        ("{new: {}, slab: {}}", "slab has another shape already"),
        ("{a: {box: []}}", "box is not a key of a shape"),
        ("{a: {boxes: [[0, 0, 0, 16, 8, 16]]}}", "boxes must lie from -2 to 3"),
        ("{a: {boxes: [0, 0, 0, 1, 1, 1]}}", "boxes[0] must be a list of 6"),
        ("{a: {cost: -1}}", "cost must be at least 0"),
        ("{a: {liquid: 'milk'}}", "none, water or hazard"),
        ("{'a~b': {}}", "a code must have"),
        ("{air: {}}", "is built in"),
    ] {
        client.expect_refusal("/api/shapes", shapes, 400, cause);
    }
    client.expect_refusal("/api/blocks", "[{at: [0, 0, 0], block: 'new'}]", 400, "/api/shapes");
}

#[test]
fn a_save_keeps_what_was_sent_with_its_shapes_and_not_what_was_forgotten() {
    let folder = tempfile::tempdir().unwrap();
    let save = format!("--save {}", folder.path().join("sent.stratum").display());
    let (mut server, client) = start(&format!("--empty --heights -112,-65 {save}"));
    client.post("/api/shapes", &json!({"thorns": {"boxes": [], "cost": 7}}));
    bridge(&client);
    fill(&client, [0, -99, -5], [0, -99, -5], "thorns");
    fill(&client, [9000, -100, 0], [9031, -100, 0], "rock-granite");
    server.command("/save", "Saved 6 changed chunks");
    client.post("/api/forget", &json!({"from": [9000, 0, 0], "to": [9000, 0, 0]}));
    server.command("/stop", "Stopping");
    server.report();

    let (mut server, client) = start(&format!("--empty {save}"));
    assert!(server.has_logged("heights -112,-65"));
    assert_eq!(cross(&client, json!({}))["cost"], 47.0);
    server.command("/getblock 9000,-100,0", "has not been sent");
    let far = json!({"from": [9008, -99, 0], "to": [9031, -99, 0]});
    assert_eq!(client.post("/api/path", &far)["cost"], 23.0);
}

#[test]
fn a_position_starts_on_its_own_side_of_a_fence() {
    let (_server, client) = start("--empty");
    client.post("/api/shapes", &json!({"pane": {"boxes": [[0.45, 0, 0, 0.55, 3, 1]]}}));
    bridge(&client);
    fill(&client, [-10, -99, -5], [-10, -99, -5], "pane");
    let ask = |x: f64| json!({"from": [x, -99, -4.4], "to": [-0.2, -98.7, -4.01], "width": 0.4});
    let east = client.post("/api/path", &ask(-9.2));
    assert_eq!(east["waypoints"][0], json!([-8.5, -99.0, -4.5]), "{east}");
    assert_eq!(east["waypoints"][8], json!([-0.5, -99.0, -4.5]));
    assert_eq!(client.post("/api/path", &ask(-9.8))["outcome"], "unreachable");
    client.expect_refusal("/api/path", "{from: [1e30, 0, 0], to: [0, 0, 0]}", 400, "from must");
}

#[test]
fn a_straight_walk_is_judged_with_every_acknowledged_edit() {
    let (_server, client) = start("--empty");
    fill(&client, [-20, 0, -20], [20, 0, 20], "rock-granite");
    let across = json!({"from": [-10.2, 1, 0.5], "to": [10, 1, 0]});
    for (block, is_clear) in [("rock-granite", false), ("air", true), ("lava-still-7", false)] {
        fill(&client, [0, 1, 0], [0, 2, 0], block);
        assert_eq!(client.post("/api/straight", &across), json!({"straight": is_clear}), "{block}");
    }
    let beside = json!({"from": [-10, 1, 3], "to": [10, 1, 9]});
    let outside = json!({"from": [0, 1, 3], "to": [100, 1, 3]});
    let verdicts = client.post("/api/straight", &json!([across, beside, outside]));
    let reason = "100,1,3 is outside the loaded world";
    let expected =
        json!([{"straight": false}, {"straight": true}, {"straight": false, "reason": reason}]);
    assert_eq!(verdicts, expected);
    client.expect_refusal("/api/straight", "{from: [0, 1, 0], random: 3}", 400, "from and to");
    client.expect_refusal("/api/straight", "{from: [0, 1, 0], to: [5000, 1, 0]}", 413, "4096");
}

#[test]
fn a_world_with_a_source_loads_only_its_own_land_and_forgets_none() {
    let (_server, client) = start("--size 8192 --bots 0 --spawn wolf=0");
    let partly = json!({"from": [-50, 0, -50], "to": [16, 0, 15]});
    assert_eq!(client.post("/api/load", &partly), json!({"ok": true, "chunks": 2}));
    let outside = "{from: [-50, 0, -50], to: [-1, 0, 15]}";
    client.expect_refusal("/api/load", outside, 400, "is outside the world, which runs from 0,0,0");
    client.expect_refusal("/api/forget", &partly.to_string(), 400, "--empty");

    let on_the_spot = json!({"from": [7000, 255, 7000], "to": [7000, 255, 7000]});
    assert_eq!(client.post("/api/straight", &on_the_spot), json!({"straight": true}));
}

#[test]
fn a_position_a_little_inside_a_floor_a_wall_or_a_ceiling_starts_at_the_nearest_stance() {
    let (_server, client) = start("--empty");
    for far in [0, 1_000_000] {
        fill(&client, [far, -61, 0], [far + 15, -61, 15], "rock-granite");
        fill(&client, [far, -60, 0], [far, -57, 15], "rock-granite");
        fill(&client, [far, -60, 0], [far + 15, -57, 0], "rock-granite");
        fill(&client, [far + 5, -58, 5], [far + 5, -58, 5], "rock-granite");
        let at = |[x, y, z]: [f64; 3]| json!([f64::from((f64::from(far) + x) as f32), y, z]);
        let to = at([9.5, -60.00001, 9.5]);
        for (from, stance) in [
            ([8.3, -60.00001, 5.2], [8.5, -60.0, 5.5]),
            ([8.3, -60.1, 5.2], [8.5, -60.0, 5.5]),
            ([1.29999, -60.0, 5.5], [1.5, -60.0, 5.5]),
            ([1.2, -60.004, 1.1], [1.5, -60.0, 1.5]),
            ([5.5, -59.999, 5.5], [5.5, -60.0, 5.5]),
        ] {
            for flies in [false, true] {
                let request = json!({"from": at(from), "to": to, "height": 2, "flies": flies});
                let answer = client.post("/api/path", &request);
                assert_eq!(answer["outcome"], "found", "{request}");
                let waypoints = answer["waypoints"].as_array().unwrap();
                assert_eq!(waypoints[0], at(stance), "{request}");
                assert_eq!(waypoints.last(), Some(&at([9.5, -60.0, 9.5])), "{request}");
            }
        }
        let sunk = json!({"from": at([8.3, -60.00001, 5.2]), "to": to});
        assert_eq!(client.post("/api/straight", &sunk), json!({"straight": true}));
    }
}

#[test]
fn a_position_in_a_pane_keeps_its_side_or_is_blocked_by_that_pane() {
    let (_server, client) = start("--empty");
    client.post("/api/shapes", &json!({"pane": {"boxes": [[0.9, 0, 0, 1, 3, 1]]}}));
    bridge(&client);
    fill(&client, [0, -99, -5], [0, -99, -5], "pane");
    let from = |x: f64, y: f64| cross(&client, json!({"from": [x, y, -4.5], "explain": true}));
    assert_eq!(from(0.89, -99.0)["outcome"], "unreachable");
    assert_eq!(from(1.01, -99.0)["cost"], 9.0);
    for (blocked, block) in [(from(0.95, -99.0), "pane"), (from(5.5, -99.5), "game:rock-granite")] {
        assert_eq!(blocked["outcome"], "start-blocked");
        assert_eq!(blocked["obstacle"]["block"], block, "{blocked}");
    }
    let flier = cross(&client, json!({"from": [0.95, -99, -4.5], "flies": true, "explain": true}));
    assert_eq!(flier["obstacle"]["block"], "pane", "{flier}");
}

#[test]
fn an_answer_names_the_keys_that_were_ignored() {
    let (_server, client) = start("--empty");
    bridge(&client);
    let plain = json!({"from": [0, -99, -5], "to": [3, -99, -5]});
    let nested = json!({"from": [0, -99, -5], "to": [3, -99, -5], "body": {"width": 2}});
    for route in ["/api/path", "/api/straight", "/api/reach"] {
        let answer = client.post(route, &nested);
        assert!(answer["warnings"][0].as_str().unwrap().contains("write width"), "{answer}");
        assert_eq!(client.post(route, &plain).get("warnings"), None);
    }
    let batch = client.post("/api/path", &json!([plain, nested]));
    assert_eq!((batch[0].get("warnings"), &batch[1]["cost"]), (None, &json!(3.0)));
    assert!(batch[1]["warnings"].is_array());
}

#[test]
fn a_straight_walk_reads_its_goal_and_its_doors_as_a_path_does() {
    let (_server, client) = start("--empty");
    client.post("/api/shapes", &json!({"gate": {"boxes": [[0, 0, 0, 1, 2, 1]], "openBoxes": []}}));
    bridge(&client);
    fill(&client, [0, -99, -5], [0, -99, -5], "gate");
    for (to, opens_doors, is_clear) in
        [([-2, -79, -5], false, true), ([3, -99, -5], false, false), ([3, -99, -5], true, true)]
    {
        let request = json!({"from": [-8, -99, -5], "to": to, "opensDoors": opens_doors});
        assert_eq!(client.post("/api/straight", &request)["straight"], is_clear, "{request}");
    }
}

#[test]
fn columns_need_no_height() {
    let (_server, client) = start("--empty");
    bridge(&client);
    let columns = json!({"from": [-20, -5], "to": [-1, -5]});
    assert_eq!(client.post("/api/load", &columns)["chunks"], 2);
    assert_eq!(client.post("/api/forget", &columns)["chunks"], 2);
    client.expect_refusal("/api/forget", "{from: [0], to: [0, 0]}", 400, "from must");
}

#[test]
fn a_mistyped_code_of_a_client_s_own_gets_the_nearest_one() {
    let (mut server, client) = start("--empty");
    client.post("/api/shapes", &json!({"my:stone": {}, "my:slab": {}, "rock-grey": {}}));
    let edit = |code| format!("[{{at: [0, 0, 0], block: '{code}'}}]");
    client.expect_refusal("/api/blocks", &edit("my:ston"), 400, "did you mean my:stone?");
    client.expect_refusal("/api/blocks", &edit("rock-granit"), 400, "did you mean rock-granite?");
    server.command("/setblock My:Slap 0,0,0", "did you mean my:slab?");
}

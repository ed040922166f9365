use serde_json::{Value, json};

use crate::client::Client;
use crate::running::{Running, eventually};

fn start(flags: &str) -> (Running, Client) {
    let mut server = Running::start("\"MaxTaskAgeMs\": 0", &format!("--port 0 --bots 0 {flags}"));
    let client = Client::of(&mut server);
    (server, client)
}

/// A floor in the sky, 11 by 3, whose top is y = 201.
fn platform(client: &Client, x: i32, z: i32) {
    let volume = json!({"from": [x, 200, z], "to": [x + 10, 201, z + 2],
        "palette": ["rock-granite", null], "runs": vec![[[1, 0], [1, 1]]; 33].concat()});
    assert_eq!(client.post("/api/volume", &volume)["changed"], 33);
}

fn wall(z: i32, block: &str) -> Value {
    (201..205).map(|y| json!({"at": [15, y, z], "block": block})).collect()
}

#[test]
fn a_path_sees_every_edit_that_was_acknowledged() {
    let (_server, client) = start("--spawn wolf=0");
    platform(&client, 10, 10);
    let request = json!({"from": [10, 201, 10], "to": [20, 201, 10], "explain": true});
    assert_eq!(client.post("/api/path", &request)["cost"], 10.0);
    for _ in 0..3 {
        assert_eq!(client.post("/api/blocks", &wall(10, "cobblestone-granite"))["changed"], 4);
        assert!(client.post("/api/path", &request)["cost"].as_f64().unwrap() > 10.5);
        client.post("/api/blocks", &wall(10, "air"));
        assert_eq!(client.post("/api/path", &request)["cost"], 10.0);
    }
    let fill = json!({"line": "/fill rock-granite 15,201,10 15,204,12"});
    assert_eq!(client.post("/api/command", &fill)["ok"], true);
    let answer = client.post("/api/path", &request);
    assert!(
        answer["outcome"] == "unreachable" && answer["obstacle"]["reason"].is_string(),
        "{answer}"
    );
    let reach = client.post("/api/reach", &json!({"from": [10, 201, 10], "creature": "wolf"}));
    assert_eq!(reach["stances"].as_array().unwrap().len(), 15);
}

#[test]
fn a_batch_far_beyond_the_cap_is_answered_whole_and_in_order() {
    let (mut server, client) = start("--spawn wolf=0");
    platform(&client, 10, 10);
    server.command("/stratum set MaxQueued 4", "Set ");
    let ask = |index: usize| json!({"from": [10, 201, 10], "to": [10 + index % 11, 201, 10]});
    let answers = client.post("/api/path", &(0..500).map(ask).collect());
    let costs: Vec<_> =
        answers.as_array().unwrap().iter().map(|one| one["cost"].as_f64()).collect();
    assert_eq!(costs, Vec::from_iter((0..500).map(|index| Some(f64::from(index % 11)))));
    let peak = client.get("/api/status")["pathfinding"]["peak_queued"].as_u64().unwrap();
    assert!(peak <= 4, "{peak} tasks waited, so the batch overtook the setting");
    assert_eq!(client.post("/api/path", &json!([])), json!([]));
    let outside = json!({"from": [10, 201, 10], "to": [i32::MAX, 0, i32::MIN]});
    assert_eq!(client.post("/api/path", &outside)["outcome"], "unloaded");
}

#[test]
fn edits_and_paths_load_the_land_that_they_need() {
    let folder = tempfile::tempdir().unwrap();
    let config = "{World: {LoadDistanceBlocks: 32}}";
    std::fs::write(folder.path().join("near.json"), config).unwrap();
    let flags = "--size 8192 --config near.json --port 0 --bots 0 --spawn wolf=0";
    let mut server = Running::start_in(folder, "", flags);
    let client = Client::of(&mut server);
    platform(&client, 100, 100);
    let request = json!({"from": [100, 201, 100], "to": [110, 201, 100]});
    assert_eq!(client.post("/api/path", &request)["cost"], 10.0);
    let far = client.post("/api/path", &json!({"from": [7000, 250, 7000], "random": 20}));
    assert_eq!((&far["outcome"], far.get("provisional")), (&json!("found"), None), "{far}");
    server.command("/getblock 2147483647,0,2147483647", "is outside the world");
    server.command("/getblock 900,255,7000", "900,255,7000 is game:air");
}

#[test]
fn a_faulty_request_says_where_and_changes_nothing() {
    let (_server, client) = start("--spawn wolf=0");
    let good = r#"{"at": [1, 200, 1], "block": "rock-granite"}"#;
    for (second, cause) in [
        (r#"{"at": [1, 201, 1], "block": "rokc-granite"}"#, "body:2:30: no mod defines the block"),
        (r#"{"at": [1, 256, 1], "block": "air"}"#, "1,256,1 is outside the world"),
        (r#"{"at": [2147483647, 0, 0], "block": "door-solid-aged"}"#, "is outside the world"),
        (r#"{"block": "air"}"#, "the key at is missing"),
    ] {
        client.expect_refusal("/api/blocks", &format!("[{good},\n{second}]"), 400, cause);
    }
    for (runs, cause) in
        [("[[1, 0]]", "cover 1 cells, but the box has 2"), ("[[2, 1]]", "no entry 1")]
    {
        let volume = format!("{{from: [0, 9, 0], to: [0, 9, 1], palette: ['air'], runs: {runs}}}");
        client.expect_refusal("/api/volume", &volume, 400, cause);
    }
    let batch = "[{from: [1, 1, 1], to: [2, 1, 1]}, {from: [1, 1, 1], to: [2, 1, 1], widht: 1}]";
    client.expect_refusal("/api/path", batch, 400, "did you mean width?; that is request 1");
    client.expect_refusal("/api/command", "", 400, "body:1: ");
    assert_eq!(client.post("/api/command", &json!({"line": "/nothing"}))["ok"], false);
    assert_eq!(client.get("/api/status")["navigation"]["edits"], 0);
}

#[test]
fn the_map_is_told_of_the_tiles_that_change() {
    let (_server, client) = start("--spawn wolf=0");
    let live =
        |since: &Value| client.get(&format!("/api/live?x1=0&z1=0&x2=96&z2=96&since={since}"));
    let first = live(&json!(0));
    assert_eq!(first["changed_tiles"], Value::Null);
    platform(&client, 70, 10);
    let second = live(&first["revision"]);
    assert_eq!(second["changed_tiles"], json!([[1, 0]]));
    assert_eq!(live(&second["revision"])["changed_tiles"], json!([]));

    let height =
        |top| client.get(&format!("/api/terrain?x=1&z=0&top={top}"))["height"][11 * 66 + 7].clone();
    assert!(height(255) == 201 && height(199).as_i64().unwrap() < 200);
}

#[test]
fn every_route_of_the_description_is_served() {
    let (mut server, client) = start("--spawn wolf=2");
    let mut empty = Running::start("", "--port 0 --empty");
    let of_empty = Client::of(&mut empty);
    for (path, methods) in client.get("/api/openapi.json")["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let parameters = operation["parameters"].as_array().into_iter().flatten();
            let query: String =
                parameters.map(|one| format!("{}=1&", one["name"].as_str().unwrap())).collect();
            let example = &operation["requestBody"]["content"]["application/json"]["example"];
            let request = format!("{} {path}?{query}", method.to_uppercase());
            let client = if path == "/api/forget" { &of_empty } else { &client };
            let (status, body) = client.send(&request, &client.authorization, &example.to_string());
            assert_eq!(status, 200, "{request}: {body}");
        }
    }
    let wolf = &client.get("/api/entities")[1];
    assert!(wolf["code"].as_str().unwrap().starts_with("game:wolf") && wolf["task"].is_string());
    let metrics = client.send("GET /metrics", "", "").1;
    for sample in ["stratum_entities 2\n", "{thread=\"ai-pathfinding-2\"}", "{reason=\"far\"} 0"] {
        assert!(metrics.contains(sample), "{sample}");
    }
    assert_eq!(client.post("/api/command", &json!({"line": "/stop"}))["ok"], true);
    server.expect("Stopping");
    server.report();
}

#[test]
fn a_request_that_gets_no_land_is_told_of_the_limit() {
    let mut server = Running::start(
        r#""MaxTaskAgeMs": 0"#,
        "--listen 127.0.0.1:0 --size 100000 --bots 0 --spawn wolf=0",
    );
    let client = Client::of(&mut server);
    let limit = "more land than the 8192 chunks";
    client.expect_refusal("/api/load", "{from: [0, 0, 0], to: [9999, 0, 9999]}", 413, limit);

    // This takes all that requests may have, and holds it for as long as it loads.
    let all = "{from: [0, 0, 0], to: [2047, 0, 1023]}";
    let _loading = client.open(&format!(
        "POST /api/load HTTP/1.1\r\nHost: localhost\r\n{}Content-Length: {}\r\n\r\n{all}",
        client.authorization,
        all.len()
    ));
    eventually(|| {
        (client.get("/api/status")["world"]["pending_chunks"].as_u64() > Some(4096)).then_some(())
    });
    let request = json!({"from": [9000, 200, 9000], "to": [9005, 200, 9000]});
    for route in ["/api/path", "/api/reach"] {
        let answer = client.post(route, &request);
        assert_eq!(answer["outcome"], "unloaded");
        assert!(answer["reason"].as_str().unwrap().contains(limit), "{answer}");
    }
}

#[test]
fn a_mistyped_block_code_is_refused_or_draws_a_warning() {
    let (_server, client) = start("--spawn wolf=0");
    let edit = |code| json!([{"at": [1, 200, 1], "block": "rock-chalk"}, {"at": [2, 200, 1], "block": code}]);
    let volume =
        |code| json!({"from": [3, 200, 1], "to": [3, 200, 1], "palette": [code], "runs": [[1, 0]]});
    let (typo, hint) = ("cobblestone-granit", "did you mean cobblestone-granite?");
    client.expect_refusal("/api/blocks", &edit(typo).to_string(), 400, hint);
    client.expect_refusal("/api/volume", &volume(typo).to_string(), 400, hint);

    let answer = client.post("/api/blocks", &edit("cobble"));
    assert_eq!(answer["changed"], 2, "the refused list placed nothing");
    for answer in [answer, client.post("/api/volume", &volume("cobble"))] {
        let warning = answer["warnings"][0].as_str().unwrap();
        assert!(warning.contains("game:cobble,") && warning.contains("cobblestone-"), "{warning}");
    }
    assert_eq!(client.post("/api/blocks", &edit("cobblestone-granite")), json!({"changed": 1}));
}

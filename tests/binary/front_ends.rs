//! `path`, HTTP and scripts give the same answers to the same requests.

use std::fs;

use serde_json::{Value, json};

use crate::client::Client;
use crate::running::{RunToEnd, Running, eventually, program};
use crate::worlds::lakeside;
use crate::worlds::samples::write_regions;

const ORIGIN: i32 = -80;

/// `/ask N` sends request N of the mod's config, which has the keys of a script.
const SCRIPT: &str = "
    local host = require('@host')
    host.command('ask', '', function(words)
        local sent, refusal = pcall(host.find_path, host.config.requests[tonumber(words[1])], function(answer)
            local cause = answer.obstacle and answer.obstacle.cause
            print(`answer {answer.outcome} {answer.cost and string.format('%.3f', answer.cost)} {cause}`)
        end)
        if not sent then print(`answer refused: {refusal}`) end
    end)";

fn requests() -> Vec<Value> {
    let cell = |x: i32, z: i32| [ORIGIN + x, 1, ORIGIN + z];
    vec![
        // The cheapest way leaves the box between the ends by 140 blocks.
        json!({"from": cell(10, 10), "to": cell(150, 10)}),
        json!({"from": cell(10, 10), "to": cell(150, 10), "swims": false}),
        json!({"from": cell(10, 10), "to": cell(20, 100), "explain": true}),
        json!({"from": cell(150, 150), "goals": [cell(5, 5), cell(140, 3)], "creature": "wolf"}),
        json!({"from": cell(1, 1), "fleeFrom": cell(0, 0), "fleeDistance": 120}),
        json!({"from": cell(1, 1), "to": cell(500, 1)}),
        json!({"from": cell(10, 10), "to": cell(10, 150), "tolerance": 32}),
        json!({"from": cell(10, 10), "to": cell(10, 150), "tolerance": 33}),
        json!({"from": cell(10, 10), "to": cell(10, 150), "width": 9}),
    ]
}

/// The same request with a script's keys and positions.
fn for_script(request: &Value) -> Value {
    let position = |cell: &Value| json!({"x": cell[0], "y": cell[1], "z": cell[2]});
    let members = request.as_object().unwrap().iter().map(|(key, value)| match key.as_str() {
        "from" | "to" => (key.as_str(), position(value)),
        "goals" => ("goals", value.as_array().unwrap().iter().map(position).collect()),
        "fleeFrom" => ("flee_from", position(value)),
        "fleeDistance" => ("flee_distance", value.clone()),
        other => (other, value.clone()),
    });
    members.collect()
}

fn summary(answer: &Value) -> String {
    let cost = answer["cost"].as_f64().map_or("nil".into(), |cost| format!("{cost:.3}"));
    let cause = answer["obstacle"]["cause"].as_str().unwrap_or("nil");
    format!("{} {cost} {cause}", answer["outcome"].as_str().unwrap())
}

/// Each front end puts its own place before the cause.
fn refusal(message: &str) -> String {
    format!("refused: {}", message.trim().rsplit(": ").next().unwrap())
}

#[test]
fn every_front_end_gives_the_same_answers() {
    let folder = tempfile::tempdir().unwrap();
    let scene = |x, y, z| lakeside(x - ORIGIN, y, z - ORIGIN).to_owned();
    write_regions(&folder.path().join("world"), [ORIGIN / 16; 2], 10, &scene);
    // One far-off chunk makes the world so large that the server streams it.
    write_regions(&folder.path().join("world"), [200; 2], 1, &scene);
    let config = json!({"requests": requests().iter().map(for_script).collect::<Vec<_>>()});
    fs::create_dir_all(folder.path().join("Mods/asker/scripts")).unwrap();
    for (name, text) in [
        ("modinfo.json", "{type: 'code', name: 'Asker', version: '1.0.0'}"),
        ("config.json", &config.to_string()),
        ("scripts/main.luau", SCRIPT),
    ] {
        fs::write(folder.path().join("Mods/asker").join(name), text).unwrap();
    }

    let flags = "--world world --port 0 --bots 0 --spawn wolf=0";
    let mut server = Running::start_in(folder, "\"MaxTaskAgeMs\": 0", flags);
    let client = Client::of(&mut server);
    server.command("/stratum set LoadDistanceBlocks 1", "Set ");
    server.command("/stratum set UnloadAfterSeconds 0", "Set ");
    // No request may profit from the land that an earlier one has loaded.
    let await_unloading = || {
        let loaded = || client.get("/api/status")["world"]["loaded_chunks"].as_u64().unwrap();
        eventually(|| (loaded() <= 36).then_some(()));
    };

    let mut outcomes = Vec::new();
    for (index, request) in requests().iter().enumerate() {
        fs::write(server.path("request"), request.to_string()).unwrap();
        let arguments = "path --world world --queries request --json".split(' ');
        let output = program().current_dir(&server.folder).args(arguments).run_to_end();
        let from_path = match serde_json::from_slice(&output.stdout) {
            Ok(answer) => summary(&answer),
            Err(_) => refusal(&String::from_utf8_lossy(&output.stderr)),
        };

        await_unloading();
        let (_, body) = client.send("POST /api/path", &client.authorization, &request.to_string());
        let answer: Value = serde_json::from_str(&body).unwrap();
        let from_http = answer["error"].as_str().map_or_else(|| summary(&answer), refusal);

        await_unloading();
        let line = server.command(&format!("/ask {}", index + 1), "asker: answer ");
        let (_, answer) = line.split_once("asker: answer ").unwrap();
        let from_script =
            if answer.starts_with("refused") { refusal(answer) } else { answer.into() };

        assert_eq!([&from_http, &from_script], [&from_path; 2], "{request}");
        outcomes.push(from_path.split([' ', ':']).next().unwrap().to_owned());
    }
    let expected = "found found unreachable found found unloaded found refused refused";
    assert_eq!(outcomes.join(" "), expected);
}

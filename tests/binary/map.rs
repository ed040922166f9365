//! The routes behind the live map. `.ci/web` tries the page itself.

use std::fs;

use serde_json::{Value, json};

use crate::client::Client;
use crate::running::{Running, eventually};

/// A floor in the sky whose top is y = 200, and a mod with a gate of 2 by 2 cells.
fn yard() -> (Running, Client) {
    let folder = tempfile::tempdir().unwrap();
    let assets = folder.path().join("Mods/yard/assets/yard");
    let gate = "{code: 'biggate', behaviors: [{name: 'Door'}], attributes: {width: 2, height: 2}}";
    fs::create_dir_all(assets.join("blocktypes")).unwrap();
    fs::write(assets.join("blocktypes/gate.json"), gate).unwrap();
    let info = "{type: 'content', name: 'Yard', version: '1.0.0'}";
    fs::write(folder.path().join("Mods/yard/modinfo.json"), info).unwrap();
    let mut server = Running::start_in(folder, "", "--port 0 --bots 0 --spawn wolf=0");
    server.command("/fill rock-granite 10,199,10 30,199,30", "441");
    let client = Client::of(&mut server);
    (server, client)
}

/// `kind x,y,z bottom` of each that is seen in the yard.
fn passages(client: &Client) -> Vec<String> {
    let tile = client.get("/api/terrain?x=0&z=0");
    let all = tile["passages"].as_array().unwrap().iter();
    all.filter(|one| one["bottom"].as_i64() >= Some(200))
        .map(|one| format!("{} {} {}", one["kind"].as_str().unwrap(), one["at"], one["bottom"]))
        .collect()
}

#[test]
fn a_stroke_takes_a_whole_door_and_an_undo_puts_it_back() {
    let (mut server, client) = yard();
    for (code, cell) in [
        ("door-plank-north-down-closed-left", "12,200,12"),
        ("door-plank-north-up-closed-left", "12,201,12"),
        ("minecraft:oak_door[half=lower]", "13,200,12"),
        ("minecraft:oak_door[half=upper]", "13,201,12"),
        ("yard:biggate", "15,200,15"),
        ("ladder-wood-oak-north", "20,200,20"),
        ("ladder-wood-oak-north", "20,201,20"),
    ] {
        server.command(&format!("/setblock {code} {cell}"), "is now");
    }
    let before = passages(&client);
    assert_eq!(before[..2], ["door [12,201,12] 200", "door [13,201,12] 200"]);
    assert!(before.contains(&"gate [16,201,15] 200".into()), "{before:?}");
    assert_eq!(before.last().unwrap(), "ladder [20,201,20] 200");

    let dig = |at: [i32; 3]| client.post("/api/stroke", &json!([{"at": at, "block": "air"}]));
    let strokes = [[12, 201, 12], [13, 200, 12], [16, 201, 15], [20, 201, 20]].map(dig);
    assert_eq!(strokes.each_ref().map(|stroke| stroke["changed"].clone()), [2, 2, 8, 1]);
    assert_eq!(passages(&client), ["ladder [20,200,20] 200"]);
    for stroke in &strokes {
        assert_eq!(client.post("/api/undo", stroke)["changed"], stroke["changed"]);
    }
    assert_eq!(passages(&client), before);

    let stroke = dig([25, 199, 25]);
    server.command("/setblock planks-oak-ud 25,199,25", "is now");
    assert_eq!(client.post("/api/undo", &stroke)["changed"], 0);
    client.expect_refusal("/api/undo", r#"{"stroke": 99}"#, 400, "stroke 99 is not among");
}

#[test]
fn an_obstacle_is_named_while_the_creature_moves_on_and_after_it_is_gone() {
    let (mut server, client) = yard();
    server.command("/fill woodenfence-oak-ew-free 10,200,20 30,200,20", "21");
    server.command("/entity spawn hare 15,200,15", "Spawned 1");
    let frame = || client.get("/api/live?x1=0&z1=0&x2=1&z2=1&selected=1");
    assert_eq!(frame()["failure"], Value::Null);
    server.command("/entity goto 1 15,200,23", "Entity 1 has no path");
    let failure = eventually(|| Some(frame()["failure"].clone()).filter(Value::is_object));
    let sentence = failure["sentence"].as_str().unwrap();
    assert!(
        sentence.starts_with("It cannot get to 15,200,23: the fence at 15,200,20"),
        "{sentence}"
    );
    assert_eq!(failure["obstacle"], json!([15, 200, 20]));

    eventually(|| {
        let frame = frame();
        assert_eq!(frame["failure"], failure);
        frame["doing"].as_str().unwrap().starts_with("walking").then_some(())
    });
    server.command("/entity remove 1", "Removed");
    assert_eq!((&frame()["doing"], &frame()["failure"]), (&Value::Null, &failure));
}

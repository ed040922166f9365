//! Seeing that something is wrong, finding the cause, and seeing the cure work.

use std::fs;

use serde_json::{Value, json};

use crate::client::Client;
use crate::mods::write;
use crate::running::{Running, config, eventually};

const FLAGS: &str = "--listen 127.0.0.1:0 --bots 0";
const SCRIPT: &str = "Mods/swarm/scripts/main.luau";
const LOCUST: &str = "Mods/swarm/assets/pests/entities/locust.json";

/// The mod `swarm`, whose creature has another domain, and whose script is `script`.
fn server_with_swarm(script: &str, settings: &str, spawn: &str) -> Running {
    let folder = tempfile::tempdir().unwrap();
    let locust = "{code: 'locust', server: {behaviors: [{code: 'taskai',
        aitasks: [{code: 'wander', executionChance: 1}]}]}}";
    write(folder.path(), "Mods/swarm/modinfo.json", "{name: 'swarm', type: 'content'}");
    write(folder.path(), LOCUST, locust);
    write(folder.path(), SCRIPT, script);
    Running::start_in(folder, settings, &format!("{FLAGS} {spawn}"))
}

fn finding(client: &Client, kind: &str) -> Option<Value> {
    let report = client.get("/api/doctor");
    report["findings"].as_array().unwrap().iter().find(|it| it["kind"] == kind).cloned()
}

/// The mod, the creature and the task of each source.
fn source_names(status: &Value) -> Vec<Value> {
    let sources = status["sources"].as_array().unwrap().iter();
    sources.map(|it| json!([it["mod"], it["creature"], it["task"]])).collect()
}

#[test]
fn the_doctor_names_a_flooding_mod_and_a_share_puts_the_loss_on_that_mod() {
    let script = "local host = require('@host')
        host.on('tick', function()
            for _, locust in host.entities('locust') do
                host.walk(locust.id, {x = 2, y = 70, z = 2})
            end
            for _ = 1, 40 do
                pcall(host.find_path, {from = {x = 48, y = 70, z = 48}, random = 30}, function() end)
            end
        end)";
    let mut server =
        server_with_swarm(script, "MaxQueued: 16", "--spawn locust=20 --spawn hare=20");
    let client = Client::of(&mut server);
    assert!(server.expect("The mod swarm floods the queue").contains("WARN"));
    let flood = eventually(|| finding(&client, "flood").filter(|it| it["key"].is_string()));
    assert_eq!(flood["mod"], "swarm");
    assert_eq!(flood["key"], "Performance.Pathfinding.ModSharePercent");
    server.command("/stratum doctor", "- The mod swarm floods the queue");
    server.command("/stratum top Mod", "no path cancelled  dropped");
    let row = server.expect("  swarm ");
    let figures: Vec<u64> = row.split_whitespace().filter_map(|it| it.parse().ok()).collect();
    let [tasks, found, no_path, cancelled, dropped] = figures[..] else { panic!("{row}") };
    // Tasks are cancelled only if the workers lag by a tick, which depends on the machine.
    assert!(tasks > 0 && tasks == found + no_path + cancelled + dropped, "{row}");
    server.command("/stratum top creatures", "  pests:locust (swarm) ");
    server.command("/stratum top wolves", "Error: usage: /stratum top [mods|");

    server.command("/stratum set ModSharePercent 25", "ModSharePercent: 0 -> 25");
    let dropped = || client.get("/api/status")["pathfinding"]["dropped"].clone();
    let before = eventually(|| Some(dropped()).filter(|it| it["over_share"].as_u64() > Some(500)));
    let after = eventually(|| Some(dropped()).filter(|it| it["over_share"].as_u64() > Some(1500)));
    assert_eq!(after["overflow"], before["overflow"], "a task within its share was pushed out");

    let text = finding(&client, "flood").unwrap()["text"].to_string();
    assert!(text.contains("holds it back, and has shed"), "{text}");

    let metrics = client.send("GET /metrics", "", "").1;
    let sample = r#"stratum_source_tasks_total{mod="swarm",creature="pests:locust",task="goto"} "#;
    assert!(
        metrics.contains(sample) && metrics.contains(r#"top_entity_id{rank="1"}"#),
        "{metrics}"
    );
    assert!(metrics.contains(r#"stratum_source_cancelled_total{mod="swarm""#), "{metrics}");
    for name in ["dropped", "searches", "latency_seconds"] {
        let prefix = format!("stratum_source_{name}_total{{mod=\"swarm\"");
        let mut samples = metrics.lines().filter(|line| line.starts_with(&prefix));
        assert!(
            samples.any(|line| !line.ends_with(" 0") && !line.ends_with(" 0.0")),
            "{name} in {metrics}"
        );
    }
    assert!(client.get("/api/places")["places"][0]["submitted"].as_u64() > Some(0));
    server.command("/stop", "Stopping");
    let recent = &server.report()["last_minute"];
    assert_eq!(recent["top"]["mods"][0]["creatures"], json!(["pests:locust"]));
    assert_eq!(recent["peak_queued"], 16);
}

#[test]
fn cancelled_tasks_are_put_down_to_their_mod() {
    // A walk's task waits for the iteration with the last tick's edit. That comes only after the
    // scripts have run, so the next walk cancels it however fast the workers are.
    let script = "local host = require('@host')
        host.on('tick', function(tick)
            host.set_block({x = 2, y = 200, z = 2}, if tick % 2 == 0 then 'air' else 'rock-granite')
            host.walk(host.entities('locust')[1].id, {x = 2, y = 70, z = 2})
        end)";
    let mut server = server_with_swarm(script, "", "--spawn locust=1");
    let client = Client::of(&mut server);
    let cancelled = || client.get("/api/status")["last_minute"]["tasks"]["cancelled"].as_u64();
    eventually(|| cancelled().filter(|count| *count > 0));

    server.command("/stratum top mods", "no path cancelled  dropped");
    let row = server.expect("  swarm ");
    let figures: Vec<u64> = row.split_whitespace().filter_map(|it| it.parse().ok()).collect();
    let [tasks, found, no_path, cancelled, dropped] = figures[..] else { panic!("{row}") };
    assert!(cancelled > 0 && tasks == found + no_path + cancelled + dropped, "{row}");
    let metrics = client.send("GET /metrics", "", "").1;
    let prefix = r#"stratum_source_cancelled_total{mod="swarm""#;
    let mut samples = metrics.lines().filter(|line| line.starts_with(prefix));
    assert!(samples.any(|line| !line.ends_with(" 0")), "{metrics}");
}

#[test]
fn a_swarm_beyond_the_cap_of_the_map_is_counted_and_hides_no_other_creature() {
    let mut server = server_with_swarm("", "", "--spawn locust=2100 --spawn hare-male=5");
    let frame = Client::of(&mut server).get("/api/live?x1=-999&z1=-999&x2=999&z2=999");
    let [shown, left_out] = ["entities", "left_out"].map(|key| frame[key].as_array().unwrap());
    assert_eq!(shown.len(), 2000);
    assert_eq!(shown.iter().filter(|it| it["code"] == "game:hare-male").count(), 5);
    assert_eq!(left_out.iter().map(|it| it["count"].as_u64().unwrap()).sum::<u64>(), 105);
}

#[test]
fn every_origin_has_its_source_and_keeps_it_through_a_reload() {
    let script = "local host = require('@host')
        host.find_path({from = {x = 48, y = 70, z = 48}, random = 9}, function() end)
        host.command('shoo', '', function()
            host.walk(host.entities('hare')[1].id, {x = 48, y = 70, z = 48})
            return 'Shooed'
        end)";
    let mut server =
        server_with_swarm(script, "", "--spawn locust=2 --spawn hare-male=2 --requests 5");
    let client = Client::of(&mut server);
    client.post("/api/path", &json!({"from": [48, 70, 48], "to": [48, 60, 48]}));
    server.command("/shoo", "Shooed");
    let expected = [
        json!([null, null, "http"]),
        json!([null, null, "load"]),
        json!(["swarm", null, "script"]),
        json!(["swarm", "pests:locust", "wander"]),
        json!(["swarm", "game:hare-male", "goto"]),
        json!(["game", "game:hare-male", "wander"]),
    ];
    eventually(|| {
        let names = source_names(&client.get("/api/status"));
        expected.iter().all(|name| names.contains(name)).then_some(())
    });
    server.command("/stratum pathfinding", " 0 panicked, ");
    assert!(server.expect("Outcomes: ").contains(" unreachable, "));

    fs::remove_dir_all(server.path("Mods/swarm")).unwrap();
    server.expect("Reloaded the mods");
    server.command("/stop", "Stopping");
    let names = source_names(&server.report());
    assert!(expected.iter().all(|name| names.contains(name)), "{names:?}");
}

#[test]
fn a_broken_file_is_a_finding_with_its_line_until_it_is_mended() {
    let mut server = server_with_swarm("", "", "--spawn wolf=0");
    let client = Client::of(&mut server);
    let stops = "local host = require('@host')\n\nhost.on('tick', function() error('boom') end)";
    for (name, broken, kind, line, cause) in [
        ("stratum.json", &*config("MaxQueued: 'lots'"), "config", 2, "must be a whole number"),
        (LOCUST, "{code: 'locust',\nhitboxSize: {x: 'wide'}}", "mod", 2, "wide"),
        (SCRIPT, "\nerror('at the start')", "script", 2, "at the start"),
        (SCRIPT, stops, "script", 3, "boom"),
    ] {
        let sound = fs::read(server.path(name)).unwrap();
        fs::write(server.path(name), broken).unwrap();
        let found = eventually(|| finding(&client, kind));
        assert_eq!(
            (&found["severity"], &found["line"]),
            (&json!("error"), &json!(line)),
            "{found}"
        );
        assert!(found["file"].as_str().unwrap().replace('\\', "/").ends_with(name), "{found}");
        assert!(found["cause"].as_str().unwrap().contains(cause), "{found}");
        server.command("/stratum doctor", found["text"].as_str().unwrap());

        fs::write(server.path(name), sound).unwrap();
        eventually(|| finding(&client, kind).is_none().then_some(()));
    }
}

#[test]
fn idle_threads_are_silent_until_the_key_brings_them_back() {
    let mut server = Running::start("", "--bots 0 --spawn wolf=0");
    server.command("/stratum set ReportIdleThreads false", "ReportIdleThreads: true -> false");
    server.command("/stratum get ReportIdleThreads", "ReportIdleThreads: false");
    // A line may have been on its way while the setting changed.
    (0..3).for_each(|_| _ = server.expect("[ai-pathfinding] "));
    let lines: Vec<_> = (0..20).map(|_| server.expect(" ticks")).collect();
    let is_idle =
        |line: &&String| ["[config]", "[mods]", "[world-io]"].iter().any(|it| line.contains(it));
    assert_eq!(lines.iter().find(is_idle), None);

    server.command("/stratum set ReportIdleThreads true", "ReportIdleThreads: false -> true");
    for thread in ["config", "mods", "world-io", "memory", "nav-builder", "main"] {
        eventually(|| server.expect(&format!("[{thread}] ")).contains(" ticks").then_some(()));
    }
}

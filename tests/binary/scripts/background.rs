//! Background systems, on their real threads.

use std::fs;

use super::LEDGE;
use crate::mods::{server_with, write};
use crate::running::{RunToEnd, Running, program};

const MAIN: &str = "
    host.add_system('scout', {script = './scout', on_message = function(text) print('heard', text) end})
    host.command('tell', '', function(words) return `Told {host.send('scout', words[1])}` end)
    host.on('config', function() end)";

fn scout(body: &str) -> String {
    format!("local host = require('@host') return function(system)\n{body}\nend")
}

fn server_with_scout(script: &str, body: &str, more: &[(&str, &str)]) -> Running {
    let scout = scout(body);
    server_with(&format!("{MAIN}\n{script}"), &[&[("scripts/scout.luau", &*scout)], more].concat())
}

#[test]
fn a_system_searches_on_its_own_thread_and_sees_the_edits_before_a_message() {
    let script = "
        host.send('scout', {from = at(10, 11), to = at(20, 11)})
        host.command('bridge', '', function()
            for x = 15, 16 do host.set_block({x = x, y = 200, z = 11}, 'rock-chalk') end
            host.send('scout', {from = at(10, 11), to = at(20, 11), creature = 'villager'})
        end)";
    let body = "system.on('message', function(request)
        local answer, gap = system.find_path(request), system.block({x = 15, y = 200, z = 11})
        print('searched')
        system.send(`{answer.outcome} {answer.cost} {gap} {system.reach({from = request.from}).count}`)
    end)";
    let mut server = server_with_scout(&format!("{LEDGE}{script}"), body, &[]);
    server.expect_at_any_time("[main] farm: heard unreachable nil game:air 15");
    server.expect_at_any_time("[farm:scout] farm: searched");
    server.command("/bridge", "heard found 10 game:rock-chalk 29");
    assert!(server.expect_at_any_time("messages received").contains("[farm:scout]"));
    server.command("/stratum status", "farm:scout: 4 searched; messages: 2 received, 2 sent");
    server.command("/stop", "Stopping");
    let report = server.report();
    assert_eq!(report["background_systems"][0]["mod"], "farm");
    let mut threads = report["load"].as_array().unwrap().iter();
    assert!(threads.any(|thread| thread["name"] == "farm:scout" && thread["ticks"] != 0));
}

#[test]
fn messages_are_bounded_in_number_and_size() {
    let script = "
        local taken = 0
        for _ = 1, 300 do taken += if host.send('scout', 1) then 1 else 0 end
        print('taken', taken)
        print(pcall(host.send, 'scout', string.rep('x', 70000)))
        print(pcall(host.send, 'scout', print))
        print(pcall(host.send, 'spy', 1))
        print(pcall(host.add_system, 'spy', {script = 'spy'}))
        print(pcall(function() for n = 1, 4 do host.add_system(`s{n}`, {script = 'scout'}) end end))";
    let mut server = server_with_scout(script, "", &[]);
    for line in [
        "taken 256",
        "a message would pass the limit of 64 KB",
        "a function cannot be saved or sent",
        "the script has no background system spy",
        "the mod has no scripts/spy.luau",
        "more background systems than the limit of 4",
    ] {
        server.expect_at_any_time(line);
    }
    server.command("/stratum status", "44 refused");
}

#[test]
fn a_fault_in_a_system_stops_its_mod_and_no_other() {
    let other = "require('@host').command('alive', '', function() return 'Alive' end)";
    let zoo = [
        ("../zoo/modinfo.json", "{type: 'code', name: 'Zoo', version: '1.0.0'}"),
        ("../zoo/scripts/main.luau", other),
    ];
    for (body, cause) in [
        ("host.after(0, function() error('oops') end)", "scout.luau:2: oops"),
        ("host.spawn('wolf')", "scout.luau:2: a background system has no host.spawn"),
        (
            "local all = {} while true do table.insert(all, buffer.create(1e7)) end",
            "limit of 64 MB",
        ),
        ("while true do end", "scout.luau:2: it ran for more than the limit of 5s"),
    ] {
        let mut server = server_with_scout("", body, &zoo);
        let line = server
            .expect_at_any_time("The script of farm was stopped: its background system scout");
        assert!(line.contains(cause), "{line}");
        server.command("/tell me", "cannot run, because the script of farm has stopped");
        server.command("/alive", "Alive");
        server.command("/stop", "Stopping");
        assert!(!server.report()["load"].to_string().contains("farm:scout"));
    }
}

#[test]
fn a_reload_gives_a_system_its_config_or_replaces_it_even_in_a_long_turn() {
    let body = "local count = 0
        system.on('config', function(new) print('now', new.Word) end)
        system.on('message', function(text)
            count += 1
            system.send(`{text} {count} {host.config.Word}`)
            while text == 'spin' do end
        end)";
    let mut server = server_with_scout("", body, &[("config.json", "{Word: 'old'}")]);
    server.command("/tell a", "heard a 1 old");
    fs::write(server.path("Mods/farm/config.json"), "{Word: 'new'}").unwrap();
    server.expect("[farm:scout] farm: now new");
    server.command("/tell spin", "heard spin 2 new");

    let changed = scout(&body.replace("count = 0", "count = 10"));
    fs::write(server.path("Mods/farm/scripts/scout.luau"), changed).unwrap();
    server.expect("Started the script of farm");
    server.command("/tell spin", "heard spin 11 new");
    // The system is in its long turn now, and the map still takes edits.
    for x in 1..=3 {
        server.command(&format!("/setblock rock-chalk {x},200,1"), "is now");
        server.command(&format!("/path {x},201,1 {x},201,1"), "found");
    }
    server.command("/stop", "Stopping");
    assert!(!server.has_logged("was stopped"));
    assert_eq!(server.report()["load"].to_string().matches("farm:scout").count(), 1);
}

/// Simulates five seconds with the scout. Returns the exit status, and the lines about the mod.
fn simulate(script: &str, body: &str) -> (Option<i32>, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("modinfo.json", "{type: 'code', name: 'Farm', version: '1.0.0'}"),
        ("scripts/main.luau", &format!("local host = require('@host'){MAIN}\n{script}")),
        ("scripts/scout.luau", &scout(body)),
    ] {
        write(&folder.path().join("Mods/farm"), name, text);
    }
    let flags = "simulate --dataPath . --seconds 5 --size 96 --bots 0 --spawn wolf=0";
    let output = program().current_dir(&folder).args(flags.split(' ')).run_to_end();
    let log = String::from_utf8(output.stdout).unwrap();
    let lines = log.lines().filter(|line| line.contains("farm"));
    (output.status.code(), lines.map(String::from).collect())
}

#[test]
fn a_simulated_system_steps_the_same_way_each_time() {
    let script = format!("{LEDGE} host.every(1, function() host.send('scout', at(10, 11)) end)");
    let body = "host.every(0.7, function() print('timer', host.time(), math.random(1e9)) end)
        system.on('message', function(from)
            local path = system.find_path({from = from, random = 4}).waypoints
            system.send(`{host.time()} {system.iteration_id()} {path[#path].x} {path[#path].z}`)
        end)";
    let (status, lines) = simulate(&script, body);
    let count = |text: &str| lines.iter().filter(|line| line.contains(text)).count();
    assert_eq!((status, count("heard"), count("[farm:scout] farm: timer")), (Some(0), 4, 7));
    assert_eq!(lines, simulate(&script, body).1);
}

#[test]
fn a_fault_in_a_simulated_system_fails_the_run() {
    let (status, lines) = simulate("", "host.after(2, function() error('oops') end)");
    assert_eq!(status, Some(1));
    assert!(lines.last().unwrap().contains("its background system scout failed"), "{lines:?}");
}

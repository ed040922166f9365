//! Scripts' time, their AI tasks, and what is left when one stops.

mod background;
mod config;
mod daily_round;
mod events;

use crate::mods::server_with;
use crate::running::{Running, eventually};

/// A goat whose one task is the script's `graze`.
const GOAT: [(&str, &str); 2] = [
    (
        "assets/farm/entities/goat.json",
        "{code: 'goat', server: {behaviors: [{code: 'taskai',
            aitasks: [{code: 'graze', executionChance: 1}]}]}}",
    ),
    ("assets/farm/config/stratum-tasks.json", "{graze: 'script'}"),
];

fn server_with_goat(script: &str) -> Running {
    let mut server = server_with(script, &GOAT);
    server.command("/entity spawn goat 48,70,48", "Spawned 1");
    server
}

#[cfg(target_os = "linux")]
#[test]
fn a_pause_of_the_machine_does_not_count_as_a_scripts_time() {
    // The script waits in a loop until the wall clock has jumped, so a pause must fall within it.
    let script = "
        host.on('tick', function()
            local began = host.time()
            while host.time() - began < 0.03 do end
            if host.time() - began > 0.25 then print('was paused') end
        end)
        host.command('alive', '', function() return 'Alive' end)";
    let mut server = server_with(script, &[]);
    eventually(|| {
        server.signal("STOP");
        std::thread::sleep(std::time::Duration::from_millis(300));
        server.signal("CONT");
        assert_eq!(server.command("/alive", "live"), "Alive");
        server.has_logged("farm: was paused").then_some(())
    });
}

#[test]
fn listing_a_crowd_is_the_servers_work_but_listing_it_for_ever_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let script = "local host = require('@host')
        host.command('count', '', function() return `Counted {#host.entities()}` end)
        host.command('flood', '', function() while true do host.entities() end end)";
    crate::mods::write(
        folder.path(),
        "Mods/farm/modinfo.json",
        "{type: 'code', name: 'Farm', version: '1.0.0'}",
    );
    crate::mods::write(folder.path(), "Mods/farm/scripts/main.luau", script);
    crate::mods::write(folder.path(), "Mods/farm/assets/farm/entities/post.json", "{code: 'post'}");
    let mut server = Running::start_in(folder, "", "--bots 0 --spawn post=20000 --size 192");
    server.command("/count", "Counted 20000");
    server.command("/flood", "was stopped: ");
}

#[test]
fn a_long_move_in_a_table_gives_what_a_short_one_would() {
    let script = "host.command('move', '', function(words)
        local list, to = table.create(60000, 0), tonumber(words[1])
        for _, at in {10, 50009, 50010, 55000} do list[at] = at end
        local same = table.move(list, 10, 55000, to) == list
        return `Moved {same} {list[to]} {list[to + 49999]} {list[to + 50000]} {list[to + 54990]}`
    end)";
    let mut server = server_with(script, &[]);
    for to in [9, 11] {
        server.command(&format!("/move {to}"), "Moved true 10 50009 50010 55000");
    }
}

#[test]
fn a_walk_in_a_tasks_start_belongs_to_that_task() {
    let mut server = server_with_goat(
        "host.task('graze', {
            start = function(goat)
                if goat.x > 50 then return false end
                host.walk(goat.id, {x = 52, y = 70, z = 48})
                return true
            end,
            step = function(goat)
                print('step', goat.task, goat.walk, math.floor(goat.x))
                return goat.walk == 'walking'
            end,
        })",
    );
    server.expect_at_any_time("step graze walking 48");
    server.expect("step graze arrived 52");
}

#[test]
fn why_says_that_a_tasks_script_has_stopped() {
    let mut server = server_with_goat(
        "host.task('graze', {step = function() return true end})
        host.command('fail', '', function() error('oops') end)",
    );
    eventually(|| {
        server.command("/entity why 1", "1 farm:goat").contains("task graze").then_some(())
    });
    server.command("/fail", "failed, and was stopped");
    for _ in 0..5 {
        let why = server.command("/entity why 1", "1 farm:goat");
        assert!(why.contains("task none") && why.contains("graze has no running script"), "{why}");
    }
}

#[test]
fn a_command_that_a_script_gave_just_before_its_error_still_runs() {
    let give = "host.run('/nonsense') host.run('/stop') error('oops')";
    for script in [
        give.to_owned(),
        format!("host.on('tick', function() {give} end)"),
        format!("host.command('go', '', function() {give} end) host.run('/go')"),
    ] {
        let mut server = server_with(&script, &[]);
        server.expect("farm: /nonsense failed");
        server.report();
    }
}

#[test]
fn a_stop_that_is_typed_behind_a_failing_command_still_stops() {
    let mut server = server_with("host.command('fail', '', function() error('oops') end)", &[]);
    server.command("/fail\n/stop", "failed, and was stopped");
    server.report();
}

#[test]
fn a_mistyped_block_code_draws_a_warning_and_does_not_stop_the_script() {
    let script = "host.set_block({x = 1, y = 200, z = 1}, 'cobblestone-granit')";
    let mut server = server_with(script, &[]);
    server.expect_at_any_time("did you mean cobblestone-granite?");
    server.expect_at_any_time("Started the script of farm");
}

#[test]
fn an_installed_game_knows_all_codes_of_its_families() {
    let folder = tempfile::tempdir().unwrap();
    let rock = "{code: 'rock', variantgroups: [{code: 'kind', states: ['granite', 'obsidian']}]}";
    crate::mods::write(folder.path(), "game/assets/survival/blocktypes/rock.json", rock);
    let mut server = Running::start_in(folder, "", "--bots 0 --assets game");
    server.command("/setblock rock-obsidion-x 1,200,1", "did you mean rock-obsidian?");
    server.command("/setblock rock-obsidian 1,200,1", "is now game:rock-obsidian");
}

/// A ledge at y = 200 from x = 10 to 20, three wide, with a gap at x = 15 and 16.
const LEDGE: &str = "
    local function at(x, z) return {x = x, y = 201, z = z} end
    for x = 10, 20 do
        for z = 10, 12 do
            if x < 15 or x > 16 then host.set_block({x = x, y = 200, z = z}, 'rock-chalk') end
        end
    end";

#[test]
fn a_script_gives_a_body_every_way_to_move_and_gets_moves_and_corners() {
    let script = "
        local function ask(name, request)
            request.from, request.to = at(13, 11), request.to or at(18, 11)
            host.find_path(request, function(answer)
                local corners = if answer.corners then #answer.corners else 'no'
                print(name, answer.outcome, answer.cost, table.concat(answer.moves, ','), corners)
            end)
        end
        ask('walker', {dive = 9, swims_up = true, rise_cost = 1, drop_cost = 1})
        ask('jumper', {jump = 2})
        ask('flier', {flies = true, smooth = true})
        ask('timid', {to = at(14, 11), edge_cost = 4})
        ask('picky', {to = at(14, 11), costs = {blocks = {{block = 'rock-*', cost = 2}}}})
        ask('wary', {to = at(14, 11), costs = {areas = {{from = at(14, 0), to = at(14, 20), enter_cost = 7}}}})
        for _, bad in {
            {jump = 9}, {rise_cost = -1}, {flies = true, creature_type = 'sea'},
            {costs = {blocks = {{block = 'a', cost = -1}}}}, {costs = {block = {}}},
        } do
            print(pcall(ask, 'bad', bad))
        end";
    let mut server = server_with(&format!("{LEDGE}{script}"), &[]);
    for line in [
        "walker unreachable nil  no",
        "jumper found 7 walk,jump,walk no",
        "flier found 5 fly,fly,fly,fly,fly 2",
        "timid found 5 walk no",
        "picky found 3 walk no",
        "wary found 8 walk no",
        "from 0 to 4, not 9",
        "rise_cost must be from 0 to 10000, not -1",
        "flies must be false for a sea creature",
        "cost must be from 0 to 10000, not -1",
        "block is not a key of costs; there are blocks, areas",
    ] {
        server.expect_at_any_time(line);
    }
}

#[test]
fn a_scripts_walk_keeps_out_of_an_area_that_it_makes_dear() {
    let script = "
        local id, has_entered = nil, false
        host.command('go', '', function()
            id = host.spawn('post', at(10, 11))
            host.walk(id, at(14, 11), nil, {areas = {{from = at(12, 10), to = at(12, 11), travel_cost = 50}}})
            return 'Going'
        end)
        host.on('tick', function()
            local post = id and host.entity(id)
            if not post then return end
            has_entered = has_entered or math.floor(post.x) == 12 and post.z < 12
            if post.walk == 'arrived' then print('entered', has_entered) id = nil end
        end)
        host.force_update(function() host.run('/go') end)";
    let files = [("assets/farm/entities/post.json", "{code: 'post'}")];
    server_with(&format!("{LEDGE}{script}"), &files).expect_at_any_time("entered false");
}

#[test]
fn a_stopped_scripts_command_says_that_it_stopped_and_why() {
    let mut server = server_with("host.command('fail', '', function() error('oops') end)", &[]);
    server.command("/fail", "failed, and was stopped");
    let answer =
        server.command("/FAIL now", "cannot run, because the script of farm has stopped: ");
    assert!(answer.ends_with("main.luau:2: oops"), "{answer}");

    let mut server = server_with("error('early') host.command('late', '', print)", &[]);
    let answer = server.command("/late", "there is no command /late");
    assert!(answer.contains("the script of farm has stopped: "), "{answer}");
    assert!(answer.ends_with("main.luau:2: early"), "{answer}");
}

#[test]
fn a_script_finds_blocks_by_a_pattern_the_nearest_first() {
    let script = "
        for _, found in host.find_blocks({block = 'Rock-Ch*', near = {x = 16, y = 200, z = 11}, limit = 2}) do
            print('found', found.x, found.y, found.z, found.code)
        end
        print('count', #host.find_blocks({block = 'game:rock-*', near = at(10, 10)}),
            #host.find_blocks({block = 'farm:rock-*', near = at(10, 10)}),
            #host.find_blocks({block = '*', near = at(-500, 0), radius = 64}))
        print('matches', host.matches('game:bed-wood-head', 'bed-*-head'), host.matches('game:bed', 'b'))
        print(pcall(host.find_blocks, {block = '*', near = at(0, 0), radius = 65}))
        print(pcall(host.find_blocks, {block = '*', near = at(0, 0), limit = 0 / 0}))
        print(pcall(host.matches, 'a', string.rep('*', 257)))";
    let mut server = server_with(&format!("{LEDGE}{script}"), &[]);
    for line in [
        "found 17 200 11 game:rock-chalk",
        "found 17 200 10 game:rock-chalk",
        "count 27 0 0",
        "matches true false",
        "radius must be from 0 to 64, not 65",
        "limit must be from 0 to 4096, not NaN",
        "a pattern is longer than the limit of 256 bytes",
    ] {
        server.expect_at_any_time(line);
    }
}

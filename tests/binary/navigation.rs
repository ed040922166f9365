//! Links, regions and queries from the console, mods and scripts, on flat ground at y = 0.

use std::fs;

use tempfile::TempDir;

use crate::running::Running;

const GROUND: &str = "{SizeX: 1, SizeY: 1, SizeZ: 1, BlockCodes: {}, Indices: [], BlockIds: []}";
const FLAGS: &str = "--world ground.json --bots 0 --spawn wolf=0";
/// `pen()` fences in 5,0,5, and `ask` logs the outcome and the cost of a path into it.
const PRELUDE: &str = "
    local host = require('@host')
    local function at(x, y, z) return {x = x, y = y, z = z} end
    local function pen()
        for x = 3, 7 do for z = 3, 7 do
            if x == 3 or x == 7 or z == 3 or z == 7 then
                host.set_block(at(x, 0, z), 'woodenfence-oak-nesw-free')
            end
        end end
    end
    local function ask(label, request)
        request.from, request.to = at(0, 0, 5), at(5, 0, 5)
        host.find_path(request, function(answer) print(label, answer.outcome, answer.cost) end)
    end
";

fn write(folder: &TempDir, name: &str, text: &str) {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn folder_with(script: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "ground.json", GROUND);
    write(&folder, "Mods/farm/modinfo.json", "{type: 'code', name: 'Farm', version: '1.0.0'}");
    write(&folder, "Mods/farm/scripts/main.luau", &format!("{PRELUDE}{script}"));
    folder
}

/// Runs `body` as a command, and waits for each of the lines.
#[track_caller]
fn check(body: &str, lines: &[&str]) {
    let script = format!("host.command('go', '', function() {body} end)");
    let mut server = Running::start_in(folder_with(&script), "", FLAGS);
    server.command("/go", "Done");
    for line in lines {
        server.expect_at_any_time(&format!("farm: {line}"));
    }
}

#[test]
fn the_console_and_a_mods_file_change_the_links_and_regions() {
    let folder = folder_with("host.command('ask', '', function(words) ask(words[1], {}) end)");
    let file = "Mods/farm/assets/farm/config/stratum-navigation.json";
    write(&folder, file, "{links: {well: {from: [0,0,5], to: [5,0,5], cost: 2}}}");
    let mut server = Running::start_in(folder, "", FLAGS);
    server.command("/ask declared", "declared found 2");

    let added = "Set the link hop: jump 0,0,5 -> 5,0,5, cost 0.5";
    server.command("/link add hop 0,0,5 5,0,5 cost=0.5 ONE-WAY kind=Jump", added);
    server.command("/nav update", "holds every edit");
    server.command("/region add mud 5,0,5 5,0,5 enterCost=10", "enter cost 10, travel cost 1");
    server.command("/ask added", "added found 10.5");
    server.command("/link add hop 0,0,5 5,0,5 cost=-1", "the cost must be from 0 to 10000, not -1");
    server.command("/region add mud 0,0,0 1,1,1 speed=2", "speed=2 is none of enterCost=N");
    server.command("/link remove hop", "Removed the link hop");
    server.command("/link remove hop", "there is no link hop");
    server.command("/region remove mud", "Removed the region mud");

    write(
        &server.folder,
        file,
        "{regions: {bog: {from: [-9,0,-9], to: [19,0,19], travelCost: 2}}}",
    );
    server.expect("Reloaded the mods");
    server.command("/link list", "There are no links");
    server.command("/region list", "bog: -9,0,-9 to 19,0,19, enter cost 0, travel cost 2");
    server.command("/ask reloaded", "reloaded found 10");
}

#[test]
fn a_script_has_links_regions_and_layers() {
    check(
        "pen()
        ask('shut', {})
        host.set_link('burrow', {from = at(2, 0, 5), to = at(4, 0, 5), cost = 4, layers = {'dig'}})
        ask('digger', {include = {'dig'}})
        host.set_region('yard', {from = at(4, 0, 4), to = at(6, 0, 6), layers = {'tame'}})
        ask('wild', {include = {'dig'}, exclude = {'tame'}})
        host.find_path({from = at(2, 0, 5), to = at(4, 0, 5), include = {'dig'}}, function(answer)
            print('by', answer.waypoints[2].link, host.links().burrow.cost, host.regions().yard.to.x)
        end)
        print('removed', host.remove_link('none'), host.remove_region('none'))",
        &["shut unreachable", "digger found 7", "wild unreachable", "by burrow 4 6", "removed false false"],
    );
}

#[test]
fn a_scripts_questions_see_its_blocks() {
    check(
        "pen()
        local outside, inside = at(0, 0, 5), at(5, 0, 5)
        local request = {from = outside, to = inside, creature = 'wolf', explain = true, best_effort = true}
        host.find_path(request, function(answer)
            print(answer.obstacle.reason, answer.closest.x, answer.partial.cost)
        end)
        host.reach({from = inside, list = true}, function(area)
            print('reach', area.outcome, area.count, #area.stances, area.min.x, area.max.z)
        end)
        host.closest_stance({near = at(5.5, 7, 5.5), width = 0.4}, function(at) print('stance', at.y) end)
        host.is_straight_walk({from = outside, to = at(9, 0, 5)}, function(yes) print('across', yes) end)
        host.is_straight_walk({from = outside, to = at(0, 0, 9)}, function(yes) print('along', yes) end)
        host.find_path({from = inside, random = 30}, function(answer) print('random', answer.cost < 1.5) end)
        local before, told = host.iteration_id(), 0
        host.on('map_changed', function(iteration) told = iteration end)
        host.force_update(function(iteration) print('updated', iteration > before, told == iteration) end)",
        &[
            "the fence at 3,0,5 is 1.5 high and cannot be stood on 2.5 2",
            "reach found 9 9 4 6",
            "stance 0",
            "across false",
            "along true",
            "random true",
            "updated true true",
        ],
    );
}

#[test]
fn a_scripts_own_maps_have_their_own_links_and_modes() {
    check(
        "host.add_map('draft', {from = at(0, 0, 0), to = at(15, 0, 15), use_async_iterations = false})
        host.add_map('other', {from = at(0, 0, 0), to = at(15, 0, 15)})
        print('async', host.use_async_iterations(), host.use_async_iterations('draft'), host.use_async_iterations('other'))
        host.add_map('wide', {from = at(0, 0, 0), to = at(64, 0, 0)})
        print('too wide', (pcall(host.set_use_async_iterations, 'wide', false)))
        host.set_link('portal', {from = at(0, 0, 5), to = at(5, 0, 5)}, 'draft')
        host.force_update(function()
            pen()
            ask('draft', {map = 'draft'})
            ask('other', {map = 'other'})
            ask('server', {})
        end, 'other')",
        &["async true false true", "too wide false", "draft found 1", "other unreachable", "server unreachable"],
    );
}

#[test]
fn a_script_runs_the_servers_commands() {
    check(
        "host.run('/setblock rock-chalk 1,0,1', function(ok, output) print(ok, output, host.block(at(1, 0, 1))) end)
        host.run('/link remove none', function(ok, output) print(ok, output) end)
        host.run('/nonsense')",
        &["true 1,0,1 is now game:rock-chalk game:rock-chalk", "false there is no link none", "/nonsense failed"],
    );
}

#[test]
fn a_scripts_data_outlives_a_restart_and_has_limits() {
    let script = "
        local old = host.get_data('state') or {runs = 0}
        print('run', old.runs, old.list and old.list[2], host.get_data('gone'))
        host.set_data('state', {runs = old.runs + 1, list = {'a', 2.5, true}})
        host.set_data('gone', 1)
        host.set_data('gone', nil)
        local deep, wide = {}, string.rep('x', 1e4)
        deep[1] = deep
        for _ = 1, 25 do wide = {wide, wide} end
        for _, value in {deep, wide, {1, a = 2}, print, 0 / 0} do
            print(pcall(host.set_data, 'bad', value))
        end";
    let elsewhere = tempfile::tempdir().unwrap();
    let flags = format!("{FLAGS} --save {}", elsewhere.path().join("save").display());
    for line in ["run 0 nil nil", "run 1 2.5 nil"] {
        let mut server = Running::start_in(folder_with(script), "", &flags);
        for line in
            [line, "limit of 32", "limit of 1024 KB", "without holes", "a function", "not finite"]
        {
            server.expect_at_any_time(line);
        }
        server.command("/save", "World saved");
    }
}

#[test]
fn the_sample_farms_script_notices_an_open_gate() {
    let samples = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("samples");
    let folder = tempfile::tempdir().unwrap();
    for file in ["farm.json", "mods/farmways/modinfo.json", "mods/farmways/scripts/main.luau"] {
        let text = fs::read_to_string(samples.join(file)).unwrap();
        write(&folder, &file.replace("mods/", "Mods/"), &text);
    }
    let mut server = Running::start_in(folder, "", &FLAGS.replace("ground", "farm"));
    server.expect_at_any_time("the chickens are safe: the gate at 17,2,7 is closed");
    server.command("/setblock air 17,2,7", "a wolf can get at the chickens (breach 1)");
    let script = server.path("Mods/farmways/scripts/main.luau");
    fs::write(&script, fs::read_to_string(&script).unwrap() + "-- Saved again.\n").unwrap();
    assert!(server.expect("a wolf can get at the chickens").contains("(breach 1)"));
}

use std::fs;
use std::path::Path;

use super::{INFO, Project};
use crate::running::program;

const HEADER: &str = "local host, test = require('@host'), require('@test')";

/// The cases begin on line 2 of `farm/tests/a.luau`.
fn with_cases(cases: &str) -> Project {
    Project::with(&[INFO, ("farm/tests/a.luau", &format!("{HEADER}\n{cases}"))])
}

#[test]
fn every_sample_mod_passes_its_tests_and_a_strict_check() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["mods", "samples/mods"].map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let paths = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let samples = Vec::from_iter(paths.filter(|path| path.is_dir() && !path.ends_with("game")));
    assert!(samples.len() >= 3);
    let project = Project::with(&[]);
    for sample in samples {
        project.run_with(program().arg("check").arg(&sample), "--strict").expect(0, &[]);
        project
            .run_with(program().arg("test").arg(&sample), "--junit r")
            .expect(0, &[", 0 failed"]);
    }
}

#[test]
fn each_case_has_a_fresh_server_and_a_name_picks_cases() {
    let body = "function()
        test.equal({#host.entities(), host.block({x = 1, y = 0, z = 0}), runs}, {0, 'game:air', 0})
        runs += 1
        test.scene('h#', {h = {creature = 'hare'}})
        test.equal({#host.entities(), host.block({x = 1, y = 0, z = 0})}, {1, 'game:rock-granite'})
    end";
    let project = with_cases(&format!(
        "local runs = 0\ntest.case('first', {body})\ntest.case('second', {body})"
    ));
    assert!(project.run("test farm").expect(0, &[]).out.ends_with("\n2 passed, 0 failed\n"));
    project.run("test farm Second").expect(0, &["a: second", "1 passed, 0 failed"]);
    project.run("test farm third").expect(1, &["no case has \"third\" in its name"]);
    assert_eq!(project.entries(), ["farm"]);
}

#[test]
fn a_failure_has_its_line_its_time_and_why_the_creature_stands() {
    let project = with_cases(
        "test.case('out of the pen', function()
            local at = test.scene({'===..', '=s=.t', '===..'}, {s = {creature = 'sheep'}})
            host.walk(at.s.id, at.t)
            test.wait_until(function() return host.entity(at.s.id).x > 4 end, 3)
        end)",
    );
    let details = [
        "farm/tests/a.luau:5: the condition did not come true within 3 seconds",
        "after 3.0",
        "1 game:sheep-bighorn-female at 1.50,0.00,1.50",
        "the fence at ",
        "0 passed, 1 failed",
    ];
    project.run("test farm").expect(1, &details);
}

#[test]
fn a_case_that_loops_or_never_ends_fails_and_the_next_one_runs() {
    let project = with_cases(
        "test.case('loops', function() while true do end end)
        test.case('catches', function() while true do pcall(function() while true do end end) end end)
        test.case('waits', {timeout = 2}, function() while true do test.wait(0) end end)
        test.case('ignores', {timeout = 2}, function() while true do pcall(test.wait, 0) coroutine.yield() end end)
        test.case('passes', function() test.wait(1) end)",
    );
    let causes = [
        "a.luau:2: it ran for more than the limit",
        "a.luau:3: it ran for more than the limit",
        "a.luau:4: the case did not end within its timeout",
        "a.luau:5: the case did not end within its timeout",
        "1 passed, 4 failed",
    ];
    project.run("test farm").expect(1, &causes);

    let endless = with_cases("test.case('long', {timeout = 1e7}, function() test.wait(9e6) end)");
    endless.run("test farm --time-limit 0.2").expect(1, &["ran for more than --time-limit"]);
}

#[test]
fn a_broken_file_a_stopped_script_and_no_case_at_all_are_failures() {
    let project = with_cases("test.case('waits', function() test.wait(1) end)");
    project.write("farm/tests/b.luau", "\nlocal = 1");
    project.write("farm/tests/c.luau", "while true do end");
    project
        .run("test farm")
        .expect(1, &["b.luau:2: ", "c.luau:1: it ran for", "1 passed, 2 failed"]);

    project.write(
        "farm/scripts/main.luau",
        "require('@host').on('tick', function() error('oops') end)",
    );
    project.run("test farm waits").expect(1, &["the script of farm stopped", "main.luau:1: oops"]);
    Project::with(&[INFO]).run("test farm").expect(1, &["has no case", "0 passed, 0 failed"]);
}

#[test]
fn junit_has_every_case_and_keeps_text_as_text() {
    let project = with_cases(
        r#"test.case('passes', function() host.log('hello') end)
        test.case('<a> & "b"', function() error('</failure>\0') end)"#,
    );
    project.run("test farm --junit out/r.xml").expect(1, &[]);
    let xml = project.read("out/r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let named = |tag| Vec::from_iter(document.descendants().filter(|node| node.has_tag_name(tag)));
    for totals in [named("testsuites")[0], named("testsuite")[0]] {
        assert_eq!(["tests", "failures"].map(|key| totals.attribute(key).unwrap()), ["2", "1"]);
    }
    let [passed, failed] = named("testcase")[..] else { panic!("{xml}") };
    assert!(passed.first_element_child().unwrap().text().unwrap().contains("hello"));
    let attributes = ["name", "classname", "line"].map(|key| failed.attribute(key).unwrap());
    assert_eq!(attributes, ["<a> & \"b\"", "farm.a", "3"]);
    let [failure] = named("failure")[..] else { panic!("{xml}") };
    assert!(failure.parent() == Some(failed) && failure.text().unwrap().contains(":3: </failure>"));

    project.run("test farm --junit farm/modinfo.json").expect(2, &["is not XML"]);
    assert_eq!(project.read(INFO.0), INFO.1);
}

#[test]
fn a_replaced_order_is_not_logged_as_an_arrival() {
    let project = with_cases(
        "test.case('replaced', function()
            local id = test.scene('h', {h = {creature = 'hare'}}).h.id
            test.run(`/entity goto {id} 30,0,0`)
            test.wait(1)
            host.walk(id, {x = 0, y = 0, z = 3})
            test.wait(4)
            test.equal({test.logged('has arrived'), test.logged('elsewhere on its way to 30,0,0')}, {0, 1})
        end)",
    );
    project.run("test farm").expect(0, &["1 passed"]);
}

#[test]
fn a_case_sets_the_config_and_reloads_it() {
    let project = with_cases(
        "test.case('set', {config = {size = '2'}}, function()
            test.equal({test.logged('began with 2 calm'), host.config.Size}, {1, 2})
            test.set_config({Size = 3, Mood = 'wild'})
            test.equal({test.logged('from 2 to 3'), test.logged('began'), host.config.Mood}, {1, 1, 'wild'})
            local _, refusal = pcall(test.set_config, {Size = 10})
            assert(string.find(refusal, 'Size must be at most 9, not 10$'), refusal)
            test.equal(host.config.Size, 3)
            test.set_config({})
            test.equal(host.config, {Size = 1, Mood = 'calm'})
        end)
        test.case('usual', function() test.equal(test.logged('began with 1 calm'), 1) end)
        test.case('wrong', {config = {Size = 11}}, function() end)",
    );
    project.run("test farm set").expect(1, &["farm has no script, so it has no config"]);
    project.write("farm/config.json", "{Size: 1, Mood: 'calm'}");
    project.write(
        "farm/config.schema.json",
        "{properties: {Size: {type: 'number', maximum: 9}, Mood: {}}}",
    );
    project.write(
        "farm/scripts/main.luau",
        "local host = require('@host')
        print('began with', host.config.Size, host.config.Mood)
        host.on('config', function(new, old) print('from', old.Size, 'to', new.Size) end)",
    );
    project
        .run("test farm")
        .expect(1, &["a.luau:13: the config is refused: Size must", "2 passed, 1 failed"]);
}

#[test]
fn a_crash_that_the_last_line_of_a_case_causes_fails_it() {
    let project = with_cases(
        "test.case('system', function() test.run('/poke') end)
        test.case('handler', function() host.spawn('hare', {x = 0, y = 0, z = 0}) end)",
    );
    project.write(
        "farm/scripts/main.luau",
        "local host = require('@host')
        host.add_system('scout', {script = 'scout', on_message = function(n) host.send('scout', n) end})
        host.command('poke', '', function() host.send('scout', 0) end)
        host.on('spawn', function() error('no hares') end)",
    );
    project.write(
        "farm/scripts/scout.luau",
        "return function(system)
            system.on('message', function(n) assert(n < 5, 'too many') system.send(n + 1) end)
        end",
    );
    project.run("test farm").expect(1, &["too many", "no hares", "0 passed, 2 failed"]);
}

#[test]
fn a_call_that_does_nothing_warns_once_and_a_wrong_argument_is_named() {
    let project = with_cases(
        "test.case('calls', function()
            for _ = 1, 2 do
                host.walk(999, {x = 0, y = 0, z = 0})
                host.set_health(999, 1)
                test.equal({host.entities('wolff'), host.entities('wolf')}, {{}, {}})
            end
            test.equal({test.logged('there is no entity 999'), test.logged('is empty')}, {2, 1})
            print(pcall(host.entity, nil))
            print(pcall(host.remove, {}))
            print(pcall(host.after, nil, print))
        end)",
    );
    let texts = [
        "a.luau:4: host.walk does nothing",
        "did you mean wolf?",
        "expected an entity's id, not nil",
        "an entity has it as .id",
        "expected a number, not nil",
    ];
    project.run("test farm --verbose").expect(0, &texts);
}

use serde_json::json;

use super::{INFO, Project};
use crate::mods::zip;

const GOAT: &str = "farm/assets/farm/entities/goat.json";
const NAVIGATION: &str = "farm/assets/farm/config/stratum-navigation.json";

/// `behaviours` and `tasks` are on lines 2 and 3.
fn goat(top: &str, behaviours: &str, tasks: &str) -> String {
    format!(
        "{{code: 'goat', {top} server: {{behaviors: [\n{behaviours} {{code: 'taskai', aitasks: [\n{tasks}]}}]}}}}"
    )
}

/// Checks that there is this one warning, and that it fails a strict check.
#[track_caller]
fn assert_warns(files: &[(&str, &str)], warning: &str) {
    let project = Project::with(&[&[INFO], files].concat());
    project.run("check farm --strict").expect(1, &[warning, " 0 errors, 1 warnings\n"]);
}

#[test]
fn each_creature_has_what_is_simulated_approximated_and_ignored() {
    let file = goat(
        "eyeHeight: 1, attributes: {fur: 2, reckless: true}, behaviorConfigs: {health: {currenthealth: 1}},",
        "{code: 'health', maxhealth: 5}, {code: 'repulseagents'}, {code: 'multiply'}, {code: 'health'},",
        "{code: 'wander', moveSpeed: 0.01, animation: 'Walk', mincooldown: 5}, {code: 'petseekentity'},
         {code: 'seekentity-r', maxFollowTimeSec: 5, searchWaitMs: 1}, {code: 'cometoowner', priority: 1}",
    );
    let project = Project::with(&[INFO, (GOAT, &file)]);
    let text = "  farm:goat
    simulated: body, health, taskai, wander, seekentity-r
    approximated: repulseagents (all creatures push each other aside), petseekentity (as seekentity)
    ignored: health (only the first counts), multiply, cometoowner (it needs an owner)
    ignored keys: eyeHeight, attributes.fur
    ignored keys of health: currenthealth
    ignored keys of wander: animation, mincooldown
    ignored keys of seekentity-r: searchWaitMs
2 mods, 0 errors, 0 warnings\n";
    project.run("check farm --strict").expect(0, &[text]);

    let creature = &project.run("check farm --json").json()["mods"][1]["creatures"][0];
    let wander = json!({"code": "wander", "status": "run", "note": null, "ignored_keys": ["animation", "mincooldown"]});
    assert_eq!(creature["tasks"][0], wander);
    assert_eq!(creature["behaviors"][4]["status"], "skipped");
    assert_eq!(creature["ignored_keys"], json!(["eyeHeight", "attributes.fur"]));
}

#[test]
fn a_mistake_in_a_creature_is_named_with_its_line() {
    for (top, warning) in [
        (
            "hitboxSise: {x: 1},",
            "goat.json:1:28: the key hitboxSise is ignored; did you mean hitboxSize?",
        ),
        ("can_climbByType: {'*': true},", "did you mean canClimb?"),
        ("aitasks: [],", "aitasks is ignored here: it belongs in the behaviour taskai"),
        ("attributes: {pathfinding: {openDoors: true}},", "did you mean opensDoors?"),
        ("attributes: {pathfinding: {speed: 1}},", "speed is not a key of pathfinding; there are "),
        (
            "attributes: {pathfinding: {exclude: 'barn'}},",
            "no link, region or script has the layer barn",
        ),
    ] {
        assert_warns(&[(GOAT, &goat(top, "", ""))], warning);
    }
    for (behaviour, warning) in [
        (
            "{code: 'Health'},",
            "goat.json:2:8: the behaviour \"Health\" is ignored; did you mean health?",
        ),
        ("{code: 'health', maxhealth: 0},", "goat.json:2:29: maxhealth should be above 0, not 0"),
        (
            "{code: 'taskai', tasks: [{code: 'idle'}]},",
            "taskai has no tasks; did you mean aitasks?",
        ),
        ("{code: 'taskai'},", "taskai has no tasks: it lacks aitasks"),
        ("{code: 'health', maxhelth: 1},", "did you mean maxhealth?"),
        ("{code: 'flying'},", "\"flying\" is ignored: it is not known as one of the game's"),
        ("{code: 'taskai', aiCreatureType: 'humanoid', aitasks: []},", "in that letter case"),
    ] {
        assert_warns(&[(GOAT, &goat("", behaviour, ""))], warning);
    }
    for (task, warning) in [
        ("{code: 'wandr'}", "goat.json:3:8: the task \"wandr\" is ignored; did you mean wander?"),
        ("{code: 'graze'}", "\"graze\" is ignored: it is not known as one of the game's"),
        ("{code: 'script'}", "never runs: no script names it"),
        ("{code: 'wander', movespeed: -4}", "movespeed should be above 0, not -4"),
        ("{code: 'fleeentity', seekingRange: '-1'}", "seekingRange should be at least 0, not -1"),
        (
            "{code: 'wander', wanderRangeMin: 9, wanderRangeMax: 2}",
            "is 9, which is above the 2 of wanderRangeMax",
        ),
        ("{code: 'wander', movespeeed: 1}", "did you mean movespeed?"),
        (
            "{code: 'wander', speed: 1}",
            "speed is ignored: wander has none such, here or in the game",
        ),
        ("{code: 'wander-r', mincooldown: 1}", "did you mean minCooldownMs?"),
        ("{code: 'idle', duringDayTimeFrames: [{formHour: 1}]}", "did you mean fromHour?"),
        ("{code: 'fleeentity', entityCodes: ['wolf', 'hyena-*']}", "did you mean wolf-*?"),
        ("{code: 'fleeentity', entityCodes: ['chiken-*']}", "did you mean chicken-*?"),
    ] {
        assert_warns(&[(GOAT, &goat("", "", task))], warning);
    }
}

#[test]
fn a_near_miss_is_found_in_any_file_that_is_read() {
    let file = goat("", "", "{code: 'wander'}");
    let patch =
        "[{file: 'entities/goat', path: '/server/behaviors/0/aitasks/0/priorty', value: 1}]";
    for (name, text, warning) in [
        (
            "farm/assets/farm/blocktypes/hay.json",
            "{code: 'hay', colisionBox: null}",
            "collisionBox?",
        ),
        ("farm/assets/farm/patches/p.json", patch, "p.json:1:80: the key priorty"),
        (
            "farm/assets/farm/config/population.json",
            "[{code: 'gaot', count: 1}]",
            "no mod defines the creature",
        ),
        (INFO.0, "{type: 'content', name: 'Farm', dependancies: {}}", "dependencies?"),
    ] {
        assert_warns(&[(GOAT, &file), (name, text)], warning);
    }
}

#[test]
fn names_that_code_or_a_script_may_read_draw_no_warning() {
    let file = goat("", "{code: 'flying'},", "{code: 'graze'}, {code: 'wander', speed: 1}");
    let project = Project::with(&[(INFO.0, "{type: 'code', name: 'Farm'}"), (GOAT, &file)]);
    project.run("check farm --strict").expect(0, &["ignored: flying, graze (it needs a mod's C#)"]);

    let file =
        goat("attributes: {pathfinding: {exclude: 'barn'}},", "", "{code: 'graze', slots: 2}");
    let script = "host.task(\"graze\", {step = function(_, keys) return keys.slots, 'barn' end})";
    let files = [INFO, (GOAT, &file), ("farm/scripts/main.luau", script)];
    assert_warns(&files, "a script defines it, but no config/stratum-tasks.json has \"graze\"");
    let project = Project::with(&files);
    project.write("farm/assets/farm/config/stratum-tasks.json", "{graze: 'script'}");
    project.run("check farm --strict").expect(0, &["taskai, graze\n2 mods"]);
}

#[test]
fn a_mod_with_nothing_in_it_or_a_wrong_folder_fails_as_a_folder_and_as_a_zip() {
    for (path, warning) in [
        ("notes.txt", "modinfo.json:1:1: the mod has nothing in it"),
        ("asset/farm/entities/goat.json", "/asset: is not read; did you mean assets?"),
        ("Assets/farm/Entity/goat.json", "/Entity: is not read; did you mean entities?"),
        ("assets/farm/mobs/goat.json", "/mobs: is not read; a domain has the folders blocktypes, "),
        ("entities/goat.json", "/entities: is not read; it belongs in assets/farm"),
        ("script/main.luau", "/script: is not read; did you mean scripts?"),
        ("assets/farm/config/stratum_tasks.json", "did you mean stratum-tasks.json?"),
    ] {
        let project = Project::with(&[INFO, (&format!("farm/{path}"), "{}")]);
        zip(&project.0.path().join("farm.zip"), &[("modinfo.json", INFO.1), (path, "{}")]);
        project.run("check farm --strict").expect(1, &[warning, "the mod has nothing"]);
        project.run("check farm.zip").expect(0, &[warning, "the mod has nothing"]);
    }
    let project = Project::with(&[("farm/readme.txt", "")]);
    project.run("check farm --strict").expect(1, &["farm: is not a mod, and holds none"]);
}

#[test]
fn a_link_that_leads_nowhere_is_named() {
    for (ends, why) in [
        ("from: [1, 2, 3], to: [1, 2, 3]", "both its ends are 1,2,3"),
        ("from: [1, 2, 3], to: [1, 9000, 3]", "its end 1,9000,3 is outside every world"),
    ] {
        let warning = format!(":2:7: the link Well leads nowhere: {why}");
        assert_warns(&[(NAVIGATION, &format!("{{links: {{\nWell: {{{ends}}}}}}}"))], &warning);
    }
    let links = "{links: {good: {from: [0,1,0], to: [2,1,0]}, floor: {from: [0,0,0], to: [2,1,0]},
        air: {from: [0,1,0], to: [2,2,0]}, away: {from: [0,1,0], to: [900,1,0]}}}";
    let world = ("w", "type octile\nheight 1\nwidth 3\nmap\n.@.\n");
    let project = Project::with(&[INFO, (NAVIGATION, links), world]);
    project.run("check farm --strict").expect(0, &["The ends of 4 links were not checked"]);
    let warnings = [
        "the link floor leads nowhere: its end 0,0,0 is inside ",
        "the link air leads nowhere: nobody can stand at its end 2,2,0",
        "the link away leads nowhere: nobody can stand at its end 900,1,0",
        "3 warnings",
    ];
    project.run("check farm --strict --world w").expect(1, &warnings);
}

#[test]
fn a_layer_that_only_requests_could_name_is_a_note_unless_it_is_a_near_miss() {
    let regions = |layer| {
        format!(
            "{{regions: {{a: {{from: '0,0,0', to: '1,1,1', layers: 'Barn'}}, b: {{from: '0,0,0', to: '1,1,1', layers: '{layer}'}}}}}}"
        )
    };
    let file = goat("attributes: {pathfinding: {exclude: ['barn']}},", "", "");
    assert_warns(
        &[(GOAT, &file), (NAVIGATION, &regions("bran"))],
        "layer bran; did you mean barn?",
    );
    let project = Project::with(&[INFO, (GOAT, &file), (NAVIGATION, &regions("roads"))]);
    project.run("check farm --strict").expect(0, &["names the layer roads", "0 warnings, 1 notes"]);
}

#[test]
fn strict_passes_what_is_not_the_authors_to_fix() {
    let project = Project::with(&[
        INFO,
        ("farm/assets/farm/textures/goat.png", ""),
        ("others/tool.dll", ""),
        ("others/hud/modinfo.json", "{type: 'code', name: 'Hud', side: 'client'}"),
        ("others/lib/modinfo.json", "{type: 'content', name: 'Lib'}"),
        ("others/lib/assets/lib/entities/a.json", "{code: 'a', habitatt: 'Air'}"),
        (
            "others/lib/assets/lib/patches/p.json",
            "[{file: 'game:entities/x', path: '/a', value: 1}]",
        ),
    ]);
    let report =
        project.run("check farm --addModPath others --strict --json").expect(0, &[]).json();
    let problems = report["problems"].as_array().unwrap();
    assert_eq!(problems.len(), 4, "{problems:?}");
    assert!(problems.iter().all(|it| it["severity"] == "warning" && it["fails_strict"] == false));
    project.run("check others/lib ./others/lib/ --strict").expect(1, &["habitat?", " 1 warnings"]);
}

#[test]
fn a_config_error_hides_no_warning() {
    let config = "{Performance: {Pathfinding: {\nMaxQueud: 1,\nWorkerThreads: 'four'}}}";
    let project = Project::with(&[("stratum.json", config)]);
    let both = [
        "stratum.json:2:11: Performance.Pathfinding.MaxQueud is not a setting",
        "stratum.json:3:16: ",
    ];
    project.run("check --dataPath .").expect(1, &both);
    project.run("simulate --dataPath . --seconds 1").expect(1, &both);
    project.run("--dataPath . --listen off --duration 0").expect(1, &both);
    project.write("stratum-performance.json", "{");
    project.run("check --dataPath .").expect(1, &both).expect(1, &["2 errors, 1 warnings"]);
}

#[test]
fn a_file_that_is_unread_repeated_or_a_broken_test_draws_a_warning() {
    let file = goat("", "", "{code: 'wander'}");
    for (name, text, warning) in [
        (
            "assets/farm/entities/kid.json.txt",
            "",
            "kid.json.txt: is not read; a file in entities ends in .json",
        ),
        ("assets/farm/kid.json", "{}", "it belongs in a folder of its domain"),
        ("assets/farm/config/population.json5", "", "did you mean population.json?"),
        ("config-schema.json", "{}", "did you mean config.schema.json?"),
        ("Config.json.txt", "{}", "did you mean config.json?"),
        ("scripts/herd.lua", "", "a script ends in .luau"),
        ("tests/a.luau.txt", "", "a test ends in .luau"),
        ("tests/a.luau", "\nlocal = 1", "a.luau:2: "),
        (
            "assets/farm/entities/kid.json",
            &file,
            "farm:goat is defined by farm:entities/goat.json too",
        ),
    ] {
        let name = format!("farm/{name}");
        let notes = ("farm/assets/farm/entities/README.md", "");
        assert_warns(
            &[(GOAT, &file), ("farm/scripts/main.luau", ""), notes, (&name, text)],
            warning,
        );
    }
}

#[test]
fn a_broken_config_neither_adds_nor_hides_a_finding_about_the_script() {
    let project = Project::with(&[]);
    project.run("mod new goats").expect(0, &[]);
    project.write("goats/config.json", r#"{"A":1,}}"#);
    project.run("check goats").expect(1, &["the script is not loaded", " 1 errors, 0 warnings"]);
    project.write("goats/scripts/herd.luau", "local = 1");
    project.run("check goats").expect(1, &["herd.luau:1: ", " 2 errors, 0 warnings"]);
}

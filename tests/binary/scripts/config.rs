//! A mod's own config: its schema, and its reload.

use std::fs;

use super::GOAT;
use crate::mods::{server_with, write};
use crate::running::{RunToEnd, program};

const FILES: [(&str, &str); 3] = [
    ("config.json", "{Hour: 6, Mode: 'calm'}"),
    (
        "config.schema.json",
        "{required: ['Hour'], properties: {
            Hour: {type: 'integer', minimum: 0, maximum: 23},
            Mode: {enum: ['calm', 'wild']},
            Pens: {type: 'array', maxItems: 2, items: {type: 'object', required: ['Size'],
                additionalProperties: false, properties: {Size: {type: 'number', minimum: 1}}}},
        }}",
    ),
    ("../../ModConfig/farm.json", "{}"),
];

#[test]
fn a_valid_edit_reaches_the_running_script_and_an_invalid_one_changes_nothing() {
    let script = "
        local config, starts = host.config, 0
        host.task('graze', {
            start = function() starts += 1 print('grazing') return true end,
            step = function() return true end,
        })
        host.on('config', function(new, old) print('from', old.Hour, 'to', new.Hour + 0.5, new.Mode) end)
        host.command('show', '', function() return `Hour {config.Hour}, {starts} start` end)";
    let mut server = server_with(script, &[&FILES[..], &GOAT].concat());
    server.command("/entity spawn goat 48,70,48", "grazing");
    let file = server.path("ModConfig/farm.json");

    fs::write(&file, "\u{feff}// late\r\n{hour: '9', MODE: 'Wild', Huor: 1,}").unwrap();
    server.expect("from 6 to 9.5 wild");
    server.expect("farm.Hour: 6 -> 9");
    server.expect_at_any_time("Huor is not a setting; did you mean Hour?");

    fs::write(&file, "{Mode: 'calm',\nHour: 31}").unwrap();
    let refusal = server.expect("farm.json:2:7: Hour must be from 0 to 23, not 31");
    assert!(!refusal.contains("not loaded"), "{refusal}");
    server.expect("were not reloaded");
    server.command("/show", "Hour 9, 1 start");
}

#[test]
fn a_script_without_a_config_handler_starts_afresh() {
    let mut server = server_with("print('began at', host.config.Hour)", &FILES);
    fs::write(server.path("ModConfig/farm.json"), "{Hour: 7}").unwrap();
    server.expect("began at 7");
}

#[test]
fn check_lists_all_that_is_wrong_with_a_config_or_its_schema() {
    let wrong = "{Hour: 1.5,\nMode: 'loud',\nPens: [{Size: 0},\n{Sise: 2}]}";
    let causes = [
        "farm.json:1:8: Hour must be a whole number, not 1.5",
        r#"farm.json:2:7: Mode must be one of "calm", "wild", not "loud""#,
        "Pens[0].Size must be at least 1, not 0",
        "Pens[1].Size is missing",
        "Pens[1].Sise is not a setting; did you mean Size?",
    ];
    for (file, text, status, causes) in [
        (FILES[2].0, wrong, 1, &causes[..]),
        (FILES[2].0, "{Pens: [1, 2, 3]}", 1, &["Pens must have at most 2 items, not 3"]),
        (FILES[1].0, "{type: 'table'}", 1, &["config.schema.json:1:8: type must be one of"]),
        (FILES[1].0, "{oneOf: []}", 0, &["oneOf is not checked by the server"]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let info = ("modinfo.json", "{type: 'code', name: 'Farm', version: '1.0.0'}");
        let own = [info, ("scripts/main.luau", ""), (file, text)];
        for (name, text) in FILES.iter().chain(&own) {
            write(&folder.path().join("Mods/farm"), name, text);
        }
        let output = program().current_dir(&folder).args(["check", "--dataPath", "."]).run_to_end();
        let report = String::from_utf8(output.stdout).unwrap();
        assert_eq!(output.status.code(), Some(status), "{report}");
        causes.iter().for_each(|cause| assert!(report.contains(cause), "{cause}: {report}"));
    }
}

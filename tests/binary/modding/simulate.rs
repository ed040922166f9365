use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::{INFO, Project};
use crate::running::program;

const FLAT: (&str, &str) = ("w", "type octile\nheight 2\nwidth 9\nmap\n.........\n.........\n");
const POST: (&str, &str) = ("farm/assets/farm/entities/post.json", "{code: 'post'}");
const EMPTY: &str = "simulate --world w --bots 0 --spawn wolf=0 --addModPath farm";

/// The log, the report without the process's memory, and the picture of a busy world.
fn history(command: &mut Command, seed: u32) -> (String, Value, Vec<u8>) {
    let project = Project::with(&[]);
    let flags = "--spawn wolf=4 --spawn hare=12 --spawn villager=4 --edits 5 --requests 2";
    let arguments =
        format!("simulate --seconds 10 --size 96 --seed {seed} {flags} --report r --png p");
    let ran = project.run_with(command, &arguments).expect(0, &["Simulated 10 s"]);
    assert_eq!(project.entries(), ["p", "r"]);
    let mut report: Value = serde_json::from_str(&project.read("r")).unwrap();
    report["rss_mb"].take();
    (ran.out, report, fs::read(project.0.path().join("p")).unwrap())
}

#[test]
fn the_same_inputs_give_the_same_history_and_another_seed_does_not() {
    let first = history(&mut program(), 1);
    let (_, report, picture) = &first;
    assert_eq!((&report["ticks"], &report["seconds"]), (&json!(300), &json!(10.0)));
    assert_eq!(report["entity_list"].as_array().unwrap().len(), report["entities"]);
    assert!(report["creatures"]["arrived"].as_u64().unwrap() > 10, "{report}");
    assert!(picture.starts_with(b"\x89PNG"));

    assert!(history(&mut program(), 1) == first);
    let (_, other, other_picture) = history(&mut program(), 2);
    assert!(other["entity_list"] != report["entity_list"] && other_picture != *picture);
}

#[cfg(target_os = "linux")]
#[test]
fn one_core_gives_the_same_history_as_all() {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    let core = allowed.trim().split([',', '-']).next().unwrap();
    let mut pinned = Command::new("taskset");
    pinned.args(["--cpu-list", core]).arg(program().get_program());
    pinned.env_remove("RUST_LOG").env_remove("VINTAGE_STORY");
    assert!(history(&mut pinned, 3) == history(&mut program(), 3));
}

#[test]
fn commands_run_at_their_times() {
    let commands =
        "\u{feff}# Out of order\r\n2 /entity goto 1 8,1,0\r\n0.5 /entity spawn post 0,1,0\r\n";
    let project = Project::with(&[INFO, FLAT, POST, ("c", commands)]);
    let x_after = |seconds: &str| {
        let ran = project.run(&format!("{EMPTY} --commands c --report r --seconds {seconds}"));
        ran.expect(0, &["0.500 INFO [main] > /entity spawn"]);
        let report: Value = serde_json::from_str(&project.read("r")).unwrap();
        report["entity_list"][0]["position"][0].as_f64().unwrap()
    };
    assert_eq!([x_after("1.9"), x_after("20")], [0.5, 8.5]);
}

#[test]
fn the_hour_decides_what_a_creature_does() {
    let task = "{code: 'idle', maxduration: -1, duringDayTimeFrames: [{fromHour: 21, toHour: 4}]}";
    let owl =
        format!("{{code: 'owl', server: {{behaviors: [{{code: 'taskai', aitasks: [{task}]}}]}}}}");
    let commands = ("c", "0 /entity spawn owl 0,1,0\n2 /entity list");
    let project = Project::with(&[INFO, FLAT, (POST.0, &owl), commands]);
    for (hour, task) in [(22, "task idle"), (12, "task none")] {
        project.run(&format!("{EMPTY} --commands c --seconds 3 --hour {hour}")).expect(0, &[task]);
    }
    project.run(&format!("{EMPTY} --seconds 3 --hour 25")).expect(2, &["from 0 to 24"]);
}

#[test]
fn a_failed_command_or_a_stopped_script_fails_the_run() {
    let project = Project::with(&[INFO, FLAT, ("c", "\n1 /entity remove 99")]);
    let run = || project.run(&format!("{EMPTY} --commands c --seconds 2 --report r"));
    run().expect(1, &["error: c:2: /entity remove 99: "]);
    assert!(project.read("r").contains("entity_list"));

    project.write("c", "soon /entity list");
    run().expect(1, &["c:1: expected seconds and a command"]);

    project.write("c", "");
    project.write(
        "farm/scripts/main.luau",
        "require('@host').on('tick', function()\nwhile true do end end)",
    );
    run().expect(1, &["error: the script of farm stopped: farm/scripts/main.luau:2: "]);
}

//! What an operator, a hosting panel or a service manager does.

use std::fs;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::client::Client;
use crate::running::{RunToEnd, Running, config, eventually, exit_status, program};

#[test]
fn a_panels_flags_work_and_the_games_files_are_read_but_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let theirs = [
        ("serverconfig.json", r#"{"Port": 1, "TickTime": 250.0, "ModPaths": ["Mods", "More"]}"#),
        ("More/extra/modinfo.json", r#"{"name": "Extra", "version": "1.0.0", "type": "content"}"#),
        ("log/server-main.log", "the game's"),
    ];
    for (name, text) in theirs {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    }
    let flags =
        "--port=0 --ip 127.0.0.1 --maxclients=16 --logPath log --append --bots 0 --spawn wolf=0";
    let mut server = Running::start_in(folder, "", flags);
    let listening = server.expect_at_any_time("Listening on http://127.0.0.1:");
    let port = listening.rsplit(':').next().unwrap();
    server.expect_at_any_time("Entering runphase RunGame");
    server.expect_at_any_time(&format!(
        "Dedicated Server now running on Port {port} and ip 127.0.0.1!"
    ));
    server.expect_at_any_time("Loaded extra 1.0.0");
    server.command("/stratum health", "of 250.0 ms on average");

    server.command("/stop", "Stopped the server!");
    assert!(exit_status(&mut server.child).success());
    let log = fs::read_to_string(server.path("log/stratum-host.log")).unwrap();
    assert!(log.contains("INFO [main] Server ready") && log.ends_with("Stopped the server!\n"));
    for (name, text) in theirs {
        assert_eq!(fs::read_to_string(server.path(name)).unwrap(), text);
    }
}

#[test]
fn nothing_is_created_in_a_worlds_folder() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("World")).unwrap();
    for flag in ["--dataPath", "--config", "--logPath", "--report"] {
        let flags = ["--world", "World", "--listen", "off", flag, "World/new/host"];
        let output = program().current_dir(&folder).args(flags).run_to_end();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(error.contains(&format!("Give {flag} another place")), "{error}");
        assert_eq!(output.status.code(), Some(2));
        assert_eq!(fs::read_dir(folder.path().join("World")).unwrap().count(), 0);
    }
}

#[test]
fn the_doctor_names_a_key_and_set_changes_it_in_the_file() {
    let settings = "// Mine.\r\n\"MaxQueued\": 8 /* small */";
    let mut server = Running::start(settings, "--requests 30000");
    assert!(server.expect("[main] ").contains(" ticks"));
    let finding = server.command("/stratum doctor", "because the queue was full");
    assert!(finding.contains("raise Performance.Pathfinding.MaxQueued from 8"), "{finding}");

    server
        .command("/stratum set maxqueued lots", "Error: Performance.Pathfinding.MaxQueued must be");
    server.command(
        "/stratum set maxqueued 4096",
        "[config] Performance.Pathfinding.MaxQueued: 8 -> 4096",
    );
    server.command("/stratum pathfinding", "cap 4096");
    let file = fs::read_to_string(server.path("stratum.json")).unwrap();
    assert_eq!(file, config(&settings.replace('8', "4096")));
}

#[test]
fn the_doctor_names_a_config_that_is_not_in_force_until_it_is_mended() {
    let mut server = Running::start("", "--listen 127.0.0.1:0 --bots 0 --spawn wolf=0");
    fs::write(server.path("stratum.json"), config(r#""MaxQueued": "lots""#)).unwrap();
    server.expect("keeping 512");
    let finding = server.command("/stratum doctor", "The config file is not in force: ");
    assert!(finding.contains("MaxQueued must be a whole number"), "{finding}");

    server.command("/stratum set MaxQueued 100", "MaxQueued: 512 -> 100");
    let answer = Client::of(&mut server).post("/api/command", &json!({"line": "/stratum doctor"}));
    let output = answer["output"].as_str().unwrap();
    assert!(output.starts_with("The tick is ") && !output.contains("not in force"), "{output}");
}

#[test]
fn timings_split_the_tick_by_system_and_by_mod() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("Mods/idler/scripts")).unwrap();
    fs::write(folder.path().join("Mods/idler/modinfo.json"), "{name: 'idler', type: 'content'}")
        .unwrap();
    fs::write(
        folder.path().join("Mods/idler/scripts/main.luau"),
        "host.on('tick', function() end)",
    )
    .unwrap();
    let mut server = Running::start_in(folder, "", "--bots 0 --spawn wolf=0");
    assert!(server.expect("[main] ").contains(" ticks"));
    server.command("/stratum timings", "  navigation sync ");
    server.expect("Mod   ");
    server.expect("  idler ");
    server.command("/stratum timings reset", "start again");
}

#[cfg(unix)]
#[test]
fn sighup_reloads_and_the_server_goes_on() {
    let mut server = Running::start("", "--bots 0 --spawn wolf=0");
    server.signal("HUP");
    server.expect("Reloaded the config on SIGHUP");
    server.command("/stop", "Stopping");
    server.report();
}

#[cfg(unix)]
#[test]
fn a_signal_ends_a_start_that_would_take_for_ever() {
    let folder = tempfile::tempdir().unwrap();
    let run = |script: &str| Command::new("sh").current_dir(&folder).args(["-c", script]).status();
    assert!(run("mkfifo serverconfig.json").unwrap().success());
    let flags = "--dataPath . --listen off".split(' ');
    let mut child =
        program().current_dir(&folder).args(flags).stdout(Stdio::null()).spawn().unwrap();
    let log =
        || fs::read_to_string(folder.path().join("Logs/stratum-host.log")).unwrap_or_default();
    eventually(|| log().contains("stratum-host ").then_some(()));
    assert!(run(&format!("kill -TERM {}", child.id())).unwrap().success());
    assert!(eventually(|| child.try_wait().unwrap()).success());
    assert!(log().contains("Stopped the server!"));
}

#[test]
fn output_that_nobody_reads_is_reported_and_stops_neither_ticks_nor_commands() {
    let folder = tempfile::tempdir().unwrap();
    let settings = "{Logging: {ThreadReportMs: 1, ReportIdleThreads: true}, Performance: {Pathfinding: {WorkerThreads: 16}}}";
    fs::write(folder.path().join("stratum.json"), settings).unwrap();
    let mut child = program()
        .current_dir(&folder)
        .args(
            "--dataPath . --size 64 --listen off --bots 0 --spawn wolf=0 --duration 120".split(' '),
        )
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let after = |mark: &str| {
        let log = fs::read_to_string(folder.path().join("Logs/stratum-host.log")).ok()?;
        Some(log.split_once(mark)?.1.to_owned())
    };
    let warning = "Log lines are being lost: standard output is not being read";
    eventually(|| after(warning).filter(|rest| rest.matches("[main] ").count() > 3));
    child.stdin.as_ref().unwrap().write_all(b"/help\n/stratum set ThreadReportMs 0\n").unwrap();
    eventually(|| after("Logging.ThreadReportMs: 1 -> 0"));

    child.stdin.as_ref().unwrap().write_all(b"/stop\n").unwrap();
    eventually(|| after("Stopped the server!"));
    assert!(exit_status(&mut child).success());
    let mut output = String::new();
    child.stdout.unwrap().read_to_string(&mut output).unwrap();
    assert!(!output.contains("Stopped the server!"), "the pipe was full to the end");
}

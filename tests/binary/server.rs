use std::fs;

use crate::running::{RunToEnd, Running, config, eventually, program};

#[test]
fn an_empty_folder_gets_a_config_and_a_world_where_every_thread_ticks() {
    let folder = tempfile::tempdir().unwrap();
    let output = program()
        .env("RUST_LOG", "")
        .current_dir(&folder)
        .args(["--size", "96", "--duration", "0.1", "--port", "0"])
        .run_to_end();
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stdout).contains("Server ready")
    );
    assert!(
        ["config/stratum.json", "mods", "data"]
            .iter()
            .all(|name| folder.path().join(name).exists())
    );

    let mut server = Running::start("\"WorkerThreads\": 2", "");
    for thread in ["ai-pathfinding", "ai-pathfinding-2", "nav-builder", "config", "main"] {
        assert!(server.expect(&format!(" INFO [{thread}] ")).contains(" ticks"));
    }
    eventually(|| server.expect(" INFO [main] ").contains(" wander").then_some(()));
    server.command("/stop", "Stopping");
    assert_eq!(server.report()["threads"][1]["name"], "ai-pathfinding-2");
}

#[test]
fn worker_threads_change_live_under_load_however_the_file_is_saved() {
    let mut server = Running::start("\"WorkerThreads\": 2", "--requests 3000");
    let automatic = (std::thread::available_parallelism().unwrap().get() / 2).max(2);
    for (old, new, running, by_rename) in
        [(2, 6, 6, false), (6, 1, 1, true), (1, 0, automatic, false)]
    {
        let (name, text) = (
            if by_rename { "stratum.tmp" } else { "stratum.json" },
            config(&format!("\"WorkerThreads\": {new}")),
        );
        fs::write(server.path(name), text).unwrap();
        fs::rename(server.path(name), server.path("stratum.json")).unwrap();
        server.expect(&format!("[config] Performance.Pathfinding.WorkerThreads: {old} -> {new}"));
        assert_eq!(
            server.command("/stratum pathfinding", "Workers: "),
            format!("Workers: {running}")
        );
        server.expect(&if running == 1 {
            "[ai-pathfinding] ".into()
        } else {
            format!("[ai-pathfinding-{running}] ")
        });
    }
    server.command("/stop", "Stopping");
    assert!(server.report()["pathfinding"]["pending"].as_u64().unwrap() <= 512);
}

#[test]
fn a_broken_edit_changes_nothing_and_the_next_good_one_applies() {
    let mut server = Running::start("", "");
    fs::write(server.path("stratum.json"), config("\"WorkerThreads\": 5, \"MaxQueued\": \"lots\""))
        .unwrap();
    let error = server.expect("MaxQueued must be a whole number, not \"lots\"; keeping 512");
    assert!(error.contains("ERROR [config] ") && error.contains("stratum.json:2:34: "), "{error}");
    server.command("/stratum reload", "Error: ");
    server.command("/stratum get WorkerThreads", "Performance.Pathfinding.WorkerThreads: 0");

    fs::write(server.path("stratum.json"), config("\"Async\": false")).unwrap();
    server.expect("Async: true -> false");
    server.command("/stratum pathfinding", "Workers: 1");
    fs::write(
        server.path("stratum-performance.json"),
        "{\"Navigation\": {\"UseAsyncIterations\": false}}",
    )
    .unwrap();
    server.expect("stratum-performance.json overrides it");
    server.command("/stop", "Stopping");
    assert_eq!(server.report()["config"]["Performance"]["Navigation"]["UseAsyncIterations"], false);
}

#[test]
fn a_flood_overflows_within_the_cap_and_the_counts_add_up() {
    let mut server = Running::start("\"MaxQueued\": 64", "--requests 200000");
    eventually(|| {
        (!server.command("/stratum status", "Walks: ").starts_with("Walks: 0 ")).then_some(())
    });
    server.command("/stop", "Stopping");
    let report = server.report();
    assert_eq!(report["pathfinding"]["peak_queued"], 64);
    assert!(report["pathfinding"]["dropped"]["overflow"].as_u64().unwrap() > 0);
}

#[test]
fn the_console_changes_blocks_and_sends_a_villager_up_a_ladder() {
    let mut server = Running::start("", "--bots 0 --spawn wolf=0");
    server.command(
        "/fill rock-chalk 47,70,47 49, 71, 47",
        "Filled 6 cells with game:rock-chalk; 6 changed",
    );
    server.command("SETBLOCK air 48,71,47", "48,71,47 is now game:air");
    server.command("/getblock 48,70,47", "48,70,47 is game:rock-chalk");
    server
        .command("/entity spawn wolf 48,70,47", "Error: game:wolf-female does not fit at 48,70,47");
    server.command("/setblock rokc-granite 1,1,1", "did you mean rock-granite?");
    server.command("/setblock rock-granit 1,1,1", "did you mean rock-granite?");
    server.command("/getblock -1,0,0", "Error: -1,0,0 is outside the world");
    server.command("/fill air 0,0,0 95,255,95", "more than the limit of 262144");
    server.command("/entity remove", "Error: usage: /entity remove ID");
    server.command(&"x".repeat(5000), "longer than the limit");
    server.command("/help", "/entity goto ID X,Y,Z");

    server.command(
        "/entity spawn villager 56,70,44\n/entity goto 1 56,74,40",
        "Sent 1 game:villager-female",
    );
    server.expect("Entity 1 has arrived at 56,74,40");
    server.command("/entity goto 1 48,60,48", "Entity 1 has no path to 48,60,48: unreachable");
    server.command("/entity remove 1", "Removed 1");
    server.command("/entity list", "0 entities");
}

#[cfg(unix)]
#[test]
fn signals_stop_it_cleanly_and_the_end_of_input_does_not() {
    for signal in ["TERM", "INT"] {
        let mut server = Running::start("", "");
        drop(server.child.stdin.take());
        (0..2).for_each(|_| assert!(server.expect("[main] ").contains(" ticks")));
        server.signal(signal);
        assert!(server.report()["ticks"].as_u64().unwrap() > 0);
    }
}

#[test]
fn a_wrong_start_says_why_with_the_right_status() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bad.json"), config("\"Async\": 7")).unwrap();
    for (flags, status, message) in [
        (
            "--config bad.json",
            1,
            "bad.json:2:10: Performance.Pathfinding.Async must be true or false, not 7",
        ),
        ("--world nowhere.json", 1, "nowhere.json: cannot be read"),
        ("--addModPath nowhere", 1, "nowhere: cannot be read"),
        ("--report no/where.json", 1, "no/where.json: cannot be written"),
        ("--spawn dragon=1", 2, "no mod defines the creature \"dragon\""),
        ("--world bad.json --report ./bad.json", 2, "would overwrite"),
        ("--spawn wolf", 2, "such as wolf=20"),
    ] {
        let output = program()
            .current_dir(&folder)
            .args(["--size", "64", "--duration", "0", "--listen", "off"])
            .args(flags.split(' '))
            .run_to_end();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && error.contains(message),
            "{flags}: {error}"
        );
    }
}

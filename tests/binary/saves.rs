//! What outlives a stop, a crash, a full disk and a missing mod.

mod crashes;
mod entity_data;

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::running::{RunToEnd, Running, exit_status, program};

const NOBODY: &str = "--bots 0 --spawn wolf=0";

/// A save and a folder of mods, which one server after another uses.
struct Site(TempDir);

impl Site {
    fn new() -> Self {
        let site = Self(tempfile::tempdir().unwrap());
        fs::create_dir(site.path("mods")).unwrap();
        site
    }

    /// With the mod `farm`: a slab of hay, a yak that stands still, and a script.
    fn with_farm(script: &str) -> Self {
        let site = Self::new();
        let script = format!("local host = require('@host')\n{script}");
        for (name, text) in [
            ("modinfo.json", "{type: 'code', name: 'Farm', version: '1.0.0'}"),
            ("scripts/main.luau", &script),
            (
                "assets/farm/blocktypes/hay.json",
                "{code: 'hay', collisionbox: {x2: 1, y2: 0.5, z2: 1}}",
            ),
            ("assets/farm/entities/yak.json", "{code: 'yak', hitboxSize: {x: 0.8, y: 1.2}}"),
        ] {
            let path = site.path("mods/farm").join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        site
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn start(&self, flags: &str) -> Running {
        let [save, mods] = ["world.stratum", "mods"].map(|name| self.path(name));
        let (save, mods) = (save.display(), mods.display());
        Running::start("", &format!("--save {save} --addModPath {mods} {flags}"))
    }

    /// Runs a server for no time, with the site as its data folder.
    fn run(&self, flags: &str) -> (i32, String) {
        let output = program()
            .current_dir(&self.0)
            .args("--dataPath . --listen off --duration 0".split(' '))
            .args(flags.split_whitespace())
            .run_to_end();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.code().unwrap(), text)
    }

    #[track_caller]
    fn check(&self, flags: &str, status: i32, message: &str) {
        let (code, text) = self.run(flags);
        assert!(code == status && text.contains(message), "{flags}: {code}: {text}");
    }
}

fn stop(mut server: Running) -> serde_json::Value {
    server.command("/stop", "World saved");
    server.report()
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

const NOTES: &str = "
    host.command('note', '', function(words) host.set_data('note', {words[1], 0.25}) return 'Noted' end)
    host.command('recall', '', function() return table.concat(host.get_data('note'), ' and ') end)
    host.command('name', '', function(words) return `Named {host.set_entity_data(1, 'name', {words[1], 7})}` end)
    host.command('who', '', function() return `It is {table.concat(host.get_entity_data(1, 'name') or {'nobody'}, ' ')}` end)";

/// What the saves in `tests/fixtures` were made with. Version 1 had no data for entities.
fn build(server: &mut Running) {
    for (line, answer) in [
        ("/setblock farm:hay 48,70,48", "is now"),
        ("/setblock door-solid-aged 46,70,48", "is now"),
        ("/fill rock-chalk 0,200,0 95,200,3", "384 changed"),
        ("/entity spawn yak 48,70,48", "Spawned 1 farm:yak at 48.50,70.50,48.50"),
        ("/entity spawn yak 50,70,48", "Spawned 2"),
        ("/entity remove 2", "Removed 2"),
        ("/link add lift 48,70,50 48,201,1 cost=7 oneWay kind=rope layers=a", "Set the link"),
        ("/region add mire 1,60,2 9,90,8 enterCost=3 travelCost=2", "Set the region"),
        ("/note oats", "Noted"),
        ("/name Bess", "Named true"),
    ] {
        server.command(line, answer);
    }
}

fn inspect(server: &mut Running) {
    for (line, answer) in [
        ("/getblock 48,70,48", "48,70,48 is farm:hay"),
        ("/getblock 46,71,48", "46,71,48 is game:multiblock-monolithic-0-p1-0"),
        ("/getblock 95,200,3", "95,200,3 is game:rock-chalk"),
        ("/getblock 48,69,48", "48,69,48 is game:cobblestone-granite"),
        ("/entity list", "1 farm:yak at 48.50,70.50,48.50"),
        ("/entity why 2", "there is no entity 2"),
        ("/link list", "lift: rope 48,70,50 -> 48,201,1, cost 7, layers a"),
        ("/region list", "mire: 1,60,2 to 9,90,8, enter cost 3, travel cost 2"),
        ("/recall", "oats and 0.25"),
        ("/entity spawn yak 48,70,48", "Spawned 3 farm:yak at 48.50,70.50,48.50"),
    ] {
        server.command(line, answer);
    }
}

#[test]
fn everything_comes_back_after_a_stop_even_if_its_mod_was_gone_for_a_while() {
    let site = Site::with_farm(NOTES);
    let mut server = site.start(NOBODY);
    build(&mut server);
    stop(server);

    fs::rename(site.path("mods/farm"), site.path("farm")).unwrap();
    let mut server = site.start(NOBODY);
    server.expect_at_any_time("No mod defines farm:yak");
    server.command("/entity list", "0 entities");
    server.command("/setblock rock-chalk 49,80,49", "is now");
    stop(server);

    fs::rename(site.path("farm"), site.path("mods/farm")).unwrap();
    let mut server = site.start(NOBODY);
    inspect(&mut server);
    for (from, to, answer) in
        [("mods/farm", "farm", "0 entities"), ("farm", "mods/farm", "1 farm:yak at")]
    {
        fs::rename(site.path(from), site.path(to)).unwrap();
        server.expect("Reloaded the mods");
        server.command("/entity list", answer);
    }
    server.command("/who", "It is Bess 7");
}

fn fixture(version: u32) -> Vec<u8> {
    fs::read(format!("{}/tests/fixtures/version-{version}.stratum", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

#[test]
fn a_version_1_save_opens() {
    let site = Site::with_farm(NOTES);
    fs::write(site.path("world.stratum"), fixture(1)).unwrap();
    let mut server = site.start(&format!("{NOBODY} --seed 9"));
    server.expect_at_any_time("is of seed 1 and size 96, which hold");
    server.expect_at_any_time("to format version 2");
    let kept = server.expect_at_any_time("as of format version 1 is kept as ");
    let kept = fs::read(server.path(kept.rsplit(' ').next().unwrap())).unwrap();
    assert!(kept[100..] == fixture(1)[100..], "all but the header's counters");
    inspect(&mut server);
    server.command("/who", "It is nobody");
    server.command("/name Tess", "Named true");
    stop(server);
    let mut server = site.start(NOBODY);
    server.command("/recall", "oats and 0.25");
    server.command("/who", "It is Tess 7");
}

#[test]
fn a_version_2_save_opens() {
    let site = Site::with_farm(NOTES);
    fs::write(site.path("world.stratum"), fixture(2)).unwrap();
    let mut server = site.start(NOBODY);
    inspect(&mut server);
    server.command("/who", "It is Bess 7");
}

#[test]
fn a_damaged_save_is_left_alone_and_its_backup_is_named() {
    let site = Site::new();
    let backup = "Backups/world-2026-01-02_03-04-05.stratum";
    fs::create_dir(site.path("Backups")).unwrap();
    fs::write(site.path(backup), fixture(1)).unwrap();
    let flipped = |version, text: &[u8], offset: usize| {
        let mut bytes = fixture(version);
        // A copy of the text may lie in unused space, where a flip changes nothing.
        let at = bytes.windows(text.len()).rposition(|window| window == text).unwrap();
        bytes[at + offset] ^= 1;
        bytes
    };
    let zstd_frame = b"\x28\xB5\x2F\xFD";
    for (bytes, cause) in [
        (Vec::new(), "it is empty"),
        (fixture(1)[..fixture(1).len() - 10].to_vec(), "bytes"),
        (flipped(1, zstd_frame, 40), "of the table chunks fails its checksum"),
        (flipped(1, b"lift", 0), "SQLite's check says"),
        (flipped(2, b"farm:yak", 5), "the row 1 of the table entities fails its checksum"),
        (flipped(2, b"Bess", 0), "the row 1 of the table entities fails its checksum"),
        (flipped(2, b"oats", 0), "the row \"farm\" of the table script_data fails its checksum"),
    ] {
        fs::write(site.path("world.stratum"), &bytes).unwrap();
        let (status, text) = site.run("--save world.stratum");
        assert!(status == 1 && text.contains("world.stratum: is damaged"), "{cause}: {text}");
        assert!(text.contains(cause) && text.contains(&backup[8..]), "{cause}: {text}");
        assert!(fs::read(site.path("world.stratum")).unwrap() == bytes, "{cause}");
    }
}

#[test]
fn a_backup_holds_the_moment_of_its_command() {
    let site = Site::with_farm(NOTES);
    let mut server = site.start(NOBODY);
    build(&mut server);
    let line = server.command("/backup", "Backup written to ");
    server.command("/setblock air 48,70,48", "is now");
    server.command("/save", "World saved");

    let restored = Site::with_farm(NOTES);
    let backup = server.path(line.split_once(" to ").unwrap().1);
    fs::copy(backup, restored.path("world.stratum")).unwrap();
    let mut server = restored.start(NOBODY);
    server.command("/getblock 48,70,48", "48,70,48 is farm:hay");
    server.command("/recall", "oats");
    server.command("/entity list", "1 farm:yak");
}

#[test]
fn a_stop_that_cannot_write_the_save_writes_a_backup() {
    let site = Site::new();
    let mut server = site.start(NOBODY);
    server.command("/setblock rock-chalk 1,200,1", "is now");
    server.command("/save", "World saved");
    fs::remove_file(site.path("world.stratum")).unwrap();
    server.command("/setblock rock-chalk 90,200,1", "is now");
    let line = server.command("/stop", "The world was saved to ");
    let copy = line.split_once("saved to ").unwrap().1.trim_end().trim_end_matches(" instead");

    let restored = Site::new();
    fs::copy(server.path(copy), restored.path("world.stratum")).unwrap();
    let mut server = restored.start(NOBODY);
    server.command("/getblock 1,200,1", "is game:rock-chalk");
    server.command("/getblock 90,200,1", "is game:rock-chalk");
}

#[test]
fn the_timer_saves_and_a_restart_adds_nobody_to_the_population() {
    let site = Site::new();
    let flags = "--bots 0 --spawn sheep=7";
    let mut server = site.start(flags);
    fs::write(server.path("stratum.json"), "{\"World\": {\"SaveIntervalSeconds\": 1}}").unwrap();
    server.expect("World saved");
    drop(server);

    let mut server = site.start(flags);
    server.command("/entity list", "7 entities");
    server.command("/entity why 7", "7 game:sheep");
    // Ids that the killed server may have given out are not used again.
    server.command("/entity spawn sheep 48,70,48", "Spawned 1000008 ");
}

#[test]
fn land_far_away_loads_for_a_command_and_keeps_its_changes() {
    let site = Site::new();
    site.check(&format!("{NOBODY} --size 1024000 --save world.stratum"), 0, "512000,70,512000");
    let mut server = site.start(NOBODY);
    server.command("/setblock rock-chalk 1023999,200,5", "is now");
    server.command("/getblock 1024000,200,5", "outside the world");
    assert!(stop(server)["world"]["loaded_chunks"].as_u64().unwrap() < 1500);
    site.start(NOBODY).command("/getblock 1023999,200,5", "is game:rock-chalk");
}

#[test]
fn each_world_has_a_save_of_its_own_and_a_games_files_are_left_alone() {
    let site = Site::new();
    let theirs = ["Saves/default.vcdbs", "Logs/server-main.log", "Backups/default.vcdbs"];
    for path in theirs.map(|name| site.path(name)) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "theirs").unwrap();
    }
    fs::write(site.path("yard.map"), "type octile\nheight 1\nwidth 3\nmap\n...\n").unwrap();
    site.check("--size 64 --bots 3", 0, "Saving is off");
    site.check("--size 64 --save OFF", 0, "Saving is off");
    assert_eq!(names(&site.path("Saves")), ["default.vcdbs"]);
    for flags in ["--size 64", "--size 64 --seed -2", "--world yard.map"] {
        site.check(flags, 0, "Began a new save");
    }
    assert!(!site.run("--world ./yard.map").1.contains("Began a new save"));
    let mut saves = names(&site.path("Saves"));
    saves.retain(|name| name.ends_with(".stratum"));
    assert_eq!(
        saves,
        ["seed--2-size-64.stratum", "seed-1-size-64.stratum", "yard-map-32ada641.stratum"]
    );

    site.check("--save Saves/default.vcdbs", 1, "default.vcdbs: is not a stratum-host save");
    site.check("--save yard.map --world yard.map", 1, "is part of the world");
    site.check("--save Saves/seed-1-size-64.stratum --world yard.map", 1, "terrain of seed 1");
    site.check(&format!("--save Saves/{}", saves[2]), 1, "to the world \"yard.map\"");
    site.check("--world Saves/seed-1-size-64.stratum", 1, "give it to the server as --save");
    fs::write(site.path("world.zip"), b"PK\x03\x04").unwrap();
    site.check("--world world.zip", 1, "world.zip: is a zip archive");
    site.check("--size 64 --report Saves/seed-1-size-64.stratum", 2, "would overwrite");
    assert!(theirs.iter().all(|name| fs::read(site.path(name)).unwrap() == b"theirs"));
}

#[test]
fn a_chunk_that_is_damaged_while_the_server_runs_is_named_and_the_changes_go_to_a_copy() {
    let site = Site::new();
    let mut server = site.start(&format!("{NOBODY} --size 4096"));
    server.command("/fill rock-chalk 0,200,0 16,200,0", "17 changed");
    stop(server);

    let mut server = site.start(NOBODY);
    let database = rusqlite::Connection::open(site.path("world.stratum")).unwrap();
    database.execute_batch("UPDATE chunks SET data = substr(data, 1, 50) WHERE x = 1").unwrap();
    let damaged = fs::read(site.path("world.stratum")).unwrap();
    server.command("/getblock 16,200,0", "the chunk 1,0 cannot be read");
    server.command("/getblock 15,200,0", "is game:rock-chalk");
    server.command("/save", "Nothing more is written to it");
    server.command("/stratum doctor", "world.stratum: is damaged");
    server.command("/stop", "The world was saved to a copy instead");
    assert_eq!(exit_status(&mut server.child).code(), Some(1));
    assert!(fs::read(site.path("world.stratum")).unwrap() == damaged);
}

#[test]
fn a_second_server_is_refused_and_so_is_a_save_that_it_cannot_read() {
    let site = Site::new();
    let mut server = site.start(NOBODY);
    site.check("--save world.stratum", 1, "world.stratum: is in use by another server");
    server.command("/fill rock-chalk 0,200,0 16,200,0", "17 changed");
    stop(server);

    let database = rusqlite::Connection::open(site.path("world.stratum")).unwrap();
    database.execute_batch("UPDATE chunks SET data = substr(data, 1, 50) WHERE x = 1").unwrap();
    site.check("--save world.stratum", 1, "the row 1,0 of the table chunks fails its checksum");
    let salvage = program()
        .current_dir(&site.0)
        .args("world salvage world.stratum new".split(' '))
        .run_to_end();
    assert!(String::from_utf8_lossy(&salvage.stderr).contains("the row 1,0 of the table chunks"));
    fs::rename(site.path("new"), site.path("world.stratum")).unwrap();
    let mut server = site.start(NOBODY);
    server.command("/getblock 16,200,0", "is game:air");
    server.command("/getblock 15,200,0", "is game:rock-chalk");
    stop(server);

    let database = rusqlite::Connection::open(site.path("world.stratum")).unwrap();
    database.execute_batch("UPDATE world SET generator = 2, checksum = NULL").unwrap();
    site.check("--save world.stratum", 1, "terrain generator version 2");
    database.execute_batch("PRAGMA user_version = 3").unwrap();
    site.check("--save world.stratum", 1, "save format version 3, which is newer");
    Running::start("", NOBODY).command("/save", "Error: this server has no save");
}

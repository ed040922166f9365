//! The sample mod `dailyround`, in what its own tests cannot do: real threads, a reload, a restart.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::client::Client;
use crate::mods::write;
use crate::running::{Running, eventually};

fn start(save: &Path) -> Running {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples");
    let (source, folder) = (samples.join("mods/dailyround"), tempfile::tempdir().unwrap());
    for file in WalkDir::new(&source).into_iter().flatten().filter(|it| it.path().is_file()) {
        let name = file.path().strip_prefix(&source).unwrap().to_str().unwrap();
        let text = fs::read_to_string(file.path()).unwrap();
        write(&folder.path().join("Mods/dailyround"), name, &text);
    }
    write(folder.path(), "ModConfig/dailyround.json", "{}");
    fs::copy(samples.join("farm.json"), folder.path().join("farm.json")).unwrap();
    let flags = "--world farm.json --bots 0 --spawn wolf=0 --listen 127.0.0.1:0";
    Running::start_in(folder, "", &format!("{flags} --save {}", save.display()))
}

fn wait_for_round(server: &mut Running, id: u64) -> String {
    eventually(|| {
        server.command("/rounds", "It is time");
        Some(server.expect(&format!("{id}: "))).filter(|line| !line.contains("waiting"))
    })
}

#[test]
fn a_farmhand_follows_a_new_config_and_keeps_its_bed_through_a_restart() {
    let saves = tempfile::tempdir().unwrap();
    let save = saves.path().join("farm.stratum");
    let mut server = start(&save);
    server.command("/setblock bed-wood-head-north 4,2,3", "is now");
    server.command("/entity spawn farmhand 9,2,10", "Spawned 1");
    assert!(wait_for_round(&mut server, 1).contains("bed at 4,2,3; no well"));

    let night = "{Day: [{Hour: 0, Place: 'Bed'}], Speed: 8}";
    fs::write(server.path("ModConfig/dailyround.json"), night).unwrap();
    server.expect("dailyround.Speed: 2.5 -> 8");
    eventually(|| {
        server.command("/entity list", "1 daily").contains("4.50,2.50,3.50").then_some(())
    });
    let (_, metrics) = Client::of(&mut server).send("GET /metrics", "", "");
    for metric in ["background_searches_total", "thread_ticks_total"] {
        let name = format!("stratum_{metric}{{thread=\"dailyround:planner\"}} ");
        let value = metrics.lines().find_map(|line| line.strip_prefix(&name));
        assert!(value.is_some_and(|value| value != "0"), "{name} in {metrics}");
    }
    server.command("/setblock bed-wood-head-north 30,2,10", "is now");
    server.command("/entity goto 1 29,2,10", "29,2,10");
    server.expect("Entity 1 has arrived");
    server.command("/stop", "World saved");
    server.report();

    assert!(wait_for_round(&mut start(&save), 1).contains("bed at 4,2,3"));
}

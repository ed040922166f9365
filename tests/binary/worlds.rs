//! World files.

#[path = "../../src/formats/tests/samples.rs"]
#[expect(dead_code, reason = "the unit tests use the rest")]
pub mod samples;

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use self::samples::{SampleSave, gzip, schematic_nbt, write_regions};
use crate::running::{RunToEnd, Running, program};

/// The exit status, the lines of JSON, and standard error.
fn run(folder: &Path, line: &str) -> (i32, Vec<Value>, String) {
    let words = line.split_whitespace().chain(["--json"]);
    let output = program().current_dir(folder).args(words).run_to_end();
    let text = String::from_utf8(output.stdout).unwrap();
    let lines = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    (output.status.code().unwrap(), lines, String::from_utf8(output.stderr).unwrap())
}

/// 160 blocks a side. The straight way from 10,10 to 150,10 is open, but a lake makes it dear;
/// the cheapest one leaves the chunks along it, for a causeway at z = 150.
pub fn lakeside(x: i32, y: i32, z: i32) -> &'static str {
    let is_pen = (x - 20).abs().max((z - 100).abs()) == 2;
    match y {
        0 => "game:rock-granite",
        1 if (30..130).contains(&x) && z < 150 => "game:water-still-7",
        1..=3 if is_pen || (x > 130 && (x * 7 + z * 13) % 11 == 0) => "game:rock-granite",
        _ => "air",
    }
}

fn lakeside_answers(folder: &Path, world: &str, origin: i32) -> Vec<Value> {
    let cell = |x: i32, z: i32| [origin + x, 1, origin + z];
    let queries = [
        json!({"from": cell(10, 10), "to": cell(150, 10)}),
        json!({"from": cell(10, 10), "to": cell(20, 100)}),
        json!({"from": cell(150, 150), "goals": [cell(5, 5), cell(140, 3)]}),
        json!({"from": cell(1, 1), "fleeFrom": cell(0, 0), "fleeDistance": 120}),
        json!({"from": cell(1, 1), "to": cell(500, 1)}),
    ];
    fs::write(folder.join("q"), queries.map(|query| query.to_string()).join("\n")).unwrap();
    let (status, answers, errors) = run(folder, &format!("path --world {world} --queries q"));
    assert_eq!((status, &*errors), (0, ""));
    answers.iter().map(|answer| json!([answer["outcome"], answer["cost"]])).collect()
}

#[test]
fn paths_read_lazily_cost_the_same_in_every_format_and_far_from_the_origin() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let scene = |origin: i32| move |x, y, z| lakeside(x - origin, y, z - origin).to_owned();
    // A schematic is loaded whole. A wall keeps bodies off the rock around it.
    let walled = |x: i32, y, z: i32| match x.min(z) == 0 || x.max(z) == 161 {
        true => "minecraft:stone".to_owned(),
        false => scene(1)(x, y, z),
    };
    fs::write(folder.join("whole"), gzip(&schematic_nbt(3, [162, 8, 162], &walled))).unwrap();
    let expected = lakeside_answers(folder, "whole", 1);
    let outcomes: Vec<_> = expected.iter().map(|answer| answer[0].as_str().unwrap()).collect();
    assert_eq!(outcomes, ["found", "unreachable", "found", "found", "unloaded"]);
    assert!((300.0..500.0).contains(&expected[0][1].as_f64().unwrap()), "it takes the causeway");

    for origin in [-80, -512_016] {
        write_regions(&folder.join(format!("at{origin}")), [origin / 16; 2], 10, &scene(origin));
        assert_eq!(lakeside_answers(folder, &format!("at{origin}"), origin), expected);
    }
    let mut save = SampleSave::create(&folder.join("w.vcdbs"));
    for at in (0..25).map(|i| [16_000 + i % 5, 0, 16_000 + i / 5]) {
        let row = save.row(at, &scene(512_000), &|_, _, _| "air".into());
        save.put(at, &row);
    }
    assert_eq!(lakeside_answers(folder, "w.vcdbs", 512_000), expected);
}

/// Four regions meet at the origin. That to the south-east is cut off after its table.
fn damaged_plain(folder: &Path) {
    let plain = |_, y, _| if y == 0 { "stone" } else { "air" }.to_owned();
    write_regions(&folder.join("w/region"), [-5, -5], 6, &plain);
    let region = fs::File::options().write(true).open(folder.join("w/region/r.0.0.mca"));
    region.unwrap().set_len(8200).unwrap();
}

#[test]
fn damage_is_named_when_it_matters_and_the_rest_stays_usable() {
    let folder = tempfile::tempdir().unwrap();
    damaged_plain(folder.path());
    let run = |line| run(folder.path(), line);
    let fault = "r.0.0.mca: chunk 0,0 (blocks from 0,0): ";

    let (status, info, errors) = run("world info w --at=-1,0,-1 --at 0,0,0");
    assert_eq!((status, &info[0]["at"]), (1, &json!(["minecraft:stone", null])));
    assert_eq!(info[0]["blocks"]["minecraft:stone"], 35 * 256);
    assert_eq!(info[0]["bounds"], json!([-80, -64, -80, 15, 319, 15]));
    assert!(errors.contains(fault) && errors.contains("35 are sound"), "{errors}");

    let (status, answers, errors) = run("path --world w --from -70,1,-9 --to -9,1,-9");
    assert_eq!((status, &answers[0]["cost"], &*errors), (0, &json!(61.0), ""));
    let (status, answers, errors) = run("path --world w --from 12,1,-2 --to -2,1,12");
    assert_eq!((status, &answers[0]["outcome"]), (0, &json!("found")));
    assert!(errors.starts_with("warning: ") && errors.contains(fault), "{errors}");
    let (status, answers, errors) = run("path --world w --from -9,1,-9 --to 5,1,5");
    assert_eq!((status, &answers[0]["outcome"]), (1, &json!("unloaded")));
    assert!(errors.contains(fault), "{errors}");
}

#[test]
fn the_server_places_both_kinds_of_schematic_all_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    damaged_plain(folder.path());
    let hut = |x, y, _| match (x, y) {
        (0, 0) => "minecraft:structure_void".to_owned(),
        (_, 0) => "minecraft:air".to_owned(),
        _ => "minecraft:oak_slab[type=top]".to_owned(),
    };
    // More cells than one tick places.
    fs::write(folder.path().join("my hut.schem"), gzip(&schematic_nbt(2, [40, 12, 40], &hut)))
        .unwrap();
    let post = r#"{"SizeX": 3, "SizeY": 1, "SizeZ": 1, "Indices": [0, 1], "BlockIds": [1, 2],
        "BlockCodes": {"1": "woodenfence-oak-empty-free", "2": "meta-filler"}}"#;
    fs::write(folder.path().join("post.json"), post).unwrap();

    let mut server = Running::start_in(folder, "", "--world w --bots 0 --spawn wolf=0");
    let placed = "from -80,0,-80 to -41,11,-41; 19160 cells changed";
    for (line, answer) in [
        ("/schematic place \"my hut.schem\" -80,0,-80", placed),
        ("/getblock -41,11,-41", "is minecraft:oak_slab[type=top]"),
        ("/getblock -80,0,-80", "is minecraft:stone"),
        ("/getblock -79,0,-80", "is game:air"),
        ("/schematic place post.json -5,0,5", "2 cells changed"),
        ("/getblock -5,0,5", "is game:woodenfence-oak-empty-free"),
        ("/getblock -3,0,5", "is minecraft:stone"),
        ("/schematic place post.json -2,0,5", "does not fit: 0,0,5 is in damaged land"),
        ("/getblock -2,0,5", "is minecraft:stone"),
        ("/schematic place \"my hut.schem\" -80,310,-80", "is outside the world"),
        ("/schematic place nothing.schem -9,0,-9", "nothing.schem: cannot be read"),
        ("/schematic place w/region/r.-1.-1.mca -9,0,-9", "is a world, not a schematic"),
        ("/fill air -9,0,5 5,0,-9", "is in damaged land"),
        ("/setblock minecraft:ladder[facing=east] -9,1,-9", "is now minecraft:ladder[facing=east]"),
    ] {
        server.command(line, answer);
    }
}

/// A corridor along z = 1 between high walls, whose blocks `inside` gives by x and y.
fn write_corridor(path: &Path, inside: impl Fn(i32, i32) -> &'static str) {
    let scene =
        |x, y, z| if z == 1 && (1..8).contains(&x) { inside(x, y) } else { "barrier" }.to_owned();
    fs::write(path, gzip(&schematic_nbt(2, [9, 12, 3], &scene))).unwrap();
}

#[test]
fn a_minecraft_world_steps_from_a_path_onto_a_block_and_from_a_bale_over_a_fence() {
    let folder = tempfile::tempdir().unwrap();
    let outcome = |request: &str| {
        run(folder.path(), &format!("path --world w {request}")).1[0]["outcome"].clone()
    };
    for floor in ["dirt_path", "farmland", "soul_sand", "mud"] {
        write_corridor(&folder.path().join("w"), |x, y| match (x, y) {
            (..4, 0) => floor,
            (4.., ..2) => "stone",
            _ => "air",
        });
        assert_eq!(outcome("--from 1,0,1 --to 7,2,1"), "found", "{floor}");
        assert_eq!(outcome("--from 1,0,1 --to 7,2,1 --step 1"), "unreachable", "{floor}");
    }
    for fence in
        ["oak_fence[north=true,south=true]", "andesite_wall", "oak_fence_gate[facing=east]"]
    {
        write_corridor(&folder.path().join("w"), |x, y| match (x, y) {
            (3, 0) => "hay_block",
            (4, 0) => fence,
            _ => "air",
        });
        assert_eq!(outcome("--from 1,0,1 --to 7,0,1"), "found", "{fence}");
        assert_eq!(outcome("--from 7,0,1 --to 1,0,1"), "unreachable", "{fence}");
    }
}

#[test]
fn an_explanation_names_the_estimates_that_it_rests_on() {
    let folder = tempfile::tempdir().unwrap();
    let explain = |fence: &'static str, flags: &str| {
        write_corridor(
            &folder.path().join("w"),
            |x, y| if (x, y) == (4, 0) { fence } else { "air" },
        );
        let answer = run(folder.path(), &format!("path --world w --from 1,0,1 --to 7,0,1 {flags}"))
            .1
            .remove(0);
        json!([answer["obstacle"]["guessed"], answer["stand_ins"]])
    };
    let (wood, bamboo) = ("game:woodenfence-oak-ns-free", "game:fencebamboo-brown-ns-free");
    assert_eq!(
        explain(wood, "--explain --creature wolf"),
        json!([false, ["game:wolf-female", wood]])
    );
    assert_eq!(explain(bamboo, "--explain"), json!([true, [bamboo]]));
    assert_eq!(explain("oak_fence", "--explain"), json!([false, null]));
    assert_eq!(explain(wood, "--creature wolf"), json!([null, null]));
}

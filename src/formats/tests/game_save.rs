use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;

use super::samples::{SampleSave, block_entity, field, number};
use super::*;
use crate::formats::open_store;
use crate::util::Random;
use crate::world::Aabb;

pub(super) fn nothing(_: i32, _: i32, _: i32) -> String {
    "air".into()
}

fn ground(_: i32, y: i32, _: i32) -> String {
    if y < 2 { "game:rock" } else { "air" }.into()
}

fn files(folder: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn both_kinds_of_palette_read_in_the_games_coordinates_and_a_missing_row_is_not_air() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my world?#%.vcdbs");
    let mut save = SampleSave::create(&path);
    let many = |x: i32, y: i32, z: i32| format!("mod:b{}", (x + 3 * y + 7 * z) % 37);
    for (at, scene) in [
        ([16000, 0, 16001], &many as samples::Scene),
        ([16001, 2, 16001], &many),
        ([16002, 0, 16001], &ground),
    ] {
        let row = save.row(at, scene, &nothing);
        save.put(at, &row);
    }
    // Another dimension's row.
    save.put([16003 | 1 << 22, 0, 16001], b"junk");
    drop(save);
    let before = files(folder.path());
    let world = World::open(&path, &Fittings).unwrap();
    assert_eq!(world.bounds(), (Cell::new(512_000, 0, 512_032), Cell::new(512_095, 95, 512_063)));
    assert_holds(&world, Cell::new(512_000, 0, 512_032), Cell::new(512_031, 31, 512_063), &many);
    assert_holds(&world, Cell::new(512_032, 64, 512_032), Cell::new(512_063, 95, 512_063), &many);
    assert_eq!(world.block(Cell::new(512_064, 1, 512_032)).unwrap().code(), "game:rock");
    assert_eq!(world.block(Cell::new(512_032, 63, 512_032)), None);
    assert!(files(folder.path()) == before);
}

/// A gate whose parts reach into the next chunk, and other blocks that differ from cell to cell.
pub(super) fn furnished_rows(save: &mut SampleSave) -> [Vec<u8>; 2] {
    let blocks = |x, y, z| {
        match [x, y, z] {
            [5, 0, 31] => "gate",
            [5, 0, 32] => "multiblock-monolithic-0-0-p1",
            [1, 0, 1] | [2, 0, 1] => "chiseledblock",
            [3, 0, 1] => "trapdoor",
            [4, 0, 1] => "slab",
            _ => "air",
        }
        .to_owned()
    };
    let fluids = |x, y, z| {
        match [x, y, z] {
            [2..=5, 0, 1] | [5, 0, 32] => "water",
            [6, 0, 1] => "lakeice",
            _ => "air",
        }
        .to_owned()
    };
    let cuboid = |bits: u32| [1_u32.to_le_bytes(), bits.to_le_bytes()].concat();
    let entities = [
        block_entity([5, 0, 31], &[(4, "rotateYRad", &std::f32::consts::FRAC_PI_2.to_le_bytes())]),
        block_entity([1, 0, 1], &[(11, "cuboids", &cuboid(0x00f3_f000))]),
        block_entity([2, 0, 1], &[(11, "cuboids", &cuboid(0x01f7_f000))]),
        block_entity([3, 0, 1], &[(1, "attachedFace", &4_i32.to_le_bytes())]),
        block_entity([4, 0, 1], &[(99, "a mod's own type", &[])]),
    ];
    let first = [save.row([0; 3], &blocks, &fluids), entities.concat()].concat();
    [first, save.row([0, 0, 1], &blocks, &fluids)]
}

#[test]
fn block_entities_and_fluids_shape_each_cell_and_recipes_make_it_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("w");
    let mut save = SampleSave::create(&path);
    let [first, second] = furnished_rows(&mut save);
    save.put([0; 3], &first);
    save.put([0, 0, 1], &second);
    let world = World::open(&path, &Fittings).unwrap();
    let east_panel = Aabb { min: [0.875, 0.0, 0.0], max: [1.0; 3] };
    for (x, z, recipe, boxes) in [
        (5, 31, "game:gate{turns=1}", &[east_panel][..]),
        (
            5,
            32,
            "game:multiblock-monolithic-0-0-p1{turns=1,of=game:gate}~game:water",
            &[east_panel],
        ),
        (1, 1, "game:chiseledblock{cuboids=f3f000}", &[Aabb::CUBE.between(0.0, 0.25)]),
        (2, 1, "game:chiseledblock{cuboids=f7f000}~game:water", &[Aabb::CUBE.between(0.0, 0.5)]),
        (3, 1, "game:trapdoor{face=4}~game:water", &[Aabb::CUBE.between(0.0, 0.125)]),
        (4, 1, "game:slab~game:water", &[Aabb::CUBE.between(0.0, 0.5)]),
        (5, 1, "game:water", &[]),
        (6, 1, "game:lakeice", &[Aabb::CUBE]),
    ] {
        let block = world.block(Cell::new(x, 0, z)).unwrap();
        assert_eq!((&*block.recipe(), &block.shape().boxes[..]), (recipe, boxes));
        assert_eq!(block.shape().is_water(), recipe.contains("water"), "{recipe}");
        assert_eq!(block.shape().opens_to.is_some(), recipe.contains("gate") || x == 3);
        for block in [block].into_iter().chain(&block.shape().opens_to) {
            assert_eq!(Block::from_recipe(&block.recipe(), &Fittings), *block);
            // The kit knows none of these, as if their mod had been removed.
            assert_eq!(Block::from_recipe(&block.recipe(), &Kit).recipe(), block.recipe());
        }
    }
}

#[test]
fn a_running_games_save_reads_as_it_was_at_one_moment_or_says_why_not() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("live.vcdbs");
    let mut game = SampleSave::create(&path);
    let (rock, air) = (game.row([0; 3], &ground, &nothing), game.row([0; 3], &nothing, &nothing));
    (0..4).for_each(|x| game.put([x, 0, 0], &rock));
    let before = files(folder.path());
    assert_eq!(census(&path), (16, Vec::new()), "all of it is still in the log");
    assert!(files(folder.path()) == before);

    // What a crash leaves behind.
    let crashed = tempfile::tempdir().unwrap();
    for name in ["live.vcdbs", "live.vcdbs-wal"] {
        fs::copy(folder.path().join(name), crashed.path().join(name)).unwrap();
    }
    let before = files(crashed.path());
    assert_eq!(census(&crashed.path().join("live.vcdbs")), (16, Vec::new()));
    assert!(files(crashed.path()) == before);

    let store = open_store(&path, &Fittings).unwrap();
    let floor = |x| {
        let chunk =
            store.read(ChunkPos::new(x, 0), &Fittings).map_err(|error| error.to_string())?;
        Ok::<_, String>(chunk.unwrap().sections[0].get(Cell::default()).code().to_owned())
    };
    (0..4).for_each(|x| game.put([x, 0, 0], &air));
    assert_eq!(floor(4).unwrap(), "game:rock");
    game.connection.execute_batch("PRAGMA wal_checkpoint").unwrap();
    assert!(floor(6).unwrap_err().contains("a running game is writing to the save"));
}

#[test]
fn a_bad_row_is_named_and_costs_only_its_column() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("w");
    let mut save = SampleSave::create(&path);
    let sound = save.row([0; 3], &ground, &nothing);
    save.put([0; 3], &sound);
    let layer = |parts: &[&[u8]]| [field(1, &parts.concat()), number(15, 2)].concat();
    let ids = |second: i32| [-8, 0, second].map(i32::to_le_bytes).concat();
    let frame = |bytes: &[u8]| zstd::bulk::compress(bytes, 1).unwrap();
    for (row, cause) in [
        (sound[..20].to_vec(), "it is damaged"),
        ([sound.clone(), number(15, 1)].concat(), "layout version 1 is unsupported"),
        (layer(&[&i32::MIN.to_le_bytes()]), "its palette claims 2147483648 bytes"),
        (layer(&[&ids(1), &frame(&[0; 1 << 20])]), "claims 1048576 bytes"),
        (layer(&[&ids(1), &frame(&[0; 100])]), "100 bytes of cells, not 4096"),
        (layer(&[&ids(77), &frame(&[1; 4096])]), "the block id 77"),
        ([sound.clone(), field(8, b"\x7fcut")].concat(), "block entities is damaged"),
        (vec![0; 17 << 20], "more than the limit of 16 MB"),
    ] {
        save.put([1, 0, 0], &row);
        assert_one_fault(&path, 4, "w: chunk 1,0,0 (blocks from 32,0,0): ", cause);
    }
    let empty = |tag| field(tag, &[]).repeat(2_000_001);
    for settings in [empty(11), field(11, &[field(1, b"BlockIDs"), field(2, &empty(1))].concat())] {
        save.connection.execute("UPDATE gamedata SET data = ?1", [settings]).unwrap();
        assert_one_fault(&path, 0, "w: ", "more entries than the limit of 2000000");
    }
    save.connection.execute_batch("DROP TABLE gamedata").unwrap();
    assert_one_fault(&path, 0, "w: ", "not a Vintage Story save");
}

#[test]
fn a_cut_off_save_keeps_the_chunks_before_the_cut() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("w");
    let (mut save, mut random) = (SampleSave::create(&path), Random::new(1));
    let light: Vec<u8> = (0..3000).map(|_| random.whole(0..=255) as u8).collect();
    let row = [save.row([0; 3], &ground, &nothing), field(2, &light)].concat();
    (0..40).for_each(|i| save.put([i % 8, 0, i / 8], &row));
    drop(save);
    let bytes = fs::read(&path).unwrap();
    fs::write(&path, &bytes[..bytes.len() - 20 * 4096]).unwrap();

    let (chunks, faults) = census(&path);
    assert_eq!(chunks, 20 * 4);
    assert!(
        faults[0].starts_with("w: chunk 4,0,2 (blocks from 128,0,64): the database is damaged")
    );
    assert!(faults.last().unwrap().starts_with("w: chunks may be missing"));
    let store = open_store(&path, &Fittings).unwrap();
    assert!(
        store.may_hold(ChunkPos::new(0, 8)) && store.read(ChunkPos::new(0, 8), &Fittings).is_err()
    );
}

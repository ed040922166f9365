use std::fs;
use std::path::Path;

use serde_json::json;

use super::*;
use crate::nav::LinkKind;
use crate::world::scene::{ALL_BLOCKS, Kit, random_scene, seeds};
use crate::world::{Block, BlockCatalog, Cell, Column, Random, Section, Shape};

const ORIGIN: Origin = Origin::Terrain { seed: u64::MAX, size: 96, generator: 1 };

fn recipes(chunk: &Chunk) -> (i32, Vec<String>) {
    let cells = || Cell::default().through(Cell::new(15, 15, 15));
    let blocks = chunk.sections.iter().flat_map(|section| cells().map(|cell| section.get(cell)));
    (chunk.bottom, blocks.map(Block::recipe).collect())
}

/// Keeps every code as it is, as a catalog does with those of a mod that is gone.
struct Cubes;

impl BlockCatalog for Cubes {
    fn block(&self, code: &str) -> Block {
        Block::new(code, Shape::cube())
    }
}

fn noise(seed: u64) -> Chunk {
    let blocks: Vec<_> = (0..300).map(|n| Cubes.block(&format!("mod:\"ore\"\n{n}"))).collect();
    let mut random = Random::new(seed);
    let section = Section::from_fn(Cell::default(), |_| random.pick(&blocks).unwrap());
    Chunk { bottom: -64, sections: vec![Section::filled(&Kit.block("rock")), section] }
}

fn snapshot(mark: u64, at: [i32; 2]) -> Snapshot {
    let corner = Cell::new(at[0] << 4, 70, at[1] << 4);
    let link = Link::new(corner, Cell::new(-3, 4, 5), 0.1).unwrap().one_way();
    let region = Region::new(corner, Cell::default()).with_layers(["Farm"]);
    let globals = Globals {
        clock: Duration::from_millis(mark),
        last_entity_id: mark,
        links: vec![("a'; --".into(), link.of_kind(LinkKind::Rope).with_layers(["b", "a"]))],
        regions: vec![("ö".into(), region.with_travel_cost(2.5).unwrap())],
        script_data: [("farm".into(), Arc::new(json!({"mark": mark, "list": [0.1, null]})))].into(),
    };
    let (position, code) = (corner.centre(), "mod:yak".into());
    let entity = SavedEntity { id: mark, code, position, health: 0.3, home: [1.0 / 3.0; 3] };
    let entities = vec![Record { entity, herd: Some("yak wild".into()) }];
    let (chunks, plots) = (vec![(at, noise(mark))], vec![Plot::of_chunk(at)]);
    Snapshot { globals, chunks, plots, entities, is_last: true }
}

#[track_caller]
fn assert_holds(save: &SaveFile, snapshot: &Snapshot) {
    let (at, chunk) = &snapshot.chunks[0];
    assert_eq!(save.globals().unwrap(), snapshot.globals);
    assert_eq!(save.entities(snapshot.plots[0]).unwrap().unwrap(), snapshot.entities);
    assert!(recipes(&save.chunk(*at, &Cubes).unwrap().unwrap()) == recipes(chunk));
}

fn refusal(path: &Path) -> String {
    SaveFile::open(path, &ORIGIN).err().unwrap().to_string()
}

#[test]
fn a_chunk_comes_back_from_its_bytes_and_damaged_bytes_are_refused() {
    for seed in seeds(6) {
        let mut random = Random::new(seed);
        let world = random_scene(ALL_BLOCKS, &mut random);
        let Column::Loaded(scene) = world.blocks().chunk([-1, 0]) else { panic!() };
        for chunk in [scene, &noise(seed)] {
            let bytes = chunks::encode(chunk).unwrap();
            assert!(recipes(&chunks::decode(&bytes, &Cubes).unwrap()) == recipes(chunk));

            let at = random.whole(0..=bytes.len() as i32 - 1) as usize;
            assert!(chunks::decode(&bytes[..at], &Cubes).is_err(), "seed {seed}");
            let mut flipped = bytes;
            flipped[at] ^= 1;
            let read = chunks::decode(&flipped, &Cubes);
            assert!(read.is_err() || recipes(&read.unwrap()) == recipes(chunk), "seed {seed}");
        }
    }
}

#[test]
fn a_chunk_that_claims_too_much_is_refused() {
    let header = |bottom: i32, sections: u32| {
        format!("{}\n", json!({"bottom": bottom, "sections": sections, "palette": ["rock"]}))
    };
    for (header, runs, cause) in [
        (header(0, u32::MAX), &[0, 128, 32][..], "claims to run from y = 0 to 68719476720"),
        (header(i32::MIN, 1), &[0, 128, 32], "claims to run"),
        (header(0, 1), &[0, 255, 255, 255, 127], "too many cells"),
        (header(0, 1), &[0, 127], "end early"),
        (header(0, 1), &[1, 128, 32], "has no block"),
        (header(0, 1), &vec![0; 64 << 20], "larger than the limit of 64 MB"),
    ] {
        let packed = zstd::encode_all(&[header.as_bytes(), runs].concat()[..], 1).unwrap();
        let error = chunks::decode(&packed, &Cubes).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_snapshot_comes_back_wherever_it_lies() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/file:world?.stratum");
    for (mark, at) in [(1, [0, 0]), (2, [-1, -3]), (3, [32_000, 32_000]), (4, [-1, -3])] {
        SaveFile::open(&path, &ORIGIN).unwrap().write(&snapshot(mark, at)).unwrap();
        let save =
            SaveFile::open(&path, &Origin::Terrain { seed: 0, size: 0, generator: 0 }).unwrap();
        assert_holds(&save, &snapshot(mark, at));
        assert_eq!(save.origin().unwrap(), ORIGIN);
        assert_eq!(save.herds().unwrap()["yak wild"], mark.min(3) as u32);
        assert!(save.chunk([5, 5], &Cubes).unwrap().is_none());
        assert_eq!(save.entities(Plot([5, 5])).unwrap(), None);
    }
}

#[test]
fn a_full_disk_leaves_the_last_save_whole_and_the_next_succeeds() {
    let folder = tempfile::tempdir().unwrap();
    let mut save = SaveFile::open(&folder.path().join("a"), &ORIGIN).unwrap();
    save.write(&snapshot(1, [0, 0])).unwrap();
    let mut larger = snapshot(2, [0, 0]);
    larger.chunks.extend((1..9).map(|x| ([x, 0], noise(3))));

    save.database.pragma_update(None, "max_page_count", 1).unwrap();
    let error = save.write(&larger).unwrap_err().to_string();
    assert!(error.ends_with("a: cannot be written: database or disk is full"), "{error}");
    assert_holds(&save, &snapshot(1, [0, 0]));

    save.database.pragma_update(None, "max_page_count", 1 << 20).unwrap();
    save.write(&larger).unwrap();
    assert_holds(&save, &larger);
}

#[test]
fn a_backup_is_a_save_of_its_own_and_overwrites_none() {
    let folder = tempfile::tempdir().unwrap();
    let mut save = SaveFile::open(&folder.path().join("a.stratum"), &ORIGIN).unwrap();
    let copies = [1, 2].map(|mark| {
        save.write(&snapshot(mark, [0, 0])).unwrap();
        (mark, save.back_up(&folder.path().join("Backups"), None, || {}).unwrap())
    });
    assert_eq!(fs::read_dir(folder.path().join("Backups")).unwrap().count(), 2);
    for (mark, path) in copies {
        assert_holds(&SaveFile::open(&path, &ORIGIN).unwrap(), &snapshot(mark, [0, 0]));
    }
}

#[test]
fn a_backup_takes_what_a_deleted_save_could_not() {
    let folder = tempfile::tempdir().unwrap();
    let mut save = SaveFile::open(&folder.path().join("a"), &ORIGIN).unwrap();
    save.write(&snapshot(1, [0, 0])).unwrap();
    fs::remove_file(save.path()).unwrap();
    let unsaved = snapshot(2, [4, 0]);
    save.write(&unsaved).unwrap_err();

    let copy = save.back_up(folder.path(), Some(&unsaved), || {}).unwrap();
    let copy = SaveFile::open(&copy, &ORIGIN).unwrap();
    assert_holds(&copy, &unsaved);
    assert!(recipes(&copy.chunk([0, 0], &Cubes).unwrap().unwrap()) == recipes(&noise(1)));
}

#[test]
fn a_backup_that_is_copied_over_an_open_save_is_not_mixed_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    let mut save = SaveFile::open(&path, &ORIGIN).unwrap();
    save.write(&snapshot(1, [0, 0])).unwrap();
    let backup = save.back_up(folder.path(), None, || {}).unwrap();
    save.write(&snapshot(2, [0, 0])).unwrap();
    fs::copy(&backup, &path).unwrap();

    let error = save.write(&snapshot(3, [4, 0])).unwrap_err().to_string();
    assert!(error.contains("an older save has been copied over it"), "{error}");
    save.back_up(folder.path(), Some(&snapshot(3, [4, 0])), || {}).unwrap_err();
    assert!(fs::read(&path).unwrap() == fs::read(&backup).unwrap());
}

#[test]
fn a_cut_off_save_is_called_so() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    drop(SaveFile::open(&path, &ORIGIN).unwrap());
    fs::File::options().write(true).open(&path).unwrap().set_len(8192).unwrap();
    assert!(refusal(&path).contains("a: is damaged or cut off"), "{}", refusal(&path));
}

#[test]
fn what_is_not_a_free_save_of_a_known_format_is_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let [game, text, newer] = ["game.vcdbs", "notes", "newer"].map(|name| folder.path().join(name));
    let foreign = "PRAGMA journal_mode = WAL; CREATE TABLE chunk (data BLOB)";
    rusqlite::Connection::open(&game).unwrap().execute_batch(foreign).unwrap();
    fs::write(&text, "notes").unwrap();
    let save = SaveFile::open(&newer, &ORIGIN).unwrap();
    assert!(refusal(&newer).contains("newer: is in use by another server"));
    save.database.pragma_update(None, "user_version", 2).unwrap();
    drop(save);

    for (path, cause) in [
        (&game, "is not a stratum-host save"),
        (&text, "is not a stratum-host save"),
        (&newer, "has save format version 2, which is newer than version 1"),
    ] {
        let before = fs::read(path).unwrap();
        assert!(refusal(path).contains(cause), "{}", refusal(path));
        assert!(fs::read(path).unwrap() == before);
    }
    assert!(refusal(folder.path()).contains("is not a file"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4, "those three, and one lock");
}

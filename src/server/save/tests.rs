use std::fs;
use std::path::Path;

use serde_json::json;

use super::*;
use crate::nav::LinkKind;
use crate::util::Random;
use crate::world::scene::{ALL_BLOCKS, Kit, random_scene, seeds};
use crate::world::{Block, BlockCatalog, Cell, ChunkPos, Column, Section, Shape};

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

fn snapshot(mark: u64, at: ChunkPos) -> Snapshot {
    let corner = at.corner(70);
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
    let data = Some(json!({"farm": {"mark": mark}}).to_string().into());
    let entity = SavedEntity { id: mark, code, position, health: 0.3, home: [1.0 / 3.0; 3], data };
    let entities = vec![EntityRecord { entity, herd: Some("yak wild".into()) }];
    let (chunks, groups) = (vec![(at, noise(mark))], vec![ChunkGroup::of_chunk(at)]);
    Snapshot { globals, chunks, groups, entities, is_last: true, ..Snapshot::default() }
}

#[track_caller]
fn assert_holds(save: &SaveFile, snapshot: &Snapshot) {
    let (at, chunk) = &snapshot.chunks[0];
    assert_eq!(save.globals().unwrap(), snapshot.globals);
    assert_eq!(save.entities(snapshot.groups[0]).unwrap().unwrap(), snapshot.entities);
    assert!(recipes(&save.chunk(*at, &Cubes).unwrap().unwrap()) == recipes(chunk));
}

fn open(path: &Path, origin: &Origin) -> Result<SaveFile, crate::input::InputError> {
    SaveFile::open(path, origin, &path.with_file_name("Backups"))
}

fn refusal(path: &Path) -> String {
    open(path, &ORIGIN).err().unwrap().to_string()
}

#[test]
fn a_chunk_comes_back_from_its_bytes_and_damaged_bytes_are_refused() {
    for seed in seeds(6) {
        let mut random = Random::new(seed);
        let world = random_scene(ALL_BLOCKS, &mut random);
        let Column::Loaded(scene) = world.blocks().chunk(ChunkPos::new(-1, 0)) else { panic!() };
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
    for (mark, [x, z]) in [(1, [0, 0]), (2, [-1, -3]), (3, [32_000, 32_000]), (4, [-1, -3])] {
        let at = ChunkPos::new(x, z);
        open(&path, &ORIGIN).unwrap().write(&snapshot(mark, at)).unwrap();
        let save = open(&path, &Origin::Terrain { seed: 0, size: 0, generator: 0 }).unwrap();
        assert_holds(&save, &snapshot(mark, at));
        assert_eq!(save.origin().unwrap(), ORIGIN);
        assert_eq!(save.herds().unwrap()["yak wild"], mark.min(3) as u32);
        assert!(save.chunk(ChunkPos::new(5, 5), &Cubes).unwrap().is_none());
        assert_eq!(save.entities(ChunkGroup([5, 5])).unwrap(), None);
    }
}

#[test]
fn a_full_disk_leaves_the_last_save_whole_and_the_next_succeeds() {
    let folder = tempfile::tempdir().unwrap();
    let mut save = open(&folder.path().join("a"), &ORIGIN).unwrap();
    save.write(&snapshot(1, ChunkPos::new(0, 0))).unwrap();
    let mut larger = snapshot(2, ChunkPos::new(0, 0));
    larger.chunks.extend((1..9).map(|x| (ChunkPos::new(x, 0), noise(3))));

    save.database.pragma_update(None, "max_page_count", 1).unwrap();
    let error = save.write(&larger).unwrap_err().to_string();
    assert!(error.ends_with("a: cannot be written: database or disk is full"), "{error}");
    assert_holds(&save, &snapshot(1, ChunkPos::new(0, 0)));

    save.database.pragma_update(None, "max_page_count", 1 << 20).unwrap();
    save.write(&larger).unwrap();
    assert_holds(&save, &larger);
}

#[test]
fn a_backup_is_a_save_of_its_own_and_overwrites_none() {
    let folder = tempfile::tempdir().unwrap();
    let mut save = open(&folder.path().join("a.stratum"), &ORIGIN).unwrap();
    let copies = [1, 2].map(|mark| {
        save.write(&snapshot(mark, ChunkPos::new(0, 0))).unwrap();
        (mark, save.back_up(None, || {}).unwrap())
    });
    assert_eq!(fs::read_dir(folder.path().join("Backups")).unwrap().count(), 2);
    for (mark, path) in copies {
        assert_holds(&open(&path, &ORIGIN).unwrap(), &snapshot(mark, ChunkPos::new(0, 0)));
    }
}

#[test]
fn a_backup_takes_what_a_deleted_save_could_not() {
    let folder = tempfile::tempdir().unwrap();
    let mut save = open(&folder.path().join("a"), &ORIGIN).unwrap();
    save.write(&snapshot(1, ChunkPos::new(0, 0))).unwrap();
    fs::remove_file(save.path()).unwrap();
    let unsaved = snapshot(2, ChunkPos::new(4, 0));
    save.write(&unsaved).unwrap_err();

    let copy = save.back_up(Some(&unsaved), || {}).unwrap();
    let copy = open(&copy, &ORIGIN).unwrap();
    assert_holds(&copy, &unsaved);
    assert!(
        recipes(&copy.chunk(ChunkPos::new(0, 0), &Cubes).unwrap().unwrap()) == recipes(&noise(1))
    );
}

#[test]
fn a_backup_that_is_copied_over_an_open_save_is_not_mixed_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    let mut save = open(&path, &ORIGIN).unwrap();
    save.write(&snapshot(1, ChunkPos::new(0, 0))).unwrap();
    let backup = save.back_up(None, || {}).unwrap();
    save.write(&snapshot(2, ChunkPos::new(0, 0))).unwrap();
    fs::copy(&backup, &path).unwrap();

    let error = save.write(&snapshot(3, ChunkPos::new(4, 0))).unwrap_err().to_string();
    assert!(error.contains("an older save has been copied over it"), "{error}");
    save.back_up(Some(&snapshot(3, ChunkPos::new(4, 0))), || {}).unwrap_err();
    assert!(fs::read(&path).unwrap() == fs::read(&backup).unwrap());
}

#[test]
fn a_cut_off_save_is_called_so() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    drop(open(&path, &ORIGIN).unwrap());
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
    let save = open(&newer, &ORIGIN).unwrap();
    assert!(refusal(&newer).contains("newer: is in use by another server"));
    save.database.pragma_update(None, "user_version", 3).unwrap();
    drop(save);

    for (path, cause) in [
        (&game, "is not a stratum-host save"),
        (&text, "is not a stratum-host save"),
        (&newer, "has save format version 3, which is newer than version 2"),
    ] {
        let before = fs::read(path).unwrap();
        assert!(refusal(path).contains(cause), "{}", refusal(path));
        assert!(fs::read(path).unwrap() == before);
    }
    assert!(refusal(folder.path()).contains("is not a file"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4, "those three, and one lock");
}

/// A snapshot with several rows in each table, and a chunk of few bytes.
fn small_snapshot() -> Snapshot {
    let mut small = snapshot(7, ChunkPos::new(0, 0));
    small.chunks[0].1.sections.pop();
    for id in 1..4 {
        let mut other = small.entities[0].clone();
        (other.entity.id, other.entity.home[0]) = (id, -0.0);
        small.entities.insert(id as usize - 1, other);
    }
    small.groups.push(ChunkGroup([9, 9]));
    small
}

#[test]
fn a_flipped_bit_is_refused_or_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (path, saved) = (folder.path().join("a"), small_snapshot());
    open(&path, &ORIGIN).unwrap().write(&saved).unwrap();
    let sound = fs::read(&path).unwrap();
    // Most of the file is unused, and zero.
    let is_used = |at: &usize| {
        sound[at.saturating_sub(2)..sound.len().min(at + 3)].iter().any(|byte| *byte != 0)
    };
    let used: Vec<_> = (0..sound.len()).filter(is_used).collect();
    let mut refused = 0;
    for seed in seeds(400) {
        let mut random = Random::new(seed);
        let mut bytes = sound.clone();
        let at = *random.pick(&used).unwrap();
        bytes[at] ^= 1 << random.whole(0..=7);
        fs::write(&path, &bytes).unwrap();
        match open(&path, &ORIGIN) {
            Ok(save) => {
                println!("seed {seed}, byte {at}");
                assert_holds(&save, &saved);
                assert_eq!(save.origin().unwrap(), ORIGIN);
                assert_eq!(save.herds().unwrap()["yak wild"], 4);
                assert_eq!(save.entities(ChunkGroup([9, 9])).unwrap(), Some(Vec::new()));
            }
            Err(error) => {
                assert!(error.cause().contains("left as it is"), "seed {seed}: {error}");
                assert!(fs::read(&path).unwrap() == bytes, "seed {seed}");
                refused += 1;
            }
        }
    }
    assert!(refused > 200, "{refused}");
}

#[test]
fn a_save_cut_anywhere_is_refused_and_the_newest_good_backup_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.stratum");
    let mut save = open(&path, &ORIGIN).unwrap();
    save.write(&small_snapshot()).unwrap();
    let [_, good, newest] = [(); 3].map(|()| save.back_up(None, || {}).unwrap());
    drop(save);
    let sound = fs::read(&path).unwrap();
    fs::write(newest, &sound[..sound.len() - 1]).unwrap();
    fs::write(good.with_file_name("a-b-2999-01-01_00-00-00.stratum"), &sound).unwrap();

    for length in [0, 1, 16, 99, 100, 4096, 5000, sound.len() - 4096, sound.len() - 1] {
        fs::write(&path, &sound[..length]).unwrap();
        let error = refusal(&path);
        assert!(error.contains("a.stratum: is damaged or cut off"), "{length}: {error}");
        assert!(
            error.contains(&format!("good backup is {}:", good.display())),
            "{length}: {error}"
        );
        assert!(fs::read(&path).unwrap() == sound[..length]);
    }
}

#[test]
fn damage_that_appears_under_a_running_server_ends_all_writing() {
    let at = ChunkPos::new(0, 0);
    for damage in [
        "UPDATE entities SET health = 9",
        "UPDATE chunks SET data = x'00'",
        "UPDATE world SET seed = 5",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        let mut save = open(&path, &ORIGIN).unwrap();
        save.write(&snapshot(1, at)).unwrap();
        rusqlite::Connection::open(&path).unwrap().execute_batch(damage).unwrap();
        let before = fs::read(&path).unwrap();

        let is_read =
            save.entities(ChunkGroup::of_chunk(at)).is_ok() && save.chunk(at, &Cubes).is_ok();
        assert_eq!(is_read, damage.contains("world"));
        let error = save.write(&snapshot(2, ChunkPos::new(4, 0))).unwrap_err().to_string();
        assert!(error.contains("a: is damaged"), "{error}");
        assert!(fs::read(&path).unwrap() == before);
        let backup = save.back_up(None, || {}).unwrap();
        assert!(save.check_backup(&backup).unwrap_err().cause().contains("damaged like the save"));
    }
}

#[test]
fn salvage_keeps_the_rows_before_between_and_behind_lost_pages() {
    let folder = tempfile::tempdir().unwrap();
    let [path, new] = ["a", "new"].map(|name| folder.path().join(name));
    let mut crowd = snapshot(1000, ChunkPos::new(0, 0));
    let yak = |id| EntityRecord {
        entity: SavedEntity { id, ..crowd.entities[0].entity.clone() },
        herd: None,
    };
    crowd.entities = (1..=1000).map(yak).collect();
    crowd.entities[200].entity.code = "mod:early".into();
    crowd.entities[800].entity.code = "mod:later".into();
    open(&path, &ORIGIN).unwrap().write(&crowd).unwrap();
    let mut bytes = fs::read(&path).unwrap();
    for code in [b"mod:early", b"mod:later"] {
        while let Some(at) = bytes.windows(code.len()).position(|text| text == code) {
            bytes[at / 4096 * 4096..][..4096].fill(0);
        }
    }
    fs::write(&path, &bytes).unwrap();
    assert!(refusal(&path).contains("is damaged"));

    let tables = salvage(&path, &new).unwrap();
    let lossy: Vec<_> = tables.iter().filter(|table| !table.losses.is_empty()).collect();
    assert!(lossy.len() == 1 && (850..1000).contains(&lossy[0].rows), "{}", lossy[0].rows);
    let save = open(&new, &ORIGIN).unwrap();
    let kept = save.entities(crowd.groups[0]).unwrap().unwrap();
    assert_eq!([kept.first(), kept.last()], [crowd.entities.first(), crowd.entities.last()]);
    assert_eq!(save.globals().unwrap(), crowd.globals);
    assert!(fs::read(&path).unwrap() == bytes);
    assert!(salvage(&path, &new).is_err_and(|error| error.cause().contains("exists already")));
}

#[cfg(unix)]
#[test]
fn a_new_save_is_made_where_its_link_leads_and_an_old_journal_does_not_enter_it() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("real", folder.path().join("link")).unwrap();
    fs::write(folder.path().join("real-journal"), "stale").unwrap();
    let _save = open(&folder.path().join("link"), &ORIGIN).unwrap();
    assert!(!folder.path().join("real-journal").exists());
    assert!(refusal(&folder.path().join("real")).contains("is in use by another server"));
}

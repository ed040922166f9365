//! Random damage must give blocks or an error that names the file, and never a panic.

use std::fs;

use super::anvil::lz4;
use super::game_save::furnished_rows;
use super::samples::{
    SampleSave, chunk_nbt, gzip, litematic_nbt, region, schematic_nbt, structure_nbt, zlib,
};
use super::*;
use crate::util::Random;
use crate::world::scene::seeds;

fn mutated(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    // Most of a page or a sector is padding, which nothing reads.
    let in_use: Vec<usize> = (0..bytes.len()).filter(|at| bytes[*at] != 0).collect();
    let mut bytes = bytes.to_vec();
    for _ in 0..random.whole(1..=3) {
        let at = random.pick(&in_use).unwrap().saturating_sub(random.whole(0..=3) as usize);
        match (random.whole(0..=9), bytes.get_mut(at)) {
            (0, _) => bytes.truncate(at),
            (1..=3, Some(byte)) => *byte = *random.pick(&[0, 0x7f, 0x80, 0xff]).unwrap(),
            (_, Some(byte)) => *byte ^= 1 << random.whole(0..=7),
            (_, None) => {}
        }
    }
    bytes
}

/// `write` puts a damaged file at the path.
fn survives(name: &str, mut write: impl FnMut(&Path, &mut Random)) {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut noticed) = (folder.path().join(name), 0);
    for seed in seeds(100) {
        println!("seed {seed}");
        write(&path, &mut Random::new(seed));
        let (_, faults) = census(&path);
        assert!(faults.iter().all(|fault| fault.starts_with(name)), "{faults:?}");
        noticed += usize::from(!faults.is_empty());
    }
    assert!(noticed > 10, "the damage hardly reached the reader");
}

fn sparse(x: i32, y: i32, z: i32) -> String {
    if y == 0 && z == 0 { patchwork(x, y, z) } else { "minecraft:air".into() }
}

#[test]
fn regions() {
    let nbt = |x, version| chunk_nbt([x, 0], version, "full", &sparse);
    let file = region(&[
        ([0, 0], 3, nbt(0, 3465)),
        ([1, 0], 3, nbt(1, 2230)),
        ([2, 0], 2, zlib(&nbt(2, 3465))),
        ([3, 0], 4, lz4(&nbt(3, 3465))),
    ]);
    survives("any.mca", |path, random| fs::write(path, mutated(&file, random)).unwrap());
}

#[test]
fn sponge_schematics() {
    let files = [2, 3].map(|version| schematic_nbt(version, [3, 2, 3], &patchwork));
    survives("a.schem", |path, random| {
        fs::write(path, gzip(&mutated(random.pick(&files).unwrap(), random))).unwrap();
    });
}

#[test]
fn litematica_and_structure_files() {
    let regions = [([0; 3], [3, 2, 3]), ([5, 1, 2], [-2, -2, -3])];
    for file in [litematic_nbt(&regions, &patchwork), structure_nbt([3, 2, 3], &patchwork)] {
        survives("a.nbt", |path, random| fs::write(path, gzip(&mutated(&file, random))).unwrap());
    }
}

#[test]
fn game_saves_by_the_row_and_by_the_page() {
    let folder = tempfile::tempdir().unwrap();
    let original = folder.path().join("w");
    let mut save = SampleSave::create(&original);
    let [first, second] = furnished_rows(&mut save);
    save.put([0, 0, 1], &second);
    save.connection.execute_batch("PRAGMA journal_mode = OFF").unwrap();
    survives("w.vcdbs", |path, random| {
        let by_row = random.chance(0.5);
        save.put([0; 3], &if by_row { mutated(&first, random) } else { first.clone() });
        let file = fs::read(&original).unwrap();
        fs::write(path, if by_row { file } else { mutated(&file, random) }).unwrap();
        // A file that has only just been written is waited for.
        let file = fs::File::options().write(true).open(path).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    });
}

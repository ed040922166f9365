use std::fs;

use fastnbt::nbt;

use super::samples::{chunk_nbt, gzip, region, write_regions, zlib};
use super::*;
use crate::formats::open_store;
use crate::formats::unpack::lz4_checksum;

pub(super) fn lz4(bytes: &[u8]) -> Vec<u8> {
    let block = |method: u8, stored: &[u8], plain: &[u8]| {
        let numbers = [stored.len() as u32, plain.len() as u32, lz4_checksum(plain)];
        [b"LZ4Block", &[method][..], numbers.map(u32::to_le_bytes).as_flattened(), stored].concat()
    };
    let (head, tail) = bytes.split_at(100);
    let packed = lz4_flex::block::compress(tail);
    [block(0x16, head, head), block(0x26, &packed, tail), block(0x16, &[], &[])].concat()
}

#[test]
fn the_lz4_checksum_is_that_of_the_reference_xxhash() {
    assert_eq!(lz4_checksum(b"abc"), 0xd4c_b222);
    assert_eq!(lz4_checksum(&Vec::from_iter(0..39)), 0x399_ec7f);
}

#[test]
fn every_layout_and_compression_gives_the_same_blocks() {
    let folder = tempfile::tempdir().unwrap();
    let layouts =
        [(1631, "postprocessed"), (2230, "full"), (2586, "full"), (3465, "minecraft:full")];
    let mut chunks = Vec::new();
    for (z, (version, status)) in (-36..).zip(layouts) {
        let nbt = |x| chunk_nbt([x, z], version, status, &patchwork);
        fs::write(folder.path().join(format!("c.-1.{z}.mcc")), zlib(&nbt(-1))).unwrap();
        chunks.extend([
            ([-6, z], 2, zlib(&chunk_nbt([-6, z], version, "carvers", &patchwork))),
            ([-5, z], 1, gzip(&nbt(-5))),
            ([-4, z], 2, zlib(&nbt(-4))),
            ([-3, z], 3, nbt(-3)),
            ([-2, z], 4, lz4(&nbt(-2))),
            ([-1, z], 128 + 2, Vec::new()),
        ]);
    }
    // The second has to tell its place and its format by its content.
    for name in ["r.-1.-2.mca", "copy"] {
        fs::write(folder.path().join(name), region(&chunks)).unwrap();
        let world = World::open(&folder.path().join(name), &Fittings).unwrap();
        let (min, max) = (Cell::new(-80, -64, -576), Cell::new(-1, 319, -513));
        assert_eq!(world.bounds(), (min, max));
        assert_holds(&world, Cell { y: 0, ..min }, Cell { y: 16, ..max }, &patchwork);
        assert_eq!(world.block(Cell { y: -64, ..max }).unwrap().code(), "minecraft:air");
    }
}

#[test]
fn a_world_folder_spawns_on_land_near_its_own_spawn_point() {
    let folder = tempfile::tempdir().unwrap();
    let shore = |x: i32, y: i32, _| match (x, y) {
        (_, ..4) => "game:rock".to_owned(),
        (..0, 4) => "game:water".to_owned(),
        _ => "minecraft:air".to_owned(),
    };
    write_regions(&folder.path().join("region"), [-2, -2], 4, &shore);
    fs::write(folder.path().join("region/r.5.5.mca"), []).unwrap();
    let level = fastnbt::to_bytes(&nbt!({"Data": {"SpawnX": (-20), "SpawnZ": 30}})).unwrap();
    fs::write(folder.path().join("level.dat"), gzip(&level)).unwrap();
    let store = open_store(folder.path(), &Fittings).unwrap();
    assert_eq!(store.spawn(&Fittings), Cell::new(0, 4, 30));
    assert!(
        store.may_hold(ChunkPos::new(-2, 1))
            && !store.may_hold(ChunkPos::new(2, 1))
            && !store.may_hold(ChunkPos::new(160, 160))
    );
    assert_eq!(census(&folder.path().join("region")), (16, Vec::new()));
}

#[test]
fn a_spawn_point_under_a_roof_stays_under_it() {
    let folder = tempfile::tempdir().unwrap();
    let hall = |_, y, _| if y < 4 || y == 9 { "game:rock" } else { "minecraft:air" }.to_owned();
    write_regions(&folder.path().join("region"), [0, 0], 1, &hall);
    let position = fastnbt::IntArray::new(vec![5, 6, 7]);
    for (data, y) in [
        (nbt!({"SpawnX": 5, "SpawnY": 4, "SpawnZ": 7}), 4),
        (nbt!({"spawn": {"pos": position}}), 4),
        (nbt!({"SpawnX": 5, "SpawnY": 10, "SpawnZ": 7}), 10),
        (nbt!({"SpawnX": 5, "SpawnY": 1, "SpawnZ": 7}), 10),
    ] {
        let level = fastnbt::to_bytes(&nbt!({"Data": data})).unwrap();
        fs::write(folder.path().join("level.dat"), gzip(&level)).unwrap();
        let store = open_store(folder.path(), &Fittings).unwrap();
        assert_eq!(store.spawn(&Fittings), Cell::new(5, y, 7));
    }
}

#[test]
fn the_nether_and_the_end_open_in_both_layouts_and_start_under_the_bedrock() {
    let filled = |y: i8, name: &str| nbt!({"Y": y, "block_states": {"palette": [name]}});
    let sections = vec![filled(1, "netherrack"), filled(7, "bedrock")];
    let chunk = nbt!({"DataVersion": 5023, "Status": "minecraft:full", "sections": sections});
    let file = region(&[([0, 0], 3, fastnbt::to_bytes(&chunk).unwrap())]);
    let world = tempfile::tempdir().unwrap();
    for name in ["DIM-1", "DIM1", "dimensions/minecraft/the_nether", "dimensions/minecraft/the_end"]
    {
        let dimension = world.path().join(name);
        fs::create_dir_all(dimension.join("region")).unwrap();
        fs::write(dimension.join("region/r.0.0.mca"), &file).unwrap();
        let store = open_store(&dimension, &Fittings).unwrap();
        assert_eq!(store.spawn(&Fittings), Cell::new(8, 32, 8), "{name}");
    }
}

#[test]
fn a_bad_chunk_is_named_and_costs_only_itself() {
    let nbt = |at, version| chunk_nbt(at, version, "full", &patchwork);
    let sound = zlib(&nbt([1, 0], 3465));
    let mut flipped = lz4(&nbt([1, 0], 3465));
    flipped[50] ^= 1;
    let nested = [&b"\x0a\0\0"[..], &b"\x0a\0\0".repeat(100_000)].concat();
    let huge_lz4 = [&b"LZ4Block\x26\x01\0\0\0"[..], &[0xff, 0xff, 0xff, 0x7f], &[0; 5]].concat();
    let file = |compression, packed| {
        region(&[([0, 0], 3, nbt([0, 0], 3465)), ([1, 0], compression, packed)])
    };
    let mut huge = file(2, Vec::new());
    let length_at = huge.len() - 5;
    huge[length_at] = 0x7f;
    let mut cut = file(2, sound.clone());
    cut.pop();

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("r.0.0.mca");
    for (bytes, cause) in [
        (cut, "cut off"),
        (huge, "claims 2130706432 bytes, more than the limit of 32 MB"),
        (file(2, sound[..sound.len() / 2].to_vec()), "cut off"),
        (file(2, zlib(&vec![0; 33 << 20])), "more than the limit of 32 MB"),
        (file(4, huge_lz4), "more than the limit of 32 MB"),
        (file(4, flipped), "LZ4 data is damaged"),
        (file(3, nested), "nested deeper than the limit of 512"),
        (file(3, b"\x0a\0\0\x0c\0\0\x7f\xff\xff\xff".to_vec()), "claims more than it holds"),
        (file(3, b"\x0a\0\0\x09\0\0\0\x7f\xff\xff\xff\0".to_vec()), "unknown type 0"),
        (file(3, nbt([1, 0], 1343)), "1.12 or older (DataVersion 1343), an unsupported version"),
        (file(3, nbt([2, 0], 3465)), "points at chunk 2,0"),
        (file(127, sound), "unsupported"),
        (file(130, Vec::new()), "c.1.0.mcc"),
    ] {
        fs::write(&path, bytes).unwrap();
        assert_one_fault(&path, 1, "r.0.0.mca: chunk 1,0 (blocks from 16,0): ", cause);
        assert!(World::open(&path, &Fittings).is_err());
    }
    fs::write(&path, region(&[([0, 0], 3, nbt([0, 0], 1343))])).unwrap();
    assert!(open_store(&path, &Fittings).is_err(), "nothing in it is readable");
}

//! Litematica and structure files, and what all NBT schematics share.

use std::fs;

use fastnbt::{ByteArray, LongArray, Value, nbt};

use super::samples::{gzip, litematic_nbt, structure_nbt};
use super::*;
use crate::formats::Building;

fn open(bytes: &[u8]) -> (World, Building) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("no-extension");
    fs::write(&path, bytes).unwrap();
    (World::open(&path, &Fittings).unwrap(), Building::read(&path, &Fittings).unwrap())
}

#[test]
fn litematica_regions_count_from_their_lowest_corner_whatever_their_signs() {
    let nbt = litematic_nbt(&[([-3, 2, 5], [4, 3, 7]), ([9, 4, 11], [-5, -3, -7])], &patchwork);
    for bytes in [gzip(&nbt), nbt] {
        let (world, building) = open(&bytes);
        let scene = |x, y, z| match x {
            4..8 => "game:air".to_owned(),
            _ => patchwork(x - 3, y + 2, z + 5),
        };
        assert_holds(&world, Cell::default(), Cell::new(12, 2, 6), &scene);
        let file = world.file.unwrap();
        assert_eq!((file.format, file.bounds.1), ("litematica", Cell::new(12, 2, 6)));
        assert_eq!(building.cells.len(), 9 * 3 * 7, "the gap between the regions is not placed");
    }
}

#[test]
fn a_structure_places_the_air_that_it_lists_and_nothing_else() {
    let scene = |x, y, z| match x {
        0 => String::new(),
        1 => "minecraft:air".to_owned(),
        _ => patchwork(x, y, z),
    };
    let (world, building) = open(&gzip(&structure_nbt([50, 2, 3], &scene)));
    assert_holds(&world, Cell::new(1, 0, 0), Cell::new(49, 1, 2), &scene);
    assert_eq!(world.block(Cell::default()), Some(Block::air()));
    assert_eq!(world.file.unwrap().format, "minecraft-structure");
    assert_eq!(building.cells.len(), 49 * 2 * 3);
    assert!(building.cells.iter().all(|(cell, _)| cell.x > 0));
}

#[test]
fn a_palette_entry_may_have_any_form_of_minecraft_26_3() {
    let slab = nbt!({"id": "minecraft:slab", "properties": {"type": "top"}});
    for (palette, second) in [
        (nbt!(["minecraft:dirt", "stone"]), "minecraft:stone"),
        (nbt!([{"": "minecraft:dirt"}, slab]), "minecraft:slab[type=top]"),
        (nbt!([{"id": "minecraft:dirt"}, {"Name": "minecraft:sand"}]), "minecraft:sand"),
    ] {
        let blocks = nbt!([{"pos": [0, 0, 0], "state": 0}, {"pos": [1, 0, 0], "state": 1}]);
        let root = nbt!({"size": [2, 1, 1], "palette": palette, "blocks": blocks});
        let (world, _) = open(&fastnbt::to_bytes(&root).unwrap());
        let scene = |x, _, _| if x == 0 { "minecraft:dirt" } else { second }.to_owned();
        assert_holds(&world, Cell::default(), Cell::new(1, 0, 0), &scene);
    }
}

#[test]
fn sponge_1_need_not_state_its_version() {
    let root = nbt!({
        "Width": 1_i16, "Height": 1_i16, "Length": 1_i16,
        "Palette": {"minecraft:dirt": 0}, "BlockData": ByteArray::new(vec![0])
    });
    let (world, _) = open(&gzip(&fastnbt::to_bytes(&root).unwrap()));
    assert_eq!(world.block(Cell::default()).unwrap().code(), "minecraft:dirt");
}

#[test]
fn bad_files_are_refused_with_the_cause() {
    let structure = |size: Value, x: i32, state: i32| nbt!({"size": size, "palette": ["dirt"], "blocks": [{"pos": [x, 0, 0], "state": state}]});
    let region = |x: i32, side: i32, longs: Vec<i64>| {
        nbt!({
            "Position": {"x": x, "y": 0, "z": 0}, "Size": {"x": side, "y": side, "z": side},
            "BlockStatePalette": ["air"], "BlockStates": LongArray::new(longs)
        })
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    for (root, cause) in [
        (structure(nbt!([1, 1]), 0, 0), "not a list of three"),
        (structure(nbt!([1, (-1), 1]), 0, 0), "is negative"),
        (structure(nbt!([4001, 1, 1]), 0, 0), "limit of 4000 a side"),
        (structure(nbt!([4000, 4000, 4000]), 0, 0), "limit of 32768 sections"),
        (structure(nbt!([1, 1, 1]), 1, 0), "the cell 1,0,0 lies outside"),
        (structure(nbt!([1, 1, 1]), 0, -1), "of a palette of 1"),
        (
            nbt!({"Regions": {"a": (region(0, 4, vec![0]))}}),
            "\"a\": it has 1 longs of cells, but its size needs 2",
        ),
        (nbt!({"Regions": {"a": (region(0, 1, vec![3]))}}), "uses entry 3 of a palette of 1"),
        (nbt!({"Regions": {"a": (region(0, 1 << 27, vec![]))}}), "more cells than the limit"),
        (nbt!({"Regions": {"a": (region(0, i32::MIN, vec![]))}}), "no valid Position and Size"),
        (
            nbt!({"Regions": {"a": (region(0, 1, vec![0])), "b": (region(9999, 1, vec![0]))}}),
            "limit of 4000",
        ),
        (nbt!({"Regions": {}}), "no region with cells"),
        (nbt!({"Width": 1_i16, "BlockData": ByteArray::new(vec![0])}), "it has no palette"),
        (nbt!({"Inventory": 1}), "none of Width, Regions and size"),
    ] {
        fs::write(&path, gzip(&fastnbt::to_bytes(&root).unwrap())).unwrap();
        assert_one_fault(&path, 0, "a: ", cause);
    }
}

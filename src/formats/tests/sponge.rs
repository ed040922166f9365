use std::fs;

use fastnbt::{ByteArray, nbt};

use super::samples::{gzip, schematic_nbt};
use super::*;

#[test]
fn all_versions_stand_on_rock_with_ids_of_two_bytes() {
    let scene = |x, y, z| format!("minecraft:b{}", (x + 17 * y + 51 * z) % 300);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("house");
    for version in [1, 2, 3] {
        fs::write(&path, gzip(&schematic_nbt(version, [17, 3, 20], &scene))).unwrap();
        let world = World::open(&path, &Fittings).unwrap();
        assert_holds(&world, Cell::default(), Cell::new(16, 2, 19), &scene);
        let code = |x, y, z| world.block(Cell::new(x, y, z)).map(Block::code);
        assert_eq!(
            (code(17, 0, 0), code(-32, -1, 51)),
            (Some("game:air"), Some("game:rock-granite"))
        );
        assert_eq!(world.file.unwrap().blocks.values().sum::<u64>(), 17 * 3 * 20);
    }
}

#[test]
fn bad_schematics_are_refused_with_the_cause() {
    let claiming = |side: i16, data: Vec<i8>| {
        let root = nbt!({
            "Version": 2, "Width": side, "Height": side, "Length": side,
            "Palette": {"minecraft:air": 0}, "BlockData": ByteArray::new(data)
        });
        gzip(&fastnbt::to_bytes(&root).unwrap())
    };
    let sound = gzip(&schematic_nbt(2, [4; 3], &patchwork));
    let numeric = nbt!({"Width": 1_i16, "Blocks": ByteArray::new(vec![1])});
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.schem");
    for (bytes, cause) in [
        (sound[..sound.len() - 20].to_vec(), "cut off"),
        (Vec::new(), "not NBT"),
        (gzip(&schematic_nbt(4, [1; 3], &patchwork)), "Sponge version 4 is unsupported"),
        (gzip(&fastnbt::to_bytes(&numeric).unwrap()), "MCEdit"),
        (claiming(-1, vec![0]), "Width of 65535 is beyond the limit"),
        (claiming(4000, vec![0]), "beyond the limit of 32768 sections"),
        (claiming(500, vec![0]), "do not fill its size 500,500,500"),
        (claiming(1, vec![0, 0]), "do not fill its size 1,1,1"),
        (claiming(1, vec![5]), "the cell 0,0,0 has the id 5"),
    ] {
        fs::write(&path, bytes).unwrap();
        assert_one_fault(&path, 0, "a.schem: ", cause);
    }
}

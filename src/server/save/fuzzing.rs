//! The fuzz target `save`.

use std::fs;
use std::path::Path;

use super::database::connect;
use super::{Origin, SaveFile, salvage};
use crate::input::InputError;
use crate::mods::Content;
use crate::world::{ChunkGroup, ChunkPos};

const SAVES: [&[u8]; 2] = [
    include_bytes!("../../../tests/fixtures/version-1.stratum"),
    include_bytes!("../../../tests/fixtures/version-2.stratum"),
];

/// One part is damage to a sound save: a byte that picks the version, and then for each change two
/// bytes of offset and one to XOR with. More parts are values that get past the checksums: an
/// unpacked chunk, a link, a region and a script's data.
pub(crate) fn open(parts: &[&[u8]], scratch: &Path, content: &Content) {
    let path = scratch.join("world.stratum");
    fs::remove_dir_all(scratch)
        .and_then(|()| fs::create_dir(scratch))
        .expect("the folder is writable");
    match parts {
        [[version, changes @ ..]] => {
            let mut bytes = SAVES[usize::from(version % 2)].to_vec();
            for [high, low, bits] in changes.as_chunks().0 {
                let at = usize::from(u16::from_be_bytes([*high, *low])) % bytes.len();
                bytes[at] ^= bits;
            }
            fs::write(&path, bytes).expect("the folder is writable");
        }
        [chunk, link, region, data] => store(&path, chunk, [link, region, data]),
        _ => return,
    }

    let before = fs::read(&path).expect("it has just been written");
    let origin = Origin::Terrain { seed: 1, size: 96, generator: 1 };
    match SaveFile::open(&path, &origin, scratch) {
        Ok(save) => _ = read_all(save, content),
        Err(error) => {
            assert_eq!(Path::new(error.file()), path);
            let new = scratch.join("new");
            if salvage(&path, &new).is_ok() {
                SaveFile::open(&new, &origin, scratch).expect("what is salvaged opens");
            }
            assert!(
                fs::read(&path).is_ok_and(|after| after == before),
                "a damaged save was changed"
            );
        }
    }
}

fn store(path: &Path, chunk: &[u8], texts: [&[u8]; 3]) {
    let write = || -> Result<(), super::SaveError> {
        fs::write(path, SAVES[1])?;
        let database = connect(path)?;
        let packed = zstd::bulk::compress(chunk, 1)?;
        database.execute("REPLACE INTO chunks VALUES (0, 0, ?, NULL)", [packed])?;
        for (table, text) in ["links", "regions", "script_data"].into_iter().zip(texts) {
            let update = format!("UPDATE {table} SET json = ?, checksum = NULL");
            database.execute(&update, [String::from_utf8_lossy(text)])?;
        }
        Ok(())
    };
    write().expect("the folder is writable");
}

fn read_all(mut save: SaveFile, content: &Content) -> Result<(), InputError> {
    save.origin()?;
    save.upgrade()?;
    for at in [ChunkPos::new(0, 0), ChunkPos::new(3, 3)] {
        save.chunk(at, content)?;
        save.entities(ChunkGroup::of_chunk(at))?;
    }
    save.herds()?;
    save.globals().map(drop)
}

//! World files. What is compressed or checksummed is wrapped here, so that a mutation reaches
//! the decoder behind it.

use std::fs;
use std::path::Path;

use prost::encoding::bytes::encode as encode_field;
use rusqlite::Connection;

use crate::formats::{Census, open_store};
use crate::mods::Content;
use crate::world::Block;

const SECTOR: usize = 4096;
const NBT_COMPOUND: u8 = 10;

/// Reads all of a world, as `world info` does.
fn survey(path: &Path, content: &Content) {
    let faults = match open_store(path, content) {
        Ok(store) if store.whole().is_some() => Vec::new(),
        Ok(store) => {
            store.spawn(content);
            Census::take(&*store, content, || {}).faults
        }
        Err(fault) => vec![fault],
    };
    assert!(faults.iter().all(|fault| Path::new(fault.file()) == path), "{faults:?}");
}

fn survey_bytes(bytes: &[u8], path: &Path, content: &Content) {
    fs::write(path, bytes).expect("the scratch folder is writable");
    survey(path, content);
}

/// A schematic, a flat map or a voxel map, and also a recipe.
pub(super) fn text(input: &[u8], scratch: &Path, content: &Content) {
    survey_bytes(input, &scratch.join("world"), content);
    let recipe = Block::from_recipe(&String::from_utf8_lossy(input), content).recipe();
    assert!(!recipe.contains('\n'), "a recipe is one line");
    Block::from_recipe(&recipe, content);
}

/// NBT is a Sponge, Litematica or structure file. Anything else is a region of one chunk: its entry
/// in the table, its length or 0 for the true one, its compression type, and its data.
pub(super) fn minecraft(input: &[u8], scratch: &Path, content: &Content) {
    match input.split_first_chunk::<8>() {
        Some((head, chunk)) if head[0] != NBT_COMPOUND => {
            let (entry, length) = head.split_at(4);
            let true_length = (chunk.len() as u32).to_be_bytes();
            let length = if length == [0; 4] { &true_length } else { length };
            let region = [entry, &[0; 2 * SECTOR - 4], length, chunk].concat();
            survey_bytes(&region, &scratch.join("world.mca"), content);
        }
        _ => survey_bytes(input, &scratch.join("world.schem"), content),
    }
}

/// The parts are the settings, the table of block ids, the chunk's key, the rest of its row, and
/// a palette and cells for each of its two layers.
pub(super) fn game_save(parts: &[&[u8]], scratch: &Path, content: &Content) {
    let part = |index: usize| parts.get(index).copied().unwrap_or_default();
    let (mut entry, mut settings, mut row) = (Vec::new(), part(0).to_vec(), Vec::new());
    encode_field(1, &b"BlockIDs".to_vec(), &mut entry);
    encode_field(2, &part(1).to_vec(), &mut entry);
    encode_field(11, &entry, &mut settings);
    encode_field(1, &layer(part(4), part(5)), &mut row);
    encode_field(16, &layer(part(6), part(7)), &mut row);
    row.extend(part(3));
    let key = part(2).first_chunk().map_or(0, |bytes| i64::from_le_bytes(*bytes));

    let path = scratch.join("world.vcdbs");
    let write = || -> Result<(), Box<dyn std::error::Error>> {
        let file = fs::File::create(&path)?;
        let save = Connection::open(&path)?;
        save.execute_batch(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
            CREATE TABLE gamedata (data BLOB);
            CREATE TABLE chunk (position integer PRIMARY KEY, data BLOB);",
        )?;
        save.execute("INSERT INTO gamedata VALUES (?1)", [&settings])?;
        save.execute("INSERT INTO chunk VALUES (?1, ?2)", (key, &row))?;
        // A file that has only just been written is waited for.
        Ok(file.set_modified(std::time::UNIX_EPOCH)?)
    };
    write().expect("the scratch folder is writable");
    survey(&path, content);
}

/// `cells` are dealt out to the starts of as many bit planes as the palette needs.
fn layer(palette: &[u8], cells: &[u8]) -> Vec<u8> {
    let count = (palette.len() / 4).next_power_of_two().ilog2().max(1) as usize;
    let mut planes = vec![0; count * SECTOR];
    for (index, byte) in cells.iter().take(planes.len()).enumerate() {
        planes[index % count * SECTOR + index / count] = *byte;
    }
    let planes = zstd::bulk::compress(&planes, 1).expect("any bytes can be compressed");
    [&(-(palette.len() as i32)).to_le_bytes(), palette, &planes].concat()
}

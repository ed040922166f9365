//! Sponge schematics (`.schem`), versions 1 to 3.

use std::collections::hash_map::Entry;

use prost::encoding::decode_varint;
use rustc_hash::FxHashMap;

use super::block_box::{BlockBox, MAX_SIDE, cells_in_file_order};
use super::block_state::minecraft_block;
use super::limits::MAX_PALETTE;
use super::nbt::Tag;
use crate::world::{BlockCatalog, Cell};

pub(super) const FORMAT: &str = "sponge-schematic";

/// `root` is the compound that holds `Width`.
pub(super) fn read(root: Tag, catalog: &dyn BlockCatalog) -> Result<BlockBox, String> {
    let [version, width, height, length, palette, data, blocks] =
        root.pick(["Version", "Width", "Height", "Length", "Palette", "BlockData", "Blocks"]);
    if blocks.and_then(Tag::bytes).is_some() {
        return Err("is an MCEdit schematic, which is unsupported; use a .schem".into());
    }
    // Some files of version 1 do not state their version.
    let [palette, data] = match version.and_then(Tag::integer).unwrap_or(1) {
        1 if palette.is_none() && data.is_some() => {
            return Err(
                "it has no palette, so only the server that wrote it knows its block ids".into()
            );
        }
        1 | 2 => [palette, data],
        3 => blocks.map_or([None; 2], |tag| tag.pick(["Palette", "Data"])),
        other => return Err(format!("Sponge version {other} is unsupported; 1 to 3 are read")),
    };
    let size = Cell::new(side(width, "Width")?, side(height, "Height")?, side(length, "Length")?);
    let mut blocks = BlockBox::new(size)?;
    let (palette, data) =
        palette.zip(data.and_then(Tag::bytes)).ok_or("it lacks its palette or its cells")?;
    read_cells(&mut blocks, &states(palette)?, data, catalog)?;
    Ok(blocks)
}

fn read_cells(
    blocks: &mut BlockBox,
    states: &FxHashMap<u32, &str>,
    mut data: &[u8],
    catalog: &dyn BlockCatalog,
) -> Result<(), String> {
    let size = blocks.size();
    let mismatch = || format!("its cells do not fill its size {size} exactly");
    let mut index_of_id = FxHashMap::default();
    for cell in cells_in_file_order(size) {
        let id = decode_varint(&mut data).map_err(|_| mismatch())? as u32;
        if let Entry::Vacant(entry) = index_of_id.entry(id) {
            let block = states.get(&id).and_then(|state| minecraft_block(state, catalog));
            let unlisted = || {
                format!("the cell {cell} has the id {id}, for which the palette has no valid state")
            };
            entry.insert(blocks.add_to_palette(block.ok_or_else(unlisted)?)?);
        }
        blocks.set(cell, index_of_id[&id])?;
    }
    if data.is_empty() { Ok(()) } else { Err(mismatch()) }
}

fn side(tag: Option<Tag>, name: &str) -> Result<i32, String> {
    match tag.and_then(Tag::integer).ok_or_else(|| format!("it lacks its {name}"))? {
        side @ 0..=MAX_SIDE => Ok(side),
        // A short, which is meant as unsigned.
        side => Err(format!(
            "its {name} of {} is beyond the limit of {MAX_SIDE}",
            if side < 0 { side & 0xffff } else { side }
        )),
    }
}

fn states(palette: Tag<'_>) -> Result<FxHashMap<u32, &str>, String> {
    let mut states = FxHashMap::default();
    for (state, id) in palette.members() {
        let (state, id) =
            str::from_utf8(state).ok().zip(id.integer()).ok_or("its palette is damaged")?;
        states.insert(id.cast_unsigned(), state);
        if states.len() > MAX_PALETTE {
            return Err(format!("its palette has more entries than the limit of {MAX_PALETTE}"));
        }
    }
    Ok(states)
}

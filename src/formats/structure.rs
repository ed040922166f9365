//! Structure files (`.nbt`), which structure blocks and data packs use.

use super::block_box::BlockBox;
use super::block_state::ListPalette;
use super::nbt::Tag;
use crate::world::{BlockCatalog, Cell};

pub(super) const FORMAT: &str = "minecraft-structure";

/// A cell that the file does not list stays void.
pub(super) fn read(root: Tag, catalog: &dyn BlockCatalog) -> Result<BlockBox, String> {
    let [size, palette, palettes, entries] = root.pick(["size", "palette", "palettes", "blocks"]);
    let size = size.and_then(cell).ok_or("its size is not a list of three whole numbers")?;
    let mut blocks = BlockBox::new(size)?;
    // Of several palettes, as a shipwreck has, the game picks one at random.
    let palette = palette.or_else(|| palettes?.items()?.next());
    let mut palette = ListPalette::read(palette, catalog)?;
    for (number, entry) in
        entries.and_then(Tag::items).ok_or("its blocks are not a list")?.enumerate()
    {
        let [position, state] = entry.pick(["pos", "state"]);
        let damaged = || format!("entry {number} of its blocks lacks its pos or its state");
        let position = position.and_then(cell).ok_or_else(damaged)?;
        let state = state.and_then(Tag::integer).ok_or_else(damaged)?;
        let index = palette.index_in(&mut blocks, state.cast_unsigned());
        blocks.set(position, index.map_err(|cause| format!("the cell {position} {cause}"))?)?;
    }
    Ok(blocks)
}

fn cell(list: Tag) -> Option<Cell> {
    let mut numbers = list.items()?.map(Tag::integer);
    let cell = Cell::new(numbers.next()??, numbers.next()??, numbers.next()??);
    numbers.next().is_none().then_some(cell)
}

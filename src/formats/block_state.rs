//! Minecraft's block states, as its file formats write them.

use super::block_box::BlockBox;
use super::limits::MAX_PALETTE;
use super::nbt::Tag;
use crate::world::{Block, BlockCatalog};

pub(super) const MINECRAFT_AIR: &str = "minecraft:air";
const MAX_STATE_BYTES: usize = 1024;
const MAX_PROPERTIES: usize = 256;

/// The block for a state such as `minecraft:oak_slab[type=top]`, unless that is malformed.
pub(super) fn minecraft_block(state: &str, catalog: &dyn BlockCatalog) -> Option<Block> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-./:[]=,".contains(&byte);
    if !(1..=MAX_STATE_BYTES).contains(&state.len()) || !state.bytes().all(is_allowed) {
        return None;
    }
    Some(match state.contains(':') {
        true => catalog.block(state),
        false => catalog.block(&format!("minecraft:{state}")),
    })
}

/// The block for an entry of a palette list, unless the entry is malformed.
///
/// Up to Minecraft 26.2 an entry is `{Name, Properties}`. From 26.3 it is `{id, properties}`, or
/// only the name for a block in its default state. An upgraded world holds both.
pub(super) fn palette_entry(entry: Tag, catalog: &dyn BlockCatalog) -> Option<Block> {
    // An NBT list has one type, so a bare name among compounds is wrapped under an empty key.
    let [old_name, id, bare, old_properties, properties] =
        entry.pick(["Name", "id", "", "Properties", "properties"]);
    let name = old_name.or(id).or(bare).unwrap_or(entry).text()?;
    let properties = old_properties.or(properties).into_iter().flat_map(Tag::members);
    let mut pairs = Vec::new();
    for (key, value) in properties.take(MAX_PROPERTIES) {
        pairs.push([str::from_utf8(key).ok()?, value.text()?].join("="));
    }
    if pairs.is_empty() {
        return minecraft_block(name, catalog);
    }
    pairs.sort_unstable();
    minecraft_block(&format!("{name}[{}]", pairs.join(",")), catalog)
}

/// The values of `bits` bits each in an array of longs, lowest bits first. If values do not
/// `straddle` two longs, the bits that are left over in each long are padding.
pub(super) fn packed_values(
    longs: &[[u8; 8]],
    bits: usize,
    straddle: bool,
) -> impl Iterator<Item = u32> {
    let mut longs = longs.iter();
    let (mut buffer, mut held) = (0_u128, 0);
    std::iter::from_fn(move || {
        if held < bits {
            if !straddle {
                (buffer, held) = (0, 0);
            }
            buffer |= u128::from(u64::from_be_bytes(*longs.next()?)) << held;
            held += 64;
        }
        let value = buffer as u32 & ((1 << bits) - 1);
        buffer >>= bits;
        held -= bits;
        Some(value)
    })
}

/// The palette list of a schematic. An entry is looked up only when a cell uses it.
pub(super) struct ListPalette<'a> {
    /// Each entry, with its index in the [`BlockBox`] once it has one.
    entries: Vec<(Tag<'a>, Option<u16>)>,
    catalog: &'a dyn BlockCatalog,
}

impl<'a> ListPalette<'a> {
    pub(super) fn read(
        list: Option<Tag<'a>>,
        catalog: &'a dyn BlockCatalog,
    ) -> Result<Self, String> {
        let entries = list.and_then(Tag::items).ok_or("it lacks its palette")?;
        let entries: Vec<_> = entries.take(MAX_PALETTE + 1).map(|entry| (entry, None)).collect();
        if entries.len() > MAX_PALETTE {
            return Err(format!("its palette has more entries than the limit of {MAX_PALETTE}"));
        }
        Ok(Self { entries, catalog })
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// The index that entry number `state` has in the palette of `blocks`.
    pub(super) fn index_in(&mut self, blocks: &mut BlockBox, state: u32) -> Result<u16, String> {
        let count = self.len();
        match self.entries.get_mut(state as usize) {
            None => Err(format!("uses entry {state} of a palette of {count}")),
            Some((_, Some(index))) => Ok(*index),
            Some((entry, index)) => {
                let block =
                    palette_entry(*entry, self.catalog).ok_or("has a damaged palette entry")?;
                let added = blocks
                    .add_to_palette(block)
                    .map_err(|cause| format!("is one too many: {cause}"))?;
                Ok(*index.insert(added))
            }
        }
    }
}

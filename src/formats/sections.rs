//! From a file's numbered blocks to a section.

use rustc_hash::FxHashMap;

use crate::world::{Block, Section};

/// The section in which `key_at(x, y, z)` says what each cell holds. `block_for` is asked once
/// for each key that occurs, so a palette's unused entries are never looked up.
pub(super) fn from_keys<E>(
    mut key_at: impl FnMut(usize, usize, usize) -> u32,
    mut block_for: impl FnMut(u32) -> Result<Block, E>,
) -> Result<Section, E> {
    let (mut palette, mut cells) = (Vec::new(), Box::new([0; 4096]));
    let (mut indices, mut last) = (FxHashMap::default(), None);
    for (i, cell) in cells.iter_mut().enumerate() {
        let key = key_at(i >> 4 & 15, i & 15, i >> 8);
        *cell = match last {
            Some((same, index)) if same == key => index,
            _ => {
                let index = *indices.entry(key).or_insert(palette.len() as u16);
                if usize::from(index) == palette.len() {
                    palette.push(block_for(key)?);
                }
                last.insert((key, index)).1
            }
        };
    }
    Ok(Section::from_indices(palette, cells))
}

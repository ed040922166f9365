//! Opens a schematic that is NBT, with or without gzip around it. The keys of its root tell
//! Sponge, Litematica and structure files apart.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use super::block_box::BlockBox;
use super::nbt::Tag;
use super::surroundings::GROUND;
use super::{litematica, sponge, structure, unpack};
use crate::input::InputError;
use crate::world::{BlockCatalog, World};

const MAX_BYTES: usize = 256 << 20;
pub(super) const FORMATS: [&str; 3] = [sponge::FORMAT, litematica::FORMAT, structure::FORMAT];

/// The world in which the schematic stands on rock, and the schematic's own cells.
pub(super) fn read(
    path: &Path,
    catalog: &dyn BlockCatalog,
) -> Result<(World, BlockBox), InputError> {
    let error = |cause: String| InputError::new(path.display(), cause);
    let nbt = unpacked(path).map_err(error)?;
    let (format, blocks) = read_nbt(&nbt, catalog).map_err(error)?;
    Ok((blocks.stand_on(&catalog.block(GROUND), format), blocks))
}

fn unpacked(path: &Path) -> Result<Vec<u8>, String> {
    let unreadable = |error| format!("cannot be read: {error}");
    let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
    match file.fill_buf().map_err(unreadable)?.starts_with(unpack::GZIP_MAGIC) {
        true => unpack::gzip(file, MAX_BYTES),
        false => unpack::bounded(file, MAX_BYTES),
    }
}

fn read_nbt(nbt: &[u8], catalog: &dyn BlockCatalog) -> Result<(&'static str, BlockBox), String> {
    let root = Tag::root(nbt).map_err(|error| error.to_string())?;
    // Sponge 3 wraps everything in one more compound.
    let root = root.get("Schematic").unwrap_or(root);
    match root.pick(["Width", "Regions", "size", "Data"]) {
        [Some(_), ..] => Ok((sponge::FORMAT, sponge::read(root, catalog)?)),
        [_, Some(_), ..] => Ok((litematica::FORMAT, litematica::read(root, catalog)?)),
        [_, _, Some(_), _] => Ok((structure::FORMAT, structure::read(root, catalog)?)),
        [.., Some(_)] => Err("is a level.dat, which holds no blocks; give the world's folder".into()),
        _ => Err("is NBT, but not a Sponge schematic, a Litematica file or a structure: it has none of Width, Regions and size".into()),
    }
}

//! Vintage Story schematics. One stands at its own coordinates, on flat rock whose top is y = 0.

use std::collections::HashMap;

use crate::json::{InputError, Node};
use crate::world::{Block, BlockCatalog, Cell, Fluid, World};

const MAX_SIDE: i32 = 1024;
/// How far the rock reaches beyond the schematic, and the air above it.
const MARGIN: i32 = 32;

pub(super) fn read(root: &Node, catalog: &dyn BlockCatalog) -> Result<World, InputError> {
    let size = Cell::new(side(root, "SizeX")?, side(root, "SizeY")?, side(root, "SizeZ")?);
    let palette = palette(root.require("BlockCodes")?, catalog)?;
    let indices = root.require("Indices")?.items("Indices")?;
    let ids_node = root.require("BlockIds")?;
    let ids = ids_node.items("BlockIds")?;
    if ids.len() != indices.len() {
        let (ids, indices) = (ids.len(), indices.len());
        return Err(
            ids_node.error(format!("BlockIds has {ids} entries, but Indices has {indices}"))
        );
    }

    let max = Cell::new(
        (size.x + MARGIN - 1) | 15,
        (size.y + MARGIN).max(255),
        (size.z + MARGIN - 1) | 15,
    );
    let mut world = World::flat([-MARGIN; 2], max, &catalog.block("game:rock-granite"));
    for (index_node, id_node) in indices.iter().zip(ids) {
        let index = index_node.read::<u32>("an entry of Indices")? as i32;
        let cell = Cell::new(index & 1023, index >> 20 & 1023, index >> 10 & 1023);
        if cell.x >= size.x || cell.y >= size.y || cell.z >= size.z {
            return Err(index_node.error(format!("the cell {cell} lies outside the size {size}")));
        }
        let id: i32 = id_node.read("an entry of BlockIds")?;
        let block = palette
            .get(&id)
            .ok_or_else(|| id_node.error(format!("the id {id} is not in BlockCodes")))?;
        let block = layered(world.block(cell).unwrap_or(Block::air()), block);
        world.set_block(cell, &block);
    }
    Ok(world)
}

fn side(root: &Node, key: &str) -> Result<i32, InputError> {
    let node = root.require(key)?;
    match node.read(key)? {
        side @ 0..=MAX_SIDE => Ok(side),
        side => Err(node.error(format!("{key} must be from 0 to {MAX_SIDE}, not {side}"))),
    }
}

fn palette(codes: &Node, catalog: &dyn BlockCatalog) -> Result<HashMap<i32, Block>, InputError> {
    let entries = codes.expect_object("BlockCodes")?.members().map(|(id, node)| {
        let id = id
            .trim()
            .parse()
            .map_err(|_| node.error(format!("the id {id:?} is not a whole number")))?;
        let code = node.read::<String>("a block code")?.trim().to_ascii_lowercase();
        // Meta blocks are instructions to the world generator, and are never placed themselves.
        let block = match code.strip_prefix("game:").unwrap_or(&code) {
            "meta-underground" | "meta-blocklayer" => catalog.block("game:soil-medium-none"),
            meta if meta.starts_with("meta-") => Block::air().clone(),
            _ => catalog.block(&code),
        };
        Ok((id, block))
    });
    entries.collect()
}

/// A cell may be listed twice: once for its block and once for its liquid, in either order.
fn layered(old: &Block, new: &Block) -> Block {
    let is_liquid = |block: &Block| block.shape().fluid != Fluid::None;
    match (is_liquid(old), is_liquid(new)) {
        (false, true) if old != Block::air() => old.flooded(new),
        (true, false) => new.flooded(old),
        _ => new.clone(),
    }
}

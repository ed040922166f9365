//! Vintage Story schematics. One stands at its own coordinates, on flat rock whose top is y = 0.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::block_entity;
use crate::json::{InputError, Node};
use crate::world::live::WorldFile;
use crate::world::{Block, BlockCatalog, Cell, Fitting, Fluid, Placement, World};

const MAX_SIDE: i32 = 1024;
/// How far the rock reaches beyond the schematic, and the air above it.
const MARGIN: i32 = 32;
pub(super) const GROUND: &str = "game:rock-granite";
/// The world generator's checks of the terrain, which placing a schematic leaves as it is.
const TERRAIN_CHECKS: [&str; 2] = ["game:meta-underground", "game:meta-aboveground"];

/// The lowest x and z and the highest cell of the world around a schematic.
pub(super) fn surroundings(size: Cell) -> ([i32; 2], Cell) {
    let end = |side: i32| (side + MARGIN - 1) | 15;
    ([-MARGIN; 2], Cell::new(end(size.x), (size.y + MARGIN).max(255), end(size.z)))
}

/// The world, and the cells that placing the schematic writes.
pub(super) fn read(
    root: &Node,
    catalog: &dyn BlockCatalog,
) -> Result<(World, Vec<Cell>), InputError> {
    let size = Cell::new(side(root, "SizeX")?, side(root, "SizeY")?, side(root, "SizeZ")?);
    let indices = root.require("Indices")?.items("Indices")?;
    let ids_node = root.require("BlockIds")?;
    let ids = ids_node.items("BlockIds")?;
    if ids.len() != indices.len() {
        let (ids, indices) = (ids.len(), indices.len());
        return Err(
            ids_node.error(format!("BlockIds has {ids} entries, but Indices has {indices}"))
        );
    }

    let used: HashSet<i32> = ids.iter().filter_map(|id| id.read("").ok()).collect();
    let palette = palette(root.require("BlockCodes")?, &used, catalog)?;
    let (min, max) = surroundings(size);
    let mut world = World::flat(min, max, &catalog.block(GROUND));
    let (mut counts, mut fitted, mut written) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for (index_node, id_node) in indices.iter().zip(ids) {
        let index = index_node.read::<u32>("an entry of Indices")? as i32;
        let cell = Cell::new(index & 1023, index >> 20 & 1023, index >> 10 & 1023);
        if cell.x >= size.x || cell.y >= size.y || cell.z >= size.z {
            return Err(index_node.error(format!("the cell {cell} lies outside the size {size}")));
        }
        let id: i32 = id_node.read("an entry of BlockIds")?;
        let (code, block) = palette
            .get(&id)
            .ok_or_else(|| id_node.error(format!("the id {id} is not in BlockCodes")))?;
        *counts.entry(code).or_insert(0) += 1;
        if !TERRAIN_CHECKS.contains(&code.as_str()) {
            written.push(cell);
        }
        if !matches!(block.shape().fitting, Fitting::Fixed | Fitting::Made(_)) {
            fitted.insert(cell, (index, block));
        }
        world.set_block(cell, &layered(world.block(cell).unwrap_or(Block::air()), block));
    }
    fit(&mut world, &fitted, root.given("BlockEntities"))?;
    let blocks = counts.into_iter().map(|(code, count)| (code.clone(), count)).collect();
    world.file = Some(WorldFile {
        format: "vintagestory-schematic",
        bounds: (Cell::default(), size.offset(-1, -1, -1)),
        blocks,
    });
    Ok((world, written))
}

/// Gives doors, chiselled blocks and the parts of multiblocks the shapes that they have here.
fn fit(
    world: &mut World,
    fitted: &BTreeMap<Cell, (i32, &Block)>,
    entities: Option<&Node>,
) -> Result<(), InputError> {
    let entities: HashMap<i32, &Node> = entities
        .into_iter()
        .flat_map(Node::members)
        .filter_map(|(index, data)| Some((index.parse().ok()?, data)))
        .collect();
    let placement = |cell: Cell| match fitted.get(&cell).and_then(|(index, _)| entities.get(index))
    {
        Some(node) => block_entity::read(node.as_str().unwrap_or_default())
            .ok_or_else(|| node.error(format!("the block entity at {cell} is damaged"))),
        None => Ok(Placement::default()),
    };
    let mut shaped = Vec::new();
    for (&cell, &(_, block)) in fitted {
        shaped.push((
            cell,
            match block.shape().fitting {
                Fitting::Part(offset) => {
                    let at = cell.offset(-offset[0], -offset[1], -offset[2]);
                    let owner = fitted
                        .get(&at)
                        .map(|(_, owner)| *owner)
                        .or(world.block(at))
                        .unwrap_or(Block::air());
                    placement(at)?.part(block.code(), owner, offset)
                }
                _ => placement(cell)?.apply(block),
            },
        ));
    }
    for (cell, block) in shaped {
        let liquid = world.block(cell).filter(|old| old.shape().fluid != Fluid::None);
        world.set_block(cell, &liquid.map_or(block.clone(), |liquid| block.standing_in(liquid)));
    }
    Ok(())
}

fn side(root: &Node, key: &str) -> Result<i32, InputError> {
    let node = root.require(key)?;
    match node.read(key)? {
        side @ 0..=MAX_SIDE => Ok(side),
        side => Err(node.error(format!("{key} must be from 0 to {MAX_SIDE}, not {side}"))),
    }
}

/// The code and the block for each id. Those that are never placed are not looked up.
fn palette(
    codes: &Node,
    used: &HashSet<i32>,
    catalog: &dyn BlockCatalog,
) -> Result<HashMap<i32, (String, Block)>, InputError> {
    let entries = codes.expect_object("BlockCodes")?.members().map(|(id, node)| {
        let id = id
            .trim()
            .parse()
            .map_err(|_| node.error(format!("the id {id:?} is not a whole number")))?;
        let code = node.read::<String>("a block code")?.trim().to_ascii_lowercase();
        // Meta blocks are instructions to the world generator, and are never placed themselves.
        let block = match code.strip_prefix("game:").unwrap_or(&code) {
            _ if !used.contains(&id) => Block::air().clone(),
            "meta-underground" | "meta-blocklayer" => catalog.block("game:soil-medium-none"),
            meta if meta.starts_with("meta-") => Block::air().clone(),
            _ => catalog.block(&code),
        };
        Ok((id, (if code.contains(':') { code } else { format!("game:{code}") }, block)))
    });
    entries.collect()
}

/// A cell may be listed twice: once for its block and once for its liquid, in either order.
fn layered(old: &Block, new: &Block) -> Block {
    let is_liquid = |block: &Block| block.shape().fluid != Fluid::None;
    match (is_liquid(old), is_liquid(new)) {
        (false, true) if old != Block::air() => old.standing_in(new),
        (true, false) => new.standing_in(old),
        _ => new.clone(),
    }
}

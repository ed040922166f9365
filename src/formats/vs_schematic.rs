//! Vintage Story schematics. One stands at its own coordinates, on flat rock whose top is y = 0.

use std::collections::{BTreeMap, HashMap, HashSet};

use rustc_hash::FxHashSet;

use super::block_entity;
use super::limits::{MAX_PALETTE, MAX_SECTIONS};
use super::surroundings::{GROUND, surroundings};
use crate::input::{InputError, JsonNode, MemoryBudget};
use crate::world::{Block, BlockCatalog, Cell, Fitting, Fluid, Placement, World, WorldFile};

const MAX_SIDE: i32 = 1024;
const MAX_CODE_BYTES: usize = 1024;
const MAX_ENTITY_BYTES: usize = 1 << 20;
/// The memory for doors and chiselled blocks, each of which has a shape of its own, and what one
/// takes besides its boxes.
const MAX_FITTED_MB: usize = 512;
const FITTED_BYTES: usize = 640;
/// The world generator's checks of the terrain, which placing a schematic leaves as it is.
const TERRAIN_CHECKS: [&str; 2] = ["game:meta-underground", "game:meta-aboveground"];

/// The world, and the cells that placing the schematic writes.
pub(super) fn read(
    root: &JsonNode,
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
    if used.len() > MAX_PALETTE {
        return Err(ids_node.error(format!("it uses more ids than the limit of {MAX_PALETTE}")));
    }
    check_sections(root.require("Indices")?, indices)?;
    let palette = palette(root.require("BlockCodes")?, &used, catalog)?;
    let (min, max) = surroundings(size);
    let mut world = World::flat(min, max, &catalog.block(GROUND));
    let mut counts = BTreeMap::new();
    let mut fitted = BTreeMap::new();
    let mut written = Vec::new();
    for (index_node, id_node) in indices.iter().zip(ids) {
        let index = index_node.read::<u32>("an entry of Indices")? as i32;
        let cell = cell_at(index);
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
        let present = world.block(cell).unwrap_or(Block::air());
        world.set_block(cell, &layered(present, block));
    }
    fit(&mut world, &fitted, root)?;
    let blocks = counts.into_iter().map(|(code, count)| (code.clone(), count)).collect();
    world.file = Some(WorldFile {
        format: "vintagestory-schematic",
        bounds: (Cell::default(), size.offset(-1, -1, -1)),
        blocks,
    });
    Ok((world, written))
}

fn cell_at(index: i32) -> Cell {
    Cell::new(index & 1023, index >> 20 & 1023, index >> 10 & 1023)
}

/// Limits how many sections hold blocks, since one block makes a section as large as a full one.
fn check_sections(list: &JsonNode, indices: &[JsonNode]) -> Result<(), InputError> {
    let cells = indices.iter().filter_map(|index| index.read::<u32>("").ok());
    let sections = cells.map(|index| cell_at(index as i32)).map(Cell::section_origin);
    if sections.collect::<FxHashSet<_>>().len() <= MAX_SECTIONS {
        return Ok(());
    }
    Err(list.error(format!(
        "its blocks lie in more than the limit of {MAX_SECTIONS} sections of 16³ cells"
    )))
}

/// Gives doors, chiselled blocks and the parts of multiblocks the shapes that they have here.
fn fit(
    world: &mut World,
    fitted: &BTreeMap<Cell, (i32, &Block)>,
    root: &JsonNode,
) -> Result<(), InputError> {
    let entities: HashMap<i32, &JsonNode> = root
        .given("BlockEntities")
        .into_iter()
        .flat_map(JsonNode::members)
        .filter_map(|(index, data)| Some((index.parse().ok()?, data)))
        .collect();
    let mut memory = MemoryBudget::new(MAX_FITTED_MB, "its doors and chiselled blocks");
    let mut shaped = Vec::new();
    for (&cell, &(_, block)) in fitted {
        let part = match block.shape().fitting {
            Fitting::Part(offset) => Some(offset),
            _ => None,
        };
        let at = part.map_or(cell, |[x, y, z]| cell.offset(-x, -y, -z));
        let entity = fitted.get(&at).and_then(|(index, _)| entities.get(index));
        let placement = entity.map_or(Ok(Placement::default()), |node| placement(node, at))?;
        let made = match part {
            Some(offset) => {
                let owner = fitted.get(&at).map(|(_, owner)| *owner).or(world.block(at));
                placement.part(block.code(), owner.unwrap_or(Block::air()), offset)
            }
            None => placement.apply(block),
        };
        // A door's recipe repeats its cuboids, open and closed, with six digits to each.
        let recipe = 12 * placement.cuboids.len();
        let read = entity.map_or(0, |node| node.bytes());
        let bytes = FITTED_BYTES + size_of_val(&made.shape().boxes[..]) + recipe + read;
        memory.spend(bytes).map_err(|cause| root.error(cause))?;
        shaped.push((cell, made));
    }
    for (cell, block) in shaped {
        let liquid = world.block(cell).filter(|old| old.shape().fluid != Fluid::None);
        world.set_block(cell, &liquid.map_or(block.clone(), |liquid| block.standing_in(liquid)));
    }
    Ok(())
}

fn placement(entity: &JsonNode, cell: Cell) -> Result<Placement, InputError> {
    let refuse = |cause: &str| entity.error(format!("the block entity at {cell} is {cause}"));
    match entity.as_str().unwrap_or_default() {
        text if text.len() > MAX_ENTITY_BYTES => {
            Err(refuse(&format!("longer than the limit of {MAX_ENTITY_BYTES} bytes")))
        }
        text => block_entity::read(text).ok_or_else(|| refuse("damaged")),
    }
}

fn side(root: &JsonNode, key: &str) -> Result<i32, InputError> {
    let node = root.require(key)?;
    match node.read(key)? {
        side @ 0..=MAX_SIDE => Ok(side),
        side => Err(node.error(format!("{key} must be from 0 to {MAX_SIDE}, not {side}"))),
    }
}

/// The code and the block for each id. Those that are never placed are not looked up.
fn palette(
    codes: &JsonNode,
    used: &HashSet<i32>,
    catalog: &dyn BlockCatalog,
) -> Result<HashMap<i32, (String, Block)>, InputError> {
    let entries = codes.expect_object("BlockCodes")?.members().map(|(id, node)| {
        let id = id.trim().parse().map_err(|_| {
            node.error(format!("the id {:?} is not a whole number", format!("{id:.60}")))
        })?;
        let code = node.read::<String>("a block code")?.trim().to_ascii_lowercase();
        if code.len() > MAX_CODE_BYTES {
            let cause = format!("the code is longer than the limit of {MAX_CODE_BYTES} bytes");
            return Err(node.error(cause));
        }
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

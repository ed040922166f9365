//! One chunk's NBT, in the layouts of Minecraft 1.13 and later.

use std::collections::BTreeMap;

use crate::formats::block_state::{MINECRAFT_AIR, packed_values, palette_entry};
use crate::formats::nbt::Tag;
use crate::formats::sections;
use crate::world::{BlockCatalog, Chunk, ChunkPos, Section};

/// Data versions: the first with palettes, the first in which no value straddles two longs,
/// and the last that is known to have the layout read here.
const PALETTES: i32 = 1451;
const WHOLE_VALUES: i32 = 2529;
const LAST_KNOWN: i32 = 5023;
const FINISHED: [&str; 3] = ["full", "fullchunk", "postprocessed"];
const CELLS: usize = 4096;

/// Where a chunk says that it lies.
pub(super) fn position(nbt: &[u8]) -> Option<ChunkPos> {
    let root = Tag::root(nbt).ok()?;
    let [x, z] = root.get("Level").unwrap_or(root).pick(["xPos", "zPos"]);
    Some(ChunkPos::new(x?.integer()?, z?.integer()?))
}

/// `None` if the game has not finished generating it.
pub(super) fn read(
    nbt: &[u8],
    at: ChunkPos,
    catalog: &dyn BlockCatalog,
) -> Result<Option<Chunk>, String> {
    let root = Tag::root(nbt).map_err(|fault| fault.to_string())?;
    let [version, level] = root.pick(["DataVersion", "Level"]);
    let version = version.and_then(Tag::integer);
    let Some(version @ PALETTES..) = version else {
        return Err(format!(
            "it is from Minecraft 1.12 or older (DataVersion {}), an unsupported version; \
             Optimize World in a newer game converts it",
            version.map_or("missing".into(), |version| version.to_string())
        ));
    };
    read_level(level.unwrap_or(root), version, at, catalog).map_err(|cause| match version {
        ..=LAST_KNOWN => cause,
        _ => format!(
            "{cause}; DataVersion {version} may be an unsupported version, \
             as the last known is {LAST_KNOWN}"
        ),
    })
}

fn read_level(
    level: Tag,
    version: i32,
    at: ChunkPos,
    catalog: &dyn BlockCatalog,
) -> Result<Option<Chunk>, String> {
    let [status, x, z, lowest, new_list, old_list] =
        level.pick(["Status", "xPos", "zPos", "yPos", "sections", "Sections"]);
    let status = status.and_then(Tag::text).ok_or("it has no Status, so it is not terrain")?;
    if !FINISHED.contains(&status.trim_start_matches("minecraft:")) {
        return Ok(None);
    }
    // Only the place within the region counts: the game, too, moves a renamed region.
    if let (Some(x), Some(z)) = (x.and_then(Tag::integer), z.and_then(Tag::integer))
        && [x & 31, z & 31] != [at.x & 31, at.z & 31]
    {
        return Err(format!("the table is damaged: it points at chunk {x},{z}"));
    }

    let mut found = BTreeMap::new();
    for section in new_list.or(old_list).and_then(Tag::items).ok_or("it has no sections")? {
        let [y, states, old_palette, old_data] =
            section.pick(["Y", "block_states", "Palette", "BlockStates"]);
        let [palette, data] =
            states.map_or([old_palette, old_data], |states| states.pick(["palette", "data"]));
        if states.or(palette).or(data).is_none() {
            continue;
        }
        let y = y.and_then(Tag::integer).and_then(|y| i8::try_from(y).ok());
        let y = i32::from(y.ok_or("a section has no valid Y")?);
        let section = read_section(palette, data, version, catalog)
            .map_err(|cause| format!("the section at y = {} {cause}", y * 16))?;
        if found.insert(y, section).is_some() {
            return Err(format!("it has two sections at y = {}", y * 16));
        }
    }

    let usual = match lowest.and_then(Tag::integer) {
        Some(..0) => [-4, 19],
        _ => [0, 15],
    };
    let ends = || found.keys().chain(&usual).copied();
    let (bottom, top) = (ends().fold(0, i32::min), ends().fold(0, i32::max));
    let air = Section::filled(&catalog.block(MINECRAFT_AIR));
    let sections = (bottom..=top).map(|y| found.get(&y).unwrap_or(&air).clone()).collect();
    Ok(Some(Chunk { bottom: bottom * 16, sections }))
}

fn read_section(
    palette: Option<Tag>,
    data: Option<Tag>,
    version: i32,
    catalog: &dyn BlockCatalog,
) -> Result<Section, String> {
    let palette: Vec<Tag> =
        palette.and_then(Tag::items).into_iter().flatten().take(CELLS + 1).collect();
    let block_for = |index: u32| match palette.get(index as usize) {
        Some(entry) => {
            palette_entry(*entry, catalog).ok_or("has a damaged palette entry".to_owned())
        }
        None => Err(format!("uses entry {index} of a palette of {}", palette.len())),
    };
    match palette.len() {
        0 => return Err("has no palette".into()),
        1 => return Ok(Section::filled(&block_for(0)?)),
        2..=CELLS => {}
        _ => return Err("has more palette entries than cells".into()),
    }

    let bits = palette.len().next_power_of_two().ilog2().max(4) as usize;
    let per_long = 64 / bits;
    let straddles = version < WHOLE_VALUES;
    let expected = if straddles { CELLS * bits / 64 } else { CELLS.div_ceil(per_long) };
    let longs = data.and_then(Tag::longs).unwrap_or_default();
    if longs.len() != expected {
        return Err(format!(
            "has {} longs of cells, but its palette needs {expected}",
            longs.len()
        ));
    }
    let values: Vec<u32> = packed_values(longs, bits, straddles).collect();
    sections::from_keys(|x, y, z| values[y << 8 | z << 4 | x], block_for)
}

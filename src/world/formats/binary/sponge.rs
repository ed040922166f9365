//! Sponge schematics (`.schem`), versions 2 and 3. One stands on flat rock whose top is y = 0.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use rustc_hash::FxHashMap;

use super::nbt::Tag;
use super::{minecraft_block, sections, unpack};
use crate::json::InputError;
use crate::world::formats::schematic::{GROUND, surroundings};
use crate::world::formats::{MAX_PALETTE, MAX_SECTIONS};
use crate::world::live::WorldFile;
use crate::world::{Block, BlockCatalog, Cell, Section, World};

const MAX_BYTES: usize = 256 << 20;
const MAX_SIDE: i32 = 4000;

pub(super) const FORMAT: &str = "sponge-schematic";

pub(super) fn read(path: &Path, catalog: &dyn BlockCatalog) -> Result<World, InputError> {
    let unreadable = |error| format!("cannot be read: {error}");
    let read = || {
        let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
        let nbt = match file.fill_buf().map_err(unreadable)?.starts_with(unpack::GZIP_MAGIC) {
            true => unpack::gzip(file, MAX_BYTES)?,
            false => unpack::bounded(file, MAX_BYTES)?,
        };
        Schematic::read(Tag::root(&nbt).map_err(|fault| fault.to_string())?, catalog)
    };
    let schematic = read().map_err(|cause: String| InputError::new(path.display(), cause))?;
    Ok(schematic.stand_on(&catalog.block(GROUND)))
}

struct Schematic {
    size: Cell,
    /// Each block, and how many cells hold it.
    palette: Vec<(Block, u64)>,
    /// By y, then z, then x.
    cells: Vec<u16>,
}

impl Schematic {
    fn read(root: Tag, catalog: &dyn BlockCatalog) -> Result<Self, String> {
        let root = root.get("Schematic").unwrap_or(root);
        let [version, width, height, length, palette, data, blocks] =
            root.pick(["Version", "Width", "Height", "Length", "Palette", "BlockData", "Blocks"]);
        let [palette, data] = match version.and_then(Tag::integer) {
            _ if blocks.and_then(Tag::bytes).is_some() => {
                return Err("is an MCEdit schematic, which is unsupported; use a .schem".into());
            }
            Some(2) if width.is_some() => [palette, data],
            Some(3) if width.is_some() => {
                blocks.map_or([None; 2], |tag| tag.pick(["Palette", "Data"]))
            }
            Some(other) if width.is_some() => {
                return Err(format!("Sponge version {other} is unsupported; 2 and 3 are read"));
            }
            _ if root.get("Data").is_some() => {
                return Err("is a level.dat, which holds no blocks; give the world's folder".into());
            }
            _ => return Err("is NBT, but not a Sponge schematic: it lacks Version or Width".into()),
        };
        let size =
            Cell::new(side(width, "Width")?, side(height, "Height")?, side(length, "Length")?);
        let sides = [size.x, size.y, size.z].map(|side| side as usize);
        if sides.iter().map(|side| side.div_ceil(16)).product::<usize>() > MAX_SECTIONS {
            return Err(format!(
                "its size {size} is beyond the limit of {MAX_SECTIONS} sections of 16³ cells"
            ));
        }
        let (palette, data) =
            palette.zip(data.and_then(Tag::bytes)).ok_or("it lacks its palette or its cells")?;
        let mut schematic = Self { size, palette: Vec::new(), cells: Vec::new() };
        schematic.read_cells(states(palette)?, data, catalog)?;
        Ok(schematic)
    }

    fn read_cells(
        &mut self,
        states: FxHashMap<u32, &str>,
        mut data: &[u8],
        catalog: &dyn BlockCatalog,
    ) -> Result<(), String> {
        let (size, mut indices) = (self.size, FxHashMap::default());
        let volume = (size.x * size.y * size.z) as usize;
        let mismatch = || format!("its cells do not fill its size {size} exactly");
        if data.len() < volume {
            return Err(mismatch());
        }
        self.cells.reserve_exact(volume);
        for i in 0..volume as i32 {
            let id = varint(&mut data).ok_or_else(mismatch)?;
            let index = *indices.entry(id).or_insert(self.palette.len());
            if index == self.palette.len() {
                let block = states.get(&id).and_then(|state| minecraft_block(state, catalog));
                let cell = Cell::new(i % size.x, i / size.x / size.z, i / size.x % size.z);
                let cause = || {
                    format!(
                        "the cell {cell} has the id {id}, for which the palette has no valid state"
                    )
                };
                self.palette.push((block.ok_or_else(cause)?, 0));
            }
            self.palette[index].1 += 1;
            self.cells.push(index as u16);
        }
        if data.is_empty() { Ok(()) } else { Err(mismatch()) }
    }

    fn stand_on(&self, ground: &Block) -> World {
        let (size, (min, max)) = (self.size, surroundings(self.size));
        let (rock, air) = (Section::filled(ground), Section::filled(Block::air()));
        let holds = |Cell { x, y, z }| {
            (0..size.x).contains(&x) && (0..size.y).contains(&y) && (0..size.z).contains(&z)
        };
        let section = |origin: Cell| match origin.y {
            ..0 => rock.clone(),
            _ if !holds(origin) => air.clone(),
            _ => {
                let key_at = |x, y, z| match origin.offset(x as i32, y as i32, z as i32) {
                    cell @ Cell { x, y, z } if holds(cell) => {
                        self.cells[((y * size.z + z) * size.x + x) as usize].into()
                    }
                    _ => u32::MAX,
                };
                let Ok(section) = sections::from_keys(key_at, |key| {
                    let block = self.palette.get(key as usize).map(|(block, _)| block);
                    Ok::<_, Infallible>(block.unwrap_or(Block::air()).clone())
                });
                section
            }
        };
        let (min, max) = (Cell::new(min[0], -16, min[1]), Cell { y: max.y | 15, ..max });
        let mut world = World::from_chunks(min, max, |corner| {
            (min.y..max.y).step_by(16).map(|y| section(Cell { y, ..corner })).collect()
        });
        let mut blocks = BTreeMap::new();
        for (block, count) in &self.palette {
            *blocks.entry(block.code().to_owned()).or_insert(0) += count;
        }
        let bounds = (Cell::default(), size.offset(-1, -1, -1));
        world.file = Some(WorldFile { format: FORMAT, bounds, blocks });
        world
    }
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

fn varint(bytes: &mut &[u8]) -> Option<u32> {
    let mut value = 0;
    for shift in (0..32).step_by(7) {
        let byte = *bytes.split_off_first()?;
        value |= u32::from(byte & 127) << shift;
        if byte < 128 {
            return Some(value);
        }
    }
    None
}

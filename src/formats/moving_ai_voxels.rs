//! The voxel benchmarks of the Moving AI lab: `.3dmap` worlds, and the lines of a `.3dscen`.
//!
//! A map is its size and a list of filled voxels. It keeps its x, y and z, and is solid outside.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::limits::MAX_LOADED_CHUNKS;
use crate::input::InputError;
use crate::world::{
    Block, BlockCatalog, Blocks, Cell, Chunk, ChunkPos, MAX_HEIGHT, Section, World, WorldFile,
};

const MAX_SIDE: i32 = MAX_HEIGHT;
/// Each takes 10 KB with its masks.
const MAX_FILLED_SECTIONS: usize = 1 << 16;

/// The filled cells of a section: for each `z * 16 + x`, a bit for each y.
type FilledCells = [u16; 256];

/// The next three words, as whole numbers.
fn read_cell<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Cell> {
    let mut number = || words.next()?.parse().ok();
    Some(Cell::new(number()?, number()?, number()?))
}

fn read_size(line: &str) -> Result<Cell, String> {
    let mut words = line.split_whitespace();
    let is_named = words.next().is_some_and(|word| word.eq_ignore_ascii_case("voxel"));
    let size = read_cell(&mut words).filter(|_| is_named && words.next().is_none());
    let size = size.ok_or("the first line is: voxel, then the size along x, y and z")?;
    if ![size.x, size.y, size.z].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
        return Err(format!("each side must be from 1 to {MAX_SIDE}, and the size is {size}"));
    }
    let last = ChunkPos::of(size.offset(-1, -1, -1));
    if ((last.x + 1) * (last.z + 1)) as usize > MAX_LOADED_CHUNKS {
        return Err(format!(
            "is larger than the limit of {MAX_LOADED_CHUNKS} chunks of 16 by 16 columns"
        ));
    }
    Ok(size)
}

/// `lines` are those that are not blank, with their numbers.
pub(super) fn read_map<'a>(
    mut lines: impl Iterator<Item = (u32, &'a str)>,
    file: &str,
    catalog: &dyn BlockCatalog,
) -> Result<World, InputError> {
    let error = |line, cause: String| InputError::new(file, cause).on_line(line);
    let (number, header) = lines.next().unwrap_or((1, ""));
    let size = read_size(header).map_err(|cause| error(number, cause))?;
    let max = size.offset(-1, -1, -1);

    let mut filled: FxHashMap<Cell, Box<FilledCells>> = FxHashMap::default();
    for (number, line) in lines {
        let mut words = line.split_whitespace();
        let cell = read_cell(&mut words).filter(|_| words.next().is_none());
        let cell = cell.ok_or_else(|| error(number, "a voxel is: x, y and z".into()))?;
        if cell.span(Cell::default()).0 != Cell::default() || cell.span(max).1 != max {
            return Err(error(number, format!("the voxel {cell} lies outside the size {size}")));
        }
        let is_full = filled.len() == MAX_FILLED_SECTIONS;
        let cells = match filled.entry(Cell::new(cell.x & !15, cell.y & !15, cell.z & !15)) {
            Entry::Vacant(_) if is_full => {
                let limit = format!("the limit of {MAX_FILLED_SECTIONS} sections of 16 cubed");
                return Err(error(number, format!("the voxels lie in more than {limit}")));
            }
            entry => entry.or_insert_with(|| Box::new([0; 256])),
        };
        cells[((cell.z & 15) << 4 | cell.x & 15) as usize] |= 1 << (cell.y & 15);
    }

    let rock = catalog.block("game:rock-granite");
    let columns = filled.values().flat_map(|cells| cells.iter());
    let count = columns.map(|column| u64::from(column.count_ones())).sum();
    let mut world = World::from_blocks(blocks(&filled, size, &rock), Cell::default(), max);
    world.file = Some(WorldFile {
        format: "movingai-voxels",
        bounds: (Cell::default(), max),
        blocks: [(rock.code().to_owned(), count)].into_iter().filter(|_| count > 0).collect(),
    });
    Ok(world)
}

fn blocks(filled: &FxHashMap<Cell, Box<FilledCells>>, size: Cell, rock: &Block) -> Blocks {
    // Sections without a voxel differ only in how much of them lies inside, so they are shared.
    let mut empty = FxHashMap::default();
    let mut blocks = Blocks::default();
    for at in ChunkPos::default().through(ChunkPos::of(size.offset(-1, -1, -1))) {
        let sections = (0..size.y).step_by(Section::SIZE as usize).map(|y| {
            let origin = at.corner(y);
            let inside = [size.x - origin.x, size.y - y, size.z - origin.z];
            let inside = inside.map(|cells| cells.min(Section::SIZE) as usize);
            match filled.get(&origin) {
                Some(cells) => section(cells, inside, rock),
                None => {
                    empty.entry(inside).or_insert_with(|| section(&[0; 256], inside, rock)).clone()
                }
            }
        });
        blocks.load(at, Chunk { bottom: 0, sections: sections.collect() });
    }
    blocks
}

/// `inside` is how many of its cells along x, y and z lie within the map.
fn section(filled: &FilledCells, inside: [usize; 3], rock: &Block) -> Section {
    const OUTSIDE: u16 = 2;
    let mut cells = Box::new([OUTSIDE; 4096]);
    for (x, z) in (0..inside[2]).flat_map(|z| (0..inside[0]).map(move |x| (x, z))) {
        let column = z * 16 + x;
        for (y, cell) in cells[column * 16..][..inside[1]].iter_mut().enumerate() {
            *cell = filled[column] >> y & 1;
        }
    }
    let mut palette = vec![Block::air().clone(), rock.clone(), Block::outside().clone()];
    palette.truncate(cells.iter().max().map_or(0, |last| usize::from(*last)) + 1);
    Section::from_indices(palette, cells)
}

/// Whether this line, the second of a scenario file, names a map and so begins a `.3dscen`.
pub(super) fn is_map_name(line: &str) -> bool {
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    line.to_ascii_lowercase().ends_with(".3dmap") || !line.split_whitespace().any(is_number)
}

/// The start, the goal and the length. Its ratio to the straight distance is not used.
pub(super) fn read_scenario(line: &str) -> Option<(Cell, Cell, f64)> {
    let mut words = line.split_whitespace();
    let (from, to) = (read_cell(&mut words)?, read_cell(&mut words)?);
    let rest: Vec<f64> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    (rest.len() == 2).then(|| (from, to, rest[0]))
}

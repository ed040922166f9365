//! A schematic of any format as the list of cells that placing it writes.

use std::collections::BTreeSet;
use std::path::Path;

use super::block_state::MINECRAFT_AIR;
use super::detect::Format;
use super::{nbt_schematic, vs_schematic};
use crate::input::{self, InputError};
use crate::world::{Aabb, Block, BlockCatalog, Cell, ChunkPos, World};

/// As many as a cube of 128 blocks a side has.
const MAX_CELLS: usize = 1 << 21;
/// Marks the cells of a Minecraft building that are to stay as they are.
const STRUCTURE_VOID: &str = "minecraft:structure_void";
const GUESSES_NAMED: usize = 8;

/// Vintage Story's values of `ReplaceMode`.
const ONLY_REPLACEABLE: i32 = 0;
const WHOLE_BOX: i32 = 1;
const LISTED_CELLS: i32 = 2;
const ONLY_AIR: i32 = 3;

pub(crate) struct Building {
    pub(crate) size: Cell,
    /// The cells, counted from the building's lowest corner, and sorted by chunk.
    pub(crate) cells: Vec<(Cell, Block)>,
    /// Whether it leaves alone every cell that holds something solid.
    pub(crate) spares_solids: bool,
    /// The first few of its codes that are taken for cubes as a guess.
    pub(crate) guesses: Vec<String>,
}

impl Building {
    pub(crate) fn read(path: &Path, catalog: &dyn BlockCatalog) -> Result<Self, InputError> {
        let error = |cause: String| InputError::new(path.display(), cause);
        // A pipe or a device could keep the reader for ever.
        if path.exists() && !path.is_file() {
            return Err(error("is not a file".into()));
        }
        let (world, listed, mode) = match Format::of(path) {
            Format::NbtSchematic => {
                let (world, blocks) = nbt_schematic::read(path, catalog)?;
                (world, blocks.listed_cells().take(MAX_CELLS + 1).collect(), LISTED_CELLS)
            }
            Format::Text => {
                let root = input::parse(&input::read_text(path)?, &path.display().to_string())?;
                let (world, listed) = vs_schematic::read(&root, catalog)?;
                let mode = root.field("ReplaceMode").ok().flatten().unwrap_or(LISTED_CELLS);
                (world, listed, mode)
            }
            _ => return Err(error("is a world, not a schematic".into())),
        };
        let last = world.file.as_ref().expect("a schematic has a file").bounds.1;
        let size = last.offset(1, 1, 1);
        let clears_its_box = mode == WHOLE_BOX;
        let count = match clears_its_box {
            true => [size.x, size.y, size.z].iter().map(|side| *side as usize).product(),
            false => listed.len(),
        };
        match count {
            0 => return Err(error("has no blocks".into())),
            1..=MAX_CELLS => {}
            _ => {
                return Err(error(format!(
                    "has more cells than the limit of {MAX_CELLS} for placing"
                )));
            }
        }
        let cells = if clears_its_box { Cell::default().through(last).collect() } else { listed };
        let cells = blocks_in(&world, cells);
        let guessed = cells
            .iter()
            .filter(|(_, block)| block.shape().is_guessed() && block.shape().boxes == [Aabb::CUBE]);
        let guesses: BTreeSet<&str> = guessed.map(|(_, block)| block.code()).collect();
        let guesses =
            guesses.iter().take(GUESSES_NAMED).map(|code| format!("{code:.80}")).collect();
        Ok(Self {
            size,
            cells,
            spares_solids: matches!(mode, ONLY_REPLACEABLE | ONLY_AIR),
            guesses,
        })
    }
}

fn blocks_in(world: &World, mut cells: Vec<Cell>) -> Vec<(Cell, Block)> {
    cells.sort_unstable_by_key(|cell| {
        let chunk = ChunkPos::of(*cell);
        (chunk.z, chunk.x, *cell)
    });
    cells.dedup();
    let blocks = cells.into_iter().filter_map(|cell| {
        let block = world.block(cell).filter(|block| block.code() != STRUCTURE_VOID)?;
        Some((cell, if block.code() == MINECRAFT_AIR { Block::air() } else { block }.clone()))
    });
    blocks.collect()
}

//! `stratum-host world info`: what a world holds, read one chunk at a time.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde::Serialize;

use super::mod_flags::ModFlags;
use super::{Failure, salvage, tell, write_json};
use crate::formats::{Census, open_store};
use crate::input::InputError;
use crate::mods::Content;
use crate::util::ProgressMeter;
use crate::world::store::ChunkStore;
use crate::world::{Block, Cell, ChunkPos};

const COMMONEST_SHOWN: usize = 15;
const FAULTS_SHOWN: usize = 20;

#[derive(Subcommand)]
pub(super) enum WorldCommand {
    /// The format, the bounds and the blocks of a world
    #[command(override_usage = "stratum-host world info [OPTIONS] <WORLD>")]
    Info {
        /// A Vintage Story save or schematic, a Minecraft world or .schem, or a Moving AI map
        world: Option<PathBuf>,
        /// Also name the block in this cell; repeatable
        #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
        at: Vec<Cell>,
        /// One line of JSON, with every block
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        mods: ModFlags,
    },
    /// Copy what can still be read of a damaged save into a new one
    Salvage {
        /// The damaged save, which is only read
        save: PathBuf,
        /// The new save, which must not exist
        new: PathBuf,
    },
}

#[derive(Serialize)]
struct WorldInfo<'a> {
    format: &'a str,
    bounds: [i32; 6],
    blocks: &'a BTreeMap<String, u64>,
    unknown: BTreeMap<String, u64>,
    at: Vec<Option<&'a str>>,
    /// The same blocks with their states.
    recipes: Vec<Option<String>>,
    spawn: Option<[i32; 3]>,
    errors: Vec<String>,
}

pub(super) fn run(command: &WorldCommand) -> Result<(), Failure> {
    match command {
        WorldCommand::Info { world, at, json, mods } => {
            let mut mods = mods.clone();
            // In `--addModPath DIR WORLD`, the flag has taken the world too.
            let has_spare = mods.mod_paths.len() > 1;
            let world = world.clone().or_else(|| mods.mod_paths.pop_if(|_| has_spare));
            let world =
                world.ok_or_else(|| Failure::Usage("name a world: world info WORLD".into()))?;
            info(&world, at, *json, &mods)
        }
        WorldCommand::Salvage { save, new } => salvage::run(save, new),
    }
}

fn info(world: &Path, at: &[Cell], json: bool, mods: &ModFlags) -> Result<(), Failure> {
    let content = mods.load()?;
    let store = open_store(world, &content)?;
    let mut progress = ProgressMeter::new("Reading chunks", Some(store.chunks().count() as u64));
    let census = Census::take(&*store, &content, || progress.step());
    drop(progress);
    let Some((min, max)) = census.bounds else {
        let empty = InputError::new(world.display(), "holds no finished chunks");
        return Err(census.faults.into_iter().next().unwrap_or(empty).into());
    };

    let mut unknown = census.blocks.clone();
    unknown.retain(|code, _| content.is_guess(code));
    let found: Vec<_> = at.iter().map(|cell| block_at(&*store, *cell, &content)).collect();
    let blocks = found.iter().map(|block| block.as_ref().ok()?.as_ref());
    let spawn = store.whole().is_none().then(|| store.spawn(&content));
    let info = WorldInfo {
        format: store.format(),
        bounds: [min.x, min.y, min.z, max.x, max.y, max.z],
        blocks: &census.blocks,
        unknown,
        at: blocks.clone().map(|block| block.map(Block::code)).collect(),
        recipes: blocks.map(|block| block.map(Block::recipe)).collect(),
        spawn: spawn.map(|Cell { x, y, z }| [x, y, z]),
        errors: census.faults.iter().map(InputError::to_string).collect(),
    };
    let out = &mut io::stdout().lock();
    if json {
        write_json(out, &info)?;
    } else {
        writeln!(out, "{}, from {min} to {max}", info.format)?;
        if let Some(spawn) = spawn {
            writeln!(
                out,
                "Chunks of 16 × 16 columns: {}; players start at {spawn}",
                census.chunks
            )?;
        }
        write_counts(out, "Blocks", info.blocks)?;
        write_counts(out, "Unknown, and taken for cubes", &info.unknown)?;
        for (cell, block) in at.iter().zip(&found) {
            match block {
                Ok(Some(block)) => writeln!(out, "{cell} is {}", block.recipe().escape_debug()),
                Ok(None) => writeln!(out, "{cell} is outside the world"),
                Err(_) => writeln!(out, "{cell} is in a chunk that cannot be read"),
            }?;
        }
    }
    report_faults(&census)
}

fn block_at(
    store: &dyn ChunkStore,
    cell: Cell,
    content: &Content,
) -> Result<Option<Block>, InputError> {
    let chunk = store.read(ChunkPos::of(cell), content)?;
    let block = chunk.as_ref().and_then(|chunk| Some(chunk.section(cell.y)?.get(cell)));
    Ok(block.filter(|block| !block.is_outside()).cloned())
}

fn report_faults(census: &Census) -> Result<(), Failure> {
    census.faults.iter().take(FAULTS_SHOWN).for_each(|fault| tell("error", fault));
    let Census { chunks, unreadable_chunks, faults, .. } = census;
    let more = if faults.len() > FAULTS_SHOWN { " (--json names more)" } else { "" };
    if faults.is_empty() {
        return Ok(());
    }
    Err(Failure::Message(format!(
        "{unreadable_chunks} chunks of 16 × 16 columns cannot be read{more}; {chunks} are sound"
    )))
}

fn write_counts(
    out: &mut impl Write,
    title: &str,
    counts: &BTreeMap<String, u64>,
) -> io::Result<()> {
    writeln!(out, "{title}: {}, of {} kinds", counts.values().sum::<u64>(), counts.len())?;
    let mut commonest: Vec<_> = counts.iter().collect();
    commonest.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    commonest
        .iter()
        .take(COMMONEST_SHOWN)
        .try_for_each(|(code, count)| writeln!(out, "{count:>10} {}", code.escape_debug()))
}

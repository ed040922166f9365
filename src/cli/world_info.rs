//! `stratum-host world info`: what a world file holds.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Subcommand;
use serde::Serialize;

use super::mod_flags::ModFlags;
use super::{Failure, write_json};
use crate::world::{Cell, World};

const COMMONEST_SHOWN: usize = 15;

#[derive(Subcommand)]
pub(super) enum Command {
    /// The format, the bounds and the blocks of a world file
    Info {
        /// A Vintage Story schematic or a Moving AI map
        world: PathBuf,
        /// Also name the block in this cell; repeatable
        #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
        at: Vec<Cell>,
        /// One line of JSON, with every block
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        mods: ModFlags,
    },
}

#[derive(Serialize)]
struct Info<'a> {
    format: &'a str,
    bounds: [i32; 6],
    blocks: &'a BTreeMap<String, u64>,
    unknown: BTreeMap<String, u64>,
    at: Vec<Option<&'a str>>,
}

pub(super) fn run(Command::Info { world, at, json, mods }: &Command) -> Result<(), Failure> {
    let content = mods.load()?;
    let world = World::open(world, &content)?;
    let file = world.file.as_ref().expect("a world that was opened has a file");
    let (min, max) = file.bounds;
    let mut unknown = file.blocks.clone();
    unknown.retain(|code, _| content.is_guess(code));
    let info = Info {
        format: file.format,
        bounds: [min.x, min.y, min.z, max.x, max.y, max.z],
        blocks: &file.blocks,
        unknown,
        at: at.iter().map(|cell| world.block(*cell).map(|block| block.code())).collect(),
    };
    let out = &mut io::stdout().lock();
    if *json {
        return Ok(write_json(out, &info)?);
    }
    writeln!(out, "{}, from {min} to {max}", info.format)?;
    write_counts(out, "Blocks", info.blocks)?;
    write_counts(out, "Unknown, and taken for cubes", &info.unknown)?;
    for (cell, code) in at.iter().zip(info.at) {
        writeln!(out, "{cell} is {}", code.unwrap_or("outside the world"))?;
    }
    Ok(())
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

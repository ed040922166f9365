//! What `path`, `reach` and `stance` share: a world with the mods' links and regions, and the
//! text of an answer.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::mod_flags::ModFlags;
use super::{Failure, tell};
use crate::mods::{Content, buried_end};
use crate::nav::{Body, guesses_around};
use crate::pathfinding::Answer;
use crate::query::{BodyOptions, LazyMap, Query};

/// In a world that is read as needed, a search of everywhere stops after this many stances.
const MAX_STANCES: u32 = 1_000_000;
/// In any other world only a flier's does, whose stances fill the air.
const MAX_STANCES_IN_AIR: u32 = 10_000_000;

#[derive(Args)]
pub(super) struct WorldFlags {
    /// A world file or folder; it is only read
    #[arg(long, value_name = "W")]
    world: PathBuf,
    #[command(flatten)]
    pub(super) mods: ModFlags,
}

impl WorldFlags {
    pub(super) fn open<'a>(
        &self,
        content: &'a Content,
        body: &BodyOptions,
    ) -> Result<LazyMap<'a>, Failure> {
        let mut world = LazyMap::open(&self.world, content)?;
        content.apply_overlays(None, world.map());
        let map = &*world.map();
        let links = map.links().flat_map(|(_, link)| link.layers());
        let used: BTreeSet<_> =
            links.chain(map.regions().flat_map(|(_, region)| region.layers())).collect();
        // A layer that nothing has is likely a typo, and would change nothing in the answer.
        for layer in body.include.iter().chain(&body.exclude).flatten().map(|layer| layer.trim()) {
            if !layer.is_empty() && !used.contains(&layer.to_lowercase()) {
                tell(
                    "warning",
                    &format!("no link or region of the mods has the layer {layer:.60}"),
                );
            }
        }
        Ok(world)
    }
}

/// Prints a command's warnings, after its output. It fails if damage left a request unanswered.
pub(super) fn finish(mut world: LazyMap, content: &Content) -> Result<(), Failure> {
    for (severity, notice) in &world.damage_notices {
        tell(severity, notice);
    }
    let links: Vec<_> =
        world.map().links().map(|(name, link)| (name.to_owned(), link.clone())).collect();
    for (name, link) in links {
        if let Some(words) = buried_end(&link, world.blocks()) {
            tell("warning", &format!("the link {name:.60}: {words}"));
        }
    }
    if let Some(guesses) = content.describe_guesses() {
        tell("warning", &guesses);
    }
    Ok(world.finish()?)
}

pub(super) fn flood_budget(world: &LazyMap, body: &Body) -> Option<u32> {
    match world.store().whole() {
        None => Some(MAX_STANCES),
        Some(_) => body.can_fly().then_some(MAX_STANCES_IN_AIR),
    }
}

pub(super) fn guesses(world: &LazyMap, query: &Query, stances: &[[f64; 3]]) -> BTreeSet<String> {
    guesses_around(world.blocks(), &query.request.body, stances)
}

pub(super) fn position([x, y, z]: [f64; 3]) -> String {
    format!("{x},{y},{z}")
}

pub(super) fn write_obstacle(
    out: &mut impl Write,
    query: &Query,
    answer: &Answer,
) -> io::Result<()> {
    let Some(obstacle) = answer.obstacle() else { return Ok(()) };
    writeln!(out, "  why: {}", obstacle.sentence(query.subject()))?;
    if let Some(block) = obstacle.block() {
        writeln!(out, "  block: {}", block.code())?;
    }
    if obstacle.is_decisive() {
        writeln!(out, "  checked: with this out of the way, there is a path")?;
    }
    answer.closest().map_or(Ok(()), |closest| writeln!(out, "  closest: {}", position(closest)))
}

pub(super) fn write_guesses(out: &mut impl Write, codes: &BTreeSet<String>) -> io::Result<()> {
    let shown: Vec<_> = codes.iter().take(8).map(|code| format!("{code:.80}")).collect();
    match codes.len() - shown.len() {
        _ if codes.is_empty() => Ok(()),
        0 => writeln!(out, "  may rest on guessed shapes: {}", shown.join(", ")),
        more => writeln!(out, "  may rest on guessed shapes: {} and {more} more", shown.join(", ")),
    }
}

pub(super) fn parse_distance(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|value| *value >= 0.0).ok_or("expected a number, at least 0")
}

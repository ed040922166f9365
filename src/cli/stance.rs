//! `stratum-host stance`: the place nearest to a cell where a body can stand.

use std::io::{self, Write};

use clap::Args;
use serde_json::json;

use super::offline::{self, WorldFlags, position};
use super::{Failure, write_json};
use crate::formats::default_body;
use crate::query::{BodyOptions, Query};
use crate::world::Cell;

#[derive(Args)]
pub(super) struct StanceFlags {
    #[command(flatten)]
    world: WorldFlags,
    /// The cell to look around
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    near: Cell,
    /// How far to look, up to 64
    #[arg(long, value_name = "BLOCKS", default_value_t = 16, value_parser = clap::value_parser!(i32).range(0..=64))]
    radius: i32,
    /// One line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    body: BodyOptions,
}

pub(super) fn run(flags: &StanceFlags) -> Result<(), Failure> {
    let StanceFlags { near, radius, .. } = *flags;
    let content = flags.world.mods.load_for(flags.body.creature.as_deref())?;
    let mut world = flags.world.open(&content, &flags.body)?;
    let query = Query::new(default_body(world.store()))
        .with_body(&flags.body, &content)
        .map_err(Failure::Usage)?;
    let body = query.request.body;
    let shifted = |by| Cell::new(near.x.saturating_add(by), near.y, near.z.saturating_add(by));
    world.load_area(shifted(-radius - body.cells()), shifted(radius + body.cells()))?;

    let [x, _, z] = near.centre();
    let stance = world.pin().closest_stance(&body, [x, near.y.into(), z], radius.into());
    let mut out = io::stdout().lock();
    match stance.map_err(io::Error::other)? {
        stance if flags.json => write_json(&mut out, &json!({"stance": stance}))?,
        Some(stance) => writeln!(out, "{}", position(stance))?,
        None => writeln!(out, "the {} has no stance within {radius} of {near}", query.subject())?,
    }
    offline::finish(world, &content)
}

//! `stratum-host reach`: everywhere that a body can get to.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::offline::{self, WorldFlags, position, write_guesses, write_obstacle};
use super::{Failure, write_json};
use crate::formats::default_body;
use crate::pathfinding::{Answer, Goal, Outcome};
use crate::picture;
use crate::query::{BodyOptions, Explanation, Query, cells_of};
use crate::world::Cell;

#[derive(Args)]
pub(super) struct ReachFlags {
    #[command(flatten)]
    world: WorldFlags,
    /// The start
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    from: Cell,
    /// Also say whether it gets to this cell, and if not, why
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    to: Option<Cell>,
    /// Stop after expanding N stances [default: 1000000; in a schematic or a map no limit, or
    /// 10000000 for a flier]
    #[arg(long = "searchDepth", alias = "search-depth", value_name = "N")]
    search_depth: Option<u32>,
    /// List every stance
    #[arg(long)]
    list: bool,
    /// One line of JSON
    #[arg(long)]
    json: bool,
    /// Draw the reached area
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    #[command(flatten)]
    body: BodyOptions,
}

#[derive(Serialize)]
struct ReachReport<'a> {
    stances: usize,
    bounds: Option<[i32; 6]>,
    /// `found` if the stances are all that there are.
    outcome: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<String>,
    #[serde(flatten)]
    explanation: Option<Explanation<'a>>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    guessed: BTreeSet<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    list: Option<&'a [[f64; 3]]>,
}

pub(super) fn run(flags: &ReachFlags) -> Result<(), Failure> {
    let content = flags.world.mods.load_for(flags.body.creature.as_deref())?;
    let mut world = flags.world.open(&content, &flags.body)?;
    let mut query = Query::new(default_body(world.store()))
        .with_body(&flags.body, &content)
        .map_err(Failure::Usage)?;
    query = query.between(flags.from, Goal::Everywhere);
    let mut flood = query.request.clone().explained();
    flood.search_depth = flags.search_depth.or(offline::flood_budget(&world, &flood.body));
    let reach = world.answer(&flood)?;
    let to_goal = flags.to.map(|to| query.clone().between(flags.from, to).request.explained());
    let route = to_goal.map(|request| world.answer(&request)).transpose()?;

    let corners = cells_of(&flood.body, reach.reach());
    let blocked = Some(&reach).filter(|reach| reach.reach().is_empty());
    let report = ReachReport {
        stances: reach.reach().len(),
        bounds: corners.map(|(min, max)| [min.x, min.y, min.z, max.x, max.y, max.z]),
        outcome: reach.outcome.to_string(),
        to: route.as_ref().map(|route| route.outcome.to_string()),
        explanation: route.as_ref().or(blocked).and_then(|answer| Explanation::of(&query, answer)),
        guessed: offline::guesses(&world, &query, reach.reach()),
        list: flags.list.then(|| reach.reach()),
    };
    let summary = describe(&query, &reach, corners);
    let mut out = BufWriter::new(io::stdout().lock());
    if flags.json {
        write_json(&mut out, &report)?;
    } else {
        writeln!(out, "{summary}")?;
        if let Some((to, outcome)) = flags.to.zip(report.to) {
            writeln!(out, "to {to}: {outcome}")?;
        }
        route.as_ref().or(blocked).map_or(Ok(()), |one| write_obstacle(&mut out, &query, one))?;
        write_guesses(&mut out, &report.guessed)?;
        for stance in report.list.unwrap_or_default() {
            writeln!(out, "  {}", position(*stance))?;
        }
    }
    out.flush()?;
    if let Some(file) = &flags.png {
        let query = flags.to.map_or(query.clone(), |to| query.between(flags.from, to));
        picture::of_reach(&mut world, &query, &reach, route.as_ref(), &summary, file)?;
    }
    offline::finish(world, &content)
}

fn describe(query: &Query, reach: &Answer, bounds: Option<(Cell, Cell)>) -> String {
    let (subject, count) = (query.subject(), reach.reach().len());
    let Some((min, max)) = bounds else {
        return format!("{}: the {subject} reaches no stance", reach.outcome);
    };
    let more = match reach.outcome {
        Outcome::Found => "",
        Outcome::SearchLimit => ", and more beyond the --searchDepth",
        _ => ", and perhaps more in chunks that could not be read",
    };
    let stances = if count == 1 { "stance" } else { "stances" };
    format!("the {subject} reaches {count} {stances}, from {min} to {max}{more}")
}
